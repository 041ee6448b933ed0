"""What the commands share: options, progress on standard error, and results on standard output."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators
from rich.console import Console

from ...game.errors import MapTaskError
from ...game.files import data_folder
from ...game.settings import Settings

if TYPE_CHECKING:
    from ...game.maps import MapPair

# Importing the agents to list them would slow --help, so a test keeps these in step.
SPEAKERS = (
    "random, fixed, incremental, guhe, participant, utility, bayes, heuristic, fitted, terse, colourful, relational, "
    "styles, ppo, oracle, a trained folder, a style file, or module:Class. Settings follow a name: utility,rate=0.1."
)
FOLLOWERS = (
    "standard, colour-blind, miscounting, hasty, careful, mixed, interpreter, ppo, a trained folder, or module:Class."
)
FLAT = Parameter(name="*")  # a model's fields become options
type SeedOption = Annotated[
    int, Parameter(help="The same seed gives the same maps.", validator=validators.Number(gte=0, lt=2**63))
]
type MapOption = Annotated[Path | None, Parameter(name="--map", help="Play this map file, not generated maps.")]
type JsonOption = Annotated[bool, Parameter(name="--json", negative=(), help="Print JSON, and nothing else.")]
type Flag = Annotated[bool, Parameter(negative=())]


def own_records() -> Path:
    return data_folder() / "records"


def choose_maps(settings: Settings, file: Path | None) -> tuple[Settings, MapPair | None]:
    """A map file is played once, unless --maps says otherwise, and takes no other settings."""
    if file is None:
        return Settings(**dict(settings)), None
    for name in settings.model_fields_set - {"maps"}:
        raise MapTaskError(f"--{name} shapes generated maps, so it would do nothing with --map: leave one out")
    from ...game.maps import MapPair

    return Settings(maps=settings.maps if settings.model_fields_set else 1), MapPair.load(file)


@contextmanager
def progress_bar(title: str, total: int, absolute: bool = False) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with each amount of work done, or if `absolute` with the amount so far."""
    from rich.progress import Progress

    from ...game.arrays.jit import on_compiling

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        compiling = on_compiling(lambda busy: bar.update(task, description="Compiling, this once" if busy else title))
        with compiling, redirect_stdout(sys.stderr):  # what a user's agent prints must not spoil --json
            yield lambda amount: bar.update(task, completed=amount) if absolute else bar.advance(task, amount)


def warn(*message: object) -> None:
    print("maptask:", *(word for part in message for word in str(part).split()), file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, allow_nan=False))


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], note: str | None = None) -> None:
    from rich import box
    from rich.table import Column, Table

    # A label that is cut short may pass for another, so it is folded. A figure stays on a line with its interval.
    whole = {i for row in rows for i, cell in enumerate(row) if "±" in cell}
    columns = (Column(name, overflow="fold", no_wrap=i in whole) for i, name in enumerate(header))
    table = Table(*columns, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)  # names that users chose stay text
    if not console.is_terminal:
        console.width = 160
    console.print(title, style="bold", soft_wrap=True)
    console.print(table)
    print(f"\n{note}\n" if note else "")
