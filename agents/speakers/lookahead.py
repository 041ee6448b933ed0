"""Trying an instruction on a simulated follower, to see what it would cost."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.arrays.geometry import crosses, length
from ...game.arrays.jit import assign, helper
from ...game.arrays.structs import Struct
from ...game.arrays.turns import WORDS_GUESS, PackedAct, Stroke, add_point, count_words
from ...game.arrays.views import GiverView, Sheet
from ...game.scoring import MISS_COST, TURN_COST, WORD_COST
from ..followers.pen import draw_instruction
from ..followers.simulated import Mind
from ..reference.describe import SET_FEATURES, SETS, WAYS
from ..reference.resolver import Reading, best_guess, candidate, lead, resolve
from .planner import DESCRIBE, REANCHOR, WALK, Plan, commit

# Every choice, by number: 16 sets of features for the leg's landmark, the same for a stand-in, then a distance.
SET_NAMES = ["+".join(way for way, mask in WAYS.items() if features & mask) or "category" for features in SET_FEATURES]
CHOICE_FEATURES = np.array([*SET_FEATURES, *SET_FEATURES, 0])
CHOICE_MOVES = np.array([DESCRIBE] * SETS + [REANCHOR] * SETS + [WALK])
WAY_MASKS = tuple(WAYS.values())
CHOICES = len(CHOICE_MOVES)
CHOICE_WAYS = CHOICE_FEATURES[:, None] & np.array(WAY_MASKS) > 0

GUESS_COST = TURN_COST + WORD_COST * WORDS_GUESS
FARTHEST = 15.0  # units; a pen any farther astray is no more lost


class Rollout(Struct):
    """Working space for trying a choice on a simulated follower."""

    plans: Annotated[Sequence[Plan], 2]
    act: PackedAct
    reading: Reading
    stroke: Stroke


@helper
def choices_for(plan: Plan) -> int:
    return CHOICES if plan.tries else SETS


@helper
def try_choice(view: GiverView, plan: Plan, choice: int, rollout: Rollout, depth: int) -> float:
    """Make a choice on a copy of the plan. Returns what its words cost, or infinity if it comes to another choice."""
    copy, features, move = rollout.plans[depth], CHOICE_FEATURES[choice], CHOICE_MOVES[choice]
    assign(copy, plan)
    commit(view, copy, features, move, rollout.act)
    dropped = copy.said.move != move
    for mask in WAY_MASKS:
        dropped |= features & mask > 0 and copy.said.features & mask == 0
    return np.inf if dropped else WORD_COST * count_words(rollout.act)


@helper
def units_astray(view: GiverView, pen: complex, due: complex) -> float:
    return min(FARTHEST, max(0.0, length(pen - due) - 2 * view.sheet.radius))


@helper
def stroke_loss(view: GiverView, index: int, pen: complex, stroke: Stroke, astray: float) -> float:
    """The cost of a stroke for a leg, if the line then goes on to the end of the next.

    Each unit by which the pen ends up `astray` costs that much, in line and in later confusion.
    """
    leg, end = view.legs[index], stroke.points[stroke.count - 1]
    if index + 1 < view.leg_count:
        add_point(stroke, view.legs[index + 1].at)
    hit = False
    for i in range(stroke.count):
        hit |= crosses(stroke.points[i - 1] if i else pen, stroke.points[i], leg.hinge, leg.tip)
    return MISS_COST * (not hit) + astray * units_astray(view, end, leg.at)


@helper
def simulate_reply(
    view: GiverView, plan: Plan, sheet: Sheet, mind: Mind, rollout: Rollout, astray: float
) -> tuple[float, float]:
    """The chance that a follower with that sheet draws the plan's instruction, and the loss if it does."""
    act, reading, pen = plan.instruction, rollout.reading, mind.resolver.pen
    reading.keep, rollout.stroke.count = 2, 0
    resolve(sheet, mind.resolver, act, reading)
    landmark, other = candidate(reading, best_guess(reading))
    draw_instruction(sheet, pen, act, landmark, other, rollout.stroke)
    draws = 1 / (1 + math.exp((mind.traits.margin - lead(reading)) / (mind.traits.doubt + 1e-9))) if act.count else 1.0
    return draws, stroke_loss(view, plan.leg, pen, rollout.stroke, astray)
