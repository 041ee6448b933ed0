"""How long work reports on itself."""

from collections.abc import Callable

type Progress = Callable[[float], object]  # told each amount of work that is done


def silent(report: object) -> None:
    """Ignore a report. It is the default for progress and warnings."""
