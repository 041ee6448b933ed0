"""Describing one landmark: its distractors, what each feature would rule out, and the nodes that say it.

A feature is an attribute, the landmark's place among its like, or its relation to a neighbour. A set of features is
a bit mask, and so is a set of the circle's members.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

import numpy as np

from ...game.arrays.geometry import COMPASS, cross, dot, square
from ...game.arrays.jit import as_int, clear, helper
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import WORDS_ATTRIBUTE, WORDS_CATEGORY, WORDS_PLACE, WORDS_RELATION, Node, PackedAct
from ...game.arrays.views import NOBODY, Sheet, gather
from ...game.lexicon import CATEGORY, COLOUR, IMAP, SLOTS
from .resolver import ADJACENT, NEAR

PLACE, RELATION = SLOTS, SLOTS + 1  # the features below these are the attributes' slots
FEATURES = SLOTS + 2
FEATURE_NAMES = dict(enumerate(IMAP.attributes)) | {PLACE: "place", RELATION: "relation"}
del FEATURE_NAMES[CATEGORY]
ATTRIBUTES = (1 << SLOTS) - 2
# The four ways of describing. Whatever a landmark has besides category and colour is its critical feature.
type Way = Literal["colour", "critical", "place", "relation"]
WAYS = {"colour": 1 << COLOUR, "critical": ATTRIBUTES & ~(1 << COLOUR), "place": 1 << PLACE, "relation": 1 << RELATION}

SETS = 1 << len(WAYS)
SET_FEATURES = np.array([sum(mask for bit, mask in enumerate(WAYS.values()) if n >> bit & 1) for n in range(SETS)])
CRITICAL = WAYS["critical"]
WORDS = np.full(FEATURES, WORDS_ATTRIBUTE)  # that each feature takes
WORDS[[PLACE, RELATION]] = WORDS_PLACE, WORDS_RELATION + WORDS_CATEGORY + WORDS_ATTRIBUTE

MEMBERS = 48
BESIDE = 0.9 * ADJACENT  # a relatum is this near, so that the follower will agree that it is next to the target
BY_COLOUR, BY_OTHER = 1, 2
PLACE_MARGIN = 0.5  # radii by which a landmark must stand out to be "the upper one"


class Circle(Struct):
    target: int
    relatum: int
    onward: int  # the relatum's own relatum
    attributes: int  # those that the target has
    count: int
    distractors: int
    same: Annotated[Array, int, SLOTS]  # the members that share each attribute with the target
    related: Annotated[Array, int, 2, 2]  # kept by `related`, which is costly; -1 until then
    level: Annotated[Array, int, 5]  # the members that the target is not clearly beyond, in each direction
    far_count: int  # distractors beyond the circle
    far: Annotated[Array, np.int16, 16]  # by likeness to the target; in the upper bits, a neighbour's to the relatum
    members: Annotated[Array, np.int16, MEMBERS]


def mask_of(ways: Iterable[str]) -> int:
    return sum(WAYS[way] for way in set(ways))


def by_name(values: Array) -> dict[str, float]:
    """A number for each of the first features, under the features' names."""
    return {name: round(float(values[feature]), 4) for feature, name in FEATURE_NAMES.items() if feature < len(values)}


def features_of(way: str) -> list[int]:
    return [feature for feature in range(FEATURES) if WAYS[way] >> feature & 1]


