"""What the commands share: options, progress on standard error, and results on standard output."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

from cyclopts import Parameter, validators
from rich.console import Console

from ..game.errors import MapTaskError
from ..game.files import data_folder
from ..game.settings import Settings

if TYPE_CHECKING:
    from ..game.maps import MapPair

FLAT = Parameter(name="*")  # a model's fields become options
SeedOption: TypeAlias = Annotated[
    int, Parameter(help="The same seed gives the same maps.", validator=validators.Number(gte=0, lt=2**63))
]
MapOption: TypeAlias = Annotated[Path | None, Parameter(name="--map", help="Play this map file, not generated maps.")]
JsonOption: TypeAlias = Annotated[bool, Parameter(name="--json", negative=(), help="Print JSON, and nothing else.")]
Flag: TypeAlias = Annotated[bool, Parameter(negative=())]


def own_records() -> Path:
    return data_folder() / "records"


def choose_maps(settings: Settings, file: Path | None) -> "tuple[Settings, MapPair | None]":
    """A map file is played once, unless --maps says otherwise, and takes no other settings."""
    if file is None:
        return Settings(**dict(settings)), None
    for name in settings.model_fields_set - {"maps"}:
        raise MapTaskError(f"--{name} shapes generated maps, so it would do nothing with --map: leave one out")
    from ..game.maps import MapPair

    return Settings(maps=settings.maps if settings.model_fields_set else 1), MapPair.load(file)


@contextmanager
def progress_bar(title: str, total: int, absolute: bool = False) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with each amount of work done, or if `absolute` with the amount so far."""
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda amount: bar.update(task, completed=amount) if absolute else bar.advance(task, amount)


def warn(message: object) -> None:
    print("maptask:", " ".join(str(message).split()), file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, allow_nan=False))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], note: str | None = None) -> None:
    from rich import box
    from rich.table import Table

    table = Table(*header, title=title, box=box.SIMPLE_HEAD, title_justify="left", title_style="bold")
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)  # names that users chose stay text
    if not console.is_terminal:
        console.width = 160
    console.print(table)
    if note:
        print(note, end="\n\n")
