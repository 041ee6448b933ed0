"""Episodes that a user's agent brought down. They are counted and reported, and the others are kept."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...game.errors import MapTaskError
from ...game.lexicon import counted


@dataclass
class Failures:
    """How many episodes failed, and why the first did."""

    episodes: list[int] = field(default_factory=list)
    cause: str = ""

    def __len__(self) -> int:
        return len(self.episodes)

    def add(self, other: Failures) -> None:
        self.episodes += other.episodes
        self.cause = self.cause or other.cause

    def report(self, total: int, noun: str = "episode") -> str:
        first = f"The first was number {self.episodes[0]}: {self.cause}"
        return f"{len(self):,} of {counted(total, noun)} failed. {first}"

    def announce(self, total: int, warn: Callable[[str], object], noun: str = "episode") -> None:
        """Warn if some failed, and raise if all did."""
        if len(self) == total:
            raise MapTaskError(self.report(total, noun))
        if self:
            warn(self.report(total, noun))


def cause_of(error: Exception) -> str:
    if isinstance(error, MapTaskError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} (in {frame.name}, {Path(frame.filename).name} line {frame.lineno})"


def attempt[Result](work: Callable[[], Result], episode: int, forgiving: bool) -> Result | Failures:
    """The result of one episode's work; or if it raises and we are `forgiving`, the failure."""
    try:
        return work()
    except Exception as error:
        if not forgiving:
            raise
        return Failures([episode], cause_of(error))
