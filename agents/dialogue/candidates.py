"""Which landmarks a clue may be about, and where each would put the pen."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...game.arrays.structs import Array
from ...game.lexicon import THING, UNKNOWN
from ...game.parser.reference import Reference
from ..reference.meaning import Scene
from ..reference.resolver import LOG_HIDDEN, LOG_MISMATCH
from .likelihoods import Priors, bell

FAINT = math.exp(LOG_MISMATCH + LOG_HIDDEN - 0.2)  # a landmark that fits worse than this is not the one described
type Mention = tuple[Reference, Array]  # a description, and the chance that it was of each landmark


class Passage(NamedTuple):
    """One way to fit a clue: with the pen on a `side` that `likelihoods.stamp` knows, of the point `at`."""

    landmarks: tuple[int, ...]
    weight: float
    side: str
    at: complex


def looks_like(scene: Scene, said: Reference) -> Array:
    """The weight of each landmark as what a description means, by its words alone: 1 if all of them are true."""
    if said.aliases:
        names = np.array([said.aliases.get(str(each["category"]), 1e-5) for each in scene.objects])
        return names * np.exp(scene.weigh(said.model_copy(update={"attributes": {"category": THING}})))
    # An unknown noun with a colour may be any landmark of that colour.
    vague = said.attributes["category"] == UNKNOWN and len(said.attributes) > 1
    return np.exp(
        scene.weigh(said.model_copy(update={"attributes": said.attributes | {"category": THING}}) if vague else said)
    )


def is_lacking(scene: Scene, said: Reference) -> bool:
    return looks_like(scene, said.model_copy(update={"place": None, "relation": None, "relatum": None})).max() < FAINT


def in_context(scene: Scene, said: Reference, earlier: Sequence[Mention], pen: complex, repeats: float) -> Array:
    """The weight of each landmark as what a description means, after the `earlier` ones.

    One that has been passed counts `repeats` as much; or next to nothing, if it was called something else.
    """
    if said.place == "mentioned" and said.attributes == {"category": THING} and (earlier or scene.mentioned):
        return 1e-5 + (np.isin(np.arange(len(scene.spots)), scene.mentioned) if scene.mentioned else earlier[-1][1])
    fits, passed = looks_like(scene, said), np.zeros(len(scene.spots))
    best = fits > fits.max() / 3
    for other, chances in earlier:
        clash = any(
            THING != other.attributes.get(name, value) != value != THING for name, value in said.attributes.items()
        )
        again = (
            0.1 if clash or said.place == "other" or said.ordinal > 0 else 1 if said.place == "mentioned" else repeats
        )
        fits, passed = fits * (1 - (1 - again) * chances), passed + chances
    if said.ordinal and not (passed[best] > 0.5).any():
        by_distance = np.flatnonzero(best)[np.abs(scene.spots[best] - pen).argsort(stable=True)]
        fits[by_distance[: said.ordinal - (said.ordinal > 0)]] *= 0.002
    return fits


def gaps(scene: Scene, first: Array, second: Array, radius: float, priors: Priors) -> Iterator[Passage]:
    """The gaps between pairs of landmarks, given each one's weight as the first and as the second."""
    offsets = scene.spots - scene.spots[:, None]
    widths = np.abs(offsets) / radius
    weights = np.outer(first, second) * (widths > 0) * bell(widths, priors.gap)
    for i, j in np.argwhere(weights > 1e-4 * weights.max()).tolist():
        side = f"gap:{round(np.angle(offsets[i, j]) * 8 / np.pi) % 8}:{min(12, max(2, round(widths[i, j])))}"
        yield Passage((i, j), weights[i, j], side, scene.spots[i] + offsets[i, j] / 2)


def beside(scene: Scene, fits: Array, sides: Mapping[str, float]) -> Iterator[Passage]:
    for i in np.flatnonzero(fits > 1e-3 * fits.max()).tolist():
        yield from (Passage((i,), fits[i] * weight, side, scene.spots[i]) for side, weight in sides.items())
