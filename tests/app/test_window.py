"""The real screens on an invisible display, driven by the events that a mouse and a keyboard send."""

import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest
from at_the_window import Person

from maptask.app.window.following import Following
from maptask.app.window.giving import Giving
from maptask.app.window.play import Game
from maptask.app.window.results import Ending, Reveal
from maptask.app.window.review import Review
from maptask.app.window.viewer import Viewer
from maptask.game.record import PERSON, Episode
from maptask.game.settings import Settings
from maptask.lab.play.replay import verify
from maptask.lab.play.session import Session
from maptask.lab.simulate import simulate

SETTINGS = Settings(size="short", maps=2)


@pytest.fixture
def person(window):
    game = Game(window, lambda: Session("bayes", PERSON, SETTINGS, 5, folder=Path("records")), lambda: None)
    window.show(game.start)
    game.start.ready.result()
    assert not Path("records").exists()
    Person(window).press(pygame.K_RETURN)
    return Person(window)


def test_a_whole_game_by_mouse(person, window):
    for _ in range(2):
        assert isinstance(window.screen, Following)
        person.follow_route()
        assert isinstance(window.screen, Reveal) and not window.screen.score.missed
        person.press(pygame.K_RETURN)
    assert isinstance(window.screen, Ending) and window.screen.rating.stars == 3
    assert verify(Episode.load(next(Path("records").iterdir()))) == []
    person.press(pygame.K_RETURN)
    assert isinstance(window.screen, Following) and len(list(Path("records").iterdir())) == 2


def test_drawing_with_keys_and_undoing(person, window):
    pad = window.screen.pad
    start = pad.pen
    person.press(pygame.K_UP, pygame.K_UP, pygame.K_RIGHT, pygame.K_RETURN, pygame.K_RETURN, pygame.K_z)
    assert pad.pen == pytest.approx(start + 1 - 2j) and person.said[0].kind == "undo"
    person.press(pygame.K_z, pygame.K_z)
    assert pad.pen == start and len(window.screen.session.current.turns) == 9


@pytest.mark.parametrize(("key", "kind"), [("F2", "which"), ("F3", "not_found"), ("F4", "hidden"), ("F5", "again")])
def test_replies_by_key(person, key, kind):
    person.press(getattr(pygame, f"K_{key}"))
    assert [act.kind for act in person.said] == [kind]


def test_clicking_a_landmark_says_how_it_looks(person, window):
    landmarks = window.screen.pad.pair.seen_by_follower
    for inked in (True, False):
        landmark = next(each for each in landmarks if (each.attributes["colour"] is None) == inked)
        person.drag(complex(*landmark.at))
        person.press(pygame.K_1)
        person.send(pygame.TEXTINPUT, text="1")
        assert not window.screen.entry.is_focused
        assert [(act.attribute, act.value) for act in person.said] == [("colour", landmark.attributes["colour"])]


def test_with_shift_a_remark_goes_with_the_next_acknowledgement(person):
    pygame.key.set_mods(pygame.KMOD_SHIFT)
    person.press(pygame.K_F4)
    pygame.key.set_mods(0)
    person.press(pygame.K_RETURN)
    assert [act.kind for act in person.said] == ["okay", "hidden"]


def test_typed_replies_do_what_the_buttons_do(person):
    person.type("mine are orange")
    assert [(act.kind, act.value) for act in person.said] == [("differs", "orange")]
    person.press(pygame.K_F2)
    assert person.said[0].kind == "which"


@pytest.mark.parametrize("text", ["can you repeat", "2 trees?"])
def test_the_keys_of_a_reply_are_never_shortcuts(person, window, text):
    person.type(text)
    assert [turn.text for turn in window.screen.session.current.turns[1::2]] == [text]


def test_asking_what_a_name_means(window):
    settings = Settings(world="wildlife", size="short")
    window.show(Following(window, Session("incremental,order=critical,eager=true", PERSON, settings, 1), lambda: None))
    Person(window).press(pygame.K_F4, pygame.K_F4, pygame.K_TAB)
    [(species, notes)] = window.screen.notes.said.items()
    assert list(notes) == [0, 1] and species in window.screen.name_button.text


def test_giving_by_typing(window):
    game, person = Game(window, lambda: Session(PERSON, "standard", SETTINGS, 5), lambda: None, "giver"), Person(window)
    game.begin()
    person.type("go up a bit")
    hidden = pygame.image.tobytes(window.screen.page, "RGB")
    assert len(game.session.line) > 1 and hidden == pygame.image.tobytes(window.screen.clean, "RGB")
    person.press(pygame.K_F1, pygame.K_F2)
    assert hidden != pygame.image.tobytes(window.screen.page, "RGB")
    person.type("stop there")
    assert isinstance(window.screen, Reveal)


def test_the_panel_moves_at_once_but_keeps_the_landmark_secret(person, window):
    panel = window.screen.panel
    before, ink = panel.beliefs.features["colour"], panel.ink
    person.press(pygame.K_F4)
    assert panel.beliefs.features["colour"] < before and "could not be seen" in panel.reason and panel.ink == ink
    person.press(pygame.K_RETURN)
    assert panel.ink != ink


