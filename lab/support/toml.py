"""Reading a user's TOML file of settings."""

import tomllib
from pathlib import Path
from typing import Any

from ...game.errors import MapTaskError, blaming, unknown
from ...game.files import read_text


def read_toml(path: Path, known: Any) -> dict[str, Any]:
    """Read a file of settings. Keys may be spelled as the command's options are, and in any letter case."""
    text = read_text(path, megabytes=1)
    with blaming(path):
        try:
            table = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise MapTaskError(f"not valid TOML: {error}") from None
        return tidy_keys(table, known)


def tidy_keys(table: dict[str, Any], known: Any) -> dict[str, Any]:
    tidied = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for key in tidied.keys() - set(known):
        raise unknown("setting", key, known)
    if len(tidied) < len(table):
        raise MapTaskError("a setting is given twice, in two spellings")
    return tidied
