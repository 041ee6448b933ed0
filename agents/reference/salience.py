"""How much each landmark draws the eye, as a log weight on the resolver's scale. The weights are set by hand."""

import numpy as np

from ...game.arrays.geometry import square
from ...game.arrays.jit import helper
from ...game.arrays.views import NOBODY, GiverView, Sheet, gather
from ...game.lexicon import CATEGORIES, CATEGORY, COLOUR, DATA, IMAP, SLOTS, critical_values
from .context import MENTION, ODDNESS, SIZE, SPREAD
from .resolver import ADJACENT, NEAR

LOG_SIZE, LOG_ODD, LOG_MENTION = 4.0, 1.5, 1.0
SPILL = 0.3  # the share of a landmark's salience that its neighbours get (Piwek 2009)
USUAL_SIZE, USUAL_ODDNESS = 0.35, 0.55

# By category and critical value. The first row is for landmarks that have only a name.
SIZES = np.full((len(CATEGORIES) + 1, 1 + max(map(len, list(IMAP.values.values())[1:]))), USUAL_SIZE)
for code, (name, entry) in enumerate(CATEGORIES.items(), 1):
    SIZES[code, [IMAP.code(entry["critical"], value) for value in critical_values(name)]] = DATA["sizes"][name]


@helper
def size_of(sheet: Sheet, index: int) -> float:
    category, value = sheet.values[CATEGORY, index], 0
    for slot in range(COLOUR + 1, SLOTS):
        value = max(value, sheet.values[slot, index])
    return SIZES[category if category < len(SIZES) else 0, value]


@helper
def oddness(sheet: Sheet, index: int) -> float:
    """The share of its attributes in which it differs from its neighbours. One that stands alone is wholly odd."""
    differences, compared, found = 0, 0, sheet.found[0]
    count = gather(sheet, sheet.at[index], NEAR * sheet.spacing, index, found)
    for slot in range(SLOTS):
        mine = sheet.values[slot, index]
        for k in range(count if mine > 0 else 0):
            theirs = sheet.values[slot, found[k]]
            differences, compared = differences + ((theirs >= 0) & (mine != theirs)), compared + (theirs >= 0)
    return differences / compared if compared else 1.0


@helper
def rate_landmarks(sheet: Sheet, sources: int) -> None:
    """Fill in the sheet's `salience`, from those sources that hold for a whole map."""
    own, found = sheet.bounds, sheet.found[0]
    for i in range(sheet.count):
        own[i] = LOG_SIZE * (size_of(sheet, i) - USUAL_SIZE) if sources & SIZE else 0.0
        own[i] += LOG_ODD * (oddness(sheet, i) - USUAL_ODDNESS) if sources & ODDNESS else 0.0
    for i in range(sheet.count):
        brightest = 0.0
        for k in range(gather(sheet, sheet.at[i], ADJACENT * sheet.spacing, i, found) if sources & SPREAD else 0):
            brightest = max(brightest, own[found[k]])
        sheet.salience[i] = own[i] + SPILL * brightest


@helper
def recency(view: GiverView, leg: int, index: int, sources: int) -> float:
    """What a landmark gains from having been mentioned on the last leg, or from lying next to one that was."""
    if not (leg and sources & MENTION):
        return 0.0
    last, sheet = view.legs[leg - 1], view.sheet
    if index in (last.landmark, last.other):
        return LOG_MENTION
    beside = False
    for each in (last.landmark, last.other):
        beside |= each != NOBODY and square(sheet.at[each] - sheet.at[index]) < (ADJACENT * sheet.spacing) ** 2
    return SPILL * LOG_MENTION * (beside and sources & SPREAD > 0)
