"""The paper of a page, and the ink spilt on it."""

from functools import lru_cache

import numpy as np
import pygame

from ..arrays.geometry import to_pairs
from ..arrays.structs import Array
from .lines import stamp
from .outlines import spaced
from .style import INK, PAPER, RGB, blend

AGED = (226, 204, 160)
WASH = (66, 88, 132)  # ink where it has dried thin
SQUARES = 13  # of the faint grid, across the shorter side
COARSE = 96  # pixels along the longer side of a soft texture, before it is stretched over the page


def coarse_size(size: tuple[int, int]) -> tuple[int, int]:
    return max(2, COARSE * size[0] // max(size)), max(2, COARSE * size[1] // max(size))


@lru_cache(maxsize=4)
def clouds(size: tuple[int, int]) -> Array:
    """Soft noise, mostly from 0 to 1."""
    noise = np.fft.rfft2(np.random.default_rng(3).normal(size=size))
    frequency = np.hypot(np.fft.fftfreq(size[0])[:, None], np.fft.rfftfreq(size[1]))
    field = np.fft.irfft2(noise / (frequency + 0.02) ** 2, size)
    return 0.5 + 0.2 * (field - field.mean()) / field.std()


def shaded(colour: RGB, other: RGB, shares: Array, size: tuple[int, int]) -> pygame.Surface:
    """A coarse blend of two colours, stretched to `size`."""
    small = pygame.Surface(shares.shape, pygame.SRCALPHA)
    small.fill(colour)
    pygame.surfarray.pixels3d(small)[:] = colour + np.clip(shares, 0, 1)[..., None] * np.subtract(other, colour)
    return pygame.transform.smoothscale(small, size)


@lru_cache(maxsize=2)
def blank(size: tuple[int, int]) -> pygame.Surface:
    """Mottled paper that darkens towards its edges, with a faint grid. It is shared."""
    mottle = clouds(coarse_size(size))
    x, y = (np.linspace(-1, 1, count) for count in mottle.shape)
    page = pygame.Surface(size, depth=32)
    page.blit(shaded(PAPER, AGED, 0.16 * mottle + 0.26 * (x[:, None] ** 8 + y**8) - 0.04, size))
    square, faint = max(1, min(size) / SQUARES), blend((255, 255, 255), AGED, min(0.16, min(size) / 3000))
    for across in np.arange(square, size[0] - 1, square):
        page.fill(faint, (across, 0, 1, size[1]), pygame.BLEND_RGB_MULT)
    for down in np.arange(square, size[1] - 1, square):
        page.fill(faint, (0, down, size[0], 1), pygame.BLEND_RGB_MULT)
    return page


def spatter(blot: Array, spots: Array, radius: float) -> list[Array]:
    """Places for large, middling and small drops round a blot, clear of the landmarks at `spots`."""
    rng = np.random.default_rng(len(blot))
    shore = spaced(blot, 2.2)
    drops = shore + rng.normal(0, 1.3, (len(shore), 2)).view(complex).ravel()
    drops = drops[np.abs(drops[:, None] - spots).min(axis=1) > radius + 0.6]
    return np.split(rng.permutation(drops), [len(drops) // 8, len(drops) // 2])


def spill(page: pygame.Surface, blots: list[Array], spots: Array, radius: float, scale: float) -> None:
    """Ink that is darkest at its rim, where it pools as it dries."""
    solid = (255, 255, 255)
    stencil = pygame.Surface(page.size, pygame.SRCALPHA)
    stencil.fill((*solid, 0))
    width, height = page.size
    for blot in blots:
        # A file's blot may run any distance off the page, and drawing it all could take for ever.
        blot = np.clip(blot.real * scale, -width, 2 * width) + 1j * np.clip(blot.imag * scale, -height, 2 * height)
        shore = np.append(blot, blot[0])
        pygame.draw.polygon(stencil, solid, to_pairs(blot))
        stamp(stencil, spaced(shore, 0.8), 1.2, solid)
        for drops, size in zip(spatter(shore / scale, spots, radius), (0.42, 0.22, 0.12), strict=True):
            stamp(stencil, drops * scale, size * scale, solid)
    coarse = coarse_size(page.size)
    depth = pygame.surfarray.array_alpha(pygame.transform.box_blur(pygame.transform.scale(stencil, coarse), 2)) / 255
    ink = shaded(blend(INK, (0, 0, 0), 0.15), WASH, depth**3 * (0.1 + 0.8 * clouds(coarse)), page.size)
    stencil.blit(ink, special_flags=pygame.BLEND_RGBA_MULT)
    page.blit(stencil)
