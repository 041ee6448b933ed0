"""Other ways of choosing distractors than the magic circle, which `describe.survey` has already found."""

from ...game.arrays.geometry import COMPASS
from ...game.arrays.jit import helper
from ...game.arrays.views import NOBODY, GiverView, Sheet, gather, leg_start
from ...game.lexicon import CATEGORY, COLOUR, SLOTS
from .context import ALL, DISTANCE, IN_CIRCLE, SALIENT, Context
from .describe import BY_COLOUR, BY_OTHER, Circle
from .resolver import ADJACENT, travel_all
from .salience import recency

CHECKED = 64  # beyond that many, a relation is tried only on the target's exact twins, so that time stays linear
OUT = -1e9  # the salience of a landmark that is no distractor


@helper
def likeness(sheet: Sheet, one: int, other: int) -> int:
    """Whether two landmarks agree in colour, and in their other attributes."""
    rest = True
    for slot in range(COLOUR + 1, SLOTS):
        rest &= sheet.values[slot, one] == sheet.values[slot, other]
    return BY_COLOUR * (sheet.values[COLOUR, one] == sheet.values[COLOUR, other]) + BY_OTHER * rest


@helper
def add_far(sheet: Sheet, circle: Circle, index: int) -> None:
    """Count a distractor from beyond the circle, by what it shares with the target."""
    own, found = likeness(sheet, index, circle.target), sheet.found[0]
    checked = circle.relatum != NOBODY and (circle.far_count < CHECKED or own == BY_COLOUR + BY_OTHER)
    beside = 0 if checked else BY_COLOUR + BY_OTHER
    if checked:
        for k in range(gather(sheet, sheet.at[index], ADJACENT * sheet.spacing, index, found)):
            if sheet.values[CATEGORY, found[k]] == sheet.values[CATEGORY, circle.relatum]:
                beside |= likeness(sheet, found[k], circle.relatum)
    circle.far[own | beside << 2] += 1
    circle.far_count += 1


@helper
def weigh_salience(view: GiverView, leg: int, target: int, sources: int) -> None:
    """Put each landmark's salience in `bounds`. Distance is from where the leg starts, and counts less ahead."""
    sheet, step = view.sheet, view.legs[leg]
    travel_all(sheet, sheet.at[target] - (step.at - leg_start(view, leg)), COMPASS[step.heading])
    for i in range(sheet.count if sources != DISTANCE else 0):
        sheet.bounds[i] = sheet.bounds[i] * (sources & DISTANCE) + sheet.salience[i] + recency(view, leg, i, sources)


@helper
def choose_distractors(view: GiverView, leg: int, partner: int, context: Context, circle: Circle) -> None:
    if context.distractors == IN_CIRCLE:
        return
    sheet, salience, categories = view.sheet, view.sheet.bounds, view.sheet.values[CATEGORY]
    weigh_salience(view, leg, circle.target, context.sources)
    least = salience[circle.target] - context.slack if context.distractors == SALIENT else OUT / 2
    salience[circle.target] = salience[circle.target if partner == NOBODY else partner] = OUT
    circle.distractors = 0
    for k in range(circle.count):
        circle.distractors |= (salience[circle.members[k]] >= least) << k
        salience[circle.members[k]] = OUT
    if context.distractors == ALL:
        circle.same[CATEGORY] = (1 << circle.count) - 1
    for i in range(sheet.count):
        if salience[i] >= least and (categories[i] == categories[circle.target] or context.distractors == ALL):
            add_far(sheet, circle, i)
