"""Turns as arrays: the form in which the rules and the batched agents exchange acts."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ..lexicon import CATEGORY, SLOTS, WORDS
from .jit import as_int, assign, clear, helper
from .structs import Array, Int16, Struct

MAX_RELATA, MAX_ACTS, MAX_STROKE = 2, 8, 128
MAX_NODES = 2 * (1 + MAX_RELATA)

# The giver's acts, then the follower's. `acts.py` says what each means.
INSTRUCT, RETRY, ADD, GUESS, OKAY, WHICH, NOT_FOUND, UNSEEN, DIFFERS, AGAIN, UNDO = range(1, 12)  # and more, for people
UNCLEAR, ASIDE = 17, 30  # in these, any `value` is the number of words that were typed
WHAT_IS, DEFINE = 27, 28  # in these, `value` is the species and `attribute` is the part
NEXT_TO, ONWARD = 1, 5  # a relation, and the heading of an instruction that gives none
DISTANCES = np.array([0, 4.0, 8.0, 13.0, 20.0, 30.0])  # units, for each word of distance; the last is "halfway"
LONG = 4


class Node(Struct):
    """A landmark in an act. If it has a relation, it only helps to describe node `parent`."""

    values: Annotated[Array, np.int16, SLOTS]
    place: Int16
    relation: Int16
    parent: Int16


class PackedAct(Struct):
    kind: Int16
    heading: Int16
    side: Int16
    distance: Int16
    stop: Int16
    attribute: Int16
    value: Int16
    count: Int16
    nodes: Annotated[Sequence[Node], MAX_NODES]


class PackedTurn(Struct):
    count: int
    acts: Annotated[Sequence[PackedAct], MAX_ACTS]


class Stroke(Struct):
    count: int
    points: Annotated[Array, complex, MAX_STROKE]


class PackedReply(Struct):
    turn: PackedTurn
    kept: int  # the points of the line that stay, or 0 for all
    stroke: Stroke


WORDS_HEADING, WORDS_SIDE, WORDS_DISTANCE = (WORDS[slot] for slot in ("heading", "side", "distance"))
WORDS_CATEGORY, WORDS_ATTRIBUTE = WORDS["category"], WORDS["attribute"]
WORDS_PLACE, WORDS_RELATION = WORDS["place"], WORDS["relation"]
WORDS_STOP, WORDS_GUESS, WORDS_ASIDE, WORDS_DEFINE = (WORDS[slot] for slot in ("stop", "guess", "aside", "define"))


@helper
def add_act(turn: PackedTurn, kind: int) -> PackedAct:
    act = turn.acts[min(turn.count, MAX_ACTS - 1)]
    turn.count = min(turn.count + 1, MAX_ACTS)
    clear(act)
    act.kind = kind
    return act


@helper
def add_point(stroke: Stroke, point: complex) -> None:
    stroke.points[stroke.count] = point
    stroke.count += 1


@helper
def has_act(turn: PackedTurn, kind: int) -> bool:
    found = False
    for i in range(turn.count):
        found |= turn.acts[i].kind == kind
    return found


@helper
def copy_turn(target: PackedTurn, source: PackedTurn) -> None:
    target.count = source.count
    for i in range(source.count):
        assign(target.acts[i], source.acts[i])


@helper
def count_words(act: PackedAct) -> int:
    if act.kind in (UNCLEAR, ASIDE) and act.value:
        return as_int(act.value)
    words = WORDS_GUESS * (act.kind == GUESS) + WORDS_ASIDE * (act.kind > UNDO) + WORDS_STOP * act.stop
    words += WORDS_DEFINE * (act.kind == DEFINE) + WORDS_HEADING * (act.heading not in (0, ONWARD))
    words += WORDS_SIDE * (act.side > 0) + WORDS_DISTANCE * (act.distance > 0)
    for i in range(act.count):
        node = act.nodes[i]
        words += WORDS_CATEGORY + WORDS_PLACE * (node.place > 0) + WORDS_RELATION * (node.relation > 0)
        for slot in range(CATEGORY + 1, SLOTS):
            words += WORDS_ATTRIBUTE * (node.values[slot] != 0)
    return words


@helper
def update_instruction(instruction: PackedAct, act: PackedAct) -> None:
    """Bring the pending instruction up to date with one more act of the giver's."""
    if act.kind in (INSTRUCT, RETRY):
        assign(instruction, act)
    elif act.kind == ADD:
        for i in range(act.count):
            new = act.nodes[i]
            if new.relation and instruction.count < MAX_NODES:
                assign(instruction.nodes[instruction.count], new)
                if act.nodes[new.parent].relation:  # a chain is in order, so its parent has just been added
                    instruction.nodes[instruction.count].parent = instruction.count - 1
                instruction.count += 1
            elif not new.relation and i < instruction.count and not instruction.nodes[i].relation:
                old = instruction.nodes[i]
                old.place = new.place or old.place
                for slot in range(SLOTS):
                    old.values[slot] = new.values[slot] or old.values[slot]
