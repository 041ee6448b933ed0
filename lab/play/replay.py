"""Playing a record through the rules again."""

from dataclasses import dataclass

from ...game.acts import has_kind
from ...game.arrays.structs import Array
from ...game.arrays.turns import PackedReply, PackedTurn
from ...game.errors import MapTaskError, blaming
from ...game.games import Games
from ...game.moves import pack_reply, pack_turn
from ...game.record import Episode, PlayedMap
from ...game.scoring import Score
from ...game.settings import Settings


@dataclass(frozen=True)
class Replay:
    """A map played again. `lines[n]` is the line after n turns, and `score` is None if the map did not end."""

    lines: list[Array]
    score: Score | None


def replay(played: PlayedMap, words: bool = True) -> Replay:
    """Apply a map's turns to the rules. Without `words`, only the pen's part is, which is quick but gives no score."""
    games, turns, replies = Games(1, Settings(), played.pair, played.version), PackedTurn.zeros(1), PackedReply.zeros(1)
    games.start(0, [0])
    lines = [games.line().copy()]
    for number, turn in enumerate(played.turns, 1):
        moves_pen = turn.stroke or turn.kept or has_kind(turn.acts, "okay", "undo")
        with blaming(f"turn {number}"):
            if games.over[0]:
                raise MapTaskError("the map had already ended")
            if turn.role == "giver":
                if words:
                    pack_turn(turn.move, games.lexicon, turns[0])
                games.give(turns)
            elif words or moves_pen:
                pack_reply(turn.move, games.lexicon, replies[0])
                games.answer(replies)
        lines.append(games.line().copy() if moves_pen else lines[-1])
    if played.stopped:
        games.stop()
    return Replay(lines, games.score() if words and games.over[0] else None)


def final_line(played: PlayedMap) -> Array:
    return replay(played, words=False).lines[-1]


def verify(episode: Episode) -> list[str]:
    """Score each map again. Returns a line for each whose recorded score differs."""
    differences = []
    for number, played in enumerate(episode.maps, 1):
        with blaming(f"map {number}"):
            again = replay(played).score
        if played.score and not (again and again.agrees_with(played.score)):
            differences.append(f"map {number}: the record says {played.score}, but its turns give {again or 'no end'}")
    return differences
