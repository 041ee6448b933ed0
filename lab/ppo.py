"""Stable-Baselines3's PPO, less the overheads that dominate with networks this small and batches this large."""

from functools import partial
from typing import Any, Self

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.distributions import CategoricalDistribution
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor

from ..game.compiled import Array

CENTRE, SPREAD = 0.25, 3.0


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


class Centred(FlattenExtractor):
    """Observations lie from 0 to 1, mostly low; learning is quicker with them spread around 0."""

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return SPREAD * (observations - CENTRE)


class Head(torch.nn.Linear):
    """An action's logit is its own term plus one for each of its `traits`, so that what is learned of saying colour
    holds for every action that says it."""

    def __init__(self, width: int, traits: Array) -> None:
        super().__init__(width, sum(traits.shape))
        self.mix = torch.nn.Buffer(torch.tensor(np.hstack([np.eye(len(traits)), traits]), dtype=torch.float32))

    def merged(self) -> tuple[torch.Tensor, torch.Tensor]:
        return self.mix @ self.weight, self.mix @ self.bias

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(hidden, *self.merged())


class Network(ActorCriticPolicy):
    action_net: Head

    def __init__(self, *arguments: Any, traits: Array, **options: Any) -> None:
        relu: Any = partial(torch.nn.ReLU, inplace=True)
        super().__init__(*arguments, activation_fn=relu, features_extractor_class=Centred, **options)
        self.action_net, self.action_dist = Head(self.mlp_extractor.latent_dim_pi, traits), Choices(len(traits))
        self.init_weights(self.action_net, gain=0.01)
        self.optimizer = torch.optim.Adam(self.parameters(), eps=1e-5, fused=True)

    def layers(self) -> tuple[tuple[Array, Array], ...]:
        """The actor as plain layers, with the centring folded into the first."""
        tensors = *self.mlp_extractor.policy_net.parameters(), *self.action_net.merged()
        arrays = [each.detach().cpu().numpy().copy() for each in tensors]
        arrays[:2] = SPREAD * arrays[0], arrays[1] - SPREAD * CENTRE * arrays[0].sum(axis=1)
        return tuple(zip(arrays[::2], arrays[1::2], strict=True))


class Learner(PPO):
    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: np.ndarray | None = None) -> None:
        """Nothing here reads the result of this pass over every game's info."""
