"""The giver as a policy sees it: what each choice would rule out, and the history of replies."""

from typing import Annotated

import numpy as np

from ...game.arrays.geometry import COMPASS, cross, crosses, length, scaled, square, unit
from ...game.arrays.jit import helper, kernel, prefetch, put, upcoming
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import DISTANCES, NOT_FOUND, WHICH
from ...game.arrays.views import NOBODY, GiverView, Sheet, gather, leg_start
from ...game.lexicon import CATEGORY, COLOUR, SLOTS
from ..protocol import Memory, PolicyAgent
from ..reference.context import Phrasing
from ..reference.describe import ATTRIBUTES, CRITICAL, PLACE, RELATION, SETS, rivals
from ..reference.resolver import LOG_PASSED, NEAR, travel_all
from ..speakers.evidence import EvidenceSpeaker, InkTrail, PartnerCounts, different_rate, ink_chance, unseen_rate
from ..speakers.lookahead import CHOICE_FEATURES, CHOICE_MOVES, CHOICES, SET_NAMES
from ..speakers.planner import (
    FIRST,
    REANCHOR,
    SECOND,
    STAND_IN,
    TRIES,
    WALK,
    Plan,
    distance_word,
    is_forced,
    possible_move,
    says,
)

STAND_IN_SETS = 8  # those without a relation
THREATS = SETS + STAND_IN_SETS + 8


class Sight(Struct):
    threats: Annotated[Array, np.float32, THREATS]
    left: Annotated[Array, int, SETS]
    last: Annotated[Array, float, 3]


NAMES = (
    *(f"rivals left by {name}" for name in SET_NAMES),
    *(f"stand-in's rivals left by {name}" for name in SET_NAMES[:STAND_IN_SETS]),
    *(f"{kind} left by {name}" for kind in ("far rivals", "rivals for a lost pen") for name in SET_NAMES[:4]),
    *("has stand-in", "has relatum", "between", "distance would do", "leg length", "off heading"),
    *("last leg", "forced", "second try", "third try"),
    *("heard which", "heard not found", "heard hidden", "colour differed", "critical differed", "faulted colour"),
    *("said colour", "said critical", "said place", "said relation", "said stand-in", "said distance"),
    *("ink here", "ink known here", "colour hidden rate", "colour differs rate", "critical differs rate"),
    *("colour evidence", "critical evidence", "question rate", "not found rate", "remark rate", "trouble"),
    *("rivals left last turn", "distance last turn", "tries last turn"),
)


@helper
def threat(sheet: Sheet, rival: int, target: int) -> float:
    """The square root of a rival's odds against the target, by position alone. A power stands in for the slow exp."""
    return max(0.0, 1 + (sheet.bounds[rival] - sheet.bounds[target]) / 32) ** 16


@helper
def add_threats(view: GiverView, plan: Plan, which: int, sets: int, sight: Sight, threats: Array) -> None:
    """Add up the rivals that each set of features leaves, each weighed by how well it lies for the instruction."""
    sheet, circle, leg = view.sheet, plan.circles[which], view.legs[plan.leg]
    travel_all(sheet, sheet.at[circle.target] - (leg.at - leg_start(view, plan.leg)), COMPASS[leg.heading])
    for number in range(sets):
        sight.left[number] = rivals(sheet, circle, CHOICE_FEATURES[number] & (ATTRIBUTES if which == SECOND else -1))
    for k in range(circle.count):
        weight = threat(sheet, circle.members[k], circle.target) ** 2
        for number in range(np.uint64(sets)):
            threats[number] += weight * (sight.left[number] >> k & 1)


@helper
def add_far_threats(view: GiverView, plan: Plan, critical: int, threats: Array) -> None:
    """Add the threats from beyond the circle, by attributes alone; then those for a pen that is lost."""
    sheet, leg, values, found = view.sheet, view.legs[plan.leg], view.sheet.values, view.sheet.found[0]
    travel, near, target = leg.at - leg_start(view, plan.leg), NEAR * sheet.spacing, leg.landmark
    if plan.leg:
        sheet.bounds[view.legs[plan.leg - 1].landmark] += LOG_PASSED
    for k in range(gather(sheet, leg.hinge - scaled(travel, 0.7), length(travel) + near, target, found)):
        i = found[k]
        lost = threat(sheet, i, target) * ((values[CATEGORY, i] == values[CATEGORY, target]) & (i != leg.other))
        far = lost * lost * (square(sheet.at[i] - leg.hinge) >= near * near)
        colour, other = values[COLOUR, i] == values[COLOUR, target], values[critical, i] == values[critical, target]
        for number, fits in enumerate((True, colour, other, colour & other)):
            threats[number] += far * fits
            threats[4 + number] += lost * fits / 4


