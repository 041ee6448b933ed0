import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import INKED, OKAY

from maptask.game.errors import MapTaskError
from maptask.game.record import PERSON, Episode
from maptask.game.settings import Settings
from maptask.lab.play.profiles import Profile
from maptask.lab.play.rating import Rating, best_before
from maptask.lab.play.replay import final_line, verify
from maptask.lab.play.session import Session
from maptask.lab.simulate import simulate

SHORT = Settings(size="short", maps=2)
STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def record():
    simulate("bayes", "mixed", 1, SHORT, records=Path("records"))
    return Path("records/episode-00000.jsonl")


def test_recording_changes_nothing_and_never_overwrites():
    recorded = [simulate("utility", "mixed", 2, SHORT, records=Path("records"))["cost_per_leg"] for _ in range(2)]
    assert recorded == [pytest.approx(simulate("utility", "mixed", 2, SHORT)["cost_per_leg"])] * 2
    assert len(list(Path("records").iterdir())) == 4


def test_a_record_verifies_and_exports(record, run):
    assert "2 of 2 maps" in run(f"replay {record} --verify --export out.png")
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_a_changed_score_is_caught(record, run):
    record.write_text(record.read_text().replace('"words":', '"words":1', 1))
    with pytest.raises(SystemExit, match="1"):
        run(f"replay {record} --verify")


