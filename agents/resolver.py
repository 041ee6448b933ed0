"""Which landmark an instruction means. Every piece of evidence is a log weight, and none rules a candidate out."""

import math

import numpy as np

from ..game.chance import fraction, mix
from ..game.compiled import Record, assign, helper, struct
from ..game.geometry import BETWEEN, COMPASS, dot, length, scaled, square, unit
from ..game.lexicon import CATEGORY, HIDDEN, IMAP, SLOTS
from ..game.views import NOBODY

# Weights against a match, near the log odds in a world where one feature in twenty is wrong and has five values.
W_HIDDEN, W_MISMATCH, W_CATEGORY = -1.6, -3.5, -7.0
W_HEADING = 3.0  # lost by a candidate at right angles to the heading
W_PASSED = -2.0  # the landmark of the last stroke
W_NOTHING = -5.5  # "it is not on my map", before the description's own improbability
W_SPREAD, TEMPER = -1.8, 0.45  # from a pen that may be astray, travel counts this much and spreads this thin
# Lengths, in the sheet's spacing.
FALLOFF = 0.45  # a candidate loses 1 for each such step from the pen
NEAR, NEXT_TO = 1.25, 0.75
BERTH = 1.5  # the pen passes this many radii from a landmark's centre

CANDIDATES = 4
CANDIDATE = struct(landmark=np.int64, other=np.int64, score=np.float64)
READING = struct(count=np.int64, keep=np.int64, floor=float, nothing=float, best=(CANDIDATE, CANDIDATES))
# Who is listening. `blind` and `slip` are the chances of missing and of misreading each attribute of a landmark,
# and `key` fixes which landmarks that happens to. `astray` is the log of its own odds that its last stroke was wrong.
LISTENER = struct(blind=(float, SLOTS), slip=(float, SLOTS), key=np.uint64, pen=complex, astray=float, passed=CANDIDATE)
TOP = np.array([len(values) for values in IMAP.values.values()] + [0] * (SLOTS - len(IMAP.values)))


@helper
def perceive(sheet: Record, listener: Record, index: int, slot: int) -> int:
    value = np.int64(sheet.landmarks[index].values[slot])
    blind, slip = listener.blind[slot], listener.slip[slot]
    if value > 0 and blind + slip > 0:
        draw = fraction(mix(listener.key, index * SLOTS + slot))
        if draw < blind:
            return HIDDEN
        if draw < blind + slip:
            return value + 1 if value == 1 or (draw < blind + slip / 2 and value < TOP[slot]) else value - 1
    return value


@helper
def fit(sheet: Record, listener: Record, index: int, node: Record) -> float:
    """How well a landmark has the attributes that a node gives it."""
    weight = 0.0
    for slot in range(SLOTS):
        if node.values[slot] > 0:
            seen = perceive(sheet, listener, index, slot)
            if seen != node.values[slot]:
                weight += W_HIDDEN if seen == HIDDEN else W_CATEGORY if slot == CATEGORY else W_MISMATCH
    return weight


@helper
def fit_place(sheet: Record, listener: Record, index: int, node: Record) -> float:
    """The upper one has neighbours that fit the description as well as it does, and none of them is above it."""
    at, own, company, beaten = sheet.landmarks[index].at, fit(sheet, listener, index, node), 0.0, 0.0
    for i in range(sheet.count):
        offset = sheet.landmarks[i].at - at
        if square(offset) < (NEAR * sheet.spacing) ** 2 and i != index:
            likeness = math.exp(min(0.0, fit(sheet, listener, i, node) - own))
            company = max(company, likeness)
            beaten = max(beaten, likeness * (dot(offset, COMPASS[node.place]) > 0))
    return W_MISMATCH * beaten + W_HIDDEN * (1 - company)


@helper
def fit_context(sheet: Record, listener: Record, index: int, act: Record, head: int) -> float:
    """How well a landmark has the place and the neighbours that an act gives one of its heads."""
    weight = fit_place(sheet, listener, index, act.nodes[head]) if act.nodes[head].place else 0.0
    for k in range(act.count):
        if act.nodes[k].relation and act.nodes[k].parent == head:
            best, at = W_MISMATCH, sheet.landmarks[index].at
            for i in range(sheet.count):
                if square(sheet.landmarks[i].at - at) < (NEXT_TO * sheet.spacing) ** 2 and i != index:
                    best = max(best, fit(sheet, listener, i, act.nodes[k]))
            weight += best
    return weight


@helper
def fit_travel(sheet: Record, offset: complex, heading: int) -> float:
    """How likely a leg with that heading is to move the pen by `offset`. A very short move has little direction."""
    distance = length(offset)
    astray = (distance - dot(offset, COMPASS[heading])) / (distance + 2.0) if heading else 0.0
    return -distance / (FALLOFF * sheet.spacing) - W_HEADING * astray


