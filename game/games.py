"""A batch of games: the arrays, and the rules applied to them. A person's game is a batch of one."""

from collections.abc import Sequence

import numpy as np

from . import rules
from .arrays.structs import USUAL, Array
from .arrays.turns import MAX_STROKE
from .arrays.views import FollowerView, GiverView, Referee
from .convert import from_arrays, route_of, to_arrays
from .errors import MapTaskError
from .generation.generator import recipe_for
from .generation.ink import FINE
from .generation.layout import Draft
from .lexicon import IMAP
from .maps import MapPair
from .record import VERSION
from .scoring import Score, route_deviation
from .settings import Settings


class Games:
    """`count` games, on generated maps or all on one given `pair`. It never calls an agent.

    `version` is that of the record whose rules apply.
    """

    def __init__(self, count: int, settings: Settings, pair: MapPair | None = None, version: int = VERSION) -> None:
        capacity = pair.capacity if pair else USUAL
        self.settings, self.fixed, self.version = settings, pair, version
        self.lexicon = pair.lexicon if pair else IMAP
        self.referees = Referee.zeros(count, capacity)
        self.givers = GiverView.zeros(count, capacity)
        self.followers = FollowerView.zeros(count, capacity)
        self.lines = rules.Mark.zeros((count, 2 * MAX_STROKE + 64))
        self.drafts, self.recipes = Draft.zeros(1), recipe_for(settings)
        if pair:
            self.lay(pair)

    def lay(self, pair: MapPair) -> None:
        """Have that pair as the next map. It needs the same capacity and lexicon as the first."""
        self.fixed = pair
        self.givers[:], self.followers[:] = to_arrays(pair)

    def __len__(self) -> int:
        return len(self.referees)

    # A view that was kept in an attribute would come apart from its array when a game is copied or pickled.

    @property
    def over(self) -> Array:
        return self.referees["over"]

    @property
    def rewards(self) -> Array:
        return self.referees["reward"]

    @property
    def finished(self) -> Array:
        """Which games have played the last map of their episode."""
        return self.over & (self.referees["map"] == self.settings.maps - 1)

    def start(self, seed: int | Array, episodes: Sequence[int] | Array, which: Array | slice = np.s_[:]) -> None:
        """Begin new episodes in the games that `which` picks out."""
        if not (np.min(seed) >= 0 and np.max(seed) < 2**63):
            raise MapTaskError(f"a seed is a whole number from 0 to 2**63 - 1, not {seed}")
        for field, value in (("seed", seed), ("episode", episodes), ("map", 0), ("due", True)):
            self.referees[field][which] = value
        self.deal()

    def next_map(self) -> None:
        """Deal the next map wherever one has ended and the episode has not."""
        rules.queue_next_maps(self.referees, self.settings.maps)
        self.deal()

    def stop(self, which: Array | None = None) -> None:
        """End the maps as they stand: those of the games in a mask, or all."""
        rules.stop(self.referees, self.givers, self.followers, np.ones(len(self), bool) if which is None else which)

    def deal(self) -> None:
        if not self.fixed:
            rules.deal(self.referees, self.givers, self.followers, self.drafts, self.recipes)
        rules.open_maps(self.referees, self.givers, self.followers, self.lines)

    def give(self, turns: Array) -> None:
        rules.give(self.referees, self.followers, turns)

    def answer(self, replies: Array) -> int:
        """Apply the followers' replies, and return the number of maps that they ended."""
        if self.version == 1:  # there, an undo passed over acknowledgements that drew nothing
            self.lines["blanks"] = 0
        ended, longest = rules.answer(self.referees, self.givers, self.followers, self.lines, replies)
        if longest + MAX_STROKE > self.lines.shape[1]:
            self.lines = np.concatenate([self.lines, np.zeros_like(self.lines)], axis=1)
        return ended

    def line(self, game: int = 0) -> Array:
        """What the follower has drawn."""
        return self.lines["at"][game, : self.referees["marks"][game]]

    def pair(self, game: int = 0, step: float = FINE) -> MapPair:
        return self.fixed or from_arrays(self.givers[game], self.followers[game], self.referees[game]["factors"], step)

    def score(self, game: int = 0) -> Score:
        referee, giver = self.referees[game], self.givers[game]
        return Score(
            legs=giver["leg_count"],
            missed=tuple(np.flatnonzero(referee["crossed"][: giver["leg_count"]] == 0).tolist()),
            words=referee["words"],
            turns=referee["turns"],
            cost=referee["cost"],
            route_deviation=route_deviation(route_of(giver), self.line(game)),
        )


def generate_pair(settings: Settings, seed: int, episode: int = 0) -> MapPair:
    """The first map pair of an episode."""
    games = Games(1, settings)
    games.start(seed, [episode])
    return games.pair()
