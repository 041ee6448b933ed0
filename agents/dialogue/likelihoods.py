"""What words say about the pen: how far it goes, which way it turns, and where it is beside a landmark."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ...game.acts import POINTS
from ...game.arrays.structs import Array
from .belief import STRIDES, WAYS

ANGLES = np.angle(WAYS / WAYS[:, None])  # [from, to], clockwise on the page
type Lengths = tuple[
    tuple[float, float, float], ...
]  # a mixture of log-logistics: weight, median, and spread of the log
NOWHERE = 0.05, 0.1  # the median and spread of no move at all
HANDS = {"left": -1, "right": 1}


@dataclass(frozen=True)
class Priors:
    """What the follower expects of routes and of givers. Lengths are in landmark radii, unless they say otherwise."""

    cell: float = 0.55
    solid: float = 4.5  # how strongly a route keeps off landmarks
    body: float = 1.1  # and from how far
    shun: float = 0.5  # the weight of a step beside its own line
    give: float = 0.22  # the weight of the terrain ahead, down to which the pen only steers round it
    bend: float = 0.065  # the odds of turning by an eighth at a step, each way
    aim: float = 2.4  # how closely it keeps to a heading
    lingers: float = 0.7  # and the share of that which is left for the line's next step
    sharp: float = 3.8  # how closely it faces a heading when it takes it up
    reach: float = 13.0  # units to the next landmark
    lead: float = 4.0  # units before it takes up a heading
    stroll: float = 14.0  # units on a heading with no distance
    spread: float = 0.6  # of the log of those lengths
    far: float = 0.12  # the odds that the next landmark is far off
    seeks: float = 0.6  # and for one that the pen is sent to
    stays: float = 0.1  # that the pen is beside it already
    berth: float = 1.45  # at which a route passes a landmark
    loose: float = 0.38  # the spread of its log
    abreast: float = 0.6  # the spread along the route
    behind: float = 0.18  # the weight of a landmark that is passed already
    gap: float = 4.2  # the spread of the width of a gap between two
    misread: float = 0.05  # the odds that a heading or a distance is none
    missing: float = 0.03  # the odds that a landmark is not on this map
    insists: float = 0.25  # from 0 to 1, how little its being far off counts for that
    repeats: float = 0.33  # the weight of a landmark that has just been passed
    undone: float = 0.003  # the odds that a line takes the place of the last
    pace: float = 2.5  # units in a step, until the giver's own are known
    blur: float = 3.0  # units; see `Belief.likeliest`


PICTURED = Priors()
# Named landmarks are few, of any size, and only roughly where a file has them.
NAMED = Priors(
    solid=3.0,
    reach=10.0,
    stroll=12.0,
    aim=1.7,
    lingers=0.4,
    berth=1.25,
    loose=0.4,
    abreast=0.8,
    gap=7,
    insists=0.6,
    missing=0.1,
    pace=3.5,
)


def bell(values: Array, spread: float) -> Array:
    return np.exp(np.maximum(-0.5 * (values / spread) ** 2, -40))


@lru_cache(maxsize=256)
def step_counts(parts: Lengths, most: int) -> Array:
    """The chance of each number of steps each way, for lengths that are in cells."""
    edges = np.log(np.append(1e-9, np.arange(most) + 0.5)[:, None] * STRIDES)
    chances = np.sum(
        [w * np.diff(np.tanh(0.85 * (edges - np.log(cells)) / spread) / 2, axis=0) for w, cells, spread in parts],
        axis=0,
    )
    needed = 1 + int((chances.sum(axis=1)[::-1].cumsum() > 0.02).sum())
    return (chances[:needed] + 1e-9).astype(np.float32)


def normalised(weights: Array) -> Array:
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


@lru_cache(maxsize=256)
def turning(heading: complex, aim: float, bend: float) -> Array:
    """The chance of each change of direction between steps, for a pen that is drawn towards a heading."""
    eighths = np.abs(ANGLES * 4 / np.pi).round()
    return normalised(
        bend ** (eighths + eighths // 2 / 2) * (eighths < 3) * np.exp(aim * (WAYS * np.conj(heading)).real)
    )


def page_way(heading: str) -> complex:
    """The way on the page that a heading may mean, or 0."""
    return POINTS.get(heading.removeprefix("turn ").removeprefix("own "), 0j)


def facing(heading: str, walking: bool, sharp: float) -> Array:
    """The chance of each direction after a heading, given each before it; read as a walker would, or on the page."""
    hand = HANDS.get(heading.removeprefix("turn ").removeprefix("own "))
    if hand and walking:
        return normalised(bell(ANGLES - hand * 1.3, 0.55) + 1e-3)
    if way := page_way(heading):
        return normalised(np.exp(sharp * (WAYS * way.conjugate()).real + 0.4 * np.cos(ANGLES)))
    return normalised(bell(np.pi - np.abs(ANGLES), 0.7) if heading == "reverse" else bell(ANGLES, 0.3))


def abeam(offsets: Array, out: Array | complex, priors: Priors, late: bool) -> Array:
    """How well the pen's line, carried back, passes a landmark on the side that lies `out` from it."""
    ways = WAYS[:, None, None]
    crossing = (ways * np.conj(out)).imag
    safe = np.where(np.abs(crossing) > 0.3, crossing, 1)
    gone, away = (offsets * np.conj(out)).imag / safe, (ways * np.conj(offsets)).imag / safe
    timing = bell(gone, priors.abreast) + priors.behind * (1 + late) * (gone > 0) * bell(gone, 5.0 if late else 2.0)
    passing = timing * bell(np.log(np.maximum(away, 0.01) / priors.berth), priors.loose) * (np.abs(crossing) > 0.3)
    return passing * crossing**2 + 0.08 * standing(offsets, out, priors)


