"""`maptask talk`, for a program and for a person."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import bugs, scene
from shared_data import lines

from maptask.game.record import Episode
from maptask.lab.play.replay import verify

SEEN = [bugs(2, "red", 20, 24), bugs(4, None, 40, 16)]
PAIR = scene([bugs(2, "red", 20, 24), bugs(4, "purple", 40, 16)], SEEN)
PLAIN = "--speaker incremental,order=critical"


@pytest.fixture
def talk(run, monkeypatch):
    """Types lines at a game on one small map, and returns what was printed."""
    Path("pair.json").write_text(PAIR.to_json())

    def talk(options, *typed):
        data = b"\n".join(each if isinstance(each, bytes) else each.encode() for each in typed)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return run(f"talk --map pair.json --maps 1 --seed 0 --record records {options}")

    return talk


def record():
    [episode] = map(Episode.load, Path("records").iterdir())
    assert verify(episode) == []
    return episode


def test_a_program_follows(talk):
    printed = talk(f"--json {PLAIN}", '{"text": "okay", "stroke": [[26, 20]]}', '{"stroke": [[55, 20]]}')
    events = lines(printed)
    assert [each["event"] for each in events] == ["map", "turn", "turn", "score"]
    assert events[1]["role"] == "giver" and events[1]["acts"][0]["kind"] == "instruct" and "two" in events[1]["text"]
    assert events[-1]["line"] == [[5, 20], [26, 20], [55, 20]] and events[-1]["score"]["missed"] == []
    assert events[-1]["score"] == record().maps[0].score.model_dump(mode="json")
    assert not re.search('purple|"route"|meant|beliefs', printed)


def test_a_program_gives_and_sees_no_stroke_until_the_end(talk):
    *events, last = lines(
        talk("--json --role giver", "go right above the red bugs", "go right under the bugs and stop")
    )
    assert (
        events[0]["route"] == [[5, 20], [55, 20]] and [each["acts"][0]["kind"] for each in events[1:]] == ["okay"] * 2
    )
    assert not re.search('"(stroke|line|pen|ink|candidates)"', json.dumps(events))
    assert [each["to_move"] for each in events[1:]] == ["giver", None]
    assert last["score"]["missed"] == [] and len(last["line"]) > 2


def test_okay_draws_nothing_and_the_end_of_input_ends_the_map(talk):
    *_, last = lines(talk("--json", "okay"))
    assert last["line"] == [[5, 20]] and last["score"]["missed"] == [0, 1] and record().maps[0].stopped


@pytest.mark.parametrize(
    "bad",
    [
        *("{oops", "[1, 2]", "{}", "", '{"txt": "okay"}', '{"text": 5}', '{"stroke": [[1]]}', '{"stroke": [[NaN, 1]]}'),
        *(b"\xff\xfe", pytest.param("ok " * 1000, id="long"), pytest.param("{" * 9_000_000, id="huge")),
        pytest.param('{"stroke": ' + "[" * 100_000, id="deep"),
    ],
)
def test_a_bad_line_gets_an_error_and_the_game_goes_on(talk, bad):
    events = lines(talk("--json", bad, "\ufeffokay\r"))
    assert [each["event"] for each in events] == ["map", "turn", "error", "turn", "score"] and events[2]["message"]
    assert [turn.text for turn in record().maps[0].turns if turn.role == "follower"] == ["okay"]


def test_a_pipe_is_answered_line_by_line_with_no_display():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL" not in name}
    command = [sys.executable, "-m", "maptask", "talk", "--json", "--seed=0", "--maps=2", "--speaker=utility"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=bare, text=True) as game:
        seen = []
        for line in game.stdout:
            seen.append(json.loads(line)["event"])
            if seen[-1] == "turn":
                print("okay", file=game.stdin, flush=True)
    assert [each for each in seen if each != "turn"] == ["map", "score"] * 2 and game.returncode == 0


def test_what_a_users_agent_prints_or_raises_is_not_taken_for_the_game(talk, monkeypatch):
    Path("loud.py").write_text("print('importing')\nclass Loud:\n    def act(self, view):\n        raise EOFError")
    monkeypatch.syspath_prepend(Path.cwd())
    assert [each["event"] for each in lines(talk("--json --role giver --follower loud:Loud"))] == ["map", "score"]
    with pytest.raises(EOFError):
        talk("--json --speaker loud:Loud")


def test_a_game_that_names_no_landmark_exports(talk, run):
    talk("--json --role giver", "go right", "stop there")
    assert "4 turns" in run("export records")


def test_a_person_draws_by_typing(talk):
    printed = talk(PLAIN, "/draw nowhere", "/map", "/draw above b", "/draw below a, 50,20, 55,20: it's under ink")
    assert printed.count("a: four bugs (colour under ink), at 40,16") == 2 and "[b]" in printed
    assert "I can't draw 'nowhere'" in printed and "2 of 2 legs hit" in printed and "purple" not in printed
    assert printed.isascii() and [act.kind for act in record().maps[0].turns[-1].acts] == ["okay", "hidden"]


def test_a_person_who_gives_is_told_the_route(talk):
    printed = talk("--role giver", "go right above the red bugs", "/draw up 5", "/quit", "go right")
    assert "1. right, above b (two red bugs)" in printed and "There is no /draw for the giver" in printed
    assert "1 of 2 legs hit" in printed and len(record().maps[0].turns) == 2


@pytest.mark.parametrize("options", ["--follower hasty", "--role giver --speaker bayes", "--speaker person"])
def test_a_partner_that_cannot_be_seated_is_refused(refused, options):
    assert refused(f"talk --json {options}") and not Path("home/records").exists()
