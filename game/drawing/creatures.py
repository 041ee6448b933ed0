"""The animate landmarks: bugs, fish, birds and aliens."""

import numpy as np

from ..lexicon import Value
from .brush import Brush
from .outlines import blob, box, curve, flipped, mirrored, oval, path, ring, rounded


def bug(brush: Brush) -> None:
    """Draw a bug with no spots, which would be taken for a pattern, or counted."""
    for text in ("45,-12 66,-20 72,-38", "50,18 70,16 80,24", "42,48 62,56 64,70", "12,-62 18,-86 38,-92"):
        brush.line(curve(text))
        brush.line(flipped(curve(text)))
    brush.shape(oval(0, -46, 33, 28), brush.paints.dark)
    brush.shape(oval(0, 22, 61, 65))
    brush.line(curve("-24,-16 -40,0 -42,22"), brush.paints.tint, 6)
    brush.line(path("0,-42 0,86"), width=3.5)


def fish(brush: Brush, pattern: Value) -> None:
    brush.shape(blob("44,0! 62,-32 86,-42! 82,-14 74,0 82,14 86,42! 62,32"), brush.paints.shade)
    brush.shape(blob("-34,-44! -14,-78 30,-72! 22,-56 30,-30!"), brush.paints.shade)
    brush.shape(blob("-20,44! -6,70 24,70! 16,54 22,34!"), brush.paints.shade)
    body = blob("-97,0 -72,-44 -20,-62 32,-44 64,-8 64,8 32,44 -20,62 -72,44")
    brush.patterned(body, pattern)
    gill = curve("-56,-45 -36,0 -56,45")
    brush.shape(np.append(body[body.real < -56][np.argsort(-body.imag[body.real < -56])], gill), width=4)
    brush.eye(-63, -11, 11)
    brush.line(curve("-85,14 -76,21 -67,17"), width=3.5)


def owl(brush: Brush) -> None:
    paints = brush.paints
    brush.line(path("-50,80 50,80"), width=7)
    brush.shape(rounded(mirrored("22,-62 52,-80! 56,-40 66,0 58,56 24,78")))
    brush.fill(oval(0, 40, 29, 31), paints.tint)
    for side in (1, -1):
        wing = blob("58,-4! 70,26 50,66! 30,28")
        brush.shape(wing if side > 0 else flipped(wing), paints.shade, 4)
        brush.eye(24 * side, -28, 22)
        brush.shape(oval(16 * side, 79, 9, 7), paints.plain, 3.5)
    brush.shape(path("-9,-10 9,-10 0,10"), paints.plain, 3.5)
    for at in (-11 + 32j, 11 + 32j, 50j):
        brush.line(at + curve("-7,-3 0,7 7,-3"), width=3)


def duck(brush: Brush) -> None:
    paints = brush.paints
    brush.shape(blob("-56,-44! -72,-36 -94,-38 -88,-18 -54,-18!"), paints.plain, 4)
    brush.shape(blob("-68,-34 -60,-72 -16,-76 0,-40 -16,-8 20,-4 56,-2 88,-26! 86,30 46,66 -40,66 -72,36 -48,-6"))
    brush.shape(blob("-18,22 10,8 56,16! 38,46 0,48"), paints.shade, 4)
    brush.eye(-39, -47, 9)
    brush.line(curve("-62,70 -46,80 -30,68 -15,80 0,68 15,80 30,68 46,80 62,70"), width=4.5)


def penguin(brush: Brush) -> None:
    paints = brush.paints
    for limb, colour in ((blob("34,-30! 66,0 78,42 60,36 38,10!"), paints.shade), (oval(23, 84, 21, 8), paints.plain)):
        brush.shape(limb, colour)
        brush.shape(flipped(limb), colour)
    brush.shape(rounded(mirrored("26,-94 42,-58 42,-24 60,30 42,82")))
    brush.fill(rounded(mirrored("0,-56! 13,-74 28,-58 13,-30 26,10 28,48 14,70")), paints.white)
    for side in (1, -1):
        brush.fill(oval(14 * side, -56, 5.5), paints.dark)
    brush.shape(path("-11,-45 11,-45 0,-28"), paints.dark, 2)


def flamingo(brush: Brush) -> None:
    paints = brush.paints
    brush.line(path("8,20 8,93 -10,93"), width=5.5)
    brush.line(path("24,20 46,52 8,62"), width=5.5)
    brush.limb(curve("-22,4 -52,-4 -52,-30 -20,-50 -12,-80 -34,-80"), 14)
    brush.shape(blob("-42,4 -16,-30 34,-36 66,-10 88,20! 54,22 24,38 -22,34"))
    brush.shape(blob("-8,-4 20,-20 62,6! 20,22"), paints.shade, 3.5)
    brush.shape(blob("-44,-79! -64,-70 -68,-44! -56,-58 -40,-62!"), paints.dark, 4)
    brush.shape(oval(-33, -74, 16, 14), width=4)
    brush.eye(-34, -76, 5)


BIRDS = {"owl": owl, "duck": duck, "penguin": penguin, "flamingo": flamingo}


def bird(brush: Brush, kind: Value) -> None:
    BIRDS[str(kind)](brush)


# For each shape: the body, and where the right antenna and the right leg join it.
ALIENS = {
    "round": (oval(0, 6, 62), 26 - 46j, 22 + 60j),
    "square": (rounded(box(-57, -48, 57, 62), 5), 26 - 46j, 24 + 60j),
    "triangular": (rounded(path("0,-76 78,58 -78,58"), 5), 14 - 44j, 22 + 58j),
    "star": (rounded(ring(10) * np.tile([97, 49], 5) + 2j, 5), 20 - 36j, None),
}


def alien(brush: Brush, shape: Value) -> None:
    body, brow, hip = ALIENS[str(shape)]
    for turn in (np.asarray, flipped):
        antenna = turn(brow + curve("0,0 8,-20 20,-28"))
        brush.line(antenna)
        brush.shape(oval(0, 0, 9) + antenna[-1], width=4)
        if hip:
            brush.limb(turn(hip + path("0,0 0,22 12,22")), 8)
    brush.shape(body)
    face = brush.moved(12j, 0.88) if shape == "triangular" else brush
    face.eye(0, -8, 22)
    face.shape(blob("-22,24! 22,24! 14,42 -14,42"), brush.paints.dark, 3)
    face.fill(box(-8, 25, 8, 32), brush.paints.white)
