"""Agents whose choices come from a trained policy."""

from pathlib import Path

import numpy as np

from ...game.arrays.structs import Array
from ...game.errors import MapTaskError
from ...game.settings import Role
from ..protocol import Memory, PolicyAgent
from .follower_observations import PolicyFollower
from .giver_observations import PolicySpeaker
from .policy import Policy

SHIPPED = Path(__file__).parents[1] / "shipped"


class Trained(PolicyAgent):
    policy: Policy

    def __init__(self, policy: Policy) -> None:
        if policy.observes != self.names or len(policy.layers[-1][1]) != self.actions:
            raise MapTaskError("this policy was trained on other observations or actions than this release has")
        self.__dict__["policy"] = policy  # the follower's base class is frozen

    def think(self, views: Array, memory: Memory, moves: Array) -> None:
        observations = np.empty((len(views), len(self.names)), np.float32)
        self.encode(views, memory, moves, observations)
        self.set_actions(memory, (self.policy.logits(observations) + memory.get("biases", 0)).argmax(axis=1))


class TrainedSpeaker(Trained, PolicySpeaker):
    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        self.think(views, memory, turns)
        super().act(views, memory, turns)


class TrainedFollower(Trained, PolicyFollower):
    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        self.think(views, memory, replies)
        super().act(views, memory, replies)


def agent_for(policy: Policy) -> Trained:
    return TrainedSpeaker(policy) if policy.role == "giver" else TrainedFollower(policy)


def load_policy(folder: Path, role: Role) -> Policy:
    policy = Policy.load(folder)
    if policy.role != role:
        raise MapTaskError(f"{folder} was trained as the {policy.role}, and cannot play the {role}")
    return policy
