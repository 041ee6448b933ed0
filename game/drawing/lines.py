"""Smooth lines, made by stamping a soft-edged dot along them."""

from functools import lru_cache

import numpy as np
import pygame

from ..arrays.structs import Array
from .outlines import cut_corners, ring, spaced
from .style import RGB

WIDTH = 0.45  # units
ROUNDING = 1.2  # units cut from a corner, at most: the picture must show the line that was scored
DASH = 1.7  # units from one dash to the next
PHASES = 4  # places for a dot within one pixel, each way


@lru_cache(maxsize=32)
def dots(colour: RGB, radius: float) -> list[pygame.Surface]:
    """A dot at each offset within a pixel, in reading order."""
    reach = int(radius) + 2
    pixels = np.arange(-reach, reach + 1)
    stamps = []
    for down, across in np.ndindex(PHASES, PHASES):
        distances = np.hypot(pixels[:, None] - across / PHASES, pixels[None, :] - down / PHASES)
        stamp = pygame.Surface(distances.shape, pygame.SRCALPHA)
        stamp.fill(colour)
        pygame.surfarray.pixels_alpha(stamp)[:] = 255 * np.clip(radius + 0.5 - distances, 0, 1)
        stamps.append(stamp)
    return stamps


def stamp(layer: pygame.Surface, points: Array, radius: float, colour: RGB, flags: int = pygame.BLEND_RGBA_MAX) -> None:
    """Dots, in pixels. Where they overlap on a clear layer the strongest wins, so that edges stay soft."""
    stamps = dots(colour, round(radius, 1))
    corners = points - (0.5 + stamps[0].width // 2) * (1 + 1j)
    (x, across), (y, down) = (np.divmod(np.rint(PHASES * v).astype(int), PHASES) for v in (corners.real, corners.imag))
    chosen = map(stamps.__getitem__, (PHASES * down + across).tolist())
    layer.fblits(zip(chosen, zip(x.tolist(), y.tolist(), strict=True), strict=True), flags)


def draw_line(
    surface: pygame.Surface, points: Array, scale: float, colour: RGB, width: float = WIDTH, dashed: bool = False
) -> None:
    """A line through `points`, with round ends. They and the `width` are in units, of `scale` pixels each."""
    points = np.asarray(points, complex)
    if not len(points):
        return
    radius = max(0.6, width * scale / 2)
    step = 0.7 * radius**0.5  # the edge dips by under a tenth of a pixel between dots
    points = spaced(cut_corners(points[np.append(True, np.diff(points) != 0)], ROUNDING) * scale, step)
    if dashed:
        points = points[np.arange(len(points)) * step / scale % DASH < DASH / 2]
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    area = pygame.Rect(low.real, low.imag, (high - low).real, (high - low).imag)
    area = area.inflate(2 * radius + 8, 2 * radius + 8).clip(surface.get_rect())
    layer = pygame.Surface(area.size, pygame.SRCALPHA)
    stamp(layer, points - complex(*area.topleft), radius, (colour[0], colour[1], colour[2]))
    surface.blit(layer, area)


def draw_dot(surface: pygame.Surface, at: complex, scale: float, colour: RGB, width: float) -> None:
    stamp(surface, np.array([at * scale]), width * scale / 2, colour, flags=0)


def draw_ring(
    surface: pygame.Surface, at: complex, radius: float, scale: float, colour: RGB, width: float = 0.3
) -> None:
    """A circle round a landmark, in units."""
    circle = at + radius * ring(48)
    draw_line(surface, np.append(circle, circle[0]), scale, colour, width)
