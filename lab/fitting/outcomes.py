"""What each model would have said at each choice, for every way that its noise could have fallen.

These come from the speakers' own code and do not depend on any parameter, so they are worked out once.
"""

from collections.abc import Sequence
from itertools import permutations
from typing import Annotated

import numpy as np

from ...agents.reference.context import BREVITY, INCREMENTAL
from ...agents.reference.describe import CRITICAL, FEATURES, SET_FEATURES
from ...agents.speakers.guhe import GuheParameters, Trace, refer
from ...agents.speakers.human_model import ORDER
from ...agents.speakers.incremental import Fixed, Preference, extend, in_order
from ...agents.speakers.planner import DESCRIBE, FIRST, Plan, possible_features, start_map
from ...agents.speakers.situation import WAY_COUNT, ways_in
from ...game.arrays.jit import helper, kernel, trailing_zeros
from ...game.arrays.structs import Array, Struct
from ...game.arrays.views import GiverView
from ...game.convert import to_arrays
from ...game.lexicon import COLOUR, SLOTS
from ...game.maps import MapPair
from .choices import face

ORDERS = np.array(list(permutations(range(WAY_COUNT))))


class Outcome(Struct):
    critical: int  # the landmark's critical attribute
    utility: Annotated[
        Array, np.int8, len(ORDERS), WAY_COUNT + 1
    ]  # by the order of the ways, and how many are above the floor
    incremental: Annotated[Array, np.int8, len(ORDERS), 2]  # by the order, and whether it is eager
    participant: Annotated[Array, np.int8, 2]  # without colour, and with it
    guhe: Annotated[Array, np.int8, 2, 2]  # by whether it overspecifies, and whether colour is proposed first
    traces: Annotated[Sequence[Trace], 2, 2]


@helper
def attempt(view: GiverView, plan: Plan, preference: Preference, start: int) -> int:
    return ways_in(possible_features(view, plan, extend(view, plan, preference, start, DESCRIBE), DESCRIBE))


@helper
def try_orders(view: GiverView, plan: Plan, preference: Preference, outcome: Outcome) -> None:
    for i in range(len(ORDERS)):
        for position in range(WAY_COUNT):
            for feature in range(FEATURES):
                if SET_FEATURES[1 << ORDERS[i, position]] >> feature & 1:
                    preference.rank[feature] = -position
        plan.context.search, preference.floor = INCREMENTAL, -np.inf
        for eager in range(2):
            preference.eager = eager > 0
            outcome.incremental[i, eager] = attempt(view, plan, preference, 0)
        plan.context.search = BREVITY
        for above in range(WAY_COUNT + 1):
            preference.floor = 0.5 - above
            outcome.utility[i, above] = attempt(view, plan, preference, 0)


@kernel
def try_all(
    views: Array, plans: Array, choices: Array, preferences: Array, models: Array, utilities: Array, outcomes: Array
) -> None:
    view, plan = views[0], plans[0]
    start_map(view, plan)
    for i in range(len(choices)):
        outcome = outcomes[i]
        if not choices[i].fresh:
            continue
        face(view, plan, choices[i])
        outcome.critical = trailing_zeros(plan.circles[FIRST].attributes & CRITICAL | 1 << SLOTS - 1)
        try_orders(view, plan, preferences[0], outcome)
        plan.context.search = INCREMENTAL
        for colour in range(2):
            outcome.participant[colour] = attempt(view, plan, preferences[1], 1 << COLOUR if colour else CRITICAL)
            utilities[COLOUR] = 2 * colour - 1
            for extended in range(2):
                models[0].overspecify, trace = extended, outcome.traces[extended, colour]
                refer(view, plan.circles[FIRST], utilities, models[0], trace)
                outcome.guhe[extended, colour] = ways_in(trace.proposed)


def outcomes_on(pair: MapPair, choices: Array) -> Array:
    outcomes, preferences = Outcome.zeros(len(choices)), np.append(Preference.zeros(1), in_order(ORDER, 1))
    plans = Fixed().memory(1)["plans"]
    try_all(to_arrays(pair)[0], plans, choices, preferences, GuheParameters.zeros(1), np.zeros(SLOTS), outcomes)
    return outcomes
