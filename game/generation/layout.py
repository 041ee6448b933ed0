"""Generating where things lie on the giver's map: the route, its legs and the landmarks.

The route follows a self-avoiding walk on a coarse grid, so it cannot cross itself, and each landmark is placed
where it is known to fit.
"""

from typing import Annotated

import numpy as np

from ..arrays.geometry import COMPASS, dot, length, normal, scaled, snap, square, unit
from ..arrays.jit import helper
from ..arrays.rng import Stream, below, between, jitter, uniform
from ..arrays.structs import USUAL, Array, Struct
from ..arrays.views import NOBODY, GiverView, Route, Sheet, lay_leg, leg_start, locate, measure_route, padded

PAGE = 65 + 90j


class MapShape(Struct):
    columns: int
    rows: int
    cells: int  # visited by the walk
    margin: float
    radius: float  # of a landmark
    fewest_legs: int
    most_legs: int
    fewest_landmarks: int
    most_landmarks: int


SHAPES = {"short": (3, 4, 9, 12.0, 3.4, 11, 12, 20, 21), "full": (4, 6, 22, 8.5, 2.6, 33, 36, 53, 57)}

MAX_CELLS = 32
MAX_DISCS = USUAL.route + USUAL.landmarks


class Draft(Struct):
    """The generator's working space. No landmark's centre may lie in a disc; as float32, 8 are tested at a time."""

    stream: Stream
    discs: int
    x: Annotated[Array, np.float32, MAX_DISCS]
    y: Annotated[Array, np.float32, MAX_DISCS]
    reach: Annotated[Array, np.float32, MAX_DISCS]
    walk: Annotated[Array, int, MAX_CELLS]
    corners: Annotated[Array, complex, MAX_CELLS]
    goals: Annotated[Array, float, USUAL.legs]
    home: Annotated[Array, int, USUAL.landmarks]  # the leg by which each landmark lies
    order: Annotated[Array, int, USUAL.landmarks]


BETWEEN_RATE = 0.17
SHORTEST_LEG = 2.5
SQUARENESS = 0.85  # a leg passes its landmark within 32 degrees of a compass direction, so that its side is plain


@helper
def block(draft: Draft, at: complex, reach: float) -> None:
    draft.x[draft.discs], draft.y[draft.discs], draft.reach[draft.discs] = at.real, at.imag, reach * reach
    draft.discs += 1


@helper
def is_free(draft: Draft, at: complex, radius: float) -> bool:
    edge = radius + 0.6
    if not (edge < at.real < PAGE.real - edge and edge < at.imag < PAGE.imag - edge):
        return False
    x, y, hit = np.float32(at.real), np.float32(at.imag), False
    for i in range(padded(draft.discs)):
        dx, dy = draft.x[i] - x, draft.y[i] - y
        hit |= dx * dx + dy * dy < draft.reach[i]
    return not hit


@helper
def open_cell(shape: MapShape, cell: int, way: int, seen: int) -> int:
    """The cell one step that way, or NOBODY if it is off the grid or visited."""
    row = 0
    while cell >= shape.columns * (row + 1):
        row += 1
    column, row = cell - row * shape.columns + int(COMPASS[way].real), row + int(COMPASS[way].imag)
    cell = row * shape.columns + column
    return cell if 0 <= column < shape.columns and 0 <= row < shape.rows and not seen >> cell & 1 else NOBODY


@helper
def random_walk(draft: Draft, shape: MapShape) -> bool:
    """Try a self-avoiding walk. Favouring cells with few ways out (Warnsdorff's rule) mostly keeps it from a trap."""
    cell, seen = below(draft.stream, shape.columns * shape.rows), 0
    for step in range(shape.cells):
        if cell == NOBODY:
            return False
        draft.walk[step], seen = cell, seen | 1 << cell
        here, cell, best = cell, NOBODY, 99.0
        for way in range(1, 5):
            option = open_cell(shape, here, way, seen)
            if option != NOBODY:
                exits = 0
                for onward in range(1, 5):
                    exits += open_cell(shape, option, onward, seen) != NOBODY
                rank = (exits or 9) + 2.2 * uniform(draft.stream)
                if rank < best:
                    cell, best = option, rank
    return True


@helper
def draw_route(draft: Draft, shape: MapShape, route: Route) -> None:
    """Make the route: a quadratic B-spline whose control points are the walk's cells, each pushed off centre."""
    while not random_walk(draft, shape):
        pass
    wide, high = (PAGE.real - 2 * shape.margin) / (shape.columns - 1), (PAGE.imag - 2 * shape.margin) / (shape.rows - 1)
    for i in range(shape.cells):
        row, column = draft.walk[i] // shape.columns, draft.walk[i] % shape.columns
        centre = complex(shape.margin + column * wide, shape.margin + row * high)
        draft.corners[i] = centre + jitter(draft.stream, 0.23 * high)
    samples, last = int(wide / 2.5), shape.cells - 1
    route.count = 0
    for i in range(shape.cells):
        corner = draft.corners[i]
        before = scaled(draft.corners[max(i - 1, 0)] - corner, 0.5)
        after = scaled(draft.corners[min(i + 1, last)] - corner, 0.5)
        steps = samples if 0 < i < last else samples - 1
        for step in range(steps + (i == last)):
            t = step / steps
            route.points[route.count] = snap(corner + scaled(before, (1 - t) ** 2) + scaled(after, t * t))
            route.count += 1
    measure_route(route)


