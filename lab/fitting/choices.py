"""A giver's descriptions as a table: what they faced, what they said, and what the reply found fault with."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from ...agents.reference.describe import FEATURE_NAMES
from ...agents.speakers.incremental import Fixed
from ...agents.speakers.planner import Plan, start_leg, start_map
from ...agents.speakers.situation import Situation, after_colour, assess, ways_in
from ...game.acts import has_kind
from ...game.arrays.jit import helper, kernel
from ...game.arrays.structs import Array, Struct
from ...game.arrays.views import NOBODY, GiverView
from ...game.convert import to_arrays
from ...game.lexicon import COLOUR
from ...game.record import PlayedMap
from ..annotation.mentions import Mention


class ObservedChoice(Struct):
    """A recorded description. `voiced` and `faulted` are masks of features; `ways` is as in `situation.py`."""

    turn: int
    leg: int
    landmark: int
    other: int
    opens: bool  # a first try, at a landmark that is known well enough: only these are to be explained
    fresh: bool  # a first try at any
    okay: bool
    voiced: int
    faulted: int
    ways: int
    map: int
    gives: bool  # otherwise the player heard this, as the follower
    situation: Situation


BITS = {name: 1 << feature for feature, name in FEATURE_NAMES.items()}
SURE_ENOUGH = 0.5


@helper
def face(view: GiverView, plan: Plan, choice: ObservedChoice) -> None:
    """Point a plan at the landmarks that were really described, which need not be a leg's own."""
    leg = view.legs[choice.leg]
    leg.landmark, leg.other = choice.landmark, choice.other
    start_leg(view, plan, choice.leg)


@kernel
def assess_all(views: Array, plans: Array, choices: Array) -> None:
    start_map(views[0], plans[0])
    for choice in choices:
        face(views[0], plans[0], choice)
        assess(views[0], plans[0], choice.situation)
        choice.ways = choice.situation.sayable[ways_in(choice.voiced)]


def choices_on(played: PlayedMap, mentions: Sequence[Mention]) -> Array:
    """A row for each instruction and repair that got an answer to the point."""
    rows, turns, pending = [], played.turns, 0
    for _, group in groupby(mentions, lambda each: (each.turn, id(each.act))):
        first, *second = group
        reply = turns[first.turn + 1].acts if first.turn + 1 < len(turns) else []
        kinds, repeat = {act.kind for act in reply}, has_kind(turns[first.turn - 1].acts, "again")
        if first.act.is_about_map or not reply or kinds & {"again", "undo", "what_is"}:
            continue
        voiced = sum(BITS[name] for name in set().union(*(each.features for each in (first, *second))))
        pending = voiced | pending * (first.act.kind == "add")
        faulted = sum({BITS.get(str(act.attribute), 0) for act in reply}) | pending * ("not_found" in kinds)
        other = second[0].landmark if second and second[0].landmark != first.landmark else NOBODY
        opens = first.opens and first.sure >= SURE_ENOUGH and not (repeat and first.turn)
        rows.append(
            (first.turn, first.leg, first.landmark, other, opens, first.opens, "okay" in kinds, voiced, faulted)
        )
    choices = ObservedChoice.zeros(len(rows))
    choices[list(ObservedChoice.__annotations__)[:9]], choices["gives"] = rows, True
    assess_all(to_arrays(played.pair)[0], Fixed().memory(1)["plans"], choices)
    return choices


def in_sequence(maps: Iterable[Array]) -> Array:
    """The choices on several maps, in the order in which one player met them."""
    maps, failures = list(maps), 0
    choices = np.concatenate(maps)
    choices["map"] = np.repeat(np.arange(len(maps)), [len(each) for each in maps])
    for i in np.flatnonzero(choices["fresh"] & choices["gives"]):
        choices["situation"]["failures"][i] = failures
        if choices["voiced"][i] >> COLOUR & 1:
            failures = after_colour(failures, choices["faulted"][i] >> COLOUR & 1)
    return choices
