"""A game's state as arrays: what each role may see, and what the rules keep. An agent gets only its own view."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ..lexicon import SLOTS
from .geometry import BETWEEN, bearing, length, scaled, unit
from .jit import as_int, helper, trailing_zeros
from .rng import Stream
from .structs import PER_LANDMARK, PER_LEG, PER_POINT, Array, Struct
from .turns import MAX_NODES, PackedTurn

GATE_REACH = 4.0  # how far a gate extends beyond the route
NOBODY = -1
LANES = 32  # rows are padded to a multiple of this, so that a vectorised loop has no slow remainder
NOWHERE = 1e4  # the coordinate of the padding


class PackedLeg(Struct):
    """One leg. It ends where the route meets its gate: `at`, which is `along` units from the route's start."""

    landmark: int
    other: int  # NOBODY, unless the leg passes between two
    heading: int
    side: int
    along: float
    at: complex
    hinge: complex  # the two ends of the gate
    tip: complex


class Sheet(Struct):
    """One player's landmarks. A search tests many at once, in the rows `x`, `y` and `values`."""

    size: complex
    radius: float  # of a landmark, as it is drawn
    spacing: float  # the side of the square that each has to itself
    count: int
    at: Annotated[Array, complex, PER_LANDMARK]
    x: Annotated[Array, np.float32, PER_LANDMARK]
    y: Annotated[Array, np.float32, PER_LANDMARK]
    values: Annotated[Array, np.int16, SLOTS, PER_LANDMARK]
    looks: Annotated[Array, np.int16, PER_LANDMARK]  # which bird each is drawn as, in `wildlife`
    bounds: Annotated[Array, np.float32, PER_LANDMARK]  # this and the rest are working space for searches
    fits: Annotated[Array, np.float32, MAX_NODES, PER_LANDMARK]
    found: Annotated[Array, np.int16, 2, PER_LANDMARK]
    salience: Annotated[Array, np.float32, PER_LANDMARK]


class Route(Struct):
    count: int
    length: float
    points: Annotated[Array, complex, PER_POINT]
    along: Annotated[Array, float, PER_POINT]


class GateBounds(Struct):
    left: Annotated[Array, np.float32, PER_LEG]
    right: Annotated[Array, np.float32, PER_LEG]
    top: Annotated[Array, np.float32, PER_LEG]
    bottom: Annotated[Array, np.float32, PER_LEG]


class RoleView(Struct):
    """What both roles can see."""

    map: int
    turn: int  # finished exchanges on this map
    agreed: int  # instructions acknowledged and not taken back
    over: bool
    stream: Stream
    start: complex


class GiverView(RoleView):
    leg_count: int
    heard: PackedTurn
    sheet: Sheet
    gates: GateBounds
    legs: Annotated[Sequence[PackedLeg], PER_LEG]
    route: Route


class FollowerView(RoleView):
    pen: complex
    marks: int  # points in its line
    heard: PackedTurn
    sheet: Sheet


class PackedFactors(Struct):
    """The conditions that chance picked for one map. Neither player sees them."""

    category: int
    mixed: bool
    orderly: bool
    rates: Annotated[Array, float, 5]


class Referee(Struct):
    """What the rules keep about one game. No player sees it."""

    seed: int
    episode: int
    map: int
    due: bool  # waiting for a map to be dealt
    over: bool
    stopping: bool  # the latest instruction placed STOP
    words: int
    turns: int
    marks: int  # points in the line
    drawn: float  # its length
    cost: float
    reward: float
    crossed: Annotated[Array, np.uint8, PER_LEG]
    factors: PackedFactors


@helper
def padded(count: int) -> np.uint64:
    return np.uint64((count + LANES - 1) & -LANES)


@helper
def index_sheet(sheet: Sheet) -> None:
    """Make a sheet ready for searching, once its landmarks are in place."""
    for i in range(padded(sheet.count)):
        sheet.x[i] = sheet.y[i] = NOWHERE
    for i in range(np.uint64(sheet.count)):
        sheet.x[i], sheet.y[i] = sheet.at[i].real, sheet.at[i].imag


@helper
def measure_sheet(sheet: Sheet) -> None:
    index_sheet(sheet)
    sheet.spacing = math.sqrt(sheet.size.real * sheet.size.imag / max(sheet.count, 1))


@helper
def gather(sheet: Sheet, centre: complex, reach: float, but: int, found: Array) -> int:
    """List in `found` the landmarks within reach of a point, `but` one. Returns how many there are."""
    count, x, y, limit = 0, np.float32(centre.real), np.float32(centre.imag), np.float32(reach * reach)
    for first in range(0, sheet.count, 64):
        near, xs, ys = np.uint64(0), sheet.x[first:], sheet.y[first:]
        for i in range(padded(min(64, sheet.count - first))):
            near |= np.uint64((xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y) < limit) << i
        while near:
            found[count] = first + as_int(trailing_zeros(near))
            count += found[count] != but
            near &= near - np.uint64(1)
    return count


@helper
def copy_landmark(target: Sheet, index: int, source: Sheet, original: int) -> None:
    target.at[index] = source.at[original]
    for slot in range(SLOTS):
        target.values[slot, index] = source.values[slot, original]


@helper
def measure_route(route: Route) -> None:
    route.along[0] = 0.0
    for i in range(1, route.count):
        route.along[i] = route.along[i - 1] + length(route.points[i] - route.points[i - 1])
    route.length = route.along[route.count - 1]


@helper
def locate(route: Route, along: float) -> tuple[complex, complex]:
    """The point that far along the route, and the direction of travel there."""
    low, span = 0, route.count - 1
    while span > 1:  # a binary search with no branch to mispredict
        low, span = low + (span >> 1) * (route.along[low + (span >> 1)] <= along), span - (span >> 1)
    direction = unit(route.points[low + 1] - route.points[low])
    return route.points[low] + scaled(direction, along - route.along[low]), direction


@helper
def leg_start(giver: GiverView, leg: int) -> complex:
    return giver.legs[leg - 1].at if leg else giver.start


@helper
def lay_leg(giver: GiverView, index: int) -> None:
    """Work out a leg's heading, side and gate from its landmarks and its place on the route."""
    leg = giver.legs[index]
    leg.at = locate(giver.route, leg.along)[0]
    leg.heading = bearing(leg.at - leg_start(giver, index))
    leg.hinge = giver.sheet.at[leg.landmark]
    if leg.other == NOBODY:
        leg.side = bearing(leg.at - leg.hinge)
        leg.tip = leg.at + scaled(unit(leg.at - leg.hinge), GATE_REACH)
    else:
        leg.side = BETWEEN
        leg.tip = giver.sheet.at[leg.other]
    gates, a, b = giver.gates, leg.hinge, leg.tip
    gates.left[index], gates.right[index] = min(a.real, b.real) - 0.01, max(a.real, b.real) + 0.01
    gates.top[index], gates.bottom[index] = min(a.imag, b.imag) - 0.01, max(a.imag, b.imag) + 0.01
