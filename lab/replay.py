"""Playing a record through the rules again."""

from dataclasses import dataclass

import numpy as np

from ..agents.solo import pack_reply
from ..game.acts import has_kind, pack
from ..game.compiled import Array
from ..game.errors import MapTaskError, blaming
from ..game.games import Games
from ..game.geometry import to_points
from ..game.record import Episode, PlayedMap
from ..game.scoring import Score
from ..game.settings import Settings
from ..game.turns import REPLY, TURN


@dataclass(frozen=True)
class Replay:
    """`lines[n]` is the follower's line after n turns of either role. `score` is None if the map did not end."""

    lines: list[Array]
    score: Score | None


def replay(played: PlayedMap) -> Replay:
    games, turns, replies = Games(1, Settings(), played.pair), np.zeros(1, TURN), np.zeros(1, REPLY)
    games.start(0, [0])
    lines = [games.line().copy()]
    for number, turn in enumerate(played.turns, 1):
        with blaming(f"turn {number}"):
            if games.over[0]:
                raise MapTaskError("the map had already ended")
            if turn.role == "giver":
                pack(turn.acts, games.lexicon, turns[0])
                games.give(turns)
            else:
                pack_reply(turn.acts, turn.stroke, games.lexicon, replies[0])
                games.answer(replies)
        moved = turn.stroke or has_kind(turn.acts, "undo")
        lines.append(games.line().copy() if moved else lines[-1])
    return Replay(lines, games.score() if games.over[0] else None)


def final_line(played: PlayedMap) -> Array:
    """Quicker than a replay, as the line does not depend on what the giver said."""
    strokes = [[played.pair.start]]
    for turn in played.turns[1::2]:
        if len(strokes) > 1 and has_kind(turn.acts, "undo"):
            strokes.pop()
        strokes += [turn.stroke] if turn.stroke else []
    return to_points(np.clip([point for stroke in strokes for point in stroke], 0, played.pair.size))


def verify(episode: Episode) -> list[str]:
    """Score each map again. Returns a line for each whose recorded score differs."""
    differences = []
    for number, played in enumerate(episode.maps, 1):
        with blaming(f"map {number}"):
            again = replay(played).score
        if played.score and not (again and again.agrees_with(played.score)):
            differences.append(f"map {number}: the record says {played.score}, but its turns give {again or 'no end'}")
    return differences
