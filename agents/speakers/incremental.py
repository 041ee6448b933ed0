"""Dale and Reiter's three searches for a description, and two baselines that are simpler still."""

from typing import Annotated

import numpy as np
from pydantic.dataclasses import dataclass

from ...game.arrays.jit import helper, kernel, trailing_zeros
from ...game.arrays.rng import below
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import NOT_FOUND
from ...game.arrays.views import GiverView
from ..protocol import Memory
from ..reference.context import BREVITY, GREEDY, Contrasting
from ..reference.describe import FEATURES, PLACE, RELATION, WAYS, WORDS, Way, features_of, mask_of
from .planner import (
    DESCRIBE,
    REANCHOR,
    SECOND,
    WALK,
    Plan,
    Planner,
    confusions,
    has_second,
    head_circle,
    is_forced,
    possible_features,
    possible_move,
    says,
)


class Preference(Struct):
    """How to search for a description. Features are tried from the highest `rank` down, and those `never` are not said.
    A first try has exactly the `opening` features, if there are any. Otherwise it leaves out those ranked under
    `floor`, and with `eager` says the best one even with no rival in sight."""

    rank: Annotated[Array, float, FEATURES]
    floor: float
    opening: int
    never: int
    eager: bool


def in_order(order: tuple[Way, ...], count: int) -> Array:
    """Preferences for those ways of describing, and no others."""
    preferences = Preference.zeros(count)
    preferences["floor"], preferences["never"] = -np.inf, mask_of(WAYS) & ~mask_of(order)
    for position, way in enumerate(order):
        preferences["rank"][:, features_of(way)] = -position
    return preferences


@helper
def appeal(view: GiverView, plan: Plan, preference: Preference, features: int, move: int, feature: int) -> float:
    """A feature's priority: its rank, or in a greedy search how few distractors it leaves, with rank for ties."""
    rank = preference.rank[feature]
    if plan.context.search != GREEDY or rank < preference.floor:
        return rank
    return rank + 1e3 * (1e4 - confusions(view, plan, features | 1 << feature, move))


@helper
def briefest(view: GiverView, plan: Plan, preference: Preference, start: int, usable: int, move: int) -> int:
    """Full Brevity: of the additions that leave fewest distractors, the one in fewest words."""
    for feature in range(1, FEATURES):
        usable &= ~((not plan.tries and preference.rank[feature] < preference.floor) << feature)
    best, least, added = start, 1e3 * confusions(view, plan, start, move), usable & -usable
    while added:  # each subset of the usable features
        cost, rest = 0.0, added
        while rest:
            cost += WORDS[trailing_zeros(rest)] - 1e-3 * preference.rank[trailing_zeros(rest)]
            rest &= rest - 1
        if cost < least:
            cost += 1e3 * confusions(view, plan, start | added, move)
            best, least = (start | added, cost) if cost < least else (best, least)
        added = (added - usable) & usable
    return best


@helper
def extend(view: GiverView, plan: Plan, preference: Preference, features: int, move: int) -> int:
    """Add each feature, in order of preference, that rules out a distractor. A repair always adds one if it can."""
    start = fallback = features
    if move == WALK:
        return start
    untried = head_circle(plan, move).attributes | plan.circles[SECOND].attributes * has_second(view, plan, move)
    untried = (untried | 1 << PLACE | 1 << RELATION) & ~(features | preference.never | plan.faulted)
    if plan.context.search == BREVITY:
        features = briefest(view, plan, preference, start, untried, move)
        if features != start:
            return features
    left = confusions(view, plan, features, move)
    while untried and (left or fallback == start):
        best, highest, rest = 0, -np.inf, untried
        while rest:
            worth = appeal(view, plan, preference, features, move, trailing_zeros(rest))
            best, highest = (trailing_zeros(rest), worth) if worth > highest else (best, highest)
            rest &= rest - 1
        if features and not plan.tries and preference.rank[best] < preference.floor:
            break
        untried &= ~(1 << best)
        more = features | 1 << best
        if possible_features(view, plan, more, move) >> best & 1:
            fallback = more if fallback == start else fallback
            fewer = confusions(view, plan, more, move)
            if fewer < left or (preference.eager and not features):
                features, left = more, fewer
    return fallback if plan.tries and features == start else features


@helper
def select(view: GiverView, plan: Plan, preference: Preference) -> None:
    """Choose the next move: describe; if that fails say more; then anchor the leg elsewhere; then give a distance."""
    move, kept = plan.said.move, plan.said.features & ~plan.feedback.different
    features = (
        extend(view, plan, preference, kept, move) if plan.tries or not preference.opening else preference.opening
    )
    if plan.tries and (says(plan.feedback, NOT_FOUND) or features == plan.said.features):
        move = possible_move(plan, REANCHOR if move == DESCRIBE else WALK)
        plan.faulted = plan.feedback.unseen  # a mismatch belonged to the landmark just given up
        features = extend(view, plan, preference, 0, move)
    plan.choice.features, plan.choice.move = features, move


@kernel
def select_all(views: Array, plans: Array, preferences: Array) -> None:
    for i in range(len(views)):
        if not (views[i].over or is_forced(plans[i])):
            select(views[i], plans[i], preferences[i])


@dataclass(frozen=True)
class Incremental(Planner, Contrasting):
    """Tries features in one fixed `order`. With `opening`, each first try has exactly those features instead."""

    order: tuple[Way, ...] = ("colour", "critical", "place", "relation")
    opening: tuple[Way, ...] = ()
    eager: bool = False

    def memory(self, count: int) -> Memory:
        preferences = in_order(self.order, count)
        preferences["opening"], preferences["eager"] = mask_of(self.opening), self.eager
        return super().memory(count) | {"preferences": preferences}

    def choose(self, views: Array, memory: Memory) -> None:
        select_all(views, memory["plans"], memory["preferences"])


@dataclass(frozen=True)
class Fixed(Planner):
    """Says the same features whatever the map and the replies; with none, only the category."""

    features: tuple[Way, ...] = ()

    def choose(self, views: Array, memory: Memory) -> None:
        memory["plans"]["choice"] = (mask_of(self.features), DESCRIBE)


@kernel
def choose_at_random(views: Array, plans: Array) -> None:
    for i in range(len(views)):
        choice = plans[i].choice
        choice.features, choice.move = below(views[i].stream, 1 << FEATURES), below(views[i].stream, WALK + 1)


@dataclass(frozen=True)
class Random(Planner):
    """Tosses a coin for each feature, and picks any repair."""

    def choose(self, views: Array, memory: Memory) -> None:
        choose_at_random(views, memory["plans"])
