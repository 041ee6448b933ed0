"""Our model of the people in the iMAP experiment: one player, who learns about colour in either role.

It keeps two estimates of how often colour works. One lasts, and moves slowly. The other starts from it on each new
map, which may be better or worse than the last, and moves fast. That makes the rebound between maps.
"""

from functools import cached_property

import numpy as np
from pydantic import FiniteFloat
from pydantic.dataclasses import dataclass

from ...game.arrays.jit import helper, kernel
from ...game.arrays.rng import logistic
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import AGAIN, DIFFERS, NOT_FOUND, UNDO, UNSEEN, PackedAct, PackedTurn, has_act
from ...game.lexicon import COLOUR
from ...game.record import Beliefs
from ..followers.simulated import SimulatedFollower
from ..protocol import Amount, Follower, FollowerWrapper, Memory, Share
from ..reference.describe import CRITICAL, Way
from .actr import reinforced
from .incremental import extend, in_order, select
from .planner import DESCRIBE, Planner, is_forced, is_news


class Trust(Struct):
    lasting: float
    local: float


ORDER: tuple[Way, ...] = "critical", "place", "relation"  # of what it adds as needed


class HumanParameters(Struct):
    threshold: float
    noise: float
    fast: float
    slow: float
    heard: float


@helper
def revise(trust: Trust, worked: bool, fast: float, slow: float) -> None:
    trust.local, trust.lasting = reinforced(trust.local, worked, fast), reinforced(trust.lasting, worked, slow)


@helper
def experience(act: PackedAct, reply: PackedTurn, trust: Trust, fast: float, slow: float) -> None:
    """Learn from one exchange, if it put a colour to the test."""
    if act.count and act.nodes[0].values[COLOUR] and not (has_act(reply, AGAIN) or has_act(reply, UNDO)):
        worked = not has_act(reply, NOT_FOUND)
        for j in range(reply.count):
            worked &= not (reply.acts[j].kind in (UNSEEN, DIFFERS) and reply.acts[j].attribute == COLOUR)
        revise(trust, worked, fast, slow)


@kernel
def choose_all(views: Array, plans: Array, trusts: Array, habits: Array, preferences: Array) -> None:
    """Colour goes in if it is trusted enough, and otherwise the critical feature. The rest is as needed."""
    for i in range(len(views)):
        view, plan = views[i], plans[i]
        if view.over or is_forced(plan):
            continue
        if plan.tries:
            select(view, plan, preferences[i])
        else:
            colour = trusts[i].local + logistic(view.stream, habits[0].noise) > habits[0].threshold
            plan.choice.move = DESCRIBE
            plan.choice.features = extend(view, plan, preferences[i], 1 << COLOUR if colour else CRITICAL, DESCRIBE)


@kernel
def learn_by_saying(views: Array, plans: Array, trusts: Array, habits: Array) -> None:
    for i in range(len(views)):
        if is_news(views[i], plans[i]):
            experience(plans[i].uttered, views[i].heard, trusts[i], habits[0].fast, habits[0].slow)


@kernel
def learn_by_hearing(views: Array, replies: Array, trusts: Array, habits: Array) -> None:
    for i in range(len(views)):
        if not views[i].over:
            experience(views[i].heard.acts[0], replies[i].turn, trusts[i], habits[0].fast, habits[0].heard)


def full_trust(count: int) -> Array:
    return np.ones_like(Trust.zeros(count))


def start_map(views: Array, trusts: Array) -> None:
    np.copyto(trusts["local"], trusts["lasting"], where=views["turn"] == 0)


@dataclass(frozen=True)
class HumanModel(Planner):
    """The `participant` speaker: it says the colour if its trust, from 1, plus logistic `noise` passes `threshold`.

    The trust for a map learns at the rate `fast`. The lasting one learns at `slow` from what it says, and at `heard`
    from what it is told. All five are fitted to iMAP's colour rates by benchmarks/fit_imap.py.
    """

    lasting = ("trusts",)

    threshold: FiniteFloat = 0.88
    noise: Amount = 0.301
    fast: Share = 0.155
    slow: Share = 0.037
    heard: Share = 0.058

    @cached_property
    def habits(self) -> Array:
        return HumanParameters.of(self)

    @property
    def parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in HumanParameters.__annotations__}

    def memory(self, count: int) -> Memory:
        return super().memory(count) | {"preferences": in_order(ORDER, count), "trusts": full_trust(count)}

    def begin(self, views: Array, memory: Memory) -> None:
        super().begin(views, memory)
        start_map(views, memory["trusts"])

    def choose(self, views: Array, memory: Memory) -> None:
        choose_all(views, memory["plans"], memory["trusts"], self.habits, memory["preferences"])

    def learn(self, views: Array, memory: Memory) -> None:
        learn_by_saying(views, memory["plans"], memory["trusts"], self.habits)

    def beliefs(self, memory: Memory, game: int) -> Beliefs:
        return Beliefs(measure="trust", features={"colour": round(memory["trusts"]["local"][game], 4)})


class HumanModelFollower(FollowerWrapper):
    """The same player in the other role: a follower that also learns from what it hears."""

    def __init__(self, player: HumanModel, follower: Follower | None = None) -> None:
        self.player, self.follower = player, follower or SimulatedFollower()

    def memory(self, count: int) -> Memory:
        return super().memory(count) | {"trusts": full_trust(count)}

    def begin(self, views: Array, memory: Memory) -> None:
        super().begin(views, memory)
        start_map(views, memory["trusts"])

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        super().act(views, memory, replies)
        learn_by_hearing(views, replies, memory["trusts"], self.player.habits)
