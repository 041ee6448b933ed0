"""Kinds of partner, as settings of the one simulated follower."""

from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field
from pydantic.dataclasses import dataclass

from ...game.arrays.jit import helper, kernel
from ...game.arrays.rng import fraction, mix
from ...game.arrays.structs import Array
from ...game.errors import unknown
from ...game.lexicon import SLOTS
from ..protocol import FollowerWrapper, Memory
from .simulated import Mind, SimulatedFollower

PARTNERS = {
    "standard": SimulatedFollower(),
    "colour-blind": SimulatedFollower(colour_blind=1.0),
    "miscounting": SimulatedFollower(miscounts=0.4),
    "hasty": SimulatedFollower(margin=-1.0, remarks=0.15, mishears=0.0, wobble=0.6),
    "careful": SimulatedFollower(margin=3.0, mishears=0.03, wobble=0.15),
}


@helper
def pick(pool: Array, key: np.uint64, salt: int) -> Mind:
    return pool[int(fraction(mix(key, salt)) * len(pool))]


@kernel
def draw_traits(views: Array, minds: Array, pool: Array) -> None:
    for i in range(len(views)):
        if views[i].turn == 0 and views[i].map == 0:
            key, resolver, traits = minds[i].resolver.key, minds[i].resolver, minds[i].traits
            for slot in range(SLOTS):
                source = pick(pool, key, -1 - slot).resolver
                resolver.blind[slot], resolver.slip[slot] = source.blind[slot], source.slip[slot]
            one, other, share = pick(pool, key, -20).traits, pick(pool, key, -21).traits, fraction(mix(key, -22))
            traits.margin = one.margin + share * (other.margin - one.margin)
            traits.remarks = one.remarks + share * (other.remarks - one.remarks)
            traits.mishears = one.mishears + share * (other.mishears - one.mishears)
            traits.wobble = one.wobble + share * (other.wobble - one.wobble)


@dataclass(frozen=True)
class Mixed(FollowerWrapper):
    """A new partner each episode: it has each sense from one of the kinds `of`, and a manner between two of them."""

    follower = PARTNERS["standard"]

    of: Annotated[tuple[str, ...], Field(min_length=1)] = tuple(PARTNERS)

    def __post_init__(self) -> None:
        for name in set(self.of) - set(PARTNERS):
            raise unknown("kind of partner", name, PARTNERS)

    @cached_property
    def pool(self) -> Array:
        return np.concatenate([PARTNERS[name].memory(1)["minds"] for name in self.of])

    def begin(self, views: Array, memory: Memory) -> None:
        super().begin(views, memory)
        draw_traits(views, memory["minds"], self.pool)