@helper
def assess(view: GiverView, plan: Plan, critical: int, sight: Sight) -> None:
    """Work out the threats once a leg, and the stand-in's when there is first something to repair."""
    threats = sight.threats
    if plan.tries == 0:
        for i in range(THREATS):
            threats[i] = 0
        if view.legs[plan.leg].other != NOBODY:
            add_threats(view, plan, SECOND, SETS, sight, threats)
        add_threats(view, plan, FIRST, SETS, sight, threats)
        add_far_threats(view, plan, critical, threats[SETS + STAND_IN_SETS :])
    elif plan.tries == 1 and plan.detour_side:
        for i in range(STAND_IN_SETS):
            threats[SETS + i] = 0
        add_threats(view, plan, STAND_IN, STAND_IN_SETS, sight, threats[SETS:])


@helper
def encode(view: GiverView, plan: Plan, partner: PartnerCounts, trail: InkTrail, sight: Sight, row: Array) -> None:
    leg, circle, said, heard = view.legs[plan.leg], plan.circles[FIRST], plan.said, plan.feedback
    between, stand_in, repairing, critical = leg.other != NOBODY, plan.detour_side > 0, plan.tries > 0, COLOUR
    for slot in range(COLOUR + 1, SLOTS):
        critical = slot if circle.attributes >> slot & 1 else critical
    assess(view, plan, critical, sight)
    for j in range(THREATS):
        row[j] = np.sqrt(sight.threats[j] / (np.float32(1) + sight.threats[j]))
    start, heading = leg_start(view, plan.leg), COMPASS[leg.heading]
    walked, travel = start + scaled(heading, DISTANCES[distance_word(view, plan)] + view.sheet.radius), leg.at - start
    i = put(row, THREATS, (stand_in, circle.relatum != NOBODY, between, crosses(start, walked, leg.hinge, leg.tip)))
    i = put(row, i, (min(1.0, length(travel) / (2 * view.sheet.spacing)), min(1.0, abs(cross(unit(travel), heading)))))
    i = put(row, i, (plan.leg == view.leg_count - 1, is_forced(plan), plan.tries == 1, plan.tries == TRIES - 1))
    i = put(row, i, (says(heard, WHICH), says(heard, NOT_FOUND), heard.unseen > 0, heard.different >> COLOUR & 1 > 0))
    i = put(row, i, (heard.different & CRITICAL > 0, plan.faulted >> COLOUR & 1 > 0))
    for mask in (1 << COLOUR, CRITICAL, 1 << PLACE, 1 << RELATION):
        i = put(row, i, (repairing and said.features & mask > 0,))
    i = put(row, i, (said.move == REANCHOR, said.move == WALK))
    ink, known = ink_chance(partner, trail, leg.hinge)
    i = put(row, i, (ink, known / (known + 1), unseen_rate(partner, COLOUR)))
    for slot in (COLOUR, critical):
        failing = different_rate(partner, slot) + unseen_rate(partner, slot) * (slot != COLOUR)
        i = put(row, i, (min(1.0, 2 * failing),))
    for slot in (COLOUR, critical):
        i = put(row, i, (partner.said[slot] / (partner.said[slot] + 5),))
    turns = partner.turns + 3
    i = put(row, i, (partner.questions / turns, partner.denials / turns, partner.remarks / turns, trail.trouble))
    for j in range(len(sight.last)):
        row[i + j] = sight.last[j] * (view.turn > 0)


@kernel
def encode_all(views: Array, plans: Array, partners: Array, trails: Array, sights: Array, rows: Array) -> None:
    for i in range(len(views)):
        prefetch(upcoming(views, i).sheet)
        prefetch(upcoming(trails, i))
        for j in range(rows.shape[1]):
            rows[i, j] = 0
        if not views[i].over:
            encode(views[i], plans[i], partners[i], trails[i], sights[i], rows[i])


@kernel
def adopt(plans: Array, sights: Array, actions: Array) -> None:
    for i in range(len(plans)):
        plans[i].choice.features, plans[i].choice.move = CHOICE_FEATURES[actions[i]], CHOICE_MOVES[actions[i]]
        move, threats, number = possible_move(plans[i], plans[i].choice.move), sights[i].threats, actions[i] % SETS
        left = threats[number] + threats[SETS + STAND_IN_SETS + number % 4]
        left = threats[SETS + number % STAND_IN_SETS] if move == REANCHOR else left * (move != WALK)
        put(sights[i].last, 0, (np.sqrt(left / (1.0 + left)), 1.0 * (move == WALK), min(1.0, plans[i].tries / TRIES)))


class PolicySpeaker(EvidenceSpeaker, PolicyAgent):
    """A speaker whose choices come from a policy. It has one relatum: more cost a tenth in speed, and save under 1%."""

    names, actions = NAMES, CHOICES

    def context(self) -> Array:
        return Phrasing(relata=1, prominent=False).context()

    def memory(self, count: int) -> Memory:
        return super().memory(count) | {"actions": np.zeros(count, np.int64), "sights": Sight.zeros(count)}

    def encode(self, views: Array, memory: Memory, moves: Array, observations: Array) -> None:
        encode_all(views, memory["plans"], memory["partners"], memory["trails"], memory["sights"], observations)

    def choose(self, views: Array, memory: Memory) -> None:
        adopt(memory["plans"], memory["sights"], memory["actions"])
