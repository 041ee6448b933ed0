"""What a speaker can tell from replies alone: how reliable each attribute is for this partner, and where ink lies."""

from typing import Annotated, ClassVar

import numpy as np

from ...game.arrays.geometry import square
from ...game.arrays.jit import helper, kernel
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import NOT_FOUND, OKAY
from ...game.arrays.views import GiverView
from ...game.lexicon import COLOUR, SLOTS
from ...game.record import Beliefs
from ..protocol import Memory
from ..reference.describe import by_name
from .planner import WALK, Plan, Planner, head_circle, is_news, is_verdict, says

# Counts fade a little each turn, so that a partner who changes is noticed within about a map.
FADE = 0.98
# Beta priors, as a mean and the number of observations that it is worth.
PRIOR_UNSEEN, PRIOR_DIFFERENT, PRIOR_WEIGHT = 0.25, 0.1, 2.0
BLOT = 1.1  # the distance, in the sheet's spacing, over which ink at one landmark suggests ink at another
SIGHTINGS = 32
INK_GRID = 14, 10


class PartnerCounts(Struct):
    said: Annotated[Array, float, SLOTS]
    unseen: Annotated[Array, float, SLOTS]
    different: Annotated[Array, float, SLOTS]
    turns: float
    questions: float
    denials: float
    remarks: float  # made while acknowledging


class InkTrail(Struct):
    """The latest landmarks on this map whose colour was mentioned, and whether it was under ink. `trouble` is a short
    memory of legs that ended badly, after which the pen may be astray."""

    page: complex
    reach: float
    count: int
    at: Annotated[Array, complex, SIGHTINGS]
    inked: Annotated[Array, float, SIGHTINGS]
    trouble: float


@helper
def unseen_rate(partner: PartnerCounts, slot: int) -> float:
    prior = PRIOR_UNSEEN if slot == COLOUR else 0.0
    return (partner.unseen[slot] + PRIOR_WEIGHT * prior) / (partner.said[slot] + PRIOR_WEIGHT)


@helper
def different_rate(partner: PartnerCounts, slot: int) -> float:
    """How often an attribute differs, when it can be seen. Critical features lend each other their evidence."""
    prior, weight = PRIOR_DIFFERENT, 2 * PRIOR_WEIGHT
    if slot != COLOUR:
        different, said = prior * weight, weight
        for other in range(COLOUR + 1, SLOTS):
            different += partner.different[other] * (other != slot)
            said += partner.said[other] * (other != slot)
        prior = different / said
    return (partner.different[slot] + weight * prior) / (partner.said[slot] - partner.unseen[slot] + weight)


@helper
def ink_chance(partner: PartnerCounts, trail: InkTrail, at: complex) -> tuple[float, float]:
    """The chance that colour cannot be seen at a place, and the weight of the sightings that say so."""
    inked = weight = 0.0
    for i in range(min(trail.count, SIGHTINGS)):
        nearness = 1 / (0.3 + square(trail.at[i] - at) / trail.reach**2)
        inked, weight = inked + nearness**3 * trail.inked[i], weight + nearness**3
    return (inked + 0.25 * unseen_rate(partner, COLOUR)) / (weight + 0.25), weight


@helper
def weigh_reply(view: GiverView, plan: Plan, partner: PartnerCounts, trail: InkTrail) -> None:
    feedback, okay = plan.feedback, says(plan.feedback, OKAY)
    faulted = feedback.unseen | feedback.different
    # Silence about a feature vouches for it only if the partner found something that the description fits.
    tested = faulted | (plan.said.features & ~plan.faulted if okay else 0)
    for slot in range(SLOTS):
        partner.said[slot] = FADE * partner.said[slot] + (tested >> slot & 1)
        partner.unseen[slot] = FADE * partner.unseen[slot] + (feedback.unseen >> slot & 1)
        partner.different[slot] = FADE * partner.different[slot] + ((faulted & ~feedback.unseen) >> slot & 1)
    partner.turns, partner.questions = FADE * partner.turns + 1, FADE * partner.questions + (not okay)
    partner.denials = FADE * partner.denials + says(feedback, NOT_FOUND)
    partner.remarks = FADE * partner.remarks + (okay and faulted > 0)
    if tested >> COLOUR & 1:
        latest = trail.count % SIGHTINGS
        trail.at[latest] = view.sheet.at[head_circle(plan, plan.said.move).target]
        trail.inked[latest] = feedback.unseen >> COLOUR & 1
        trail.count += 1
    if okay:
        doubt = min(1.0, 0.25 * plan.tries + 0.25 * (feedback.different > 0) + 0.5 * (plan.said.move == WALK))
        trail.trouble = 0.4 * trail.trouble + 0.6 * doubt


@kernel
def weigh_replies(views: Array, plans: Array, partners: Array, trails: Array) -> None:
    for i in range(len(views)):
        if is_news(views[i], plans[i]) and is_verdict(plans[i].feedback):
            weigh_reply(views[i], plans[i], partners[i], trails[i])


@kernel
def begin_trails(views: Array, trails: Array) -> None:
    for i in range(len(views)):
        if views[i].turn == 0:
            trail, sheet = trails[i], views[i].sheet
            trail.page, trail.reach, trail.count, trail.trouble = sheet.size, BLOT * sheet.spacing, 0, 0.0


@kernel
def summarise(partners: Array, trails: Array, reliabilities: Array, ink: Array) -> None:
    partner, trail, (rows, columns) = partners[0], trails[0], ink.shape
    for slot in range(SLOTS):
        reliabilities[slot] = (1 - unseen_rate(partner, slot)) * (1 - different_rate(partner, slot))
    for row in range(rows):
        for column in range(columns):
            at = complex((column + 0.5) / columns * trail.page.real, (row + 0.5) / rows * trail.page.imag)
            ink[row, column] = ink_chance(partner, trail, at)[0]


class EvidenceSpeaker(Planner):
    """A speaker that counts what its partner could not see or saw differently, and where."""

    lasting: ClassVar[tuple[str, ...]] = ("partners",)

    def memory(self, count: int) -> Memory:
        return super().memory(count) | {"partners": PartnerCounts.zeros(count), "trails": InkTrail.zeros(count)}

    def begin(self, views: Array, memory: Memory) -> None:
        super().begin(views, memory)
        begin_trails(views, memory["trails"])

    def learn(self, views: Array, memory: Memory) -> None:
        weigh_replies(views, memory["plans"], memory["partners"], memory["trails"])

    def beliefs(self, memory: Memory, game: int) -> Beliefs:
        reliabilities, ink = np.zeros(SLOTS), np.zeros(INK_GRID)
        summarise(memory["partners"][game : game + 1], memory["trails"][game : game + 1], reliabilities, ink)
        return Beliefs(measure="reliability", features=by_name(reliabilities), ink=ink.round(2).tolist())
