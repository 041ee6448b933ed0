"""A bird of one of the invented species. No two individuals have quite the same pose or tints."""

from dataclasses import replace
from functools import lru_cache
from random import Random

import numpy as np
import pygame

from ..arrays.structs import Array
from ..wildlife.species import Traits, resident
from .brush import Brush, paints_of
from .outlines import blob, box, oval, path, rounded
from .style import COLOURS, RGB, WHITE, blend

PIGMENTS = COLOURS | {"black": (44, 42, 50), "white": (252, 252, 250), "brown": (132, 84, 48)}
BILLS = {
    "short": path("-58,-58 -84,-44 -58,-30"),
    "long": path("-58,-54 -106,-43 -58,-34"),
    "hooked": blob("-56,-60! -82,-60 -92,-36 -84,-18! -76,-34 -56,-30!"),
}
TAILS = {
    "short": blob("40,-2! 78,2! 80,30! 40,34!"),
    "long": blob("40,2! 76,20 104,62! 84,68! 64,46 36,34!"),
    "forked": path("40,2 102,-14 76,18 102,48 40,34"),
}
BODY, WING = blob("-52,-24 -10,-30 40,-14 62,18 34,56 -22,58 -58,24"), blob("-18,-18 24,-22 58,2 70,26! 20,32 -16,14")
BREAST, CREST = (
    blob("-58,-22! -12,-26! -10,14 -24,32! -57,22"),
    path("-50,-68 -44,-102 -32,-82 -16,-100 -14,-78 4,-84 -12,-58"),
)
CROWN = oval(-36, -46, 30)[np.r_[-6:10]]
MARKS = {
    "plain": [],
    "barred": [box(x, -40, x + 7, 40) for x in (-2, 16, 34)],
    "spotted": [oval(x, y, 5.5) for x, y in ((0, -6), (22, -9), (12, 10), (38, 4), (32, 20), (52, 17))],
    "streaked": [
        rounded(box(x, y, x + 5, y + 17)) for x, y in ((-48, -8), (-37, -12), (-26, -8), (-42, 11), (-30, 11))
    ],
}


def feathered(brush: Brush, outline: Array, colour: RGB, pattern: str) -> None:
    pale = pygame.Color(colour).grayscale().r > 125
    replace(brush, paints=replace(brush.paints, main=colour, mark=PIGMENTS["black"] if pale else WHITE)).marked(
        outline, MARKS[pattern], 3
    )


def draw_bird(traits: Traits, chance: Random, radius: int) -> pygame.Surface:
    """A bird centred on a clear square, with a `radius` in pixels."""

    def vary(spread: float) -> float:
        return spread * (2 * chance.random() - 1)

    def tint(part: str) -> RGB:
        shade = vary(0.16)
        return blend(PIGMENTS[traits[part]], (255, 255, 255) if shade > 0 else (0, 0, 0), abs(shade))

    large, paints = radius * min(4, max(2, 120 // radius)), paints_of((70, 64, 72))
    surface = pygame.Surface((2 * large, 2 * large), pygame.SRCALPHA)
    surface.fill((*paints.edge, 0))
    zoom, shift = large / 100 * (0.86 + vary(0.05)) * np.exp(1j * vary(0.14)), complex(vary(0.04), vary(0.04))
    tall = traits["leg shape"] == "long"
    brush = Brush(surface, paints, large * (1 + 1j + shift + (0 if tall else 0.1j)), zoom, large / 100)
    for x in (-12, 12):
        brush.line(path(f"{x},50 {x},{104 if tall else 70} {x - 14},{106 if tall else 72}"), width=5)
    brush.shape(TAILS[traits["tail shape"]], tint("tail"), 3)
    brush.shape(BODY, tint("belly"), 3)
    feathered(brush, BREAST, tint("breast"), traits["breast pattern"])
    feathered(brush, WING, tint("wing"), traits["wing pattern"])
    brush.shape(BILLS[traits["bill shape"]], tint("bill"), 3)
    crown = tint("crown")
    if traits["head shape"] == "crested":
        brush.shape(CREST, crown, 3)
    brush.shape(oval(-36, -46, 30), tint("face"), 3)
    brush.shape(CROWN, crown, 3)
    brush.eye(-47, -41, 7)
    return pygame.transform.smoothscale(surface, (2 * radius, 2 * radius))


@lru_cache(maxsize=256)
def resident_sprite(look: int, radius: int) -> pygame.Surface:
    return draw_bird(*resident(look), max(1, radius))
