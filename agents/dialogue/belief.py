"""A belief about the route: a hidden Markov chain over the pen's cell and direction, on a grid.

Time goes in stages. In each the pen takes some steps, evidence weighs where it is, and it may pivot. The forward
algorithm keeps the belief up to date, and a route is traced back from the last stage, so evidence can change any of it.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array

WAYS = np.exp(2j * np.pi * np.arange(8) / 8)
STRIDES = np.where(np.arange(8) % 2, 2**0.5, 1)  # the length of a step each way, in cells
MOST_CELLS, HORIZON = 8000, 120  # on the grid; and the stages back to which a route can still change


class Grid:
    """The page in square cells, inside a border that the pen cannot enter."""

    def __init__(self, size: complex, cell: float, start: complex) -> None:
        self.cell = cell = max(cell, (size.real * size.imag / MOST_CELLS) ** 0.5)
        self.corner = complex(start.real % cell - cell, start.imag % cell - cell)  # so that START is a cell's centre
        self.shape = rows, columns = int(size.imag / cell) + 3, int(size.real / cell) + 3
        self.cells = (self.corner + cell * (np.arange(columns) + 1j * np.arange(rows)[:, None])).ravel()
        self.shifts = (WAYS.real.round() + columns * WAYS.imag.round()).astype(np.int64)
        inner = np.pad(np.ones((rows - 2, columns - 2), bool), 1).ravel()
        self.on_page = inner & (self.cells.real < size.real + 0.01) & (self.cells.imag < size.imag + 0.01)

    def locate(self, at: complex) -> tuple[int, int]:
        """The row and the column of a point."""
        return round((at - self.corner).imag / self.cell), round((at - self.corner).real / self.cell)

    def ground(self, terrain: Array) -> Array:
        """The weight of a step each way from each cell, which is that of the terrain that it enters."""
        return np.array([np.roll(terrain, -shift) for shift in self.shifts], np.float32)


class Place(NamedTuple):
    """Where the pen is at the end of a stage, before it pivots."""

    stage: int
    way: int
    cell: int


type Route = list[
    tuple[Place, list[int]]
]  # for each stage on it, the place where it ends and the cells that lead there


@dataclass
class Stage:
    steps: Array  # [n, way]: the weight of taking n steps, the last of them that way
    turns: Array  # [from, to]: of each change of direction between steps
    ground: Array  # [way, cell]: of each step
    pivot: Array  # [from, to]: of each change of direction at the end
    sources: dict[int, float] = field(default_factory=dict)  # the earlier stages that it may go on from, with weights
    arrived: Array = field(init=False)  # [way, cell]: the belief, after the evidence and before the pivot
    traced: dict[Place, tuple[list[int], Place]] = field(
        default_factory=dict
    )  # the likeliest cells to a place, and whence


@kernel
def spread(
    layers: Array, steps: Array, turns: Array, ground: Array, shifts: Array, relief: Array, total: Array
) -> None:
    """From `layers[0]`, fill in the weight of each state after each number of steps, and add them up in `total`."""
    first = shifts[1]
    count = np.uint64(layers.shape[2] - 2 * first)
    for n in range(len(steps)):
        for to in range(8):
            row, weight, sums, lift = layers[n, to], steps[n, to], total[to], relief[to]
            if n:
                last, landed, going = layers[n - 1], row[first + shifts[to] :], ground[to, first:]
                a, b, c, d, e = (to - 2) % 8, (to - 1) % 8, to, (to + 1) % 8, (to + 2) % 8
                pa, pb, pc, pd, pe = last[a, first:], last[b, first:], last[c, first:], last[d, first:], last[e, first:]
                ta, tb, tc, td, te = turns[a, to], turns[b, to], turns[c, to], turns[d, to], turns[e, to]
                for i in range(count):
                    value = going[i] * (ta * pa[i] + tb * pb[i] + tc * pc[i] + td * pd[i] + te * pe[i])
                    landed[i] = value if value > np.float32(1e-24) else np.float32(0)  # tinier numbers are slow
            for i in range(np.uint64(len(row))):
                sums[i] += weight * row[i]
                row[i] *= lift[i]


def choose(weights: Array, chance: np.random.Generator | None) -> Array:
    """A column for each row: drawn by weight, or with no `chance` the heaviest."""
    if chance is None:  # of near ties it takes the first, so that a last digit cannot move a route
        return (weights >= 0.9999 * weights.max(axis=1, keepdims=True)).argmax(axis=1)
    return (weights / chance.exponential(size=weights.shape)).argmax(axis=1)


class Belief:
    def __init__(self, grid: Grid, start: complex, give: float) -> None:
        origin = Stage(np.empty(0), np.empty(0), np.empty(0), np.eye(8, dtype=np.float32))
        origin.arrived = np.zeros((8, len(grid.cells)), np.float32)
        origin.arrived[:, np.ravel_multi_index(grid.locate(start), grid.shape)] = 1 / 8
        self.grid, self.stages, self.give = grid, [origin], give
        self.layers = np.zeros((int(1.2 * max(grid.shape)), *origin.arrived.shape), np.float32)

    def __len__(self) -> int:
        return len(self.stages)

    def predict(self, stage: Stage) -> Array:
        """Where the pen may be after a stage's steps. It leaves each number of steps in `layers`."""
        total, self.layers[0] = np.zeros_like(self.layers[0]), 0
        for index, weight in stage.sources.items():
            source = self.stages[index]
            self.layers[0] += np.einsum("ft,fc->tc", np.float32(weight) * source.pivot, source.arrived)
        # Poor terrain mostly turns the pen aside. If it only took weight away, routes would shun all crowded places.
        relief = self.grid.on_page / np.maximum(
            np.einsum("ft,tc->fc", stage.turns, stage.ground), np.float32(self.give)
        )
        spread(self.layers, stage.steps, stage.turns, stage.ground, self.grid.shifts, relief, total)
        return total * self.grid.on_page

    def add(self, stage: Stage, weights: Array) -> None:
        """Add a stage, with its prediction times its evidence."""
        arrived = weights / weights.sum(dtype=float)
        stage.arrived = np.where(arrived > 1e-14, arrived, 0).astype(np.float32)
        self.stages.append(stage)
        for old in self.stages[1 : -2 * HORIZON][-1:]:  # only its traced cells are still needed
            old.arrived = old.ground = np.empty(0)

    def cut(self, count: int) -> None:
        """Keep only the first stages."""
        del self.stages[count:]

    def retrace(self, places: list[Place], chance: np.random.Generator | None) -> list[tuple[list[int], Place]]:
        """For places at the end of one stage, the cells that led to each, and the place where those began."""
        stage, (_, ways, cells) = self.stages[places[0].stage], np.array(places).T
        self.predict(stage)
        counts = choose(stage.steps[:, ways].T * self.layers[: len(stage.steps), ways, cells].T, chance)
        paths = np.zeros((len(places), counts.max()), int)
        for n in range(counts.max(), 0, -1):
            moving, paths[:, n - 1] = counts >= n, cells
            cells = cells - moving * self.grid.shifts[ways]
            ways = np.where(moving, choose(self.layers[n - 1][:, cells].T * stage.turns[:, ways].T, chance), ways)
        sources = [(self.stages[index], weight) for index, weight in stage.sources.items()]
        came = choose(np.hstack([w * each.arrived[:, cells].T * each.pivot[:, ways].T for each, w in sources]), chance)
        starts = (
            Place([*stage.sources][i // 8], i % 8, cell) for i, cell in zip(came.tolist(), cells.tolist(), strict=True)
        )
        return [(path[:count], start) for path, count, start in zip(paths.tolist(), counts, starts, strict=True)]

    def likeliest(self, blur: float) -> Route:
        """The likeliest route.

        It ends in the thick of the belief, blurred by that many units, as the likeliest cell is always a near one.
        """
        arrived, found = self.stages[-1].arrived, []
        density = arrived.sum(axis=0, dtype=float)
        rows, columns = (
            np.exp(-0.5 * (np.subtract.outer(*[np.arange(n)] * 2) * self.grid.cell / blur) ** 2)
            for n in self.grid.shape
        )
        blurred = (rows @ density.reshape(self.grid.shape) @ columns).ravel()
        cell = int(choose((blurred * density**0.1)[None], None)[0])
        place = Place(len(self) - 1, int(choose(arrived[None, :, cell], None)[0]), cell)
        while place.stage:
            traced = self.stages[place.stage].traced
            if place not in traced:
                old = place.stage < len(self) - HORIZON and traced
                traced[place] = next(reversed(old.values())) if old else self.retrace([place], None)[0]
            found.append((place, traced[place][0]))
            place = traced[place][1]
        return found[::-1]

    def sample(self, count: int, since: int) -> list[Route]:
        """Routes drawn from the belief, back to the stage `since`."""
        chance, sums = np.random.default_rng(0), self.stages[-1].arrived.cumsum(dtype=float)
        ends = np.searchsorted(sums, sums[-1] * (np.arange(count) + 0.5) / count).tolist()
        places = [Place(len(self) - 1, *divmod(end, len(self.grid.cells))) for end in ends]
        routes: list[Route] = [[] for _ in places]
        while (latest := max(place.stage for place in places)) >= max(since, 1):
            here = [i for i, place in enumerate(places) if place.stage == latest]
            for i, (cells, start) in zip(here, self.retrace([places[i] for i in here], chance), strict=True):
                routes[i].insert(0, (places[i], cells))
                places[i] = start
        return routes
