import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scenes import bugs, scene
from shared_data import DATA, lines, needs_data

from maptask.agents.dialogue.consensus import route_distance
from maptask.agents.dialogue.overhearer.trace import gather_clues
from maptask.app.cli import main
from maptask.game.errors import MapTaskError
from maptask.game.record import Episode
from maptask.game.transcript import read_transcript
from maptask.lab.corpora.follow import FollowersMap
from maptask.lab.reproduce import underspecification

LANDMARKS = [{"name": "old mill", "at": [15, 70]}, {"name": "east lake", "at": [50, 20]}]
MAP = {
    "format": "maptask-map/1",
    "size": [65, 90],
    "start": [8, 60],
    "route": [[8, 60], [8, 78], [50, 78], [57, 60], [57, 14]],
    "giver": [*LANDMARKS, {"name": "yurt", "at": [48, 70]}],
    "follower": LANDMARKS,
}
TALK = """giver: right so go down to the left of the old mill
follower: okay
giver: then underneath the mill
giver: have you got a yurt
follower: no
giver: the yurt is to the right of the old mill at the bottom right
giver: go right underneath the yurt
follower: right
giver: then go up to the right of the east lake
giver: and finish above the lake
"""


def test_resolve_reads_relations_and_never_the_target(run):
    cube, ball = {"type": "cube", "colour": "red"}, {"type": "ball", "colour": "blue"}
    objects = [{"id": "a", "attributes": ball}, {"id": "b", "attributes": ball, "relations": {"on-top-of": ["c"]}}]
    trial = {"id": 1, "domain": "blocks", "objects": [*objects, {"id": "c", "attributes": cube}], "target": "a"}
    Path("t.jsonl").write_text(json.dumps(trial | {"text": "Sphere ontop of teh red box"}) + "\n\n")
    assert lines(run("resolve t.jsonl --json")) == [{"id": 1, "choice": "b"}]


@needs_data
@pytest.mark.parametrize(("corpus", "least"), [("gre3d3", 0.98), ("tuna-furniture", 0.85)])
def test_resolve_on_peoples_descriptions(run, corpus, least):
    path = DATA / f"trials/{corpus}.jsonl"
    found = zip(lines(run(f"resolve '{path}' --json")), lines(path.read_text("utf-8")), strict=True)
    assert np.mean([ours["choice"] == trial["target"] for ours, trial in found]) >= least


def test_follow_places_a_landmark_it_lacks_and_needs_only_its_own_map(run):
    Path("talk.txt").write_text(TALK)
    Path("whole.json").write_text(json.dumps(MAP))
    Path("half.json").write_text(json.dumps({key: MAP[key] for key in ("size", "start", "follower")}))
    [drawn] = lines(run("follow half.json talk.txt --json --out line.png"))
    assert [drawn] == lines(run("follow whole.json talk.txt --json --record records"))
    line = np.array(drawn["route"]) @ [1, 1j]
    Path("less.txt").write_text("\n".join(turn for turn in TALK.split("\n") if "yurt" not in turn))
    without = np.array(lines(run("follow half.json less.txt --json"))[0]["route"]) @ [1, 1j]
    assert abs(line - (48 + 78j)).min() < abs(without - (48 + 78j)).min() - 3 and abs(line[-1] - (50 + 14j)) < 6
    assert "1 of 1" in run("replay records/talk.jsonl --verify") and Path("line.png").exists()


def test_follow_is_not_drawn_to_its_own_copy_of_a_landmark_that_the_giver_has_twice(run):
    Path("talk.txt").write_text(TALK)
    Path("map.json").write_text(json.dumps(MAP | {"follower": [*LANDMARKS, {"name": "yurt", "at": [8, 8]}]}))
    [drawn] = lines(run("follow map.json talk.txt --json"))
    assert abs(np.array(drawn["route"]) @ [1, 1j] - (8 + 8j)).min() > 25


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("start sloping up", [(None, -1j, "named")]),
        ("go right down the page", [(None, 1j, "named")]),
        ("go round the lake", [("east lake", 0, "rounded")]),
        ("until you're level with the mill", [("old mill", 0, "level")]),
        ("not underneath the mill", []),
    ],
)
def test_what_is_overheard(text, expected):
    landmarks = FollowersMap(**MAP | {"follower": [*LANDMARKS, {"name": "round rocks", "at": [9, 9]}]}).follower
    assert [(each.name, each.heading, each.manner) for each in gather_clues([("giver", text)], landmarks)] == expected


