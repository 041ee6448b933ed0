"""A way of describing, as a small decision tree for each feature (Dale and Viethen 2009), and its file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from ...game.arrays.structs import Array
from ...game.errors import MapTaskError, blaming, unknown
from ...game.files import read_text
from ..protocol import Share
from ..reference.describe import WAYS, Way
from .situation import CHARACTERISTICS


class Fork(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)

    test: str = Field(alias="if")
    then: Tree
    otherwise: Tree = Field(alias="else")


# A leaf is the chance of mentioning the feature. Telling the two apart first lets an error name the right fault.
type Tree = Annotated[
    Annotated[Share, Tag("leaf")] | Annotated[Fork, Tag("fork")],
    Discriminator(lambda tree: "fork" if isinstance(tree, dict | Fork) else "leaf"),
]
Fork.model_rebuild()


def chances(tree: Tree, facts: Mapping[str, Array]) -> Array:
    """The tree's chance in each of many cases. `facts` has the truth of each characteristic in each."""
    if isinstance(tree, Fork):
        return np.where(facts[tree.test], chances(tree.then, facts), chances(tree.otherwise, facts))
    return np.full(len(next(iter(facts.values()))), tree)


def leaves(tree: Tree, path: tuple[tuple[str, bool], ...] = ()) -> Iterator[tuple[tuple[tuple[str, bool], ...], float]]:
    if isinstance(tree, Fork):
        yield from leaves(tree.then, (*path, (tree.test, True)))
        yield from leaves(tree.otherwise, (*path, (tree.test, False)))
    else:
        yield path, tree


def denial(test: str) -> str:
    for plain, denied in ((" = ", " ≠ "), (" is ", " is not "), (" are ", " are not "), (" would ", " would not ")):
        if plain in test:
            return test.replace(plain, denied, 1)
    return f"not {test}"


def rules(tree: Tree) -> Iterator[tuple[str, float]]:
    """Each leaf's conditions in words, and its chance."""
    for path, chance in leaves(tree):
        conditions = " and ".join(test if holds else denial(test) for test, holds in path)
        yield f"if {conditions}" if path else "in any scene", chance


class Style(BaseModel):
    """A style file: a tree for each feature. One that has no tree is not mentioned in a first try."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["maptask-style/1"]
    about: str = ""
    trees: dict[Way, Tree]

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        for way, tree in self.trees.items():
            for test in {test for path, _ in leaves(tree) for test, _ in path}:
                if test not in CHARACTERISTICS:
                    raise unknown("characteristic", test, CHARACTERISTICS)
                if test in [f"{later} is said" for later in list(WAYS)[list(WAYS).index(way) :]]:
                    raise MapTaskError(f"{way} cannot depend on {test!r}: the order of choosing is {', '.join(WAYS)}")
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        text = read_text(path, megabytes=1)
        with blaming(path):
            return cls.model_validate_json(text)

    def table(self) -> Array:
        """The chance of each way of describing (a row) for each combination of characteristics."""
        facts = facts_of(np.arange(1 << len(CHARACTERISTICS)))
        return np.array([chances(self.trees.get(way, 0.0), facts) for way in WAYS], np.float32)  # type: ignore[call-overload]


def facts_of(codes: Array) -> dict[str, Array]:
    return {name: codes >> bit & 1 > 0 for bit, name in enumerate(CHARACTERISTICS)}