def test_random_input_and_resizing_break_nothing(person, window):
    rng, keys = (
        random.Random(0),
        [*range(pygame.K_RIGHT, pygame.K_UP + 1), *range(pygame.K_F1, pygame.K_F6), *b"z12\t\r\x1b"],
    )
    for _ in range(600):
        pos = rng.randrange(-50, 1400), rng.randrange(-50, 800)
        if rng.random() < 0.02:
            window.native.size = rng.choice([(1280, 720), (40, 30), (500, 900), (1, 1)])
        elif rng.random() < 0.4:
            person.send(rng.choice([pygame.KEYDOWN, pygame.KEYUP]), key=rng.choice(keys), mod=0)
        else:
            kinds = pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL
            person.send(rng.choice(kinds), pos=pos, button=1, x=0, y=rng.choice([-1, 1]))
    assert all(verify(Episode.load(path)) == [] for path in Path("records").iterdir())


def test_a_tiny_window_with_a_blinking_cursor(person):
    person.window.native.size = 1, 1
    for letter in "which one?" + " " * 80:
        person.send(pygame.TEXTINPUT, text=letter)
    person.type("")
    assert person.said[0].kind == "which"


def test_deleting_a_selection_that_was_already_sent(window):
    window.show(Giving(window, Session(PERSON, "standard", SETTINGS, 5), lambda: None))
    for letter in "hello":
        Person(window).send(pygame.TEXTINPUT, text=letter)
    window.typing.select_range = [0, 5]
    Person(window).type("")
    Person(window).press(pygame.K_BACKSPACE)
    Person(window).type("hi")
    assert [turn.text for turn in window.screen.session.current.turns[::2]] == ["hello", "hi"]


def test_the_viewer_steps_skips_and_plays(window):
    simulate("utility", "standard", 1, SETTINGS, records=Path("records"))
    episode = Episode.load("records/episode-00000.jsonl")
    viewer, person = Viewer(window, Review(episode)), Person(window)
    window.show(viewer)
    person.press(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_LEFT)
    assert viewer.review.turns == episode.maps[0].turns[:2]
    person.press(pygame.K_PAGEDOWN)
    assert (viewer.review.index, viewer.review.turns) == (1, [])
    person.press(pygame.K_SPACE)
    for _ in range(200):
        window.frame([], 1.0)
    assert not viewer.playing and viewer.review.score == episode.maps[1].score
    person.press(pygame.K_PAGEDOWN, pygame.K_HOME)
    assert viewer.review.position == 0


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_no_display_gets_one_line(monkeypatch):
    for name in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    script = Path(__file__).parents[2] / "play.py"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 2 and done.stderr.splitlines() == [done.stderr.strip()] and "no display" in done.stderr


@pytest.mark.parametrize(("screen", "players"), [(Following, ("utility", PERSON)), (Giving, (PERSON, "standard"))])
def test_a_half_typed_line_outlives_a_resize_and_page_keys_scroll(window, screen, players):
    session, person = Session(*players, SETTINGS, 5), Person(window)
    window.show(screen(window, session, lambda: None))
    for _ in range(3):
        window.screen.entry.focus()
        person.type("hello")
    window.screen.entry.focus()
    person.send(pygame.TEXTINPUT, text="the red")
    window.native.size = 1000, 600
    person.send(pygame.TEXTINPUT, text=" one")
    assert window.size == (1000, 600) and window.screen.entry.get_text() == "the red one"
    person.press(pygame.K_PAGEUP, pygame.K_PAGEUP, pygame.K_PAGEDOWN)
    assert window.screen.scrolled == 1


@pytest.mark.parametrize("text", ["\u200b", "\u0301", "\u200d\ufe0f", "向左走", "לך שמאלה", "🦉👍🏽", "a\u200bb"])
def test_any_character_can_be_typed_into_the_empty_box(window, text):
    session = Session(PERSON, "standard", SETTINGS, 5)
    window.show(Giving(window, session, lambda: None))
    Person(window).type(text)
    assert session.current.turns[0].text == text


def test_the_mouse_is_placed_in_pixels_on_a_high_dpi_screen(person, window):
    pad, native = window.screen.pad, window.native
    window.native = SimpleNamespace(size=(640, 360), get_surface=native.get_surface, flip=native.flip)
    person.send(pygame.MOUSEBUTTONDOWN, button=1, pos=(pad.area.centerx / 2, pad.area.centery / 2))
    window.native = native
    assert pad.pressed == pytest.approx(32.5 + 45j, abs=0.2)


def test_pygame_installed_over_pygame_ce_gets_one_line_with_the_cure():
    Path("pygame.py").write_text("")
    done = subprocess.run([sys.executable, "-m", "maptask", "play"], capture_output=True, text=True, check=False)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "force-reinstall pygame-ce" in done.stderr
