"""A player's move as Python objects, and its way into and out of the rules' arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .acts import Act, check_turn, pack, unpack
from .arrays.geometry import resampled, to_pairs, to_points
from .arrays.jit import Array, Record
from .arrays.turns import MAX_STROKE
from .errors import MapTaskError
from .lexicon import Lexicon
from .maps import Point

LONGEST_LINE = 2000  # characters
MOST_POINTS = 100_000  # in a stroke, before it is thinned


@dataclass(frozen=True)
class Move:
    """One turn: its acts, the player's own words for them, and what a follower draws.

    With no `acts`, they are read from the `text`. With no `text`, the game words the acts.
    """

    acts: Sequence[Act] = ()
    text: str | None = None
    stroke: Sequence[Point] = ()


def check_text(text: object) -> str:
    if not isinstance(text, str):
        raise MapTaskError(f"a turn's text is a string, not {text!r:.60}")
    if len(text) > LONGEST_LINE:
        raise MapTaskError(f"a line has at most {LONGEST_LINE:,} characters, and this has {len(text):,}")
    return text.encode(errors="replace").decode()  # half a surrogate pair could not be recorded


def unread_words(acts: Sequence[Act], text: str | None) -> int | None:
    """The number of words in a turn that could not be read. Any other turn's are counted from its acts."""
    unread = text is not None and len(acts) == 1 and acts[0] == Act(kind="unclear")
    return min(max(1, len(str(text).split())), LONGEST_LINE) if unread else None


def pack_turn(acts: Sequence[Act], words: int | None, lexicon: Lexicon, turn: Record) -> None:
    """Write a giver's turn into a TURN record. `words` is what an unread turn costs."""
    check_turn(acts, "giver")
    pack(acts, lexicon, turn)
    if words:
        turn["acts"][0]["value"] = words


def read_stroke(stroke: object, size: complex) -> Array:
    """A stroke's points, kept on a page of that size, and thinned evenly if there are too many."""
    try:
        pairs = np.array(stroke, float)
    except TypeError, ValueError, OverflowError:
        pairs = np.zeros(1)
    if pairs.shape != (0,) and pairs.shape[1:] != (2,):
        raise MapTaskError(f"a stroke is a list of (x, y) points, not {stroke!r:.60}")
    if not np.isfinite(pairs).all():
        raise MapTaskError("a stroke has a point that is not a finite number")
    if len(pairs) > MOST_POINTS:
        raise MapTaskError(f"a stroke has at most {MOST_POINTS:,} points, and this has {len(pairs):,}")
    points = to_points(pairs.reshape(-1, 2).clip(0, (size.real, size.imag)))
    return resampled(points, MAX_STROKE) if len(points) > MAX_STROKE else points


def pack_reply(acts: Sequence[Act], stroke: object, size: complex, lexicon: Lexicon, reply: Record) -> None:
    """Write a follower's turn, on a page of that size, into a REPLY record."""
    check_turn(acts, "follower")
    points = read_stroke(stroke, size)
    pack(acts, lexicon, reply["turn"])
    reply["stroke"]["count"], reply["stroke"]["points"][: len(points)] = len(points), points


def stroke_in(reply: Record) -> Array:
    return reply["stroke"]["points"][: reply["stroke"]["count"]]


def unpack_reply(reply: Record, lexicon: Lexicon) -> Move:
    """Read a REPLY record. The stroke is rounded as the rules round it."""
    return Move(unpack(reply["turn"], lexicon), stroke=to_pairs(stroke_in(reply).round(2)))
