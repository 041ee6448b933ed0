"""Dale and Reiter's Incremental Algorithm, and two baselines that are simpler still."""

import numpy as np
from pydantic.dataclasses import dataclass

from ..game.chance import below
from ..game.compiled import Array, Record, helper, kernel, struct
from ..game.errors import unknown
from ..game.turns import NOT_FOUND
from .describe import FEATURES, WAYS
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

# Features are tried from the highest `rank` down. Those `always` are said on a first try without the test, and
# those `never` are not said at all.
PREFERENCE = struct(rank=(float, FEATURES), always=np.int64, never=np.int64, at_least_one=np.bool_)


@helper
def extend(view: Record, plan: Record, preference: Record, features: int, move: int, insist: bool) -> int:
    """Add each feature, in order of preference, that rules out a distractor.

    With `insist`, add the first that applies when none does: the speaker sees no rival, but the listener may.
    """
    start, fallback, tried = features, features, features | preference.never | plan.faulted | 1
    left = confusions(view, plan, features, move)
    while tried != (1 << FEATURES) - 1 and (left or fallback == start):
        best = 0
        for feature in range(1, FEATURES):
            if not tried >> feature & 1 and (not best or preference.rank[feature] > preference.rank[best]):
                best = feature
        tried |= 1 << best
        more = features | 1 << best
        if possible_features(view, plan, more, move) >> best & 1:
            fallback = more if fallback == start else fallback
            fewer = confusions(view, plan, more, move)
            if fewer < left:
                features, left = more, fewer
    return fallback if insist and features == start else features


@helper
def select(view: Record, plan: Record, preference: Record) -> None:
    """Describe. If that fails, say more or correct it; then anchor the leg elsewhere; then give a distance."""
    move, kept, insist = np.int64(DESCRIBE), preference.always, preference.at_least_one
    if plan.tries:
        move, kept, insist = plan.said.move, plan.said.features & ~plan.feedback.different, True
    features = extend(view, plan, preference, kept, move, insist) if plan.tries or not kept else kept
    if plan.tries and (says(plan.feedback, NOT_FOUND) or features == plan.said.features):
        move = possible_move(plan, REANCHOR if move == DESCRIBE else WALK)
        plan.faulted = plan.feedback.unseen  # a mismatch belonged to the landmark just given up
        features = extend(view, plan, preference, np.int64(0), move, insist)
    plan.choice.features, plan.choice.move = features, move


@kernel
def select_all(views: Array, plans: Array, preferences: Array) -> None:
    for i in range(len(views)):
        if not (views[i].over or is_forced(plans[i])):
            select(views[i], plans[i], preferences[i])


def mask_of(ways: tuple[str, ...]) -> int:
    for way in ways:
        if way not in WAYS:
            raise unknown("feature", way, WAYS)
    return sum(WAYS[way] for way in set(ways))


@dataclass(frozen=True)
class Incremental(Planner):
    """Tries features in one fixed `order`. With `opening`, each first try has exactly those features instead."""

    order: tuple[str, ...] = ("colour", "critical", "place", "relation")
    opening: tuple[str, ...] = ()
    at_least_one: bool = False  # Guhe's extension: say a feature even when there are no distractors

    def memory(self, count: int) -> Memory:
        preferences = np.zeros(count, PREFERENCE)
        preferences["always"], preferences["at_least_one"] = mask_of(self.opening), self.at_least_one
        preferences["never"] = mask_of(tuple(WAYS)) & ~mask_of(self.order)
        for position, way in enumerate(self.order):
            preferences["rank"][:, [f for f in range(FEATURES) if WAYS[way] >> f & 1]] = -position
        return super().memory(count) | {"preferences": preferences}

    def choose(self, views: Array, memory: Memory) -> None:
        select_all(views, memory["plans"], memory["preferences"])


@dataclass(frozen=True)
class Fixed(Planner):
    """Says the same features whatever the map and the replies; with none, only the category."""

    features: tuple[str, ...] = ()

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
