"""What a map costs, and how far the drawn line strays from the route."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from .arrays.jit import helper, kernel
from .arrays.structs import Array
from .arrays.views import GiverView, Referee

WORD_COST, TURN_COST, MISS_COST = 0.02, 0.15, 1.0
FREE_LINE = 1.25  # times the route's length
SCAN_STEP = 0.25  # units between the rows at which an area is measured
type Count = Annotated[int, Field(ge=0, lt=2**31)]


@helper
def cost_so_far(referee: Referee, giver: GiverView, legs: int) -> float:
    """The cost if the map had only its first `legs` legs. With them all, it is the map's cost."""
    missed = 0
    for i in range(legs):
        missed += not referee.crossed[i]
    route = giver.route.length if legs == giver.leg_count else giver.legs[legs].along
    surplus = max(0.0, referee.drawn - FREE_LINE * route) * giver.leg_count / giver.route.length
    return WORD_COST * referee.words + TURN_COST * max(0, referee.turns - legs) + MISS_COST * missed + surplus


@kernel
def enclosed_area(loop: Array, crossings: Array) -> float:
    """The area that a closed line winds around, either way. `crossings` is working space as long as the line."""
    top = bottom = loop[0].imag
    for point in loop:
        top, bottom = min(top, point.imag), max(bottom, point.imag)
    rows = max(1, math.ceil((bottom - top) / SCAN_STEP))
    step, area = (bottom - top) / rows, 0.0
    for row in range(rows):
        y, count = top + (row + 0.5) * step, 0
        for i in range(len(loop)):
            a, b = loop[i - 1], loop[i]
            if (a.imag > y) != (b.imag > y):
                x, j = a.real + (y - a.imag) * (b.real - a.real) / (b.imag - a.imag), count
                while j and crossings[j - 1].real > x:
                    crossings[j] = crossings[j - 1]
                    j -= 1
                crossings[j] = complex(x, 1.0 if b.imag > y else -1.0)  # where, and in which direction
                count += 1
        winding = 0.0
        for j in range(count - 1):
            winding += crossings[j].imag
            area += (crossings[j + 1].real - crossings[j].real) * step * (winding != 0)
    return area


def route_deviation(route: Array, line: Array) -> float:
    """The area between the drawn and the true route, over the route's length."""
    loop = np.concatenate([route, line[::-1]])
    return enclosed_area(loop, np.empty_like(loop)) / float(np.abs(np.diff(route)).sum())


class Score(BaseModel):
    """The result of one map. `missed` lists legs by number, from 0."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    legs: Count = Field(ge=1)
    missed: tuple[Count, ...]
    words: Count
    turns: Count
    cost: float
    route_deviation: float

    @property
    def hit(self) -> int:
        return self.legs - len(self.missed)

    @property
    def surplus(self) -> float:
        """The part of the cost that is for extra line."""
        talk = WORD_COST * self.words + TURN_COST * max(0, self.turns - self.legs)
        return max(0.0, self.cost - talk - MISS_COST * len(self.missed))

    def agrees_with(self, other: Self) -> bool:
        mine, theirs = self.model_dump(), other.model_dump()
        return mine.pop("missed") == theirs.pop("missed") and np.allclose([*mine.values()], [*theirs.values()])
