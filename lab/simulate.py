"""Agents play each other, in batches, on as many threads as there are cores."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed

from ..agents.match import Match
from ..agents.protocol import Agent, Follower, Speaker
from ..agents.registry import check_learning, is_users, make_follower, make_speaker
from ..game.arrays.structs import Array
from ..game.errors import MapTaskError
from ..game.games import Games
from ..game.maps import MapPair
from ..game.settings import Settings
from .play.session import Session
from .play.tally import MENTIONS, WITH_COLOUR, WITH_CRITICAL, Tally
from .support.estimate import Estimate
from .support.failures import Failures, attempt
from .support.progress import Progress, silent
from .support.workers import in_processes

BATCH = 128
OPENING = 3  # legs of the first map, over which a speaker has had little time to learn
MOST_EPISODES = 10**8


def play(match: Match, tally: Tally) -> Tally:
    """Play a match that has started to the end of its episodes."""
    games = match.games
    while True:
        match.give()
        tally.count_turn(match.turns)
        if match.answer():
            tally.count_maps()
            if games.finished.all():
                return tally
            match.next_map()


def play_batch(
    speaker: Speaker, follower: Follower, settings: Settings, seed: int, episodes: range, pair: MapPair | None = None
) -> Tally:
    match = Match(Games(len(episodes), settings, pair), speaker, follower)
    match.start(seed, episodes)
    return play(match, Tally(match.games))


def play_episodes(
    speaker: Speaker, follower: Follower, settings: Settings, seed: int, episodes: range, pair: MapPair | None = None
) -> list[Tally | Failures]:
    """Play a batch. If a user's agent brings it down, its episodes are played one by one, to keep the sound ones."""
    work = partial(play_batch, speaker, follower, settings, seed, episodes, pair)
    outcome = attempt(work, episodes[0], forgiving=is_users(speaker) or is_users(follower))
    if isinstance(outcome, Tally) or len(episodes) == 1:
        return [outcome]
    return [each for i in episodes for each in play_episodes(speaker, follower, settings, seed, range(i, i + 1), pair)]


def checked(episodes: int) -> int:
    if not 1 <= episodes <= MOST_EPISODES:
        raise MapTaskError(f"the number of episodes is from 1 to {MOST_EPISODES:,}, not {episodes}")
    return episodes


def in_batches[Result](
    work: Callable[[range], Result], episodes: int, *agents: Agent, most: int = BATCH
) -> Iterator[Result]:
    """The results of `work` on each batch of episodes, in order.

    A plain Python class gains nothing from a batch, and need not be safe on threads, so it plays an episode at a time.
    """
    plain = not all(agent.compiled for agent in agents)
    threads = 1 if plain else cpu_count()
    size = min(1 if plain else most, -(-checked(episodes) // threads))
    batches = (range(first, min(first + size, episodes)) for first in range(0, episodes, size))
    return iter(Parallel(threads, backend="threading", return_as="generator")(map(delayed(work), batches)))


@dataclass
class Summary:
    """Running totals over episodes, whose size does not depend on their number."""

    measures: dict[str, Estimate] = field(default_factory=dict)
    mentions: Any = 0
    failures: Failures = field(default_factory=Failures)

    def add(self, tally: Tally | Failures, **more: Array) -> None:
        if isinstance(tally, Failures):
            self.failures.add(tally)
            return
        for name, values in (tally.by_episode() | more).items():
            self.measures.setdefault(name, Estimate()).add(values)
        self.mentions = self.mentions + tally.mentions

    def __getitem__(self, measure: str) -> float:
        return self.measures[measure].mean

    def rates(self, feature: int = WITH_COLOUR) -> list[float]:
        """The share of first mentions that have the feature, on each map."""
        by_map = self.mentions.sum(axis=1)
        return (by_map[:, feature] / np.maximum(by_map[:, MENTIONS], 1)).tolist()

    def to_dict(self) -> dict[str, Any]:
        failed = {"failed_episodes": len(self.failures)} if self.failures else {}
        if not self.measures:
            return {"episodes": 0} | failed
        opening = self.mentions[0, :OPENING].sum(axis=0)
        return {name: each.mean for name, each in self.measures.items()} | {
            "colour_rate_by_map": self.rates(),
            "colour_rate_at_start": float(opening[WITH_COLOUR] / max(opening[MENTIONS], 1)),
            "critical_rate_by_map": self.rates(WITH_CRITICAL),
            "episodes": self.measures["cost_per_leg"].count,
            "margins": {name: each.margin for name, each in self.measures.items()},
            **failed,
        }


def simulate(
    speaker: str | Speaker = "utility",
    follower: str | Follower = "standard",
    episodes: int = 100,
    settings: Settings | None = None,
    seed: int = 0,
    pair: MapPair | None = None,
    records: Path | None = None,
    progress: Progress = silent,
    warn: Callable[[str], object] = warnings.warn,
) -> Summary:
    """Means over episodes, with 95% margins. Agents given by name can have each episode written into `records`.

    `progress` is told the size of each batch of episodes that ends. An episode in which a user's agent raises an error
    is left out and counted in `failures`, and `warn` is told.
    """
    giver, partner, summary, maps = make_speaker(speaker), make_follower(follower), Summary(), settings or Settings()
    if records and not (isinstance(speaker, str) and isinstance(follower, str)):
        raise MapTaskError("a record names its players: give the speaker and the follower by name")
    check_learning(giver, maps.maps)
    forgiving = is_users(giver) or is_users(partner)

    def recorded(episode: int) -> list[Tally | Failures]:
        def work() -> Tally:
            return play_recorded(Session(str(speaker), str(follower), maps, seed, episode, pair, records))

        return [attempt(work, episode, forgiving)]

    batches = (
        in_processes((partial(recorded, episode) for episode in range(checked(episodes))), episodes)
        if records
        else in_batches(partial(play_episodes, giver, partner, maps, seed, pair=pair), episodes, giver, partner)
    )
    for outcome in chain.from_iterable(batches):
        summary.add(outcome)
        progress(len(outcome))
    summary.failures.announce(episodes, warn)
    return summary


def play_recorded(session: Session) -> Tally:
    """Play two agents to the end of the episode, logging each turn. The result equals a batched run's."""
    tally = Tally(session.games)
    while not session.finished:
        if turn := session.advance():
            tally.count_turn(session.match.turns) if turn.role == "giver" else tally.count_maps()
        else:
            session.next_map()
    return tally
