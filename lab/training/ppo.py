"""Stable-Baselines3's PPO, less the overheads that dominate with networks this small and batches this large."""

from functools import partial
from typing import Any, Self

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.distributions import CategoricalDistribution
from stable_baselines3.common.policies import ActorCriticPolicy

from ...game.arrays.structs import Array


class Choices(CategoricalDistribution):
    """A categorical distribution. torch's own checks and samples so slowly that it took a fifth of training's time."""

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
    def __init__(self, *arguments: Any, **options: Any) -> None:
        options |= {
            "activation_fn": partial(torch.nn.ReLU, inplace=True),
            "optimizer_kwargs": {"eps": 1e-5, "fused": True},
        }
        super().__init__(*arguments, **options)
        self.action_dist = Choices(len(self.action_net.get_parameter("bias")))

    def layers(self) -> tuple[tuple[Array, Array], ...]:
        """The actor, as plain arrays."""
        tensors = *self.mlp_extractor.policy_net.parameters(), *self.action_net.parameters()
        arrays = [each.detach().cpu().numpy().copy() for each in tensors]
        return tuple(zip(arrays[::2], arrays[1::2], strict=True))


class LeanPPO(PPO):
    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: np.ndarray | None = None) -> None:
        """Skip a pass over every game's info, whose result nothing here reads."""
