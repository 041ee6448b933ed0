"""Any number of games, split into tables that fit a core's cache and stepped on threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from gymnasium.error import ResetNeeded
from joblib import cpu_count

from ..agents.protocol import Agent
from ..agents.solo import Solo
from ..game.acts import Role
from ..game.compiled import Array
from ..game.errors import MapTaskError
from ..game.settings import Settings
from .table import LEARNERS, Table

TABLE = 512  # games; beyond this, a step's passes over them fall out of the cache
WORTH_A_THREAD = 64
MOST_GAMES = 200_000


class Hall:
    """With several `partners`, each plays an equal share of the games."""

    def __init__(self, role: Role, partners: Sequence[str | Agent], count: int, settings: Settings) -> None:
        if not 1 <= len(partners) <= count <= MOST_GAMES:
            raise MapTaskError(f"a batch has a game for each partner and at most {MOST_GAMES:,}, not {count}")
        threads = max(1, min(cpu_count(), count // WORTH_A_THREAD))
        group = np.lcm(threads, len(partners))
        edges = np.linspace(0, count, min(count, group * -(-count // (TABLE * group))) + 1).astype(int)
        self.tables = [
            (Table(role, partners[i % len(partners)], end - start, settings), slice(start, end))
            for i, (start, end) in enumerate(pairwise(edges))
        ]
        players = [agent for table, _ in self.tables for agent in (table.match.speaker, table.match.follower)]
        self.threads = 1 if any(isinstance(agent, Solo) for agent in players) else threads
        self.pool = ThreadPoolExecutor(max(1, self.threads - 1))
        self.count, self.learner, self.started = count, LEARNERS[role], False

    def blank(self) -> Array:
        return np.empty((self.count, len(self.learner.names)), np.float32)

    def reset(self, seeds: Array | None) -> Array:
        """Each game starts the first episode of its seed, or with None its next episode."""
        observations = self.blank()
        for table, part in self.tables:
            table.reset(None if seeds is None else seeds[part], observations[part])
        self.started = True
        return observations

    def step(self, actions: Array, at_once: bool) -> tuple[Array, Array, Array, Array]:
        """New arrays of observations, rewards, which episodes ended, and what each of those cost a leg."""
        if not self.started:
            raise ResetNeeded("call reset() before step()")
        actions, most = np.asarray(actions), self.learner.actions - 1
        if actions.shape != (self.count,) or actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() > most:
            raise MapTaskError(f"actions are {self.count} whole numbers from 0 to {most}, not {actions!s:.60}")
        observations, rewards = self.blank(), np.empty(self.count, np.float32)
        done, costs = np.zeros(self.count, bool), np.zeros(self.count)
        waiting = iter(self.tables)  # shared, so that a thread that is ahead takes more

        def work() -> None:
            for table, part in waiting:
                table.step(actions[part], observations[part], rewards[part], at_once)
                if table.any_done:
                    done[part], costs[part] = table.done, table.cost_per_leg()

        helpers = [self.pool.submit(work) for _ in range(self.threads - 1)]
        work()
        for helper in helpers:
            helper.result()
        return observations, rewards, done, costs

    def seats(self) -> list[tuple[Table, int]]:
        """Each game's table, and its number there."""
        return [(table, game) for table, _ in self.tables for game in range(len(table.games))]

    def close(self) -> None:
        self.pool.shutdown()
