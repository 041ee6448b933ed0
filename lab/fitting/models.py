"""Fitting each model by maximum likelihood, and scoring it on maps that it was not fitted on.

Every model has a `lapse`: the share of choices that are made at random among the sets of features that could be said.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import minimize

from ...agents.reference.describe import WAYS
from ...agents.speakers.guhe import Guhe
from ...agents.speakers.human_model import HumanModel
from ...agents.speakers.style import chances as leaf_chances
from ...agents.speakers.style import facts_of
from ...agents.speakers.utility import Utility
from ...game.arrays.structs import Array
from . import likelihoods
from .imitate import decisions, imitate
from .outcomes import ORDERS

LAPSES = np.geomspace(0.005, 1, 24)
type Fitted = tuple[dict[str, Any], Array]  # parameters, and the chance of each choice before any lapse


@dataclass
class Evidence:
    """All that one player said and heard."""

    choices: Array
    outcomes: Array

    @cached_property
    def open(self) -> Array:
        """The choices that are to be explained."""
        return self.choices["opens"] & self.choices["gives"]

    @cached_property
    def at_random(self) -> Array:
        return 1 / np.array([len(set(row)) for row in self.choices["situation"]["sayable"].tolist()])

    def logs(self, chances: Array, lapse: float | Array) -> Array:
        return np.log((1 - lapse) * chances + lapse * self.at_random)

    def best_lapse(self, chances: Array, used: Array) -> tuple[float, float]:
        """The lapse rate that best fits the `used` choices, and the log likelihood with it."""
        totals = self.logs(chances, LAPSES[:, None]) @ used
        return float(LAPSES[totals.argmax()]), float(totals.max())


@dataclass(frozen=True)
class Adaptive:
    """A speaker whose `kernel` takes the parameters in `bounds`, and then each of its `variants` of the rest."""

    speaker: Any
    kernel: Callable[..., None]
    bounds: dict[str, tuple[float, float]]
    variants: list[dict[str, Any]] = field(default_factory=lambda: [{}])

    def __call__(self, evidence: Evidence, used: Array) -> Fitted:
        works, (low, high) = likelihoods.Workspace.zeros(1), np.transpose([*self.bounds.values()])

        def chances(shares: Array, variant: dict[str, Any]) -> Array:
            found, values = np.zeros(len(used)), np.append(low + shares[:-1] * (high - low), [*variant.values()])
            self.kernel(evidence.choices, evidence.outcomes, values, works, found)
            return found

        def loss(shares: Array, variant: dict[str, Any]) -> float:
            return -evidence.logs(chances(shares, variant), shares[-1]) @ used

        start = np.append(([getattr(self.speaker, name) for name in self.bounds] - low) / (high - low), 0.2)
        limits = [(0.0, 1.0)] * len(low) + [(LAPSES[0], 1.0)]
        tries = [minimize(loss, start, (each,), "L-BFGS-B", bounds=limits, options=SEARCH) for each in self.variants]
        best, variant = min(zip(tries, self.variants, strict=True), key=lambda each: each[0].fun)
        values = dict(zip(self.bounds, (low + best.x[:-1] * (high - low)).tolist(), strict=True))
        if "heard" in values and evidence.choices["gives"][: np.flatnonzero(used)[-1]].all():
            values["heard"] = None  # they had heard nothing by then
        return values | variant, chances(best.x, variant)


SEARCH = {"ftol": 1e-4, "maxiter": 30, "eps": 1e-5}


def incremental(evidence: Evidence, used: Array) -> Fitted:
    right = evidence.outcomes["incremental"] == evidence.choices["ways"][:, None, None]
    order, eager = np.unravel_index(right[used].sum(axis=0).argmax(), right.shape[1:])
    return {"order": "+".join(list(WAYS)[way] for way in ORDERS[order]), "eager": bool(eager)}, right[:, order, eager]


def one_by_one(evidence: Evidence, chances: Array) -> Array:
    """The chance of each choice, from that of saying each way (a row)."""
    _, sayable, said = decisions(evidence.choices)
    return np.where(sayable, np.where(said, chances, 1 - chances), 1).prod(axis=0)


def coins(evidence: Evidence, used: Array) -> Fitted:
    """The baseline: each way at a fixed rate, whatever the scene and the replies."""
    _, sayable, said = decisions(evidence.choices)
    rates = ((said & sayable) @ used.astype(float) + 0.5) / (sayable @ used.astype(float) + 1)
    return dict(zip(WAYS, rates.tolist(), strict=True)), one_by_one(evidence, rates[:, None])


def heuristic(evidence: Evidence, used: Array) -> Fitted:
    trees, (codes, _, _) = imitate(evidence.choices[used]).trees.values(), decisions(evidence.choices)
    return {}, one_by_one(
        evidence, np.array([leaf_chances(*each) for each in zip(trees, map(facts_of, codes), strict=True)])
    )


SHARE, UTILITY = (0.0, 1.0), (-0.2, 1.4)
ADAPTIVE = {
    "participant": Adaptive(
        HumanModel(),
        likelihoods.participant,
        {"threshold": (0.0, 2.0), "noise": (0.02, 1.0), "fast": SHARE, "slow": (0.0, 0.5), "heard": (0.0, 0.5)},
    ),
    "utility": Adaptive(
        Utility(),
        likelihoods.utility,
        {"rate": SHARE, "remark_rate": SHARE, "noise": (0.02, 0.6), "floor": SHARE} | dict.fromkeys(WAYS, UTILITY),
    ),
    # Only the ratios of its reward, noise and head start matter, so the reward is held.
    "guhe": Adaptive(
        Guhe(),
        likelihoods.guhe,
        {"rate": SHARE, "noise": (0.1, 6.0), "colour": (-6.0, 6.0)},
        [{"reward": Guhe().reward, "overspecify": each} for each in (False, True)],
    ),
}
MODELS: dict[str, Callable[[Evidence, Array], Fitted]] = {
    **ADAPTIVE,
    "incremental": incremental,
    "heuristic": heuristic,
    "coins": coins,
}
