"""The route that best fits a dialogue's clues.

Each clue is a stage of a walk. A heading may move the pen, or only repeat the way that it is going; a landmark makes
places beside it likelier. Landmarks that the follower lacks are placed after a first pass, and used in the next. The
line is the consensus of paths drawn from the posterior.
"""

from collections import Counter

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from ....game.acts import NAMES
from ....game.arrays.geometry import resampled
from ....game.arrays.structs import Array
from ....game.arrays.turns import DISTANCES
from ....game.errors import MapTaskError
from ....game.lexicon import IMAP, PAGE, START, Value
from ....game.maps import Landmark
from ....game.transcript import Transcript
from ..consensus import POINTS, consensus
from .priors import Priors, bell, closeness, closeness_table, from_edge
from .sightings import Sighting, overhear
from .walk import CELL, CELLS, SIZE, STEPS, WAYS, Stages, Walk

USUAL_CLUES, MOST_CLUES, PATHS = 100, 5000, 48
SUSPECTS, SUSPICION = 24, 0.05  # the names that are tried for a twin, and the chance at which one is looked for
BENDS = (WAYS / WAYS[:, None]).real
type Spots = dict[Value, list[complex]]  # where the follower has each name


class Tracer:
    """Fits a route to clues. `unseen` has, for each landmark that the follower lacks, its chance of being in each cell.
    `twins` has the chance that the giver means such a landmark by a name that the follower also has."""

    def __init__(self, clues: list[Sighting], start: complex, spots: Spots, priors: Priors) -> None:
        self.clues, self.spots, self.priors = clues, spots | {START: [start]}, priors
        self.unseen: dict[Value, Array] = {}
        self.twins: dict[Value, float] = {}
        self.firsts = {name: i for i, clue in reversed([*enumerate(clues)]) for name in (clue.relatum, clue.name)}
        self.gaps = np.abs(CELLS - np.concatenate(list(spots.values()))[:, None]).min(axis=0)
        self.walk = Walk(start, np.exp(-priors.solid * bell(self.gaps, 3.0)), len(clues))
        self.sparse, named, repeats = USUAL_CLUES / len(clues), Counter[Value | None](), []
        for clue in clues:
            repeats.append(named[clue.name] * (clue.name != PAGE))
            named[clue.name] += 1
        self.fresh = 1 / (1 + priors.fatigue * np.array(repeats))
        self.voices = np.array([1.0 if clue.role == "giver" else priors.echo for clue in clues])
        talk = np.array([priors.talk if clue.manner == "named" else 1.0 for clue in clues])
        self.weights = self.voices * self.fresh * talk * self.sparse**priors.trust
        self.motion = self.plan_moves()

    def plan_moves(self) -> tuple[Array, Array, Array]:
        priors, headings = self.priors, np.array([clue.heading for clue in self.clues])[:, None]
        named = np.array([clue.name is not None for clue in self.clues])
        stated = np.array([DISTANCES[NAMES["distance"].index(clue.distance)] for clue in self.clues]) * ~named
        lengths = np.where(stated, stated, np.where(named, priors.drift, priors.stride) * self.sparse**priors.pace)
        odds = np.where(headings[:, 0] != 0, np.where(named, priors.arrives, priors.moves), priors.drifts * self.fresh)
        counts, across = np.arange(1, STEPS + 1), (WAYS * headings.conj()).real - np.abs(headings)
        odds *= self.voices * self.sparse**priors.busy
        steps = odds[:, None] * softmax(np.log(counts) - 2 * CELL * counts / lengths[:, None], axis=1)
        turns = softmax(priors.smooth * BENDS + (priors.aim * self.voices[:, None] * across)[:, None], axis=2)
        stays = np.exp(priors.agrees * self.voices[:, None] * across)
        return stays.astype(np.float32), steps.astype(np.float32), turns.astype(np.float32)

    def fit(self, clue: Sighting) -> Array:
        """How well the pen fits a clue in each cell, from 0 to 1."""
        if clue.name == PAGE:
            return bell(from_edge(clue.corner), self.priors.edge)
        fit, twin = np.ones(len(CELLS)), self.twins.get(clue.name or "", 0.0) if clue.name in self.spots else 1.0
        if clue.name in self.unseen:
            fit = self.unseen[clue.name] @ closeness_table(clue.manner, clue.side, self.priors)
        if clue.name in self.spots:
            own = closeness(CELLS - np.array(self.spots[clue.name])[:, None], clue.manner, clue.side, self.priors)
            return (1 - twin) * own.max(axis=0) + twin * fit / fit.max()
        return fit / fit.max()

    def stages(self) -> Stages:
        sides = np.array([clue.side * (clue.manner != "level") for clue in self.clues])[:, None]
        running = np.exp(-self.priors.along * (WAYS * sides.conj()).real ** 2).astype(np.float32)
        fits = np.array([self.fit(clue) for clue in self.clues], np.float32)
        weights = self.weights.astype(np.float32)[:, None, None]
        return Stages(*self.motion, (np.float32(self.priors.stray) + running[:, :, None] * fits[:, None]) ** weights)

    def find_twins(self) -> None:
        """Leave each name out in turn, to see how well its mentions fit where the rest puts the pen."""
        stages = self.stages()
        whole = self.walk.log_likelihood(stages)
        fits = {}
        named = Counter(str(clue.name) for clue in self.clues if clue.name in self.spots and clue.name != START)
        for name, _ in named.most_common(SUSPECTS):
            mentions = np.array([clue.name == name for clue in self.clues])
            if (weight := self.weights[mentions].sum()) > 1:
                without = stages._replace(evidence=np.where(mentions[:, None, None], np.float32(1), stages.evidence))
                fits[name] = (whole - self.walk.log_likelihood(without)) / weight
        # Few clues leave the pen's place vague, so that every landmark fits worse, and that is no sign of a twin.
        poor = self.priors.stray + (self.priors.twin - self.priors.stray) / max(1.0, self.sparse) ** 0.5
        logs = -4 * np.array([*fits.values(), np.log(poor)])
        self.twins = dict(zip(fits, softmax(logs).tolist(), strict=False))

    def vacancies(self, name: Value) -> Array:
        """The log prior for where a missing landmark is: in a gap on the map, or on one with another name."""
        priors, first = self.priors, self.firsts[name]
        fit = np.minimum(1, (self.gaps + 1) / priors.room) ** priors.crowd
        for other, i in self.firsts.items():
            if other in self.spots and self.clues[i].role == "follower" and 0 < i - first < 8:
                related = any(word[:4] in str(other) for word in str(name).split())
                fit += priors.alias * (1 + 9 * related) * bell(np.abs(CELLS - self.spots[other][0]), CELL)
        return np.log(fit)

    def place_unseen(self, pens: Array) -> None:
        """Estimate where each missing landmark is, from what is said of it and where the pen then was."""
        priors, lacked = self.priors, self.firsts.keys() - {None, PAGE} - self.spots.keys()
        lacked |= {name for name, chance in self.twins.items() if chance > SUSPICION}
        logs = {name: self.vacancies(name) for name in lacked if name}

        def note(name: Value | None, fit: Array, weight: float) -> None:
            if name in logs:
                logs[name] += weight * np.log(priors.stray + fit)

        for clue, cells, weight in zip(self.clues, pens.T, self.weights, strict=True):
            if clue.name in logs:
                chances = np.bincount(cells, minlength=len(CELLS)).astype(np.float32) / len(cells)
                note(clue.name, closeness_table(clue.manner, clue.side, priors) @ chances, priors.hint * weight)
            if clue.corner and (clue.role == "giver" or clue.name not in self.spots):
                note(clue.name, bell(from_edge(clue.corner), priors.edge), priors.told)
            for name, other, way in ((clue.name, clue.relatum, clue.bearing), (clue.relatum, clue.name, -clue.bearing)):
                if other in self.spots and way:
                    nearest = min(self.spots[other], key=lambda at: abs(at - CELLS[cells].mean()))
                    note(name, bell(np.abs(CELLS - nearest - priors.apart * way), priors.edge), priors.told)
        self.unseen = {name: softmax(each).astype(np.float32) for name, each in logs.items()}

    def paths(self) -> Array:
        self.find_twins()
        self.place_unseen(self.walk.paths(self.stages(), PATHS, self.priors.shun)[:, :, -1])
        return self.walk.paths(self.stages(), PATHS, self.priors.shun)


