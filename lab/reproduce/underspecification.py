"""Pezzelle's (2023) two tests of vague descriptions, on details of our maps.

A true description should be judged as valid when it is made vague, and a vague true one above detailed false ones.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ...agents.reference.meaning import Scene
from ...game.drawing.picture import draw_detail
from ...game.english import is_group, name
from ...game.errors import MapTaskError
from ...game.games import generate_pair
from ...game.lexicon import DATA, IMAP, Attributes
from ...game.maps import Landmark
from ...game.parser.reference import parse_reference
from ...game.settings import Settings
from ..support.plots import encode, panels
from ..support.progress import Progress, silent
from .published import PUBLISHED, Report, Table

type Scorer = Callable[[Image.Image, str], float]
RUNS, FEWEST, MOST_RUNS, FOILS = 100, 20, 5000, 10  # each picture takes its foils from the others
DETAIL, SCALE = 20, 12  # a picture's side in units, and pixels to a unit


def scene_of(landmarks: list[Landmark]) -> Scene:
    return replace(Scene.of(landmarks, 65 + 90j, IMAP), whole=True)


def fits(scene: Scene, text: str) -> np.ndarray:
    """How well each landmark could be what a text is about."""
    said = parse_reference(text, IMAP)
    return np.exp(scene.weigh(said))


def our_scorer(picture: Image.Image, text: str) -> float:
    """The follower's own judgement. It reads the landmarks that the picture was drawn from, and not its pixels."""
    return float(fits(scene_of(picture.info["landmarks"]), text).max())


def rewrites(upper: Attributes, lower: Attributes) -> dict[str, str]:
    """A full description, and our counterpart of each of the paper's rewrites. As there, one may not apply."""
    general = next(noun for noun, entry in DATA["general"].items() if upper["category"] in entry["covers"])
    vaguer = {key: value for key, value in upper.items() if key != "kind"} | {"category": general}
    verb, subject, place = "are" if is_group(upper) else "is", name(upper), f"the {name(lower)}"
    uncounted = name({key: value for key, value in lower.items() if key != "number"})
    texts = {
        "Original": f"The {subject} {verb} above {place}.",
        "Quantity": f"The {subject} {verb} above some {uncounted}." if is_group(lower) else "",
        "Gender": f"The {name(vaguer)} {verb} above {place}.",
        "Gender+Number": f"{'They are' if is_group(upper) else 'It is'} above {place}.",
        "Location": f"The {subject} {verb} here.",
        "Object": f"The {subject} {verb} above this.",
        "Full": "Something is here.",
    }
    return {kind: text for kind, text in texts.items() if text}


@dataclass
class Example:
    picture: Image.Image
    texts: dict[str, str]
    pair: tuple[Attributes, Attributes]
    page: Scene  # the whole map, in which a description has something to rule out

    def information(self, text: str) -> float:
        """How much of the page a text rules out, in bits."""
        return float(np.log2(1 / np.mean(fits(self.page, text))))

    def shows(self, attributes: Attributes) -> bool:
        return any(each.attributes == attributes for each in self.picture.info["landmarks"])


def example(seed: int, episode: int) -> Example:
    """A detail of a map, around the two landmarks that are most plainly one above the other."""
    pair = generate_pair(Settings(), seed, episode)
    page = scene_of(pair.giver)
    upper, lower = np.unravel_index(np.abs(page.offsets + 0.6j).argmin(), page.offsets.shape)
    centre = (page.spots[upper] + page.spots[lower]) / 2
    pixels, landmarks = draw_detail(pair, centre, DETAIL, SCALE)
    picture = Image.fromarray(pixels)
    picture.info["landmarks"] = landmarks
    both = pair.giver[upper].attributes, pair.giver[lower].attributes
    return Example(picture, rewrites(*both), both, page)


def reproduce(runs: int, seed: int, progress: Progress = silent, scorer: Scorer = our_scorer) -> Report:
    if runs > MOST_RUNS:
        raise MapTaskError(f"--runs is at most {MOST_RUNS:,}, not {runs}")
    examples, rng = [example(seed, episode) for episode in range(runs)], np.random.default_rng(seed)
    fullest = max((each.texts for each in examples), key=len)
    scores: dict[str, list[float]] = {kind: [] for kind in [*fullest, "False"]}
    bits: dict[str, list[float]] = {kind: [] for kind in fullest}
    failures = 0
    for each in examples:
        for kind, text in each.texts.items():
            scores[kind].append(float(scorer(each.picture, text)))
            bits[kind].append(each.information(text) / each.information(each.texts["Original"]))
        false = [other.texts["Original"] for other in examples if not all(map(each.shows, other.pair))]
        foils = [float(scorer(each.picture, str(text))) for text in rng.permutation(false)[:FOILS]]
        scores["False"].extend(foils)
        failures += max(foils) >= scores["Full"][-1]
        progress(1)
    return {
        "pictures": runs,
        "example": fullest,
        "count": {kind: len(each) for kind, each in scores.items()},
        "validity": {kind: float(np.mean(each)) for kind, each in scores.items()},
        "spread": {kind: float(np.std(each)) for kind, each in scores.items()},
        "informativeness": {kind: float(np.mean(each)) for kind, each in bits.items()},
        "failures": failures,
        "published": PUBLISHED["underspecification"],
    }


def tables(report: Report) -> list[Table]:
    theirs = report["published"]
    rows: list[tuple[str, ...]] = [
        (
            kind,
            report["example"].get(kind, "another picture's original"),
            str(theirs["example"].get(kind, "")),
            f"{score:.3f} ({report['count'][kind]})",
            f"{report['informativeness'][kind]:.2f}" if kind != "False" else "",
        )
        for kind, score in report["validity"].items()
    ]
    note = (
        f"One of {FOILS} false descriptions scored as high as the vaguest true one on {report['failures']} of "
        f"{report['pictures']} pictures. In the paper, with CLIP: {theirs['failures']} of 100 photographs."
    )
    header = ("rewrite", "such as", "CLIP, paper's example", "mean score (texts)", "information, of the original's")
    return [("Validity, and how much of the map a description rules out", header, rows, note)]


def plot(report: Report, suffix: str) -> bytes:
    figure, axes = panels(1, 2)
    for each, measure in zip(axes, ("validity", "informativeness"), strict=True):
        spread = list(report["spread"].values()) if measure == "validity" else None
        each.barh(list(report[measure]), list(report[measure].values()), xerr=spread)
        each.set_title(
            {"validity": "Score, with its standard deviation"}.get(measure, "Information, as a share of the original's")
        )
        each.invert_yaxis()
    return encode(figure, suffix)
