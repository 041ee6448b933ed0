"""Playing a record through the rules again."""

from dataclasses import dataclass

import numpy as np

from ...game.acts import has_kind
from ...game.arrays.jit import Array
from ...game.arrays.turns import REPLY, TURN
from ...game.errors import MapTaskError, blaming
from ...game.games import Games
from ...game.moves import pack_reply, pack_turn
from ...game.record import Episode, PlayedMap
from ...game.scoring import Score
from ...game.settings import Settings


@dataclass(frozen=True)
class Replay:
    """`lines[n]` is the follower's line after n turns of either role. `score` is None if the map did not end."""

    lines: list[Array]
    score: Score | None


def replay(played: PlayedMap) -> Replay:
    games, turns, replies = Games(1, Settings(), played.pair, played.version), np.zeros(1, TURN), np.zeros(1, REPLY)
    games.start(0, [0])
    lines = [games.line().copy()]
    for number, turn in enumerate(played.turns, 1):
        with blaming(f"turn {number}"):
            if games.over[0]:
                raise MapTaskError("the map had already ended")
            if turn.role == "giver":
                pack_turn(turn.acts, turn.words, games.lexicon, turns[0])
                games.give(turns)
            else:
                pack_reply(turn.acts, turn.stroke, games.page, games.lexicon, replies[0])
                games.answer(replies)
        moved = turn.stroke or has_kind(turn.acts, "undo")
        lines.append(games.line().copy() if moved else lines[-1])
    return Replay(lines, games.score() if games.over[0] else None)


def final_line(played: PlayedMap) -> Array:
    """The follower's line at the end. It does not depend on the giver, so only the pen's part is played again."""
    games, replies = Games(1, Settings(), played.pair, played.version), np.zeros(1, REPLY)
    games.start(0, [0])
    for turn in played.turns[1::2]:
        games.referees["turns"] += 1
        if (acts := [act for act in turn.acts if act.kind in ("okay", "undo")]) or turn.stroke:
            pack_reply(acts or turn.acts, turn.stroke, games.page, games.lexicon, replies[0])
            games.answer(replies)
    return games.line()


def verify(episode: Episode) -> list[str]:
    """Score each map again. Returns a line for each whose recorded score differs."""
    differences = []
    for number, played in enumerate(episode.maps, 1):
        with blaming(f"map {number}"):
            again = replay(played).score
        if played.score and not (again and again.agrees_with(played.score)):
            differences.append(f"map {number}: the record says {played.score}, but its turns give {again or 'no end'}")
    return differences
