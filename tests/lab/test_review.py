from pathlib import Path

import pygame
import pytest
from at_the_window import Person
from PIL import Image
from scenes import OKAY, WHICH, bugs, scene

from maptask.app.window.browser import Browser
from maptask.app.window.viewer import Viewer
from maptask.game.acts import Act
from maptask.game.record import PERSON, Episode
from maptask.game.settings import Settings
from maptask.lab.annotation.archive import record_paths
from maptask.lab.play.replay import final_line, replay
from maptask.lab.play.session import Session
from maptask.lab.review.story import Story
from maptask.lab.review.what_if import branch
from maptask.lab.simulate import play_recorded

GIVER = [bugs(4, "red", 20, 24), bugs(2, "blue", 24, 31), bugs(1, "green", 50, 16)]
LEGS = [{"landmarks": [0], "along": 15}, {"landmarks": [2], "along": 45}]


def played(speaker, follower="standard", seed=0, pair=None, **settings):
    session = Session(speaker, follower, Settings(**settings), seed, pair=pair, folder=Path("records"))
    play_recorded(session)
    return Episode.load(session.recorder.path)


def test_a_silent_mistake_is_shown_with_what_was_meant_and_why():
    swapped = [bugs(4, "blue", 20, 24), bugs(2, "red", 24, 31), GIVER[2]]
    episode = played("incremental", "hasty", pair=scene(GIVER, swapped, legs=LEGS), maps=1)
    moment = Story(episode.header, episode.maps[0]).at(2)
    notes = dict(moment.notes)
    assert (moment.meant, moment.took, moment.trouble) == ((0,), (1,), "mistake")
    assert notes["Meant"] == "the four red bugs" and notes["Took"] == "the two red bugs: the wrong one"
    assert notes["Why"] == "2 rivals are near; saying the colour rules them all out."


def test_what_a_person_took_is_inferred_from_their_stroke():
    session = Session("fixed,features=colour", PERSON, Settings(maps=1), 0, pair=scene(GIVER, legs=LEGS))
    for reply, stroke in ((WHICH, []), (OKAY, [(15, 28), (26, 27)]), (Act(kind="undo"), []), (OKAY, [(22, 20)])):
        session.advance()
        session.submit("follower", acts=[reply], stroke=stroke)
    story = Story(session.episode.header, session.current)
    assert [story.trouble(turns) for turns in (2, 4, 8)] == ["question", "mistake", ""]
    assert "inferred" in dict(story.at(4).notes)["Took"]
    assert final_line(session.current).tolist() == replay(session.current).lines[-1].tolist() == [5 + 20j, 22 + 20j]


@pytest.mark.parametrize("speaker", ["bayes", "utility", "ppo", "styles"])
def test_a_branch_with_nothing_changed_goes_as_the_game_did(speaker):
    episode = played(speaker, "mixed", size="short", maps=3)
    again, line = branch(episode, 2, 7, speaker)
    assert [(each.acts, each.text, each.beliefs) for each in again.turns] == [
        (each.acts, each.text, each.beliefs) for each in episode.maps[2].turns
    ]
    assert line.tolist() == final_line(episode.maps[2]).tolist()


def test_another_speaker_learns_from_the_dialogue_so_far_and_ink_can_be_taken_away():
    episode = played("colourful", maps=2)
    other, _ = branch(episode, 1, 20, "utility")
    assert other.turns[:20] == episode.maps[1].turns[:20] and other.turns[20].beliefs.features["colour"] < 0.7
    clean, _ = branch(episode, 1, 0, "colourful", ink=False)
    assert "hidden" not in {act.kind for turn in clean.turns for act in turn.acts} and not clean.pair.ink


def test_agents_take_over_from_a_person_who_gave_several_legs_at_once():
    pair = scene([bugs(n, "red", 4 + 10 * n, 24) for n in range(1, 5)])
    session = Session(PERSON, "standard", Settings(maps=1), 0, pair=pair)
    for line in ("above the single bug, then above the two bugs", "above the three bugs"):
        session.submit("giver", line)
        session.advance()
    again, _ = branch(session.episode, 0, 2, "bayes")
    assert [turn.meant for turn in again.turns[2::2]] == [(2,), (3,)] and not again.score.missed


def wait(window, future):
    future.exception()
    window.frame([], 0.1)


def test_from_the_browser_to_a_mistake_and_a_what_if(window):
    played("incremental", "hasty", maps=2)
    Path("records/bad.jsonl").write_text("nothing")
    browser, person = Browser(window, record_paths([Path("records")])), Person(window)
    browser.paths.sort()
    window.show(browser)
    for key in (pygame.K_UP, pygame.K_DOWN):
        person.send(pygame.KEYDOWN, key=key, mod=0)
        browser.watch()
        wait(window, window.screen.ready)
        assert isinstance(window.screen, Viewer) or "bad.jsonl" in browser.fault
    viewer = window.screen
    person.press(pygame.K_m)
    assert viewer.review.moment.trouble == "mistake"
    person.press(pygame.K_w, pygame.K_3, pygame.K_i)
    wait(window, window.screen.pending)
    assert len(window.screen.pages) == 2 and (window.screen.speaker, window.screen.ink) == ("utility", False)
    person.press(pygame.K_ESCAPE)
    assert window.screen is viewer


def test_a_gif_has_a_frame_for_each_turn(run, refused):
    episode = played("utility", size="short", maps=2)
    run("replay records/episode-00000.jsonl --export game.gif --only 2")
    with Image.open("game.gif") as gif:
        assert gif.n_frames == len(episode.maps[1].turns) + 1
    assert "already exists" in refused("replay records/episode-00000.jsonl --export game.gif")
