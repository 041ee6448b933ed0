"""Dale and Viethen (2009): which attributes people mention in GRE3D3, by a decision tree for each."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold

from ...agents.speakers.style import chances, rules
from ...game.arrays.structs import Array
from ...game.errors import MapTaskError
from ..corpora.habits import Habits
from ..corpora.referents import RELATION, Described, read_label
from ..corpora.trials import read_trials
from ..support.estimate import Estimate
from ..support.plots import encode, panels
from ..support.progress import Progress, silent
from ..support.trees import classifier, grow
from .published import PUBLISHED, Report, Table

RUNS, FEWEST, FOLDS, PAPER = 3, 1, 10, PUBLISHED["gre3d3"]
LABELS = list(PAPER["names"])
MODELS = {"baseline": "baseline", "scene": "scene", "speaker": "scene and speaker", "shared": "shared across speakers"}
RATES = np.arange(1, 10) / 10


def as_in_paper(trials: list[Described]) -> list[Described]:
    """The trials as the paper used them: without places in the scene, or descriptions that need one."""
    kept = []
    for trial in trials:
        labels = [label for label in trial.mentioned if read_label(label)[1] != "place"]
        if labels == trial.mentioned or trial.ruled_out(labels).any(axis=1).all():
            kept.append(trial.model_copy(update={"mentioned": labels}))
    return kept


def speakers_habits(speakers: Array, said: Array, known: Array) -> dict[str, Array]:
    """How often each trial's speaker has each label in their other `known` descriptions."""
    others = (speakers[:, None] == speakers) & known & ~np.eye(len(speakers), dtype=bool)
    rates = (others @ said.astype(float) + said[known].mean(axis=0)) / (others.sum(axis=1, keepdims=True) + 1)
    return {
        f"speaker's rate of {label} is over {least}": rates[:, i] > least
        for i, label in enumerate(LABELS)
        for least in RATES
    }


def with_relation(facts: dict[str, Array], label: str, said: Array) -> dict[str, Array]:
    """The facts for a label's rule. As in the paper, one about the landmark knows if there is a relation."""
    return facts | ({"a relation is used": said[:, LABELS.index(RELATION)]} if read_label(label)[0] else {})


def shared_guesses(model: Habits, trial: Described) -> tuple[list[bool], Array]:
    """The shared model's prediction for each label, and its likeliest pattern."""
    likely, columns = model.chances(trial), [model.labels.index(label) for label in LABELS]
    sets = model.sets[:, columns]
    given = likely * (sets[:, LABELS.index(RELATION)] == (RELATION in trial.mentioned))
    weights = [given if read_label(label)[0] else likely for label in LABELS]
    return [each @ column > each.sum() / 2 for each, column in zip(weights, sets.T, strict=True)], sets[likely.argmax()]


def cross_validate(trials: list[Described], scene: dict[str, Array], said: Array, seed: int) -> dict[str, Array]:
    """For each model, whether it gets each label of each trial right, and then the whole pattern."""
    speakers, patterns = np.array([str(trial.who) for trial in trials]), said @ (1 << np.arange(len(LABELS)))
    right: dict[str, Array] = defaultdict(lambda: np.zeros((len(trials), len(LABELS) + 1)))
    for known, test in KFold(FOLDS, shuffle=True, random_state=seed % 2**32).split(said):
        habits = speakers_habits(speakers, said, np.isin(np.arange(len(trials)), known))
        constant = {"any scene": np.ones(len(trials), bool)}
        for model, facts in (("baseline", constant), ("scene", scene), ("speaker", scene | habits)):
            for i, label in enumerate(LABELS):
                own = facts if model == "baseline" else with_relation(facts, label, said)
                tree = grow({name: each[known] for name, each in own.items()}, said[known, i])
                right[model][test, i] = (chances(tree, own)[test] > 0.5) == said[test, i]
            whole = classifier({name: each[known] for name, each in facts.items()}, patterns[known], 8)
            right[model][test, -1] = whole.predict(np.column_stack([*facts.values()])[test]) == patterns[test]
        shared = Habits([trials[i] for i in known])
        for i in test:
            labels, pattern = shared_guesses(shared, trials[i])
            right["shared"][i] = [*(labels == said[i]), (pattern == said[i]).all()]
    return right


