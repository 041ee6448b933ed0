"""A player's move as Python objects, and its way into and out of the rules' arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .acts import Act, check_turn, pack, unpack
from .arrays.geometry import resampled, to_pairs, to_points
from .arrays.structs import Array
from .arrays.turns import MAX_STROKE, PackedReply, PackedTurn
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
    kept: int | None = None  # the points of the line that stay, if a follower rubs out the rest before its stroke
    words: int | None = None  # what a giver's turn costs if it could not be read; the game fills it in


def check_text(text: object) -> str:
    if not isinstance(text, str):
        raise MapTaskError(f"a turn's text is a string, not {text!r:.60}")
    if len(text) > LONGEST_LINE:
        raise MapTaskError(f"a line has at most {LONGEST_LINE:,} characters, and this has {len(text):,}")
    return text.encode(errors="replace").decode()  # half a surrogate pair could not be recorded


def unread_words(acts: Sequence[Act], text: str | None) -> int | None:
    """The words in a turn that could not be read, or is only chatter. Any other turn's are counted from its acts."""
    unread = text is not None and [act.kind for act in acts] in (["unclear"], ["aside"])
    return min(max(1, len(str(text).split())), LONGEST_LINE) if unread else None


def pack_turn(move: Move, lexicon: Lexicon, turn: PackedTurn) -> None:
    """Write a giver's move into the rules' arrays."""
    check_turn(move.acts, "giver")
    pack(move.acts, lexicon, turn)
    if move.words:
        turn["acts"][0]["value"] = move.words


def read_stroke(stroke: object, size: Point) -> list[Point]:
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
    points = to_points(pairs.reshape(-1, 2).clip(0, size))
    return to_pairs(resampled(points, MAX_STROKE) if len(points) > MAX_STROKE else points)


def pack_reply(move: Move, lexicon: Lexicon, reply: PackedReply) -> None:
    """Write a follower's move into the rules' arrays. Its stroke must have been through `read_stroke`."""
    check_turn(move.acts, "follower")
    pack(move.acts, lexicon, reply["turn"])
    reply["stroke"]["count"], reply["stroke"]["points"][: len(move.stroke)] = len(move.stroke), to_points(move.stroke)
    reply["kept"] = move.kept or 0


def stroke_in(reply: PackedReply) -> Array:
    return reply["stroke"]["points"][: reply["stroke"]["count"]]


def unpack_reply(reply: PackedReply, lexicon: Lexicon) -> Move:
    """Read a follower's move from the rules' arrays. The stroke is rounded as the rules round it."""
    return Move(
        unpack(reply["turn"], lexicon), stroke=to_pairs(stroke_in(reply).round(2)), kept=int(reply["kept"]) or None
    )