@helper
def add_landmark(draft: Draft, sheet: Sheet, at: complex, home: int) -> int:
    sheet.at[sheet.count] = at
    draft.home[sheet.count] = home
    sheet.count += 1
    block(draft, at, 2.08 * sheet.radius)
    return sheet.count - 1


@helper
def try_leg(draft: Draft, giver: GiverView, along: float) -> bool:
    """End a leg there, with a new landmark beside it, if one fits and the leg would be easy to put into words."""
    index, sheet, stream = giver.leg_count, giver.sheet, draft.stream
    at, direction = locate(giver.route, along)
    chord = unit(at - leg_start(giver, index))
    if max(abs(direction.real), abs(direction.imag)) < SQUARENESS or dot(chord, direction) < 0.6:
        return False
    outward = scaled(normal(direction), sheet.radius if uniform(stream) < 0.5 else -sheet.radius)
    first = snap(at + scaled(outward, between(stream, 1.38, 1.65)))
    second = snap(at - scaled(outward, between(stream, 1.38, 1.65)))
    if not is_free(draft, first, sheet.radius):
        return False
    leg = giver.legs[index]
    leg.along, leg.landmark, leg.other = along, add_landmark(draft, sheet, first, index), NOBODY
    if uniform(stream) < BETWEEN_RATE and is_free(draft, second, sheet.radius):
        leg.other = add_landmark(draft, sheet, second, index)
    lay_leg(giver, index)
    giver.leg_count += 1
    return True


@helper
def cut_legs(draft: Draft, shape: MapShape, giver: GiverView) -> bool:
    """Cut the route into uneven legs. Say whether enough of them found room, the last among them."""
    route, stream = giver.route, draft.stream
    giver.start, giver.leg_count, giver.sheet.count, draft.discs = route.points[0], 0, 0, 0
    for i in range(MAX_DISCS):
        draft.reach[i] = 0
    for i in range(route.count):
        block(draft, route.points[i], (1.32 if 0 < i < route.count - 1 else 2.1) * shape.radius)
    total = 0.0
    for i in range(shape.most_legs):
        share = uniform(stream)
        total += (0.3 if i else 0.7) + 0.8 * share + 0.95 * share**3
        draft.goals[i] = total
    end, done, placed = route.length - 1.7 * shape.radius, 0.0, False
    for i in range(shape.most_legs):
        for attempt in range(12):
            along = np.rint(10 * (draft.goals[i] * end / total + between(stream, -0.5, 0.5) * attempt)) / 10
            placed = done + SHORTEST_LEG <= along <= end + 0.1 and try_leg(draft, giver, along)
            if placed:
                done = along
                break
        if i - giver.leg_count >= shape.most_legs - shape.fewest_legs:
            return False
    return placed and giver.sheet.count < shape.most_landmarks


@helper
def spot_beside(draft: Draft, sheet: Sheet, host: int) -> complex:
    """A free place close to a landmark, or 0."""
    for _ in range(6):
        away = scaled(unit(jitter(draft.stream, 1.0)), between(draft.stream, 2.1, 2.8) * sheet.radius)
        at = snap(sheet.at[host] + away)
        if is_free(draft, at, sheet.radius):
            return at
    return 0j


@helper
def is_lonely(sheet: Sheet, index: int) -> bool:
    near, at = 0, sheet.at[index]
    for i in range(sheet.count):
        near += square(sheet.at[i] - at) < (3.3 * sheet.radius) ** 2
    return near == 1


@helper
def add_bystanders(draft: Draft, shape: MapShape, sheet: Sheet) -> None:
    """Make loose clusters: company for each lonely landmark of the route first, then for any."""
    wanted = shape.fewest_landmarks + below(draft.stream, shape.most_landmarks - shape.fewest_landmarks + 1)
    on_route, first = sheet.count, below(draft.stream, sheet.count)
    for attempt in range(1000):
        if sheet.count >= wanted:
            break
        host = (first + attempt) % on_route if attempt < on_route else below(draft.stream, sheet.count)
        if attempt >= on_route or is_lonely(sheet, host):
            at = spot_beside(draft, sheet, host)
            if length(at):
                add_landmark(draft, sheet, at, draft.home[host])


@helper
def lay_out(draft: Draft, shape: MapShape, giver: GiverView) -> None:
    giver.sheet.size, giver.sheet.radius = PAGE, shape.radius
    while True:
        draw_route(draft, shape, giver.route)
        if cut_legs(draft, shape, giver):
            break
    add_bystanders(draft, shape, giver.sheet)