def standing(offsets: Array, out: Array | complex, priors: Priors) -> Array:
    """How well the pen stands on that side of a landmark, whichever way it faces."""
    turned = offsets * np.conj(out)
    return bell(np.log(np.maximum(turned.real, 0.01) / priors.berth), priors.loose) * bell(turned.imag, priors.abreast)


@lru_cache(maxsize=128)
def stamp(side: str, cell: float, priors: Priors) -> Array:
    """How well the pen fits that side of a landmark: by its direction, and by its row and column round the landmark.

    A `side` is an act's or "near", then a colon, then "stop" at the route's end or "late" if the pen may be well past.
    Or it is "gap:A:W", for a gap that lies at A sixteenths of a turn and is W radii wide.
    """
    name, _, manner = side.partition(":")
    half = int((14 if name in ("level", "toward") else 10 if manner == "late" else 4 * priors.berth) / cell)
    offsets = cell * (np.arange(-half, half + 1) + 1j * np.arange(-half, half + 1)[:, None])
    ways, distances = WAYS[:, None, None], np.abs(offsets) + 1e-3
    ring, ahead = bell(np.log(distances / priors.berth), priors.loose), -(offsets * ways.conj())
    passing = partial(abeam, offsets, priors=priors, late=manner == "late")
    match name:
        case "gap":
            eighth, width = manner.split(":")
            turned = offsets * np.exp(-1j * np.pi * int(eighth) / 8)
            crossing = (ways * np.exp(-1j * np.pi * int(eighth) / 8)).imag
            fit = bell(turned.real, 0.18 * int(width)) * bell(turned.imag, priors.abreast) * (crossing**2 + 0.02)
        case _ if manner == "stop":
            fit = standing(offsets, POINTS[name], priors)
        case _ if name in POINTS:
            fit = passing(POINTS[name])
        case "on left" | "anticlockwise":
            fit = passing(1j * ways)
        case "on right" | "clockwise":
            fit = passing(-1j * ways)
        case "past" | "around" | "between":
            fit = passing(1j * ways) + passing(-1j * ways)
        case "through":
            fit = bell(distances, 0.5)
        case "level":
            square = np.array([0.2, 0, 1, 0] * 2)[:, None, None]  # it is mostly said of height
            fit = square * bell(ahead.real, 0.6 * priors.abreast) * bell(distances, 8)
        case "toward":
            fit = bell(np.angle(ahead), 0.3) * (distances > 1) * bell(distances, 6)
        case "before":
            fit = bell(np.log(distances / priors.berth / 1.25), priors.loose) * bell(np.angle(ahead), 0.9)
        case "near":
            fit = bell(distances, 1.6 * priors.berth)
        case _:
            fit = ring * (0.15 + bell(np.angle(ahead), 1.0))
    return np.broadcast_to(fit, (8, *offsets.shape)).astype(np.float32)


def page_fit(cells: Array, size: complex, place: str | None, side: str | None) -> Array:
    """How well the pen fits a part of the page, in each cell; with no `place`, any edge."""
    offsets, (width, height) = cells - size / 2, (size.real / 2, size.imag / 2)
    way, margin = POINTS.get(place, 0j), 0.09 * min(size.real, size.imag)
    if way:
        x, y = np.sign(way.real), np.sign(way.imag)
        gaps = np.hypot(x * (width - margin - x * offsets.real), y * (height - margin - y * offsets.imag))
    elif "middle" in str(place):
        x, y = ("right" in str(place)) - ("left" in str(place)), ("lower" in str(place)) - ("upper" in str(place))
        gaps = np.abs(offsets - complex(x * (width - margin), y * (height - margin))) / 1.5
    else:
        gaps = np.minimum(width - np.abs(offsets.real), height - np.abs(offsets.imag)) - margin
    return bell(gaps, margin * (3 if side == "toward" else 1))
