import numpy as np
import pytest
from scenes import INKED, OKAY, WHICH, Game, bugs, go, scene

from maptask.agents.registry import make_speaker
from maptask.game.acts import Act, Description
from maptask.game.settings import Settings
from maptask.lab.probes import Blundering, Circling, Inattentive
from maptask.lab.simulate import play_batch, simulate

UPPER, LOWER = (20, 17), (20, 29)  # a line above either is about as far from the start
TWO = [bugs(2, "red", *UPPER), bugs(4, "blue", *LOWER)]


def passed(game):
    return UPPER if game.pen.imag < 18 else LOWER


@pytest.mark.parametrize(
    ("said", "meant"), [({"colour": "red"}, UPPER), ({"number": 4}, LOWER), ({"place": "lower"}, LOWER)]
)
def test_a_clear_description_is_drawn(said, meant):
    game = Game(scene(TWO))
    assert game.say(go(**said)) == [OKAY] and passed(game) == meant


def test_it_asks_when_two_fit_and_takes_an_addition():
    game = Game(scene(TWO))
    assert game.say(go()) == [WHICH]
    more = Act(kind="add", landmarks=(Description(attributes={"category": "bugs", "number": 4}),))
    assert game.say(more) == [OKAY] and passed(game) == LOWER


def test_it_guesses_when_told_to():
    game = Game(scene(TWO))
    game.say(go())
    assert game.say(Act(kind="guess")) == [OKAY]


def test_it_remarks_on_ink_and_still_draws_if_it_can():
    inked = scene(TWO, ink=[[[10, 5], [30, 5], [30, 35], [10, 35]]])
    assert Game(inked).say(go(colour="red")) == [INKED]
    assert Game(inked).say(go(colour="red", number=2)) == [OKAY, INKED]


def test_a_wrong_colour_does_not_rule_a_landmark_out():
    game = Game(scene([bugs(2, "red", 12, 24)], [bugs(2, "orange", 12, 24)]))
    assert game.say(go(colour="red", number=2)) == [OKAY, Act(kind="differs", attribute="colour", value="orange")]


def test_it_says_when_it_has_no_such_landmark():
    assert Game(scene(TWO)).say(go(category="fish")) == [Act(kind="not_found")]


def test_it_can_be_silently_wrong():
    game = Game(scene(TWO, [bugs(2, "blue", *UPPER), bugs(4, "red", *LOWER)]))
    assert game.say(go(colour="red")) == [OKAY] and passed(game) == LOWER


def test_a_relation_picks_out_a_landmark():
    game = Game(scene([*TWO, {"category": "fish", "pattern": "plain", "colour": "red", "at": [30, 39]}]))
    fish = Description(attributes={"category": "fish"})
    landmark = Description(attributes={"category": "bugs"}, relation="next to", relatum=fish)
    assert game.say(go().model_copy(update={"landmarks": (landmark,)})) == [OKAY] and passed(game) == LOWER


def test_a_colour_blind_follower_sees_no_colour():
    assert Game(scene(TWO), "colour-blind,mishears=0").say(go(colour="red")) == [INKED]


def test_kinds_of_partner_differ_as_their_names_say():
    found = {name: simulate("utility", name, 32) for name in ("hasty", "standard", "careful", "miscounting")}
    assert found["hasty"]["turns_per_leg"] < found["standard"]["turns_per_leg"] < found["careful"]["turns_per_leg"]
    assert found["standard"]["miss_rate"] < min(found["hasty"]["miss_rate"], found["miscounting"]["miss_rate"])


@pytest.mark.parametrize("cheat", [Circling(), Inattentive()], ids=lambda each: type(each).__name__)
def test_following_costs_less_than_cheating(cheat):
    settings = Settings(maps=2)
    assert simulate("utility", cheat, 32, settings)["cost_per_leg"] > 1.3 * simulate(episodes=32)["cost_per_leg"]


def test_one_forced_mistake_seldom_ruins_a_map():
    results = play_batch(make_speaker("utility"), Blundering(), Settings(), 0, range(64)).results
    assert np.mean(results["missed"] > results["legs"] / 2) < 0.05