def test_killing_the_process_loses_no_finished_turn():
    script = """
import os, pathlib
from maptask.game.settings import Settings
from maptask.lab.play.session import Session
session = Session("utility", "standard", Settings(), 0, folder=pathlib.Path("records"))
for _ in range(7):
    session.advance(), session.advance()
os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode
    episode = Episode.load(next(Path("records").iterdir()))
    assert len(episode.maps[0].turns) == 14 and verify(episode) == []


def test_a_record_cut_anywhere_keeps_its_whole_lines(record):
    content = record.read_bytes()
    for end in range(content.index(b'{"event":"turn"'), len(content), 997):
        record.write_bytes(content[:end])
        turns = sum(len(played.turns) for played in Episode.load(record).maps)
        assert turns == content[: content.rfind(b"\n", 0, end + 1)].count(b'{"event":"turn"')


@pytest.mark.parametrize("tail", ['{"event":"turn","text":"it’'.encode()[:-1], bytes(300)])
def test_half_a_character_or_zeros_after_a_power_cut_are_passed_over(record, tail):
    clean = Episode.load(record)
    record.write_bytes(record.read_bytes() + tail)
    assert Episode.load(record) == clean


def test_damage_to_the_last_line_does_not_pass_for_a_crash(record):
    record.write_bytes(b";".join(record.read_bytes().rstrip().rsplit(b",", 1)))
    with pytest.raises(MapTaskError, match="line"):
        Episode.load(record)


def test_other_line_ends_and_empty_lines_change_nothing(record):
    clean = Episode.load(record)
    record.write_bytes(b"\xef\xbb\xbf" + record.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert Episode.load(record) == clean


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [], "not a maptask record"),
        (lambda lines: lines[:1], "before its first map"),
        (lambda lines: lines[:4] + lines[5:], "line 5: this turn is out of order"),
        (lambda lines: [*lines[:4], lines[4][:30], *lines[5:]], "line 5"),
        (lambda lines: [lines[0].replace("record/2", "record/9"), *lines[1:]], "format"),
        (lambda lines: [line.replace('"landmarks":[{"attributes":{"category":"', '"landmarks":[{"attributes":{"category":"x') for line in lines], "unknown category"),  # noqa: E501
    ],
)  # fmt: skip
def test_a_damaged_record_gets_one_line(record, refused, damage, cause):
    record.write_text("".join(line + "\n" for line in damage(record.read_text().splitlines())))
    assert cause in refused(f"replay {record} --verify")


def finish(session, share):
    """Trace that share of the route."""
    route = session.current.pair.route
    session.advance()
    session.submit("follower", acts=[OKAY], stroke=route[: round(share * len(route))])
    while session.to_move:
        session.advance()
        session.submit("follower", acts=[OKAY])
    return Rating.of([session.current.score])


def test_the_best_so_far_is_among_finished_games_of_the_same_kind():
    def new(size="short"):
        return Session("utility", PERSON, Settings(size=size, maps=1), 0, folder=Path("records"))

    assert best_before(new()) is None
    standings = [finish(new(), 0.3), finish(new(), 0.8), finish(new("full"), 1)]
    Path("records/notes.jsonl").write_text("not a record")
    assert best_before(new()) == standings[1] and [each.stars for each in standings[::2]] == [0, 3]


@pytest.mark.parametrize("speaker", ["bayes", "utility", "guhe", "participant", "ppo", "ppo,learn"])
def test_a_profile_is_picked_up_next_time(speaker):
    def new(name):
        return Session(speaker, PERSON, SHORT, 0, profile=Profile(name))

    first = new("Zoë")
    for _ in range(10):
        first.advance()
        left = first.submit("follower", acts=[OKAY, INKED]).beliefs.features
    assert new(" zoë").advance().beliefs.features == left != new("someone else").advance().beliefs.features


def test_a_profile_can_be_shown_and_reset(run, refused):
    session = Session("bayes", PERSON, SHORT, 0, profile=Profile("p1"))
    session.advance()
    session.submit("follower", acts=[INKED])
    assert run("profile") == "p1\n" and "colour" in run("profile p1")
    Profile("p1").path.write_text("{")
    assert "p1.json" in refused("play --profile p1")
    run("profile p1 --reset")
    assert "no profiles yet" in refused("profile p1")


@pytest.mark.parametrize("name", ["", "../up", "a/b", "x" * 61])
def test_a_profiles_name_cannot_be_a_path(name):
    with pytest.raises(MapTaskError, match="name"):
        Profile(name)


def test_what_users_stored_in_each_format_still_opens(home, run):
    assert "1 of 1 maps" in run(f"replay '{STORED}/record-1.jsonl' --verify")
    line = f"simulate --json --episodes 2 --map '{STORED}/map-1.json' --speaker '{STORED}/policy-1'"
    assert json.loads(run(line))["miss_rate"] < 0.5
    assert simulate(f"{STORED}/style-1.json", "standard", 1, SHORT).rates() == [1, 1]
    (home / "profiles").mkdir(parents=True)
    (home / "profiles/p.json").write_bytes((STORED / "profile-1.json").read_bytes())
    for speaker, known in Profile("p").read().speakers.items():
        assert (
            Session(speaker, PERSON, SHORT, 0, profile=Profile("p")).advance().beliefs.features
            == known.beliefs.features
        )


@pytest.mark.parametrize("points", [2, 500])
def test_a_stroke_far_off_the_page_is_kept_on_it(points):
    session = Session("utility", PERSON, SHORT, 0, folder=Path("records"))
    session.advance()
    session.submit("follower", acts=[OKAY], stroke=[((-1) ** i * 1e308, 1e308) for i in range(points)])
    finish(session, 1)
    assert session.current.score.route_deviation > 0 and verify(Episode.load(session.recorder.path)) == []


def test_two_games_on_one_profile_add_to_each_others_learning():
    def new(name):
        return Session("utility", PERSON, SHORT, 0, profile=Profile(name))

    def complain(session):
        session.advance()
        return session.submit("follower", acts=[OKAY, INKED]).beliefs.features["colour"]

    one, other, alone = new("shared"), new("shared"), new("alone")
    together = [complain(each) for each in (one, other, one, other)]
    assert together == [complain(alone) for _ in range(4)] and Profile("shared").read().speakers["utility"].turns == 4


def test_a_new_records_name_is_put_on_the_disk(monkeypatch):
    synced = set()
    monkeypatch.setattr("os.fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    Session("utility", PERSON, SHORT, 0, folder=Path("new/records"))
    assert {Path(each).stat().st_ino for each in (".", "new", "new/records")} <= synced


def test_a_record_keeps_to_the_rules_of_its_version():
    """Version 1 charged three words for an unread turn, and its undo passed over an okay that drew nothing."""
    episode = Episode.load(STORED / "record-1-undo.jsonl")
    assert verify(episode) == [] and len(final_line(episode.maps[0])) == 1
