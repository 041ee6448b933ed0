"""Describing one landmark: its distractors, what each feature would rule out, and the nodes that say it.

A feature is an attribute, the landmark's place among its like, or its relation to a neighbour. A set of features is
a bit mask, and so is a set of the circle's members.
"""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np

from ..game.compiled import Record, clear, helper, struct, whole
from ..game.geometry import COMPASS, cross, dot, square
from ..game.lexicon import CATEGORY, COLOUR, IMAP, SLOTS
from ..game.views import NOBODY, gather
from .resolver import NEAR, NEXT_TO

PLACE, RELATION = SLOTS, SLOTS + 1  # the features below these are the attributes' slots
FEATURES = SLOTS + 2
FEATURE_NAMES = dict(enumerate(IMAP.attributes)) | {PLACE: "place", RELATION: "relation"}
del FEATURE_NAMES[CATEGORY]
ATTRIBUTES = (1 << SLOTS) - 2
# The four ways of describing. Whatever a landmark has besides category and colour is its critical feature.
Way: TypeAlias = Literal["colour", "critical", "place", "relation"]
WAYS = {"colour": 1 << COLOUR, "critical": ATTRIBUTES & ~(1 << COLOUR), "place": 1 << PLACE, "relation": 1 << RELATION}

MEMBERS = 48
PLACE_MARGIN = 0.5  # radii by which a landmark must stand out to be "the upper one"
CIRCLE = struct(
    target=np.int64,
    relatum=np.int64,
    attributes=np.int64,  # those that the target has
    count=np.int64,
    distractors=np.int64,
    same=(np.int64, SLOTS),  # the members that share each attribute with the target
    related=(np.int64, SLOTS),  # kept by `related`, which is costly; -1 until then
    level=(np.int64, 5),  # the members that the target is not clearly beyond, in each direction
    members=(np.int16, MEMBERS),
)


def mask_of(ways: Iterable[str]) -> int:
    return sum(WAYS[way] for way in set(ways))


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
def survey(sheet: Record, target: int, partner: int, viewpoint: complex, circle: Record) -> None:
    """Find a target's magic circle (Guhe 2009): the landmarks near it that no other hides from the viewpoint.

    The `partner` of a leg between two landmarks is no distractor.
    """
    centre, nearest, found = sheet.at[target], (NEXT_TO * sheet.spacing * 0.9) ** 2, sheet.found[0]
    clear(circle)
    circle.target, circle.relatum = target, NOBODY
    circle.count = min(MEMBERS, gather(sheet, centre, NEAR * sheet.spacing, target, found))
    for slot in range(SLOTS):
        circle.related[slot], mine = -1, sheet.values[slot, target]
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
def alike(circle: Record, features: int) -> int:
    """The members that the category and those of `features` that are attributes also fit."""
    members = circle.same[CATEGORY]
    for slot in range(CATEGORY + 1, SLOTS):
        members &= circle.same[slot] | ((features & circle.attributes) >> slot & 1) - 1  # all ones if it is not said
    return members


@helper
def place_among(circle: Record, members: int) -> int:
    """A direction in which the target is beyond all those members, or 0."""
    found = 0
    for way in range(4, 0, -1):
        found = found if members & circle.level[way] else way
    return found if members else 0


@helper
def relatum_attribute(sheet: Record, circle: Record, features: int) -> int:
    """A relatum gets one attribute: its last among the features in use, or failing that its last of all."""
    used = last = 0
    for slot in range(CATEGORY + 1, SLOTS):
        if sheet.values[slot, circle.relatum] > 0:
            used, last = (slot if features >> slot & 1 else used), slot
    return used or last


@helper
def related(sheet: Record, circle: Record, slot: int) -> int:
    """The members that are also next to something with the relatum's category and that attribute."""
    if circle.related[slot] < 0:
        values, members, found = sheet.values, 0, sheet.found[0]
        for i in found[
            : gather(sheet, sheet.at[circle.target], (NEAR + NEXT_TO) * sheet.spacing, whole(NOBODY), found)
        ]:
            like = values[slot, i] == values[slot, circle.relatum]
            if like & (values[CATEGORY, i] == values[CATEGORY, circle.relatum]):
                for k in range(circle.count):
                    near = square(sheet.at[circle.members[k]] - sheet.at[i]) < (NEXT_TO * sheet.spacing) ** 2
                    members |= (near & (circle.members[k] != i)) << k
        circle.related[slot] = members
    return circle.related[slot]


@helper
def sayable(circle: Record, features: int) -> int:
    """`features`, less those that do not apply to this landmark."""
    features &= circle.attributes | 1 << PLACE | (circle.relatum != NOBODY) << RELATION
    return features if place_among(circle, alike(circle, features)) else features & ~(1 << PLACE)


@helper
def rivals(sheet: Record, circle: Record, features: int) -> int:
    """The members that a description with those features would still fit."""
    left = alike(circle, features)
    if features >> PLACE & 1 and place_among(circle, left):
        return 0
    if left and features >> RELATION & 1 and circle.relatum != NOBODY:
        left &= related(sheet, circle, relatum_attribute(sheet, circle, features))
    return left


@helper
def distractors_left(sheet: Record, circle: Record, features: int) -> int:
    return count_bits(rivals(sheet, circle, features) & circle.distractors)


@helper
def add_node(act: Record, sheet: Record, index: int, features: int) -> Record:
    node = act.nodes[act.count]
    act.count += 1
    for slot in range(SLOTS):
        node.values[slot] = sheet.values[slot, index] if slot == CATEGORY or features >> slot & 1 else 0
    return node
