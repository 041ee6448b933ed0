"""The colours and the type of every picture."""

from functools import lru_cache
from pathlib import Path

import pygame

type RGB = tuple[int, int, int]

PAPER = (250, 244, 229)
INK = (42, 54, 86)
ROUTE = (74, 54, 44)
PEN = (236, 64, 140)  # like no landmark's colour, and plain on both paper and ink
HIT = (16, 128, 104)
MISS = (206, 44, 36)
TEXT = (48, 42, 42)
MUTED = (116, 106, 96)
BACKDROP = (228, 219, 201)
WHITE = (255, 253, 247)

# They differ in lightness as well as hue, so that they stay apart with red-green colour blindness.
COLOURS: dict[str, RGB] = {
    "red": (208, 30, 34),
    "orange": (247, 138, 24),
    "yellow": (255, 228, 64),
    "green": (28, 160, 104),
    "blue": (72, 164, 248),
    "purple": (116, 48, 168),
}

FONTS = Path(__file__).parent / "fonts"


def blend(colour: RGB, other: RGB, share: float) -> RGB:
    """`colour` with a `share` of the `other` mixed in."""
    red, green, blue, _ = pygame.Color(colour).lerp(other, share)
    return red, green, blue


def font(pixels: int, bold: bool = False) -> pygame.Font:
    if not pygame.font.get_init():
        pygame.font.init()
        open_font.cache_clear()
    return open_font(max(1, pixels), bold)


@lru_cache(maxsize=32)
def open_font(pixels: int, bold: bool) -> pygame.Font:
    # Fonts die with pygame.quit(), which also forgets what it was asked to call.
    if not open_font.cache_info().currsize:
        pygame.register_quit(open_font.cache_clear)
    return pygame.Font(FONTS / f"Lato-{'Bold' if bold else 'Regular'}.ttf", pixels)
