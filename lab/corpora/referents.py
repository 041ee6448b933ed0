"""A trial as a speaker has it: a target, its landmark and its distractors, and the characteristics of that scene."""

from functools import cache, cached_property
from typing import Self

import numpy as np
from pydantic import field_validator, model_validator

from ...game.arrays.structs import Array
from ...game.errors import MapTaskError
from ...game.lexicon import Attributes
from .trials import ATTRIBUTES, GRID, Stimulus, hyphenated

RELATION = "rel"  # the label for describing the target through its landmark
LOOSE = ("next-to", "left-of", "right-of")  # relations that make a landmark only if there is no closer one


@cache
def read_label(label: str) -> tuple[bool, str]:
    """Whether a corpus's label is about the landmark, and its attribute: "colour", "tg_col" or "lm_type"."""
    name = hyphenated(label).removeprefix("tg-").removeprefix("lm-")
    return hyphenated(label).startswith("lm-"), ATTRIBUTES.get(name, name)


def is_look(label: str) -> bool:
    """Whether a label is about the target itself, and not about where it is."""
    of_landmark, name = read_label(label)
    return not of_landmark and name not in (RELATION, "place", *GRID)


class Referent(Stimulus):
    target: str | int
    speaker: str | int | None = None
    condition: str | int | None = None

    @model_validator(mode="after")
    def has_target(self) -> Self:
        if str(self.target) not in self.looks:
            raise MapTaskError(f"the target {self.target!r} is not the id of any of the objects")
        return self

    @cached_property
    def who(self) -> str | None:
        return None if self.speaker is None else str(self.speaker)

    @cached_property
    def looks(self) -> dict[str, Attributes]:
        return {str(item.id): item.looks() for item in self.objects}

    @cached_property
    def relation(self) -> tuple[str, str] | None:
        """How the target stands to its landmark, and the landmark's id."""
        relations = next(item.relations for item in self.objects if str(item.id) == str(self.target))
        found = [(name, str(each)) for name, others in relations.items() for each in others]
        return min(found, key=lambda each: each[0] in LOOSE, default=None)

    @cached_property
    def pair(self) -> tuple[Attributes, Attributes]:
        return self.looks[str(self.target)], self.looks[self.relation[1]] if self.relation else {}

    def value(self, label: str) -> object:
        """What there is to say under a label, or None."""
        of_landmark, name = read_label(label)
        return self.relation and self.relation[0] if name == RELATION else self.pair[of_landmark].get(name)

    def characteristics(self) -> dict[str, bool]:
        """Dale and Viethen's (2009) facts of a scene: tg is the target, lm its landmark, dr any other."""
        (target, landmark), named = self.pair, (str(self.target), self.relation and self.relation[1])
        others, found = [looks for id_, looks in self.looks.items() if id_ not in named], {}
        for name in target.keys() - {"place"}:
            word = "type" if name == "category" else name
            found[f"tg {word} = dr {word}"] = any(each.get(name) == target[name] for each in others)
            if landmark:
                found[f"tg {word} = lm {word}"] = target[name] == landmark.get(name)
                found[f"lm {word} = dr {word}"] = any(each.get(name) == landmark.get(name) for each in others)
        return found | ({f"rel = {self.relation[0]}": True} if self.relation else {})

    def ruled_out(self, labels: list[str]) -> Array:
        """For each other object (a row), which labels would rule it out."""
        said, rows = [(*read_label(label), self.value(label)) for label in labels], []
        for item in (item for item in self.objects if str(item.id) != str(self.target)):
            anchors = item.relations.get(self.relation[0], []) if self.relation else []
            sides = [self.looks[str(item.id)]], [self.looks[str(each)] for each in anchors]
            for of_landmark, name, value in said:
                fits = anchors if name == RELATION else any(each.get(name) == value for each in sides[of_landmark])
                rows.append(value is not None and not fits)
        return np.array(rows, bool).reshape(-1, len(labels))


class Described(Referent):
    mentioned: list[str]

    @field_validator("mentioned")
    @classmethod
    def tidied(cls, labels: list[str]) -> list[str]:
        return sorted({label.strip() for label in labels})


def dice(one: Array, other: Array) -> Array:
    """Dice's coefficient between each row of one and each row of the other, as sets."""
    sizes = one.sum(axis=1)[:, None] + other.sum(axis=1)
    return np.where(sizes, 2 * (one.astype(float) @ other.T) / np.maximum(sizes, 1), 1.0)
