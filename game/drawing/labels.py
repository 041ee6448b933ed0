"""Words on a page: the START and STOP badges, and the names of landmarks."""

import textwrap
from functools import lru_cache

import numpy as np
import pygame

from ..compiled import Array
from .lines import draw_line
from .outlines import ring
from .style import PAPER, RGB, TEXT, WHITE, font

LETTERS = 1.75  # units of height


@lru_cache(maxsize=128)
def tag(text: str, pixels: int, colour: RGB, ground: RGB) -> pygame.Surface:
    """Centred lines of text on a rounded plate. It is shared."""
    fine = 3 if pixels < 30 else 1
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    rows = [font(fine * pixels, True).render(row, True, colour) for row in textwrap.wrap(printable, 13)]
    pitch, margin = round(1.1 * fine * pixels), round(0.2 * fine * pixels)
    width = max((row.width for row in rows), default=0) + 5 * margin
    plate = pygame.Surface((width + fine, pitch * len(rows) + 2 * margin + fine), pygame.SRCALPHA)
    plate.fill((*ground, 0))
    pygame.draw.rect(plate, ground, plate.get_rect(), border_radius=3 * margin)
    for i, row in enumerate(rows):
        plate.blit(row, row.get_rect(center=(plate.width / 2, margin + (i + 0.5) * pitch)))
    return pygame.transform.smoothscale_by(plate, 1 / fine)


def place(page: pygame.Surface, picture: pygame.Surface, at: complex, scale: float) -> None:
    """Centre a picture on a point, or as near to it as stays on the page."""
    page.blit(picture, picture.get_rect(center=(round(at.real * scale), round(at.imag * scale))).clamp(page.get_rect()))


def draw_name(page: pygame.Surface, name: str, at: complex, radius: float, scale: float) -> None:
    """Under the landmark's marker, on a plate that keeps it readable over ink."""
    label = tag(name, max(5, round(min(LETTERS, 0.6 * radius) * scale)), TEXT, PAPER)
    place(page, label, at + 1j * (0.36 * radius + label.height / scale / 2), scale)


def draw_badge(page: pygame.Surface, text: str, at: complex, scale: float, colour: RGB, busy: Array) -> None:
    """A dot, and a word on whichever side of it is furthest from the `busy` points."""
    label = tag(text, max(5, round(LETTERS * scale)), WHITE, colour)
    half, size = complex(*label.size) / scale / 2, complex(*page.size) / scale

    def gaps(offsets: Array) -> Array:
        """From the label's edge to points that lie at these offsets from its middle."""
        return np.hypot(np.maximum(abs(offsets.real) - half.real, 0), np.maximum(abs(offsets.imag) - half.imag, 0))

    ways = ring(16) / np.maximum(abs(ring(16).real), abs(ring(16).imag))
    choices = at + ways.real * (half.real + 1.3) + 1j * ways.imag * (half.imag + 1.3)
    on_page = (abs(choices.real - size.real / 2) < size.real / 2 - half.real) & (
        abs(choices.imag - size.imag / 2) < size.imag / 2 - half.imag
    )
    room = gaps(choices[:, None] - busy)
    crowding = np.exp(-2 * room).sum(axis=1) + 0.3 * gaps(choices - at) + 0.02 * abs(choices - at) + 1000 * ~on_page
    place(page, label, choices[crowding.argmin()], scale)
    for paint, width in ((PAPER, 2.3), (colour, 1.8), (WHITE, 0.7)):
        draw_line(page, np.array([at]), scale, paint, width)
