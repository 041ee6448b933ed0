"""Turns as arrays: the form in which the rules and the batched agents exchange acts."""

import numpy as np

from ..lexicon import CATEGORY, SLOTS, WORDS
from .jit import Record, assign, clear, helper, struct, whole

MAX_RELATA, MAX_ACTS, MAX_STROKE = 2, 8, 128
MAX_NODES = 2 * (1 + MAX_RELATA)

# The giver's acts, then the follower's. `acts.py` says what each means.
INSTRUCT, RETRY, ADD, GUESS, OKAY, WHICH, NOT_FOUND, UNSEEN, DIFFERS, AGAIN, UNDO = range(1, 12)  # and more, for people
UNCLEAR = 17  # its `value`, if it has one, is the number of words that could not be read
WHAT_IS, DEFINE = 27, 28  # in these, `value` is the species and `attribute` is the part
NEXT_TO, ONWARD = 1, 5  # a relation, and the heading of an instruction that gives none
DISTANCES = np.array([0, 4.0, 8.0, 13.0, 20.0, 30.0])  # units, for each word of distance; the last is "halfway"
LONG = 4

# A node is a landmark that the act is about if it has no relation, and otherwise helps to describe node `parent`.
NODE = struct(values=(np.int16, SLOTS), place=np.int16, relation=np.int16, parent=np.int16)
ACT = struct(
    kind=np.int16,
    heading=np.int16,
    side=np.int16,
    distance=np.int16,
    stop=np.int16,
    attribute=np.int16,
    value=np.int16,
    count=np.int16,
    nodes=(NODE, MAX_NODES),
)
TURN = struct(count=np.int64, acts=(ACT, MAX_ACTS))
STROKE = struct(count=np.int64, points=(np.complex128, MAX_STROKE))
REPLY = struct(turn=TURN, stroke=STROKE)

W_HEADING, W_SIDE, W_CATEGORY, W_ATTRIBUTE = (WORDS[slot] for slot in ("heading", "side", "category", "attribute"))
W_PLACE, W_RELATION, W_DISTANCE = (WORDS[slot] for slot in ("place", "relation", "distance"))
W_STOP, W_GUESS, W_ASIDE, W_DEFINE = (WORDS[slot] for slot in ("stop", "guess", "aside", "define"))


@helper
def add_act(turn: Record, kind: int) -> Record:
    act = turn.acts[min(turn.count, MAX_ACTS - 1)]
    turn.count = min(turn.count + 1, MAX_ACTS)
    clear(act)
    act.kind = kind
    return act


@helper
def add_point(stroke: Record, point: complex) -> None:
    stroke.points[stroke.count] = point
    stroke.count += 1


@helper
def has_act(turn: Record, kind: int) -> bool:
    found = False
    for i in range(turn.count):
        found |= turn.acts[i].kind == kind
    return found


@helper
def copy_turn(target: Record, source: Record) -> None:
    target.count = source.count
    for i in range(source.count):
        assign(target.acts[i], source.acts[i])


@helper
def count_words(act: Record) -> int:
    if act.kind == UNCLEAR and act.value:
        return whole(act.value)
    words = W_GUESS * (act.kind == GUESS) + W_ASIDE * (act.kind > UNDO) + W_STOP * act.stop
    words += W_DEFINE * (act.kind == DEFINE)
    words += W_HEADING * (act.heading not in (0, ONWARD)) + W_SIDE * (act.side > 0) + W_DISTANCE * (act.distance > 0)
    for i in range(act.count):
        node = act.nodes[i]
        words += W_CATEGORY + W_PLACE * (node.place > 0) + W_RELATION * (node.relation > 0)
        for slot in range(CATEGORY + 1, SLOTS):
            words += W_ATTRIBUTE * (node.values[slot] != 0)
    return words


@helper
def take_in(instruction: Record, act: Record) -> None:
    """Bring the instruction under discussion up to date with one more act of the giver's."""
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