def test_follow_takes_directions_on_a_map_of_pictures(run):
    Path("map.json").write_text(scene([bugs(2, "red", 20, 24), bugs(4, "blue", 40, 16)]).to_json())
    Path("talk.txt").write_text("giver: go right over the red bugs\nfollower: ok\ngiver: under the blue ones, and stop")
    [drawn] = lines(run("follow map.json talk.txt --json --record records"))
    assert abs(complex(*drawn["route"][-1]) - (42 + 20j)) < 4
    assert Episode.load("records/talk.jsonl").maps[0].score.missed == ()


def test_a_transcript_as_people_save_it_means_the_same(refused):
    Path("clean.txt").write_text(TALK)
    Path("saved.txt").write_bytes(
        ("Dialogue 1\n\n" + TALK).replace("giver:", "Giver :").replace("\n", "\r\n\r\n").encode("utf-8-sig")
    )
    assert read_transcript(Path("saved.txt")) == read_transcript(Path("clean.txt"))
    Path("map.json").write_text(json.dumps(MAP))
    Path("bad.txt").write_text(TALK + "someone: hello")
    assert "line 11" in refused("follow map.json bad.txt")


def test_route_distance():
    line = np.array([0, 30 + 0j])
    assert route_distance(line, line) == 0 and route_distance(line + 2j, line) == pytest.approx(2)


@needs_data
def test_real_dialogues_can_be_followed_and_replayed(run):
    folder = DATA / "hcrc/m3"
    route = np.array(json.loads((folder / "map.json").read_text())["route"]) @ [1, 1j]
    files = shlex.join(map(str, [folder / "map.json", *folder.glob("*.txt")]))
    drawn = lines(run(f"follow {files} --json --record records"))
    assert np.mean([route_distance(np.array(each["route"]) @ [1, 1j], route) for each in drawn]) < 6.1
    assert all("1 of 1" in run(f"replay {path} --verify") for path in Path("records").iterdir())


def test_vague_descriptions_are_as_valid_and_less_informative():
    report = underspecification.reproduce(20, 0)
    false = report["validity"].pop("False")
    assert set(report["validity"].values()) == {1.0} and len(report["validity"]) == 7 and false < 0.05
    assert report["failures"] == 0
    full = report["informativeness"].pop("Original")
    assert all(bits <= full for bits in report["informativeness"].values()) and report["informativeness"]["Full"] == 0


def test_a_users_scorer_gets_pictures_and_can_fail(run):
    Path("wordy.py").write_text("def score(picture, text):\n    return picture.size[0] * len(text)\n")
    assert "20 of 20 pictures" in run("reproduce underspecification --runs 20 --scorer wordy:score")


def stacked(relation="on-top-of", below="2", key="relations"):
    """Two balls, of which the second is on the red cube."""
    ball = {"type": "ball", "colour": "blue"}
    objects = [{"id": i, "attributes": ball, key: {relation: [under]}} for i, under in enumerate((3, below))]
    objects += [{"id": i, "attributes": {"type": "cube", "colour": each}} for i, each in ((2, "red"), (3, "green"))]
    Path("t.jsonl").write_text(
        json.dumps({"id": 1, "Domain": "blocks", "text": "the ball on the red cube", "objects": objects})
    )


@pytest.mark.parametrize("spelling", [{}, {"relation": "On_Top of"}, {"below": 2}, {"key": "Relations"}])
def test_other_spellings_of_a_trial_mean_the_same(run, spelling):
    stacked(**spelling)
    assert lines(run("resolve t.jsonl --json")) == [{"id": 1, "choice": 1}]


def test_a_relation_to_nothing_is_refused(refused):
    stacked(below="9")
    assert "'9'" in refused("resolve t.jsonl")


@pytest.mark.parametrize("label", ["givr:", "giver -", "A:", "Speaker 1 (00:01):", "Anna:", ""])
def test_a_mislabelled_first_turn_does_not_pass_for_a_title(refused, label):
    Path("map.json").write_text(json.dumps(MAP))
    Path("talk.txt").write_text(TALK.replace("giver:", label, 1))
    assert "line 1" in refused("follow map.json talk.txt")


