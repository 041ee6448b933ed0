"""A map pair as a Python object and as a file that people can write."""

import json
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from unicodedata import normalize

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_serializer, model_validator

from .arrays.geometry import distances_along, inside, to_points
from .arrays.structs import LARGE, USUAL, Array, Capacity
from .errors import MapTaskError, blaming, unknown
from .files import read_text
from .lexicon import BIRD_NAMES, CATEGORIES, IMAP, OTHER_COLOURS, Attributes, Lexicon, critical_values, respell
from .settings import Role
from .wildlife.species import INDIVIDUALS

type Coordinate = Annotated[float, Field(allow_inf_nan=False, strict=True)]
type Point = tuple[Coordinate, Coordinate]
type Extent = Annotated[float, Field(ge=20, le=1000)]
type Polygon = Annotated[list[Point], Field(min_length=3, max_length=20_000)]

MEGABYTES = 10
LEG_REACH = 10.0  # a landmark this close to the route gets a leg, when a file gives none


class Part(BaseModel):
    """A piece of a map file. Keys may come in any letter case."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def read_keys(cls, data: Any) -> Any:
        return cls.gather({str(respell(key)): data[key] for key in data}) if isinstance(data, dict) else data

    @classmethod
    def load(cls, path: Path | str) -> Self:
        text = read_text(Path(path), MEGABYTES)
        with blaming(path):
            return cls.model_validate_json(text)

    @classmethod
    def gather(cls, data: dict[str, Any]) -> dict[str, Any]:
        return data


class Landmark(Part):
    """A position and attributes. A named landmark has its name as its category, and a hidden attribute is None."""

    at: Point
    attributes: Attributes
    look: int = Field(default=0, ge=0, le=len(BIRD_NAMES) * INDIVIDUALS)  # which bird of `wildlife` it is drawn as

    @classmethod
    def gather(cls, data: dict[str, Any]) -> dict[str, Any]:
        if isinstance(data.get("attributes"), dict):  # as trial files have them
            data |= {str(respell(key)): value for key, value in data.pop("attributes").items()}
        place = {"at": data.pop("at")} if "at" in data else {}
        if "name" in data:
            name = data.pop("name")
            if data or not isinstance(name, str) or not 0 < len(name.strip()) <= 60:
                raise MapTaskError("a named landmark has only 'at' and a 'name' of 1 to 60 characters")
            return place | {"attributes": {"category": " ".join(normalize("NFC", name).lower().split())}}
        if "look" in data:
            kind = data.get("kind") and respell(data["kind"])
            if not data["look"] or data.keys() - {"look", "category", "kind"} or kind not in (None, *BIRD_NAMES):
                raise MapTaskError("a bird with a 'look' has only a 'kind' besides: one of wildlife's species, or null")
            return place | {"look": data["look"], "attributes": {"category": "birds", "kind": kind}}
        if "category" not in data:
            raise MapTaskError("a landmark needs a 'name' or a 'category'")
        attributes = {key: None if value is None else respell(value) for key, value in data.items()}
        category = str(attributes["category"])
        if category not in CATEGORIES:
            raise unknown("category", category, CATEGORIES)
        IMAP.encode(attributes)
        if attributes.get("colour") in OTHER_COLOURS:
            raise unknown("colour", attributes["colour"], IMAP.values["colour"])
        critical = CATEGORIES[category]["critical"]
        if attributes.keys() != {"category", "colour", critical}:
            raise MapTaskError(f"{category} have a colour and a {critical}: give those two attributes")
        if attributes[critical] not in (None, *critical_values(category)):
            raise unknown(f"{critical} of {category}", attributes[critical], critical_values(category))
        return place | {"attributes": attributes}

    @model_serializer
    def flatten(self) -> dict[str, Any]:
        shown = {"name": self.attributes["category"]} if self.named else self.attributes
        return shown | ({"look": self.look} if self.look else {}) | {"at": self.at}

    @property
    def named(self) -> bool:
        return len(self.attributes) == 1


class Leg(Part):
    """The giver's landmarks that a leg passes (one, or the two it goes between), and how far along the route."""

    landmarks: tuple[Annotated[int, Field(ge=0)], ...] = Field(min_length=1, max_length=2)
    along: float = Field(ge=0, allow_inf_nan=False)


class Factors(Part):
    """The iMAP conditions under which a map was generated."""

    category: str
    animate: bool
    mixed: bool
    orderly: bool


