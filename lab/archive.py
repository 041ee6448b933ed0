"""Reading many records, where one that is damaged must not stop the rest."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..game.errors import MapTaskError
from ..game.record import Episode


def record_paths(places: Sequence[Path]) -> list[Path]:
    """Files as they are given, and those in or under folders."""
    for place in (place for place in places if not place.exists()):
        raise MapTaskError(f"{place}: no such file or folder")
    found = [path for place in places for path in (sorted(place.rglob("*.jsonl")) if place.is_dir() else [place])]
    if not found:
        raise MapTaskError(f"no records (.jsonl) in {', '.join(map(str, places))}")
    return list({path.resolve(): path for path in found}.values())


def read_records(paths: Sequence[Path], warn: Callable[[str], object]) -> Iterator[tuple[Path, Episode]]:
    for path in paths:
        try:
            yield path, Episode.load(path)
        except (MapTaskError, OSError) as error:
            warn(f"left out {error}")
