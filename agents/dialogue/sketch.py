"""Strokes for what people say and the built-in speakers never do: around, past, as far as, and halfway."""

import numpy as np

from ...game.acts import NAMES, POINTS, Act
from ...game.arrays.turns import DISTANCES
from ..reference.resolver import BERTH


def sketch(act: Act, pen: complex, course: complex, goal: complex | None, radius: float) -> list[complex]:
    """The stroke for an act. `course` is the way that the pen was going, and `goal` any landmark, of that `radius`."""
    heading = POINTS.get(act.heading, 0)
    if goal is None:
        return [pen + (heading or course) * DISTANCES[NAMES["distance"].index(act.distance or "short")]]
    berth, distance = BERTH * radius, abs(goal - pen) + 1e-9
    toward = (goal - pen) / distance
    if act.side == "until" or act.distance == "halfway" or not radius:
        # With a heading that would pass the landmark by, it stops level with it.
        offset = (goal - pen) / (heading or 1)
        level = heading and radius and abs(offset.imag) > berth and offset.real > 0
        end = pen + heading * offset.real if level else goal - toward * min(berth, distance)
        return [(pen + end) / 2 if act.distance == "halfway" else end]
    # It keeps to the side that it is already on.
    travel = heading or toward
    out = 1j * travel * (1 if ((pen - goal + 0.5 * radius * course) / travel).imag >= 0 else -1)
    angles = np.radians([-35, 0, 45, 90, 135] if act.side == "around" else [-35, 0, 35])
    reach = berth / (1 if act.side == "around" else np.cos(angles))
    return (goal + reach * (out * np.cos(angles) + travel * np.sin(angles))).tolist()
