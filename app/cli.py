"""The `maptask` command. Each subcommand imports what it needs only when it runs, so that help is quick."""

import sys
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from typing import Any, NoReturn

from cyclopts import App, CycloptsError, Group, Parameter
from pydantic import ValidationError

from ..game.errors import MapTaskError, first_fault, not_installed
from .commands import language, playing, research, studies, training
from .commands.terminal import warn


def as_typed(default: object) -> Any:
    """A default as a user would type it, or None if it is to do nothing."""
    if default is None or default is False or default == ():
        return None
    return " ".join(map(str, default)) if isinstance(default, tuple) else str(default)


app = App(
    name="maptask",
    help="The Map Task: play it in a window, train agents for it and replay episodes.",
    default_parameter=Parameter(negative_iterable=(), negative_none=(), consume_multiple=True, show_default=as_typed),
    result_action="return_value",
    help_format="plaintext",  # the list of commands needs no Markdown renderer, which is slow to load
)
COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Play": (playing.play, playing.talk, playing.replay, playing.map_, playing.profile),
    "Train": (training.train, training.sweep, training.style, training.guide, training.parser),
    "Study": (studies.study, studies.export, studies.fit),
    "Measure": (research.simulate, research.compare, research.reproduce),
    "Understand": (language.resolve, language.describe, language.follow),
}
for title, commands in COMMANDS.items():
    group = Group.create_ordered(title)
    for position, command in enumerate(commands):
        app.command(command, group=group, sort_key=position, help_format="markdown")


def fail(message: object) -> NoReturn:
    warn(message)
    sys.exit(2)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has ±
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        cause = error.__cause__ or error.__context__
        fail(first_fault(cause) if isinstance(cause, ValidationError) else error)
    except MapTaskError as error:
        fail(error)
    except ModuleNotFoundError as error:
        if not (explained := not_installed(str(error.name).partition(".")[0])):
            raise
        fail(explained)
    except MemoryError:
        fail("out of memory: ask for fewer games at once, or for a smaller job")
    except FileExistsError as error:
        fail(f"{error.filename} is a file, where a folder is needed")
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else error)
