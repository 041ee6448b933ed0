"""The kinds of context that a speaker can heed (Schüz, Gatt and Zarrieß 2023), as settings of any speaker."""

from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import Field
from pydantic.dataclasses import dataclass

from ...game.arrays.structs import Array, Int8, Struct
from ...game.arrays.turns import MAX_RELATA
from ...game.errors import MapTaskError
from ..protocol import Amount

Distractors = Literal["circle", "all", "type", "salience"]
Search = Literal["incremental", "greedy", "brevity"]
Source = Literal["distance", "size", "oddness", "mention", "spread"]
# A name's code is its position. A set of sources is a mask.
IN_CIRCLE, ALL, OF_TYPE, SALIENT = range(4)
INCREMENTAL, GREEDY, BREVITY = range(3)
DISTANCE, SIZE, ODDNESS, MENTION, SPREAD = (1 << i for i in range(5))
EVERY_SOURCE = 31


class Context(Struct):
    slack: Annotated[float, np.float32]
    distractors: Int8
    search: Int8
    sources: Int8
    relata: Int8
    prominent: bool
    coherent: bool


@dataclass(frozen=True, kw_only=True)
class Phrasing:
    """How other landmarks come into a description.

    A landmark is described through up to `relata` others, each next to the last. If `prominent`, they are those that
    stand out and that the follower is known to have, and otherwise the nearest. If `coherent`, both landmarks of a pair
    are described by the same attributes.
    """

    relata: Annotated[int, Field(ge=0, le=MAX_RELATA)] = MAX_RELATA
    prominent: bool = True
    coherent: bool = True

    def __post_init__(self) -> None:
        if not (self.prominent or self.relata):
            raise MapTaskError("prominent would do nothing with relata=0")

    def context(self) -> Array:
        context = Context.zeros(1)
        context["relata"], context["prominent"], context["coherent"] = self.relata, self.prominent, self.coherent
        return context


@dataclass(frozen=True, kw_only=True)
class Contrasting(Phrasing):
    """What a description has to rule out, and how its features are found.

    `distractors` are those in Guhe's magic circle; `all` on the page, with the noun not counted on; those of the
    target's `type`; or those whose `salience`, from the sources named, is at most `slack` below the target's.
    The `search` takes features in order of preference, greedily, or as the briefest set (Full Brevity).
    """

    distractors: Distractors = "circle"
    salience: tuple[Source, ...] = ("distance",)
    slack: Amount = 2.0
    search: Search = "incremental"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.distractors != "salience" and (self.salience, self.slack) != (Contrasting.salience, Contrasting.slack):
            raise MapTaskError("salience and slack would do nothing without distractors=salience")

    def context(self) -> Array:
        context = super().context()
        context["distractors"], context["slack"] = get_args(Distractors).index(self.distractors), self.slack
        context["search"] = get_args(Search).index(self.search)
        context["sources"] = sum(1 << get_args(Source).index(each) for each in set(self.salience))
        return context
