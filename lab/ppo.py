"""Stable-Baselines3's PPO, less the overheads that dominate with networks this small and batches this large."""

from typing import Any, Self

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.distributions import CategoricalDistribution
from stable_baselines3.common.policies import ActorCriticPolicy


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
        self.action_dist = Choices(self.action_net.out_features)


class Learner(PPO):
    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: np.ndarray | None = None) -> None:
        """Nothing here reads the result of this pass over every game's info."""
