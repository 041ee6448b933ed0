"""Step any number of games in parallel, in batches on a thread pool."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from joblib import cpu_count

from ..agents.protocol import Agent
from ..game.arrays.structs import Array
from ..game.errors import MapTaskError, unknown
from ..game.settings import Role
from .display import Display
from .options import check_started, read_options
from .spaces import observation_space
from .table import LEARNERS, EnvBatch

BATCH = 1024  # games: enough to make the calls into compiled code cheap, and few enough to share out evenly
SMALLEST_BATCH = 48  # that is worth a thread
MOST_GAMES = 200_000

type Partners = str | Agent | Sequence[str | Agent]


@cache
def thread_pool(process: int) -> ThreadPoolExecutor:
    """The pool of one process. A forked child needs its own, as it inherits none of the threads."""
    return ThreadPoolExecutor(max(1, cpu_count() - 1))


class ThreadedEnvs:
    """Any number of games, shared equally among the `partners`. `EnvBatch.step` explains `at_once`."""

    def __init__(
        self,
        role: Role,
        partners: Partners,
        count: int,
        at_once: bool = False,
        observation: str = "numbers",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        settings = read_options(observation, render_mode, options)
        population = [partners] if isinstance(partners, str | Agent) else list(partners)
        if role not in LEARNERS:
            raise unknown("role", role, LEARNERS)
        if render_mode == "human":
            raise MapTaskError("a batch has no window: render it as rgb_array, or watch a single environment")
        if not 1 <= len(population) <= count <= MOST_GAMES:
            raise MapTaskError(f"a batch has a game for each partner and at most {MOST_GAMES:,}, not {count}")
        # The split ignores the machine, so that each game meets the same partner on any.
        group = np.lcm(2 if count >= 2 * SMALLEST_BATCH else 1, len(population))
        edges = np.linspace(0, count, group * -(-count // (BATCH * group)) + 1).astype(int).tolist()
        self.batches = [
            (EnvBatch(role, population[i % len(population)], end - start, settings), slice(start, end))
            for i, (start, end) in enumerate(pairwise(edges))
        ]
        players = [agent for batch, _ in self.batches for agent, *_ in batch.match.players]
        self.threads = min(cpu_count(), len(self.batches)) if all(agent.compiled for agent in players) else 1
        self.shares = [self.batches[thread :: self.threads] for thread in range(self.threads)]
        self.count, self.learner, self.at_once, self.started = count, LEARNERS[role], at_once, False
        self.observation, self.render_mode = observation, render_mode
        self.spaces = observation_space(observation, self.learner), Discrete(self.learner.actions)

    @cached_property
    def displays(self) -> list[Display]:
        return [Display(batch, game) for batch, _ in self.batches for game in range(len(batch.games))]

    def show(self, kind: str) -> list[Any]:
        check_started(self.started)
        return [display.show(kind) for display in self.displays]

    def observe(self, numbers: Array) -> Any:
        if self.observation == "numbers":
            return numbers
        return np.stack(self.show("pixels")) if self.observation == "pixels" else tuple(self.show("text"))

    def reset(self, seeds: Sequence[int | None]) -> Any:
        """Each game starts the first episode of its seed, or with None its next episode."""
        if len(seeds) != self.count:
            raise MapTaskError(f"give one seed, or a whole number or None for each of the {self.count} games")
        numbers = np.empty((self.count, len(self.learner.names)), np.float32)
        for batch, part in self.batches:
            batch.reset(seeds[part], numbers[part])
        self.started = True
        return self.observe(numbers)

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array]:
        """New arrays of observations, rewards, which episodes ended, and what each of those cost a leg."""
        check_started(self.started)
        actions, most = np.asarray(actions), self.learner.actions - 1
        shaped = actions.shape == (self.count,) and actions.dtype.kind in "iu"
        if not (shaped and actions.min() >= 0 and actions.max() <= most):
            raise MapTaskError(f"actions are {self.count} whole numbers from 0 to {most}, not {actions!s:.60}")
        numbers, rewards = np.empty((self.count, len(self.learner.names)), np.float32), np.empty(self.count)
        done, costs = np.zeros(self.count, bool), np.zeros(self.count)
        # For the processor's caches, a thread starts on the batches that it stepped last. Then it helps out.
        self.shares = [share[::-1] for share in self.shares]
        waiting = [*map(iter, self.shares)]

        def work(thread: int) -> None:
            for batch, part in chain(*waiting[thread:], *waiting[:thread]):
                batch.step(actions[part], numbers[part], self.at_once)
                rewards[part] = batch.games.rewards
                if batch.any_done:
                    done[part], costs[part] = batch.done, batch.cost_per_leg()

        helpers = [thread_pool(os.getpid()).submit(work, thread) for thread in range(1, self.threads)]
        work(0)
        for helper in helpers:
            helper.result()
        return self.observe(numbers), rewards, done, costs

    def cut_short(self, which: Array) -> None:
        """Have the next step start new episodes in the games of that mask."""
        for batch, part in self.batches:
            batch.cut_short(which[part])
