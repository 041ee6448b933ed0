"""A giver's spans into clues. A clue is an act with every likely reading kept, and all that no act can hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..acts import NAMES, POINTS, Act, Description, nearest_distance
from ..arrays.turns import DISTANCES, MAX_RELATA
from ..lexicon import THING, Lexicon, plural
from .reference import Reference, read_landmark
from .tagger import Span
from .words import VOCABULARY, entries, look_up

CORNERS = {"nw": "upper left", "ne": "upper right", "sw": "lower left", "se": "lower right"}
# What each of the tagger's labels is in an act.
HEADINGS = {"N": "up", "S": "down", "W": "left", "E": "right", "on": "onward", "reverse": "reverse"}
HEADINGS |= {"turnL": "turn left", "turnR": "turn right", "ownL": "own left", "ownR": "own right"}
HEADINGS |= {label.upper(): name for label, name in CORNERS.items()}
SIDES = (
    {name: name for name in NAMES["side"][1:]} | CORNERS | {"to": "until", "onleft": "on left", "onright": "on right"}
)
SIDES |= {"cw": "clockwise", "ccw": "anticlockwise"}
LENGTHS = {"tiny": "tiny", "short": "short", "medium": "medium", "long": "long", "half": "halfway", "measure": None}
RELATA = {"near": "next to", "refleft": "left", "refright": "right", "refabove": "above", "refbelow": "below"}
MENTIONS = {"ask": "ask", "tell": "tell", "mean": "add", "avoid": "warn", "from": "from"}
CUES = {"not": "warn", "maybestop": "ending"} | {
    each: each for each in ("back", "yes", "no", "other", "guess", "greet", "where", "what")
}
UNITS = {
    form: float(size)
    for size, listed in VOCABULARY["unit"].items()
    for word in entries(listed)
    for form in (word, plural(word))
}
SURE_STOP = 0.9  # a map that ends by mistake is lost, so under this weight the follower asks
IT = Reference(attributes={"category": THING}, place="mentioned")


@dataclass(frozen=True)
class Clue:
    """One thing that a giver says. Its `kind` is an act's, or "from" for where a step starts.

    `headings` and `sides` have the weight of each reading, the likeliest first. A distance that was counted is in
    `units` if the unit is known, in `pages` if it is a share of the page, and otherwise in `paces`.
    """

    kind: str = "instruct"
    headings: dict[str, float] = field(default_factory=dict)
    sides: dict[str, float] = field(default_factory=dict)
    landmarks: tuple[Reference, ...] = ()
    distance: str | None = None
    units: float = 0.0
    pages: float = 0.0
    paces: float = 0.0
    stop: bool = False

    @classmethod
    def of(cls, act: Act) -> Self:
        """The clue in an act that came with no words."""
        headings, sides = ({str(each): 1.0} if each else {} for each in (act.heading, act.side))
        landmarks = tuple(Reference(**dict(each)) for each in act.landmarks)
        return cls(act.kind, headings, sides, landmarks, act.distance, stop=act.stop)

    @property
    def heading(self) -> str | None:
        return next(iter(self.headings), None)

    @property
    def side(self) -> str | None:
        return next(iter(self.sides), None)

    @property
    def is_step(self) -> bool:
        return self.kind in ("instruct", "retry")

    def act(self, pending: Sequence[Description] = ()) -> Act:
        """Its likeliest reading. In an addition, "the red ones" take the category of the `pending` landmarks."""
        landmarks = [each.plain() for each in self.landmarks]
        if self.side == "between" and len(landmarks) == 1:
            single = {name: value for name, value in landmarks[0].attributes.items() if (name, value) != ("number", 2)}
            landmarks = [landmarks[0].model_copy(update={"attributes": single})] * 2
        for i, (new, old) in enumerate(zip(landmarks, pending if self.kind == "add" else (), strict=False)):
            if new.attributes["category"] == THING:
                landmarks[i] = with_category(new, old)
        if self.side == "between" and landmarks[1].place == "other":
            landmarks[1] = landmarks[1].model_copy(update={"place": None})
        fields: dict[str, Any] = {"kind": self.kind, "landmarks": landmarks, "stop": self.stop}
        if self.is_step:
            fields |= {"heading": self.heading or "onward", "side": self.side, "distance": self.distance}
            fields["landmarks"] = landmarks[: 1 + (self.side == "between")]
        return Act.model_validate(fields)


def with_category[Said: Description](said: Said, other: Description) -> Said:
    return said.model_copy(update={"attributes": said.attributes | {"category": other.attributes["category"]}})


def readings(span: Span, names: dict[str, Any]) -> dict[str, float]:
    return {names[label]: weight for label, weight in span.readings.items() if label in names}


def measured(span: Span, lexicon: Lexicon) -> dict[str, Any]:
    """The fields of a clue for a distance."""
    if span.label != "measure":
        return {"distance": LENGTHS[span.label]}
    numbers = [term.value for term in look_up(span.words, lexicon) if term.part == "numeral"]
    whole = {"a", "an", "one"} & {*span.words[:2]} and "and" in span.words  # an inch and a half
    amount = sum(numbers) + bool(whole) if "and" in span.words else sum(numbers) / len(numbers) if numbers else 1.0
    if unit := next((UNITS[word] for word in span.words if word in UNITS), None):
        return {"distance": nearest_distance(amount * unit), "units": amount * unit}
    if amount < 1 or {"percent", "page", "map"} & {*span.words}:
        share = amount / 100 if amount > 1 else amount
        return {"distance": nearest_distance(share * 75), "pages": share}
    return {"distance": nearest_distance(amount * DISTANCES[1] / 2), "paces": amount}


def located(landmark: Reference, relation: str, relatum: Reference) -> Reference:
    """A landmark with one more link at the end of its chain, if there is room."""
    if len(landmark.chain) + len(relatum.chain) > 1 + MAX_RELATA:
        return landmark
    if isinstance(landmark.relatum, Reference):
        return landmark.model_copy(update={"relatum": located(landmark.relatum, relation, relatum)})
    return landmark.model_copy(update={"relation": relation, "relatum": relatum})


def in_route_order(spans: Sequence[Span]) -> list[Span]:
    """Move each early span, with any that locate it, in front of the heading before it."""
    ordered, at = list[Span](), 0
    for span in spans:
        turns = [i for i, each in enumerate(ordered) if each.label in HEADINGS]
        at = (
            turns[-1]
            if span.early and span.label in SIDES and turns
            else at + 1
            if span.label in RELATA
            else len(ordered)
        )
        ordered.insert(at, span)
    return ordered


def completed(said: Reference, other: Reference) -> Reference:
    """A bare colour, with the category of another description: "the red and the blue fish" are both fish."""
    bare = said.attributes["category"] == THING and said.attributes.keys() <= {"category", "colour"}
    return with_category(said, other) if bare and said.place != "mentioned" and not said.relatum else said


def clue_in(span: Span, lexicon: Lexicon) -> Clue:
    """The clue that one span would be on its own."""
    label = span.label
    if label in HEADINGS:
        return Clue(headings=readings(span, HEADINGS))
    if label in LENGTHS:
        return Clue(**measured(span, lexicon))
    if label in SIDES:
        said = read_landmark(span.words, lexicon)
        return Clue(
            sides={"between": 1.0} if label == "through" and said.count == 2 else readings(span, SIDES),
            landmarks=(said,),
        )
    if label in RELATA:
        return Clue("tell", landmarks=(located(IT, RELATA[label], read_landmark(span.words, lexicon)),))
    if label in MENTIONS:
        return Clue(MENTIONS[label], landmarks=(read_landmark(span.words, lexicon),))
    if label == "stop":
        return Clue("finish", stop=True) if span.readings[label] >= SURE_STOP else Clue("unsure")
    return Clue(CUES.get(label, "instead" if label == "instead" else "aside"))


def joined(clue: Clue, new: Clue, label: str) -> Clue | None:
    """A clue with the next span's as a part of it, or None if that starts another."""
    open_step = clue.is_step and not clue.landmarks
    if label in RELATA and clue.landmarks and isinstance(relatum := new.landmarks[0].relatum, Reference):
        return replace(clue, landmarks=(*clue.landmarks[:-1], located(clue.landmarks[-1], RELATA[label], relatum)))
    if len(clue.landmarks) == 1 and (clue.side == new.side == "between" or clue.kind == new.kind == "add"):
        first = completed(clue.landmarks[0], new.landmarks[0]) if clue.is_step else clue.landmarks[0]
        return replace(clue, landmarks=(first, *new.landmarks))
    if clue.kind == "back" and new.sides:
        return new  # "go back past the owl" is a step like any other
    if (
        open_step
        and new.headings
        and (clue.heading in (None, "onward") or (clue.heading == new.heading and not clue.distance))
    ):
        return replace(clue, headings=new.headings)
    if open_step and new.distance and not clue.distance:
        return replace(new, headings=clue.headings)
    if open_step and new.sides and not clue.headings and new.side in POINTS:
        return new  # "two squares left of the lake" is no move of two squares
    if open_step and new.sides and not (clue.units or clue.paces):
        return replace(clue, sides=new.sides, landmarks=new.landmarks)
    return None


