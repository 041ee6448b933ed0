"""The colours of every picture."""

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


def blend(colour: RGB, other: RGB, share: float) -> RGB:
    """`colour` with a `share` of the `other` mixed in."""
    red, green, blue, _ = pygame.Color(colour).lerp(other, share)
    return red, green, blue
