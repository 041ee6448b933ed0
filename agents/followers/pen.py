"""The stroke that carries out an instruction, as a few waypoints. Drawing code rounds them into a curve."""

from ...game.arrays.geometry import COMPASS, dot, foot, length, normal, scaled, square, unit
from ...game.arrays.jit import as_int, helper
from ...game.arrays.turns import DISTANCES, PackedAct, Stroke, add_point
from ...game.arrays.views import NOBODY, Sheet, gather
from ..reference.resolver import passing_point

# In landmark radii: how far before and after a landmark the pen runs alongside it, and how wide it gives way.
LEAD_IN, RUN_OUT, RUN_TO_STOP, CLEARANCE = 0.7, 0.85, 1.7, 1.2


@helper
def approach(sheet: Sheet, pen: complex, goal: complex, stroke: Stroke) -> None:
    """Head for `goal`, around the landmark that is most in the way."""
    clearance = CLEARANCE * sheet.radius
    deepest, detour, found = (0.8 * clearance) ** 2, goal, sheet.found[0]
    for k in range(gather(sheet, scaled(pen + goal, 0.5), length(goal - pen) / 2, NOBODY, found)):
        at = sheet.at[found[k]]
        away = foot(at, pen, goal) - at
        if square(away) < deepest:
            deepest, detour = square(away), at + scaled(unit(away), clearance)
    if detour != goal:
        add_point(stroke, detour)
    add_point(stroke, goal)


@helper
def draw_instruction(sheet: Sheet, pen: complex, act: PackedAct, landmark: int, other: int, stroke: Stroke) -> None:
    """Add to a stroke: past `landmark`, between it and `other`, or with NOBODY just along the heading."""
    heading = COMPASS[act.heading]
    if landmark == NOBODY:
        add_point(stroke, pen + scaled(heading, DISTANCES[act.distance or 2]))
        return
    at = sheet.at[landmark]
    if other == NOBODY:
        point, travel = passing_point(sheet, landmark, as_int(act.side)), normal(COMPASS[act.side])
    else:
        point, travel = scaled(at + sheet.at[other], 0.5), normal(unit(sheet.at[other] - at))
    # The heading says which way to go by, unless it points at the landmark; then the pen's own side does.
    if 2 * dot(heading, travel) + dot(unit(point - pen), travel) < 0:
        travel = -travel
    entry = point - scaled(travel, LEAD_IN * sheet.radius)
    if dot(entry - pen, travel) > 0 or square(entry - pen) > (1.3 * sheet.radius) ** 2:
        approach(sheet, pen, entry, stroke)
    add_point(stroke, point + scaled(travel, (RUN_TO_STOP if act.stop else RUN_OUT) * sheet.radius))
