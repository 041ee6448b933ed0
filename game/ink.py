"""The outlines of ink blots. The generator only marks landmarks as inked; a picture or a file needs shapes."""

import numpy as np
from contourpy import contour_generator

from .compiled import Array

STEP = 0.5  # units between samples of the ink's depth


def blots(size: complex, radius: float, inked: Array, clear: Array) -> list[Array]:
    """Polygons that cover the `inked` landmarks and stay off the `clear` points."""
    if not len(inked):
        return []
    xs, ys = np.arange(0, size.real + STEP / 2, STEP), np.arange(0, size.imag + STEP / 2, STEP)
    page = (xs[None, :] + 1j * ys[:, None]).astype(np.complex64)

    def soft_distance(points: Array, softness: float) -> Array:
        distances = np.abs(page[..., None] - points.astype(np.complex64))
        return -softness * np.log(np.exp(-distances / softness).sum(axis=-1) + 1e-30)

    rng = np.random.default_rng(int(abs(inked.sum()) * 100))
    ripples = np.zeros(page.shape)
    for wavelength in np.geomspace(2.2, 16, 14):
        wave = np.exp(2j * np.pi * rng.random()) * 2 * np.pi / wavelength
        ripples += 0.035 * wavelength * np.sin((page * wave).real + 2 * np.pi * rng.random())
    spread = 2.05 * radius + 0.75 * ripples - soft_distance(inked, 1.8)
    to_inked, to_clear = soft_distance(inked, 0.5), soft_distance(clear, 0.5)
    held_back = np.minimum((to_clear - to_inked) / 2 + 0.6 * np.maximum(0, to_inked - radius), to_clear - radius)
    depth = -0.3 * np.logaddexp(-spread / 0.3, -held_back / 0.3)
    depth = np.maximum(depth, 1.02 * radius - to_inked)
    polygons = []
    for points, offsets in zip(*contour_generator(xs, ys, depth, fill_type="OuterOffset").filled(0, 99), strict=True):
        outer, *holes = np.split(np.round(points, 2).view(complex).ravel(), offsets[1:-1])
        # A hole joins its blot by a cut of no width, so that one polygon can hold both.
        polygons.append(np.concatenate([outer, *(np.append(hole, outer[0]) for hole in holes)]))
    return polygons
