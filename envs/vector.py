"""A batch of games as a native Gymnasium vector environment. It plays just as a SyncVectorEnv of single ones would."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..game.arrays.structs import Array
from ..game.errors import MapTaskError
from ..game.settings import Role
from .options import DEFAULT_PARTNER, check_seed, new_metadata, refuse_reset_options
from .threaded import Partners, ThreadedEnvs


def vector_metadata(mode: AutoresetMode = AutoresetMode.NEXT_STEP) -> dict[str, Any]:
    return new_metadata(autoreset_mode=mode, render_modes=["rgb_array", "ansi"])


class MapTaskVectorEnv(VectorEnv):
    """A batch for either role. An episode is truncated after `max_episode_steps`, if that is given."""

    metadata = vector_metadata()

    def __init__(
        self,
        role: Role,
        partners: Partners,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        # Gymnasium's own `make` takes -1 for no limit.
        self.limit = None if max_episode_steps == -1 else max_episode_steps
        if self.limit is not None and not (isinstance(self.limit, Integral) and self.limit > 0):
            raise MapTaskError(f"max_episode_steps is a whole number from 1 up, not {max_episode_steps!r:.60}")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        at_once = self.autoreset_mode == AutoresetMode.SAME_STEP
        self.envs, self.num_envs = ThreadedEnvs(role, partners, num_envs, at_once, **options), num_envs
        if self.autoreset_mode == AutoresetMode.DISABLED or (
            at_once and (self.limit or self.envs.observation != "numbers")
        ):
            raise MapTaskError(
                "a batch resets on the next step, or with numbers and no max_episode_steps on the same one: "
                "for anything else, use vectorization_mode='sync'"
            )
        self.render_mode, self.metadata = self.envs.render_mode, vector_metadata(self.autoreset_mode)
        self.single_observation_space, self.single_action_space = self.envs.spaces
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.steps, self.truncated = np.zeros(num_envs, int), np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game i gets `seed` + i, or its own from a list. With None, a game starts its next episode."""
        if options and "reset_mask" in options:
            raise MapTaskError("games reset themselves as they end: reset_mask is not supported")
        refuse_reset_options(options)
        seeds: Any = [None] * self.num_envs if seed is None else seed
        if not np.ndim(seeds):
            super().reset(seed=(first := check_seed(seed)))
            seeds = range(first, first + self.num_envs)
        self.steps[:] = self.truncated[:] = 0
        return self.envs.reset(seeds), {}

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        if self.limit and self.truncated.any():
            self.envs.cut_short(self.truncated)
        observations, rewards, done, costs = self.envs.step(actions)
        if self.limit:
            self.steps += 1
            self.truncated = self.steps >= self.limit
            self.steps[done | self.truncated] = -1  # the next step only resets
        return observations, rewards, done, self.truncated.copy(), self.info(done, costs) if done.any() else {}

    def info(self, done: Array, costs: Array) -> dict[str, Any]:
        """The info for a step that ended episodes. An entry's mask has its name after an underscore."""
        info = {"cost_per_leg": costs, "_cost_per_leg": done.copy()}
        if not self.envs.at_once:
            return info
        final = np.full(self.num_envs, None)
        for i in np.flatnonzero(done):
            final[i] = np.zeros(len(self.envs.learner.names), np.float32)  # nothing follows the end of an episode
        return {"final_obs": final, "_final_obs": done.copy(), "final_info": info, "_final_info": done.copy()}

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self.envs.show(self.render_mode)) if self.render_mode else None


class GiverVectorEnv(MapTaskVectorEnv):
    def __init__(self, follower: Partners = DEFAULT_PARTNER["giver"], **options: Any) -> None:
        super().__init__("giver", follower, **options)


class FollowerVectorEnv(MapTaskVectorEnv):
    def __init__(self, speaker: Partners = DEFAULT_PARTNER["follower"], **options: Any) -> None:
        super().__init__("follower", speaker, **options)
