"""Words on a page: the START and STOP badges, and the names of landmarks."""

import textwrap
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame

from ..arrays.structs import Array
from .lines import draw_dot
from .outlines import box, ring, spaced
from .style import PAPER, RGB, TEXT, WHITE
from .typeface import font

LETTERS = 1.7  # units of height
WAYS = ring(16) / np.maximum(abs(ring(16).real), abs(ring(16).imag))  # round a square


@lru_cache(maxsize=64)
def tag(text: str, pixels: int, colour: RGB, ground: RGB, opacity: int = 255) -> pygame.Surface:
    """Centred lines of text on a rounded plate. It is shared."""
    fine = 3 if pixels < 30 else 1
    em = fine * pixels
    face = font(em, True)
    rows = [face.render(row, True, colour) for row in textwrap.wrap(text, 11)]
    width = max((row.width for row in rows), default=0) + (1.1 if text.isupper() else 0.6) * em
    plate = pygame.Surface((width, em * (1.05 * len(rows) + 0.45)), pygame.SRCALPHA)
    plate.fill((*ground, 1))  # quite clear pixels would take the text's colour, and shrink into a dark fringe
    pygame.draw.rect(plate, (*ground, opacity), plate.get_rect(), border_radius=round(0.7 * em))
    for i, row in enumerate(rows):
        baseline = em * (1.1 + 1.05 * i)
        plate.blit(row, ((plate.width - row.width) / 2, baseline - face.get_ascent()))
    return pygame.transform.smoothscale_by(plate, 1 / fine)


@dataclass
class Labeller:
    """Puts each label where it covers least of the `busy` points, and of the labels before it."""

    page: pygame.Surface
    scale: float
    busy: Array

    def name(self, name: str, at: complex, radius: float) -> None:
        """Label a landmark, on a plate that keeps it readable over ink and lets a line show through."""
        pixels = max(5, round(min(LETTERS, 0.6 * radius) * self.scale))
        self.put(tag(name, pixels, TEXT, PAPER, 205), at, 0.6 * radius)

    def badge(self, text: str, at: complex, colour: RGB) -> None:
        self.put(tag(text, max(5, round(LETTERS * self.scale)), WHITE, colour), at, 1.3)
        for paint, width in ((PAPER, 2.3), (colour, 1.8), (WHITE, 0.7)):
            draw_dot(self.page, at, self.scale, paint, width)

    def put(self, label: pygame.Surface, at: complex, gap: float) -> None:
        half, middle = (complex(*each.size) / self.scale / 2 for each in (label, self.page))
        choices = at + WAYS.real * (half.real + gap) + 1j * WAYS.imag * (half.imag + gap)
        away = abs(self.busy - at)
        near = self.busy[(gap < away) & (away < 2 * abs(half) + gap + 4)]  # not the thing that is labelled
        crowding = np.exp(-2 * beyond(choices[:, None] - near, half)).sum(axis=1)
        # Other things being equal, a label goes straight below.
        awkward = beyond(choices - at, half) + 0.1 * abs(WAYS - 1j) + 100 * beyond(choices - middle, middle - half)
        best = choices[(crowding + awkward).argmin()]
        area = label.get_rect(center=(round(best.real * self.scale), round(best.imag * self.scale)))
        self.page.blit(label, area.clamp(self.page.get_rect()))
        corners = best + box(-half.real, -half.imag, half.real, half.imag)
        self.busy = np.append(self.busy, spaced(np.append(corners, corners[0]), 0.7))


def beyond(offsets: Array, half: complex) -> Array:
    """How far points lie outside a box that reaches `half` each way from the origin."""
    return np.hypot(np.maximum(abs(offsets.real) - half.real, 0), np.maximum(abs(offsets.imag) - half.imag, 0))
