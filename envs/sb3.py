"""A batch of games as a Stable-Baselines3 VecEnv."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from ..game.arrays.structs import Array
from ..game.errors import MapTaskError
from ..game.settings import Role
from .options import DEFAULT_PARTNER, new_metadata, refuse_reset_options
from .threaded import Partners, ThreadedEnvs


class MapTaskVecEnv(VecEnv):
    """A batch with the Gymnasium environments' keywords. A last step's info has `episode` and `cost_per_leg`."""

    def __init__(self, role: Role = "giver", num_envs: int = 256, partners: Partners = (), **options: Any) -> None:
        self.envs = ThreadedEnvs(role, partners or DEFAULT_PARTNER.get(role, ()), num_envs, at_once=True, **options)
        if self.envs.observation == "text":
            raise MapTaskError("Stable-Baselines3 cannot take text observations: use numbers or pixels")
        self.render_mode = self.envs.render_mode
        super().__init__(num_envs, *self.envs.spaces)
        self.metadata = new_metadata(render_modes=["rgb_array"])
        self.returns, self.lengths = np.zeros(num_envs), np.zeros(num_envs, int)
        self.seed()

    def seed(self, seed: int | None = None) -> Sequence[int]:
        """Seed each game with a hash of its index: with seed + i, neighbouring seeds would share most maps."""
        seeds = (np.random.SeedSequence(seed).generate_state(self.num_envs, np.uint64) >> 1).tolist()
        self.seeds: Sequence[int | None] = seeds
        return seeds

    def set_options(self, options: list[dict] | dict | None = None) -> None:
        for each in options if isinstance(options, list) else [options]:
            refuse_reset_options(each)

    def reset(self) -> Array:
        seeds, self.seeds, self.returns[:], self.lengths[:] = self.seeds, [None] * self.num_envs, 0, 0
        return self.envs.reset(seeds)

    def step_async(self, actions: Array) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, done, costs = self.envs.step(self.actions)
        self.returns += rewards
        self.lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for i in np.flatnonzero(done).tolist():
            infos[i] = {
                "terminal_observation": np.zeros_like(observations[i]),  # nothing follows the end of an episode
                "episode": {"r": self.returns[i].item(), "l": self.lengths[i].item()},
                "cost_per_leg": costs[i].item(),
                "TimeLimit.truncated": False,
            }
        self.returns[done] = self.lengths[done] = 0
        return observations, rewards.astype(np.float32), done, infos

    def get_images(self) -> Sequence[Array]:
        return self.envs.show("pixels")

    def close(self) -> None:
        """Do nothing, as a batch holds only arrays."""

    # The games are rows of arrays and not objects, so the batch answers for each.

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise MapTaskError("the games of a batch share their settings: make a new MapTaskVecEnv to change them")

    def env_method(self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any) -> list[Any]:
        raise MapTaskError("the games of a batch have no methods of their own")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """True for Monitor alone, as episodes are reported in its way."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]
