"""Painting outlines. A landmark is drawn round the origin with a radius of 100, whatever its size in pixels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pygame

from ..arrays.geometry import distances_along, to_pairs
from ..arrays.structs import Array
from ..lexicon import Value
from .outlines import box, oval
from .style import COLOURS, INK, RGB, WHITE, blend

EDGE = 5.0  # the width of an outline


@dataclass(frozen=True)
class Paints:
    """All that a landmark may be painted with. Under ink there is one set, so that no colour can show."""

    main: RGB
    shade: RGB
    tint: RGB
    edge: RGB
    mark: RGB  # of a pattern
    white: RGB = WHITE
    dark: RGB = (48, 42, 50)
    plain: RGB = (196, 186, 172)  # of beaks, poles and trunks: a neutral, so that a landmark has just one colour


def paints_of(colour: RGB) -> Paints:
    edge = blend(colour, (34, 20, 34), 0.74)
    pale = pygame.Color(colour).grayscale().r > 190
    shade = blend(colour, (150, 104, 0) if pale else edge, 0.26)
    return Paints(colour, shade, blend(colour, WHITE, 0.42), edge, blend(colour, edge, 0.85) if pale else WHITE)


CHALK = (222, 229, 242)
PAINTS: dict[Value | None, Paints] = {name: paints_of(colour) for name, colour in COLOURS.items()}
PAINTS[None] = Paints(
    main=blend(INK, CHALK, 0.24),
    shade=blend(INK, CHALK, 0.14),
    tint=blend(INK, CHALK, 0.4),
    edge=CHALK,
    mark=CHALK,
    white=blend(INK, CHALK, 0.95),
    dark=blend(INK, (0, 0, 0), 0.3),
    plain=blend(INK, CHALK, 0.55),
)


@dataclass(frozen=True)
class Brush:
    surface: pygame.Surface
    paints: Paints
    origin: complex
    zoom: complex  # pixels for each step of an outline; its angle turns the drawing
    weight: float  # pixels for each step of a line's width

    def moved(self, to: complex, size: complex) -> Self:
        """A brush for a smaller figure. Its lines thin less than it shrinks, so that they still show."""
        origin = self.origin + to * self.zoom
        return replace(self, origin=origin, zoom=self.zoom * size, weight=self.weight * abs(size) ** 0.3)

    def fill(self, outline: Array, colour: RGB) -> None:
        pygame.draw.polygon(self.surface, colour, to_pairs(self.origin + outline * self.zoom))

    def line(self, points: Array, colour: RGB | None = None, width: float = EDGE) -> None:
        colour, half = colour or self.paints.edge, width * self.weight / 2
        points = self.origin + points * self.zoom
        # Points closer than the line is wide would cost time and change nothing.
        points = np.append(points[np.unique(distances_along(points) // half, return_index=True)[1]], points[-1])
        a, b = points[:-1], points[1:]
        side = 1j * (half - 0.5) * np.exp(1j * np.angle(b - a))
        for quad in np.column_stack([a + side, b + side, b - side, a - side]).view(float).reshape(-1, 4, 2).tolist():
            pygame.draw.polygon(self.surface, colour, quad)
        for point in to_pairs(points + 0.5 + 0.5j):
            pygame.draw.circle(self.surface, colour, point, half)

    def edge(self, outline: Array, width: float = EDGE) -> None:
        self.line(np.append(outline, outline[0]), width=width)

    def shape(self, outline: Array, colour: RGB | None = None, width: float = EDGE) -> None:
        """Draw an outlined shape, filled by default in the landmark's colour."""
        self.fill(outline, colour or self.paints.main)
        self.edge(outline, width)

    def limb(self, points: Array, width: float, colour: RGB | None = None) -> None:
        """A thick, outlined line."""
        self.line(points, width=width + 1.7 * EDGE)
        self.line(points, colour or self.paints.main, width)

    def eye(self, x: float, y: float, radius: float) -> None:
        self.shape(oval(x, y, radius), self.paints.white, 0.6 * EDGE)
        self.fill(oval(x, y, 0.55 * radius), self.paints.dark)

    def patterned(self, outline: Array, pattern: Value) -> None:
        self.marked(outline, PATTERNS[pattern])

    def marked(self, outline: Array, marks: list[Array], width: float = EDGE) -> None:
        """A shape with marks that stop at its edge."""
        coat, stencil = (replace(self, surface=pygame.Surface(self.surface.size, pygame.SRCALPHA)) for _ in range(2))
        coat.surface.fill(self.paints.main)
        for mark in marks:
            coat.fill(mark, self.paints.mark)
        stencil.fill(outline, (255, 255, 255))
        coat.surface.blit(stencil.surface, special_flags=pygame.BLEND_RGBA_MULT)
        self.surface.blit(coat.surface)
        self.edge(outline, width)


GRID = [(column, row) for column in range(-4, 5) for row in range(-3, 4) if (column + row) % 2 == 0]
PATTERNS: dict[Value, list[Array]] = {
    "plain": [],
    "striped": [box(x - 5.5, -99, x + 5.5, 99) for x in range(-90, 91, 30)],
    "spotted": [oval(22 * column, 22 * row, 8.5) for column, row in GRID],
    "checked": [box(0, 0, 25, 25) + 26 * complex(column, row) - 13j for column, row in GRID],
}
