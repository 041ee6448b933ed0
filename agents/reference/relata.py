"""Choosing the landmarks through which a target is described. None comes twice, so a chain cannot loop."""

import numpy as np

from ...game.arrays.geometry import length
from ...game.arrays.jit import Array, Record, helper, whole
from ...game.arrays.views import NOBODY, gather
from .describe import BESIDE

KNOWN = 8  # how many of the landmarks that the follower has found are remembered
W_KNOWN = 1.0  # on the scale of salience


@helper
def note_found(known: Array, index: int) -> None:
    """`known` has each landmark's number plus one, the latest first."""
    for i in range(KNOWN - 1, 0, -1):
        known[i] = known[i - 1]
    known[0] = index + 1


@helper
def best_neighbour(sheet: Record, index: int, barred: tuple[int, int], prominent: bool, known: Array) -> int:
    best, highest, found = NOBODY, -np.inf, sheet.found[0]
    for k in range(gather(sheet, sheet.at[index], BESIDE * sheet.spacing, index, found)):
        i = whole(found[k])
        score, familiar = -length(sheet.at[i] - sheet.at[index]) / sheet.spacing, False
        for each in known:
            familiar |= each == i + 1
        score += (sheet.salience[i] + W_KNOWN * familiar) * prominent
        if score > highest and i not in barred:
            best, highest = i, score
    return best


@helper
def choose_relata(sheet: Record, partner: int, context: Record, known: Array, circle: Record) -> None:
    """The circle comes with the nearest relatum."""
    barred = circle.target, partner
    if context.prominent:
        circle.relatum = best_neighbour(sheet, circle.target, barred, context.prominent, known)
    if context.relata == 0:
        circle.relatum = NOBODY
    if context.relata > 1 and circle.relatum != NOBODY:
        circle.onward = best_neighbour(sheet, circle.relatum, barred, context.prominent, known)
