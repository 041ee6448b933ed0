"""Random streams, keyed by seed, episode, map and purpose, so that no result depends on batch or thread."""

import math

import numpy as np

from .jit import as_int, helper, kernel
from .structs import Struct


class Stream(Struct):
    state: np.uint64


WORLD, MAP, GIVER, FOLLOWER, WORDING = range(5)  # purposes

GOLDEN, MIX_1, MIX_2 = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@helper
def mix(key: np.uint64, salt: int) -> np.uint64:
    """A new key from an old one: the output function of SplitMix64."""
    z = key + GOLDEN * np.uint64(salt + 1)
    z = (z ^ (z >> np.uint64(30))) * MIX_1
    z = (z ^ (z >> np.uint64(27))) * MIX_2
    return z ^ (z >> np.uint64(31))


@kernel
def stream_key(seed: int, episode: int, map_index: int, purpose: int) -> np.uint64:
    return mix(mix(mix(mix(GOLDEN, seed), episode), map_index), purpose)


@helper
def fraction(key: np.uint64) -> float:
    """The number in [0, 1) that a key stands for."""
    return float(as_int(key >> np.uint64(11))) * 2.0**-53


@helper
def uniform(stream: Stream) -> float:
    stream.state += GOLDEN
    return fraction(mix(stream.state, 0))


@helper
def between(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * uniform(stream)


@helper
def below(stream: Stream, count: int) -> int:
    return int(uniform(stream) * count)


@helper
def logistic(stream: Stream, scale: float) -> float:
    p = between(stream, 1e-12, 1 - 1e-12)
    return scale * math.log(p / (1 - p))


@helper
def jitter(stream: Stream, reach: float) -> complex:
    """A point in the square that extends `reach` each way from the origin."""
    return complex(between(stream, -reach, reach), between(stream, -reach, reach))
