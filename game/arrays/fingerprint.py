"""A fingerprint of a source file and all that it imports, under which its compiled kernels are cached."""

import ast
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[2]
# Parsing whole files would add a seventh of a second to every start, so only their import statements are parsed.
IMPORT = re.compile(r"^[ \t]*(from [\w.]+ import (?:\([^)]*\)|.*)|import .*)", re.MULTILINE)


@cache
def content_hash(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def named_modules(source: Path) -> Iterator[tuple[Path, str]]:
    """Every module that a file's imports may name, at any depth of indentation: a folder, and a dotted name in it."""
    for statement in IMPORT.findall(source.read_text("utf-8")):
        with suppress(SyntaxError):  # a line of prose that starts like an import
            match ast.parse(statement).body[0]:
                case ast.ImportFrom(module, names, level):
                    folder = source.parents[max(level, 1) - 1]
                    yield folder, module or ""
                    yield from ((folder, f"{module or ''}.{each.name}") for each in names)
                case ast.Import(names):
                    yield from ((source.parent, each.name) for each in names)


@cache
def imported_files(source: Path) -> frozenset[Path]:
    """The files that a file imports from this package, or from its own folder."""
    found = set()
    for folder, name in named_modules(source):
        first, *rest = name.split(".")
        module = PACKAGE.joinpath(*rest) if first == "maptask" else folder.joinpath(first, *rest)
        found |= {path for path in (module.with_suffix(".py"), module / "__init__.py") if path.is_file()}
    return frozenset(found)


def fingerprint(source: Path, data: tuple[Path, ...] = ()) -> str:
    """A hash of a file, all that it imports however indirectly, and the `data` files."""
    seen, waiting = set[Path](), {source}
    while waiting:
        seen |= waiting
        waiting = {each for path in waiting for each in imported_files(path)} - seen
    return hashlib.sha256(b"".join(sorted(map(content_hash, [*seen, *data])))).hexdigest()[:16]
