"""Both roles at once, as a PettingZoo environment in which giver and follower take turns."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, Space

from ..agents.follower_senses import SteeredFollower
from ..agents.giver_senses import SteeredSpeaker
from ..agents.match import Match
from ..game.errors import not_installed
from ..game.games import Games
from .display import Display, observation_space
from .options import METADATA, check_action, read_options
from .single import Rendered
from .table import LEARNERS, Seat

try:
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise not_installed(str(error.name)) or error from None


class MapTaskAECEnv(Rendered, AECEnv):
    """The roles share each reward, which comes with the follower's turn. An observation changes on its role's turn."""

    metadata = METADATA | {"name": "maptask_v0", "is_parallelizable": False}

    def __init__(self, observation: str = "numbers", render_mode: str | None = None, **options: Any) -> None:
        super().__init__()
        games = Games(1, read_options(observation, render_mode, options))
        self.match = Match(games, SteeredSpeaker(), SteeredFollower())
        self.seats: dict[str, Seat] = {role: Seat(role, self.match) for role in LEARNERS}
        self.displays = {role: Display(seat, 0) for role, seat in self.seats.items()}
        self.observation, self.render_mode, self.display = observation, render_mode, self.displays["follower"]
        self.possible_agents, self.seeded = list(self.seats), False
        self.agents: list[str] = []
        self.observation_spaces = {
            role: observation_space(observation, each.learner) for role, each in self.seats.items()
        }
        self.action_spaces = {role: Discrete(each.learner.actions) for role, each in self.seats.items()}

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is None and self.seeded:
            self.match.restart(np.array([0]))
        else:
            self.match.start(int(np.random.default_rng().integers(2**62)) if seed is None else seed, [0])
        self.agents, self.seeded = list(self.possible_agents), True
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.numbers = {role: np.zeros((1, len(seat.learner.names)), np.float32) for role, seat in self.seats.items()}
        self.pass_to("giver")

    def pass_to(self, agent: str) -> None:
        self.agent_selection = agent
        self.seats[agent].look(self.numbers[agent])
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Any:
        if self.observation == "numbers":
            return self.numbers[agent][0].copy()
        return self.displays[agent].show(self.observation)

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise ResetNeeded("call reset() before the first step(), and after an episode ends")
        agent, games, reward = self.agent_selection, self.match.games, 0.0
        if self.terminations[agent]:
            return self._was_dead_step(action)
        self.seats[agent].steer(check_action(action, self.seats[agent].learner.actions))
        if agent == "giver":
            self.match.give()
        else:
            ended, reward = self.match.answer(), games.rewards.item()
            if ended:
                self.match.turn_page()
                self.terminations = dict.fromkeys(self.agents, bool(games.over[0]))
        self._cumulative_rewards[agent], self.rewards = 0.0, dict.fromkeys(self.agents, reward)
        self._accumulate_rewards()
        return self.pass_to("follower" if agent == "giver" else "giver")
