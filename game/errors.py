"""The one error that bad input raises."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

# What to hand to pip for each library that may be absent.
OPTIONAL = dict.fromkeys(("torch", "stable_baselines3", "tensorboard", "sacrebleu", "huggingface_hub"), ".[train]")
OPTIONAL |= {"ray": ".[ray]", "pettingzoo": "."}


class MapTaskError(ValueError):
    """Bad input. The message is one line that names the cause and, where there is one, the cure."""


def unknown(what: str, name: object, known: Any) -> MapTaskError:
    """The error for a name that is not among the `known` ones."""
    names = [str(each) for each in known]
    close = get_close_matches(str(name), names, n=1)
    hint = f"did you mean {close[0]!r}? The choices are" if close else "the choices are"
    return MapTaskError(f"unknown {what} {str(name)[:60]!r}: {hint} {', '.join(names)}")


def first_fault(error: ValidationError) -> str:
    first = error.errors()[0]
    place = ".".join(str(step) for step in first["loc"] if not str(step).startswith(("constrained-", "function-")))
    return (f"{place}: " if place else "") + first["msg"].removeprefix("Value error, ")


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Turn a failed validation into one line that starts with `source`, such as a file's name."""
    try:
        yield
    except ValidationError as error:
        raise MapTaskError(f"{source}: {first_fault(error)}") from None
    except UnicodeDecodeError:
        raise MapTaskError(f"{source}: not UTF-8 text; save it as UTF-8 (in a spreadsheet, as CSV UTF-8)") from None
    except MapTaskError as error:
        raise MapTaskError(f"{source}: {error}") from None


def not_installed(package: str) -> ModuleNotFoundError | None:
    """The error for one of our optional libraries, which says how to get it. None for any other package."""
    if package not in OPTIONAL:
        return None
    if package in ("pettingzoo", "ray") and sys.version_info >= (3, 15):
        cure = "which has no release for Python 3.15 yet: install maptask under Python 3.14 to use it"
    else:
        cure = f'which is not installed: in the project\'s folder, run pip install "{OPTIONAL[package]}"'
    return ModuleNotFoundError(f"this needs {package}, {cure}", name=package)
