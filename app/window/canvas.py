"""Drawing on the window. Screens are laid out on 1280 by 720 points, and drawn at the window's real scale."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pygame

from ...game.drawing.style import BACKDROP, RGB, ROUTE, TEXT, WHITE, blend
from ...game.drawing.typeface import font

type Box = tuple[float, float, float, float]  # left, top, width and height, in points
WIDTH, HEIGHT = 1280, 720
LEAST_UNIT = 0.4  # a smaller window is cropped: widgets cannot shrink to nothing
EDGE = blend(BACKDROP, ROUTE, 0.16)


@lru_cache(maxsize=256)
def lettering(text: str, pixels: int, colour: RGB, bold: bool, wrap: int) -> pygame.Surface:
    """Text as a picture. Small letters are set large and shrunk, or rounding spaces them unevenly."""
    fine = 2 if pixels < 30 else 1
    picture = font(fine * pixels, bold).render(text[:1000], True, colour, None, fine * wrap)
    picture.scroll(0, fine * pixels // 14, pygame.SCROLL_ERASE)  # Lato's lines sit high in their boxes
    return pygame.transform.smoothscale(picture, (-(-picture.width // fine), -(-picture.height // fine)))


@lru_cache(maxsize=128)
def plate(size: tuple[int, int], colour: RGB, radius: int) -> pygame.Surface:
    """A rectangle with smooth round corners."""
    radius = min(radius, min(size) // 2)
    disc = pygame.Surface((8 * radius, 8 * radius), pygame.SRCALPHA)
    disc.fill((*colour, 0))
    pygame.draw.circle(disc, colour, (4 * radius, 4 * radius), 4 * radius)
    disc, surface = pygame.transform.smoothscale_by(disc, 0.25), pygame.Surface(size, pygame.SRCALPHA)
    area = surface.get_rect()
    surface.fblits((disc, disc.get_rect(**{each: getattr(area, each)})) for each in CORNERS)
    surface.fill(colour, area.inflate(-2 * radius, 0))
    surface.fill(colour, area.inflate(0, -2 * radius))
    return surface


CORNERS = "topleft", "topright", "bottomleft", "bottomright"


class Canvas:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface, self.unit = surface, max(LEAST_UNIT, min(surface.width / WIDTH, surface.height / HEIGHT))
        self.origin = (pygame.Vector2(surface.size) - pygame.Vector2(WIDTH, HEIGHT) * self.unit) / 2

    def pixels(self, points: float) -> int:
        return max(1, round(points * self.unit))

    def at(self, x: float, y: float) -> pygame.Vector2:
        return self.origin + pygame.Vector2(x, y) * self.unit

    def locate(self, pixel: Sequence[float] | pygame.Vector2) -> pygame.Vector2:
        """The inverse of `at`."""
        return (pygame.Vector2(pixel) - self.origin) / self.unit

    def rect(self, box: Box) -> pygame.Rect:
        return pygame.Rect(self.at(*box[:2]), (self.pixels(box[2]), self.pixels(box[3])))

    def text(self, text: str, size: float, colour: RGB = TEXT, bold: bool = False, width: float = 0) -> pygame.Surface:
        return lettering(text, self.pixels(size), colour, bold, round(width * self.unit))

    def put(self, picture: pygame.Surface, x: float, y: float, anchor: str = "topleft") -> float:
        """Draw a picture at a point, and return its height in points."""
        self.surface.blit(picture, picture.get_rect(**{anchor: self.at(x, y)}))
        return picture.height / self.unit

    def write(
        self, text: str, x: float, y: float, size: float, colour: RGB = TEXT, anchor: str = "topleft", **style: Any
    ) -> float:
        """Draw text at a point, and return its height in points. It may be `bold`, and wrapped to a `width`."""
        return self.put(self.text(text, size, colour, **style), x, y, anchor)

    def plate(self, box: Box, colour: RGB = WHITE, radius: float = 10) -> None:
        area = self.rect(box)
        self.surface.blit(plate(area.size, colour, self.pixels(radius)), area)

    def card(self, box: Box) -> None:
        left, top, width, height = box
        self.plate((left - 1, top - 1, width + 2, height + 3), EDGE, 11)
        self.plate(box)

    def fit(self, size: tuple[float, float], box: Box) -> tuple[pygame.Rect, float]:
        """Where a page of that size goes in a box, and its scale in pixels a unit."""
        room = self.rect(box)
        scale = max(0.1, min(room.width / size[0], room.height / size[1]))
        return pygame.Rect(0, 0, round(size[0] * scale), round(size[1] * scale)).move_to(center=room.center), scale

    def page(self, picture: pygame.Surface, area: pygame.Rect) -> None:
        rim = self.pixels(1.5)
        pygame.draw.rect(self.surface, EDGE, area.inflate(2 * rim, 3 * rim).move(0, rim // 2), border_radius=2 * rim)
        self.surface.blit(picture, area)