def read_spans(spans: Sequence[Span], lexicon: Lexicon) -> list[Clue]:
    clues: list[Clue] = []
    for span in in_route_order(spans):
        new = clue_in(span, lexicon)
        if new.kind == "from" and clues and clues[-1].is_step and not clues[-1].landmarks:
            continue  # in "go left from the start, about two squares", it is no new place
        both = joined(clues[-1], new, span.label) if clues else None
        clues[-1:] = [both] if both else [*clues[-1:], new]
    return clues


def replacing(wrong: Clue, clue: Clue) -> Clue:
    """A step that is put right in the same breath. What is not said again of a landmark's step still stands."""
    if not clue.landmarks:
        return replace(clue, kind=wrong.kind)
    said = completed(clue.landmarks[0], wrong.landmarks[0]) if wrong.landmarks else clue.landmarks[0]
    said = wrong.landmarks[0] if said == IT and wrong.landmarks else said
    parts = {"headings": clue.headings or wrong.headings, "sides": clue.sides or wrong.sides or {"until": 1.0}}
    return replace(clue, kind=wrong.kind, landmarks=(said, *clue.landmarks[1:]), **parts)  # type: ignore[arg-type]


def settle(clues: Sequence[Clue]) -> list[Clue]:
    """Apply a line's own corrections, and give its STOP to its last step, or make it a question if it is in doubt."""
    settled, ends = list[Clue](), {clue.kind for clue in clues} & {"finish", "unsure", "ending"}
    for clue in (clue for clue in clues if clue.kind not in ends):
        last = settled[-1].kind if settled else None
        if last == "instead" or (last == "no" and clue.kind in ("instruct", "other", "back")):
            settled.pop()
            if settled and settled[-1].is_step and clue.kind in ("instruct", "add"):
                clue = replacing(settled.pop(), clue)
            elif clue.is_step:
                clue = replace(clue, kind="retry")
        if clue.is_step or not settled or clue != settled[-1]:
            settled.append(clue)
    settled = [clue for clue in settled if clue.kind not in ("instead", "aside")]
    steps = [i for i, clue in enumerate(settled) if clue.is_step]
    alarmed = not steps and any(clue.kind in ("back", "no", "warn", "ask", "where", "what") for clue in settled)
    if "finish" not in ends or alarmed:
        return settled + [Clue("ending")] * bool(ends)
    ended = [replace(clue, stop=[i] == steps[-1:]) for i, clue in enumerate(settled)]
    return ended if steps else [*settled, Clue("finish", stop=True)]
