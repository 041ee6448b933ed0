"""Clues into stages of a belief about the route. The geometry decides between landmarks, readings and frames."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...game.acts import NAMES, POINTS
from ...game.arrays.structs import Array
from ...game.arrays.turns import DISTANCES
from ...game.lexicon import PAGE, START
from ...game.parser.clues import Clue
from ..reference.meaning import Scene
from ..reference.resolver import LOG_HIDDEN
from .belief import HORIZON, Belief, Grid, Route, Stage
from .candidates import Mention, Passage, beside, gaps, in_context, is_lacking
from .consensus import consensus
from .habits import Habits
from .likelihoods import NAMED, NOWHERE, PICTURED, Lengths, facing, page_fit, page_way, stamp, step_counts, turning

MOST_PASSAGES, REMEMBERED = 48, 8  # weighed for one clue; and the steps whose landmarks count as just passed
STILL = np.eye(8, dtype=np.float32)
QUARTERS: dict[str | None, int] = {"around": 1, "clockwise": 2, "anticlockwise": 2}  # of a turn round a landmark
HALTS = "until", "before", "toward", "level"  # sides at which the pen is not past the landmark


class Stamp(NamedTuple):
    """A passage on the grid: how well the pen fits it, by direction, in the `window` of rows and columns."""

    landmarks: tuple[int, ...]
    fit: Array
    window: tuple[slice, slice]
    weight: float


@dataclass
class Step:
    """A clue, and what has come of it. Its stages start at `first`, and `anchor` is the one at its landmark."""

    clue: Clue
    opens: bool = False  # its line
    closes: bool = True  # and is the last step of it
    banned: set[int] = field(default_factory=set)  # landmarks that the giver has ruled out
    pinned: tuple[int, ...] = ()  # or has confirmed
    first: int = 0
    anchor: int = 0
    aim: complex = 0j  # the way on the page that it is sure to go
    stamps: list[Stamp] = field(default_factory=list)
    absent: float = 0.0  # the weight of its landmark not being on this map
    mention: Mention | None = None
    lacking: bool = False  # nothing on the map looks like its landmarks

    @property
    def seeks(self) -> bool:
        """True if its line ends by sending the pen to a landmark, which may then well be far off."""
        return self.closes and self.clue.side in ("until", "toward", "level")


class Tracker:
    """The follower's belief about one map's route. `steps` are the clues that it rests on."""

    def __init__(self, scene: Scene, start: complex, radius: float, habits: Habits) -> None:
        self.named = 2 * sum(len(each) == 1 for each in scene.objects) > len(scene.objects)
        self.priors = priors = NAMED if self.named else PICTURED
        self.scene, self.start, self.radius, self.habits, self.steps = scene, start, radius, habits, list[Step]()
        self.grid = Grid(scene.size, priors.cell * radius, start)
        self.belief, clear = Belief(self.grid, start, priors.give), np.full(len(self.grid.cells), np.inf)
        for spot in scene.spots:
            clear = np.minimum(clear, np.abs(self.grid.cells - spot) / radius)
        self.terrain = np.exp(-priors.solid / (1 + (clear / priors.body) ** 10))
        self.ground = self.open_ground = self.grid.ground(np.ones(len(clear)))

    def open_line(self) -> None:
        """Get ready for a line's steps. A route keeps clear of itself, which a Markov chain cannot see to."""
        cells, trodden = [cell for _, cells in self.route() for cell in cells], np.ones(len(self.terrain))
        behind = np.array(cells[: -int(5 / self.priors.cell)], int)
        trodden[(behind[:, None] + [0, *self.grid.shifts]).ravel()] = self.priors.shun
        self.ground = self.grid.ground(self.terrain * trodden)
        self.scene.wrong = {name: self.habits.mismatch_weight(name) for name in self.habits.said}

    def route(self) -> Route:
        return self.belief.likeliest(self.priors.blur)

    @property
    def pen(self) -> complex:
        return complex(self.grid.cells[self.belief.stages[-1].arrived.sum(axis=0).argmax()])

    def can_change(self, step: Step) -> bool:
        return step.first > len(self.belief) - HORIZON // 2

    def cut(self, count: int) -> list[Step]:
        """Keep only the first steps, and return the others."""
        self.steps, dropped = self.steps[:count], self.steps[count:]
        self.belief.cut(dropped[0].first if dropped else len(self.belief))
        return dropped

    def add(self, step: Step) -> None:
        clue, priors, last = step.clue, self.priors, self.steps[-1] if self.steps else None
        step.first, step.anchor, step.mention, self.sources = len(self.belief), 0, None, {len(self.belief) - 1: 1.0}
        if step.opens and last:  # it may say the last line again, or follow a summary of the whole route
            starts = [each.first - 1 for each in self.steps if each.opens]
            self.sources = dict.fromkeys([*starts[-1:], *[0] * (len(starts) < 4)], priors.undone) | self.sources
        step.aim = self.take_heading(clue) or (last.aim * priors.lingers if last and not step.opens else 0j)
        noun = clue.landmarks[0].attributes["category"] if clue.landmarks else None
        if noun == START and clue.kind == "from":
            self.sources |= {0: 1.0}
            self.travel(((1, *NOWHERE),))
        elif noun == PAGE:
            fit = page_fit(self.grid.cells, self.scene.size, clue.landmarks[0].place, clue.side)
            self.travel(((0.2, *NOWHERE), (1, abs(self.scene.size) / 5, 0.9)), step.aim, evidence=fit + 1e-4)
        elif noun:
            self.pass_landmarks(step)
        else:
            stage = self.stage(self.lengths(step), step.aim, straight=2.0 if clue.distance else 1.5)
            stage.ground = self.open_ground if clue.units or clue.paces else stage.ground  # it goes where it is told
            self.belief.add(stage, self.belief.predict(stage))
        self.steps.append(step)

    def stage(self, lengths: Lengths, aim: complex, straight: float = 1.0, pivot: Array = STILL) -> Stage:
        cells = tuple((weight, round(units / self.grid.cell, 2), spread) for weight, units, spread in lengths)
        turns = turning(aim, self.priors.aim * straight, self.priors.bend / straight**2)
        stage = Stage(step_counts(cells, len(self.belief.layers) - 1), turns, self.ground, pivot, self.sources)
        self.sources = {len(self.belief): 1.0}
        return stage

    def travel(self, lengths: Lengths, aim: complex = 0j, pivot: Array = STILL, evidence: Array | int = 1) -> None:
        """Add a stage that is about no landmark."""
        stage = self.stage(lengths, aim, pivot=pivot)
        self.belief.add(stage, self.belief.predict(stage) * evidence)

    def take_heading(self, clue: Clue) -> complex:
        """Add a stage that ends in a pivot to the clue's heading. Returns its way on the page, if that is sure."""
        if clue.heading in (None, "onward"):
            return 0j
        pivot, aim, priors = self.priors.misread * STILL, 0j, self.priors
        for name, weight in clue.headings.items():
            own = self.habits.walkers_share(name) * bool(self.steps)
            pivot = pivot + weight * (
                own * facing(name, True, priors.sharp) + (1 - own) * facing(name, False, priors.sharp)
            )
            aim += weight * (1 - own) * page_way(name)
        # After a landmark, the pen may go on a little before it turns.
        lead = 1.5 * bool(self.steps and self.steps[-1].anchor)
        self.travel(((1, *NOWHERE), (lead, priors.lead, priors.spread)), pivot=pivot)
        return complex(np.round(aim, 1)) if abs(aim) > 0.7 else 0j

    def lengths(self, step: Step) -> Lengths:
        """How far a step takes the pen."""
        clue, priors, way, size = step.clue, self.priors, page_way(step.clue.heading or ""), self.scene.size
        pace = math.exp(np.mean(np.log([priors.pace] * 2 + self.habits.paces)))
        page = abs(complex(way.real * size.real, way.imag * size.imag)) or abs(size) * 0.7
        if counted := clue.units or clue.pages * page or clue.paces * pace:
            return (1, counted, 0.4 if clue.paces else 0.15), (0.2, counted, 0.7), (priors.misread, *NOWHERE)
        if clue.distance not in (None, "halfway"):
            units = DISTANCES[NAMES["distance"].index(clue.distance)] * (1.4 if clue.distance == "long" else 1)
            return (1, units, 0.5), (priors.misread, *NOWHERE)
        if not clue.landmarks:
            return (1, priors.stroll if step.closes else priors.lead, priors.spread), (priors.misread, *NOWHERE)
        there = clue.kind == "from" or (clue.landmarks[0].place == "mentioned" and not self.scene.mentioned)
        stays = 1.0 if there else priors.stays * (0.3 if clue.heading not in (None, "onward") else 1)
        far = priors.seeks if step.seeks and not there else priors.far
        return (stays, *NOWHERE), (1, priors.reach / (1 + there), priors.spread), (far, abs(size) / 2.5, 0.5)

    def fits(self, step: Step) -> list[Array]:
        """For each description in a step, or for both of "between the owls", the weight of each landmark."""
        clue, earlier = step.clue, [each.mention for each in self.steps[-REMEMBERED:] if each.mention]
        repeats = 1 if clue.side in ("past", "around", *HALTS, None) else self.priors.repeats
        said = (clue.landmarks * 2)[: 1 + (clue.side == "between")]
        fits = [in_context(self.scene, each, earlier, self.pen, repeats) for each in said]
        return [each * ~np.isin(np.arange(len(each)), [*step.banned]) for each in fits]

    def pass_landmarks(self, step: Step) -> None:
        """Add a stage for each time that a clue has the pen by a landmark."""
        clue, scene, sides, fits = step.clue, self.scene, self.habits.sides(step.clue), self.fits(step)
        last, at_start = (
            self.steps[-1].clue if self.steps else Clue(),
            clue.landmarks[0].attributes["category"] == START,
        )
        # With "these on your left and those on your right", the pen is well past the first of those.
        late = not (step.opens or clue.headings) and last.side not in (None, clue.side)
        sides = {f"{side}:{'stop' if clue.stop and side in POINTS else 'late' * late}": w for side, w in sides.items()}
        step.lacking = not at_start and all(is_lacking(scene, each) for each in clue.landmarks)
        if at_start:
            passages = [Passage((), weight, side, self.start) for side, weight in sides.items()]
        elif len(fits) == 2:  # one of the two may be missing from this map
            lone = [5 * self.priors.missing * math.exp(LOG_HIDDEN * len(each.attributes)) for each in clue.landmarks]
            either = fits[0] * lone[-1] + fits[1] * lone[0]
            passages = [*gaps(scene, fits[0], fits[1], self.radius, self.priors), *beside(scene, either, {"past:": 1})]
        elif clue.distance == "halfway" and clue.side in HALTS:
            passages = [each._replace(at=(each.at + self.pen) / 2) for each in beside(scene, fits[0], {"through:": 1})]
        else:
            passages = [*beside(scene, fits[0], sides)]
        passages = [each for each in passages if {*step.pinned} <= {*each.landmarks}]
        step.stamps, step.absent, chances = self.arrive(step, passages, self.lengths(step), step.aim)
        step.anchor, seen, scene.mentioned = len(self.belief) - 1, chances, ()
        if len(fits) == 1 and not (step.lacking or at_start):
            for _ in range(QUARTERS.get(clue.side, 0)):
                self.arrive(step, [*beside(scene, chances, sides)], ((1, 2.4 * self.radius, 0.3),), doubt=0.2)
            for _ in range(clue.landmarks[0].count - 1 if clue.side not in QUARTERS else 0):
                others = [*beside(scene, fits[0] * (1 - 0.97 * np.minimum(1, 1.5 * seen)), sides)]
                chances = self.arrive(step, others, ((0.2, *NOWHERE), (1, 2.2 * self.radius, 0.6)), step.aim / 2, 6)[2]
                seen = seen + chances
        step.mention = clue.landmarks[-1], chances

    def place(self, passage: Passage) -> Stamp:
        fit = stamp(passage.side, round(self.grid.cell / self.radius, 2), self.priors)
        (row, column), half, (rows, columns) = self.grid.locate(passage.at), fit.shape[1] // 2, self.grid.shape
        top, left = max(0, row - half), max(0, column - half)
        bottom, right = min(rows, row + half + 1), min(columns, column + half + 1)
        part = fit[:, top - row + half : bottom - row + half, left - column + half : right - column + half]
        return Stamp(passage.landmarks, part, np.s_[top:bottom, left:right], passage.weight)

    def arrive(
        self, step: Step, passages: list[Passage], lengths: Lengths, aim: complex = 0j, doubt: float = 1.0
    ) -> tuple[list[Stamp], float, Array]:
        """Add a stage that ends in one of the passages, unless the landmark is missing, which `doubt` makes likelier.

        Returns their stamps, the weight of its being missing, and the chance that it is each landmark.
        """
        clue, priors = step.clue, self.priors
        stage, insists = self.stage(lengths, aim), max(priors.insists, 0.9 * step.seeks)
        stage.ground = self.open_ground if clue.side == "through" else stage.ground
        predicted = self.belief.predict(stage).reshape(8, *self.grid.shape)
        pen, evidence = self.grid.cells[predicted.sum(axis=0).argmax()], np.zeros_like(predicted)
        passages.sort(key=lambda each: abs(each.at - pen) / 12 - math.log(each.weight + 1e-30))
        stamps, masses, total = [*map(self.place, passages[:MOST_PASSAGES])], np.zeros(len(self.scene.spots)), 1e-30
        for each in stamps:
            evidence[:, *each.window] += np.float32(each.weight) * each.fit
            mass = each.weight * float((each.fit * predicted[:, *each.window]).sum(dtype=float))
            masses[list(each.landmarks)] += mass
            total += mass
        # The more that is said of a landmark, the less likely that a missing one would fit it by chance.
        usual = 0.05 * math.exp(LOG_HIDDEN * sum(len(each.attributes) - 1 for each in clue.landmarks))
        whole = float(predicted.sum(dtype=float))
        absent = priors.missing * doubt * usual ** (1 - insists) * (total / whole + 1e-12) ** insists
        absent = 1e-12 if step.pinned else 1.0 if step.lacking else absent * (1 if clue.is_step else 10)
        self.belief.add(stage, (predicted * (evidence + np.float32(absent))).reshape(8, -1))
        return stamps, absent, masses / (total + absent * whole)

    def taken(self, step: Step, route: Route) -> tuple[int, ...]:
        """The landmarks by which a route carries out a step; none if it takes them to be missing."""
        weights = defaultdict[tuple[int, ...], float](float, {(): step.absent})
        for place, _ in (each for each in route if each[0].stage == step.anchor):
            row, column = divmod(place.cell, self.grid.shape[1])
            for landmarks, fit, (rows, columns), weight in step.stamps:
                if rows.start <= row < rows.stop and columns.start <= column < columns.stop:
                    weights[landmarks] += weight * fit[place.way, row - rows.start, column - columns.start]
        return max(weights, key=weights.__getitem__)

    def learn(self, steps: list[Step]) -> None:
        """Note what some steps, as they are now understood, show of the giver's habits."""
        route = self.route()
        for step in steps:
            self.habits.note_frame(clue := step.clue)
            for said, index in zip(clue.landmarks, self.taken(step, route), strict=False):
                self.habits.note_match({**said.attributes}, self.scene.objects[index])
            moves = [
                cells for place, cells in route if place.stage == step.first + (clue.heading not in (None, "onward"))
            ]
            if clue.paces and not clue.landmarks and moves and moves[0]:
                self.habits.paces.append(self.grid.cell * len(moves[0]) / clue.paces)

    def best_line(self) -> Array:
        """The line to draw. Named landmarks leave much open, and there a consensus beats the likeliest route."""
        if not (self.named and 1 < len(self.belief) < HORIZON and any(step.anchor for step in self.steps)):
            return self.line(self.route())
        lines = [np.repeat(self.line(route), 2) for route in self.belief.sample(24, 1)]
        return np.append(self.start, consensus(lines)[1:]).round(2)

    def line(self, route: Route) -> Array:
        """A route's points, smoothed. It runs on a little, so that it is past the last landmark."""
        points = np.append(self.start, self.grid.cells[[cell for _, cells in route for cell in cells]])
        for _ in range(3):
            points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
        last = next((step.clue for step in reversed(self.steps) if step.clue.is_step), Clue())
        if len(points) > 2 and last.landmarks and last.side not in HALTS:
            course = points[-1] - points[-3]
            points = np.append(points, points[-1] + 0.8 * self.radius * course / (abs(course) + 1e-9))
        return (points.real.clip(0, self.scene.size.real) + 1j * points.imag.clip(0, self.scene.size.imag)).round(2)
