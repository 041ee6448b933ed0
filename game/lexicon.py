"""Attributes, their values and the words for them, as data.

In arrays a landmark is a row of codes, one for each attribute. Values count from 1.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np

from .errors import MapTaskError, unknown

type Value = str | int
type Attributes = dict[str, Value | None]  # None: there, but hidden

SLOTS = 8  # the most attributes that a lexicon can have
CATEGORY, COLOUR = 0, 1
HIDDEN = -1  # and 0 is for an attribute that a landmark does not have
# Nouns of every lexicon: any landmark ("the red one"), one that it has no word for, the page, and the route's start.
THING, UNKNOWN, PAGE, START = "thing", "unknown", "the page", "the start"

DATA: dict[str, Any] = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))
WORDS: dict[str, int] = DATA["words"]
BIRD_NAMES: list[str] = DATA["attributes"]["kind"]["species"]
OTHER_COLOURS: list[str] = DATA["attributes"]["colour"]["others"]
CATEGORIES: dict[str, dict[str, Any]] = DATA["categories"]


@dataclass(frozen=True)
class Lexicon:
    """The attributes of one kind of scene. The first is the head noun; a landmark's name is a value of it.

    `domain` picks the words for it out of the vocabulary. `relations` are those of a corpus that the game lacks.
    """

    values: Mapping[str, tuple[Value, ...]]
    domain: str = "imap"
    relations: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash((self.domain, self.relations, *self.values.items()))

    @cached_property
    def attributes(self) -> tuple[str, ...]:
        return tuple(self.values)

    @cached_property
    def covers(self) -> dict[Value, set[Value]]:
        """General nouns, each with the nouns that it can stand for: "animals", or the "lake" of two names."""
        nouns = self.values["category"]
        found: dict[Value, set[Value]] = {THING: set(nouns), UNKNOWN: set(), PAGE: set(), START: set()}
        found |= {noun: set(entry["covers"]) for noun, entry in DATA["general"].items()}
        for noun in nouns:
            for word in str(noun).split() if " " in str(noun) else ():
                found.setdefault(word, set()).add(noun)
        return {noun: covered for noun, covered in found.items() if noun not in nouns}

    @cached_property
    def terms(self) -> Mapping[str, tuple[Value, ...]]:
        """For each attribute, all that has a code: its values, then words that no landmark has."""
        terms = {**self.values, "category": (*self.values["category"], *self.covers)}
        return terms | (
            {"colour": (*terms["colour"], *OTHER_COLOURS)} if self.domain == "imap" and "colour" in terms else {}
        )

    def with_names(self, names: Iterable[str]) -> Lexicon:
        nouns = tuple(dict.fromkeys([*self.values["category"], *names]))
        return replace(self, values={**self.values, "category": nouns})

    def slot(self, attribute: str) -> int:
        if attribute not in self.values:
            raise unknown("attribute", attribute, self.attributes)
        return self.attributes.index(attribute)

    def code(self, attribute: str, value: Value | None) -> int:
        terms = self.terms[self.attributes[self.slot(attribute)]]
        if value is not None and value not in terms:
            raise unknown(attribute, value, self.values[attribute])
        return HIDDEN if value is None else terms.index(value) + 1

    def value(self, slot: int, code: int) -> Value | None:
        return None if code == HIDDEN else self.terms[self.attributes[slot]][code - 1]

    def encode(self, attributes: Mapping[str, Value | None]) -> np.ndarray:
        row = np.zeros(SLOTS, np.int16)
        for attribute, value in attributes.items():
            row[self.slot(attribute)] = self.code(attribute, value)
        return row

    def decode(self, row: np.ndarray) -> Attributes:
        coded = zip(self.terms.items(), row.tolist(), strict=False)
        return {name: None if code == HIDDEN else values[code - 1] for (name, values), code in coded if code}


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun if noun.endswith(("s", "fish")) else noun + ("es" if noun.endswith(("ch", "sh", "x")) else "s")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def critical_values(category: str) -> list[Value]:
    entry = CATEGORIES[category]
    return entry.get("values", DATA["attributes"][entry["critical"]]["values"])


def spellings() -> dict[str, Value]:
    found: dict[str, Value] = {entry["one"]: name for name, entry in CATEGORIES.items()}
    for attribute in DATA["attributes"].values():
        for value in attribute["values"]:
            found[str(value)] = found[attribute.get("say", {}).get(str(value), str(value))] = value
    return found | DATA["aliases"]


SPELLINGS = spellings()


def respell(typed: object) -> Value:
    """The lexicon's own form of a word that a person typed: "Bug" is "bugs", and "four" is 4."""
    if isinstance(typed, bool) or not isinstance(typed, str | int | float):
        raise MapTaskError(f"expected a word or a number, not {typed!r:.40}")
    return respell_text(typed if isinstance(typed, str) else f"{typed:g}")


@lru_cache(maxsize=1024)
def respell_text(typed: str) -> Value:
    word = " ".join(typed.lower().split())
    return SPELLINGS.get(word, word)


IMAP = Lexicon(
    {"category": tuple(CATEGORIES)}
    | {name: tuple(DATA["attributes"][name]["values"]) for name in ("colour", "number", "pattern", "kind", "shape")}
    | {"kind": (*DATA["attributes"]["kind"]["values"], *BIRD_NAMES)}
)
KIND, FIRST_BIRD = IMAP.slot("kind"), IMAP.code("kind", BIRD_NAMES[0])
