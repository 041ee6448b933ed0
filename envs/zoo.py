"""Both roles at once, as a PettingZoo environment in which giver and follower take turns."""

import warnings
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space

from ..agents.match import Match
from ..agents.policies.follower_observations import PolicyFollower
from ..agents.policies.giver_observations import PolicySpeaker
from ..game.errors import not_installed
from ..game.games import Games
from ..game.settings import Settings
from .display import Display
from .options import check_action, check_started, new_metadata, read_options, refuse_reset_options
from .single import Rendered
from .spaces import observation_space
from .table import LEARNERS, Seat, next_episodes

try:
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise not_installed(str(error.name)) or error from None


class MapTaskAECEnv(Rendered, AECEnv):
    """Giver and follower in turn. They share each reward, which comes with the follower's turn."""

    metadata = new_metadata(name="maptask_v0", is_parallelizable=False)

    def __init__(self, observation: str = "numbers", render_mode: str | None = None, **options: Any) -> None:
        super().__init__()
        games = Games(1, read_options(observation, render_mode, options))
        self.match = Match(games, PolicySpeaker(), PolicyFollower())
        self.seats: dict[str, Seat] = {role: Seat(role, self.match) for role in LEARNERS}
        self.displays = {role: Display(seat, 0) for role, seat in self.seats.items()}
        self.observation, self.render_mode, self.display = observation, render_mode, self.displays["follower"]
        self.possible_agents, self.metadata, self.started = list(self.seats), deepcopy(self.metadata), False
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
        if options:  # PettingZoo requires that options we have never heard of are let through
            refuse_reset_options(options.keys() & Settings.model_fields.keys())
            warnings.warn(f"reset() takes no options, so {', '.join(map(repr, options))} did nothing", stacklevel=2)
        self.match.start(*next_episodes(self.match.games, [seed], self.started))
        self.agents, self.started, self.cost, self.legs = list(self.possible_agents), True, 0.0, 0
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.numbers = {role: np.zeros((1, len(seat.learner.names)), np.float32) for role, seat in self.seats.items()}
        self.pass_to("giver")

    def pass_to(self, agent: str) -> None:
        self.agent_selection = agent
        self.seats[agent].encode(self.numbers[agent])
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Any:
        check_started(self.started)
        if self.observation == "numbers":
            return self.numbers[agent][0].copy()
        return self.displays[agent].show(self.observation)

    def step(self, action: int | None) -> None:
        check_started(bool(self.agents))
        agent, games, reward = self.agent_selection, self.match.games, 0.0
        if self.terminations[agent]:
            return self._was_dead_step(action)
        self.seats[agent].set_actions(check_action(action, self.seats[agent].learner.actions))
        if agent == "giver":
            self.match.give()
        else:
            ended, reward = self.match.answer(), games.rewards.item()
            if ended:
                self.end_map()
        self._cumulative_rewards[agent], self.rewards = 0.0, dict.fromkeys(self.agents, reward)
        self._accumulate_rewards()
        return self.pass_to("follower" if agent == "giver" else "giver")

    def end_map(self) -> None:
        games = self.match.games
        self.cost, self.legs = self.cost + games.referees["cost"].item(), self.legs + games.givers["leg_count"].item()
        self.match.next_map()
        if games.over[0]:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"cost_per_leg": self.cost / self.legs} for agent in self.agents}
