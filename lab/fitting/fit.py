"""From a player's records to a ranking of the models."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...game.record import PlayedMap
from ..annotation.archive import Round, TooLittle
from ..annotation.mentions import Corrections, mentions_of
from .choices import choices_on, in_sequence
from .models import MODELS, Evidence
from .outcomes import Outcome, outcomes_on

FOLDS, FEWEST = 4, 20  # choices


@dataclass(frozen=True)
class Fit:
    """One model fitted to one player. Log likelihoods are in nats a choice."""

    model: str
    parameters: dict[str, Any]
    choices: int
    fitted: float
    held_out: float


def gather(maps: Iterable[tuple[PlayedMap, bool, Corrections]]) -> Evidence:
    """Collect a player's choices from maps, each of which comes with whether they gave on it."""
    choices, outcomes = [], []
    for played, gives, corrections in maps:
        choices.append(rows := choices_on(played, mentions_of(played, corrections)))
        rows["gives"] = gives
        outcomes.append(outcomes_on(played.pair, rows) if gives else Outcome.zeros(len(rows)))
    return Evidence(in_sequence(choices), np.concatenate(outcomes))


def rank(evidence: Evidence, models: Sequence[str] = tuple(MODELS)) -> list[Fit]:
    """Fit the models, best first on choices held out: each quarter, in order, is predicted from a fit to the rest.

    A learner still hears every reply, as the player did.
    """
    open_, fits = evidence.open, []
    if open_.sum() < FEWEST:
        raise TooLittle(f"a fit needs {FEWEST} first descriptions of landmarks, and there are {open_.sum()}")
    folds = (open_.cumsum() - 1) * FOLDS // open_.sum()
    for name in models:
        parameters, chances = MODELS[name](evidence, open_)
        (lapse, fitted), held_out = evidence.best_lapse(chances, open_), 0.0
        for test in (open_ & (folds == fold) for fold in range(FOLDS)):
            _, chances = MODELS[name](evidence, open_ & ~test)
            held_out += evidence.logs(chances, evidence.best_lapse(chances, open_ & ~test)[0]) @ test
        count = int(open_.sum())
        fits.append(Fit(name, parameters | {"lapse": lapse}, count, fitted / count, float(held_out) / count))
    return sorted(fits, key=lambda each: -each.held_out)


def fit_player(rounds: list[Round], models: Sequence[str]) -> list[Fit]:
    """Rank the models for one player, leaving out practice maps."""
    maps = [(each.played, each.role == "giver", each.corrections) for each in rounds if not each.practice]
    if not any(gives for _, gives, _ in maps):
        raise TooLittle("they gave no directions, outside practice")
    return rank(gather(maps), models)
