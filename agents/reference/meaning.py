"""What a description in a person's words could mean: a log weight for each object in a scene.

The weights are the resolver's. It adds what its kernels leave out for speed: general nouns, negation, places on the
page, every relation, and what was last talked of.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ...game.acts import NAMES, POINTS, Description
from ...game.arrays.geometry import bearing, to_points
from ...game.arrays.structs import Array
from ...game.arrays.views import RoleView
from ...game.convert import landmarks_of
from ...game.lexicon import Attributes, Lexicon, Value
from ...game.maps import Landmark
from ...game.parser.reference import Reference
from .resolver import ADJACENT, LOG_CATEGORY, LOG_HIDDEN, LOG_MISMATCH, NEAR

# Where each place with a middle in it lies on the page, from -1 to 1.
MIDDLES = {"middle": 0j, "upper middle": -1j, "lower middle": 1j, "middle left": -1 + 0j, "middle right": 1 + 0j}
TRUE_ENOUGH = -2.5  # a description that fits this well is true of a landmark, if perhaps under ink
LOG_UNMENTIONED = -6.0  # "them" for something that has not been talked of


@dataclass
class Scene:
    """Objects and their positions, to weigh descriptions against. `relations` are any that are given, as matrices.

    If the scene is seen `whole`, "the top one" is at the top of it. On a map it only tops its neighbours.
    `wrong` is the weight of a mismatch in each attribute, where that has been learned. `expected` gives what the
    surroundings of each object add to the weight of a hidden value.
    """

    objects: Sequence[Attributes]
    spots: Array
    size: complex
    lexicon: Lexicon
    whole: bool = False
    relations: Mapping[str, Array] = field(default_factory=dict)
    wrong: dict[str, float] = field(default_factory=dict)
    mentioned: tuple[int, ...] = ()
    expected: Callable[[str, Value], Array] | None = None

    @classmethod
    def of(cls, landmarks: Sequence[Landmark], size: complex, lexicon: Lexicon) -> Self:
        return cls([each.attributes for each in landmarks], to_points([each.at for each in landmarks]), size, lexicon)

    @classmethod
    def on_sheet(cls, view: RoleView, lexicon: Lexicon) -> Self:
        return cls.of(landmarks_of(view, lexicon), complex(view["sheet"]["size"]), lexicon)

    @cached_property
    def spacing(self) -> float:
        return (self.size.real * self.size.imag / len(self.objects)) ** 0.5

    @cached_property
    def offsets(self) -> Array:
        """The offset from each object (a column) to each (a row), in spacings. None is near itself."""
        return (self.spots[:, None] - self.spots) / self.spacing + 1e3 * np.eye(len(self.spots))

    def agreement(self, attribute: str, value: Value, excluded: bool = False) -> Array:
        fitting = self.lexicon.covers.get(value, {value}) if attribute == "category" else {value}
        wrong = self.wrong.get(attribute, LOG_CATEGORY if attribute == "category" else LOG_MISMATCH)
        seen = (each.get(attribute, "") for each in self.objects)
        fits = np.array([LOG_HIDDEN if each is None else wrong * ((each in fitting) == excluded) for each in seen])
        return fits + self.expected(attribute, value) if self.expected and not excluded else fits

    def fit_attributes(self, description: Description) -> Array:
        said = [self.agreement(*each) for each in description.attributes.items()]
        return np.sum(said + [self.agreement(*each, True) for each in (description.excluded or {}).items()], axis=0)

    def fit_place(self, place: str, fits: Array) -> Array:
        if place == "mentioned" and self.mentioned:
            return np.where(np.isin(np.arange(len(fits)), self.mentioned), 0, LOG_UNMENTIONED)
        position = 2 * (self.spots.real / self.size.real + 1j * self.spots.imag / self.size.imag) - (1 + 1j)
        if place in MIDDLES:
            return -(3.0 if self.whole else 2.0) * np.abs(position - MIDDLES[place])
        if place not in POINTS:
            return np.zeros(len(fits))
        ahead = -(self.offsets * POINTS[place].conjugate()).real > 0
        near = ~np.eye(len(fits), dtype=bool) if self.whole else np.abs(self.offsets) < NEAR
        beaten = (np.exp(np.minimum(0, fits - fits[:, None])) * (near & ahead)).max(axis=1)
        across = (position * POINTS[place].conjugate()).real
        return LOG_MISMATCH * beaten + (2.5 * (across - 1) if self.whole else 0.5 * across)

    def fit_relation(self, relation: str) -> Array:
        """How well each object (a row) stands in that relation to each other."""
        if self.relations:
            return np.where(self.relations.get(relation, self.relations.get("next to", False)), 0, LOG_MISMATCH)
        distances = np.abs(self.offsets)
        weights = -8 * np.maximum(0, distances - (NEAR if relation in POINTS else ADJACENT))
        if relation in POINTS:
            weights -= 8 * np.maximum(0, 0.7 - (self.offsets * POINTS[relation].conjugate()).real / (distances + 1e-9))
        return weights

    def weigh(self, description: Description) -> Array:
        """The log weight of a description for each object: 0 if all of it is true, and otherwise less."""
        fits = self.fit_attributes(description)
        if description.relatum:
            related = self.fit_relation(str(description.relation)) + self.weigh(description.relatum)
            fits = fits + np.maximum(related.max(axis=-1), LOG_MISMATCH)
        for denied in description.denied if isinstance(description, Reference) else ():
            fits = fits + LOG_CATEGORY * (self.weigh(denied) > TRUE_ENOUGH + 1)
        return fits + self.fit_place(description.place, fits) if description.place else fits

    def seen(self, index: int) -> dict[str, Value]:
        return {name: value for name, value in self.objects[index].items() if value is not None}

    def by_neighbour(self, index: int) -> Description:
        neighbour = Description(attributes=self.seen(int(np.abs(self.offsets[index]).argmin())))
        return Description(attributes=self.seen(index), relation="next to", relatum=neighbour)

    def identify(self, index: int, rivals: Sequence[int] = (), anew: Description | None = None) -> Description:
        """Describe an object by all that shows; and by its place or its neighbour, if a rival looks the same, or if
        that is all that the description which it is to put `anew` says."""
        twins = [rival for rival in rivals if rival != index and self.seen(rival) == self.seen(index)]
        if twins and abs(away := self.offsets[index, twins[0]]) < NEAR:
            return Description(attributes=self.seen(index), place=NAMES["place"][bearing(away)])
        echo = anew and self.seen(index).items() <= anew.attributes.items()
        return self.by_neighbour(index) if twins or echo else Description(attributes=self.seen(index))
