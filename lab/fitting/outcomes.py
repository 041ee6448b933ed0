"""What each model would have said at each choice, for every way that its noise could have fallen.

These come from the speakers' own code and do not depend on any parameter, so they are worked out once.
"""

from itertools import permutations

import numpy as np

from ...agents.reference.context import BREVITY, INCREMENTAL
from ...agents.reference.describe import CRITICAL, FEATURES, SET_FEATURES
from ...agents.speakers.guhe import MODEL, TRACE, refer
from ...agents.speakers.human_model import ORDER
from ...agents.speakers.incremental import PREFERENCE, Fixed, extend, in_order
from ...agents.speakers.planner import DESCRIBE, FIRST, face_map, possible_features
from ...agents.speakers.situation import WAY_COUNT, ways_in
from ...game.arrays.jit import Array, Record, helper, kernel, struct, trailing_zeros
from ...game.convert import to_arrays
from ...game.lexicon import COLOUR, SLOTS
from ...game.maps import MapPair
from .choices import face

ORDERS = np.array(list(permutations(range(WAY_COUNT))))
OUTCOME = struct(
    critical=np.int64,  # the landmark's critical attribute
    utility=(np.int8, (len(ORDERS), WAY_COUNT + 1)),  # by the order of the ways, and how many are above the floor
    incremental=(np.int8, (len(ORDERS), 2)),  # by the order, and whether it is eager
    participant=(np.int8, 2),  # without colour, and with it
    guhe=(np.int8, (2, 2)),  # by whether it overspecifies, and whether colour is proposed first
    traces=(TRACE, (2, 2)),
)


@helper
def attempt(view: Record, plan: Record, preference: Record, start: int) -> int:
    return ways_in(possible_features(view, plan, extend(view, plan, preference, start, DESCRIBE), DESCRIBE))


@helper
def try_orders(view: Record, plan: Record, preference: Record, outcome: Record) -> None:
    for i in range(len(ORDERS)):
        for position in range(WAY_COUNT):
            for feature in range(FEATURES):
                if SET_FEATURES[1 << ORDERS[i, position]] >> feature & 1:
                    preference.rank[feature] = -position
        plan.context.search, preference.floor = INCREMENTAL, -np.inf
        for eager in range(2):
            preference.eager = eager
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
    face_map(view, plan)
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
    outcomes, preferences = np.zeros(len(choices), OUTCOME), np.append(np.zeros(1, PREFERENCE), in_order(ORDER, 1))
    plans = Fixed().memory(1)["plans"]
    try_all(to_arrays(pair)[0], plans, choices, preferences, np.zeros(1, MODEL), np.zeros(SLOTS), outcomes)
    return outcomes
