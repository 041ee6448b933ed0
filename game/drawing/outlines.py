"""Outlines as arrays of points: the words in which landmarks and lines are drawn."""

import numpy as np

from ..arrays.geometry import distances_along
from ..arrays.structs import Array


def path(text: str) -> Array:
    """Points written as "x,y x,y ...". One that ends in "!" is doubled, which keeps it sharp in a curve."""
    points = []
    for word in text.split():
        x, y = word.rstrip("!").split(",")
        points += [complex(float(x), float(y))] * (2 if word.endswith("!") else 1)
    return np.array(points)


def spaced(points: Array, step: float) -> Array:
    """Points at even steps along a line, with both its ends."""
    along = distances_along(points)
    return np.interp(np.append(np.arange(0, along[-1], step), along[-1]), along, points)


def cut_corners(points: Array, most: float = np.inf, times: int = 3) -> Array:
    """Round an open line by Chaikin's method, starting at `most` so far from each corner. Its ends stay."""
    for _ in range(times):
        steps = np.diff(points)
        cuts = steps * np.minimum(0.25, most / (np.abs(steps) + 1e-12))
        inner = np.column_stack([points[:-1] + cuts, points[1:] - cuts]).ravel()
        points, most = np.concatenate([points[:1], inner[1:-1], points[-1:]]), most / 2
    return points


def rounded(corners: Array, most: float = np.inf) -> Array:
    """A closed outline with its corners cut."""
    seam = (corners[0] + corners[-1]) / 2
    return cut_corners(np.concatenate([[seam], corners, [seam]]), most)


def curve(text: str) -> Array:
    return cut_corners(path(text))


def blob(text: str) -> Array:
    return rounded(path(text))


def flipped(points: Array) -> Array:
    return -points.conj()


def mirrored(text: str) -> Array:
    """A symmetric outline from its right half."""
    half = path(text)
    return np.concatenate([half, flipped(half)[::-1]])


def ring(count: int) -> Array:
    """Points evenly round the unit circle, the first at the top."""
    return -1j * np.exp(2j * np.pi * np.arange(count) / count)


def oval(x: float, y: float, across: float, down: float | None = None) -> Array:
    circle = ring(32 if across > 15 else 14)
    return x + across * circle.real + 1j * (y + (down or across) * circle.imag)


def box(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])


def arch(x: float, top: float, half: float, bottom: float) -> Array:
    """A door or a window with a round top."""
    crown = x + 1j * (top + half) - half * np.exp(1j * np.linspace(0, np.pi, 9))
    return np.append(crown, [x + half + 1j * bottom, x - half + 1j * bottom])
