import numpy as np
import pytest
from scenes import OKAY, WHICH

from maptask.agents.policies.policy import FILE
from maptask.agents.policies.trained import SHIPPED
from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.play.profiles import Profile
from maptask.lab.play.session import Session
from maptask.lab.probes import Placeless
from maptask.lab.simulate import simulate


def cost(speaker, follower, world="imap"):
    return simulate(speaker, follower, 64, Settings(world=world))["cost_per_leg"]


@pytest.mark.parametrize("role", ["giver", "follower"])
def test_shipped_policies_are_small(role):
    assert (SHIPPED / role / FILE).stat().st_size < 1e6


def test_the_speaker_beats_utility():
    assert cost("ppo", "mixed", "varied") < 0.8 * cost("utility", "mixed", "varied")


def test_the_speaker_drops_colour_only_where_it_fails():
    sighted, blind = (
        simulate("ppo", each, 32, Settings(world="clean")).rates() for each in ("standard", "colour-blind")
    )
    assert blind[-1] < 0.15 < 0.4 < sighted[-1]


@pytest.mark.parametrize("speaker", ["utility", "guhe"])
def test_the_follower_costs_no_more_than_standard(speaker):
    assert cost(speaker, "ppo") <= cost(speaker, "standard")


def test_learning_helps_with_a_new_kind_of_partner_and_does_no_harm_with_others():
    assert cost("ppo,learn", Placeless()) < cost("ppo", Placeless()) - 0.02
    assert cost("ppo,learn", "standard") < cost("ppo", "standard") + 0.01


def play_map(profile, puzzled):
    """Returns the change in the biases, after asking "which one?" wherever `puzzled` says to."""
    session = Session("ppo,learn", PERSON, Settings(maps=1), 0, profile=Profile(profile))
    before = session.match.speaker_memory["biases"].copy()
    while session.to_move:
        assert (session.match.speaker_memory["biases"] == before).all()
        act = session.advance().acts[0]
        session.submit(
            "follower", acts=[WHICH if act.kind == "instruct" and puzzled(act, len(session.current.turns)) else OKAY]
        )
    return np.array(Profile(profile).read().speakers["ppo,learn"].memory["biases"])


def test_weights_change_between_maps_and_are_saved_but_not_from_a_few_odd_answers():
    assert play_map("steady", lambda act, turn: act.landmarks[0].place).min() < -2
    assert np.abs(play_map("odd", lambda act, turn: turn in (3, 11, 19))).max() < 0.5
