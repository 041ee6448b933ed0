"""The chance that each learning speaker gives to each recorded choice, having heard all the replies before it."""

import math
from itertools import permutations
from typing import Annotated

import numpy as np

from ...agents.reference.describe import FEATURES, PLACE, RELATION
from ...agents.speakers.guhe import reward_productions
from ...agents.speakers.human_model import revise
from ...agents.speakers.situation import WAY_COUNT
from ...agents.speakers.utility import credit
from ...game.arrays.jit import helper, kernel
from ...game.arrays.structs import Array, Struct
from ...game.lexicon import COLOUR, SLOTS
from .outcomes import ORDERS

BINS, TAILS = 16, 6.0  # on each side of the floor; and how many scales of noise they reach beyond the utilities
# Every ordered list of ways, each after the list that it extends.
LISTS = [each for size in range(WAY_COUNT + 1) for each in permutations(range(WAY_COUNT), size)]
SHORTER = np.array([LISTS.index(each[:-1]) for each in LISTS])
LAST = np.array([each[-1] if each else 0 for each in LISTS])
ABOVE = np.array([[LISTS.index(tuple(order[:k])) for k in range(WAY_COUNT + 1)] for order in ORDERS.tolist()])
BELOW = np.array([[LISTS.index(tuple(order[k:])) for k in range(WAY_COUNT + 1)] for order in ORDERS.tolist()])


class Workspace(Struct):
    utilities: Annotated[Array, float, FEATURES]
    ways: Annotated[Array, float, WAY_COUNT]
    masses: Annotated[Array, float, WAY_COUNT, BINS]
    room: Annotated[Array, float, len(LISTS), BINS]
    ordered: Annotated[Array, float, 2, len(LISTS)]
    local: float
    lasting: float


@helper
def sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x))


@helper
def rank_within(work: Workspace, noise: float, top: float, bottom: float, side: int) -> None:
    """The chance that each list of ways has noisy utilities in that order, and all on one side of the floor."""
    for way in range(WAY_COUNT):
        last = sigmoid((top - work.ways[way]) / noise) if side else 1.0
        for i in range(BINS):
            edge = top + (bottom - top) * (i + 1) / BINS
            below = 0.0 if side and i == BINS - 1 else sigmoid((edge - work.ways[way]) / noise)
            work.masses[way, i], last = last - below, below
    work.ordered[side, 0] = 1.0
    for i in range(BINS):
        work.room[0, i] = 1.0
    for n in range(1, len(SHORTER)):
        total = 0.0
        for i in range(BINS):  # two in one bin are as likely in either order
            here = work.masses[LAST[n], i] * work.room[SHORTER[n], i]
            work.room[n, i], total = total + here / 2, total + here
        work.ordered[side, n] = total


@kernel
def utility(choices: Array, outcomes: Array, values: Array, works: Array, chances: Array) -> None:
    rate, remark_rate, noise, floor, colour, critical, place, relation = values
    work, utilities = works[0], works[0].utilities
    for feature in range(FEATURES):
        utilities[feature] = critical
    utilities[COLOUR], utilities[PLACE], utilities[RELATION] = colour, place, relation
    for i in range(len(choices)):
        choice, outcome = choices[i], outcomes[i]
        if choice.gives and choice.opens:
            highest = lowest = floor
            for way, feature in enumerate((COLOUR, outcome.critical, PLACE, RELATION)):
                work.ways[way] = utilities[feature]
                highest, lowest = max(highest, utilities[feature]), min(lowest, utilities[feature])
            rank_within(work, noise, highest + TAILS * noise / 2, floor, 0)
            rank_within(work, noise, floor, lowest - TAILS * noise / 2, 1)
            fitting = total = 0.0
            for order in range(len(ABOVE)):
                for k in range(WAY_COUNT + 1):
                    chance = work.ordered[0, ABOVE[order, k]] * work.ordered[1, BELOW[order, k]]
                    fitting, total = fitting + chance * (outcome.utility[order, k] == choice.ways), total + chance
            chances[i] = fitting / total
        if choice.gives:
            credit(utilities, choice.voiced, choice.faulted, remark_rate if choice.okay else rate)


@kernel
def participant(choices: Array, outcomes: Array, values: Array, works: Array, chances: Array) -> None:
    threshold, noise, fast, slow, heard = values
    trust = works[0]
    trust.lasting = 1.0
    for i in range(len(choices)):
        choice, said = choices[i], outcomes[i].participant
        if i == 0 or choice.map != choices[i - 1].map:
            trust.local = trust.lasting
        colour = sigmoid((trust.local - threshold) / noise)
        chances[i] = colour * (said[1] == choice.ways) + (1 - colour) * (said[0] == choice.ways)
        if choice.voiced >> COLOUR & 1:
            revise(trust, not choice.faulted >> COLOUR & 1, fast, slow if choice.gives else heard)


@helper
def beats(lead: float) -> float:
    """The chance that one utility beats another by that much less, when both have logistic noise of scale 1."""
    if abs(lead) < 1e-3 or abs(lead) > 30:
        return min(1.0, max(0.0, 0.5 + lead / 6))
    return math.exp(lead) * (math.expm1(lead) - lead) / math.expm1(lead) ** 2


@kernel
def guhe(choices: Array, outcomes: Array, values: Array, works: Array, chances: Array) -> None:
    rate, noise, colour, reward, extended = values
    utilities = works[0].utilities
    for slot in range(SLOTS):
        utilities[slot] = colour * (slot == COLOUR)
    for i in range(len(choices)):
        choice, outcome, said = choices[i], outcomes[i], outcomes[i].guhe[int(extended)]
        if choice.gives and choice.fresh:
            first = beats((utilities[COLOUR] - utilities[outcome.critical]) / noise)
            colour_first, critical_first = first * (said[1] == choice.ways), (1 - first) * (said[0] == choice.ways)
            chances[i] = colour_first + critical_first
            if chances[i]:  # what it could not have said teaches it nothing
                trace = outcome.traces[int(extended), int(colour_first > critical_first)]
                reward_productions(utilities, trace, -reward if choice.faulted else reward, rate)
