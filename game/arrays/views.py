"""What each role may see, as arrays. An agent is handed its own view and nothing else."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ..lexicon import SLOTS
from .geometry import BETWEEN, bearing, length, scaled, unit
from .jit import Array, Record, helper, struct, trailing_zeros, whole
from .rng import STREAM
from .turns import MAX_NODES, TURN

GATE_REACH = 4.0  # how far a gate extends beyond the route
NOBODY = -1
LANES = 32  # rows are padded to a multiple of this, so that a vectorised loop has no slow remainder
NOWHERE = 1e4  # the coordinate of the padding


class Room(NamedTuple):
    """How much a map's arrays can hold. Kernels are compiled once for each."""

    landmarks: int
    legs: int
    route: int


USUAL, LARGE = Room(64, 48, 192), Room(1024, 640, 4000)

# A leg ends where the route meets its gate: `at`, which is `along` units from the route's start.
LEG = struct(
    landmark=np.int64,
    other=np.int64,  # NOBODY, unless the leg passes between two
    heading=np.int64,
    side=np.int64,
    along=np.float64,
    at=np.complex128,
    hinge=np.complex128,  # the two ends of the gate
    tip=np.complex128,
)


@cache
def sheet_type(room: Room) -> np.dtype:
    """One player's landmarks. `radius` is their drawn size, and `spacing` the side of the square each has to itself.

    A search tests many landmarks at once, in the rows `x`, `y` and `values`. The last four fields are its workspace.
    """
    return struct(
        size=np.complex128,
        radius=np.float64,
        spacing=np.float64,
        count=np.int64,
        at=(np.complex128, room.landmarks),
        x=(np.float32, room.landmarks),
        y=(np.float32, room.landmarks),
        values=(np.int16, (SLOTS, room.landmarks)),
        looks=(np.int16, room.landmarks),  # which bird each is drawn as, in `wildlife`
        bounds=(np.float32, room.landmarks),
        fits=(np.float32, (MAX_NODES, room.landmarks)),
        found=(np.int16, (2, room.landmarks)),
        salience=(np.float32, room.landmarks),
    )


def seat(room: Room) -> dict[str, object]:
    """What both roles have. `turn` counts the finished exchanges on this map, and `over` says that it has ended."""
    counters = {"map": np.int64, "turn": np.int64, "over": np.bool_}
    return counters | {"stream": STREAM, "start": np.complex128, "heard": TURN, "sheet": sheet_type(room)}


@cache
def giver_type(room: Room) -> np.dtype:
    route = struct(count=np.int64, length=np.float64, points=(np.complex128, room.route), along=(float, room.route))
    gates = struct(**dict.fromkeys(("left", "right", "top", "bottom"), (np.float32, room.legs)))  # their bounds
    return struct(leg_count=np.int64, **seat(room), gates=gates, legs=(LEG, room.legs), route=route)


@cache
def follower_type(room: Room) -> np.dtype:
    return struct(pen=np.complex128, **seat(room))


@helper
def padded(count: int) -> np.uint64:
    return np.uint64((count + LANES - 1) & -LANES)


@helper
def index_sheet(sheet: Record) -> None:
    """Make a sheet ready for searching, once its landmarks are in place."""
    for i in range(padded(sheet.count)):
        sheet.x[i] = sheet.y[i] = NOWHERE
    for i in range(np.uint64(sheet.count)):
        sheet.x[i], sheet.y[i] = sheet.at[i].real, sheet.at[i].imag


@helper
def measure_sheet(sheet: Record) -> None:
    index_sheet(sheet)
    sheet.spacing = math.sqrt(sheet.size.real * sheet.size.imag / max(sheet.count, 1))


@helper
def gather(sheet: Record, centre: complex, reach: float, but: int, found: Array) -> int:
    """List in `found` the landmarks within reach of a point, `but` one. Returns how many there are."""
    count, x, y, limit = 0, np.float32(centre.real), np.float32(centre.imag), np.float32(reach * reach)
    for first in range(0, sheet.count, 64):
        near, xs, ys = np.uint64(0), sheet.x[first:], sheet.y[first:]
        for i in range(padded(min(64, sheet.count - first))):
            near |= np.uint64((xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y) < limit) << i
        while near:
            found[count] = first + whole(trailing_zeros(near))
            count += found[count] != but
            near &= near - np.uint64(1)
    return count


@helper
def copy_landmark(target: Record, index: int, source: Record, original: int) -> None:
    target.at[index] = source.at[original]
    for slot in range(SLOTS):
        target.values[slot, index] = source.values[slot, original]


@helper
def measure_route(route: Record) -> None:
    route.along[0] = 0.0
    for i in range(1, route.count):
        route.along[i] = route.along[i - 1] + length(route.points[i] - route.points[i - 1])
    route.length = route.along[route.count - 1]


@helper
def locate(route: Record, along: float) -> tuple[complex, complex]:
    """The point that far along the route, and the direction of travel there."""
    low, span = 0, route.count - 1
    while span > 1:  # a binary search with no branch to mispredict
        low, span = low + (span >> 1) * (route.along[low + (span >> 1)] <= along), span - (span >> 1)
    direction = unit(route.points[low + 1] - route.points[low])
    return route.points[low] + scaled(direction, along - route.along[low]), direction


@helper
def leg_start(giver: Record, leg: int) -> complex:
    return giver.legs[leg - 1].at if leg else giver.start


@helper
def lay_leg(giver: Record, index: int) -> None:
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
