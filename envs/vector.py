"""A batch of games as a native Gymnasium vector environment. It plays just as a SyncVectorEnv of single ones would."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..game.compiled import Array
from ..game.errors import MapTaskError
from ..game.settings import Role
from .hall import Hall, Partners
from .options import DEFAULT_PARTNER, METADATA


class MapTaskVectorEnv(VectorEnv):
    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["rgb_array", "ansi"]}

    def __init__(self, role: Role, partners: Partners, num_envs: int = 1, **options: Any) -> None:
        self.hall, self.num_envs = Hall(role, partners, num_envs, **options), num_envs
        self.render_mode = self.hall.render_mode
        self.single_observation_space, self.single_action_space = self.hall.spaces
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game i gets `seed` + i, or its own from a list."""
        if options and "reset_mask" in options:
            raise MapTaskError("games reset themselves as they end: reset_mask is not supported")
        if seed is None and not self.hall.started:
            seed = int(self.np_random.integers(2**62))
        elif isinstance(seed, int):
            super().reset(seed=seed)
        seeds = None if seed is None else np.array(seed) if np.ndim(seed) else seed + np.arange(self.num_envs)
        return self.hall.reset(seeds), {}

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        observations, rewards, done, costs = self.hall.step(actions)
        info = {"cost_per_leg": costs, "_cost_per_leg": done.copy()} if done.any() else {}
        return observations, rewards, done, np.zeros_like(done), info

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self.hall.show(self.render_mode)) if self.render_mode else None

    def close_extras(self, **options: Any) -> None:
        self.hall.close()


class GiverVectorEnv(MapTaskVectorEnv):
    def __init__(self, follower: Partners = DEFAULT_PARTNER["giver"], **options: Any) -> None:
        super().__init__("giver", follower, **options)


class FollowerVectorEnv(MapTaskVectorEnv):
    def __init__(self, speaker: Partners = DEFAULT_PARTNER["follower"], **options: Any) -> None:
        super().__init__("follower", speaker, **options)
