"""How the trainer credits each turn. Neither device changes which policy is best, and the learner sees neither.

Time is discounted by legs. Discounted by turns, a question would put off all later costs, and a learner would come to
like questions. And a pen that goes astray is charged at once, as a potential (Ng, Harada and Russell 1999): the misses
that it causes come too late to learn from.
"""

from typing import Any

import numpy as np
import torch
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.vec_env import VecEnvWrapper

from ...agents.speakers.lookahead import units_astray
from ...envs.sb3 import MapTaskVecEnv
from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array
from ...game.arrays.views import leg_start

PAR = 0.4  # paid for every leg, which keeps values near 0


@kernel
def measure_progress(givers: Array, followers: Array, legs: Array, astray: Array) -> None:
    for i in range(len(givers)):
        legs[i] = min(givers[i].agreed, givers[i].leg_count)
        astray[i] = units_astray(givers[i], followers[i].pen, leg_start(givers[i], legs[i]))


class ShapedRewards(VecEnvWrapper):
    """Adds the potential to rewards, and keeps each step's discounts until the buffer takes them."""

    def __init__(self, env: MapTaskVecEnv, price: float, gamma: float) -> None:
        super().__init__(env)
        self.envs, self.price, self.gamma = env.envs, price, gamma
        self.discounts: list[Array] = []

    def measure(self) -> None:
        self.legs, self.astray = np.empty(self.num_envs, np.int64), np.empty(self.num_envs, np.float32)
        for batch, part in self.envs.batches:
            games = batch.games
            measure_progress(games.givers, games.followers, self.legs[part], self.astray[part])

    def reset(self) -> Any:
        observations = self.venv.reset()
        self.measure()
        return observations

    def step_wait(self) -> Any:
        legs, astray = self.legs, self.astray
        observations, rewards, done, infos = self.venv.step_wait()
        self.measure()
        moved = self.legs != legs
        self.discounts.append(discounts := np.where(moved, self.gamma, 1.0) * ~done)
        return observations, rewards + PAR * moved + self.price * (astray - discounts * self.astray), done, infos


class LegDiscountBuffer(RolloutBuffer):
    def __init__(self, *arguments: Any, discounts: list[Array], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.discounts = discounts

    def compute_returns_and_advantage(self, last_values: torch.Tensor, dones: Array) -> None:
        """Generalised advantage estimation, with a discount for each step."""
        ahead = last_values.cpu().numpy().ravel()  # the λ-return from the next step on
        for step in reversed(range(self.buffer_size)):
            self.advantages[step] = self.rewards[step] + self.discounts.pop() * ahead - self.values[step]
            ahead = self.values[step] + self.gae_lambda * self.advantages[step]
        self.returns = self.advantages + self.values
