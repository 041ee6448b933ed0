"""The route that best fits a dialogue's clues.

The pen's place on a coarse grid is the hidden state of a Markov chain. A heading may move it, or only repeat what was
said before; a landmark makes places beside it likelier. The line is the mean place at each clue, given all of them.
Landmarks that the follower lacks are placed after a first pass, and used in a second.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from ..game.acts import NAMES
from ..game.compiled import Array
from ..game.lexicon import IMAP, PAGE, START, Value
from ..game.maps import Landmark
from ..game.transcript import Transcript
from ..game.turns import DISTANCES
from .overhear import Clue, discover_names, overhear

SIZE = 65 + 90j  # any page is scaled to this
CELLS = (np.linspace(3, 62, 15)[:, None] + 1j * np.linspace(4, 86, 20)).ravel()
GAPS = np.abs(CELLS - CELLS[:, None]).astype(np.float32)
DIRECTIONS = ((CELLS - CELLS[:, None]) / (GAPS + 1e-9)).astype(np.complex64)
USUAL_CLUES = 100
Spots: TypeAlias = dict[Value, list[complex]]  # where the follower has each name


@dataclass(frozen=True)
class Priors:
    """Lengths are in units. Tuned by benchmarks/fit_follow.py, on two of the HCRC corpus's routes."""

    moves: float = 0.273  # the chance that a heading is a new move
    stride: float = 8.82  # the length of a move
    aim: float = 3.04  # how closely it keeps to the heading
    drifts: float = 0.36  # the chance of an unspoken move towards a new landmark
    drift: float = 5.47
    berth: float = 3.5  # at which a route passes a landmark
    beside: float = 7.25  # the spread of the pen round a named side
    near: float = 3.4  # and round a landmark that is only passed
    around: float = 5.4  # and round one that is only talked of
    stray: float = 0.062  # how likely a mention is from far away, against from beside it
    echo: float = 1.0  # the weight of what the follower says
    fatigue: float = 0.195  # how much less each further mention of a landmark counts
    vague: float = 11.1  # the added spread of a landmark that the follower lacks
    crowd: float = 2.82  # how strongly it keeps its distance from the others
    hint: float = 0.1  # the weight, in placing it, of where the pen seemed to be
    apart: float = 18.7  # how far it is from one that it is said to be by
    told: float = 1.77  # the weight of a stated bearing of such a landmark
    edge: float = 13.5  # the spread round a part of the page that is named
    room: float = 15.0  # that a landmark keeps from the others
    arrives: float = 1.0  # the chance that a heading for a landmark is a new move
    bold: float = 2.19  # how far bends are pushed back out, as a mean cuts corners
    broad: float = 14.0  # the length over which a bend is measured
    most: float = 4.0  # the depth beyond which a bend is pushed no farther
    pace: float = 0.938  # the fewer the clues, the longer each move, to this power
    trust: float = 0.212  # and the more each landmark counts
    first: float = 1.43  # how much farther the pen may go to a landmark that is named for the first time
    smooth: float = 1.62  # clues
    loop: float = 2.07  # a line that comes back this close has only been recapping


@lru_cache(maxsize=64)
def step(heading: complex, length: float, aim: float) -> Array:
    """The chance of going from each cell (a row) to each other, in one move."""
    along = DIRECTIONS.real * heading.real + DIRECTIONS.imag * heading.imag
    weights = np.exp(np.maximum(-2 * GAPS / float(length) + aim * (along - abs(heading)), -30))
    np.fill_diagonal(weights, 1e-3)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def from_edge(corner: complex) -> Array:
    """How far each cell is from that edge or corner of the page, margins aside."""
    x, y, offsets = np.sign(corner.real), np.sign(corner.imag), CELLS - SIZE / 2
    return np.hypot(x * (SIZE.real / 2 - 7 - x * offsets.real), y * (SIZE.imag / 2 - 7 - y * offsets.imag))


def closeness(offsets: Array, clue: Clue, priors: Priors, vague: float = 0.0) -> Array:
    """How well the pen fits a clue, from 0 to 1, at those offsets from its landmark."""
    spread = priors.beside if clue.side else priors.near if clue.passing else priors.around
    distances = np.abs(offsets - priors.berth * clue.side)
    distances = distances if clue.side or clue.name == START else distances - priors.berth
    return np.exp(np.maximum(-0.5 * distances**2 / (spread**2 + vague**2), -30))


def likelihood(clue: Clue, spots: Spots, unseen: dict[Value, Array], priors: Priors) -> Array:
    """Of a clue, for the pen in each cell."""
    if clue.name == PAGE and clue.corner:
        return priors.stray + np.exp(-0.5 * (from_edge(clue.corner) / priors.edge) ** 2)
    if clue.name in spots:
        return priors.stray + closeness(CELLS - np.array(spots[clue.name])[:, None], clue, priors).max(axis=0)
    if clue.name in unseen:
        likely = np.argsort(unseen[clue.name])[-60:]
        mixed = unseen[clue.name][likely] @ closeness(CELLS - CELLS[likely, None], clue, priors, priors.vague)
        return priors.stray + mixed / mixed.max()
    return np.ones(len(CELLS))


