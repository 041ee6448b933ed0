"""The turn interface, which every front end uses."""

import json
from pathlib import Path

import pytest
from scenes import OKAY, bugs, go, scene

from maptask.game.errors import MapTaskError
from maptask.game.games import generate_pair
from maptask.game.record import PERSON, Episode
from maptask.game.settings import Settings
from maptask.lab.play.replay import verify
from maptask.lab.play.session import Session

PAIR = scene([bugs(2, "red", 20, 24), bugs(4, "blue", 40, 16)])
ONE = Settings(maps=1)


def recorded(session):
    episode = Episode.load(session.recorder.path)
    assert verify(episode) == []
    return episode


def test_two_people_play_a_map():
    session = Session(PERSON, PERSON, ONE, pair=PAIR, folder="records")
    assert session.to_move == "giver" and session.advance() is None
    session.submit("giver", "go right, above the red bugs")
    assert session.to_move == "follower" and session.view("follower").texts == ["go right, above the red bugs"]
    session.submit("follower", "got it", stroke=[(26, 20)])
    session.submit("giver", "go right below the blue bugs, and stop")
    session.submit("follower", stroke=[(55, 20)])
    assert session.finished and session.to_move is None and session.score.hit == session.score.legs == 2
    assert recorded(session).maps[0].score == session.score


@pytest.mark.parametrize(
    ("players", "role", "move", "cause"),
    [
        ((PERSON, PERSON), "follower", {"text": "okay"}, "the giver's move"),
        ((PERSON, PERSON), "referee", {"text": "okay"}, "unknown role"),
        (("utility", PERSON), "giver", {"text": "go left"}, "is an agent"),
        ((PERSON, "standard"), "giver", {"text": "go left", "stroke": [(9, 9)]}, "only the follower draws"),
        ((PERSON, "standard"), "giver", {"acts": [OKAY]}, "okay"),
        ((PERSON, "standard"), "giver", {"text": "go left", "meant": [7]}, "their own landmarks"),
        ((PERSON, "standard"), "giver", {"text": "left " * 1000}, "at most"),
        ((PERSON, "standard"), "giver", {}, "act"),
    ],
)
def test_a_refused_move_changes_nothing(players, role, move, cause):
    session = Session(*players, ONE, pair=PAIR, folder="records")
    before = session.recorder.path.read_bytes(), session.view("giver"), session.view("follower")
    with pytest.raises(MapTaskError, match=cause):
        session.submit(role, **move)
    assert (session.recorder.path.read_bytes(), session.view("giver"), session.view("follower")) == before
    assert session.advance() or session.submit("giver", acts=[go()])
    assert len(recorded(session).maps[0].turns) == 1


def test_a_map_must_be_over_before_the_next_and_takes_no_move_after():
    session = Session(PERSON, "standard", Settings(maps=2), pair=PAIR, folder="records")
    with pytest.raises(MapTaskError, match="not over"):
        session.next_map()
    session.submit("giver", "go right above the red bugs")
    session.stop_map()
    assert session.score.missed == (0, 1) and not session.finished
    with pytest.raises(MapTaskError, match="map is over"):
        session.submit("giver", "go left")
    session.next_map()
    assert session.view("giver").dialogue == [] and [each.stopped for each in recorded(session).maps] == [True, False]


@pytest.mark.parametrize(
    ("role", "secrets"), [("giver", {"follower", "ink"}), ("follower", {"giver", "route", "legs"})]
)
def test_a_view_does_not_depend_on_the_other_roles_secrets(role, secrets):
    pair, other = (generate_pair(Settings(size="short"), seed) for seed in (1, 2))
    twin = pair.model_validate(pair.model_dump() | other.model_dump(include=secrets))
    sent = []
    for number, each in enumerate((pair, twin)):
        session = Session(PERSON, PERSON, ONE, pair=each)
        session.submit("giver", "go left past the red one", meant=[number if role == "follower" else 0])
        session.submit("follower", "okay", stroke=[(9, 9 + number * (role == "giver"))])
        sent.append((json.dumps(session.view(role).to_dict()), repr(session.view(role))))
    assert sent[0] == sent[1] and "go left past the red one" in sent[0][0]


def test_a_followers_view_has_no_colour_under_ink_and_no_species():
    inked = Session("utility", PERSON, Settings(size="short"), 1).view("follower").to_dict()
    assert any(each["colour"] is None for each in inked["landmarks"]) and "route" not in inked
    birds = Session("utility", PERSON, Settings(world="wildlife", size="short"), 1).view("follower").to_dict()
    assert all(each["plumage"] and "look" not in each and not each.get("kind") for each in birds["landmarks"])


def test_agents_play_until_a_person_is_to_move():
    assert [turn.role for turn in Session("utility", PERSON, ONE, pair=PAIR).play_agents()] == ["giver"]
    session = Session("utility", "standard", ONE, pair=PAIR, folder=Path("records"))
    assert session.play_agents() == recorded(session).maps[0].turns and session.finished