class MapPair(Part):
    """Both players' maps of one place."""

    format: Literal["maptask-map/1"]
    size: tuple[Extent, Extent]
    start: Point
    route: list[Point] = Field(min_length=2, max_length=LARGE.route)
    giver: list[Landmark] = Field(min_length=1, max_length=LARGE.landmarks)
    follower: list[Landmark] = Field(min_length=1, max_length=LARGE.landmarks)
    ink: list[Polygon] = Field(default=[], max_length=1000)
    legs: list[Leg] = Field(default=[], max_length=LARGE.legs)
    radius: float = Field(default=0, ge=0, le=50)  # of a landmark; 0 fits it to the map
    factors: Factors | None = None

    @model_validator(mode="after")
    def complete(self) -> Self:
        check_on_page([self.start, *self.route, *(landmark.at for landmark in self.giver + self.follower)], self.size)
        if any(None in landmark.attributes.values() for landmark in self.giver):
            raise MapTaskError("only the follower's landmarks can have a hidden attribute")
        route, spots = to_points(self.route), to_points([landmark.at for landmark in self.giver])
        total = np.abs(np.diff(route)).sum()
        if total < 1:
            raise MapTaskError("the route goes nowhere: give it at least two different points")
        self.__dict__.update(legs=self.legs or derive_legs(route, spots), radius=self.radius or fit_radius(spots))
        for i, leg in enumerate(self.legs):
            if max(leg.landmarks) >= len(self.giver) or len(set(leg.landmarks)) < len(leg.landmarks):
                raise MapTaskError(f"leg {i} needs different landmarks of the giver's, from 0 to {len(self.giver) - 1}")
            if not (self.legs[i - 1].along if i else 0) <= leg.along <= total + 1e-6:
                raise MapTaskError(f"leg {i} is out of order, or beyond the route's length of {total:.1f}")
        return self

    @cached_property
    def lexicon(self) -> Lexicon:
        """The lexicon with this map's names, sorted so that their codes say nothing about the route."""
        names = {str(each.attributes["category"]) for each in self.giver + self.follower if each.named}
        return IMAP.with_names(sorted(names))

    @cached_property
    def seen_by_follower(self) -> list[Landmark]:
        """The follower's landmarks, with no colour for those whose centre is under ink."""
        polygons = [to_points(polygon) for polygon in self.ink]
        return [
            each.model_copy(update={"attributes": each.attributes | {"colour": None}})
            if "colour" in each.attributes and any(inside(complex(*each.at), polygon) for polygon in polygons)
            else each
            for each in self.follower
        ]

    def seen_by(self, role: Role) -> list[Landmark]:
        return self.giver if role == "giver" else self.seen_by_follower

    @property
    def leg_ends(self) -> Array:
        route = to_points(self.route)
        return np.interp([leg.along for leg in self.legs], distances_along(route), route)

    @property
    def wildlife(self) -> bool:
        return any(each.look for each in self.follower)

    @property
    def capacity(self) -> Capacity:
        needs = max(len(self.giver), len(self.follower)), len(self.legs), len(self.route)
        return USUAL if all(need <= most for need, most in zip(needs, USUAL, strict=True)) else LARGE

    def to_json(self) -> str:
        """The map file's text, with a line for each landmark, leg and blot, so that people can edit it."""
        entries = []
        for key, value in self.model_dump(mode="json").items():
            long = key in ("giver", "follower", "ink", "legs") and value
            text = "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]" if long else json.dumps(value)
            entries.append(f'  "{key}": {text}')
        return "{\n" + ",\n".join(entries) + "\n}\n"


def check_on_page(points: list[Point], size: Point) -> None:
    for x, y in points:
        if not (0 <= x <= size[0] and 0 <= y <= size[1]):
            raise MapTaskError(f"the point [{x:g}, {y:g}] is off the page of {size[0]:g} by {size[1]:g}")


def derive_legs(route: Array, spots: Array) -> list[Leg]:
    """A leg for each landmark near the route, where the route comes closest to it."""
    steps = np.diff(route)
    lengths = np.abs(steps)
    legs = []
    for i, spot in enumerate(spots):
        shares = np.clip(((spot - route[:-1]) * steps.conj()).real / (lengths**2 + 1e-12), 0, 1)
        distances = np.abs(route[:-1] + shares * steps - spot)
        j = distances.argmin()
        along = float(lengths[:j].sum() + shares[j] * lengths[j])
        # No line could cross the gate of a landmark that is on the route, or that it only starts or stops by.
        if 0.1 < distances[j] <= LEG_REACH and 0.1 < along < lengths.sum() - 0.1:
            legs.append(Leg(landmarks=(i,), along=round(along, 2)))
    if not 0 < len(legs) <= LARGE.legs:
        raise MapTaskError(
            f"the route passes {len(legs)} of the giver's landmarks within {LEG_REACH:g} units: "
            f"it must pass from 1 to {LARGE.legs}, or give 'legs'"
        )
    return sorted(legs, key=lambda leg: leg.along)


def fit_radius(spots: Array) -> float:
    gaps = np.abs(spots[:, None] - spots[None, :]) + np.diag(np.full(len(spots), np.inf))
    return round(float(np.clip(gaps.min() / 2, 1.5, 3.4)), 2)
