"""How well a person played: stars, and their best game so far."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ...game.record import PERSON, Header, skim_scores
from ...game.scoring import Score
from .session import Session

STARS = (0.5, 0.75, 0.9)  # the share of legs needed for each


@dataclass(frozen=True, order=True)
class Rating:
    """How well some maps went. `share` is the legs hit, less the `surplus` charged for extra line, over all legs."""

    share: float
    hit: int
    legs: int
    surplus: float

    @classmethod
    def of(cls, scores: Sequence[Score]) -> Self:
        hit, legs, surplus = (sum(getattr(score, name) for score in scores) for name in ("hit", "legs", "surplus"))
        return cls(round((hit - surplus) / legs, 6), hit, legs, surplus)

    @property
    def stars(self) -> int:
        return sum(self.share >= needed for needed in STARS)


def kind_of(game: Header) -> tuple[object, ...]:
    """What two games must share for their ratings to be compared."""
    return game.speaker == PERSON, game.follower == PERSON, game.settings, game.generated


def skim(path: Path, like: Header) -> Rating | None:
    """The rating of a record, if it is a finished game of the same kind."""
    with suppress(OSError, ValueError):
        if kind_of(Header.load(path)) == kind_of(like) and len(scores := skim_scores(path)) == like.settings.maps:
            return Rating.of(scores)
    return None


def best_before(session: Session) -> Rating | None:
    """The best rating among the other records of the same kind in the session's folder."""
    own = session.recorder.path if session.recorder else None
    others = [path for path in own.parent.glob("*.jsonl") if path != own] if own else []
    return max(filter(None, (skim(path, session.episode.header) for path in others)), default=None)
