import json
from pathlib import Path

import numpy as np
import pytest
from shared_data import DATA, lines, needs_data

from maptask.agents.speakers.style import Style
from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.annotation.mentions import mentions_of
from maptask.lab.play.session import Session
from maptask.lab.simulate import play_recorded, simulate


def first_tries(speaker, seed=0):
    session = Session(speaker, "standard", Settings(maps=3), seed)
    play_recorded(session)
    found = (each for played in session.episode.maps for each in mentions_of(played))
    return [each.ways for each in found if each.act.kind == "instruct" and each.number == 0]


def test_the_named_styles_are_what_they_are_called():
    assert max(map(len, first_tries("terse"))) == 1
    assert all("colour" in each for each in first_tries("colourful"))
    assert np.mean(["relation" in each for each in first_tries("relational")]) > 0.5  # the rest have no neighbour


def test_a_population_has_a_different_speaker_in_each_episode():
    rates = [np.mean(["colour" in each for each in first_tries("styles", seed)]) for seed in range(12)]
    assert min(rates) == 0 and max(rates) == 1 and len(set(rates)) > 2


def test_a_style_fitted_to_a_persons_typed_games_describes_as_they_do(run):
    for seed in range(2):  # the person types what `colourful` would say
        model = Session("colourful", "standard", Settings(maps=1), seed)
        play_recorded(model)
        session = Session(PERSON, "standard", Settings(maps=1), seed, folder=Path("mine"))
        for turn in model.current.turns[::2]:
            if session.to_move:
                session.submit("giver", turn.text)
                session.advance()
    assert "in any scene" in run("style mine --out me.json")
    assert Style.load(Path("me.json")).trees["colour"] == 1
    ours, theirs = (simulate(name, episodes=32)["words_per_leg"] for name in ("me.json", "colourful"))
    assert ours == pytest.approx(theirs, rel=0.03)


def test_rules_print_readably(run):
    assert "if critical would not single it out and colour would single it out" in run("style terse")


@pytest.mark.parametrize(
    ("trees", "cause"),
    [
        ({"colour": {"if": "a rival is close", "then": 1, "else": 0}}, "did you mean 'a rival is near'"),
        ({"colour": {"if": "place is said", "then": 1, "else": 0}}, "order of choosing"),
        ({"colour": 2}, "less than or equal to 1"),
    ],
)
def test_a_bad_style_is_refused(refused, trees, cause):
    Path("bad.json").write_text(json.dumps({"format": "maptask-style/1", "trees": trees}))
    assert cause in refused("simulate --speaker bad.json")


def save(name, trials, without=()):
    Path(name).write_text(
        "".join(json.dumps({k: v for k, v in each.items() if k not in without}) + "\n" for each in trials)
    )


def test_describe_learns_each_speakers_habit_in_any_domain(run):
    objects = [
        {"id": 1, "attributes": {"type": "hat", "colour": "red", "fabric": "felt"}},
        {"id": 2, "attributes": {"type": "hat", "colour": "blue", "fabric": "straw"}},
    ]
    habits = {"ann": ["colour", "type"], "bo": ["fabric", "type"]}
    trials = [
        {"id": f"{who}{i}", "speaker": who, "objects": objects, "target": 1 + i % 2, "mentioned": said}
        for who, said in habits.items()
        for i in range(4)
    ]
    save("fit.jsonl", trials)
    save("new.jsonl", [trials[0], trials[5] | {"mentioned": ["a lie"]}])
    assert lines(run("describe new.jsonl --fit fit.jsonl --json")) == [
        {"id": "ann0", "mentioned": ["colour", "type"], "text": "the red hat"},
        {"id": "bo1", "mentioned": ["fabric", "type"], "text": "the hat with fabric straw"},
    ]


@needs_data
def test_describe_on_tuna_and_resolve_reads_it_back(run):
    trials = lines((DATA / "trials/tuna-furniture.jsonl").read_text("utf-8"))
    shown = np.concatenate([np.random.default_rng(seed).permutation(7) < 4 for seed in range(30)])
    new = [each for each, seen in zip(trials, shown, strict=True) if not seen]
    save("fit.jsonl", [each for each, seen in zip(trials, shown, strict=True) if seen])
    save("new.jsonl", new, without=("text", "mentioned"))
    ours = lines(run("describe new.jsonl --fit fit.jsonl --json"))
    sets = [({*a["mentioned"]}, {*b["mentioned"]}) for a, b in zip(ours, new, strict=True)]
    assert np.mean([2 * len(a & b) / (len(a) + len(b)) for a, b in sets]) > 0.84
    save("said.jsonl", [trial | said for trial, said in zip(new, ours, strict=True)])
    heard = zip(lines(run("resolve said.jsonl --json")), new, strict=True)
    assert np.mean([each["choice"] == trial["target"] for each, trial in heard]) > 0.9


@needs_data
def test_gre3d3_comes_within_two_points_of_the_paper_and_sharing_beats_it(run):
    report = json.loads(run(f"reproduce gre3d3 --data '{DATA}/trials/gre3d3.jsonl' --runs 1 --json"))
    for model, cells in report["published"].items():
        assert all(report["accuracy"][model][label] > theirs - 2 for label, theirs in cells.items())
    assert all(report["accuracy"]["shared"][label] > theirs for label, theirs in report["published"]["speaker"].items())
    assert report["rules"]["tg_size"] == ["if tg type = dr type"]


def test_a_fork_without_an_else_says_so(refused):
    fork = {"if": "rivals are left", "then": 1}
    Path("s.json").write_text(json.dumps({"format": "maptask-style/1", "trees": {"colour": fork}}))
    assert "else: Field required" in refused("style s.json")
