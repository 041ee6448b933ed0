"""The giver as a policy sees it: what each choice would rule out, and the history of replies."""

import math

import numpy as np

from ..game.compiled import Array, Record, helper, kernel, put
from ..game.geometry import COMPASS, cross, crosses, length, scaled, square, unit
from ..game.lexicon import CATEGORY, COLOUR, SLOTS
from ..game.turns import DISTANCES, NOT_FOUND, WHICH
from ..game.views import NOBODY, gather, leg_start
from .describe import ATTRIBUTES, MEMBERS, PLACE, RELATION, WAYS, rivals
from .evidence import Observant, different_rate, ink_chance, unseen_rate
from .foresight import CHOICE_FEATURES, CHOICE_MOVES, CHOICES, SET_NAMES, SETS
from .planner import FIRST, REANCHOR, SECOND, STAND_IN, TRIES, WALK, distance_word, is_forced, says
from .protocol import Memory, Steered
from .resolver import NEAR, W_PASSED, fit_travel

CRITICAL = WAYS["critical"]
STAND_IN_SETS = 8  # those without a relation
THREATS = SETS + STAND_IN_SETS + 8
NAMES = (
    *(f"rivals left by {name}" for name in SET_NAMES),
    *(f"stand-in's rivals left by {name}" for name in SET_NAMES[:STAND_IN_SETS]),
    *(f"{kind} left by {name}" for kind in ("far rivals", "rivals for a lost pen") for name in SET_NAMES[:4]),
    *("has stand-in", "has relatum", "between", "distance would do", "leg length", "off heading"),
    *( "last leg", "forced", "second try", "third try"),
    *("heard which", "heard not found", "heard hidden", "colour differed", "critical differed", "faulted colour"),
    *("said colour", "said critical", "said place", "said relation", "said stand-in", "said distance"),
    *("ink here", "ink known here", "colour hidden rate", "colour differs rate", "critical differs rate"),
    *("colour evidence", "critical evidence", "question rate", "not found rate", "remark rate", "trouble"),
)


@helper
def add_threats(view: Record, plan: Record, which: int, sets: int, weights: Array, threats: Array) -> None:
    """Add up the rivals that each set of features leaves, each weighed by how well it lies for the instruction."""
    sheet, circle, leg = view.sheet, plan.circles[which], view.legs[plan.leg]
    travel, at = leg.at - leg_start(view, plan.leg), sheet.at[circle.target]
    heading = COMPASS[leg.heading]
    own = fit_travel(sheet.spacing, travel, heading)
    for k in range(circle.count):
        weights[k] = math.exp(fit_travel(sheet.spacing, travel + sheet.at[circle.members[k]] - at, heading) - own)
    for number in range(sets):
        left = rivals(sheet, circle, CHOICE_FEATURES[number] & (ATTRIBUTES if which == SECOND else -1))
        k = 0
        while left:
            threats[number] += weights[k] * (left & 1)
            left, k = left >> 1, k + 1


@helper
def add_far_threats(view: Record, plan: Record, critical: int, threats: Array) -> None:
    """The same for landmarks beyond the circle, by attributes alone; then for all, as heard from a pen that is lost."""
    sheet, leg, values = view.sheet, view.legs[plan.leg], view.sheet.values
    travel, heading, found = leg.at - leg_start(view, plan.leg), COMPASS[leg.heading], view.sheet.found[0]
    own, last = fit_travel(sheet.spacing, travel, heading), view.legs[plan.leg - 1].landmark if plan.leg else NOBODY
    reach = length(travel) + NEAR * sheet.spacing
    for i in found[: gather(sheet, leg.hinge - scaled(travel, 0.7), reach, leg.landmark, found)]:
        if values[CATEGORY, i] == values[CATEGORY, leg.landmark] and i != leg.other:
            offset = sheet.at[i] - leg.hinge
            lie = fit_travel(sheet.spacing, travel + offset, heading) - own + W_PASSED * (i == last)
            lost = math.exp(lie / 2)
            far = lost * lost * (square(offset) >= (NEAR * sheet.spacing) ** 2)
            colour = values[COLOUR, i] == values[COLOUR, leg.landmark]
            other = values[critical, i] == values[critical, leg.landmark]
            for number, fits in enumerate((True, colour, other, colour & other)):
                threats[number] += far * fits
                threats[4 + number] += lost * fits / 4


@helper
def sense(view: Record, plan: Record, partner: Record, trail: Record, weights: Array, row: Array) -> None:
    leg, circle, said, heard = view.legs[plan.leg], plan.circles[FIRST], plan.said, plan.feedback
    between, stand_in, repairing = leg.other != NOBODY, plan.detour_side > 0, plan.tries > 0
    for which in range(3):
        if which == FIRST or (between if which == SECOND else stand_in):
            first, sets = (SETS, STAND_IN_SETS) if which == STAND_IN else (0, SETS)
            add_threats(view, plan, which, sets, weights, row[first:])
    critical = COLOUR
    for slot in range(COLOUR + 1, SLOTS):
        critical = slot if circle.attributes >> slot & 1 else critical
    add_far_threats(view, plan, critical, row[SETS + STAND_IN_SETS :])
    for i in range(THREATS):
        row[i] = math.sqrt(row[i] / (1 + row[i]))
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
    i = put(row, i, (ink, known / (known + 1), unseen_rate(partner, np.int64(COLOUR))))
    for slot in (COLOUR, critical):
        i = put(row, i, (min(1.0, 2 * different_rate(partner, slot)),))
    for slot in (COLOUR, critical):
        i = put(row, i, (partner.said[slot] / (partner.said[slot] + 5),))
    turns = partner.turns + 3
    put(row, i, (partner.questions / turns, partner.denials / turns, partner.remarks / turns, trail.trouble))


@kernel
def sense_all(views: Array, plans: Array, partners: Array, trails: Array, weights: Array, rows: Array) -> None:
    for i in range(len(views)):
        for j in range(rows.shape[1]):
            rows[i, j] = 0
        if not views[i].over:
            sense(views[i], plans[i], partners[i], trails[i], weights[0], rows[i])


@kernel
def adopt(plans: Array, actions: Array) -> None:
    for i in range(len(plans)):
        plans[i].choice.features, plans[i].choice.move = CHOICE_FEATURES[actions[i]], CHOICE_MOVES[actions[i]]


class SteeredSpeaker(Observant, Steered):
    names, actions = NAMES, CHOICES

    def memory(self, count: int) -> Memory:
        return super().memory(count) | {"actions": np.zeros(count, np.int64), "weights": np.zeros((count, MEMBERS))}

    def look(self, views: Array, memory: Memory, moves: Array, observations: Array) -> None:
        sense_all(views, memory["plans"], memory["partners"], memory["trails"], memory["weights"], observations)

    def choose(self, views: Array, memory: Memory) -> None:
        adopt(memory["plans"], memory["actions"])