def test_follow_refuses_a_point_off_the_page(refused):
    Path("map.json").write_text(json.dumps(MAP | {"start": [1e308, 0]}))
    Path("talk.txt").write_text(TALK)
    assert "off the page" in refused("follow map.json talk.txt")


@pytest.mark.parametrize(
    "title", ["Giver-follower talk 3", "Follow-up, pair 7", "Given: 12 May", "Giver - A, Follower - B"]
)
def test_a_title_like_a_label_is_still_a_title(title):
    Path("talk.txt").write_text(f"{title}\n{TALK}")
    assert len(read_transcript(Path("talk.txt"))) == TALK.count("\n")


@pytest.mark.parametrize("first", ["A. go left", "1,A,go left", "Anna: hi follower, I am the giver"])
def test_a_first_turn_under_another_label_is_named(first):
    Path("talk.txt").write_text(f"{first}\n{TALK}")
    with pytest.raises(MapTaskError, match="line 1"):
        read_transcript(Path("talk.txt"))


def test_a_real_type_is_not_taken_for_a_synonym_of_another(run):
    things = [{"id": name, "attributes": {"type": name}} for name in ("box", "cube", "ball")]
    trials = [{"id": name, "domain": "blocks", "text": f"the {name}", "objects": things} for name in ("box", "cube")]
    Path("t.jsonl").write_text("\n".join(map(json.dumps, trials)))
    assert [each["choice"] for each in lines(run("resolve t.jsonl --json"))] == ["box", "cube"]


def test_follow_draws_the_same_route_on_any_processor(run):
    Path("talk.txt").write_text(TALK)
    Path("map.json").write_text(json.dumps(MAP))
    plain = os.environ | {"NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"}
    command = "follow map.json talk.txt --json"
    assert subprocess.check_output([sys.executable, "-m", "maptask", *command.split()], env=plain, text=True) == run(
        command
    )


@pytest.mark.parametrize("label", ["Giver (00:01):", "[00:01] giver:", "12. GIVER:", "Giver (Anna):", "giver\uff1a"])
def test_a_turn_with_a_time_or_a_number_is_read(label):
    Path("clean.txt").write_text(TALK)
    Path("timed.txt").write_text(TALK.replace("giver:", label))
    assert read_transcript(Path("timed.txt")) == read_transcript(Path("clean.txt"))


@pytest.mark.parametrize(
    ("relation", "text", "choice"),
    [
        ("on-top-of", "zzz qqq", None),
        ("on-top-of", "", None),
        ("on-top-of", "the one that is not a ball", "cube"),
        *(("on", text, "cube") for text in ("anything but a ball", "no ball", "neither a blue one nor a ball")),
        ("on-top-of", "the ball that is not on the cube", "loose"),
        ("on-top-of", "the blue ball, not on the cube", "loose"),
        ("on-top-of", "the thing under the ball", "cube"),
        *((name, "the ball on the cube", "held") for name in ("on", "above", "atop")),
        *((name, f"the ball {said} the cube", "held") for name in ("in", "inside") for said in ("in", "inside")),
        ("in", "the ball that isn't in the cube", "loose"),
        ("tied-to", "the ball tied to the cube", "held"),
    ],
)
def test_resolve_reads_negation_and_any_relation(run, relation, text, choice):
    ball = {"type": "ball", "colour": "blue"}
    objects = [
        {"id": "loose", "attributes": ball},
        {"id": "held", "attributes": ball, "relations": {relation: ["cube"]}},
    ]
    for order in (1, -1):  # so that no tie can give the right answer
        things = [*objects[::order], {"id": "cube", "attributes": {"type": "cube", "colour": "red"}}]
        Path("t.jsonl").write_text(json.dumps({"id": 1, "domain": "blocks", "text": text, "objects": things}))
        assert lines(run("resolve t.jsonl --json")) == [{"id": 1, "choice": choice}]


def test_describe_names_a_label_that_it_cannot_use(capsys):
    objects = [{"id": each, "attributes": {"type": "ball", "colour": each}} for each in ("red", "blue")]
    trial = {"id": 1, "objects": objects, "target": "red", "mentioned": ["type", "colur"]}
    Path("t.jsonl").write_text(json.dumps(trial))
    main(["describe", "t.jsonl", "--fit", "t.jsonl", "--json"])
    assert "'colur'" in capsys.readouterr().err
