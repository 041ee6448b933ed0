"""Learning what a species is from the giver's descriptions, in the world `wildlife`.

What the follower makes of each bird, after each number of descriptions, is the trained interpreter's verdict, which
ships as a table.
"""

import math

import numpy as np
from safetensors.numpy import load_file

from ...game.arrays.jit import helper
from ...game.arrays.structs import Array
from ...game.arrays.turns import PackedAct
from ...game.arrays.views import NOBODY, Sheet
from ...game.lexicon import FIRST_BIRD, KIND
from ...game.wildlife.guide import FOLDER, PARTS

# By species, descriptions heard and look: the log chance that the bird is of that species.
RECOGNITION = load_file(FOLDER / "recognition.safetensors")["recognition"].astype(np.float32)
SURE = math.log(0.75)


@helper
def verdict(sheet: Sheet, taught: Array, kind: int, index: int) -> float:
    return RECOGNITION[kind - FIRST_BIRD, taught[kind - FIRST_BIRD] - 1, sheet.looks[index] - 1]


@helper
def recognise(sheet: Sheet, taught: Array, kind: int, least: float, hidden: float, weights: Array) -> None:
    """Replace each bird's weight for a `hidden` name with how well it fits what has been taught of the species."""
    for i in range(sheet.count if taught[kind - FIRST_BIRD] else 0):
        if sheet.looks[i]:
            weights[i] += max(least, verdict(sheet, taught, kind, i)) - hidden


@helper
def unknown_species(act: PackedAct, taught: Array) -> int:
    """A species in the instruction that it has never had described, or 0."""
    for i in range(act.count):
        kind = act.nodes[i].values[KIND]
        if kind >= FIRST_BIRD and not taught[kind - FIRST_BIRD]:
            return kind
    return 0


@helper
def doubtful_species(sheet: Sheet, act: PackedAct, taught: Array, best: int) -> int:
    """The species that the instruction is about, if more could be said of it and the best candidate may not be one."""
    kind = act.nodes[0].values[KIND] if act.count else 0
    if kind < FIRST_BIRD or taught[kind - FIRST_BIRD] >= PARTS:
        return 0
    return 0 if best != NOBODY and (not sheet.looks[best] or verdict(sheet, taught, kind, best) > SURE) else kind
