"""Acts as Python objects: the form that records, wording and users' own agents work with."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, Self, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from .arrays.geometry import COMPASS
from .arrays.turns import DISTANCES, LONG, MAX_ACTS, MAX_RELATA, PackedAct, PackedTurn
from .errors import MapTaskError, unknown
from .lexicon import BIRD_NAMES, HIDDEN, KIND, Lexicon, Value
from .settings import Role
from .wildlife.guide import PARTS

Kind = Literal[
    "instruct", "retry", "add", "guess", "okay", "which", "not_found", "hidden", "differs", "again", "undo",
    "ask", "tell", "yes", "no", "greet", "unclear", "where", "what", "back", "other", "finish",
    "check", "which_side", "which_way", "how_far", "what_is", "define", "ending", "aside", "warn", "help",
]  # fmt: skip
Diagonal = Literal["upper left", "upper right", "lower left", "lower right"]
# A turn may be to the page's left or to the walker's, and "own left" is the walker's.
Heading = Literal[
    "up", "down", "left", "right", "onward", Diagonal, "turn left", "turn right", "own left", "own right", "reverse"
]
# With "on left", the landmark is on the walker's left.
Side = Literal[
    "above", "below", "left", "right", "between", Diagonal, "around", "past", "until",
    "on left", "on right", "clockwise", "anticlockwise", "through", "toward", "level", "before",
]  # fmt: skip
Place = Literal[
    "upper", "lower", "leftmost", "rightmost", "middle", Diagonal,
    "upper middle", "lower middle", "middle left", "middle right", "nearest", "other", "mentioned",
]  # fmt: skip
Distance = Literal["tiny", "short", "medium", "long", "halfway"]
Relation = Literal["next to", "above", "below", "left", "right", Diagonal, "in front of", "behind"]

EITHER = ("ask", "tell", "yes", "no", "greet", "unclear", "ending", "aside", "warn", "help")
KINDS: dict[Role, tuple[str, ...]] = {
    "giver": ("instruct", "retry", "add", "guess", "where", "what", "back", "other", "finish", "define", *EITHER),
    "follower": (*get_args(Kind)[4:11], "check", "which_side", "which_way", "how_far", "what_is", *EITHER),
}
# The fields that a kind of act must have, and those that it may have besides.
STEP = {"heading", "side", "landmarks", "distance"}
FIELDS: dict[str, tuple[set[str], set[str]]] = {
    **dict.fromkeys(("instruct", "retry"), ({"heading"}, STEP | {"stop"})),
    **dict.fromkeys(("ask", "check"), ({"landmarks"}, set())),
    "add": (set(), STEP),
    "tell": ({"landmarks"}, {"side"}),
    **dict.fromkeys(("not_found", "warn"), (set(), {"landmarks"})),
    "finish": ({"stop"}, set()),
    "what_is": (set(), {"species", "part"}),
    "define": ({"species"}, {"part"}),
    "hidden": ({"attribute"}, set()),
    "differs": ({"attribute", "value"}, set()),
}
# A name's code in the arrays is its position here.
NAMES: dict[str, tuple[Any, ...]] = {
    "kind": (None, *get_args(Kind)),
    "heading": (None, *get_args(Heading)),
    "side": (None, *get_args(Side)),
    "distance": (None, *get_args(Distance)),
    "place": (None, *get_args(Place)),
    "relation": (None, *get_args(Relation)),
}
# The direction of each heading, side, relation and place that has one.
POINTS: dict[str | None, complex] = {
    name: complex(COMPASS[code])
    for field in ("heading", "side", "place")
    for code, name in enumerate(NAMES[field])
    if COMPASS[code]
}
ACT_FIELDS = ("kind", "heading", "side", "distance")


def nearest_distance(units: float) -> Distance:
    return NAMES["distance"][1 + np.abs(DISTANCES[1 : LONG + 1] - units).argmin()]


class Description(BaseModel):
    """A landmark as the giver puts it: its category and any attributes, its place, and a landmark that it is by."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    attributes: dict[str, Value]
    excluded: dict[str, Value] | None = None  # "not red"
    place: Place | None = None
    relation: Relation | None = None
    relatum: Description | None = None

    @property
    def chain(self) -> list[Description]:
        """This description, its relatum, and so on."""
        return [self, *self.relatum.chain] if self.relatum else [self]

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        if "category" not in self.attributes:
            raise MapTaskError("a description needs a category among its attributes")
        if (self.relation is None) != (self.relatum is None):
            raise MapTaskError("relation and relatum go together")
        if len(self.chain) > 1 + MAX_RELATA:
            raise MapTaskError(f"a description goes through at most {MAX_RELATA} other landmarks")
        if self.attributes.keys() & (self.excluded or {}):
            raise MapTaskError("an attribute is either given or excluded")
        return self


