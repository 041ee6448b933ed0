"""A batch of games with one seat open to a learner. Every environment is an adapter over this."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from ..agents.match import Match
from ..agents.policies.follower_observations import PolicyFollower
from ..agents.policies.giver_observations import PolicySpeaker
from ..agents.protocol import Agent, Follower, PolicyAgent, Speaker
from ..agents.registry import check_learning, make_follower, make_speaker
from ..game.arrays.jit import kernel
from ..game.arrays.structs import Array
from ..game.games import Games
from ..game.settings import Role, Settings
from .options import check_seed

LEARNERS: dict[Role, PolicyAgent] = {"giver": PolicySpeaker(), "follower": PolicyFollower()}


@kernel
def close_maps(referees: Array, givers: Array, maps: int, costs: Array, legs: Array, done: Array) -> bool:
    """Add up the maps that have just ended. Returns whether any was the last of its episode."""
    any_done = False
    for i in range(len(referees)):
        if referees[i].over:
            costs[i], legs[i] = costs[i] + referees[i].cost, legs[i] + givers[i].leg_count
            done[i] = referees[i].map == maps - 1
            any_done |= done[i]
    return any_done


def next_episodes(games: Games, seeds: Sequence[int | None], seeded: bool) -> tuple[Array, Array]:
    """The seed and the episode that each game plays after a reset. If it has never had a seed, it gets a random one."""
    given = np.array([seed is not None for seed in seeds])
    chosen = games.referees["seed"].copy() if seeded else np.random.default_rng().integers(2**62, size=len(games))
    chosen[given] = [check_seed(seed) for seed in seeds if seed is not None]
    return chosen, np.where(seeded & ~given, games.referees["episode"] + 1, 0)


class Seat:
    """A learner's place in a match."""

    def __init__(self, role: Role, match: Match) -> None:
        self.role, self.match, self.learner = role, match, LEARNERS[role]
        if role == "giver":
            self.views, self.memory, self.moves = match.games.givers, match.speaker_memory, match.turns
        else:
            self.views, self.memory, self.moves = match.games.followers, match.follower_memory, match.replies

    def encode(self, observations: Array) -> None:
        self.learner.encode(self.views, self.memory, self.moves, observations)

    def set_actions(self, actions: Array | int) -> None:
        self.learner.set_actions(self.memory, actions)


class EnvBatch(Seat):
    """Games in which a step is the learner's turn and its partner's. `done` marks the episodes that it ended."""

    def __init__(self, role: Role, partner: str | Agent, count: int, settings: Settings) -> None:
        speaker = make_speaker(cast(Speaker, LEARNERS[role] if role == "giver" else partner))
        follower = make_follower(cast(Follower, partner if role == "giver" else LEARNERS[role]))
        check_learning(speaker, settings.maps)
        super().__init__(role, Match(Games(count, settings), speaker, follower))
        self.games, self.seeded = self.match.games, False
        self.done, self.any_done = np.zeros(count, bool), False
        self.costs, self.legs = np.zeros(count), np.zeros(count)  # of the maps finished in this episode

    def reset(self, seeds: Sequence[int | None], observations: Array) -> None:
        """Each game starts the first episode of its seed, or with None its next episode."""
        self.match.start(*next_episodes(self.games, seeds, self.seeded))
        self.seeded = True
        self.done[:], self.any_done, self.costs[:], self.legs[:] = False, False, 0, 0
        self.prepare(observations)

    def step(self, actions: Array | int, observations: Array, at_once: bool = False) -> None:
        """Step every game. A finished one starts its next episode `at_once`, or else in place of its next step."""
        self.set_actions(actions)
        if self.role == "giver":
            self.match.give()
        ended = self.match.answer()
        if self.any_done:
            self.costs[self.done] = self.legs[self.done] = 0
            if not at_once:
                self.match.restart(np.flatnonzero(self.done))
            self.done[:] = self.any_done = False
        if ended:
            games = self.games
            self.any_done = close_maps(
                games.referees, games.givers, games.settings.maps, self.costs, self.legs, self.done
            )
            self.match.next_map()
            if self.any_done and at_once:
                self.match.restart(np.flatnonzero(self.done))
        self.prepare(observations)

    def cut_short(self, which: Array) -> None:
        """Treat those games' episodes as finished, so that the next step starts new ones."""
        self.games.stop(which)
        self.done |= which
        self.any_done = bool(self.done.any())

    def prepare(self, observations: Array) -> None:
        if self.role == "follower":
            self.match.give()
        self.encode(observations)

    def cost_per_leg(self) -> Array:
        """The cost a leg of each episode that is `done`, and 0 for the others."""
        return np.where(self.done, self.costs / np.maximum(self.legs, 1), 0.0)
