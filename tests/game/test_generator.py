from collections import Counter

import numpy as np
import pytest

from maptask.game.arrays.geometry import crosses, inside, to_points
from maptask.game.games import generate_pair
from maptask.game.lexicon import CATEGORIES
from maptask.game.maps import MapPair
from maptask.game.settings import Settings
from maptask.lab.evaluation.census import census


def pairs(count=12, **settings):
    return [generate_pair(Settings(**settings), 7, episode) for episode in range(count)]


def test_imap_has_the_published_rates():
    found = census(Settings(), 1000)
    assert found["colour holds"] == pytest.approx(0.40, abs=0.02)
    assert found["critical feature holds"] == pytest.approx(0.92, abs=0.02)
    assert found["missing"] == pytest.approx(0.04, abs=0.01)
    assert found["under ink"] == pytest.approx(0.48, abs=0.03)


@pytest.mark.parametrize("size", ["short", "full"])
def test_most_legs_have_a_rival(size):
    assert census(Settings(size=size), 300)["has a rival"] >= 0.85


def test_clean_maps_do_not_differ():
    for pair in pairs(world="clean"):
        assert not pair.ink and sorted(map(str, pair.giver)) == sorted(map(str, pair.follower))


def test_either_feature_can_be_the_bad_one_in_varied():
    found = [census(Settings(world="varied"), 1, seed) for seed in range(30)]
    colour_better = sum(each["colour holds"] > each["critical feature holds"] for each in found)
    assert 8 <= colour_better <= 22


@pytest.mark.parametrize(("size", "legs", "landmarks"), [("short", (11, 12), (18, 21)), ("full", (33, 36), (50, 60))])
def test_layouts_are_sound(size, legs, landmarks):
    for pair in pairs(size=size):
        route = to_points(pair.route)
        assert legs[0] <= len(pair.legs) <= legs[1] and landmarks[0] <= len(pair.giver) <= landmarks[1]
        assert len({leg.landmarks[0] for leg in pair.legs}) == len(pair.legs)
        for side in (pair.giver, pair.follower):
            spots = to_points([each.at for each in side])
            assert (np.abs(spots[:, None] - spots) + 99 * np.eye(len(spots))).min() >= 2 * pair.radius
            assert np.abs(spots[:, None] - route).min() > pair.radius
        steps = range(len(route) - 1)
        assert not any(crosses(*route[i : i + 2], *route[j : j + 2]) for i in steps for j in steps[i + 2 :])


def test_ink_covers_just_the_landmarks_whose_colour_is_hidden():
    for pair in pairs(6) + pairs(6, size="short"):
        blots = [to_points(blot) for blot in pair.ink]
        for each in pair.follower:
            assert any(inside(complex(*each.at), blot) for blot in blots) == (each.attributes["colour"] is None)


def test_the_three_factors():
    for pair in pairs(mixed=False, animate=True):
        [category] = {each.attributes["category"] for each in pair.giver}
        assert CATEGORIES[category]["animate"]
    for pair in pairs(mixed=True, animate=False):
        counts = Counter(each.attributes["category"] for each in pair.giver)
        assert len(counts) > 1 and counts[pair.factors.category] > len(pair.giver) / 2
        assert not any(CATEGORIES[category]["animate"] for category in counts)
    orderly, disorderly = (census(Settings(orderly=each), 200) for each in (True, False))
    assert orderly["under ink"] == pytest.approx(disorderly["under ink"], abs=0.03)
    assert orderly["stretches of ink"] < 1.3 and disorderly["stretches of ink"] > 3


def test_a_generated_pair_reads_back_from_its_file():
    for pair in pairs(3):
        assert MapPair.model_validate_json(pair.to_json()).model_dump() == pair.model_dump()
