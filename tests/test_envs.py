"""One contract, for each role and each way of observing, through each library."""

import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from stable_baselines3 import PPO
from stable_baselines3.common import env_checker
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from maptask.agents.policy import Policy
from maptask.agents.trained import SHIPPED
from maptask.envs.sb3 import MapTaskVecEnv
from maptask.game.errors import MapTaskError
from maptask.game.settings import Settings
from maptask.lab.simulate import simulate

pytestmark = pytest.mark.filterwarnings("error")
SHORT = {"size": "short", "maps": 2}
observations = pytest.mark.parametrize("observation", ["numbers", "pixels", "text"])


@pytest.fixture(params=["giver", "follower"])
def role(request):
    return request.param


@pytest.fixture
def name(role):
    return f"MapTask/{role.title()}-v0"


@pytest.fixture
def zoo():
    return pytest.importorskip("maptask.envs.zoo").MapTaskAECEnv


@observations
def test_the_libraries_checkers_pass(name, observation, monkeypatch):
    monkeypatch.setattr("time.sleep", id)
    check_env(gymnasium.make(name, observation=observation).unwrapped)
    if observation != "text":
        env_checker.check_env(gymnasium.make(name, observation=observation))


@observations
def test_pettingzoos_checkers_pass(zoo, observation):
    from pettingzoo.test import api_test, seed_test

    # Its advice does not suit two roles, known by name; and the follower has seen nothing before its first turn.
    warnings.filterwarnings(
        "ignore", "We recommend agents|Agents have different|Observations are different|.*all zeros"
    )
    if observation != "text":  # its API test takes only arrays
        api_test(zoo(observation, **SHORT), 200)
    seed_test(lambda: zoo(observation, **SHORT), 50)


@pytest.mark.parametrize(("observation", "count", "steps"), [("numbers", 100, 150), ("text", 2, 90), ("pixels", 2, 60)])
def test_a_batch_plays_just_as_single_envs_do(name, observation, count, steps):
    options = {"observation": observation, "world": "varied", "size": "short", "maps": 1 + (count > 2)}
    native, singles = (gymnasium.make_vec(name, count, mode, **options) for mode in ("vector_entry_point", "sync"))
    native.action_space.seed(0)
    assert np.array_equal(native.reset(seed=3)[0], singles.reset(seed=3)[0])
    ended = 0
    for _ in range(steps):
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), singles.step(actions)
        assert all(np.array_equal(*pair) for pair in zip(ours[:4], theirs[:4], strict=True))
        assert ours[0] in native.observation_space
        ended += ours[2].sum()
    assert ended >= count


def play(env, policy, seed):
    observation, total, done = env.reset(seed=seed)[0], 0, False
    while not done:
        observation, reward, done, _, info = env.step(policy(observation))
        total += reward
    return total, info["cost_per_leg"]


def test_an_episode_costs_what_simulate_says_and_a_used_env_is_as_new(role, name):
    env, policy = gymnasium.make(name, **SHORT), Policy.load(SHIPPED / role)
    first, _, again = (play(env, policy, seed) for seed in (4, 5, 4))
    pair = ("ppo", "standard") if role == "giver" else ("utility", "ppo")
    assert first == again and first[1] == pytest.approx(simulate(*pair, 1, Settings(**SHORT), 4)["cost_per_leg"])
    assert 22 <= round(-first[0] / first[1], 6) <= 24  # the rewards sum to minus the cost of all the legs


def test_pettingzoo_plays_the_same_game(zoo):
    env, total = zoo(**SHORT), 0
    policies = {role: Policy.load(SHIPPED / role) for role in env.possible_agents}
    env.reset(seed=4)
    for agent in env.agent_iter():
        observation, reward, done, *_ = env.last()
        total += reward * (agent == "giver")
        env.step(None if done else policies[agent](observation))
    assert total == pytest.approx(
        play(gymnasium.make("MapTask/Giver-v0", follower="ppo", **SHORT), policies["giver"], 4)[0]
    )


def test_stock_wrappers(name):
    env = wrappers.FrameStackObservation(wrappers.NormalizeObservation(gymnasium.make(name, **SHORT)), 2)
    assert play(wrappers.RecordEpisodeStatistics(env), lambda _: 0, 0)[0] < 0
    batch = wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(name, 4, **SHORT))
    batch = wrappers.vector.NormalizeReward(wrappers.vector.NormalizeObservation(batch))
    batch.reset(seed=0)
    assert any("episode" in batch.step(np.zeros(4, int))[4] for _ in range(150))


def test_ppo_works_as_typed_and_on_the_batch(role, name):
    assert PPO("MlpPolicy", gymnasium.make(name), n_steps=64).learn(64).num_timesteps == 64
    batch = VecNormalize(VecFrameStack(MapTaskVecEnv(role, 8, **SHORT), 2))
    model = PPO("MlpPolicy", batch, n_steps=128, n_epochs=1).learn(1024)
    assert model.ep_info_buffer and evaluate_policy(model, batch, 4)[0] < 0


def test_stable_baselines_keeps_what_it_is_given_and_neighbouring_seeds_share_no_maps(role):
    env = MapTaskVecEnv(role, 16)
    assert not set(env.seed(1)) & set(env.seed(2))
    first = env.reset()
    kept = first.copy()
    assert not np.shares_memory(env.step(np.zeros(16, int))[0], first) and (first == kept).all()


@pytest.mark.parametrize("action", [-1, 99, 1.5, None, "0"])
def test_an_action_outside_the_space_is_refused(role, name, action):
    single, batch = gymnasium.make(name).unwrapped, gymnasium.make_vec(name, 2)
    for env, given in ((single, action), (batch, [0, action])):
        with pytest.raises(ResetNeeded):
            env.step(given)
        env.reset()
        with pytest.raises(MapTaskError, match="whole number"):
            env.step(given)


@pytest.mark.parametrize("options", [{"world": "mars"}, {"wrold": "imap"}, {"maps": 0}, {"observation": "smell"}])
def test_bad_keywords_are_refused(name, options):
    with pytest.raises(MapTaskError):
        gymnasium.make(name, **options)


def test_frames_show_the_game_moving(name):
    env = gymnasium.make(name, render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    env.step(0)
    assert first.shape == (256, 256, 3) and (first != env.render()).any()
