"""Stable-Baselines3's PPO, less the overheads that dominate with networks this small and batches this large."""

from typing import Any, Self

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.distributions import CategoricalDistribution
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnvWrapper

from ..agents.foresight import units_astray
from ..envs.sb3 import MapTaskVecEnv
from ..game.compiled import Array, kernel
from ..game.views import leg_start


@kernel
def measure_astray(referees: Array, givers: Array, followers: Array, units: Array) -> None:
    for i in range(len(referees)):
        due = leg_start(givers[i], min(referees[i].agreed, givers[i].leg_count))
        units[i] = units_astray(givers[i], followers[i].pen, due)


class Shaped(VecEnvWrapper):
    """Charges at once for a pen that has gone astray, and refunds it when the pen comes back.

    The misses that follow come many turns later, too late to learn from. As a potential (Ng, Harada and Russell 1999)
    this leaves the best policy as it was. The learner still never sees the pen.
    """

    def __init__(self, env: MapTaskVecEnv, price: float, gamma: float) -> None:
        super().__init__(env)
        self.hall, self.price, self.gamma = env.hall, price, gamma

    def potential(self) -> Array:
        units = np.empty(self.num_envs, np.float32)
        for table, part in self.hall.tables:
            measure_astray(table.games.referees, table.games.givers, table.games.followers, units[part])
        return -self.price * units

    def reset(self) -> Any:
        observations, self.before = self.venv.reset(), self.potential()
        return observations

    def step_wait(self) -> Any:
        observations, rewards, done, infos = self.venv.step_wait()
        before, self.before = self.before, self.potential()
        return observations, rewards + self.gamma * self.before - before, done, infos


class Choices(CategoricalDistribution):
    """torch's own Categorical checks its arguments and samples slowly, which took a fifth of training's time."""

    def proba_distribution(self, action_logits: torch.Tensor) -> Self:
        self.logs = action_logits.log_softmax(dim=1)
        return self

    def log_prob(self, actions: torch.Tensor) -> torch.Tensor:
        return self.logs.gather(1, actions[:, None])[:, 0]

    def entropy(self) -> torch.Tensor:
        return -(self.logs.exp() * self.logs).sum(dim=1)

    def sample(self) -> torch.Tensor:
        below = self.logs.exp()[:, :-1].cumsum(dim=1)
        return (below < torch.rand_like(below[:, :1])).sum(dim=1)

    def mode(self) -> torch.Tensor:
        return self.logs.argmax(dim=1)


class Network(ActorCriticPolicy):
    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_dist = Choices(len(self.action_net.get_parameter("bias")))


class Learner(PPO):
    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: np.ndarray | None = None) -> None:
        """Nothing here reads the result of this pass over every game's info."""
