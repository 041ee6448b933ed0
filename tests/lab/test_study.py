import getpass
import json
import os
import random
import resource
import signal
import socket
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pygame
import pytest
from at_the_window import Person
from scenes import INKED, OKAY, WHICH

from maptask.app.window.following import Following
from maptask.app.window.giving import Giving
from maptask.app.window.notices import Naming
from maptask.app.window.study import Station
from maptask.game.english import name
from maptask.game.errors import MapTaskError
from maptask.game.record import Episode
from maptask.lab.play.replay import verify
from maptask.lab.study.design import Design
from maptask.lab.study.folder import Study
from maptask.lab.study.procedure import Done, Play, Procedure

SMALL = 'size = "short"\nmaps = 2\nswap_after = 1\npractice = 1\nnaming = 1\nspeaker = "bayes"\n'


def small(folder="study", more=""):
    Path("small.toml").write_text(SMALL + more)
    return Study(Path(folder), Path("small.toml"))


def take_part(participant, note=id):
    """A person whose every move depends only on what the screen shows. `note` is told of each finished turn."""
    procedure = Procedure(participant.study, participant)
    while not isinstance(step := procedure.current, Done):
        while isinstance(step, Play) and (session := step.session).to_move:
            pair, count = session.current.pair, len(session.current.turns) // 2
            if turn := session.advance():
                note(turn)
            elif step.role == "giver":
                landmark = pair.giver[pair.legs[count % 10].landmarks[0]]
                note(
                    session.submit("giver", f"go round the {name(landmark.attributes)}" if count < 20 else "stop there")
                )
            else:
                reply = [[OKAY], [OKAY, INKED], [WHICH]][count % 3]
                note(session.submit("follower", acts=reply, stroke=[(count % 60, 5)] * (OKAY in reply)))
        procedure.submit(name(step.shown) if hasattr(step, "shown") else None)


def gist(folder):
    episodes = [Episode.load(path) for path in sorted(Path(folder).glob("P001/*.jsonl"))]
    assert not any(map(verify, episodes))
    maps = [played for episode in episodes for played in episode.maps]
    return [
        ([turn.model_dump(exclude={"time"}) for turn in each.turns], each.score, len(each.namings)) for each in maps
    ]


def turns_in(study):
    lines = [line for path in study.folder.glob("P001/*.jsonl") for line in path.read_text().split("\n")[:-1]]
    return sum(line.startswith('{"event":"turn"') for line in lines)


def test_the_default_design_is_counterbalanced():
    design = Design.load()
    plans = [[each for block in design.blocks(n) if not block.practice for each, _ in block.maps] for n in range(64)]
    cells = [[(each.category, each.mixed, each.orderly) for each in plan] for plan in plans]
    animate = {"bugs", "fish", "birds", "aliens"}
    conditions = [[(category in animate, *rest) for category, *rest in plan] for plan in cells]
    assert all(len({each[0] for each in plan}) == 8 for plan in cells) and all(len({*plan}) == 8 for plan in conditions)
    for role in (0, 1):
        assert {*Counter(each for plan in conditions[role:16:2] for each in enumerate(plan)).values()} == {1}
        assert {*Counter(each for plan in conditions[role:16:2] for each in pairwise(plan)).values()} == {1}
    assert {*Counter(each for plan in cells[:16] for each in plan).values()} == {4}
    assert [(each.role, each.practice, len(each.maps)) for each in design.blocks(1)] == [
        ("giver", True, 1),
        ("follower", True, 1),
        ("follower", False, 4),
        ("giver", False, 4),
    ]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_killed_at_fifty_random_moments_a_study_loses_no_turn_and_repeats_none():
    take_part(small("whole").enrol())
    expected, rng, kills, folder = gist("whole"), random.Random(0), 0, 0
    while kills < 50:
        study, folder = small(f"study{folder}"), folder + 1
        study.enrol().leave()
        while study.unfinished():
            (reading, writing), before = os.pipe(), turns_in(study)
            if not (child := os.fork()):
                try:
                    take_part(study.find("P001"), lambda turn, pipe=writing: os.write(pipe, b"."))
                finally:
                    os._exit(0)
            os.close(writing)
            with os.fdopen(reading, "rb", 0) as pipe:
                finished = sum(len(pipe.read(1)) for _ in range(rng.randrange(12)))
                time.sleep(rng.uniform(0, 0.004))
                os.kill(child, signal.SIGKILL)
                kills += os.WIFSIGNALED(os.waitpid(child, 0)[1])
                finished += len(pipe.read())
            assert turns_in(study) >= before + finished
        assert gist(study.folder) == expected


