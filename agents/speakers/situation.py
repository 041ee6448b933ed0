"""What a speaker faces when it first mentions a landmark, as a small table and as yes-or-no characteristics.

A set of ways of describing is a number here, with a bit for each of `describe.WAYS`.
"""

from typing import Annotated

import numpy as np

from ...game.arrays.jit import helper
from ...game.arrays.structs import Array, Struct
from ...game.arrays.views import GiverView
from ..reference.describe import SET_FEATURES, SETS, WAYS, count_bits
from .planner import DESCRIBE, Plan, confusions, has_second, possible_features

WAY_COUNT = len(WAYS)


class Situation(Struct):
    left: Annotated[Array, np.int16, SETS]  # the distractors that each set leaves
    sayable: Annotated[Array, np.int16, SETS]  # each set, less the ways that do not apply
    between: bool
    failures: int  # a bit for each time that the colour was said, the latest lowest: whether it was faulted


CHARACTERISTICS = (
    "a rival is near",
    "three rivals are near",
    "colour would single it out",
    "critical would single it out",
    "place would single it out",
    "the leg is between two",
    "the last colour is faulted",
    "two of the last four colours are faulted",
    "rivals are left",  # by the ways that have been chosen so far
    "colour is said",
    "critical is said",
    "place is said",
)


@helper
def ways_in(features: int) -> int:
    ways = 0
    for bit in range(WAY_COUNT):
        ways |= (features & SET_FEATURES[1 << bit] > 0) << bit
    return ways


@helper
def after_colour(failures: int, faulted: int) -> int:
    return (failures << 1 | faulted) & 15


@helper
def assess(view: GiverView, plan: Plan, situation: Situation) -> None:
    for ways in range(SETS):
        features = possible_features(view, plan, SET_FEATURES[ways], DESCRIBE)
        situation.left[ways], situation.sayable[ways] = confusions(view, plan, features, DESCRIBE), ways_in(features)
    situation.between = has_second(view, plan, DESCRIBE)


@helper
def characterise(situation: Situation, chosen: int) -> int:
    """The situation as a number, with a bit for each of CHARACTERISTICS."""
    left, failures, code = situation.left, situation.failures, (chosen & 7) << 9
    scene = (left[0] > 0, left[0] > 2, left[1] == 0, left[2] == 0, left[4] == 0, situation.between)
    for bit, holds in enumerate((*scene, failures & 1 > 0, count_bits(failures) > 1, left[chosen] > 0)):
        code |= holds << bit
    return code
