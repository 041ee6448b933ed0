"""Phrases into the steps of a route, and steps into instructions. `tokens.py` explains the tags."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..acts import NAMES, POINTS, Act, Description
from ..arrays.turns import MAX_RELATA
from ..english import is_group
from ..lexicon import THING
from .tokens import Token, tags

IT = Description(attributes={"category": THING}, place="mentioned")
VAGUE = ("past", "until", "next to", "in front of", "behind")  # sides that a more exact one replaces


@dataclass
class Step:
    """An instruction that is being put together."""

    heading: Any = None
    side: Any = None
    distance: Any = None
    landmarks: list[Description] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.heading or self.side or self.distance or self.landmarks)

    def fields(self) -> dict[str, Any]:
        side, landmarks = "past" if self.side in VAGUE[2:] else self.side, self.landmarks
        if side == "between" and landmarks:
            landmarks = as_pair(landmarks)
        elif side:
            landmarks = landmarks[:1]
        return {"heading": self.heading, "side": side, "distance": self.distance, "landmarks": landmarks}


def changed(description: Description, **changes: Any) -> Description:
    return description.model_copy(update=changes)


def as_pair(landmarks: list[Description]) -> list[Description]:
    """The two descriptions in "between the two owls", "the red and the blue bugs" or "the owl and the other owl"."""
    first, second = landmarks[0], landmarks[-1]
    if len(landmarks) == 1:
        single = {name: value for name, value in first.attributes.items() if (name, value) != ("number", 2)}
        return [changed(first, attributes=single)] * 2
    if first.attributes["category"] == THING and first.place != "mentioned":
        first = changed(first, attributes=first.attributes | {"category": second.attributes["category"]})
    return [first, changed(second, place=None) if second.place == "other" else second]


def names_two(tokens: list[Token]) -> bool:
    """Whether tokens name two landmarks, as "the two cars" does. Two bugs are one landmark."""
    line = tags(tokens)
    first = tokens[0].meaning.attributes if line.startswith("N") else {"category": THING}
    return line.startswith("N&N") or (first.get("number") == 2 and not is_group({"category": first["category"]}))


def steps_in(tokens: list[Token]) -> list[Step]:
    """Cut phrases into steps. A new one starts wherever a part comes that the last already has."""
    steps, line = [Step()], tags(tokens)
    for i, (tag, meaning, word) in enumerate(tokens):
        step, before = steps[-1], line[:i]
        if tag == "N" and before.endswith("f"):
            continue
        full = {
            "h": step.heading or (step.landmarks and re.search("[,&.]m*$", before)),
            "x": step.distance
            or (step.landmarks and re.search("[,&.m]$", before))
            or (before.endswith("&") and line[i + 1 : i + 2] == "h"),  # "up and slightly left"
            "s": (step.landmarks and not word.startswith(("on its", "to its", "on their", "to their")))
            or (step.heading and step.distance and re.search("[,&]m*$", before)),
            "N": step.landmarks
            and not (len(step.landmarks) == 1 and before.endswith("&") and step.side in ("between", None)),
        }
        if full.get(tag):
            steps.append(step := Step())
        if tag == "h":
            step.heading = meaning
        elif tag == "x":
            step.distance = meaning
        elif tag == "s" and (step.side in (None, *VAGUE) or meaning in POINTS):
            step.side = "between" if word == "through" and names_two(tokens[i + 1 :]) else meaning
        elif tag == "N":
            if len(steps) > 1 and before.endswith("N&") and not step.landmarks:
                step.side = steps[-2].side  # "below the fish and the owl"
            step.side = step.side or ("until" if re.search("[gi]$", before) else None)
            lateral = re.search("iT?le*$", word) and str(meaning.place).endswith("most")
            if step.side == "past" and lateral:  # "pass the owl on the left"
                step.side, meaning = meaning.place.removesuffix("most"), changed(meaning, place=None)
            step.landmarks.append(meaning)
    return [step for step in steps if step]


def instruction(step: Step, kind: str) -> Act:
    fields = step.fields()
    if step.side and not step.landmarks:
        fields["landmarks"] = [IT] * (1 + (step.side == "between"))
    elif step.landmarks and not step.side:
        fields["side"], fields["landmarks"] = "until", step.landmarks[:1]
    return Act.model_validate(fields | {"kind": kind, "heading": step.heading or "onward"})


def addition(step: Step, pending: Sequence[Description]) -> Act:
    """The act that adds a step's words to the pending instruction. "The red ones" take its category."""
    named = any(each != IT for each in step.landmarks)
    known = [
        changed(new, attributes=new.attributes | {"category": old.attributes["category"]})
        if new.attributes["category"] == THING and old
        else new
        for new, old in zip(step.landmarks, [*pending, None, None], strict=False)
    ]
    fields = replace(step, landmarks=known).fields()
    landmarks = as_pair(known) if len(known) > 1 else fields["landmarks"]
    if len(landmarks) == 1 and landmarks[0].place == "other" and len(landmarks[0].attributes) == 1 and not step.side:
        return Act(kind="other")
    return Act.model_validate(fields | {"kind": "add", "landmarks": landmarks if named or not step.side else []})


def as_relation(step: Step) -> Step:
    """Read a step as a description: after "it's", "above the owl" says where a landmark is, not where to go."""
    if step.side not in NAMES["relation"][1:] or step.heading or step.landmarks in ([], [IT]):
        return step
    relatum = step.landmarks[0]
    if len(relatum.chain) > MAX_RELATA:
        relatum = changed(relatum, relation=None, relatum=None)
    return Step(landmarks=[changed(IT, place=None, relation=step.side, relatum=relatum)])
