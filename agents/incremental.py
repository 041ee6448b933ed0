"""Dale and Reiter's Incremental Algorithm, and two baselines that are simpler still."""

import numpy as np
from pydantic.dataclasses import dataclass

from ..game.chance import below
from ..game.compiled import Array, Record, helper, kernel, struct, whole
from ..game.turns import NOT_FOUND
from .describe import FEATURES, WAYS, Way, features_of, mask_of
from .planner import (
    DESCRIBE,
    REANCHOR,
    WALK,
    Planner,
    confusions,
    is_forced,
    possible_features,
    possible_move,
    says,
)
from .protocol import Memory

# Features are tried from the highest `rank` down, and those `never` are not said at all. A first try has exactly the
# `opening` features, if there are any. Otherwise it leaves out those ranked under `floor`, and with `eager` says the
# best one whether or not it rules anything out: the speaker may see no rival where the listener does.
PREFERENCE = struct(rank=(float, FEATURES), floor=float, opening=np.int64, never=np.int64, eager=np.bool_)


@helper
def extend(view: Record, plan: Record, preference: Record, features: int, move: int) -> int:
    """Add each feature, in order of preference, that rules out a distractor. A repair always adds one if it can."""
    start, fallback, tried = features, features, features | preference.never | plan.faulted | 1
    left = confusions(view, plan, features, move)
    while tried != (1 << FEATURES) - 1 and (left or fallback == start):
        best = 0
        for feature in range(1, FEATURES):
            if not tried >> feature & 1 and (not best or preference.rank[feature] > preference.rank[best]):
                best = feature
        if features and not plan.tries and preference.rank[best] < preference.floor:
            break
        tried |= 1 << best
        more = features | 1 << best
        if possible_features(view, plan, more, move) >> best & 1:
            fallback = more if fallback == start else fallback
            fewer = confusions(view, plan, more, move)
            if fewer < left or (preference.eager and not features):
                features, left = more, fewer
    return fallback if plan.tries and features == start else features


@helper
def select(view: Record, plan: Record, preference: Record) -> None:
    """Describe. If that fails, say more or correct it; then anchor the leg elsewhere; then give a distance."""
    move, kept = plan.said.move, plan.said.features & ~plan.feedback.different
    features = (
        extend(view, plan, preference, kept, move) if plan.tries or not preference.opening else preference.opening
    )
    if plan.tries and (says(plan.feedback, NOT_FOUND) or features == plan.said.features):
        move = possible_move(plan, REANCHOR if move == DESCRIBE else WALK)
        plan.faulted = plan.feedback.unseen  # a mismatch belonged to the landmark just given up
        features = extend(view, plan, preference, whole(0), move)
    plan.choice.features, plan.choice.move = features, move


@kernel
def select_all(views: Array, plans: Array, preferences: Array) -> None:
    for i in range(len(views)):
        if not (views[i].over or is_forced(plans[i])):
            select(views[i], plans[i], preferences[i])


@dataclass(frozen=True)
class Incremental(Planner):
    """Tries features in one fixed `order`. With `opening`, each first try has exactly those features instead."""

    order: tuple[Way, ...] = ("colour", "critical", "place", "relation")
    opening: tuple[Way, ...] = ()
    eager: bool = False

    def memory(self, count: int) -> Memory:
        preferences = np.zeros(count, PREFERENCE)
        preferences["opening"], preferences["eager"], preferences["floor"] = mask_of(self.opening), self.eager, -np.inf
        preferences["never"] = mask_of(WAYS) & ~mask_of(self.order)
        for position, way in enumerate(self.order):
            preferences["rank"][:, features_of(way)] = -position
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
