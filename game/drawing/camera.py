"""Small square frames of a game in progress, for agents that learn from pixels."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
import pygame

from ..acts import Role
from ..compiled import Array
from ..maps import MapPair
from .lines import draw_line, draw_ring
from .page import draw_page
from .style import BACKDROP, MISS, PEN, TEXT, WHITE, font


@lru_cache(maxsize=16)
def marker(rank: int, radius: float) -> pygame.Surface:
    """A numbered ring, `radius` pixels wide."""
    reach = int(radius) + 6
    picture = pygame.Surface((2 * reach, 2 * reach), pygame.SRCALPHA)
    draw_ring(picture, complex(reach, reach) / 4, radius / 4, 4, MISS)
    picture.blit(font(9, True).render(f" {rank} ", True, WHITE, MISS), (0, 0))
    return picture


class Camera:
    """The role's page on the left, and the partner's last words on the right. The page is drawn once a map."""

    def __init__(self, role: Role, side: int) -> None:
        self.role, self.side = role, side
        self.subject: Hashable = None

    def point_at(self, subject: Hashable, pair: Callable[[], MapPair]) -> None:
        if subject != self.subject:
            self.subject, self.pair, self.drawn = subject, pair(), np.zeros(0, complex)
            self.scale = self.side / max(self.pair.size)
            self.clean = pygame.Surface((self.side, self.side), depth=32)
            self.clean.fill(BACKDROP)
            self.clean.blit(draw_page(self.pair, self.role, self.scale), (0, 0))
            self.page = self.clean.copy()

    def shoot(self, marked: list[Array], line: Array | None, words: str) -> Array:
        """A new array of rows of RGB pixels. Each group of `marked` points gets rings with its number."""
        if line is not None and not np.array_equal(line, self.drawn):
            if not np.array_equal(line[: len(self.drawn)], self.drawn):
                self.page, self.drawn = self.clean.copy(), line[:0]
            draw_line(self.page, line[max(0, len(self.drawn) - 1) :], self.scale, PEN)
            self.drawn = line.copy()
        frame, left = self.page.copy(), round(self.pair.size[0] * self.scale) + 3
        for rank, spots in enumerate(marked):
            ring = marker(rank, 1.25 * self.pair.radius * self.scale)
            frame.fblits((ring, ring.get_rect(center=(at.real, at.imag))) for at in (spots * self.scale).tolist())
        frame.blit(font(11).render(words, True, TEXT, wraplength=self.side - left - 2), (left, 4))
        return np.frombuffer(bytearray(pygame.image.tobytes(frame, "RGB")), np.uint8).reshape(self.side, self.side, 3)
