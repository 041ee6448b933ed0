"""Which landmark an instruction means. Every piece of evidence is a log weight, and none rules a candidate out."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ...game.arrays.geometry import BETWEEN, COMPASS, dot, length, scaled, square
from ...game.arrays.jit import as_int, assign, helper
from ...game.arrays.rng import fraction, mix
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import Node, PackedAct
from ...game.arrays.views import NOBODY, Sheet, gather, padded
from ...game.lexicon import BIRD_NAMES, CATEGORY, FIRST_BIRD, HIDDEN, IMAP, KIND, SLOTS
from .recognition import recognise
from .surroundings import add_expectations

# Weights against a match, near the log odds in a world where one feature in twenty is wrong and has five values.
LOG_HIDDEN, LOG_MISMATCH, LOG_CATEGORY = -1.6, -3.5, -7.0
LOG_HEADING = 3.0  # lost by a candidate at right angles to the heading
LOG_PASSED = -2.0  # the landmark of the last stroke
LOG_NOTHING = -5.5  # "it is not on my map", before the description's own improbability
LOG_SPREAD, TEMPER = -1.8, 0.45  # from a pen that may be astray, travel counts this much and spreads this thin
HOPELESS = -2.5  # a candidate this far below "it is not on my map" changes no decision, so it is not listed
SPENT = np.float32(-1000)
# Lengths, in the sheet's spacing.
FALLOFF = 0.45  # a candidate loses 1 for each such step from the pen
NEAR, ADJACENT, WIDEST = 1.25, 0.75, 1.6
BERTH = 1.5  # the pen passes this many radii from a landmark's centre

CANDIDATES = 4


class PackedCandidate(Struct):
    landmark: int
    other: int
    score: float


class Reading(Struct):
    count: int
    keep: int
    floor: float
    nothing: float
    best: Annotated[Sequence[PackedCandidate], CANDIDATES]


class ResolverState(Struct):
    """A follower's senses. `blind` and `slip` are the chances of missing and misreading each attribute of a landmark,
    and `key` fixes which landmarks that happens to. `astray` is the log of its own odds that its last stroke was wrong.
    If it is `primed`, the sheet's `fits` are already filled in, from a description richer than these kernels can weigh.
    If it `infers` what is hidden, `likeness` is how far it finds that neighbours agree.
    `swayed` is the weight that it gives to salience.
    """

    blind: Annotated[Array, float, SLOTS]
    slip: Annotated[Array, float, SLOTS]
    key: np.uint64
    pen: complex
    astray: float
    passed: PackedCandidate
    primed: bool
    infers: bool
    likeness: Annotated[float, np.float32]
    swayed: Annotated[float, np.float32]
    taught: Annotated[Array, np.int8, len(BIRD_NAMES)]  # how many descriptions of each species it has had


TOP = np.array([len(values) for values in IMAP.values.values()] + [0] * (SLOTS - len(IMAP.values)))


@helper
def perceive(sheet: Sheet, resolver: ResolverState, index: int, slot: int) -> int:
    value = as_int(sheet.values[slot, index])
    blind, slip = resolver.blind[slot], resolver.slip[slot]
    if value > 0 and blind + slip > 0:
        draw = fraction(mix(resolver.key, index * SLOTS + slot))
        if draw < blind:
            return HIDDEN
        if draw < blind + slip:
            return value + 1 if value == 1 or (draw < blind + slip / 2 and value < TOP[slot]) else value - 1
    return value


@helper
def fit_all(sheet: Sheet, resolver: ResolverState, node: Node, fits: Array) -> None:
    """How well each landmark has the attributes that a node gives it. These loops have no branches, for speed."""
    count = padded(sheet.count)
    for i in range(count):
        fits[i] = 0
    for slot in range(SLOTS):
        said, row = node.values[slot], sheet.values[slot]
        if said > 0:
            hidden, wrong = np.float32(LOG_HIDDEN), np.float32(LOG_CATEGORY if slot == CATEGORY else LOG_MISMATCH)
            if resolver.blind[slot] + resolver.slip[slot] > 0:
                row = sheet.found[0]
                for j in range(sheet.count):
                    row[j] = perceive(sheet, resolver, j, slot)
            for i in range(count):
                fits[i] += np.float32(0) if row[i] == said else hidden if row[i] == HIDDEN else wrong
            if slot == KIND and said >= FIRST_BIRD:
                recognise(sheet, resolver.taught, as_int(said), LOG_MISMATCH, LOG_HIDDEN, fits)
            elif resolver.likeness > 0:
                add_expectations(sheet, row, as_int(said), resolver.likeness, fits)


@helper
def fit_place(sheet: Sheet, index: int, place: int, fits: Array) -> float:
    """The log weight of a place such as "upper": the landmark has like neighbours, and none is beyond it."""
    at, company, beaten, found = sheet.at[index], -99.0, -99.0, sheet.found[0]
    for k in range(gather(sheet, at, NEAR * sheet.spacing, index, found)):
        likeness = min(0.0, fits[found[k]] - fits[index])
        company = max(company, likeness)
        beaten = max(beaten, likeness - 99 * (dot(sheet.at[found[k]] - at, COMPASS[place]) <= 0))
    return LOG_MISMATCH * math.exp(beaten) + LOG_HIDDEN * (1 - math.exp(company))


@helper
def fit_chains(sheet: Sheet, act: PackedAct) -> None:
    """Where a relatum has a relatum of its own, fold that into how well each landmark fits the first."""
    for node in range(act.count - 1, 0, -1):
        parent = act.nodes[node].parent
        for i in range(sheet.count if act.nodes[node].relation and act.nodes[parent].relation else 0):
            if sheet.fits[parent, i] > LOG_MISMATCH:
                sheet.fits[parent, i] += fit_neighbour(sheet, i, node)


@helper
def fit_neighbour(sheet: Sheet, index: int, node: int) -> float:
    best, found = LOG_MISMATCH, sheet.found[0]
    for k in range(gather(sheet, sheet.at[index], ADJACENT * sheet.spacing, index, found)):
        best = max(best, sheet.fits[node, found[k]])
    return best


@helper
def fit_context(sheet: Sheet, index: int, act: PackedAct, head: int) -> float:
    """How well a landmark has the place and the neighbours that an act gives one of its heads."""
    place = act.nodes[head].place
    weight = fit_place(sheet, index, place, sheet.fits[head]) if place else 0.0
    for node in range(act.count):
        if act.nodes[node].relation and act.nodes[node].parent == head:
            weight += fit_neighbour(sheet, index, node)
    return weight


@helper
def fit_travel(spacing: float, offset: complex, heading: complex) -> float:
    """How likely a leg with that heading, or with 0 for any, is to move the pen by `offset`.

    A very short move has little direction. Single precision lets a loop take twice as many at a time.
    """
    x, y = np.float32(offset.real), np.float32(offset.imag)
    across, down = np.float32(heading.real), np.float32(heading.imag)
    distance = np.sqrt(x * x + y * y)
    aside = (distance * (across * across + down * down) - x * across - y * down) / (distance + np.float32(2))
    return distance * np.float32(-1 / (FALLOFF * spacing)) - np.float32(LOG_HEADING) * aside


@helper
def allow_astray(travel: float, astray: float) -> float:
    """The likelier of two accounts: the leg starts at the pen, or the pen is astray and it starts somewhere near."""
    wandering: Any = np.float32(astray + LOG_SPREAD) + np.float32(TEMPER) * travel
    return travel if travel > wandering else wandering


@helper
def travel_all(sheet: Sheet, origin: complex, heading: complex) -> None:
    """Write into `bounds` the log weight of reaching each landmark from the origin, on that heading."""
    x, y, spacing = np.float32(origin.real), np.float32(origin.imag), sheet.spacing
    for i in range(padded(sheet.count)):
        sheet.bounds[i] = fit_travel(spacing, complex(sheet.x[i] - x, sheet.y[i] - y), heading)


@helper
def passing_point(sheet: Sheet, index: int, side: int) -> complex:
    return sheet.at[index] + scaled(COMPASS[side], BERTH * sheet.radius)


@helper
def staleness(resolver: ResolverState, index: int) -> float:
    return LOG_PASSED * ((index == resolver.passed.landmark) | (index == resolver.passed.other))


@helper
def bound_all(sheet: Sheet, resolver: ResolverState, act: PackedAct) -> None:
    """Write into `bounds` the most that each landmark could score as the first one named."""
    bounds, astray, slack = sheet.bounds, resolver.astray, np.float32((act.side == BETWEEN) * WIDEST / 2 / FALLOFF)
    origin = resolver.pen - scaled(COMPASS[act.side], BERTH * sheet.radius)
    travel_all(sheet, origin, 0j if act.side == BETWEEN else COMPASS[act.heading])
    for node in range(0 if resolver.primed else act.count):
        fit_all(sheet, resolver, act.nodes[node], sheet.fits[node])
    if act.count > 2 and not resolver.primed:
        fit_chains(sheet, act)
    for i in range(sheet.count if resolver.swayed else 0):
        sheet.fits[0, i] += resolver.swayed * sheet.salience[i]
    for i in range(padded(sheet.count)):
        bounds[i] = allow_astray(bounds[i] + slack, astray) + sheet.fits[0, i]
    for passed in (resolver.passed.landmark, resolver.passed.other):
        if passed != NOBODY:
            bounds[passed] += LOG_PASSED


@helper
def most_promising(sheet: Sheet) -> int:
    """The landmark with the highest bound. Packed with its index into an integer, a bound compares many at a time."""
    bounds, best = sheet.bounds, np.int32(-(2**31))
    for i in range(padded(sheet.count)):
        bound = bounds[i] if bounds[i] > SPENT else SPENT
        best = max(best, np.int32(np.int32(bound * np.float32(1024)) << np.int32(10) | np.int32(i)))
    return as_int(best & 1023)


@helper
def consider(reading: Reading, landmark: int, other: int, score: float) -> None:
    """Keep the best few candidates in order, and a pair only once. `floor` is the score to beat."""
    i = min(reading.count, reading.keep - 1)
    for j in range(reading.count):
        if reading.best[j].landmark == other and reading.best[j].other == landmark:
            i, score = j, (score if score > reading.best[j].score else -np.inf)
    if score > reading.floor:
        reading.count = max(reading.count, i + 1)
        while i and reading.best[i - 1].score < score:
            assign(reading.best[i], reading.best[i - 1])
            i -= 1
        reading.best[i].landmark, reading.best[i].other, reading.best[i].score = landmark, other, score
        if reading.count == reading.keep:
            reading.floor = reading.best[reading.count - 1].score


@helper
def weigh_gaps(
    sheet: Sheet, resolver: ResolverState, act: PackedAct, first: int, context: float, reading: Reading
) -> None:
    """Consider each gap beside one landmark. A gap is likelier if it is narrow and lies across the heading."""
    at, heading, found = sheet.at[first], COMPASS[act.heading], sheet.found[1]
    own = sheet.fits[0, first] + staleness(resolver, first) + context
    for k in range(gather(sheet, at, WIDEST * sheet.spacing, first, found)):
        second = as_int(found[k])
        if sheet.bounds[first] + context + sheet.fits[1, second] <= reading.floor:
            continue
        gap = sheet.at[second] - at
        travel = fit_travel(sheet.spacing, at + scaled(gap, 0.5) - resolver.pen, heading)
        score = own + allow_astray(travel, resolver.astray) + staleness(resolver, second) + sheet.fits[1, second]
        score -= 2 * dot(gap, heading) ** 2 / (square(gap) + 1e-9) + 1.5 * max(0.0, length(gap) / sheet.radius - 3.5)
        if score > reading.floor:
            consider(reading, first, second, score + fit_context(sheet, second, act, 1))


@helper
def resolve(sheet: Sheet, resolver: ResolverState, act: PackedAct, reading: Reading) -> None:
    """Rank the best `reading.keep` candidates for the landmark, or the pair, that an instruction passes.

    The search goes from the highest bound down, and ends when no landmark can beat the candidates in hand.
    """
    reading.count, reading.nothing = 0, LOG_NOTHING
    for k in range(act.count):
        reading.nothing += LOG_HIDDEN * (act.nodes[k].place > 0)
        for slot in range(CATEGORY + 1, SLOTS):
            reading.nothing += LOG_HIDDEN * (act.nodes[k].values[slot] > 0)
    reading.floor = reading.nothing + HOPELESS
    if act.count:
        bound_all(sheet, resolver, act)
        for _ in range(sheet.count):
            i = most_promising(sheet)
            if sheet.bounds[i] <= reading.floor:
                break
            context = fit_context(sheet, i, act, 0)
            if act.side != BETWEEN:
                consider(reading, i, NOBODY, sheet.bounds[i] + context)
            elif sheet.bounds[i] + context > reading.floor:
                weigh_gaps(sheet, resolver, act, i, context, reading)
            sheet.bounds[i] = SPENT


@helper
def runner_up(reading: Reading) -> float:
    return reading.best[1].score if reading.count > 1 else -np.inf


@helper
def lead(reading: Reading) -> float:
    """By how much the best candidate beats both the next and the chance that the landmark is not there."""
    return reading.best[0].score - max(runner_up(reading), reading.nothing) if reading.count else -np.inf


@helper
def best_guess(reading: Reading) -> int:
    """The rank to draw past: 0, or one past the last if the landmark is more likely not on the map."""
    return 0 if reading.count and reading.best[0].score > reading.nothing else CANDIDATES


@helper
def candidate(reading: Reading, rank: int) -> tuple[int, int]:
    return (reading.best[rank].landmark, reading.best[rank].other) if rank < reading.count else (NOBODY, NOBODY)
