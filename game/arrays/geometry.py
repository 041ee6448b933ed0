"""Plane geometry. A point is x + yj, and y grows downward."""

import math

import numpy as np

from .jit import helper, kernel
from .structs import Array

# Headings, sides and places share these codes; 0 is "not said". 6 to 9 are diagonals, and the rest point nowhere.
UP, DOWN, LEFT, RIGHT, BETWEEN = range(1, 6)
COMPASS = np.array([0, -1j, 1j, -1, 1, 0, *np.array([-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j]) / math.sqrt(2), *[0] * 16])


@helper
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@helper
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@helper
def square(a: complex) -> float:
    return a.real * a.real + a.imag * a.imag


@helper
def length(a: complex) -> float:
    return math.sqrt(a.real * a.real + a.imag * a.imag)


@helper
def scaled(a: complex, factor: float) -> complex:
    return complex(a.real * factor, a.imag * factor)


@helper
def unit(a: complex) -> complex:
    return scaled(a, 1 / (length(a) + 1e-12))


@helper
def normal(a: complex) -> complex:
    return complex(-a.imag, a.real)


@helper
def snap(a: complex) -> complex:
    """Round a point to hundredths, so that files hold short numbers and read back exactly."""
    return complex(np.rint(a.real * 100) / 100, np.rint(a.imag * 100) / 100)


@helper
def bearing(a: complex) -> int:
    """The nearest of the four directions."""
    if abs(a.real) > abs(a.imag):
        return RIGHT if a.real > 0 else LEFT
    return DOWN if a.imag > 0 else UP


@helper
def foot(point: complex, a: complex, b: complex) -> complex:
    """The point of the segment from a to b that is nearest to `point`."""
    share = dot(point - a, b - a) / (square(b - a) + 1e-12)
    return a + scaled(b - a, min(1.0, max(0.0, share)))


@helper
def crosses(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Whether the segment from a to b passes through the one from c to d."""
    if (cross(d - c, a - c) > 0) == (cross(d - c, b - c) > 0):
        return False
    return cross(b - a, c - a) * cross(b - a, d - a) <= 0


@kernel
def inside(point: complex, polygon: Array) -> bool:
    odd = False
    for i in range(len(polygon)):
        a, b = polygon[i - 1], polygon[i]
        if (a.imag > point.imag) != (b.imag > point.imag):
            odd ^= (cross(b - a, point - a) > 0) == (b.imag > a.imag)
    return odd


def to_points(pairs: object) -> Array:
    """[[x, y], ...] as complex numbers."""
    return np.array(pairs, float).reshape(-1, 2).view(complex).ravel()


def to_pairs(points: object) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in np.asarray(points, complex).tolist()]


def distances_along(line: Array) -> Array:
    return np.append(0, np.abs(np.diff(line)).cumsum())


def resampled(line: Array, points: int, values: Array | None = None) -> Array:
    """The line at that many evenly spaced points; or `values`, one for each of its old points, at the new ones."""
    along = distances_along(line)
    return np.interp(np.linspace(0, along[-1], points), along, line if values is None else values)
