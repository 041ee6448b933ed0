"""Drawing by typing: a few words for each part of a stroke, such as "left 5, then above c"."""

import re

from ...agents.followers.pen import LEAD_IN, RUN_OUT
from ...agents.reference.resolver import BERTH
from ...game.acts import POINTS
from ...game.arrays.geometry import dot, normal, to_pairs, unit
from ...game.errors import MapTaskError
from ...game.maps import Point, check_on_page
from ...game.view import View
from .chart import lettered

NUMBER = r"(\d{1,4}(?:\.\d+)?)"
EXAMPLES = "above c, below c, left of c, right of c, between c and d, up 10, or a point such as 20,35"


def typed_stroke(words: str, view: View) -> list[Point]:
    """The points that the words stand for, going on from the pen."""
    spots = {letter: complex(*each.at) for letter, each in lettered(view).items()}
    points = [complex(*(view.pen or view.start))]

    def spot(letter: str) -> complex:
        if letter not in spots:
            raise MapTaskError(f"no landmark has the letter {letter!r}: /map lists them")
        return spots[letter]

    def passing(point: complex, along: complex) -> list[complex]:
        """A short run through a point, in whichever direction leads away from the pen."""
        along *= view.radius * (1 if dot(point - points[-1], along) >= 0 else -1)
        return [point - LEAD_IN * along, point + RUN_OUT * along]

    joined = re.sub(rf"(^|[,;]|then|to) *{NUMBER} *, *{NUMBER}", r"\1 \2 \3", words.lower())  # a point's own comma
    for part in filter(None, map(str.strip, re.split(r"[,;]|\bthen\b", joined))):
        if found := re.fullmatch(r"(above|below|left|right)(?: of)? +([a-z]+)", part):
            side = POINTS[found[1]]
            points += passing(spot(found[2]) + BERTH * view.radius * side, normal(side))
        elif found := re.fullmatch(r"between +([a-z]+) +(?:and +)?([a-z]+)", part):
            one, other = spot(found[1]), spot(found[2])
            points += passing((one + other) / 2, normal(unit(other - one)))
        elif found := re.fullmatch(rf"(up|down|left|right) +{NUMBER}", re.sub(r"^(\S+) +([a-z]+)$", r"\2 \1", part)):
            points.append(points[-1] + float(found[2]) * POINTS[found[1]])
        elif found := re.fullmatch(rf"(?:to +)?{NUMBER} +{NUMBER}", part):
            points.append(complex(float(found[1]), float(found[2])))
            check_on_page(to_pairs(points[-1:]), view.size)
        else:
            raise MapTaskError(f"I can't draw {part[:40]!r}. Try {EXAMPLES}")
    if len(points) == 1:
        raise MapTaskError(f"say where: {EXAMPLES}")
    return to_pairs(points[1:])
