"""Users' own agents, as docs/own-agents.md has them."""

import json
import sys
from pathlib import Path

import pytest
from scenes import bugs, scene

from maptask.app.cli import main
from maptask.game.record import Episode
from maptask.game.settings import Settings
from maptask.lab.evaluation.compare import compare
from maptask.lab.play.replay import verify
from maptask.lab.simulate import simulate

PAIR = scene([bugs(2, "red", 20, 24), bugs(4, "blue", 40, 16)])
AGENTS = """
from maptask.game.acts import Act, Description
from maptask.game.moves import Move

RED = Description(attributes={"category": "bugs", "colour": "red"})
CASTLE = Description(attributes={"category": "buildings", "kind": "castle"})
GO = Act(kind="instruct", heading="right", side="above", landmarks=[RED])
SCRIPT, CALLS = [], []


class Scripted:
    def act(self, view):
        turn = len(view.dialogue) // 2
        return SCRIPT[turn] if turn < len(SCRIPT) else [Act(kind="finish", stop=True)]


class Chatty:
    def act(self, view):
        return Move(text="all right", stroke=[(25, 20)]) if view.dialogue[1:] else Move([Act(kind="again")], "Eh?")


class Costly(Chatty):
    def __init__(self):
        CALLS.append("made")


class Flaky:
    def act(self, view):
        CALLS.append(view.start)
        if len(view.dialogue) == 5 and view.rng.random() < 0.3:
            raise ConnectionError("the line is down")
        return [Act(kind="okay")], []
"""


@pytest.fixture
def mine(monkeypatch):
    Path("own.py").write_text(AGENTS)
    monkeypatch.syspath_prepend(Path.cwd())
    yield __import__("own")
    del sys.modules["own"]


def played(follower):
    summary = simulate("own:Scripted", follower, 1, Settings(maps=1), pair=PAIR, records=Path("records"))
    assert simulate("own:Scripted", follower, 1, Settings(maps=1), pair=PAIR).to_dict() == summary.to_dict()
    episode = Episode.load("records/episode-00000.jsonl")
    assert verify(episode) == []
    return episode.maps[0]


@pytest.mark.parametrize("follower", ["standard", "ppo", "mixed,of=standard", "interpreter"])
def test_a_question_is_answered_and_draws_nothing(mine, follower):
    act = mine.Act
    asks = [act(kind="ask", landmarks=[each]) for each in (mine.RED, mine.CASTLE)]
    mine.SCRIPT += [[mine.GO], asks[:1], asks[1:], [act(kind="where")], [act(kind="yes")], [act(kind="back")]]
    replies = played(follower).turns[1::2]
    kinds = [each.acts[0].kind for each in replies]
    assert kinds[:4] + kinds[5:] == ["okay", "yes", "not_found", "tell", "undo", "okay"]
    assert (kinds[4] == "okay") == (follower == "interpreter")  # which takes a stray yes for praise
    assert [bool(each.stroke) for each in replies] == [True] + [False] * 6


def test_a_question_before_an_instruction_does_not_draw_the_last_one_again(mine):
    blue = mine.Description(attributes={"category": "bugs", "colour": "blue"})
    mine.SCRIPT += [[mine.GO], [mine.Act(kind="where"), mine.GO.model_copy(update={"landmarks": (blue,)})]]
    reply = played("standard,mishears=0").turns[3]
    assert [act.kind for act in reply.acts] == ["tell", "okay"] and min(x for x, _ in reply.stroke) > 30


def test_an_agent_can_give_its_own_words(mine):
    mine.SCRIPT += [mine.Move([mine.GO], "Over the ladybirds!"), mine.Move(text="go right above the red bugs")]
    mine.SCRIPT += [mine.Move(text="wibble " * 9)]
    result = played("own:Chatty")
    texts = ["Over the ladybirds!", "Eh?", "go right above the red bugs", "all right"]
    assert [turn.text for turn in result.turns[:4]] == texts and result.turns[2].acts == [mine.GO]
    assert result.score.words == 7 + 7 + 9 + 5


@pytest.mark.parametrize("record", ["", "--record records"])
def test_an_exception_loses_only_its_own_episode(mine, capsys, record):
    main(f"simulate --follower own:Flaky --episodes 6 --size short --maps 1 --json {record}".split())
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert 0 < result["failed_episodes"] == 6 - result["episodes"] < 6 and result["miss_rate"] == 1
    assert f"{result['failed_episodes']} of 6 episodes failed" in printed.err and "the line is down" in printed.err


def test_compare_calls_a_users_follower_for_the_oracle_only_on_request(mine):
    def calls(*speakers):
        mine.CALLS.clear()
        results = compare(speakers, ["own:Flaky"], episodes=6, settings=Settings(size="short", maps=1), warn=id)
        return len(mine.CALLS), results["imap", "own:Flaky", "utility"]

    (alone, summary), (both, with_regret) = calls("utility"), calls("utility", "oracle")
    assert both == 2 * alone and "regret" not in summary.measures
    assert with_regret.measures["regret"].count == 6 - len(with_regret.failures) < 6


def test_an_agent_is_made_once_an_episode(mine):
    simulate("utility", "own:Costly", 3, Settings(maps=2), pair=PAIR)
    assert len(mine.CALLS) == 3
