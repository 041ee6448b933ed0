"""The inanimate landmarks: trees, cars, buildings and traffic signs; and the marker of a named one."""

import numpy as np

from ..lexicon import Value
from .brush import Brush
from .outlines import arch, blob, box, flipped, mirrored, oval, path, ring, rounded


def tree(brush: Brush) -> None:
    brush.shape(box(-12, 50, 12, 82), brush.paints.plain)
    crown = mirrored("0,-92 46,-36 29,-36 64,10 45,10 77,56")
    brush.fill(crown, brush.paints.main)
    brush.fill(np.append(crown[crown.real >= 0][:-1], 56j), brush.paints.shade)
    brush.edge(crown)


def car(brush: Brush, pattern: Value) -> None:
    paints = brush.paints
    brush.shape(blob("-72,-14! -56,-62 -40,-64 16,-64 30,-60 56,-14!"))
    brush.shape(path("-55,-23 -45,-51 -15,-51 -15,-23"), paints.white, 3)
    brush.shape(path("-3,-23 -3,-51 20,-51 37,-23"), paints.white, 3)
    body = rounded(path("-91,-16 56,-16 93,-4 91,42 -91,42"), 12) - 11j
    brush.moved(11j, 1).patterned(body, pattern)
    for x in (-50, 52):
        brush.shape(oval(x, 47, 19), paints.dark)
        brush.fill(oval(x, 47, 8), paints.white)


def house(brush: Brush) -> None:
    paints = brush.paints
    brush.shape(box(34, -72, 52, -30), paints.shade)
    brush.shape(box(-62, -14, 62, 72))
    brush.shape(path("0,-84 86,-8 -86,-8"), paints.shade)
    brush.shape(box(-42, 18, -10, 72), paints.dark, 3.5)
    brush.shape(box(10, 14, 44, 48), paints.white, 3.5)
    brush.line(path("27,14 27,48"), paints.dark, 3)
    brush.line(path("10,31 44,31"), paints.dark, 3)


def church(brush: Brush) -> None:
    paints = brush.paints
    brush.line(path("0,-95 0,-56"), width=7)
    brush.line(path("-14,-81 14,-81"), width=7)
    brush.shape(mirrored("0,0 60,36 60,76"))
    for turn in (np.asarray, flipped):
        brush.shape(turn(path("24,2 72,34 72,40 24,40")), paints.shade)
        brush.fill(turn(arch(43, 48, 6, 68)), paints.white)
    brush.shape(box(-26, -18, 26, 76))
    brush.shape(path("0,-64 33,-16 -33,-16"), paints.shade)
    brush.shape(oval(0, 10, 11), paints.white, 3.5)
    brush.shape(arch(0, 38, 12, 76), paints.dark, 3.5)


def castle(brush: Brush) -> None:
    paints = brush.paints
    brush.line(path("0,-20 0,-92"), width=4)
    brush.shape(path("0,-92 34,-79 0,-66"), width=4)
    brush.shape(mirrored("8,-28 8,-14 22,-14 22,-28 36,-28 36,64"), paints.shade)
    tower = mirrored("5,-58 5,-45 14,-45 14,-58 25,-58 25,-30 20,-24 20,64")
    for x in (-53, 53):
        brush.shape(tower + x)
        brush.shape(arch(x, -10, 6, 16), paints.white, 3)
    brush.shape(arch(0, 14, 18, 64), paints.dark, 3.5)


def factory(brush: Brush) -> None:
    paints = brush.paints
    for x, y, size in ((8, -76, 18), (-19, -76, 14), (-42, -70, 10)):
        brush.shape(oval(x, y, size), paints.white, 3.5)
    brush.shape(path("-66,-54 -42,-54 -38,10 -70,10"), paints.shade)
    brush.shape(path("-74,62 -74,-2 -34,-2 2,-32 2,-2 38,-32 38,-2 74,-32 74,62"))
    for x in (-48, -16, 16, 48):
        brush.shape(box(x - 9, 18, x + 9, 40), paints.white, 3)


BUILDINGS = {"house": house, "church": church, "castle": castle, "factory": factory}


def building(brush: Brush, kind: Value) -> None:
    BUILDINGS[str(kind)](brush)


# For each shape: the plate, and where its middle goes.
SIGNS = {
    "round": (oval(0, 0, 62), -30j),
    "square": (rounded(box(-54, -54, 54, 54), 6), -26j),
    "triangular": (rounded(ring(3) * 86, 7), -12j),
    "diamond": (rounded(ring(4) * 72, 6), -26j),
}


def sign(brush: Brush, shape: Value) -> None:
    plate, middle = SIGNS[str(shape)]
    paints = brush.paints
    brush.shape(box(-6, 0, 6, 90), paints.plain, 4)
    brush.line(path("-22,92 22,92"), width=6)
    brush.shape(plate + middle)
    brush.line(middle + 0.78 * plate[[*range(len(plate)), 0]], paints.mark, 4)
    brush.line(middle + path("0,-24 0,2"), paints.mark, 11)
    brush.fill(middle + oval(0, 19, 6.5), paints.mark)


def pin(brush: Brush) -> None:
    """Draw a named landmark's pin, small so as to leave room for its name."""
    brush.shape(rounded(mirrored("16,-52 38,-34 37,-2 0,52!")))
    brush.shape(oval(0, -15, 13), brush.paints.white, 4)
