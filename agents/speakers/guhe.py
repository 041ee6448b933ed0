"""The cognitive model of Guhe (2009), step for step, with the two things that the paper leaves to future work.

The paper models only first mentions. Repairs here are the Incremental Algorithm's, in the order of the utilities.
"""

from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import FiniteFloat
from pydantic.dataclasses import dataclass

from ...game.arrays.geometry import length, square
from ...game.arrays.jit import helper, kernel
from ...game.arrays.rng import Stream, logistic
from ...game.arrays.structs import Array, Struct
from ...game.arrays.views import GiverView, Sheet
from ...game.lexicon import CATEGORY, COLOUR, SLOTS
from ...game.record import Beliefs
from ..protocol import Amount, Memory, Share
from ..reference.describe import PLACE, RELATION, Circle, by_name
from ..reference.resolver import NEAR
from .actr import FIRING, reinforced
from .incremental import Preference, select
from .planner import DESCRIBE, FIRST, Planner, faults, is_forced, is_news, is_verdict


class GuheParameters(Struct):
    rate: float
    noise: float
    reward: float
    overspecify: bool
    underspecify: bool
    grouping: bool


class Trace(Struct):
    """Productions fired on this expression, and when each feature's propose production was among them."""

    fired: int
    proposed: int
    when: Annotated[Array, int, SLOTS]


SIMILARITY = 0.25  # what sharing an attribute adds to a pair's bond, on a scale where touching is 1


@helper
def own_circle(sheet: Sheet, circle: Circle) -> int:
    """The paper's distractors: the neighbours, not hidden, that are closer to the target than to any other."""
    members = circle.distractors
    for k in range(circle.count):
        at = sheet.at[circle.members[k]]
        for i in range(sheet.count):
            if i != circle.members[k] and square(sheet.at[i] - at) < square(sheet.at[circle.target] - at):
                members &= ~(1 << k)
    return members


@helper
def bond(sheet: Sheet, circle: Circle, k: int) -> float:
    strength = 1 - length(sheet.at[circle.members[k]] - sheet.at[circle.target]) / (NEAR * sheet.spacing)
    for slot in range(SLOTS):
        strength += SIMILARITY * (circle.same[slot] >> k & 1)
    return strength


@helper
def perceptual_group(sheet: Sheet, circle: Circle) -> int:
    """After Thórisson (1994): order the neighbours by nearness and likeness, and cut where that drops the most."""
    members, steepest = 0, 0.0
    for k in range(circle.count):
        stronger, own, weaker = 0, bond(sheet, circle, k), 0.0
        for j in range(circle.count):
            other = bond(sheet, circle, j)
            stronger, weaker = stronger | (other >= own) << j, max(weaker, other * (other < own))
        if own - weaker > steepest:
            members, steepest = stronger, own - weaker
    return members


@helper
def propose(stream: Stream, available: int, utilities: Array, noise: float, trace: Trace) -> int:
    """Steps 2 and 3: the propose productions compete on noisy utility, and the winner's value is fetched."""
    winner, highest = 0, -np.inf
    for slot in range(SLOTS):
        if (available & ~trace.proposed) >> slot & 1:
            utility = utilities[slot] + logistic(stream, noise)
            winner, highest = (slot, utility) if utility > highest else (winner, highest)
    if winner:
        trace.proposed, trace.when[winner] = trace.proposed | 1 << winner, trace.fired
        trace.fired += 2
    return winner


@helper
def refer(view: GiverView, circle: Circle, utilities: Array, model: GuheParameters, trace: Trace) -> None:
    """Steps 2 to 6. Distractors come one at a time, and each that the latest value leaves calls for a new feature."""
    found = perceptual_group(view.sheet, circle) if model.grouping else own_circle(view.sheet, circle)
    distractors, trace.fired, trace.proposed, slot = found & circle.same[CATEGORY], 0, 0, 0
    if distractors or model.overspecify:
        slot = propose(view.stream, circle.attributes, utilities, model.noise, trace)
    for k in range(circle.count):
        if distractors >> k & 1:
            trace.fired += 2
            while slot and circle.same[slot] >> k & 1 and not model.underspecify:
                slot = propose(view.stream, circle.attributes, utilities, model.noise, trace)


@kernel
def refer_all(views: Array, plans: Array, utilities: Array, models: Array, traces: Array, preferences: Array) -> None:
    for i in range(len(views)):
        view, plan, preference = views[i], plans[i], preferences[i]
        if view.over or is_forced(plan):
            continue
        if plan.tries:
            for slot in range(SLOTS):
                preference.rank[slot] = utilities[i, slot]
            select(view, plan, preference)
        else:
            refer(view, plan.circles[FIRST], utilities[i], models[0], traces[i])
            plan.choice.features, plan.choice.move = traces[i].proposed, DESCRIBE


@helper
def reward_productions(utilities: Array, trace: Trace, reward: float, rate: float) -> None:
    for slot in range(SLOTS):
        if trace.proposed >> slot & 1:
            utilities[slot] = reinforced(utilities[slot], reward, rate, FIRING * (trace.fired - trace.when[slot]))


@kernel
def propagate(views: Array, plans: Array, utilities: Array, models: Array, traces: Array) -> None:
    """Step 6. One reward goes to every production that fired: negative if the reply finds fault with anything."""
    for i in range(len(views)):
        plan, model = plans[i], models[0]
        if is_news(views[i], plan) and is_verdict(plan.feedback) and not plan.tries:
            reward_productions(utilities[i], traces[i], -model.reward if faults(plan) else model.reward, model.rate)


@dataclass(frozen=True)
class Guhe(Planner):
    """The `guhe` speaker. The paper gives no parameters: `rate` is ACT-R's default, `noise` and the head start for
    `colour` are the 2008 model's, and `reward` is our inference from the fall in people's use of colour.

    `overspecify` is the paper's extension: one feature even with no distractors. With `underspecify`, a first try
    stops at one feature. With `grouping`, distractors are found by perceptual grouping.
    """

    lasting = ("utilities",)

    rate: Share = 0.2
    noise: Amount = 1.0
    reward: Amount = 3.0
    colour: FiniteFloat = 0.5
    overspecify: bool = False
    underspecify: bool = False
    grouping: bool = False

    @cached_property
    def model(self) -> Array:
        return GuheParameters.of(self)

    def memory(self, count: int) -> Memory:
        utilities, preferences = np.zeros((count, SLOTS)), Preference.zeros(count)
        utilities[:, COLOUR], preferences["rank"][:, [PLACE, RELATION]] = self.colour, (-1e3, -2e3)
        own = {"utilities": utilities, "traces": Trace.zeros(count), "preferences": preferences}
        return super().memory(count) | own

    def choose(self, views: Array, memory: Memory) -> None:
        refer_all(views, memory["plans"], memory["utilities"], self.model, memory["traces"], memory["preferences"])

    def learn(self, views: Array, memory: Memory) -> None:
        propagate(views, memory["plans"], memory["utilities"], self.model, memory["traces"])

    def beliefs(self, memory: Memory, game: int) -> Beliefs:
        """The utilities, scaled so that the two rewards are 0 and 1."""
        return Beliefs(measure="utility", features=by_name(0.5 + memory["utilities"][game] / (2 * self.reward or 1)))
