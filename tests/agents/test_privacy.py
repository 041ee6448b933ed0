"""Each role's view, memory and moves depend on the other's secrets only through what is said."""

import numpy as np
import pytest

from maptask.agents.match import Match
from maptask.agents.registry import SPEAKERS, make_follower, make_speaker
from maptask.envs.display import Display
from maptask.envs.table import LEARNERS, Seat
from maptask.game.games import Games, generate_pair
from maptask.game.settings import Settings

PAIR, OTHER = (generate_pair(Settings(size="short"), seed) for seed in (1, 2))
ROUTE = {"route": OTHER.route, "giver": OTHER.giver, "legs": OTHER.legs}
SHEET = {"follower": OTHER.follower, "ink": OTHER.ink}


def twins(speaker, follower, secrets):
    """Two matches on maps that differ only in those secrets."""
    pairs = PAIR, PAIR.model_validate(PAIR.model_dump() | OTHER.model_dump(include=set(secrets)))
    matches = [
        Match(Games(1, Settings(maps=1), pair), make_speaker(speaker), make_follower(follower)) for pair in pairs
    ]
    for match in matches:
        match.start(0, [0])
    return matches


def same(one, other):
    return all(np.array_equal(one[name], other[name]) for name in one)


def speaker_is_blind(speaker):
    """The second giver's follower has another map and scribbles, but says just what the first one does."""
    real, shadow = twins(speaker, "standard", SHEET)
    while not real.games.over[0]:
        for match in (real, shadow):
            match.give()
        real.answer()
        shadow.replies[:] = real.replies
        shadow.replies["stroke"]["points"] *= 0.5
        shadow.games.answer(shadow.replies)
        shadow.speaker.observe(shadow.games.givers, shadow.speaker_memory)
        if not same(
            *(each.speaker_memory | {"view": each.games.givers, "turn": each.turns} for each in (real, shadow))
        ):
            return False
    return True


@pytest.mark.parametrize("speaker", sorted({*SPEAKERS, "ppo", "ppo,learn"} - {"oracle"}))
def test_a_speaker_knows_nothing_of_the_followers_map_or_pen(speaker):
    assert speaker_is_blind(speaker)


def test_that_test_catches_the_oracle():
    assert not speaker_is_blind("oracle")


@pytest.mark.parametrize("follower", ["standard", "mixed", "ppo"])
def test_a_follower_knows_nothing_of_the_route(follower):
    real, shadow = twins("utility", follower, ROUTE)
    while not real.games.over[0]:
        real.give()
        shadow.games.give(real.turns)
        real.answer()
        shadow.follower.act(shadow.games.followers, shadow.follower_memory, shadow.replies)
        shadow.games.answer(shadow.replies)
        assert same(*(m.follower_memory | {"view": m.games.followers, "reply": m.replies} for m in (real, shadow)))


@pytest.mark.parametrize(("role", "secrets"), [("giver", SHEET), ("follower", ROUTE)])
@pytest.mark.parametrize("kind", ["text", "pixels"])
def test_text_and_pixels_show_no_secret(role, secrets, kind):
    real, shadow = twins(LEARNERS["giver"], LEARNERS["follower"], secrets)
    real.give()
    shadow.give()
    shadow.games.give(real.turns)
    shown = []
    for seat in (Seat(role, real), Seat(role, shadow)):
        seat.encode(np.zeros((1, len(seat.learner.names)), np.float32))
        shown.append(Display(seat, 0).show(kind))
    assert np.array_equal(*shown)


def test_the_order_of_the_followers_landmarks_does_not_give_the_route_away():
    orders = []
    for pair in (generate_pair(Settings(world="clean"), seed) for seed in range(20)):
        spots = [each.at for each in pair.follower]
        orders.append(np.corrcoef(range(33), [spots.index(pair.giver[leg.landmarks[0]].at) for leg in pair.legs[:33]]))
    assert abs(np.mean(orders, axis=0)[0, 1]) < 0.15
