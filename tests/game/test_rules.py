import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import OKAY, WHICH, Game, bugs, go, scene

from maptask.game.acts import Act, pack, unpack
from maptask.game.arrays.jit import kernel
from maptask.game.arrays.turns import PackedTurn, update_instruction
from maptask.game.grounding import updated
from maptask.game.lexicon import IMAP
from maptask.game.scoring import route_deviation
from maptask.game.settings import Settings
from maptask.lab.play.session import Session

# Two legs. The gates run from (20, 24) up to (20, 16), and from (40, 16) down to (40, 24).
PAIR = scene([bugs(1, "red", 20, 24), bugs(2, "blue", 40, 16)])
FIRST, LAST = go("above"), go("below", stop=True)  # 6 words, and 8


def play(first, last):
    game = Game(PAIR)
    game.say(FIRST, reply=OKAY, stroke=first)
    game.say(LAST, reply=OKAY, stroke=last)
    return game.games.score()


def test_a_perfect_line_costs_only_its_words():
    score = play([(30, 20)], [(55, 20)])
    assert (score.missed, score.words, score.route_deviation) == ((), 14, 0)
    assert score.cost == pytest.approx(0.28)


@pytest.mark.parametrize(("y", "missed"), [(23.9, ()), (16.1, ()), (15.9, (0,)), (24.1, (0,))])
def test_a_gate_runs_from_the_landmark_to_four_units_beyond_the_route(y, missed):
    score = play([(19, y), (21, y), (30, 20)], [(55, 20)])
    assert score.missed == missed and score.cost == pytest.approx(0.28 + len(missed))


def test_extra_line_costs_one_for_each_mean_leg_length():
    score = play([(50, 20), (25, 20)], [(55, 20)])  # 100 units, where 62.5 are free and a leg is 25
    assert score.surplus == pytest.approx(1.5) and score.cost == pytest.approx(1.78)


def test_each_turn_beyond_one_a_leg_costs_extra():
    game = Game(PAIR)
    game.say(FIRST, reply=WHICH)
    game.say(FIRST, reply=OKAY, stroke=[(30, 20)])
    game.say(LAST, reply=OKAY, stroke=[(55, 20)])
    assert game.rewards == pytest.approx([-0.27, -0.12, -0.16])


def test_a_giver_may_say_everything_in_one_turn():
    game = Game(PAIR)
    game.say(go("above", number=1), go("below", number=2, stop=True))
    assert game.games.over[0] and game.games.score().cost == pytest.approx(0.32)


def test_a_miss_is_charged_at_once_and_refunded_if_mended():
    game = Game(PAIR)
    game.say(FIRST, reply=OKAY, stroke=[(10, 20)])
    game.say(LAST, reply=OKAY, stroke=[(55, 20)])
    assert game.rewards == pytest.approx([-1.12, 0.84])


def test_undo_rubs_out_the_last_stroke_and_its_crossings():
    game = Game(PAIR)
    game.say(FIRST, reply=OKAY, stroke=[(10, 20)])
    game.say(FIRST, reply=OKAY, stroke=[(30, 20)])
    game.say(FIRST, reply=Act(kind="undo"))
    assert game.pen == 10 + 20j and game.games.score().missed == (0, 1)


def test_a_map_ends_even_if_nobody_says_stop():
    game = Game(PAIR)
    while not game.games.over[0]:
        game.say(FIRST, reply=WHICH)
    assert game.games.score().turns == 40


points = st.lists(st.tuples(st.floats(-10, 70), st.floats(-10, 50)), max_size=200)


@given(st.lists(st.tuples(st.sampled_from(["okay", "which", "undo"]), points), max_size=8))
def test_rewards_sum_to_minus_the_cost(exchanges):
    game = Game(PAIR)
    for kind, stroke in exchanges:
        game.say(FIRST, reply=Act(kind=kind), stroke=stroke)
    game.say(LAST, reply=OKAY)
    assert sum(game.rewards) == pytest.approx(-game.games.score().cost)


def test_route_deviation_counts_area_on_both_sides():
    route, zigzag = np.array([0, 20 + 0j]), np.array([0, 5 + 4j, 15 - 4j, 20])
    assert route_deviation(route, zigzag) == pytest.approx(2 * 20 / 20)


def test_undo_takes_back_an_okay_that_drew_nothing_and_then_the_stroke_before_it():
    game, undo = Game(scene([bugs(2, "red", 20, 24)])), Act(kind="undo")
    game.say(go(), reply=OKAY, stroke=[(25, 20)])
    game.say(go(), reply=OKAY)
    game.say(go(), reply=undo)
    assert game.games.line().tolist() == [5 + 20j, 25 + 20j]
    game.say(go(), reply=undo)
    assert game.games.line().tolist() == [5 + 20j]


@pytest.mark.parametrize("speaker", ["utility", "bayes", "relational", "random"])
def test_compiled_agents_keep_the_same_pending_instruction_as_python_does(speaker):
    session, lexicon = Session(speaker, "careful", Settings(maps=1), 3), IMAP
    pending, compiled, heard, additions = None, PackedTurn.zeros(1), PackedTurn.zeros(1), 0
    compiled["count"] = 1
    for act in (act for turn in session.play_agents() if turn.role == "giver" for act in turn.acts):
        pack([act], lexicon, heard[0])
        update_first(compiled, heard)
        pending, additions = updated(pending, act), additions + (act.kind == "add")
        assert unpack(compiled[0], lexicon) == [pending]
    assert additions


@kernel
def update_first(pending, heard):
    update_instruction(pending[0].acts[0], heard[0].acts[0])
