"""The outlines of ink blots. The generator only marks landmarks as inked; a picture or a file needs shapes."""

import numpy as np
from contourpy import contour_generator

from ..arrays.structs import Array

FINE = 0.4  # units between samples of the ink's depth, for a page that fills a screen
WAVELENGTHS = np.geomspace(2.2, 16, 24)  # of the ripples in a blot's edge


def blots(size: complex, radius: float, inked: Array, clear: Array, step: float) -> list[Array]:
    """Polygons that cover the `inked` landmarks and stay off the `clear` points, traced on a grid of that `step`."""
    if not len(inked):
        return []
    xs, ys = (np.linspace(0, extent, round(extent / step) + 1) for extent in (size.real, size.imag))
    rng = np.random.default_rng(int(abs(inked.sum()) * 100))

    # Bells and waves both split into a factor for x and one for y, so a sum of them is one product of matrices.
    def soft_distance(points: Array, softness: float) -> Array:
        across, down = (
            np.exp(-np.minimum(((axis - at[:, None]) / softness) ** 2, 300))
            for axis, at in ((xs, points.real), (ys, points.imag))
        )
        return softness * np.sqrt(np.maximum(0, -np.log(down.T @ across + 1e-300))).astype(np.float32)

    waves, phases = np.exp(2j * np.pi * rng.random((2, len(WAVELENGTHS), 1)))
    waves *= 2 * np.pi / WAVELENGTHS[:, None]
    ripples = ((0.018 * WAVELENGTHS * (phases * np.exp(1j * waves.imag * ys)).T) @ np.exp(1j * waves.real * xs)).real
    pool = 1.75 * radius + ripples.astype(np.float32) - soft_distance(inked, 1.5 * radius)
    spread = soft_maximum(pool, 0.1 * radius - soft_distance(splashes(inked, radius, rng), 0.22 * radius), 0.5)
    to_inked, to_clear = soft_distance(inked, 0.6 * radius), soft_distance(clear, 0.6 * radius)
    # The ink leaves a clear landmark some room, except where an inked one needs it.
    held_back = to_clear - radius - np.clip(0.45 * (to_inked - 1.1 * radius), 0, 0.4 * radius)
    depth = np.maximum(-soft_maximum(-spread, -held_back, 0.3), 1.02 * radius - to_inked)
    polygons = []
    for points, offsets in zip(*contour_generator(xs, ys, depth, fill_type="OuterOffset").filled(0, 99), strict=True):
        outer, *holes = np.split(np.round(points, 2).view(complex).ravel(), offsets[1:-1])
        polygons.append(join(outer, holes))
    return polygons


def soft_maximum(a: Array, b: Array, softness: float) -> Array:
    return (a + b + np.sqrt((a - b) ** 2 + 4 * softness**2)) / 2


def splashes(inked: Array, radius: float, rng: np.random.Generator) -> Array:
    """Points along streaks that fly out from each landmark. They bunch at the tip, which swells into a drop."""
    shape = (len(inked), 3, 1)
    streaks = radius * rng.uniform(2.1, 3.0, shape) * np.exp(2j * np.pi * rng.random(shape))
    return (inked[:, None, None] + streaks * np.array([0.58, 0.62, 0.68, 0.77, 0.88, 1, 1, 1])).ravel()


def join(outer: Array, holes: list[Array]) -> Array:
    """One polygon for a blot and its holes, linked by cuts of no width. The shortest cut never crosses paper."""
    while holes:
        gaps = [np.abs(outer[:, None] - hole[:-1]) for hole in holes]
        nearest = int(np.argmin([gap.min() for gap in gaps]))
        i, j = np.unravel_index(gaps[nearest].argmin(), gaps[nearest].shape)
        hole = holes.pop(nearest)
        outer = np.concatenate([outer[: i + 1], hole[j:-1], hole[: j + 1], outer[i:]])
    return outer
