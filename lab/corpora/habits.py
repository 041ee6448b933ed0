"""Which attributes a person would mention: one model for all speakers, which reads each one's habits from their past.

It is a conditional logit over whole sets of labels. A set scores for its labels and their pairs, for how each suits the
scene, for how well it singles the target out, and for how like the speaker's other descriptions it is. The last is
where speakers share strength: how far a habit carries over is learned from them all.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, product

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.feature_extraction import DictVectorizer

from ...game.arrays.structs import Array
from ...game.errors import MapTaskError
from .referents import Described, Referent, dice, is_look, read_label

MOST_LABELS, FEW_LABELS, MOST_SETS = 32, 7, 256  # up to a few labels, every set is a candidate; else the commonest are
REMEMBERED = 50  # of a speaker's descriptions
# Chosen on TUNA. The inverse variance of the prior on each kind of weight: the scene's, a habit's, a pair's and a whole
# set's. Then how much more freely the weights on the condition, and on yes-or-no facts, may move.
PRECISIONS, CONDITION, FACT = (8.0, 2.0, 1.0, 0.5), 3.0, 2.0
STRANGER = 0.4  # the share of the fit that is for speakers who have never been seen
SIMILAR = 4.0  # the squared distance over which a description carries over to another scene
EXPECTED = np.array([2.0, 0, -0.5, 0, 2.0, 0, 0, 0])  # before any data: be clear, be brief, and be like yourself


class Habits:
    def __init__(self, trials: Sequence[Described]) -> None:
        spellings = {read_label(label): label for trial in reversed(trials) for label in trial.mentioned}
        self.labels = sorted(spellings.values())  # each as it is first spelled
        if not 1 <= len(self.labels) <= MOST_LABELS:
            raise MapTaskError(f"`mentioned` has {len(self.labels)} different labels: it takes 1 to {MOST_LABELS}")
        said = [{spellings[read_label(label)] for label in trial.mentioned} for trial in trials]
        self.said = np.array([[label in each for label in self.labels] for each in said], float)
        self.sets, counts = np.unique(self.said, axis=0, return_counts=True)
        self.sets = self.sets[np.argsort(-counts, kind="stable")[:MOST_SETS]]
        if len(self.labels) <= FEW_LABELS:
            self.sets = np.array(list(product((0.0, 1.0), repeat=len(self.labels))))[1:]
        self.pairs = (self.sets[:, :, None] * self.sets[:, None])[:, *np.triu_indices(len(self.labels))]
        scenes = [self.scene(trial) for trial in trials]
        self.encoder, self.past = DictVectorizer(sparse=False), defaultdict[str | None, list[int]](list)
        self.scenes, self.usual = self.encoder.fit_transform(scenes), self.said.mean(axis=0)
        for i, trial in enumerate(trials):
            self.past[trial.who] += [i] * (trial.who is not None)
        self.fit(trials)

    def scene(self, trial: Referent) -> dict[str, float]:
        """A trial's features: how much each label rules out, whether another could stand in for it, and so on."""
        ruled_out = trial.ruled_out(self.labels)
        looks = ruled_out & [is_look(label) for label in self.labels]
        needed, shares = looks[looks.sum(axis=1) == 1].any(axis=0), ruled_out.sum(axis=0) / max(1, len(ruled_out))
        found = {f"{label} rules out": share for label, share in zip(self.labels, shares.tolist(), strict=True)}
        found |= {f"{label} is needed": FACT for label in compress(self.labels, needed)}
        found |= {name: FACT for name, holds in trial.characteristics().items() if holds and trial.relation}
        return found | {f"condition {trial.condition}": CONDITION}

    def terms(self, trial: Referent, scene: Array, past: list[int]) -> tuple[Array, Array]:
        """What the weights multiply: a row for the speaker, and a row for each set."""
        ruled_out, said = trial.ruled_out(self.labels).astype(float), self.said[past]
        hits, likeness = self.sets @ ruled_out.T, dice(self.sets, said)
        left, near = (hits == 0).sum(axis=1), np.exp(-((self.scenes[past] - scene) ** 2).sum(axis=1) / SIMILAR)
        habits = (said - self.usual).sum(axis=0) / (len(said) + 1)
        whole = [
            left == 0,
            np.log1p(left),
            (self.sets * ((hits == 1) @ ruled_out == 0)).sum(axis=1),  # labels that could be left out
            self.sets @ [trial.value(label) is None for label in self.labels],
            3 * likeness.sum(axis=1) / (len(said) + 1),
            np.log1p((likeness == 1).sum(axis=1)),
            3 * likeness @ near / (near.sum() + 1),
            3 * self.sets @ habits,
        ]
        return habits, np.column_stack(whole)

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.scenes.shape[1] * len(self.labels), len(self.labels) ** 2, self.pairs.shape[1], len(EXPECTED)

    def scores(self, weights: Array, scenes: Array, habits: Array, wholes: Array) -> Array:
        scene, habit, pair, whole = np.split(weights, np.cumsum(self.sizes[:-1]))
        by_label = scenes @ scene.reshape(-1, len(self.labels)) + habits @ habit.reshape(-1, len(self.labels))
        return by_label @ self.sets.T + self.pairs @ pair + wholes @ (whole + EXPECTED)

    def fit(self, trials: Sequence[Described]) -> None:
        """Fit the weights, predicting each description from the speaker's others, and again as from a stranger."""
        pasts = [[j for j in self.past[each.who][-REMEMBERED:] if j != i] for i, each in enumerate(trials)]
        scenes = np.tile(self.scenes, (2, 1))
        rows = map(self.terms, [*trials, *trials], scenes, pasts + [[]] * len(trials), strict=True)
        habits, wholes = map(np.array, zip(*rows, strict=True))
        truth = np.eye(len(self.sets))[np.tile(dice(self.said, self.sets).argmax(axis=1), 2)]
        stakes, precision = np.repeat([1 - STRANGER, STRANGER], len(trials)), np.repeat(PRECISIONS, self.sizes)

        def loss(weights: Array) -> tuple[float, Array]:
            logs = log_softmax(self.scores(weights, scenes, habits, wholes), axis=1)
            errors = stakes[:, None] * (np.exp(logs) - truth)
            by_label = errors @ self.sets
            parts = scenes.T @ by_label, habits.T @ by_label, errors.sum(axis=0) @ self.pairs
            slope = np.concatenate([*parts, np.einsum("ns,nsf->f", errors, wholes)], axis=None)
            return precision @ weights**2 / 2 - stakes @ (logs * truth).sum(axis=1), slope + precision * weights

        self.weights = minimize(loss, np.zeros(len(precision)), jac=True, method="L-BFGS-B", tol=1e-6).x

    def chances(self, trial: Referent) -> Array:
        """The chance that the speaker would say each of `sets`."""
        [scene] = self.encoder.transform([self.scene(trial)])
        return softmax(self.scores(self.weights, scene, *self.terms(trial, scene, self.past[trial.who][-REMEMBERED:])))

    def describe(self, trial: Referent) -> list[str]:
        """The labels that are expected to agree best with what the speaker would say."""
        best = self.sets[(dice(self.sets, self.sets) @ self.chances(trial)).argmax()]
        return [label for label, said in zip(self.labels, best, strict=True) if said and trial.value(label) is not None]
