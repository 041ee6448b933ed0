"""Acts as Python objects: the form that records, wording and users' own agents work with."""

from collections.abc import Sequence
from typing import Any, Literal, Self, TypeAlias, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from .compiled import Record
from .errors import MapTaskError
from .lexicon import Lexicon, Value
from .settings import Role
from .turns import MAX_ACTS

GiverKind: TypeAlias = Literal["instruct", "retry", "add", "guess"]
FollowerKind: TypeAlias = Literal["okay", "which", "not_found", "hidden", "differs", "again", "undo"]
Heading: TypeAlias = Literal["up", "down", "left", "right"]
Side: TypeAlias = Literal["above", "below", "left", "right", "between"]
Place: TypeAlias = Literal["upper", "lower", "leftmost", "rightmost"]
Distance: TypeAlias = Literal["tiny", "short", "medium", "long"]
Relation: TypeAlias = Literal["next to"]

KINDS: dict[Role, tuple[str, ...]] = {"giver": get_args(GiverKind), "follower": get_args(FollowerKind)}
# A name's code in the arrays is its position here.
NAMES: dict[str, tuple[Any, ...]] = {
    "kind": (None, *KINDS["giver"], *KINDS["follower"]),
    "heading": (None, *get_args(Heading)),
    "side": (None, *get_args(Side)),
    "distance": (None, *get_args(Distance)),
    "place": (None, *get_args(Place)),
    "relation": (None, *get_args(Relation)),
}
ACT_FIELDS = ("kind", "heading", "side", "distance")


class Description(BaseModel):
    """A landmark as the giver puts it: its category and any attributes, its place, and a landmark that it is by."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    attributes: dict[str, Value]
    place: Place | None = None
    relation: Relation | None = None
    relatum: "Description | None" = None

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        if "category" not in self.attributes:
            raise MapTaskError("a description needs a category among its attributes")
        if (self.relation is None) != (self.relatum is None):
            raise MapTaskError("relation and relatum go together")
        if self.relatum and (self.relatum.relatum or self.relatum.place):
            raise MapTaskError("a relatum is described by its attributes alone")
        return self


class Act(BaseModel):
    """One thing that a turn does.

    The giver's: `instruct` (a heading, with a side and landmarks or with a distance), `retry` (the same, in place of
    the last one), `add` (more about the last one's landmarks) and `guess` (take your best guess).

    The follower's: `okay`, `which`, `not_found`, `hidden` (I cannot see this attribute), `differs` (mine has this
    value), `again` and `undo` (I am rubbing out my last stroke).
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: GiverKind | FollowerKind
    heading: Heading | None = None
    side: Side | None = None
    landmarks: tuple[Description, ...] = Field(default=(), max_length=2)
    distance: Distance | None = None
    stop: bool = False
    attribute: str | None = None
    value: Value | None = None

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        given = {name for name, value in self.__dict__.items() if value not in (None, (), False)} - {"kind"}
        if self.kind in ("instruct", "retry"):
            given -= {"stop"}
            needed = {"heading", "distance"} if self.distance else {"heading", "side", "landmarks"}
        else:
            needed = {"add": {"landmarks"}, "hidden": {"attribute"}, "differs": {"attribute", "value"}}.get(
                self.kind, set()
            )
        if given != needed:
            raise MapTaskError(f"this {self.kind!r} act takes {', '.join(sorted(needed)) or 'no fields'}")
        if self.side and len(self.landmarks) != 1 + (self.side == "between"):
            raise MapTaskError("the side 'between' takes two landmarks, and the others take one")
        return self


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


def pack(acts: Sequence[Act], lexicon: Lexicon, turn: Record) -> None:
    """Write acts into a TURN record."""
    turn["count"] = len(acts)
    for act, row in zip(acts, turn["acts"], strict=False):
        for field in ACT_FIELDS:
            row[field] = NAMES[field].index(getattr(act, field))
        row["stop"] = act.stop
        row["attribute"] = lexicon.slot(act.attribute) if act.attribute else 0
        row["value"] = lexicon.code(act.attribute, act.value) if act.attribute and act.value is not None else 0
        nodes: list[tuple[Description, str | None, int]] = [(head, None, 0) for head in act.landmarks]
        nodes += [(head.relatum, head.relation, i) for i, head in enumerate(act.landmarks) if head.relatum]
        row["count"] = len(nodes)
        for i, (node, relation, parent) in enumerate(nodes):
            codes = NAMES["place"].index(node.place), NAMES["relation"].index(relation), parent
            row["nodes"][i] = (lexicon.encode(node.attributes), *codes)


def unpack_act(row: Record, lexicon: Lexicon) -> Act:
    fields = {field: NAMES[field][row[field]] for field in ACT_FIELDS}
    heads: list[dict[str, Any]] = []
    for node in row["nodes"][: row["count"]]:
        described = {"attributes": lexicon.decode(node["values"]), "place": NAMES["place"][node["place"]]}
        if node["relation"]:
            heads[node["parent"]] |= {"relation": NAMES["relation"][node["relation"]], "relatum": described}
        else:
            heads.append(described)
    if fields["kind"] in ("hidden", "differs"):
        fields["attribute"] = lexicon.attributes[row["attribute"]]
        fields["value"] = lexicon.value(row["attribute"], row["value"]) if row["value"] else None
    return Act.model_validate({**fields, "landmarks": heads, "stop": bool(row["stop"])})


def unpack(turn: Record, lexicon: Lexicon) -> list[Act]:
    """Read the acts of a TURN record."""
    return [unpack_act(row, lexicon) for row in turn["acts"][: turn["count"]]]
