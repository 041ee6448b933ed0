"""Small square frames of a game in progress, for agents that learn from pixels."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
import pygame

from ..arrays.geometry import to_pairs
from ..arrays.structs import Array
from ..maps import MapPair
from ..settings import Role
from .lines import draw_ring
from .page import draw_page
from .style import BACKDROP, MISS, PEN, TEXT, WHITE
from .typeface import font


@lru_cache(maxsize=16)
def marker(rank: int, radius: float) -> pygame.Surface:
    """A numbered ring, `radius` pixels wide."""
    reach = int(radius) + 6
    picture = pygame.Surface((2 * reach, 2 * reach), pygame.SRCALPHA)
    draw_ring(picture, complex(reach, reach) / 4, radius / 4, 4, MISS)
    picture.blit(font(9, True).render(f" {rank} ", True, WHITE, MISS), (0, 0))
    return picture


@lru_cache(maxsize=512)
def word(text: str) -> pygame.Surface:
    """A word as a picture in a frame's own pixel format, so that placing it is a plain copy."""
    picture = font(11).render(f"{text} ", True, TEXT, BACKDROP)
    return surface_on(pygame.surfarray.array3d(picture).swapaxes(0, 1).copy())


def surface_on(pixels: Array) -> pygame.Surface:
    """A surface that draws straight into the array, which saves converting each frame."""
    return pygame.image.frombuffer(pixels.data, pixels.shape[1::-1], "RGB")


class Camera:
    """The role's page on the left, and the partner's last words on the right. The page is drawn once a map."""

    def __init__(self, role: Role, side: int) -> None:
        self.role, self.side = role, side
        self.subject: Hashable = None

    def point_at(self, subject: Hashable, pair: Callable[[], MapPair]) -> None:
        if subject != self.subject:
            self.subject, self.pair, self.drawn = subject, pair(), np.zeros(0, complex)
            self.scale, self.page = self.side / max(self.pair.size), np.empty((self.side, self.side, 3), np.uint8)
            surface = surface_on(self.page)
            surface.fill(BACKDROP)
            surface.blit(draw_page(self.pair, self.role, self.scale), (0, 0))
            self.clean = self.page.copy()

    def shoot(self, marked: list[list[complex]], line: Array | None, words: str) -> Array:
        """A new array of rows of RGB pixels. Each group of `marked` points gets rings with its number."""
        if line is not None:
            if line[: len(self.drawn)].tobytes() != self.drawn.tobytes():  # undone, or the same map begun again
                self.page, self.drawn = self.clean.copy(), line[:0]
            if len(new := line[max(0, len(self.drawn) - 1) :]) > 1:
                pygame.draw.lines(surface_on(self.page), PEN, False, to_pairs(new * self.scale), 2)
            self.drawn = line.copy()
        frame = surface_on(pixels := self.page.copy())
        for rank, spots in enumerate(marked):
            ring = marker(rank, 1.25 * self.pair.radius * self.scale)
            for at in spots:
                frame.blit(ring, (at.real * self.scale - ring.width // 2, at.imag * self.scale - ring.width // 2))
        left = round(self.pair.size[0] * self.scale) + 3
        x, y = left, 4
        for picture in map(word, words.split()):
            if x + picture.width > self.side and x > left:
                x, y = left, y + picture.height
            x = frame.blit(picture, (x, y)).right
        return pixels