def locate(clues: list[Clue], start: complex, spots: Spots, unseen: dict[Value, Array], priors: Priors) -> Array:
    """The pen's mean place after each clue, by the forward-backward algorithm."""
    chances, named, passed = np.eye(len(CELLS))[np.abs(CELLS - start).argmin()], dict[Value, int](), []
    sparse = USUAL_CLUES / len(clues)
    for clue in clues:
        weight, count = 1.0 if clue.role == "giver" else priors.echo, named.get(clue.name or "", 0)
        drift = priors.drift * sparse**priors.pace * (1 if count else priors.first)
        if clue.heading and clue.name:
            move, chance = step(clue.heading, drift, priors.aim / 2), priors.arrives * weight
        elif clue.heading:
            length = DISTANCES[NAMES["distance"].index(clue.distance)] or priors.stride * sparse**priors.pace
            move, chance = step(clue.heading, length, priors.aim), priors.moves * weight
        else:
            move, chance = step(0j, drift, 0), priors.drifts * weight / (1 + priors.fatigue * count)
        if clue.name:
            named[clue.name] = count + 1
        tiring = 1 if clue.name == PAGE else 1 + priors.fatigue * count
        evidence = likelihood(clue, spots, unseen, priors) ** (weight / tiring * sparse**priors.trust)
        chances = ((1 - chance) * chances + chance * (chances.astype(np.float32) @ move)) * evidence
        chances /= chances.sum()
        passed.append((chances, move, chance, evidence))
    ahead, places = np.ones(len(CELLS)), []
    for chances, move, chance, evidence in reversed(passed):
        places.append((chances * ahead) @ CELLS / (chances @ ahead))
        ahead = (1 - chance) * (ahead * evidence) + chance * (move @ (ahead * evidence).astype(np.float32))
        ahead /= ahead.sum()
    return np.array(places[::-1])


def place_unseen(clues: list[Clue], pens: Array, spots: Spots, priors: Priors) -> dict[Value, Array]:
    """The chance of each being in each cell: where it is said to be, by the pen, in a gap among the follower's own."""
    gaps = np.abs(CELLS - np.array([at for each in spots.values() for at in each])[:, None]).min(axis=0)
    logs: dict[Value, Array] = {}

    def note(name: Value | None, distances: Array, weight: float) -> None:
        if name and name != PAGE and name not in spots:
            fit = weight * np.log(0.1 + np.exp(-0.5 * (distances / priors.edge) ** 2))
            logs[name] = logs.get(name, priors.crowd * np.minimum(0, np.log((gaps + 1) / priors.room))) + fit

    for clue, pen in zip(clues, pens, strict=True):
        note(clue.name, np.abs(CELLS - pen + priors.berth * clue.side), priors.hint * (1 if clue.passing else 0.3))
        if clue.corner:
            note(clue.name, from_edge(clue.corner), priors.told)
        for name, other, way in ((clue.name, clue.relatum, clue.bearing), (clue.relatum, clue.name, -clue.bearing)):
            if other in spots and way:
                nearest = min(spots[other], key=lambda at: abs(at - pen))
                note(name, np.abs(CELLS - nearest - priors.apart * way), priors.told)
    return {name: softmax(each) for name, each in logs.items()}


def without_recaps(line: Array, reach: float) -> list[int]:
    """Which points to keep, skipping each stretch that ends close to where it began."""
    kept = [0]
    while kept[-1] < len(line) - 1:
        close = np.flatnonzero(np.abs(line[kept[-1] :] - line[kept[-1]]) < reach)
        kept.append(kept[-1] + max(1, int(close[-1])))
    return kept


def embolden(line: Array, priors: Priors) -> Array:
    """Push each bend back out, away from the mean of the line around it."""
    along = np.append(0, np.abs(np.diff(line)).cumsum())
    weights = (
        np.exp(-0.5 * ((along - along[:, None]) / priors.broad) ** 2) * np.gradient(np.pad(along, 1, "edge"))[1:-1]
    )
    bends = line - (weights + 1e-9) @ line / (weights + 1e-9).sum(axis=1)
    return line + priors.bold * bends / np.hypot(1, np.abs(bends) / priors.most)


def fit_route(clues: list[Clue], start: complex, known: Spots, priors: Priors) -> list[tuple[int, complex]]:
    spots = known | {START: [start]}
    unseen = place_unseen(clues, locate(clues, start, spots, {}, priors), spots, priors)
    pens = locate(clues, start, spots, unseen, priors)
    line = gaussian_filter1d(pens, priors.smooth * len(clues) / USUAL_CLUES, mode="nearest")
    kept = without_recaps(line, priors.loop)
    line = embolden(line[kept], priors)
    line = line.real.clip(2, SIZE.real - 2) + 1j * line.imag.clip(2, SIZE.imag - 2)
    return [(clues[i].turn, at) for i, at in zip(kept, line.tolist(), strict=True)]


def gather_clues(dialogue: Transcript, landmarks: list[Landmark]) -> list[Clue]:
    lexicon = IMAP.with_names(sorted(str(each.attributes["category"]) for each in landmarks))
    return overhear(dialogue, lexicon.with_names(discover_names(dialogue, lexicon)))


def trace(
    clues: list[Clue], size: complex, start: complex, landmarks: list[Landmark], priors: Priors
) -> list[tuple[int, complex]]:
    """The line's points after the start, each with the number of the turn that led to it."""

    def scaled(at: complex, old: complex, new: complex) -> complex:
        return complex(at.real * new.real / old.real, at.imag * new.imag / old.imag)

    known: Spots = {}
    for each in landmarks:
        known.setdefault(str(each.attributes["category"]), []).append(scaled(complex(*each.at), size, SIZE))
    points = fit_route(clues, scaled(start, size, SIZE), known, priors) if clues else []
    return [(turn, scaled(at, SIZE, size)) for turn, at in points]