@helper
def fit_from_pen(sheet: Record, listener: Record, point: complex, heading: int) -> float:
    """The likelier of two accounts: the leg starts at the pen, or the pen is astray and it starts somewhere near."""
    travel = fit_travel(sheet, point - listener.pen, heading)
    return max(travel, listener.astray + W_SPREAD + TEMPER * travel)


@helper
def horizon(sheet: Record, listener: Record, reading: Record) -> float:
    """The distance from the pen beyond which no landmark can beat the candidates in hand."""
    return -min(reading.floor, (reading.floor - listener.astray - W_SPREAD) / TEMPER) * FALLOFF * sheet.spacing


@helper
def passing_point(sheet: Record, index: int, side: int) -> complex:
    return sheet.landmarks[index].at + scaled(COMPASS[side], BERTH * sheet.radius)


@helper
def consider(reading: Record, landmark: int, other: int, score: float) -> None:
    """Keep the best few candidates in order. `floor` is the score to beat, which lets the search skip most."""
    if score > reading.floor:
        i = min(reading.count, reading.keep - 1)
        reading.count = i + 1
        while i and reading.best[i - 1].score < score:
            assign(reading.best[i], reading.best[i - 1])
            i -= 1
        reading.best[i].landmark, reading.best[i].other, reading.best[i].score = landmark, other, score
        if reading.count == reading.keep:
            reading.floor = reading.best[reading.count - 1].score


@helper
def staleness(listener: Record, index: int) -> float:
    return W_PASSED * ((index == listener.passed.landmark) | (index == listener.passed.other))


@helper
def weigh_sides(sheet: Record, listener: Record, act: Record, reading: Record) -> None:
    side, heading, head = np.int64(act.side), np.int64(act.heading), np.int64(0)
    for i in range(sheet.count):
        point = passing_point(sheet, i, side)
        if square(point - listener.pen) < horizon(sheet, listener, reading) ** 2:
            score = fit_from_pen(sheet, listener, point, heading) + staleness(listener, i)
            if score > reading.floor:
                score += fit(sheet, listener, i, act.nodes[0])
                if score > reading.floor:
                    consider(reading, i, np.int64(NOBODY), score + fit_context(sheet, listener, i, act, head))


@helper
def weigh_gaps(sheet: Record, listener: Record, act: Record, reading: Record) -> None:
    """A gap is likelier if it is narrow and lies across the heading."""
    widest, heading = 1.6 * sheet.spacing, np.int64(act.heading)
    for i in range(sheet.count):
        at = sheet.landmarks[i].at
        if square(at - listener.pen) > (widest / 2 + horizon(sheet, listener, reading)) ** 2:
            continue
        for j in range(i):
            gap = sheet.landmarks[j].at - at
            if square(gap) > widest**2:
                continue
            lie = fit_from_pen(sheet, listener, at + scaled(gap, 0.5), heading)
            lie += staleness(listener, i) + staleness(listener, j) - 2 * dot(unit(gap), COMPASS[heading]) ** 2
            lie -= max(0.0, length(gap) / sheet.radius - 3.5) * 1.5
            first, best = i, -np.inf
            for one in (i, j):  # either could be the one named first
                score = lie
                for head in range(2):
                    index = i + j - one if head else one
                    if score > reading.floor:
                        score += fit(sheet, listener, index, act.nodes[head])
                        score += fit_context(sheet, listener, index, act, head)
                if score > best:
                    first, best = one, score
            consider(reading, first, i + j - first, best)


@helper
def resolve(sheet: Record, listener: Record, act: Record, reading: Record) -> None:
    """Rank the best `reading.keep` candidates for the landmark, or the pair, that an instruction passes."""
    reading.count, reading.nothing = 0, W_NOTHING
    for k in range(act.count):
        reading.nothing += W_HIDDEN * (act.nodes[k].place > 0)
        for slot in range(CATEGORY + 1, SLOTS):
            reading.nothing += W_HIDDEN * (act.nodes[k].values[slot] > 0)
    reading.floor = -np.inf
    if act.side == BETWEEN:
        weigh_gaps(sheet, listener, act, reading)
    elif act.count:
        weigh_sides(sheet, listener, act, reading)


@helper
def runner_up(reading: Record) -> float:
    return reading.best[1].score if reading.count > 1 else -np.inf


@helper
def lead(reading: Record) -> float:
    """By how much the best candidate beats both the next and the chance that the landmark is not there."""
    return reading.best[0].score - max(runner_up(reading), reading.nothing) if reading.count else -np.inf


@helper
def best_guess(reading: Record) -> int:
    """The first rank, or one past the last if it is likelier that the landmark is not on the map."""
    return 0 if reading.count and reading.best[0].score > reading.nothing else CANDIDATES


@helper
def candidate(reading: Record, rank: int) -> tuple[int, int]:
    return (reading.best[rank].landmark, reading.best[rank].other) if rank < reading.count else (NOBODY, NOBODY)
