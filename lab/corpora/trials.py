"""Typed descriptions of objects from corpora, such as GRE3D3 and TUNA, and which object each means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, model_validator

from ...agents.reference.meaning import TRUE_ENOUGH, Scene
from ...game.acts import NAMES
from ...game.arrays.structs import Array
from ...game.errors import MapTaskError, blaming
from ...game.files import read_text
from ...game.lexicon import Attributes, Lexicon
from ...game.parser.reference import MISMATCHES, RELATIONS, parse_reference

MEGABYTES, MOST_OBJECTS, MOST_RELATIONS = 100, 1000, 32
OPPOSITES = ("above", "below"), ("left", "right"), ("in front of", "behind"), ("next to", "next to")
CONVERSES = dict(OPPOSITES) | {other: one for one, other in OPPOSITES}
ATTRIBUTES = {"type": "category", "color": "colour", "col": "colour", "loc": "place"}  # as corpora spell them
RESEMBLANCE = 0.01  # enough to break a tie
GRID = {"x-dimension": 5, "y-dimension": 3}  # TUNA's, unless a scene is larger


def hyphenated(name: str) -> str:
    """The one spelling of a name: "On_Top_Of" is "on-top-of"."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def named(relation: str) -> str:
    words = relation.replace("-", " ")
    return RELATIONS.get(words, words)


class Keyed(BaseModel):
    """A model whose keys may come in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def read_keys(cls, data: Any) -> Any:
        return {hyphenated(key): value for key, value in data.items()} | data if isinstance(data, dict) else data


class Item(Keyed):
    id: str | int
    attributes: dict[str, str | int | float]
    relations: dict[Annotated[str, AfterValidator(hyphenated)], list[Annotated[str | int, AfterValidator(str)]]] = {}

    def looks(self) -> Attributes:
        """The object's attributes in our spelling. "unknown" is missing in the source, and so counts as hidden."""
        plain = {hyphenated(key): str(each).lower().strip().removesuffix(".0") for key, each in self.attributes.items()}
        renamed = {ATTRIBUTES.get(name, name): value for name, value in plain.items()}
        nameless: Attributes = {"category": None}
        return nameless | {name: None if value == "unknown" else value for name, value in renamed.items()}


class Stimulus(Keyed):
    """A trial's objects. Each use of a trial has a subclass with only the keys that it may read."""

    id: str | int
    domain: str = ""
    objects: list[Item] = Field(min_length=1, max_length=MOST_OBJECTS)

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        ids = {str(item.id) for item in self.objects}
        if len(ids) < len(self.objects):
            raise MapTaskError("two objects have the same id")
        if strays := {each for item in self.objects for others in item.relations.values() for each in others} - ids:
            raise MapTaskError(f"a relation names {min(map(str, strays))[:60]!r}, which is not the id of any object")
        if len({name for item in self.objects for name in item.relations}) > MOST_RELATIONS:
            raise MapTaskError(f"a trial has at most {MOST_RELATIONS} kinds of relation")
        return self

    def scene(self, lexicon: Lexicon) -> Scene:
        looks, ids = [item.looks() for item in self.objects], np.array([str(item.id) for item in self.objects])
        cells = np.array([[cell(each, axis) for axis in GRID] for each in looks])
        size = np.maximum(np.nan_to_num(cells).max(axis=0), [*GRID.values()])
        spots = np.where(np.isnan(cells), size / 2, cells - 0.5) @ [1, 1j]
        relations = defaultdict[str, Array](lambda: np.zeros((len(ids), len(ids)), bool))
        for name in {name for item in self.objects for name in item.relations}:
            holds = np.array([np.isin(ids, item.relations.get(name, [])) for item in self.objects])
            relations[relation := named(name)] |= holds
            if relation in CONVERSES:
                relations[CONVERSES[relation]] |= holds.T
        if relations and "next to" not in relations:
            relations["next to"] = np.any([*relations.values()], axis=0)
        return Scene(looks, spots, complex(*size), lexicon, True, relations, dict(MISMATCHES.get(lexicon.domain, {})))


class Heard(Stimulus):
    text: str


def cell(looks: Attributes, axis: str) -> float:
    """An object's column or row. GRE3D3 gives only the side that it is on."""
    value = str(looks.get(axis) or (axis == "x-dimension" and looks.get("place")))
    return float(value) if value.isdecimal() else {"left-hand": 1.5, "right-hand": 4.5}.get(value, np.nan)


def lexicon_of(trials: Sequence[Stimulus]) -> Lexicon:
    """The values that occur in one domain's scenes."""
    values: dict[str, set] = {"category": set()}
    for item in (item for trial in trials for item in trial.objects):
        for name, value in item.looks().items():
            values.setdefault(name, set()).update([value] if value else [])
    values.pop("place", None)
    relations = {named(name) for trial in trials for item in trial.objects for name in item.relations}
    own = tuple(sorted(relations - {*NAMES["relation"]}))
    return Lexicon({name: tuple(sorted(each)) for name, each in values.items()}, trials[0].domain.lower(), own)


def resemblance(scene: Scene) -> Array:
    """How much each object shares with the others. Experimenters make distractors by varying the target."""
    counts = Counter(each for looks in scene.objects for each in looks.items() if each[0] not in GRID)
    return np.array([sum(counts[each] for each in looks.items()) for looks in scene.objects]) / len(scene.objects)


def read_trials[Trial: Stimulus](path: Path, kind: type[Trial]) -> list[Trial]:
    trials = []
    for number, line in enumerate(read_text(path, MEGABYTES).split("\n"), 1):
        with blaming(f"{path}, line {number}"):
            trials += [kind.model_validate_json(line)] if line.strip() else []
    if not trials:
        raise MapTaskError(f"{path}: the file has no trials")
    return trials


def resolve(trials: list[Heard]) -> Iterator[str | int | None]:
    """The id of the object that each text means; None if it says nothing that we can read, or is true of none."""
    lexicons = {domain: lexicon_of([t for t in trials if t.domain == domain]) for domain in {t.domain for t in trials}}
    for trial in trials:
        with blaming(f"trial {trial.id}"):
            lexicon = lexicons[trial.domain]
            scene, reference = trial.scene(lexicon), parse_reference(trial.text, lexicon)
            fits = scene.weigh(reference)
            futile = reference.is_empty or (fits.max() < TRUE_ENOUGH and fits.min() == fits.max())
            yield None if futile else trial.objects[(fits + RESEMBLANCE * resemblance(scene)).argmax()].id