def test_a_record_cut_at_any_byte_resumes_with_the_agents_memory():
    take_part(small("whole").enrol())
    whole, expected = Path("whole/P001/block-3.jsonl").read_bytes(), gist("whole")
    score = whole.rindex(b'{"event":"score"')
    for end in (0, 30, whole.index(b"\n") + 500, len(whole) - 9000, score - 1, score, score + 9):
        Path("whole/P001/block-3.jsonl").write_bytes(whole[:end])
        take_part(Study(Path("whole")).find("p001"))
        assert gist("whole") == expected and expected[-1][1]


def test_a_full_disk_gets_a_clear_message_and_harms_nothing():
    take_part(small("whole").enrol())
    study, limits = small(), resource.getrlimit(resource.RLIMIT_FSIZE)
    participant = study.enrol()
    resource.setrlimit(resource.RLIMIT_FSIZE, (Path("whole/P001/block-1.jsonl").stat().st_size - 3000, limits[1]))
    try:
        with pytest.raises(MapTaskError, match=r"cannot write to .*block-1.jsonl: .* make room"):
            take_part(participant)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Path("study/P001/block-1.jsonl").read_text().endswith("}\n")
    take_part(participant)
    assert gist("study") == gist("whole")


def test_two_stations_share_a_folder_but_never_a_participant():
    one, other = small(), Study(Path("study"))
    first, second = one.enrol(), other.enrol()
    assert (first.name, second.name) == ("P001", "P002") and other.unfinished() == {}
    with pytest.raises(MapTaskError, match="another station"):
        other.find("P001")
    first.leave()
    assert other.unfinished() == {"P001": 0}


def test_no_user_host_or_path_reaches_a_record(tmp_path):
    Path("my style.json").write_text('{"format": "maptask-style/1", "trees": {"colour": 1}}')
    Path("own.toml").write_text(SMALL.replace("bayes", str(tmp_path / "my style.json")))
    take_part(Study(Path("study"), Path("own.toml")).enrol())
    written = "".join(path.read_text() for path in Path("study").glob("P001/*"))
    assert "my style.json" in written and "/tmp" not in written and tmp_path.name not in written
    assert f'"{getpass.getuser()}"' not in written and socket.gethostname() not in written


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        ("mapz = 3", "did you mean 'maps'"),
        ("maps = 4", "swap_after is 4"),
        ('speaker = "bays"', "did you mean 'bayes'"),
        ('simulated_follower = "hastey"', "did you mean 'hasty'"),
        ('speaker = "person"', "speaker has to be an agent"),
        ('simulated_follower = "person"', "simulated_follower has to be an agent"),
        ("maps = ", "not valid TOML"),
    ],
)
def test_a_bad_design_is_refused_before_anything_is_made(refused, design, cause):
    Path("d.toml").write_text(design)
    assert cause in refused("study --design d.toml --dry-run 1") and not list(Path().glob("study*"))


def test_a_folder_keeps_to_its_design(run, refused):
    small()
    run("study --write-design d.toml")
    assert Design.load(Path("d.toml")) == Design.load() and "another design" in refused("study --design d.toml")


def test_a_study_is_safe_from_mix_ups(run, refused):
    Path("me.json").write_text('{"format": "maptask-style/1", "trees": {"colour": 1}}')
    Path("own.toml").write_text(SMALL.replace("bayes", "me.json"))
    assert "--design own.toml" in refused("study own.toml --dry-run 1")
    run("study --design own.toml --dry-run 1")
    assert "holds a dry run" in refused("study study-dry-run")
    Study(Path("study"))  # opened with the default design, but nobody came
    Study(Path("study"), Path("own.toml")).enrol()
    Path("me.json").write_text('{"format": "maptask-style/1", "trees": {"colour": 0}}')
    assert "me.json has changed" in refused("study")


def begin(window, more=""):
    station, person = Station(window, small(more=more)), Person(window)
    window.show(station.start)
    station.start.ready.result()
    window.frame([], 0.1)
    return station, person


