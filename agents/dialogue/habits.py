"""What the follower learns of one giver's ways with words."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ...game.acts import POINTS
from ...game.lexicon import Attributes
from ...game.parser.clues import Clue
from ..reference.resolver import LOG_MISMATCH

PRIOR = 8  # descriptions, with the usual share of mistakes, from which a giver's count starts
# What a side may be in the other frame: a walker who passes left of a landmark has it on their right.
OTHER_FRAME = {"left": "on right", "right": "on left", "on left": "right", "on right": "left"}


@dataclass
class Habits:
    said: Counter[str] = field(default_factory=Counter)  # descriptions with each attribute
    wrong: Counter[str] = field(default_factory=Counter)  # and those in which it did not match
    walker: float = 0.4  # signs that left and right are the walker's
    page: float = 1.2  # and that they are the page's
    paces: list[float] = field(default_factory=list)  # the units in a step, each time that steps were counted

    @property
    def walking(self) -> float:
        """The chance that this giver thinks as a walker."""
        return self.walker / (self.walker + self.page)

    def note_frame(self, clue: Clue) -> None:
        self.walker += 0.5 * (clue.side in ("on left", "on right")) + str(clue.heading).startswith("own")
        self.page += 0.3 * (clue.side in POINTS) + 0.3 * (clue.heading in POINTS)

    def note_match(self, said: Attributes, seen: Attributes) -> None:
        for name in (name for name in said if name != "category" and seen.get(name) is not None):
            self.said[name] += 1
            self.wrong[name] += seen[name] != said[name]

    def mismatch_weight(self, attribute: str) -> float:
        """The log weight of a mismatch in an attribute, from how often this giver has got it wrong."""
        usual = 1 / (1 + math.exp(-LOG_MISMATCH) / 4)
        share = (self.wrong[attribute] + PRIOR * usual) / (self.said[attribute] + PRIOR)
        return min(-0.1, math.log(share / 4 / (1 - share)))

    def walkers_share(self, heading: str) -> float:
        """The chance that a heading is the walker's, and not the page's."""
        if heading.startswith(("turn", "own")):
            return min(0.97, self.walking + (0.45 if heading.startswith("turn") else 0.6))
        return self.walking**3 * (heading in ("left", "right"))

    def sides(self, clue: Clue) -> dict[str, float]:
        """The weight of each reading of a clue's side, in both frames. Any may have been misread."""
        sides = defaultdict[str, float](float, {"past": 0.02} if clue.is_step else {"near": 1.0})
        arrives = clue.side == "toward" and not (clue.distance or clue.headings)  # "make for the owl"
        for side, weight in ({"until": 1.0, "toward": 0.003} if arrives else clue.sides).items():
            other = self.walking**2 if side in POINTS else (1 - self.walking) / 2
            other *= side in OTHER_FRAME
            sides[side] += weight * (1 - other)
            sides[OTHER_FRAME.get(side, side)] += weight * other
        return sides