@helper
def count_bits(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


@helper
def survey(sheet: Sheet, target: int, partner: int, viewpoint: complex, circle: Circle) -> None:
    """Find a target's magic circle (Guhe 2009): the landmarks near it that no other hides from the viewpoint.

    The `partner` of a leg between two landmarks is no distractor.
    """
    centre, nearest, found = sheet.at[target], (BESIDE * sheet.spacing) ** 2, sheet.found[0]
    clear(circle)
    circle.target, circle.relatum, circle.onward = target, NOBODY, NOBODY
    circle.related[0, 0] = circle.related[0, 1] = circle.related[1, 0] = circle.related[1, 1] = -1
    circle.count = min(MEMBERS, gather(sheet, centre, NEAR * sheet.spacing, target, found))
    for slot in range(SLOTS):
        mine = sheet.values[slot, target]
        circle.attributes |= (slot > CATEGORY and mine > 0) << slot
        for k in range(circle.count if mine else 0):
            circle.same[slot] |= (sheet.values[slot, found[k]] == mine) << k
    for k in range(circle.count):
        circle.members[k], offset = found[k], sheet.at[found[k]] - centre
        for way in range(1, 5):
            circle.level[way] |= (dot(offset, COMPASS[way]) > -PLACE_MARGIN * sheet.radius) << k
        if square(offset) < nearest and found[k] != partner:
            circle.relatum, nearest = found[k], square(offset)
    for k in range(circle.count):
        at, hidden = sheet.at[circle.members[k]], circle.members[k] == partner
        for j in range(circle.count):
            screen = sheet.at[target if j == k else circle.members[j]]
            sight, way = at - viewpoint, screen - viewpoint
            in_line = cross(sight, way) ** 2 < (0.8 * sheet.radius) ** 2 * square(sight)
            hidden |= in_line & (dot(sight, way) > 0) & (square(way) < square(sight))
        circle.distractors |= (not hidden) << k


@helper
def alike(circle: Circle, features: int) -> int:
    """The mask of the circle's members that share the target's category, and the attributes in `features`."""
    members = circle.same[CATEGORY]
    for slot in range(CATEGORY + 1, SLOTS):
        members &= circle.same[slot] | ((features & circle.attributes) >> slot & 1) - 1  # all ones if it is not said
    return members


@helper
def place_among(circle: Circle, members: int) -> int:
    """A direction in which the target is beyond all those members, or 0."""
    found = 0
    for way in range(4, 0, -1):
        found = found if members & circle.level[way] else way
    return found if members else 0


@helper
def relatum_attribute(sheet: Sheet, relatum: int, features: int) -> int:
    """The one attribute that describes a relatum: its last among the features in use, or its last of all."""
    used = last = 0
    for slot in range(CATEGORY + 1, SLOTS):
        if sheet.values[slot, relatum] > 0:
            used, last = (slot if features >> slot & 1 else used), slot
    return used or last


@helper
def resembles(sheet: Sheet, index: int, relatum: int, slot: int) -> bool:
    values = sheet.values
    return (values[slot, index] == values[slot, relatum]) & (values[CATEGORY, index] == values[CATEGORY, relatum])


@helper
def leads_on(sheet: Sheet, circle: Circle, index: int, slot: int) -> bool:
    """Whether a landmark is next to something like the relatum's own relatum."""
    slot, found, like = relatum_attribute(sheet, circle.onward, 1 << slot), sheet.found[1], False
    for k in range(gather(sheet, sheet.at[index], ADJACENT * sheet.spacing, index, found)):
        like |= resembles(sheet, as_int(found[k]), circle.onward, slot)
    return like


@helper
def related(sheet: Sheet, circle: Circle, features: int, onward: int) -> int:
    """The members that the relation also fits; with `onward`, once it has gone on to the relatum's own relatum."""
    slot, found = relatum_attribute(sheet, circle.relatum, features), sheet.found[0]
    kept = as_int(slot == COLOUR)
    if circle.related[onward, kept] < 0:
        members = 0
        for j in range(gather(sheet, sheet.at[circle.target], (NEAR + ADJACENT) * sheet.spacing, NOBODY, found)):
            i = as_int(found[j])
            if resembles(sheet, i, circle.relatum, slot) and (not onward or leads_on(sheet, circle, i, slot)):
                for k in range(circle.count):
                    near = square(sheet.at[circle.members[k]] - sheet.at[i]) < (ADJACENT * sheet.spacing) ** 2
                    members |= (near & (circle.members[k] != i)) << k
        circle.related[onward, kept] = members
    return circle.related[onward, kept]


@helper
def sayable(circle: Circle, features: int) -> int:
    """`features`, less those that do not apply to this landmark."""
    features &= circle.attributes | 1 << PLACE | (circle.relatum != NOBODY) << RELATION
    return features if place_among(circle, alike(circle, features)) else features & ~(1 << PLACE)


@helper
def rivals(sheet: Sheet, circle: Circle, features: int) -> int:
    """The members that a description with those features would still fit."""
    left = alike(circle, features)
    if features >> PLACE & 1 and place_among(circle, left):
        return 0
    if left and features >> RELATION & 1 and circle.relatum != NOBODY:
        left &= related(sheet, circle, features, as_int(circle.onward != NOBODY))
    return left


@helper
def goes_onward(sheet: Sheet, circle: Circle, features: int) -> bool:
    """Whether describing the relatum through its own relatum would rule out a distractor."""
    if circle.onward == NOBODY:
        return False
    plain = alike(circle, features) & circle.distractors & related(sheet, circle, features, 0)
    return rivals(sheet, circle, features & ~(1 << PLACE)) & plain != plain


@helper
def far_left(sheet: Sheet, circle: Circle, features: int) -> int:
    """How many distractors beyond the circle still fit. Place is among neighbours, so it rules out none."""
    attributes, left = features & circle.attributes, 0
    shared = BY_COLOUR * (attributes >> COLOUR & 1) + BY_OTHER * (attributes & CRITICAL > 0)
    if features >> RELATION & 1 and circle.relatum != NOBODY:
        shared |= (BY_COLOUR if relatum_attribute(sheet, circle.relatum, features) == COLOUR else BY_OTHER) << 2
    for kind in range(len(circle.far)):
        left += circle.far[kind] * (kind & shared == shared)
    return left


@helper
def distractors_left(sheet: Sheet, circle: Circle, features: int) -> int:
    near = count_bits(rivals(sheet, circle, features) & circle.distractors)
    return near + far_left(sheet, circle, features) if circle.far_count else near


@helper
def own_attributes(sheet: Sheet, circle: Circle) -> int:
    """The fewest attributes that rule out as many distractors as all of them do."""
    best = 0
    for number in range(1, 4):
        if distractors_left(sheet, circle, SET_FEATURES[number]) < distractors_left(sheet, circle, best):
            best = SET_FEATURES[number]
    return best


@helper
def add_node(act: PackedAct, sheet: Sheet, index: int, features: int) -> Node:
    node = act.nodes[act.count]
    act.count += 1
    for slot in range(SLOTS):
        node.values[slot] = sheet.values[slot, index] if slot == CATEGORY or features >> slot & 1 else 0
    return node


@helper
def features_in(act: PackedAct) -> int:
    features = 0
    for i in range(act.count):
        node = act.nodes[i]
        features |= 1 << RELATION if node.relation else (node.place > 0) << PLACE
        for slot in range(CATEGORY + 1, SLOTS * (not node.relation)):
            features |= (node.values[slot] != 0) << slot
    return features
