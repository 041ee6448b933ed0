import json
import re
import subprocess
import sys
from io import BytesIO, TextIOWrapper
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from maptask.agents.registry import FOLLOWERS, SPEAKERS
from maptask.app.commands import terminal
from maptask.lab.support.estimate import Estimate

DOCS = Path(__file__).parents[2] / "docs"
QUICK = "--episodes 2 --size short --maps 2"


def examples(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_simulate_prints_json_alone(run):
    result = json.loads(run(f"simulate {QUICK} --json"))
    assert {"cost_per_leg", "miss_rate", "words_per_leg", "turns_per_leg", "route_deviation"} < result.keys()
    assert len(result["colour_rate_by_map"]) == 2


def test_a_map_can_be_written_drawn_and_played(run, refused):
    run("map --out pair.png")
    run("map --out pair.json --seed 3")
    assert "already exists" in refused("map --out pair.png")
    from_file, generated = (
        json.loads(run(f"simulate --episodes 1 --seed 3 --json {each}")) for each in ("--map pair.json", "--maps 1")
    )
    assert from_file == generated


def test_compare_plays_everyone_on_the_same_maps(run):
    rows = json.loads(run(f"compare --speakers utility oracle --followers standard hasty {QUICK} --json"))
    assert len(rows) == 8
    for ours, best in zip(rows[::2], rows[1::2], strict=True):
        assert ours["regret"] == pytest.approx(ours["cost_per_leg"] - best["cost_per_leg"]) and best["regret"] == 0
    assert "±" in run(f"compare --speakers random {QUICK}") and Path("compare.png").exists()


def test_intervals_are_students():
    values, estimate = np.random.default_rng(0).random(12), Estimate()
    estimate.add(values[:5])
    estimate.add(values[5:])
    assert estimate.mean + estimate.margin == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval().high)


def test_the_manuals_own_agents_work_in_every_command(run):
    Path("mine.py").write_text("\n".join(examples("own-agents.md")))
    both = "--speaker mine:Wary --follower mine:Nearest"
    assert json.loads(run(f"simulate {both} {QUICK} --world clean --json --record records"))["miss_rate"] < 0.4
    assert "agree" in run("replay records/episode-00001.jsonl --verify")
    assert "mine:Wary" in run(f"compare {both} {QUICK}")
    tiny = "--envs 4 --horizon 8 --batch 32 --steps 32 --size short --maps 1"
    assert "unseen maps" in run(f"train --out a --follower mine:Nearest {tiny}")
    assert "unseen maps" in run(f"train --out b --role follower --speaker mine:Wary {tiny}")


@pytest.mark.parametrize("page", ["environments.md", "agents.md", "python.md"])
def test_the_manuals_python_runs(page):
    assert examples(page)
    for example in examples(page):
        if "maptask.envs.zoo" in example:
            pytest.importorskip("maptask.envs.zoo")
        exec(re.sub(r"learn\([\d_]+\)", "learn(1)", example), {})


def test_a_users_agent_that_breaks_the_rules_is_named(refused):
    Path("broken.py").write_text("class Mute:\n    def act(self, view):\n        return 'left'\n")
    assert "Mute: a turn is a list of Act" in refused("simulate --speaker broken:Mute")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate --speaker utilty", "did you mean 'utility'"),
        ("simulate --follower nowhere:Class", "no module 'nowhere'"),
        ("simulate --speaker utility,rate=7", "rate"),
        ("simulate --speaker utility,speed=1", "unknown setting"),
        ("simulate --episodes 0", "episodes"),
        ("simulate --world mars", "'varied'"),
        ("simulate --seed -1", "seed"),
        ("simulate --world clean --orderly", "no ink"),
        ("simulate --map a.json --size short", "would do nothing"),
        ("simulate --map missing.json", "no such file"),
        ("simulate --learn", "only ppo or a trained speaker"),
        ("simulate --speaker ppo --learn --maps 1", "would do nothing"),
        ("compare --speakers ppo,learn --maps 1", "would do nothing"),
        ("play --speaker ppo --learn --maps 1", "would do nothing"),
        ("play --speaker person", "has to be an agent"),
        ("play --speaker nobody", "unknown speaker"),
        ("play --speaker incremental --profile p", "would do nothing"),
        ("play --role giver --speaker bayes", "would do nothing"),
        ("play --follower hasty", "would do nothing"),
        ("reproduce imap --scorer a:b", "would do nothing"),
        ("map --out pair.gif", ".png"),
        ("replay .", "no records"),
    ],
)
def test_bad_input_gets_one_line_with_its_cause(refused, line, cause):
    assert cause in refused(line)


def test_simulating_loads_neither_pygame_nor_torch():
    script = "import sys; from maptask.app.cli import main; main(); assert not {'pygame', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script, "simulate", *QUICK.split()], check=True, capture_output=True)


def test_a_terminal_without_unicode_still_gets_the_table(monkeypatch, run):
    monkeypatch.setattr("sys.stdout", terminal := TextIOWrapper(BytesIO(), "ascii", write_through=True))
    run("simulate --episodes 2 --maps 1")
    assert b"cost" in terminal.buffer.getvalue().lower()


def test_help_lists_every_agent():
    for text, names in ((terminal.SPEAKERS, SPEAKERS), (terminal.FOLLOWERS, FOLLOWERS)):
        assert {*names, "ppo"} <= {*text.split(", ")}


def test_compare_takes_a_map_file_as_simulate_does(run):
    run("map --size short --out pair.json")
    [row] = json.loads(run("compare --speakers utility --followers hasty --episodes 2 --map pair.json --json"))
    alone = json.loads(run("simulate --follower hasty --episodes 2 --map pair.json --json"))
    assert row["cost_per_leg"] == alone["cost_per_leg"]


def test_every_link_in_the_manual_leads_somewhere():
    for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            text = (page.parent / file if file else page).read_text("utf-8", "ignore")
            headings = [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall("\n#+ (.*)", text)
            ]
            assert not anchor or anchor in headings, (page.name, anchor)


@pytest.mark.parametrize(("python", "cure"), [((3, 14), 'pip install ".[ray]"'), ((3, 15), "under Python 3.14")])
def test_a_library_that_is_not_there_gets_one_line_with_the_cure(refused, monkeypatch, python, cure):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setattr("maptask.game.errors.sys", SimpleNamespace(version_info=python))
    assert cure in refused("sweep --seeds 0 --out runs --ray local") and not Path("runs").exists()
