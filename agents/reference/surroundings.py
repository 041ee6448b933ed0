"""Scene context: guessing what a blot hides from the landmarks around it."""

import math

from ...game.arrays.geometry import square
from ...game.arrays.jit import helper
from ...game.arrays.structs import Array
from ...game.arrays.views import Sheet, gather
from ...game.lexicon import CATEGORY, COLOUR, HIDDEN, SLOTS

CHANCE = 0.2  # that two landmarks agree in an attribute for no reason
REACH = 1.8  # in the sheet's spacing
DOUBT = 0.15  # the weight of a neighbour that could have any value


@helper
def poll(sheet: Sheet, row: Array, index: int, value: int) -> tuple[float, float]:
    """The weight of the neighbours that have a value, and of all those that show theirs. Nearer ones weigh more."""
    agreeing, showing, found = 0.0, 0.0, sheet.found[1]
    for k in range(gather(sheet, sheet.at[index], REACH * sheet.spacing, index, found)):
        weight = (1 - square(sheet.at[found[k]] - sheet.at[index]) / (REACH * sheet.spacing) ** 2) ** 3
        agreeing, showing = agreeing + weight * (row[found[k]] == value), showing + weight * (row[found[k]] > 0)
    return agreeing, showing


@helper
def measure_likeness(sheet: Sheet) -> float:
    """How far a landmark takes after its neighbours, from 0 to 1, judged by those that can be seen.

    It is 0 where nothing but colour is hidden: under iMAP's ink, neighbours tell nothing and are hidden themselves.
    """
    blotted, agreeing, showing = False, 0.0, 1e-9
    for slot in range(COLOUR + 1, SLOTS):
        for i in range(sheet.count):
            blotted |= (sheet.values[slot, i] == HIDDEN) & (sheet.looks[i] == 0)
    for slot in range(CATEGORY + 1, SLOTS * blotted):
        for i in range(sheet.count):
            if sheet.values[slot, i] > 0:
                same, seen = poll(sheet, sheet.values[slot], i, int(sheet.values[slot, i]))
                agreeing, showing = agreeing + same, showing + seen
    return min(0.95, math.sqrt(max(0.0, agreeing / showing - CHANCE) / (1 - CHANCE)))


@helper
def add_expectations(sheet: Sheet, row: Array, value: int, likeness: float, weights: Array) -> None:
    """For each landmark that hides it, the log of how much likelier than chance its neighbours make that value."""
    for i in range(sheet.count):
        if row[i] == HIDDEN:
            agreeing, showing = poll(sheet, row, i, value)
            weights[i] += math.log(1 - likeness + likeness * (agreeing / CHANCE + DOUBT) / (showing + DOUBT))
