import io
from itertools import combinations

import numpy as np
import pygame
import pytest
from PIL import Image

from maptask.game.arrays.geometry import inside, to_points
from maptask.game.drawing.lines import draw_line
from maptask.game.drawing.page import draw_page
from maptask.game.drawing.picture import draw_pair, draw_result, encoded, flattened
from maptask.game.drawing.sprites import sprite
from maptask.game.drawing.style import COLOURS, INK, PAPER, PEN
from maptask.game.drawing.typeface import font
from maptask.game.games import generate_pair
from maptask.game.lexicon import CATEGORIES, critical_values
from maptask.game.maps import MapPair
from maptask.game.settings import Settings

FIGURES = [
    {"category": category, entry["critical"]: value}
    for category, entry in CATEGORIES.items()
    for value in critical_values(category)
]
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
}


def pixels(surface):
    return pygame.surfarray.array3d(surface).astype(int)


def sheet(ground=PAPER):
    surface = pygame.Surface((40, 40), depth=32)
    surface.fill(ground)
    return surface


def cielab(colour, vision):
    rgb = np.array(colour) / 255
    seen = np.clip(vision @ np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92), 0, 1)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ seen / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def small_map(colour, name="old mill"):
    landmarks = [{"category": "fish", "pattern": "striped", "colour": colour, "at": [15, 10]}]
    landmarks.append({"name": name, "at": [29, 29]})
    return MapPair(
        format="maptask-map/1",
        size=[30, 30],
        start=[0, 15],
        route=[[0, 15], [30, 15]],
        giver=landmarks,
        follower=landmarks,
        ink=[[[10, 5], [20, 5], [20, 14], [10, 14]]],
    )


@pytest.mark.parametrize("colour", [*COLOURS, None])
def test_every_figure_looks_different_when_small(colour):
    looks = []
    for figure in FIGURES:
        surface = sheet(PAPER if colour else INK)
        surface.blit(sprite(figure | {"colour": colour}, 20))
        looks.append((figure, pixels(surface)))
    for (one, first), (other, second) in combinations(looks, 2):
        assert (np.abs(first - second).max(axis=2) > 50).sum() > 40, (one, other)


@pytest.mark.parametrize("attributes", [{"category": "mill"}, *(each | {"colour": "red"} for each in FIGURES)], ids=str)
def test_a_sprite_stays_within_its_radius(attributes):
    x, y = np.nonzero(pygame.surfarray.array_alpha(sprite(attributes, 50)) > 127)
    assert np.hypot(x - 49.5, y - 49.5).max() <= 50.5


@pytest.mark.parametrize("vision", VISIONS)
def test_colours_stay_apart(vision):
    for one, other in combinations(COLOURS, 2):
        first, second = (cielab(COLOURS[name], np.array(VISIONS[vision])) for name in (one, other))
        assert np.linalg.norm(first - second) > 20, (one, other)


@pytest.mark.parametrize(
    ("role", "secrets"), [("giver", ["follower", "ink"]), ("follower", ["giver", "route", "legs"])]
)
def test_a_page_needs_nothing_of_the_other_map(role, secrets):
    blind = generate_pair(Settings(), 1).model_copy(update=dict.fromkeys(secrets))
    page = draw_page(blind, role, 2.85)
    assert page.size == (185, 256)
    assert np.array_equal(pixels(page), pixels(draw_page(generate_pair(Settings(), 1), role, 2.85)))


def test_ink_hides_colour_entirely():
    red, blue = small_map("red"), small_map("blue")
    assert np.array_equal(pixels(draw_page(red, "follower", 8)), pixels(draw_page(blue, "follower", 8)))
    assert not np.array_equal(pixels(draw_page(red, "giver", 8)), pixels(draw_page(blue, "giver", 8)))


@pytest.mark.parametrize("name", ["<b>mill</b>", "a\0b", "w" * 60, "\u200b", "\u0301", "水車 🏠"])
def test_any_name_can_be_drawn(name):
    assert draw_pair(small_map("red", name), 4).size == (276, 160)


@pytest.mark.parametrize("size", ["short", "full"])
def test_blots_cover_exactly_the_inked_landmarks(size):
    for seed in range(20):
        pair = generate_pair(Settings(size=size), seed)
        blots = [to_points(blot) for blot in pair.ink]
        for landmark in pair.follower:
            covered = any(inside(complex(*landmark.at), blot) for blot in blots)
            assert covered == (landmark.attributes["colour"] is None), seed


@pytest.mark.parametrize("dashed", [False, True])
@pytest.mark.parametrize("points", [[], [2 + 2j], [2 + 2j] * 3, [2 + 2j, 2 + 2j, 9 + 2j], [-50j, -60j]])
def test_a_line_starts_at_its_first_point(points, dashed):
    surface = sheet()
    draw_line(surface, np.array(points), 10, PEN, dashed=dashed)
    assert surface.get_at((20, 20))[:3] == (PEN if 2 + 2j in points else PAPER)


def test_a_result_marks_the_missed_leg():
    pair = generate_pair(Settings(size="short"), 1)
    hit, missed = (pixels(draw_result(pair, "giver", 5, np.array([]), legs)) for legs in ([], [0]))
    assert 0 < (hit != missed).any(axis=2).sum() < 15**2


def test_fonts_outlive_a_closed_window():
    size = font(20).size("START")
    pygame.quit()
    pygame.font.init()
    assert font(20).size("START") == size


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_saved_picture_keeps_its_colours(kind):
    page = draw_page(generate_pair(Settings(size="short"), 0), "follower", 4)
    saved = np.array(Image.open(io.BytesIO(encoded(page, kind))), int)
    assert np.abs(saved - flattened(page)).mean() < (4 if kind == "jpeg" else 1e-9)


@pytest.mark.parametrize("letters", ["中文", "של", "🦉😀", "한글", "कख", "عب"])
def test_no_script_is_drawn_as_boxes(letters):
    one, other = (pygame.image.tobytes(font(20).render(each, True, "black"), "RGBA") for each in letters)
    assert one != other


def test_hebrew_runs_from_right_to_left():
    assert [run for _, run in font(20).runs("לך 12 שמאלה")] == [" שמאלה", "12", "לך "]
