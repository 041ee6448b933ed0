"""Comparing lines by dynamic time warping, and the one line that is closest to many (Petitjean et al. 2011)."""

import numpy as np

from ...game.arrays.geometry import length, resampled, scaled
from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array

POINTS = 100


@kernel
def warp(line: Array, other: Array, totals: Array) -> float:
    """The least total distance between points that are paired in order. `totals` has a spare first row and column."""
    for i in range(len(line) + 1):
        for j in range(len(other) + 1):
            if i and j:
                before = min(totals[i - 1, j - 1], totals[i - 1, j], totals[i, j - 1])
                totals[i, j] = before + length(line[i - 1] - other[j - 1])
            else:
                totals[i, j] = np.inf if i + j else 0.0
    return totals[len(line), len(other)]


@kernel
def attract(line: Array, others: Array, totals: Array, sums: Array, pulls: Array) -> None:
    """Add up the points that are paired with each of the line's. Far ones pull less, as for a median."""
    for other in others:
        warp(line, other, totals)
        i, j = len(line), len(other)
        while i and j:
            pull = 1 / (3 + length(line[i - 1] - other[j - 1]))
            sums[i - 1] += scaled(other[j - 1], pull)
            pulls[i - 1] += pull
            both, back, aside = totals[i - 1, j - 1], totals[i - 1, j], totals[i, j - 1]
            i, j = i - (min(both, back) <= aside), j - (min(both, aside) <= back)


def route_distance(drawn: Array, route: Array) -> float:
    """The mean distance between two lines, resampled evenly and aligned by dynamic time warping."""
    return warp(resampled(drawn, POINTS), resampled(route, POINTS), np.empty((POINTS + 1, POINTS + 1))) / POINTS


def consensus(lines: list[Array], rounds: int = 4) -> Array:
    """The line closest to all of them. They are aligned first, as a plain mean would cut their corners."""
    others = np.array([resampled(each, POINTS) for each in lines])
    line = others.mean(axis=0)
    for _ in range(rounds):
        sums, pulls = np.zeros(POINTS, complex), np.zeros(POINTS)
        attract(resampled(line, POINTS), others, np.empty((POINTS + 1, POINTS + 1)), sums, pulls)
        line = sums / pulls
    return line
