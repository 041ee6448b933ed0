"""One game as a Gymnasium environment."""

import time
from typing import Any

import gymnasium
import numpy as np

from ..agents.protocol import Agent, Follower, Speaker
from ..game.arrays.structs import Array
from ..game.settings import Role
from .display import Display
from .options import DEFAULT_PARTNER, check_action, check_started, new_metadata, read_options, refuse_reset_options
from .spaces import observation_space
from .table import EnvBatch


class Rendered:
    """What all the environments do to render a game."""

    render_mode: str | None
    metadata: dict[str, Any]
    display: Display
    started: bool

    def render(self) -> Any:
        check_started(self.started)
        if self.render_mode != "human":
            return self.render_mode and self.display.show(self.render_mode)
        from ..game.drawing.screen import show_frame

        show_frame(self.display.pixels())
        time.sleep(1 / self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self.render_mode == "human":
            from ..game.drawing.screen import close_display

            close_display()


class MapTaskEnv(Rendered, gymnasium.Env):
    metadata = new_metadata()

    def __init__(
        self,
        role: Role,
        partner: str | Agent,
        observation: str = "numbers",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.batch = EnvBatch(role, partner, 1, read_options(observation, render_mode, options))
        self.observation, self.render_mode, self.display = observation, render_mode, Display(self.batch, 0)
        self.observation_space = observation_space(observation, self.batch.learner)
        self.action_space = gymnasium.spaces.Discrete(self.batch.learner.actions)
        self.numbers = np.zeros((1, len(self.batch.learner.names)), np.float32)
        self.metadata, self.started, self.playing = new_metadata(), False, False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """A seed starts its episode 0, as in `maptask simulate`. No seed starts the next episode."""
        refuse_reset_options(options)
        super().reset(seed=seed)
        drawn = seed if seed is not None or self.started else int(self.np_random.integers(2**62))
        self.batch.reset([drawn], self.numbers)
        self.started = self.playing = True
        return self.observe(), {}

    def step(self, action: int | Array) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        batch = self.batch
        check_started(self.playing)
        batch.step(check_action(action, batch.learner.actions), self.numbers)
        self.playing = not batch.any_done
        info = {} if self.playing else {"cost_per_leg": batch.cost_per_leg().item()}
        return self.observe(), batch.games.rewards.item(), batch.any_done, False, info

    def observe(self) -> Any:
        if self.render_mode == "human":
            self.render()
        return self.numbers[0].copy() if self.observation == "numbers" else self.display.show(self.observation)


class GiverEnv(MapTaskEnv):
    def __init__(self, follower: str | Follower = DEFAULT_PARTNER["giver"], **options: Any) -> None:
        super().__init__("giver", follower, **options)


class FollowerEnv(MapTaskEnv):
    def __init__(self, speaker: str | Speaker = DEFAULT_PARTNER["follower"], **options: Any) -> None:
        super().__init__("follower", speaker, **options)
