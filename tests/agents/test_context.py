import json

import numpy as np
import pygame
import pytest
from scenes import OKAY, WHICH, Game, bugs, go, scene

from maptask.game.acts import Act, Description
from maptask.game.drawing.sprites import sprite
from maptask.game.english import say
from maptask.game.games import generate_pair
from maptask.game.lexicon import CATEGORIES, DATA, IMAP, critical_values
from maptask.game.maps import MapPair
from maptask.game.parser import parse
from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.play.session import Session
from maptask.lab.simulate import simulate

WIDE = {"size": [200, 40], "route": [[5, 20], [195, 20]]}


def fish(pattern, colour, x, y):
    return {"category": "fish", "pattern": pattern, "colour": colour, "at": [x, y]}


def filler(count):
    """Far to the right. They only make the page crowded, so that "near" means 15 units or so."""
    return [fish("plain", "green", 120 + 7 * (i // 5), 4 + 8 * (i % 5)) for i in range(count)]


def first_words(speaker, landmarks, passed=(0,)):
    pair = scene([*landmarks, *filler(50)], legs=[{"landmarks": passed, "along": 15}], **WIDE)
    turn = Session(speaker, PERSON, Settings(maps=1), 0, pair=pair).advance()
    return [[sorted(map(str, each.attributes.values())) for each in head.chain] for head in turn.acts[0].landmarks]


@pytest.mark.parametrize(
    ("distractors", "other", "said"),
    [
        ("circle", bugs(2, "blue", 70, 24), ["bugs"]),
        ("type", bugs(2, "blue", 70, 24), ["bugs", "red"]),
        ("type", fish("plain", "blue", 70, 24), ["bugs"]),
        ("all", fish("plain", "blue", 70, 24), ["bugs", "red"]),
        ("circle", bugs(2, "blue", 29, 15), ["bugs", "red"]),
        ("salience,slack=0", bugs(2, "blue", 29, 15), ["bugs"]),  # farther from the pen, so less salient
        ("salience,slack=0", bugs(2, "blue", 12, 25), ["bugs", "red"]),
        ("salience,slack=0,salience=size", bugs(5, "blue", 29, 15), ["bugs", "red"]),
        ("salience,slack=0,salience=size", bugs(1, "blue", 12, 25), ["bugs"]),
    ],
)
def test_which_landmarks_are_distractors(distractors, other, said):
    assert first_words(f"incremental,distractors={distractors}", [bugs(4, "red", 20, 24), other]) == [[said]]


@pytest.mark.parametrize(
    ("search", "said"), [("incremental", ["4", "bugs", "red"]), ("greedy", ["4", "bugs"]), ("brevity", ["4", "bugs"])]
)
def test_only_the_incremental_search_keeps_a_colour_that_turns_out_not_to_be_needed(search, said):
    landmarks = [bugs(4, "red", 20, 24), bugs(3, "purple", 22, 33), bugs(2, "red", 14, 31)]
    assert first_words(f"incremental,search={search}", landmarks) == [[said]]


def test_a_pair_is_described_from_one_perspective():
    landmarks = [fish("striped", "red", 20, 24), fish("spotted", "blue", 20, 16), fish("plain", "red", 14, 29)]
    speaker = "incremental,order=critical+colour"
    assert first_words(speaker, landmarks, (0, 1)) == [[["fish", "striped"]], [["fish", "spotted"]]]
    assert first_words(f"{speaker},coherent=false", landmarks, (0, 1))[1] == [["blue", "fish"]]


def test_a_relatum_is_described_through_another_where_that_tells_twins_apart():
    twins = [bugs(4, "red", 20, 24), bugs(4, "red", 20, 37), fish("plain", "red", 27, 23), fish("plain", "red", 27, 38)]
    landmarks, speaker = [*twins, fish("striped", "blue", 34, 24)], "incremental,order=relation"
    assert first_words(speaker, landmarks) == [[["bugs"], ["fish", "plain"], ["fish", "striped"]]]
    assert first_words(f"{speaker},relata=1", landmarks) == [[["bugs"]]]

    far = Description(attributes={"category": "fish", "pattern": "striped"})
    near = Description(attributes={"category": "fish", "pattern": "plain"}, relation="next to", relatum=far)
    head = Description(attributes={"category": "bugs"}, relation="next to", relatum=near)
    act = Act(kind="instruct", heading="right", side="above", landmarks=[head])
    assert parse(say([act]), IMAP, "giver") == [act]
    game = Game(scene([*landmarks, *filler(50)], **WIDE | {"start": [5, 35]}))
    assert game.say(act) == [OKAY] and game.pen.imag < 24


def test_a_relatum_that_the_follower_has_found_beats_a_nearer_one():
    landmarks = [fish("striped", "red", 13, 24), bugs(4, "red", 20, 24), fish("spotted", "red", 25.5, 25)]
    legs = [{"landmarks": [0], "along": 8}, {"landmarks": [1], "along": 15}]
    for speaker, pattern in (("relational", "striped"), ("relational,prominent=false", "spotted")):
        session = Session(
            speaker, PERSON, Settings(maps=1), 0, pair=scene([*landmarks, *filler(50)], legs=legs, **WIDE)
        )
        session.advance()
        session.submit("follower", acts=[OKAY])
        assert session.advance().acts[0].landmarks[0].relatum.attributes["pattern"] == pattern


@pytest.mark.parametrize("speaker", ["utility", "incremental,distractors=all,search=greedy", "styles", "bayes"])
def test_among_identical_landmarks_a_speaker_does_its_best_and_gets_to_the_end(speaker):
    crowd = [bugs(2, "red", x, y) for x in range(8, 55, 6) for y in (4, 10, 16, 24, 30, 36)]
    session = Session(speaker, PERSON, Settings(maps=1), 0, pair=scene(crowd))
    while session.to_move:
        session.submit("follower", acts=[OKAY if session.advance().acts[0].kind == "guess" else WHICH])
    assert len(session.current.turns) == 8 * len(session.current.pair.legs)


def test_in_a_patchy_world_neighbours_are_alike_and_blots_hide_the_critical_feature():
    def likeness(pair):
        spots, colours = (
            np.array([each.at for each in pair.giver]) @ [1, 1j],
            [e.attributes["colour"] for e in pair.giver],
        )
        return np.mean(np.array(colours)[np.abs(spots - spots[:, None]).argsort()[:, 1]] == colours)

    patchy, usual = ([generate_pair(Settings(world=world), seed) for seed in range(8)] for world in ("patchy", "imap"))
    assert np.mean([*map(likeness, usual)]) < 0.25 < 0.5 < np.mean([*map(likeness, patchy)])
    blotted = [list(each.attributes.values())[-1] is None for pair in patchy for each in pair.follower]
    assert np.mean(blotted) == pytest.approx(0.35, abs=0.07)
    assert MapPair.model_validate_json(patchy[0].to_json()).follower == patchy[0].follower


@pytest.mark.parametrize(("follower", "sure"), [("standard,infers=false", False), ("standard", True)])
def test_the_follower_infers_what_a_blot_hides_from_its_neighbours(follower, sure):
    def side(middle):
        return [bugs(n, "red", x, y) for n, y in ((4, 8), (1, 32)) for x in (14, 26)] + [
            bugs(middle or n, "blue", 20, y) | ({} if middle == 0 else {"number": None}) for n, y in ((4, 13), (1, 27))
        ]

    game = Game(scene(side(0) + filler(50), side(None) + filler(50), **WIDE), f"{follower},mishears=0,doubt=0")
    assert (game.say(go("right", number=4, colour="blue"))[0] == OKAY) == sure
    assert not sure or game.pen.imag < 20


def test_scene_context_pays_in_patchy_and_changes_nothing_elsewhere():
    def cost(follower, world):
        return simulate("utility", follower, 64, Settings(world=world))["cost_per_leg"]

    assert cost("standard", "patchy") < cost("standard,infers=false", "patchy") - 0.02
    assert cost("standard", "imap") == cost("standard,infers=false", "imap")


def test_sizes_are_those_of_the_pictures():
    for category, entry in CATEGORIES.items():
        pictures = (
            sprite({"category": category, "colour": "red", entry["critical"]: v}, 60) for v in critical_values(category)
        )
        covered = [pygame.surfarray.array_alpha(each).mean() / 255 for each in pictures]
        assert covered == pytest.approx(DATA["sizes"][category], abs=0.02)


def test_reproduce_context_sets_each_switch_against_the_default(run):
    report = json.loads(run("reproduce context --runs 16 --json"))
    assert report["distractors"]["exhaustive"]["words_per_leg_change"]["mean"] > 1
    assert report["parts"]["default"]["cost_per_leg_change"] == {"mean": 0, "margin": 0}
    assert "no scene context" in run("reproduce context --runs 2")


@pytest.mark.parametrize("speaker", ["utility,slack=1", "bayes,distractors=all", "utility,relata=0,prominent=false"])
def test_a_switch_that_would_do_nothing_is_refused(refused, speaker):
    assert speaker.split(",")[-1].split("=")[0] in refused(f"simulate --speaker {speaker}")
