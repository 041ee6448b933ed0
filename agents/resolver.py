"""Which landmark an instruction means. Every piece of evidence is a log weight, and none rules a candidate out."""

import math

import numpy as np

from ..game.chance import fraction, mix
from ..game.compiled import Record, assign, helper, struct
from ..game.geometry import BETWEEN, COMPASS, dot, length, scaled, square, unit
from ..game.lexicon import CATEGORY, HIDDEN, IMAP, SLOTS
from ..game.views import NOBODY, gather

# Weights against a match, near the log odds in a world where one feature in twenty is wrong and has five values.
W_HIDDEN, W_MISMATCH, W_CATEGORY = -1.6, -3.5, -7.0
W_HEADING = 3.0  # lost by a candidate at right angles to the heading
W_PASSED = -2.0  # the landmark of the last stroke
W_NOTHING = -5.5  # "it is not on my map", before the description's own improbability
W_SPREAD, TEMPER = -1.8, 0.45  # from a pen that may be astray, travel counts this much and spreads this thin
HOPELESS = -2.5  # a candidate this far below "it is not on my map" changes no decision, so it is not listed
SPENT = -1000.0
# Lengths, in the sheet's spacing.
FALLOFF = 0.45  # a candidate loses 1 for each such step from the pen
NEAR, NEXT_TO, WIDEST = 1.25, 0.75, 1.6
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
    value = np.int64(sheet.values[slot, index])
    blind, slip = listener.blind[slot], listener.slip[slot]
    if value > 0 and blind + slip > 0:
        draw = fraction(mix(listener.key, index * SLOTS + slot))
        if draw < blind:
            return HIDDEN
        if draw < blind + slip:
            return value + 1 if value == 1 or (draw < blind + slip / 2 and value < TOP[slot]) else value - 1
    return value


@helper
def agreement(seen: int, said: int, slot: int) -> float:
    return (seen != said) * (W_HIDDEN if seen == HIDDEN else W_CATEGORY if slot == CATEGORY else W_MISMATCH)


@helper
def fit(sheet: Record, listener: Record, index: int, node: Record) -> float:
    """How well a landmark has the attributes that a node gives it."""
    weight = 0.0
    for slot in range(SLOTS):
        if node.values[slot] > 0:
            weight += agreement(perceive(sheet, listener, index, slot), np.int64(node.values[slot]), slot)
    return weight


@helper
def fit_place(sheet: Record, listener: Record, index: int, node: Record) -> float:
    """The upper one has neighbours that fit the description as well as it does, and none of them is above it."""
    at, own, company, beaten, found = (
        sheet.at[index],
        fit(sheet, listener, index, node),
        -np.inf,
        -np.inf,
        sheet.found[0],
    )
    for k in range(gather(sheet, at, NEAR * sheet.spacing, index, found)):
        likeness = min(0.0, fit(sheet, listener, np.int64(found[k]), node) - own)
        company = max(company, likeness)
        beaten = max(beaten, likeness if dot(sheet.at[found[k]] - at, COMPASS[node.place]) > 0 else -np.inf)
    return W_MISMATCH * math.exp(beaten) + W_HIDDEN * (1 - math.exp(company))


@helper
def fit_context(sheet: Record, listener: Record, index: int, act: Record, head: int) -> float:
    """How well a landmark has the place and the neighbours that an act gives one of its heads."""
    weight = fit_place(sheet, listener, index, act.nodes[head]) if act.nodes[head].place else 0.0
    for node in range(act.count):
        if act.nodes[node].relation and act.nodes[node].parent == head:
            best, found = W_MISMATCH, sheet.found[0]
            for k in range(gather(sheet, sheet.at[index], NEXT_TO * sheet.spacing, index, found)):
                best = max(best, fit(sheet, listener, np.int64(found[k]), act.nodes[node]))
            weight += best
    return weight


@helper
def fit_travel(spacing: float, offset: complex, heading: complex) -> float:
    """How likely a leg with that heading, or with 0 for any, is to move the pen by `offset`.

    A very short move has little direction.
    """
    distance = length(offset)
    aside = (distance * square(heading) - dot(offset, heading)) / (distance + 2.0)
    return distance * (-1 / (FALLOFF * spacing)) - W_HEADING * aside


@helper
def allow_astray(travel: float, astray: float) -> float:
    """The likelier of two accounts: the leg starts at the pen, or the pen is astray and it starts somewhere near."""
    wandering = astray + W_SPREAD + TEMPER * travel
    return travel if travel > wandering else wandering


