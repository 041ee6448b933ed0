from collections import Counter

import numpy as np
import pytest

from maptask.agents.registry import make_speaker
from maptask.game.settings import Settings
from maptask.lab.fitting import likelihoods
from maptask.lab.fitting.fit import gather, rank
from maptask.lab.fitting.models import ADAPTIVE
from maptask.lab.play.session import Session
from maptask.lab.simulate import play_recorded


def evidence(speaker, maps=4, seed=0):
    session = Session(speaker, "standard", Settings(maps=maps), seed)
    play_recorded(session)
    return gather((played, True, {}) for played in session.episode.maps)


@pytest.mark.parametrize("speaker", ["utility,noise=0.15", "participant", "guhe"])
def test_a_likelihood_is_that_of_the_speaker_itself(speaker):
    """Over all the sets that it could say, chances sum to 1; and each set is said as often as they predict."""
    found, agent, learner = evidence(speaker, 8), make_speaker(speaker), ADAPTIVE[speaker.split(",")[0]]
    values = np.array([getattr(agent, name) for name in (*learner.bounds, *learner.variants[0])], float)
    said, expected = Counter(found.choices["ways"][found.open].tolist()), np.zeros((16, len(found.choices)))
    for ways, row in enumerate(expected):
        for i in np.flatnonzero(found.open):
            choices = found.choices[: i + 1].copy()
            choices["ways"][i], choices["opens"][:i] = ways, False
            learner.kernel(choices, found.outcomes, values, likelihoods.Workspace.zeros(1), chances := np.zeros(i + 1))
            row[i] = chances[i]
    assert expected.sum(axis=0)[found.open] == pytest.approx(1)
    assert all(abs(said[ways] - row.sum()) <= 4 * np.sqrt(row @ (1 - row)) + 2 for ways, row in enumerate(expected))


@pytest.mark.parametrize(
    ("speaker", "model"),
    [("utility", "utility"), ("participant", "participant"), ("guhe", "guhe"), ("terse", "heuristic")],
)
def test_the_true_model_ranks_first(speaker, model):
    assert rank(evidence(speaker))[0].model == model


def test_an_order_of_preference_is_recovered():
    [fit] = rank(evidence("incremental,order=place+colour+critical+relation"), ["incremental"])
    assert fit.parameters["order"].startswith("place+colour+critical") and fit.held_out > -0.1


def test_a_fast_learner_is_told_from_a_slow_one():
    slow, fast = (rank(evidence(f"guhe,rate={rate}", 8), ["guhe"])[0].parameters["rate"] for rate in (0.03, 0.5))
    assert slow < 0.2 and fast > 0.35


def test_too_few_choices_are_refused(run, capsys):
    run("simulate --episodes 1 --maps 1 --size short --record records")
    with pytest.raises(SystemExit):
        run("fit records")
    assert "a fit needs 20" in capsys.readouterr().err
