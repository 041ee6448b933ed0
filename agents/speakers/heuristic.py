"""A speaker that decides on each feature by its own rule (Dale and Viethen 2009), and a population of them.

The rules give first tries. Repairs are the Incremental Algorithm's, in the order in which the style favours features.
"""

from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field
from pydantic.dataclasses import dataclass

from ...game.arrays.jit import kernel
from ...game.arrays.rng import fraction, mix, uniform
from ...game.arrays.structs import Array, Struct
from ...game.errors import unknown
from ...game.lexicon import COLOUR
from ..protocol import Memory
from ..reference.describe import FEATURES, SET_FEATURES
from .incremental import Preference, select
from .planner import DESCRIBE, Planner, faults, is_forced, is_news, is_verdict
from .situation import WAY_COUNT, Situation, after_colour, assess, characterise
from .style import Style

STYLES = {path.stem: path for path in sorted(Path(__file__).with_name("styles").glob("*.json"))}


class StyleMix(Struct):
    """The style whose rule is followed for each way of describing."""

    styles: Annotated[Array, int, WAY_COUNT]


@kernel
def draw_habits(views: Array, habits: Array, preferences: Array, favour: Array) -> None:
    for i in range(len(views)):
        for way in range(WAY_COUNT * (views[i].turn == 0 and views[i].map == 0)):
            style = habits[i].styles[way] = int(fraction(mix(views[i].stream.state, -1 - way)) * len(favour))
            for feature in range(FEATURES):
                if SET_FEATURES[1 << way] >> feature & 1:
                    preferences[i].rank[feature] = favour[style, way]


@kernel
def choose_all(views: Array, plans: Array, situations: Array, habits: Array, preferences: Array, tables: Array) -> None:
    for i in range(len(views)):
        view, plan, situation, chosen = views[i], plans[i], situations[i], 0
        if view.over or is_forced(plan):
            continue
        if plan.tries:
            select(view, plan, preferences[i])
            continue
        assess(view, plan, situation)
        for way in range(WAY_COUNT):
            if uniform(view.stream) < tables[habits[i].styles[way], way, characterise(situation, chosen)]:
                chosen = situation.sayable[chosen | 1 << way]
        plan.choice.features, plan.choice.move = SET_FEATURES[chosen], DESCRIBE


@kernel
def note_failures(views: Array, plans: Array, situations: Array) -> None:
    for i in range(len(views)):
        plan = plans[i]
        if is_news(views[i], plan) and is_verdict(plan.feedback) and plan.voiced >> COLOUR & 1 and not plan.tries:
            situations[i].failures = after_colour(situations[i].failures, faults(plan) >> COLOUR & 1)


@dataclass(frozen=True)
class Heuristic(Planner):
    """A speaker with `styles`, by name or file. With several, each episode takes each feature's rule from any one."""

    styles: Annotated[tuple[str, ...], Field(min_length=1)] = ("fitted",)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in (name for name in self.styles if name not in STYLES and not Path(name).is_file()):
            raise unknown("style", name, [*STYLES, "a style file"])

    @cached_property
    def tables(self) -> Array:
        return np.array([Style.load(STYLES.get(name) or Path(name)).table() for name in self.styles])

    def memory(self, count: int) -> Memory:
        own: dict[str, type[Struct]] = {"situations": Situation, "habits": StyleMix, "preferences": Preference}
        return super().memory(count) | {name: kind.zeros(count) for name, kind in own.items()}

    def begin(self, views: Array, memory: Memory) -> None:
        super().begin(views, memory)
        draw_habits(views, memory["habits"], memory["preferences"], self.favour)

    @cached_property
    def favour(self) -> Array:
        return self.tables.mean(axis=2)

    def choose(self, views: Array, memory: Memory) -> None:
        choose_all(views, memory["plans"], memory["situations"], memory["habits"], memory["preferences"], self.tables)

    def learn(self, views: Array, memory: Memory) -> None:
        note_failures(views, memory["plans"], memory["situations"])
