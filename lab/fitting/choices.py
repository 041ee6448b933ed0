"""A giver's descriptions as a table: what they faced, what they said, and what the reply found fault with."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from ...agents.reference.describe import FEATURE_NAMES
from ...agents.speakers.incremental import Fixed
from ...agents.speakers.planner import face_map, start_leg
from ...agents.speakers.situation import SITUATION, after_colour, size_up, ways_in
from ...game.acts import has_kind
from ...game.arrays.jit import Array, Record, helper, kernel, struct
from ...game.arrays.views import NOBODY
from ...game.convert import to_arrays
from ...game.lexicon import COLOUR
from ...game.record import PlayedMap
from ..annotation.mentions import Mention

# `voiced` and `faulted` are masks of features. `ways` is `voiced` as a set, as in `agents/situation.py`.
CHOICE = struct(
    turn=np.int64,
    leg=np.int64,
    landmark=np.int64,
    other=np.int64,
    opens=np.bool_,  # a first try, at a landmark that is known well enough: only these are to be explained
    fresh=np.bool_,  # a first try at any
    okay=np.bool_,
    voiced=np.int64,
    faulted=np.int64,
    ways=np.int64,
    map=np.int64,
    gives=np.bool_,  # otherwise the player heard this, as the follower
    situation=SITUATION,
)
BITS = {name: 1 << feature for feature, name in FEATURE_NAMES.items()}
SURE_ENOUGH = 0.5


@helper
def face(view: Record, plan: Record, choice: Record) -> None:
    """Set a plan before the landmarks that were really described, which need not be a leg's own."""
    leg = view.legs[choice.leg]
    leg.landmark, leg.other = choice.landmark, choice.other
    start_leg(view, plan, choice.leg)


@kernel
def size_up_all(views: Array, plans: Array, choices: Array) -> None:
    face_map(views[0], plans[0])
    for choice in choices:
        face(views[0], plans[0], choice)
        size_up(views[0], plans[0], choice.situation)
        choice.ways = choice.situation.sayable[ways_in(choice.voiced)]


def choices_on(played: PlayedMap, mentions: Sequence[Mention]) -> Array:
    """A row for each instruction and repair that got an answer to the point."""
    rows, turns, standing = [], played.turns, 0
    for _, group in groupby(mentions, lambda each: (each.turn, id(each.act))):
        first, *second = group
        reply = turns[first.turn + 1].acts if first.turn + 1 < len(turns) else []
        kinds, repeat = {act.kind for act in reply}, has_kind(turns[first.turn - 1].acts, "again")
        if first.act.is_about_map or not reply or kinds & {"again", "undo", "what_is"}:
            continue
        voiced = sum(BITS[name] for name in set().union(*(each.features for each in (first, *second))))
        standing = voiced | standing * (first.act.kind == "add")
        faulted = sum({BITS.get(str(act.attribute), 0) for act in reply}) | standing * ("not_found" in kinds)
        other = second[0].landmark if second and second[0].landmark != first.landmark else NOBODY
        opens = first.opens and first.sure >= SURE_ENOUGH and not (repeat and first.turn)
        rows.append(
            (first.turn, first.leg, first.landmark, other, opens, first.opens, "okay" in kinds, voiced, faulted)
        )
    choices = np.zeros(len(rows), CHOICE)
    choices[list(CHOICE.names or ())[:9]], choices["gives"] = rows, True
    size_up_all(to_arrays(played.pair)[0], Fixed().memory(1)["plans"], choices)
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
