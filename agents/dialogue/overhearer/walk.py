"""A pen that walks a coarse grid, as a hidden Markov chain whose state is its cell and its direction.

Time goes in stages. In each the pen takes some steps, perhaps none, and then evidence weighs where it is.
"""

from typing import Annotated, NamedTuple

import numpy as np

from ....game.arrays.jit import helper, kernel
from ....game.arrays.rng import GOLDEN, Stream, mix, uniform
from ....game.arrays.structs import Array, Struct

SIZE, CELL, STEPS = 65 + 90j, 4.0, 9  # any page is scaled to this; the most steps in a stage
COLUMNS, ROWS = 18, 24  # with a border off the page
CELLS = SIZE / 2 + CELL * (np.arange(COLUMNS) - 8.5 + 1j * (np.arange(ROWS)[:, None] - 11.5)).ravel()
WAYS = np.exp(2j * np.pi * np.arange(8) / 8)
SHIFTS = (WAYS.real.round() + COLUMNS * WAYS.imag.round()).astype(np.int64)
ON_PAGE = (np.abs(CELLS.real - SIZE.real / 2) < SIZE.real / 2) & (np.abs(CELLS.imag - SIZE.imag / 2) < SIZE.imag / 2)
FIRST, INNER = COLUMNS + 1, len(CELLS) - 2 * (COLUMNS + 1)  # the cells from which every step stays in the arrays
LAG, OVERSAMPLING = 4, 6  # steps behind the pen at which its line starts to count; paths drawn for each one kept


class Walker(Struct):
    stream: Stream
    steps: int
    tangle: float  # how much it has gone beside its own line
    recent: Annotated[Array, int, LAG]
    weights: Annotated[Array, float, len(WAYS) + 1]
    free: Annotated[Array, float, len(CELLS)]


class Stages(NamedTuple):
    """The model's weights, each indexed first by stage."""

    stays: Array  # [direction]: the weight of taking no step
    steps: Array  # [n]: and of taking n + 1
    turns: Array  # [from, to]: the weight of each change of direction
    evidence: Array  # [direction, cell]


@helper
def add_scaled(target: Array, source: Array, factor: float) -> None:
    for i in range(np.uint64(len(target))):
        target[i] += factor * source[i]


@kernel
def look_ahead(stages: Stages, ground: Array, values: Array, landed: Array) -> float:
    """The backward algorithm. Returns the log of the scale that it has taken out of `values`.

    `values[stage, n]` is the weight of all that is to come, for a pen in each state that has taken n steps.
    """
    scale = 0.0
    for stage in range(len(stages.evidence) - 1, -1, -1):
        own, after = values[stage], values[stage + 1, 0]
        for n in range(STEPS, -1, -1):
            for way in range(8):
                weight = stages.steps[stage, n - 1] if n else stages.stays[stage, way]
                row, evidence, later = own[n, way], stages.evidence[stage, way], after[way]
                for i in range(np.uint64(len(row))):
                    row[i] = weight * evidence[i] * later[i]
            for to in range(8 if n < STEPS else 0):
                ahead, going = own[n + 1, to, FIRST + SHIFTS[to] :], ground[to, FIRST:]
                for i in range(np.uint64(INNER)):
                    landed[i] = ahead[i] * going[i]
                for way in range(8):
                    add_scaled(own[n, way, FIRST : FIRST + INNER], landed, stages.turns[stage, way, to])
        total = 0.0
        for way in range(8):
            for i in range(len(CELLS)):
                total += own[0, way, i]
        for way in range(8):
            for i in range(len(CELLS)):
                own[0, way, i] = own[0, way, i] / np.float32(total) + np.float32(1e-20)
        scale += np.log(total)
    return scale


@helper
def choose(stream: Stream, weights: Array) -> int:
    total = 0.0
    for weight in weights:
        total += weight
    left = uniform(stream) * total
    for i in range(len(weights)):
        left -= weights[i]
        if left < 0:
            return i
    return len(weights) - 1


@helper
def leave_trail(pen: Walker, cell: int, shun: float) -> None:
    """Note a step, and make the cells beside the line some steps back less likely to be entered."""
    behind = pen.recent[pen.steps % LAG]
    pen.recent[pen.steps % LAG] = cell
    pen.steps += 1
    if behind:
        pen.free[behind] = min(pen.free[behind], shun * shun)
        for shift in SHIFTS:
            pen.free[behind + shift] = min(pen.free[behind + shift], shun)


@kernel
def sample(stages: Stages, ground: Array, values: Array, start: int, shun: float, pens: Array, cells: Array) -> None:
    """Fill `cells[path, stage, step]` from the posterior. A pen that has stopped stays in its cell."""
    for i in range(len(cells)):
        pen, path, weights = pens[i], cells[i], pens[i].weights
        pen.stream.state = mix(GOLDEN, i)
        cell, way = start, choose(pen.stream, values[0, 0, :, start])
        for stage in range(len(path)):
            moving = True
            for n in range(STEPS):
                if moving:
                    for to in range(8):
                        ahead = values[stage, n + 1, to, cell + SHIFTS[to]] * pen.free[cell + SHIFTS[to]]
                        weights[to] = stages.turns[stage, way, to] * ground[to, cell] * ahead
                    here = stages.evidence[stage, way, cell] * values[stage + 1, 0, way, cell]
                    weights[8] = here * (stages.steps[stage, n - 1] if n else stages.stays[stage, way])
                    to = choose(pen.stream, weights)
                    moving = to < 8
                    if moving:
                        cell, way = cell + SHIFTS[to], to
                        pen.tangle -= np.log(pen.free[cell])
                        leave_trail(pen, cell, shun)
                path[stage, n] = cell


class Walk:
    """Likelihoods and sampled paths for a pen on the grid. `terrain` is the weight of stepping into each cell."""

    def __init__(self, start: complex, terrain: Array, stages: int) -> None:
        self.start = int(np.where(ON_PAGE, np.abs(CELLS - start), np.inf).argmin())
        ground = np.array([np.roll(terrain * ON_PAGE, -shift) for shift in SHIFTS])
        self.ground = (ON_PAGE * ground / (ground.mean(axis=0) + 1e-9) ** 0.5).astype(np.float32)
        self.values = np.ones((stages + 1, STEPS + 1, 8, len(CELLS)), np.float32)

    def log_likelihood(self, stages: Stages) -> float:
        scale = look_ahead(stages, self.ground, self.values, np.empty(INNER, np.float32))
        return scale + float(np.log(self.values[0, 0, :, self.start].sum()))

    def paths(self, stages: Stages, count: int, shun: float) -> Array:
        """Sample cells, by path, stage and step. A route keeps clear of itself, which no Markov chain can see to. So a
        pen steps beside its own line only `shun` times as readily, and the most tangled paths are thrown away."""
        self.log_likelihood(stages)
        pens = Walker.zeros(OVERSAMPLING * count)
        cells = np.empty((len(pens), len(stages.evidence), STEPS), np.int16)
        pens["free"] = 1
        sample(stages, self.ground, self.values, self.start, shun, pens, cells)
        # Many paths tie, and all of those are kept: a sort would pick among them differently on different processors.
        tangles = pens["tangle"].round(6) / (1 + pens["steps"]) ** 2
        return cells[tangles <= np.sort(tangles)[count - 1]]
