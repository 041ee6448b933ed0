"""A landmark under a thick blot. What sticks out shows its category and colour, and nothing of its critical feature."""

from collections.abc import Callable

import numpy as np

from . import creatures, things
from .brush import Brush
from .outlines import blob, box, curve, flipped, oval, path, ring, rounded
from .style import INK, WHITE, blend

LOBES = np.array([10, 9, 9.5, 13.5, 8.5, 9, 10, 9.6, 8.8, 9, 12, 11, 8.6, 9.2, 9.8, 9, 8.6, 14, 8.8, 9.4, 10, 9]) / 10
DROPS = ((72 - 58j, 8), (-62 + 64j, 6), (80 + 50j, 5))
TAR = blend(INK, (0, 0, 0), 0.4)


def splash(brush: Brush) -> None:
    outline = rounded(66 * ring(len(LOBES)) * LOBES)
    brush.line(np.append(outline, outline[0]), blend(INK, WHITE, 0.55), 5)  # so that it shows on thin ink
    brush.fill(outline, TAR)


def bugs(brush: Brush) -> complex:
    creatures.bug(brush.moved(-42 - 40j, 0.56 * np.exp(-0.7j)))
    return 16 + 18j


def trees(brush: Brush) -> complex:
    things.tree(brush.moved(-26 - 38j, 0.64))
    return 12 + 26j


def fish(brush: Brush) -> complex:
    creatures.fish(brush, "plain")
    return 10


def cars(brush: Brush) -> complex:
    things.car(brush.moved(-16j, 1), "plain")
    for x in (-62, 62):
        splash(brush.moved(x - 4j, 0.6j))
    return 0


def birds(brush: Brush) -> complex:
    for turn in (np.asarray, flipped):
        brush.shape(turn(blob("30,-30! 70,-62 97,-64! 90,-36 76,-30! 78,-10 60,-4! 56,14 30,16!")))
        brush.line(turn(path("18,40 18,88 34,94")))
        brush.line(turn(path("18,88 6,96")))
    return -4j


def aliens(brush: Brush) -> complex:
    for turn in (np.asarray, flipped):
        brush.line(antenna := turn(curve("16,-44 24,-70 42,-82")))
        brush.shape(oval(0, 0, 14) + antenna[-1], width=4)
        brush.limb(turn(path("22,50 22,86 40,86")), 12)
    return 4j


def buildings(brush: Brush) -> complex:
    brush.shape(box(-64, 0, 64, 88))
    brush.shape(box(-14, 48, 14, 88), brush.paints.dark, 3.5)
    for x in (-42, 42):
        brush.shape(box(x - 10, 52, x + 10, 72), brush.paints.white, 3)
    return -22j


def signs(brush: Brush) -> complex:
    brush.shape(box(-10, 0, 10, 90), width=4)
    brush.shape(box(-30, 80, 30, 94), width=4)
    return -28j


# Each draws what shows, and returns where the blot lies.
GLIMPSES: dict[str, Callable[[Brush], complex]] = {
    each.__name__: each for each in (bugs, trees, fish, cars, birds, aliens, buildings, signs)
}


def blotted(brush: Brush, category: str) -> None:
    splash(brush.moved(GLIMPSES[category](brush), 1))
    for at, size in DROPS:
        brush.fill(oval(at.real, at.imag, size), TAR)