class Act(BaseModel):
    """One thing that a turn does. The table in docs/own-agents.md says what each kind means."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind
    heading: Heading | None = None
    side: Side | None = None
    landmarks: tuple[Description, ...] = Field(default=(), max_length=2)
    distance: Distance | None = None
    stop: bool = False
    attribute: str | None = None
    value: Value | None = None
    species: str | None = None
    part: int = Field(default=0, ge=0, lt=PARTS, exclude_if=lambda part: not part)  # descriptions of it so far

    @property
    def is_step(self) -> bool:
        """True for a whole instruction, which takes the place of any before it."""
        return self.kind in ("instruct", "retry")

    @property
    def is_about_map(self) -> bool:
        """True if it asks or tells what is on a map, and not where to go."""
        return self.kind in ("ask", "tell", "warn")

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        if self.species is not None and self.species not in BIRD_NAMES:
            raise unknown("species", self.species, BIRD_NAMES)
        given = {name for name, value in self.__dict__.items() if value not in (None, (), False)} - {"kind"}
        needed, optional = FIELDS.get(self.kind, (set(), set()))
        if not needed <= given <= needed | optional or (self.kind == "add" and not given):
            listed = [", ".join(sorted(each)) for each in (needed, optional - needed)]
            raise MapTaskError(
                f"this {self.kind!r} act takes {' and perhaps '.join(filter(None, listed)) or 'no fields'}"
            )
        if self.is_step and len(self.landmarks) != bool(self.side) + (self.side == "between"):
            raise MapTaskError("the side 'between' takes two landmarks, the others take one, and no side takes none")
        return self


def has_kind(acts: Sequence[Act], *kinds: Kind) -> bool:
    return any(act.kind in kinds for act in acts)


def check_turn(acts: Sequence[Act], role: Role) -> None:
    if not isinstance(acts, list | tuple):
        raise MapTaskError(f"a turn is a list of Act, not {acts!r:.60}")
    if not 1 <= len(acts) <= MAX_ACTS:
        raise MapTaskError(f"a turn has from 1 to {MAX_ACTS} acts, not {len(acts)}")
    for act in acts:
        if not isinstance(act, Act):
            raise MapTaskError(f"a turn is a list of Act, not of {type(act).__name__}")
        if act.kind not in KINDS[role]:
            raise MapTaskError(f"{act.kind!r} is not an act of the {role}'s: those are {', '.join(KINDS[role])}")


def pack(acts: Sequence[Act], lexicon: Lexicon, turn: PackedTurn) -> None:
    """Write acts into a packed turn."""
    turn["count"] = len(acts)
    for act, row in zip(acts, turn["acts"], strict=False):
        for field in ACT_FIELDS:
            row[field] = NAMES[field].index(getattr(act, field))
        row["stop"] = act.stop
        row["attribute"] = lexicon.slot(act.attribute) if act.attribute else 0
        row["value"] = lexicon.code(act.attribute, act.value) if act.attribute and act.value is not None else 0
        if act.species:
            row["attribute"], row["value"] = act.part, lexicon.code("kind", act.species)
        nodes: list[tuple[Description, str | None, int]] = [(head, None, 0) for head in act.landmarks]
        for parent, head in enumerate(act.landmarks):
            for each, relatum in pairwise(head.chain):
                nodes.append((relatum, each.relation, parent if each is head else len(nodes) - 1))
        row["count"] = len(nodes)
        for i, (node, relation, parent) in enumerate(nodes):
            codes = NAMES["place"].index(node.place), NAMES["relation"].index(relation), parent
            excluded = lexicon.encode(node.excluded or {})  # these count down from below HIDDEN
            row["nodes"][i] = (np.where(excluded, HIDDEN - excluded, lexicon.encode(node.attributes)), *codes)


def unpack_act(row: PackedAct, lexicon: Lexicon) -> Act:
    fields = {field: NAMES[field][row[field]] for field in ACT_FIELDS}
    nodes: list[dict[str, Any]] = []
    heads: list[dict[str, Any]] = []
    for node in row["nodes"][: row["count"]]:
        codes, described = node["values"], {"place": NAMES["place"][node["place"]]}
        if min(codes.tolist()) < 0:
            codes, described["excluded"] = codes.clip(0), lexicon.decode((HIDDEN - codes).clip(0))
        described["attributes"] = lexicon.decode(codes)
        nodes.append(described)
        if node["relation"]:
            nodes[node["parent"]] |= {"relation": NAMES["relation"][node["relation"]], "relatum": described}
        else:
            heads.append(described)
    if fields["kind"] in ("hidden", "differs"):
        fields["attribute"] = lexicon.attributes[row["attribute"]]
        fields["value"] = lexicon.value(row["attribute"], row["value"]) if row["value"] else None
    if fields["kind"] in ("what_is", "define") and row["value"]:
        fields["species"], fields["part"] = lexicon.value(KIND, row["value"]), int(row["attribute"])
    return Act.model_validate({**fields, "landmarks": heads, "stop": bool(row["stop"])})


def unpack(turn: PackedTurn, lexicon: Lexicon) -> list[Act]:
    """Read the acts of a packed turn."""
    return [unpack_act(row, lexicon) for row in turn["acts"][: turn["count"]]]
