import json
from pathlib import Path

import numpy as np
import pytest
from scenes import INKED, OKAY, bugs, scene

from maptask.agents.speakers.actr import reinforced
from maptask.agents.speakers.human_model import HumanModel
from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.play.session import Session
from maptask.lab.reproduce import guhe, imap
from maptask.lab.review.explain import mentioned

TARGET, FAR = bugs(4, "red", 20, 24), [bugs(1, "green", 55, 3), bugs(1, "green", 49, 3)]


def test_the_value_in_the_actr_tutorial():
    assert reinforced(0, 20, 0.2, 6.475) == pytest.approx(2.705)


def test_our_utilities_are_pyactrs():
    actr = pytest.importorskip("pyactr")
    model = actr.ACTRModel(subsymbolic=True, utility_learning=True, utility_alpha=0.2)
    actr.chunktype("step", "state")
    model.goal.add(actr.makechunk(typename="step", state="s0"))
    for i, reward in enumerate([None, None, 3, None, -3]):
        model.productionstring(f"p{i}", f"=g>\nisa step\nstate s{i}\n==>\n=g>\nisa step\nstate s{i + 1}", 0.5, reward)
    model.simulation(trace=False, gui=False).run(1)
    # A reward reaches each production since the last one, less the time from its selection.
    expected = [
        reinforced(0.5, reward, 0.2, 0.05 * waits) for reward, waits in [(3, 3), (3, 2), (3, 1), (-3, 2), (-3, 1)]
    ]
    assert [model.productions[f"p{i}"]["utility"] for i in range(5)] == pytest.approx(expected)


def first_mention(options, *others):
    pair = scene([TARGET, *others, *FAR], legs=[{"landmarks": [0], "along": 15}])
    return Session(f"guhe,noise=0,{options}", PERSON, Settings(), 0, pair=pair)


@pytest.mark.parametrize(
    ("options", "others", "features"),
    [
        ("colour=1", [], set()),
        ("colour=1,overspecify=true", [], {"colour"}),
        ("colour=1", [bugs(2, "purple", 20, 31)], {"colour"}),
        ("colour=-1", [bugs(2, "purple", 20, 31)], {"number"}),
        ("colour=1", [bugs(2, "red", 20, 31)], {"colour", "number"}),
        ("colour=1,underspecify=true", [bugs(2, "red", 20, 31)], {"colour"}),
        # These two are nearer to each other than to the target, so only grouping makes them distractors.
        ("colour=1", [bugs(2, "red", 18, 32), bugs(3, "red", 23, 33)], set()),
        ("colour=1,grouping=true", [bugs(2, "red", 18, 32), bugs(3, "red", 23, 33)], {"colour", "number"}),
    ],
)
def test_what_the_2009_model_says(options, others, features):
    assert mentioned(first_mention(options, *others).advance()) == features


@pytest.mark.parametrize(("reply", "reward"), [([OKAY], 3), ([OKAY, INKED], -3)])
def test_the_2009_model_rewards_the_production_that_fired(reply, reward):
    session = first_mention("colour=1", bugs(2, "purple", 20, 31))
    session.advance()
    session.submit("follower", acts=reply)
    assert session.match.speaker_memory["utilities"][0, 1:3] == pytest.approx([1 + 0.2 * (reward - 0.2 - 1), 0])


def test_the_published_models_come_out_as_published():
    report = guhe.reproduce(1000, 0)
    for phase in ("map1", "maps2-4", "maps5-8"):
        assert report["model-2008"][phase]["end"] == pytest.approx(
            report["published"]["model-2008"][phase]["end"], abs=0.5
        )
    base, trimmed, extended = (np.median(each["beta_by_map"]) for each in list(report["model-2009"].values())[:3])
    assert base < extended < trimmed and base < 0.35 and trimmed > 0.7


def test_our_model_fits_people():
    report = imap.reproduce(600, 0)
    effects = report["effects"]["model"]
    assert len(report["fitted_parameters"]) <= 6 and report["critical_rate"] > 0.8
    assert report["rmse"] < 0.055 and report["fitted_on_odd"]["rmse_even"] < 0.06
    assert effects["rebound"] > 0.04 and effects["maps5-8"] < effects["maps2-4"] - 0.05


def test_the_drop_after_the_swap_comes_from_having_followed():
    deaf = imap.colour_rates(imap.experiment(HumanModel(heard=0), 100, 0))
    assert deaf[2].mean() > deaf[1].mean()


@pytest.mark.parametrize("name", ["guhe", "imap"])
def test_the_command_prints_and_plots(run, name):
    assert "R²" in run(f"reproduce {name} --runs 20") and Path(f"{name}.png").exists()


def test_the_json_has_33_rates_for_each_phase(run):
    rates = json.loads(run("reproduce imap --runs 10 --json"))["colour_rate"]
    assert {phase: len(each) for phase, each in rates.items()} == {"map1": 33, "maps2-4": 33, "maps5-8": 33}
