"""Choosing the landmarks through which a target is described. None comes twice, so a chain cannot loop."""

import numpy as np

from ...game.arrays.geometry import length
from ...game.arrays.jit import as_int, helper
from ...game.arrays.structs import Array
from ...game.arrays.views import NOBODY, Sheet, gather
from .context import Context
from .describe import BESIDE, Circle

KNOWN = 8  # how many of the landmarks that the follower has found are remembered
LOG_KNOWN = 1.0  # on the scale of salience


@helper
def note_found(known: Array, index: int) -> None:
    """Remember a landmark that the follower has found. `known` holds numbers plus one, the latest first."""
    for i in range(KNOWN - 1, 0, -1):
        known[i] = known[i - 1]
    known[0] = index + 1


@helper
def best_neighbour(sheet: Sheet, index: int, barred: tuple[int, int], prominent: bool, known: Array) -> int:
    best, highest, found = NOBODY, -np.inf, sheet.found[0]
    for k in range(gather(sheet, sheet.at[index], BESIDE * sheet.spacing, index, found)):
        i = as_int(found[k])
        score, familiar = -length(sheet.at[i] - sheet.at[index]) / sheet.spacing, False
        for each in known:
            familiar |= each == i + 1
        score += (sheet.salience[i] + LOG_KNOWN * familiar) * prominent
        if score > highest and i not in barred:
            best, highest = i, score
    return best


@helper
def choose_relata(sheet: Sheet, partner: int, context: Context, known: Array, circle: Circle) -> None:
    """Pick the circle's relatum, in place of the nearest that it comes with, and the relatum's own."""
    barred = circle.target, partner
    if context.prominent:
        circle.relatum = best_neighbour(sheet, circle.target, barred, context.prominent, known)
    if context.relata == 0:
        circle.relatum = NOBODY
    if context.relata > 1 and circle.relatum != NOBODY:
        circle.onward = best_neighbour(sheet, circle.relatum, barred, context.prominent, known)
