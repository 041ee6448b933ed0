"""A landmark as a small picture."""

from collections.abc import Callable
from functools import lru_cache, partial

import pygame

from ..lexicon import CATEGORIES, Attributes, Value
from . import creatures, things
from .blotted import blotted
from .brush import PAINTS, Brush, paints_of
from .outlines import path, ring

MARKER = paints_of((190, 142, 92))
LARGEST_KEPT = 64  # pixels of radius; with the sizes of the caches, this bounds their memory

# For each number: how large its figures are, and where they stand. They never touch, so that they are easy to count.
GROUPS = {
    1: (0.78, path("0,0")),
    2: (0.55, path("-46,-8 46,8")),
    3: (0.48, path("0,-50 -45,26 45,26")),
    4: (0.42, path("-39,-44 39,-44 -39,44 39,44")),
    5: (0.4, ring(5) * 60),
}


def group(figure: Callable[[Brush], None], brush: Brush, number: Value) -> None:
    size, places = GROUPS[int(number)]
    for place in places:
        figure(brush.moved(place, size))


ARTISTS: dict[Value | None, Callable[[Brush, Value], None]] = {
    "bugs": partial(group, creatures.bug),
    "fish": creatures.fish,
    "birds": creatures.bird,
    "aliens": creatures.alien,
    "trees": partial(group, things.tree),
    "cars": things.car,
    "buildings": things.building,
    "signs": things.sign,
}


def sprite(attributes: Attributes, radius: float) -> pygame.Surface:
    """A landmark, centred on a clear square, with a `radius` in pixels. It is shared: copy it before changing it."""
    pixels = max(1, round(radius))
    draw = small_sprite if pixels <= LARGEST_KEPT else large_sprite
    if len(attributes) == 1:
        return draw(None, None, None, pixels)
    category = str(attributes["category"])
    return draw(category, attributes[CATEGORIES[category]["critical"]], attributes["colour"], pixels)


def paint(category: str | None, value: Value | None, colour: Value | None, radius: int) -> pygame.Surface:
    """Draw a sprite large and shrink it, for smooth edges."""
    large = radius * min(5, max(2, 200 // radius))
    paints = PAINTS[colour] if category else MARKER
    surface = pygame.Surface((2 * large, 2 * large), pygame.SRCALPHA)
    surface.fill((*paints.edge, 0))  # shrinking mixes in the colour of clear pixels too
    brush = Brush(surface, paints, large * (1 + 1j), large / 100, large / 100)
    if category is None:
        things.pin(brush)
    elif value is None:
        blotted(brush, category)
    else:
        ARTISTS[category](brush, value)
    return pygame.transform.smoothscale(surface, (2 * radius, 2 * radius))


small_sprite = lru_cache(maxsize=600)(paint)  # holds all 294 pictures at two sizes
large_sprite = lru_cache(maxsize=32)(paint)
