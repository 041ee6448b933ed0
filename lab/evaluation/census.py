"""What generated maps are really like, counted from the two sheets."""

import numpy as np

from ...agents.reference.resolver import NEAR
from ...game.convert import columns_of, legs_of
from ...game.games import Games
from ...game.lexicon import CATEGORY, COLOUR, HIDDEN
from ...game.settings import Settings


def census(settings: Settings, maps: int, seed: int = 0) -> dict[str, float]:
    """Shares of the route's landmarks, over the first maps of that many episodes; and stretches of ink a map."""
    games, rows = Games(maps, settings), []
    games.start(seed, range(maps))
    for giver, follower in zip(games.givers, games.followers, strict=True):
        (spots, values), (their_spots, their_values) = columns_of(giver["sheet"]), columns_of(follower["sheet"])
        passed = legs_of(giver)["landmark"]
        twins = spots[passed, None] == their_spots
        there, mine, theirs = twins.any(axis=1), values[passed], their_values[twins.argmax(axis=1)]
        near = np.abs(spots[passed, None] - spots) < NEAR * giver["sheet"]["spacing"]
        inked = theirs[there, COLOUR] == HIDDEN
        rows.append(
            {
                "colour holds": np.mean(there & (mine == theirs)[:, COLOUR]),
                "critical feature holds": np.mean(there & (mine == theirs)[:, COLOUR + 1 :].all(axis=1)),
                "missing": np.mean(~there),
                "under ink": inked.sum() / len(passed),
                "has a rival": np.mean((near & (mine[:, None, CATEGORY] == values[:, CATEGORY])).sum(axis=1) > 1),
                "stretches of ink": np.sum(inked & ~np.append(False, inked[:-1])),
            }
        )
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
