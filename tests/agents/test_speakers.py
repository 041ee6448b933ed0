import numpy as np
import pytest
from scenes import INKED, OKAY, WHICH, bugs, scene

from maptask.agents.match import Match
from maptask.agents.registry import SPEAKERS, make_follower, make_speaker
from maptask.game.acts import Act
from maptask.game.games import Games
from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.evaluation.compare import compare
from maptask.lab.play.session import Session
from maptask.lab.play.tally import Tally
from maptask.lab.probes import change_partner
from maptask.lab.review.explain import mentioned
from maptask.lab.simulate import play, play_batch, simulate

# Figure 1 of Guhe (2009): the target is four red bugs.
FIGURE = [bugs(4, "red", 20, 24), bugs(3, "purple", 26, 30), bugs(2, "red", 14, 31), bugs(1, "green", 52, 16)]
LEGS = [{"landmarks": [0], "along": 15}, {"landmarks": [3], "along": 47}]


def talk(speaker, pair=None, **settings):
    return Session(speaker, PERSON, Settings(**settings), 0, pair=pair)


def exchange(session, *reply):
    said = session.advance()
    session.submit("follower", acts=reply)
    return said


def test_the_incremental_algorithm_gives_the_published_example():
    pair = scene(FIGURE, legs=LEGS)
    assert "four red bugs" in talk("incremental", pair).advance().text
    assert "four bugs" in talk("incremental,order=critical+colour", pair).advance().text


def test_after_three_tries_a_speaker_says_to_guess_and_moves_on():
    session = talk("incremental", scene(FIGURE, legs=LEGS))
    acts = [exchange(session, WHICH).acts[0] for _ in range(5)]
    assert [act.kind for act in acts[::3]] == ["instruct", "guess"] and len(set(map(str, acts))) == 5
    assert acts[4].kind == "instruct" and acts[4].stop


@pytest.mark.parametrize("speaker", ["utility", "bayes", "guhe", "ppo"])
def test_say_again_repeats_and_undo_goes_back(speaker):
    session = talk(speaker, scene(FIGURE, legs=LEGS))
    first, again = exchange(session, Act(kind="again")), exchange(session, OKAY)
    assert first.acts == again.acts and exchange(session, Act(kind="undo")).acts[0].stop
    assert not session.advance().acts[0].stop


def test_utility_follows_the_delta_rule():
    session = talk("utility,noise=0,colour=1,rate=0.5", scene(FIGURE, legs=LEGS))
    exchange(session, INKED)
    assert session.current.turns[-1].beliefs.features["colour"] == pytest.approx(1 + 0.5 * (-0.1 - 1))


def test_utility_unlearns_colour_in_imap_and_keeps_it_in_clean():
    imap, clean = (simulate("utility", episodes=200, settings=Settings(world=each)) for each in ("imap", "clean"))
    assert imap.to_dict()["colour_rate_at_start"] == pytest.approx(0.6, abs=0.1)
    assert imap.rates()[-1] < 0.3 < 0.5 < clean.rates()[-1]


def test_utility_beats_the_incremental_algorithm_and_any_fixed_phrase():
    fixed = [f"fixed,features={each}" for each in ("", "colour", "critical", "colour+critical", "critical+place")]
    costs = [simulate(speaker, episodes=32)["cost_per_leg"] for speaker in ("utility", "incremental", "random", *fixed)]
    assert costs[0] + 0.03 < min(costs[1:])


@pytest.mark.parametrize("speaker", ["bayes", "utility", "ppo", "participant"])
def test_told_a_few_times_that_colour_is_unseen_a_speaker_says_it_less(speaker):
    def colour_rate(complaints):
        said = []
        for seed in range(12):
            session, left = Session(speaker, PERSON, Settings(), seed), complaints
            while len(session.current.turns) < 60:
                colour = "colour" in mentioned(session.advance())
                session.submit("follower", acts=[INKED if colour and complaints else OKAY])
                said += [colour] * (left <= 0)
                left -= colour
        return np.mean(said or [0])

    assert colour_rate(3) < 0.5 * colour_rate(0)


def test_bayes_has_far_less_regret_than_utility():
    results = compare(["utility", "bayes"], episodes=8, settings=Settings(maps=4))
    assert 0 < results["imap", "standard", "bayes"]["regret"] < 0.65 * results["imap", "standard", "utility"]["regret"]


def test_bayes_works_out_where_the_ink_is():
    session = Session("bayes", "standard", Settings(orderly=True, maps=1), 3)
    while session.to_move:
        session.advance()
        heat = np.array(session.advance().beliefs.ink)
    guesses = {True: [], False: []}
    for each in session.current.pair.follower:
        cell = int(each.at[1] / 90 * len(heat)), int(each.at[0] / 65 * len(heat[0]))
        guesses[each.attributes["colour"] is None].append(heat[cell])
    assert np.mean(guesses[True]) > np.mean(guesses[False]) + 0.3


@pytest.mark.parametrize(("before", "after"), [("standard", "colour-blind"), ("colour-blind", "standard")])
def test_bayes_recovers_within_a_map_when_its_partner_changes(before, after):
    settings = Settings(world="clean", maps=4)
    changed, steady = (change_partner("bayes", first, after, 2, settings, 8) for first in (before, after))
    assert abs(changed.rates()[1] - steady.rates()[1]) > 0.3
    assert changed.rates()[3] == pytest.approx(steady.rates()[3], abs=0.15)


@pytest.mark.parametrize("speaker", [*SPEAKERS, "ppo"])
def test_an_episode_is_the_same_alone_and_in_a_batch(speaker):
    players = make_speaker(speaker), make_follower("mixed"), Settings(world="varied", size="short", maps=2), 5
    assert (play_batch(*players, range(3, 4)).results[0] == play_batch(*players, range(6)).results[3]).all()


def test_a_used_match_plays_as_a_fresh_one():
    match, results = Match(Games(2, Settings(size="short", maps=2)), make_speaker("bayes"), make_follower("mixed")), []
    for seed in (1, 2, 1):
        match.start(seed, range(2))
        results.append(play(match, Tally(match.games)).results.tolist())
    assert results[0] == results[2] != results[1]
