"""What the overhearer expects of routes and of talk about them, and how well a place fits a mention."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....game.arrays.structs import Array
from .sightings import Manner
from .walk import CELLS, SIZE


@dataclass(frozen=True)
class Priors:
    """The overhearer's parameters, set by benchmarks/fit_follow.py on two HCRC routes. Lengths are in units."""

    moves: float = 0.35  # the odds that a heading is a new move
    arrives: float = 1.7  # and one for a landmark
    drifts: float = 0.74  # and of an unspoken move towards a new landmark
    stride: float = 8.7  # the length of a move
    drift: float = 8.8
    pace: float = 0.35  # the fewer the clues, the longer each move, to this power
    busy: float = 0.69  # and the likelier
    trust: float = 0.11  # and the more each landmark counts
    aim: float = 2.9  # how closely a move keeps to its heading
    agrees: float = 1.5  # and the pen's direction to one that is only repeated
    smooth: float = 2.2  # how little the pen turns
    solid: float = 0.3  # how strongly it keeps off landmarks
    berth: float = 4.3  # at which a route passes a landmark
    beside: float = 7.8  # the spread of the pen round that place
    beyond: float = 7.9  # and away from the landmark, on a named side
    around: float = 9.9  # and round a landmark that is only talked of
    along: float = 0.56  # how strongly it runs along the side that it passes
    stray: float = 0.033  # how likely a mention is from far away, against from beside it
    echo: float = 0.58  # the weight of what the follower says
    talk: float = 0.67  # and of a landmark that is only talked of
    fatigue: float = 0.083  # how much less each further mention of a landmark counts
    edge: float = 10.0  # the spread round a part of the page that is named
    room: float = 11.0  # that a landmark keeps from the others
    crowd: float = 1.8  # and how strongly
    hint: float = 0.15  # the weight, in placing it, of where the pen seemed to be
    told: float = 1.0  # and of a stated bearing
    apart: float = 7.4  # how far it is from one that it is said to be by
    alias: float = 3.8  # the odds that it is one of the follower's, named soon after, under another name
    shun: float = 0.86  # how readily the pen steps beside its own line
    blur: float = 2.5  # points of the line over which the grid's kinks are smoothed
    bold: float = 0.41  # how far bends are pushed back out, as even a consensus cuts corners
    broad: float = 11.0  # points over which a bend is measured
    twin: float = 0.089  # a landmark that fits this badly is as likely as not to have a twin on the giver's map


def from_edge(corner: complex) -> Array:
    """How far each cell is from that edge or corner of the page, margins aside."""
    x, y, offsets = np.sign(corner.real), np.sign(corner.imag), CELLS - SIZE / 2
    return np.hypot(x * (SIZE.real / 2 - 7 - x * offsets.real), y * (SIZE.imag / 2 - 7 - y * offsets.imag))


def bell(distances: Array, spread: float | Array) -> Array:
    return np.exp(np.maximum(-0.5 * (distances / spread) ** 2, -30))


def closeness(offsets: Array, manner: Manner, side: complex, priors: Priors) -> Array:
    """How well the pen fits a mention, from 0 to 1, at those offsets from the landmark."""
    if manner == "level":
        lined = bell(offsets.imag - priors.berth * side.imag, priors.beside) + 0.5 * bell(offsets.real, priors.beside)
        return np.minimum(1, lined) * bell(np.abs(offsets), 3 * priors.beyond)
    if side:
        past = offsets / side - priors.berth
        spread = np.where(past.real > 0, priors.beyond, priors.beside / 2)
        return bell(past.real, spread) * bell(past.imag, priors.beside)
    return bell(np.abs(offsets) - priors.berth, priors.around if manner == "named" else priors.beside)


@lru_cache(maxsize=64)
def closeness_table(manner: Manner, side: complex, priors: Priors) -> Array:
    """`closeness` for a landmark in each cell (a row) and the pen in each cell (a column)."""
    return closeness((CELLS - CELLS[:, None]).astype(np.complex64), manner, side, priors).astype(np.float32)
