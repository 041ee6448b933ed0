"""The route that best fits what a dialogue says about landmarks."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..game.compiled import Array
from ..game.lexicon import IMAP, START, Value
from ..game.maps import Landmark
from ..game.transcript import Transcript
from .overhear import Evidence, discover_names, overhear


@dataclass(frozen=True)
class Priors:
    """Lengths are in units, on a page of 65 by 90. They were set on two of the HCRC corpus's routes."""

    berth: float = 6.5  # at which a route passes a landmark
    worth: float = 14.0  # the detour that each doubling of a landmark's mentions justifies
    disorder: float = 10.0  # the length that it takes to make up for swapping two landmarks
    stride: float = 16.0  # from one landmark to the next
    told: float = 1.0  # the weight of each bearing of an unseen landmark, against lying on the way
    inside: float = 0.6  # votes that it takes to pass on the inside of a right-angled turn
    stranger: float = 0.6  # how far to trust the place that was worked out for an unseen landmark


@dataclass
class Stop:
    name: Value
    at: complex
    time: float
    evidence: Evidence
    seen: bool = True


def unit(vector: complex) -> complex:
    return vector / (abs(vector) + 1e-9)


def time_of(evidence: Evidence) -> float:
    """Early among its mentions, as later ones are mostly looking back."""
    return float(np.quantile(evidence.named[:1] + [time for time, _ in evidence.visits] + evidence.named, 0.4))


def choose_stops(start: complex, options: list[Stop], priors: Priors) -> list[Stop]:
    """Trade a short line against keeping to the order of the talk, and against leaving out what was talked of."""

    def cost(stops: list[Stop]) -> float:
        length = sum(abs(b - a) for a, b in pairwise([start, *(stop.at for stop in stops)]))
        swapped = sum(a.time > b.time for i, a in enumerate(stops) for b in stops[i + 1 :])
        talk = [len(stop.evidence.named) + sum(weight for _, weight in stop.evidence.visits) for stop in stops]
        ending = priors.stride * bool(stops and stops[-1].time >= options[-1].time)
        return length + priors.disorder * swapped - priors.worth * np.log2(1 + np.array(talk)).sum() - ending

    best = options
    while True:
        changes = [best[:i] + best[i + 1 :] for i in range(len(best))]
        changes += [[*best[:i], best[i + 1], best[i], *best[i + 2 :]] for i in range(len(best) - 1)]
        better = min(changes, key=cost, default=best)
        if cost(better) >= cost(best):
            return best
        best = better


def place_unseen(stop: Stop, before: complex, after: complex | None, spots: dict[Value, complex], priors: Priors) -> complex:
    """The weighted mean of where each clue puts a landmark that is not on the follower's map."""
    evidence, clues = stop.evidence, []
    if after is not None:
        clues.append(((before + after) / 2, 1.0))
    if evidence.headings:
        clues.append((before + priors.stride * unit(sum(evidence.headings)), priors.told * min(1, abs(sum(evidence.headings)))))
    for other, bearing in evidence.bearings:
        clues += [(spots[other] + priors.stride * bearing, priors.told)] if other in spots else []
    total = sum(weight for _, weight in clues)
    return sum(at * weight for at, weight in clues) / total if total else before


def go_round(stop: Stop, before: complex, after: complex | None, priors: Priors) -> Array:
    """The arc by which to pass a landmark: on the side that was said, and otherwise on the outside of the turn."""
    arriving, votes = unit(stop.at - before), np.array(stop.evidence.sides or [0j])
    if after is None:
        return np.array([stop.at + priors.berth * unit(votes[-2:].sum())])
    turn, arcs = float(np.angle(unit(after - stop.at) / (arriving or 1))), []
    for hand in (1, -1):
        outside = hand * turn < 0
        arc = hand * 1j * arriving * np.exp(1j * turn * (np.linspace(0, 1, 5) if outside else np.array([0.5])))
        support = (arc[:, None].conj() * votes).real.max(axis=0).sum()
        arcs.append((support - priors.inside * abs(turn) / (np.pi / 2) * (not outside), arc))
    (best, arc), (rest, _) = sorted(arcs, key=lambda each: -each[0])
    return stop.at + priors.berth * np.tanh(2 * (best - rest)) * (1 if stop.seen else priors.stranger) * arc


def trace(
    dialogue: Transcript, size: complex, start: complex, landmarks: list[Landmark], priors: Priors | None = None
) -> list[tuple[float, Array]]:
    """The line as strokes, each with the number of the turn by which it had been asked for."""
    priors, scale = priors or Priors(), abs(size) / abs(65 + 90j)
    names = [each.attributes["category"] for each in landmarks]
    lexicon = IMAP.with_names(sorted(map(str, names)))
    lexicon = lexicon.with_names(discover_names(dialogue, lexicon))
    found, start = overhear(dialogue, lexicon), start / scale
    talked = sorted(((time_of(each), name) for name, each in found.items() if each.named and name != START), key=lambda each: each[0])
    options = [
        Stop(name, complex(*each.at) / scale, time, found[name])
        for time, name in talked
        for each, its_name in zip(landmarks, names, strict=True)
        if its_name == name
    ]
    stops = choose_stops(start, options[:60], priors)
    spots: dict[Value, complex] = {START: start} | {stop.name: stop.at for stop in (*options, *stops)}
    for time, name in talked:
        if name not in names and found[name].visits:
            i, stop = sum(each.time <= time for each in stops), Stop(name, 0j, time, found[name], seen=False)
            stop.at = place_unseen(stop, stops[i - 1].at if i else start, stops[i].at if i < len(stops) else None, spots, priors)
            stops.insert(i, stop)
            spots[name] = stop.at
    places: list[complex | None] = [*(stop.at for stop in stops), None]
    strokes = []
    for i, stop in enumerate(stops):
        arc = go_round(stop, stops[i - 1].at if i else start, places[i + 1], priors) * scale
        strokes.append((stop.time, arc.real.clip(1, size.real - 1) + 1j * arc.imag.clip(1, size.imag - 1)))
    return strokes