def reproduce(runs: int, seed: int, progress: Progress = silent, *, data: Path) -> Report:
    trials = as_in_paper(read_trials(data, Described))
    said = np.array([[label in trial.mentioned for label in LABELS] for trial in trials])
    if len(trials) < FOLDS or said.sum(axis=0).min() < FOLDS:
        raise MapTaskError(f"{data}: not GRE3D3, where each of {', '.join(LABELS)} is mentioned many times")
    found = [trial.characteristics() for trial in trials]
    scene = {
        name: np.array([each.get(name, False) for each in found]) for name in sorted(set().union(*found), reverse=True)
    }
    right: dict[str, Array] = dict.fromkeys(MODELS, np.zeros(1))
    for run in range(runs):
        right = {
            model: right[model] + each / runs for model, each in cross_validate(trials, scene, said, seed + run).items()
        }
        progress(1)
    speakers, gains = np.array([str(trial.who) for trial in trials]), [Estimate() for _ in range(len(LABELS) + 1)]
    for who in np.unique(speakers):
        for gain, each in zip(gains, (right["shared"] - right["speaker"])[speakers == who].mean(axis=0), strict=True):
            gain.add(np.array([100 * each]))
    rows = [*LABELS, "pattern"]
    trees = {label: grow(with_relation(scene, label, said), said[:, i], True) for i, label in enumerate(LABELS)}
    return {
        "descriptions": len(trials),
        "runs": runs,
        "accuracy": {
            model: dict(zip(rows, (100 * each.mean(axis=0)).tolist(), strict=True)) for model, each in right.items()
        },
        "gain_from_sharing": {
            row: {"mean": each.mean, "margin": each.margin} for row, each in zip(rows, gains, strict=True)
        },
        "rules": {label: [words for words, chance in rules(tree) if chance > 0.5] for label, tree in trees.items()},
        "published": PAPER["accuracy"],
    }


def tables(report: Report) -> list[Table]:
    rows: list[tuple[str, ...]] = []
    for label, name in (PAPER["names"] | {"pattern": "whole pattern"}).items():
        ours, gain = [report["accuracy"][model][label] for model in MODELS], report["gain_from_sharing"][label]
        theirs = [PAPER["accuracy"].get(model, {}).get(label) for model in MODELS]
        cells = [f"{one:.1f}" + (f" ({other})" if other else "") for one, other in zip(ours, theirs, strict=True)]
        rows.append((name, *cells, f"{gain['mean']:+.1f} ± {gain['margin'] or 0:.1f}"))
    note = (
        "The paper's figures are in brackets. Ours are CART trees, where it has J48, and they know a speaker by their "
        "habits in other descriptions, not by name. As in its rules, the landmark's rows know whether there is a "
        "relation. ± is half a 95% interval over speakers."
    )
    title = f"Percent right, over {report['descriptions']} descriptions and {report['runs']} runs of {FOLDS} folds"
    found: list[tuple[str, ...]] = [
        (name, PAPER["rules"][label], "\n".join(report["rules"][label]) or "never")
        for label, name in PAPER["names"].items()
    ]
    return [
        (title, ("", *MODELS.values(), "gain from sharing"), rows, note),
        (
            "When to mention it, from the scene alone",
            ("", "the paper", "ours"),
            found,
            "tg: target, lm: landmark, dr: distractor.",
        ),
    ]


def plot(report: Report, suffix: str) -> bytes:
    figure, [axes] = panels(1, 1, 8)
    rows = PAPER["names"] | {"pattern": "whole pattern"}
    for k, (model, name) in enumerate(MODELS.items()):
        places = np.arange(len(rows)) + (k - 1.5) / 5
        axes.bar(places, [report["accuracy"][model][row] for row in rows], 0.19, label=name)
        theirs = [PAPER["accuracy"].get(model, {}).get(row, np.nan) for row in rows]
        axes.plot(places, theirs, "k_", ms=13, mew=2, label="the paper" * (k == 0))
    axes.set_xticks(range(len(rows)), rows.values())
    axes.set(ylabel="percent right", ylim=(0, 100))
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    return encode(figure, suffix)
