"""What if: a record up to some turn, and agents playing on from there."""

from dataclasses import replace

import numpy as np

from ...agents.registry import FOLLOWERS, SPEAKERS, make_follower, make_speaker
from ...agents.speakers.planner import Planner, go_to_leg
from ...game.arrays.geometry import to_points
from ...game.arrays.structs import Array
from ...game.errors import MapTaskError
from ...game.maps import MapPair
from ...game.record import Episode, PlayedMap
from ...game.settings import Settings
from ..annotation.mentions import mentions_of
from ..play.players import answering
from ..play.session import Session


def without_ink(pair: MapPair) -> MapPair:
    """A pair with nothing hidden. Generated maps keep no such values, so the giver's nearest are copied."""
    landmarks, spots = [], to_points([each.at for each in pair.giver])
    for each in pair.follower:
        near = [pair.giver[i].attributes for i in np.abs(spots - complex(*each.at)).argsort(stable=True)]
        shown = {
            name: value if value is not None else next((other[name] for other in near if name in other), None)
            for name, value in each.attributes.items()
        }
        landmarks.append(each.model_copy(update={"attributes": shown}))
    return MapPair.model_validate(
        {name: getattr(pair, name) for name in MapPair.model_fields} | {"follower": landmarks, "ink": []}
    )


def substitute(name: str, follower: bool) -> str:
    """A recorded player if it is one of ours, and otherwise a usual one. A record must never choose code to run."""
    built_in = name.split(",")[0] in (*(FOLLOWERS if follower else SPEAKERS), "ppo")
    return name if built_in else "standard" if follower else "bayes"


def branch(episode: Episode, index: int, turn: int, speaker: str, ink: bool = True) -> tuple[PlayedMap, Array]:
    """The map of that index, played on from just before the giver's `turn`; and the line drawn.

    The speaker first hears the dialogue so far as if it were its own, and so learns what it would have.
    """
    header, played, turn = episode.header, episode.maps[index], turn - turn % 2
    if not 0 <= turn < len(played.turns) + (played.score is None or played.stopped):
        raise MapTaskError(f"map {index + 1} has {len(played.turns)} turns: branch before its last")
    maps = [*episode.maps[:index], replace(played, turns=played.turns[:turn], stopped=False)]
    pairs = [*(each.pair for each in maps[:-1]), played.pair if ink else without_ink(played.pair)]
    giver, follower = make_speaker(speaker), substitute(header.follower, follower=True)
    agents = answering(giver), make_follower(follower)
    session = Session(speaker, follower, Settings(maps=index + 1), header.seed, header.episode, pairs, agents=agents)
    session.restore(maps)
    legs = [each.leg for each in mentions_of(played) if each.opens and not each.unmatched and each.turn <= turn]
    if legs and isinstance(giver, Planner):  # a person may have taken several legs in a turn
        go_to_leg(session.games.givers, session.match.speaker_memory["plans"], legs[-1] + (turn == len(played.turns)))
    session.play_agents()
    return session.current, session.line.copy()