def polished(line: Array, priors: Priors) -> Array:
    def smoothed(line: Array, width: float) -> Array:  # mirrored through its ends, which so stay put
        mirrored = np.pad(line, POINTS - 1, "reflect", reflect_type="odd")
        return gaussian_filter1d(mirrored, width)[POINTS - 1 : 1 - POINTS]

    line = smoothed(resampled(line, POINTS), priors.blur)
    line += priors.bold * (line - smoothed(line, priors.broad))
    return line.real.clip(2, SIZE.real - 2) + 1j * line.imag.clip(2, SIZE.imag - 2)


def fit_route(clues: list[Sighting], start: complex, spots: Spots, priors: Priors) -> list[tuple[int, complex]]:
    paths = Tracer(clues, start, spots, priors).paths()
    moved = np.diff(paths.reshape(len(paths), -1), prepend=-1) != 0
    walks = [path.ravel()[steps].tolist() for path, steps in zip(paths, moved, strict=True)]
    line = polished(consensus([np.append(start, CELLS[walk[1:]]) for walk in walks]), priors)
    gone = moved.reshape(paths.shape).sum(axis=(0, 2)).cumsum()
    stages = np.searchsorted(gone, np.linspace(0, gone[-1], POINTS))
    return [(clues[i].turn, at) for i, at in zip(stages[1:], resampled(line, POINTS)[1:].tolist(), strict=True)]


def check_length(clues: int) -> None:
    if clues > MOST_CLUES:
        raise MapTaskError(f"a dialogue has at most {MOST_CLUES:,} headings and landmarks: split it by map")


def gather_clues(dialogue: Transcript, landmarks: list[Landmark]) -> list[Sighting]:
    return overhear(dialogue, IMAP.with_names(sorted({str(each.attributes["category"]) for each in landmarks})))


def trace(
    clues: list[Sighting], size: complex, start: complex, landmarks: list[Landmark], priors: Priors
) -> list[tuple[int, complex]]:
    """The line's points after the start, each with the number of the turn that led to it."""

    def scaled(at: complex, old: complex, new: complex) -> complex:
        return complex(at.real * new.real / old.real, at.imag * new.imag / old.imag)

    check_length(len(clues))
    known: Spots = {}
    for each in landmarks:
        known.setdefault(str(each.attributes["category"]), []).append(scaled(complex(*each.at), size, SIZE))
    points = fit_route(clues, scaled(start, size, SIZE), known, priors) if clues else []
    return [(turn, scaled(at, SIZE, size)) for turn, at in points]