@helper
def passing_point(sheet: Record, index: int, side: int) -> complex:
    return sheet.at[index] + scaled(COMPASS[side], BERTH * sheet.radius)


@helper
def staleness(listener: Record, index: int) -> float:
    return W_PASSED * ((index == listener.passed.landmark) | (index == listener.passed.other))


@helper
def bound_all(sheet: Record, listener: Record, act: Record) -> None:
    """The most that each landmark could score as the first one named. These loops have no branches, for speed."""
    bounds, at, count, spacing, astray = sheet.bounds, sheet.at, np.uint64(sheet.count), sheet.spacing, listener.astray
    origin, heading, slack = listener.pen - scaled(COMPASS[act.side], BERTH * sheet.radius), COMPASS[act.heading], 0.0
    if act.side == BETWEEN:
        heading, slack = 0j, WIDEST / 2 / FALLOFF
    for i in range(count):
        bounds[i] = allow_astray(fit_travel(spacing, at[i] - origin, heading) + slack, astray)
    for slot in range(SLOTS):
        said, row = np.int64(act.nodes[0].values[slot]), sheet.values[slot]
        if said > 0 and listener.blind[slot] + listener.slip[slot] > 0:
            for j in range(sheet.count):
                bounds[j] += agreement(perceive(sheet, listener, j, slot), said, slot)
        elif said > 0:
            for i in range(count):
                bounds[i] += agreement(np.int64(row[i]), said, slot)
    for passed in (listener.passed.landmark, listener.passed.other):
        if passed != NOBODY:
            bounds[passed] += W_PASSED


@helper
def most_promising(sheet: Record) -> int:
    """The landmark with the highest bound. Packed with its index into an integer, a bound compares many at a time."""
    bounds, best = sheet.bounds, np.int32(-(2**31))
    for i in range(np.uint64(sheet.count)):
        bound = bounds[i] if bounds[i] > SPENT else SPENT
        best = max(best, np.int32(np.int32(bound * 1024) << np.int32(10) | np.int32(i)))
    return np.int64(best & 1023)


@helper
def consider(reading: Record, landmark: int, other: int, score: float) -> None:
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
def weigh_gaps(sheet: Record, listener: Record, act: Record, first: int, reading: Record) -> None:
    """The gaps beside one landmark. A gap is likelier if it is narrow and lies across the heading."""
    at, heading, found = sheet.at[first], COMPASS[act.heading], sheet.found[1]
    own = fit(sheet, listener, first, act.nodes[0]) + staleness(listener, first)
    own += fit_context(sheet, listener, first, act, np.int64(0))
    for k in range(gather(sheet, at, WIDEST * sheet.spacing, first, found)):
        second = np.int64(found[k])
        gap = sheet.at[second] - at
        travel = fit_travel(sheet.spacing, at + scaled(gap, 0.5) - listener.pen, heading)
        score = own + allow_astray(travel, listener.astray) + staleness(listener, second)
        score -= 2 * dot(unit(gap), heading) ** 2 + 1.5 * max(0.0, length(gap) / sheet.radius - 3.5)
        if score > reading.floor:
            score += fit(sheet, listener, second, act.nodes[1])
            consider(reading, first, second, score + fit_context(sheet, listener, second, act, np.int64(1)))


@helper
def resolve(sheet: Record, listener: Record, act: Record, reading: Record) -> None:
    """Rank the best `reading.keep` candidates for the landmark, or the pair, that an instruction passes.

    The search goes from the highest bound down, and ends when no landmark can beat the candidates in hand.
    """
    reading.count, reading.nothing = 0, W_NOTHING
    for k in range(act.count):
        reading.nothing += W_HIDDEN * (act.nodes[k].place > 0)
        for slot in range(CATEGORY + 1, SLOTS):
            reading.nothing += W_HIDDEN * (act.nodes[k].values[slot] > 0)
    reading.floor = reading.nothing + HOPELESS
    if act.count:
        bound_all(sheet, listener, act)
        for _ in range(sheet.count):
            i = most_promising(sheet)
            if sheet.bounds[i] <= reading.floor:
                break
            if act.side == BETWEEN:
                weigh_gaps(sheet, listener, act, i, reading)
            else:
                score = sheet.bounds[i] + fit_context(sheet, listener, i, act, np.int64(0))
                consider(reading, i, np.int64(NOBODY), score)
            sheet.bounds[i] = SPENT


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