def test_nothing_is_kept_of_someone_who_declines(window):
    _, person = begin(window)
    person.press(pygame.K_RETURN, pygame.K_n)
    assert not window.running and not list(Path("study").glob("P*"))


def test_a_study_in_the_window_gives_nothing_away(window):
    station, person = begin(window)
    person.press(pygame.K_y)
    screens = []
    while getattr(window.screen, "title", "") != "Thank you":
        screen = window.screen
        screens.append(type(screen).__name__)
        if isinstance(screen, Naming):
            person.type(name(screen.shown) if screen.tries else "a thing")
        elif isinstance(screen, Giving):
            person.press(pygame.K_F1, pygame.K_F2)
            assert not (screen.panel_open or screen.practice)
            person.type("stop there")
        elif isinstance(screen, Following):
            person.press(pygame.K_F1)
            assert not screen.panel_open
            person.follow_route()
        else:
            person.press(pygame.K_RETURN)
    played = [each for each in screens if each != "Notice"]
    assert played == [*["Naming", "Naming", "Giving"] * 2, "Naming", "Naming", "Following"]
    assert station.study.maps_done("P001") == 3


def test_a_giver_can_be_asked_to_click_what_they_meant(window):
    _, person = begin(window, "ask_meant = true")
    person.press(pygame.K_y, pygame.K_RETURN, pygame.K_RETURN)
    person.type(name(window.screen.shown))
    screen = window.screen
    person.type("go between the bugs")
    for landmark in (7, 3):
        assert not screen.session.current.turns
        at = screen.spots[landmark] * screen.scale
        person.send(pygame.MOUSEBUTTONDOWN, button=1, pos=(screen.area.left + at.real, screen.area.top + at.imag))
    assert screen.session.current.turns[0].meant == (7, 3)


@pytest.mark.parametrize("ending", [b"\r", b"\r\n", b"\n"])
def test_resuming_keeps_records_that_an_editor_has_saved_again(ending):
    take_part((study := small()).enrol())
    before = gist("study")
    for path in Path("study").glob("P001/*.jsonl"):
        path.write_bytes(ending.join(path.read_bytes().splitlines()))
    assert not list(study.find("P001").sessions()) and gist("study") == before


def test_a_design_that_is_lost_or_changed_is_not_taken_for_another():
    take_part(small().enrol())
    Path("study/design.toml").write_text(SMALL + "seed = 9")
    with pytest.raises(MapTaskError, match="has changed"):
        Study(Path("study"))
    Path("study/design.toml").unlink()
    with pytest.raises(MapTaskError, match="has lost"):
        Study(Path("study"))
    assert small().design == Study(Path("study")).design


def test_a_record_whose_lines_have_run_together_is_refused_and_kept():
    take_part((study := small()).enrol())
    path = Path("study/P001/block-1.jsonl")
    path.write_bytes(joined := path.read_bytes().replace(b"\n", b" "))
    with pytest.raises(MapTaskError, match="block-1"):
        list(study.find("P001").sessions())
    assert path.read_bytes().startswith(joined)


def test_consent_can_be_given_on_a_russian_keyboard(window):
    station, person = begin(window)
    person.send(pygame.KEYDOWN, key=ord("н"), scancode=pygame.KSCAN_Y, mod=0)
    assert station.procedure.participant.name == "P001"


def test_a_dry_run_walks_the_same_procedure_as_a_person(run):
    take_part(small().enrol())
    run("study --design small.toml --dry-run 1")

    def milestones(folder):
        events = (
            json.loads(line).get("event") for path in sorted(Path(folder).glob("P001/*.jsonl")) for line in path.open()
        )
        return [each for each in events if each != "turn"]

    assert milestones("study-dry-run") == milestones("study") and milestones("study").count("shown") == 3


def test_the_procedure_needs_consent_and_a_finished_map_to_go_on():
    declined, procedure = Procedure(small()), Procedure(small())
    declined.submit(False)
    assert declined.current == Done("") and not list(Path("study").glob("P*"))
    with pytest.raises(MapTaskError, match="consent"):
        procedure.submit("no")
    procedure.submit(True)
    while not isinstance(step := procedure.current, Play):
        procedure.submit(name(step.shown) if hasattr(step, "shown") else None)
    with pytest.raises(MapTaskError, match="not over"):
        procedure.submit()
    assert procedure.current is step
