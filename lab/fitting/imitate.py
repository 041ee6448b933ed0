"""A style that describes as one giver did."""

import numpy as np

from ...agents.reference.describe import WAYS
from ...agents.speakers.situation import WAY_COUNT, characterise
from ...agents.speakers.style import Style, facts_of
from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array
from ...game.errors import MapTaskError
from ..annotation.archive import Round, TooLittle
from ..annotation.mentions import mentions_of
from ..support.trees import grow
from .choices import choices_on, in_sequence

FEWEST = 10  # descriptions


@kernel
def characterise_all(choices: Array, codes: Array, sayable: Array) -> None:
    """For each way (a row): the characteristics when it came to be decided on, and whether it could be said."""
    for i in range(len(choices)):
        for way in range(WAY_COUNT):
            chosen = choices[i].situation.sayable[choices[i].ways & (1 << way) - 1]
            codes[way, i] = characterise(choices[i].situation, chosen)
            sayable[way, i] = choices[i].situation.sayable[chosen | 1 << way] >> way & 1


def decisions(choices: Array) -> tuple[Array, Array, Array]:
    """By way and choice: the characteristics, whether there was a decision to make, and whether it was said."""
    codes, sayable = np.zeros((WAY_COUNT, len(choices)), np.int64), np.zeros((WAY_COUNT, len(choices)), bool)
    characterise_all(choices, codes, sayable)
    return codes, sayable, choices["ways"] >> np.arange(WAY_COUNT)[:, None] & 1 > 0


def imitate(choices: Array) -> Style:
    choices = choices[choices["opens"] & choices["gives"]]
    if len(choices) < FEWEST:
        raise MapTaskError(f"a style needs at least {FEWEST} descriptions of landmarks, and there are {len(choices)}")
    trees = {
        way: grow(facts_of(codes[open_]), said[open_])
        for way, codes, open_, said in zip(WAYS, *decisions(choices), strict=True)
    }
    about = f"Fitted to {len(choices):,} recorded descriptions."
    return Style.model_validate({"format": "maptask-style/1", "about": about, "trees": trees})


def givers_choices(rounds: list[Round]) -> tuple[str, Array]:
    """Who gave in one player's records, and their choices. A person comes before their partner."""
    trials = [each for each in rounds if not each.practice]
    if not (own := [each for each in trials if each.role == "giver"] or trials):
        raise TooLittle("they have played only practice maps")
    return own[0].header.speaker, in_sequence(choices_on(each.played, mentions_of(each.played)) for each in own)
