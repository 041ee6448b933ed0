"""Reading users' files within limits, and writing so that a crash never leaves half a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import platformdirs

from .errors import MapTaskError, blaming


def data_folder() -> Path:
    """Where records and profiles are kept."""
    return Path(os.environ.get("MAPTASK_HOME") or platformdirs.user_data_dir("maptask"))


def check_size(path: Path, megabytes: int) -> None:
    if not path.is_file():
        raise MapTaskError("a folder, not a file" if path.is_dir() else "no such file")
    if path.stat().st_size > megabytes << 20:
        raise MapTaskError(f"larger than the limit of {megabytes} MB")


def read_text(path: Path, megabytes: int) -> str:
    """A user's text file, refused unread if it is over the limit for its kind."""
    with blaming(path):
        check_size(path, megabytes)
        return path.read_text("utf-8-sig")


def sync_folder(folder: Path) -> None:
    """Put a folder's list of names on the disk. Windows and some network drives cannot, and see to it themselves."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary file that then replaces the path, which so holds all or none of it after a crash."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def replace_file(path: Path, content: bytes) -> None:
    with atomic_write(path) as draft:
        draft.write_bytes(content)


def unused(path: Path) -> Path:
    """Return a path to write a result to, or refuse it if something of the user's is there."""
    if path.is_file() or (path.is_dir() and any(path.iterdir())):
        raise MapTaskError(f"{path} already exists: choose another name, or remove it first")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_new(path: Path, content: bytes) -> None:
    """Write a file that does not exist yet. A failure leaves no part of it behind."""
    replace_file(unused(path), content)


def free_name(path: Path) -> Path:
    """That path, or if it is taken the first of name-2, name-3 and so on that is not."""
    names = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
