"""Guhe's (2009) idea over all our features: a search for a description, with preferences learned from replies."""

from dataclasses import field

import numpy as np
from pydantic import FiniteFloat
from pydantic.dataclasses import dataclass

from ...game.arrays.jit import helper, kernel
from ...game.arrays.rng import logistic
from ...game.arrays.structs import Array
from ...game.arrays.turns import OKAY
from ...game.record import Beliefs
from ..protocol import Amount, Memory, Share
from ..reference.context import Contrasting, Search
from ..reference.describe import FEATURE_NAMES, FEATURES, WAYS, WORDS, by_name, features_of
from .actr import reinforced
from .incremental import Preference, select_all
from .planner import Planner, faults, is_news, is_verdict, says

WORD_PRICE, FEATURE_CODES = 0.1, tuple(FEATURE_NAMES)


@kernel
def rank_features(views: Array, utilities: Array, noise: float, preferences: Array) -> None:
    for i in range(len(views)):
        for feature in FEATURE_CODES:
            preferences[i].rank[feature] = utilities[i, feature] + logistic(views[i].stream, noise)


@helper
def credit(utilities: Array, voiced: int, faulted: int, rate: float) -> None:
    """The delta rule. A feature just said earns 1, or 0 if the reply faults it, less the price of its words."""
    for feature in FEATURE_CODES:
        if (voiced | faulted) >> feature & 1:
            reward = 1 - (faulted >> feature & 1) - WORD_PRICE * WORDS[feature]
            utilities[feature] = reinforced(utilities[feature], reward, rate)


@kernel
def update_utilities(views: Array, plans: Array, utilities: Array, rate: float, remark_rate: float) -> None:
    for i in range(len(views)):
        plan = plans[i]
        if is_news(views[i], plan):
            voiced = plan.voiced if is_verdict(plan.feedback) else 0
            credit(utilities[i], voiced, faults(plan), remark_rate if says(plan.feedback, OKAY) else rate)


@dataclass(frozen=True)
class Utility(Planner, Contrasting):
    """Orders the features by utility plus logistic noise of scale `noise`, as ACT-R orders productions.

    It learns at `rate` from a question and at `remark_rate` from an acknowledgement. A first try stops at
    features ranked under `floor`, which are kept for repairs. The rest are initial utilities.
    """

    lasting = ("utilities",)

    rate: Share = 0.2
    remark_rate: Share = 0.2
    noise: Amount = 0.05
    floor: FiniteFloat = 0.5
    colour: FiniteFloat = 0.9
    critical: FiniteFloat = 0.9
    place: FiniteFloat = 0.7
    relation: FiniteFloat = 0.5
    search: Search = field(default="brevity", kw_only=True)

    def memory(self, count: int) -> Memory:
        preferences, utilities = Preference.zeros(count), np.zeros((count, FEATURES))
        preferences["eager"], preferences["floor"] = True, self.floor
        for way in WAYS:
            utilities[:, features_of(way)] = getattr(self, way)
        return super().memory(count) | {"preferences": preferences, "utilities": utilities}

    def choose(self, views: Array, memory: Memory) -> None:
        rank_features(views, memory["utilities"], self.noise, memory["preferences"])
        select_all(views, memory["plans"], memory["preferences"])

    def learn(self, views: Array, memory: Memory) -> None:
        update_utilities(views, memory["plans"], memory["utilities"], self.rate, self.remark_rate)

    def beliefs(self, memory: Memory, game: int) -> Beliefs:
        return Beliefs(measure="utility", features=by_name(memory["utilities"][game]))
