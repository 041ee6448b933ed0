"""The spaces of the three kinds of observation."""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory

from ..agents.protocol import PolicyAgent

SIDE = 256  # pixels
LETTERS = string.ascii_letters + string.digits + string.punctuation + " \n"


class Text(spaces.Text):
    """Gymnasium's text space, mended for its AsyncVectorEnv.

    That reads its workers' shared memory once, and expects a live view. For text it gets strings, which never change.
    """


@dataclass
class SharedTexts(Sequence):
    """The texts that are in shared memory now. A deep copy, which AsyncVectorEnv hands out, is a tuple of them."""

    read: Callable[[], Any]

    def __getitem__(self, index: Any) -> Any:
        return self.read()[index]

    def __len__(self) -> int:
        return len(self.read())

    def __deepcopy__(self, memo: dict) -> tuple[str, ...]:
        return self.read()


@read_from_shared_memory.register(Text)
def read_texts(space: Text, shared_memory: Any, n: int = 1) -> SharedTexts:
    return SharedTexts(partial(read_from_shared_memory.dispatch(spaces.Text), space, shared_memory, n))


def observation_space(observation: str, learner: PolicyAgent) -> spaces.Space:
    if observation == "pixels":
        return spaces.Box(0, 255, (SIDE, SIDE, 3), np.uint8)
    if observation == "text":
        return Text(4000, charset=LETTERS)
    return spaces.Box(0, 1, (len(learner.names),), np.float32)
