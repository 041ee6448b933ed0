"""One contract, for each role and each way of observing, through each library."""

import copy
import multiprocessing
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from stable_baselines3 import PPO
from stable_baselines3.common import env_checker
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from maptask.agents.policies.policy import Policy
from maptask.agents.policies.trained import SHIPPED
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
    with warnings.catch_warnings(action="ignore"):  # they import parts of PettingZoo that it has deprecated
        from pettingzoo.test import api_test, seed_test

    # Its advice does not suit two roles, known by name; and the follower has seen nothing before its first turn.
    warnings.filterwarnings(
        "ignore", "We recommend agents|Agents have different|Observations are different|.*all zeros|.*no options"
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
        observation, reward, done, _, info = env.last()
        total += reward * (agent == "giver")
        env.step(None if done else policies[agent](observation))
    assert (total, info["cost_per_leg"]) == pytest.approx(
        play(gymnasium.make("MapTask/Giver-v0", follower="ppo", **SHORT), policies["giver"], 4)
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


copiers = pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])


def outcomes(env, action, steps):
    """Observations, rewards and endings, up to the end of a single environment's episode."""
    found = []
    while len(found) < steps and not (found and found[-1][2] is True):
        found.append(env.step(action)[:3])
    return found


def same(one, other):
    return all(np.array_equal(a, b) for pair in zip(one, other, strict=True) for a, b in zip(*pair, strict=True))


@copiers
@observations
def test_a_copy_plays_on_just_as_its_original_does(name, observation, clone):
    env = gymnasium.make(name, observation=observation, **SHORT)
    unused = clone(env)
    for each in (env, unused):
        each.reset(seed=0)
        outcomes(each, 3, 5)
    twin = clone(env)
    played = outcomes(env, 3, 999)
    assert played[-1][2] and sum(reward for _, reward, _ in played) < 0
    assert same(played, outcomes(twin, 3, 999)) and same(played, outcomes(unused, 3, 999))


@copiers
@pytest.mark.parametrize("partner", [{"follower": "interpreter"}, {"speaker": "oracle"}, {"speaker": "ppo,learn"}])
def test_a_copy_has_its_own_partner(clone, partner):
    env = gymnasium.make(f"MapTask/{'Giver' if 'follower' in partner else 'Follower'}-v0", **partner, **SHORT)
    env.reset(seed=0)
    outcomes(env, 0, 3)
    twin = clone(env)
    assert same(outcomes(env, 0, 999), outcomes(twin, 0, 999))


@copiers
def test_batches_copy_too(role, name, clone):
    batch, vec_env = gymnasium.make_vec(name, 100, **SHORT), MapTaskVecEnv(role, 100, **SHORT)
    for env in (batch, vec_env):
        env.reset()
        outcomes(env, actions := np.zeros(100, int), 3)
        twin = clone(env)
        played = outcomes(env, actions, 60)
        assert same(played, outcomes(twin, actions, 60)) and any(done.any() for *_, done in played)


@copiers
def test_a_copy_of_pettingzoos_ends_with_the_same_cost(zoo, clone):
    def last_info(env):
        for _ in env.agent_iter(2000):
            *_, done, _, info = env.last()
            env.step(None if done else 0)
        return info

    env = zoo(**SHORT)
    env.reset(seed=4)
    twin = clone(env)
    assert last_info(twin) == last_info(env) != {}


@pytest.mark.parametrize("copied", [True, False])
def test_text_comes_through_gymnasiums_worker_processes(copied):
    options = {"observation": "text", **SHORT}
    native = gymnasium.make_vec("MapTask/Giver-v0", 2, **options)
    workers = gymnasium.make_vec("MapTask/Giver-v0", 2, "async", {"copy": copied}, **options)
    assert tuple(workers.reset(seed=0)[0]) == native.reset(seed=0)[0]
    assert tuple(workers.step([1, 2])[0]) == native.step([1, 2])[0]
    workers.close()


def test_a_batch_that_has_been_stepped_works_in_a_forked_child():
    warnings.filterwarnings("ignore", ".*fork")  # a mark would lose to this module's own
    batch = gymnasium.make_vec("MapTask/Giver-v0", 128)
    batch.reset(seed=0)
    batch.step(actions := np.zeros(128, int))
    child = multiprocessing.get_context("fork").Process(target=batch.step, args=[actions], daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0


@pytest.mark.parametrize("limit", [7, 12])
def test_a_batch_is_truncated_and_partly_seeded_just_as_single_envs_are(name, limit):
    options = {"size": "short", "maps": 1, "max_episode_steps": limit}
    envs = [gymnasium.make_vec(name, 6, mode, **options) for mode in ("vector_entry_point", "sync")]
    for seed in (0, [1, None, None, 5, None, 0]):
        assert np.array_equal(*(env.reset(seed=seed)[0] for env in envs))
        ours, theirs = ([env.step(np.zeros(6, int))[:4] for _ in range(45)] for env in envs)
        assert same(ours, theirs) and any(truncated.any() for *_, truncated in ours)
    assert gymnasium.make_vec(name, 2).reset(seed=[1, None])[0].shape[0] == 2


def test_options_that_a_reset_cannot_honour_are_refused(role, name):
    for env in (gymnasium.make(name), gymnasium.make_vec(name, 2)):
        with pytest.raises(MapTaskError, match="cannot change size"):
            env.reset(options={"size": "short"})
    with pytest.raises(MapTaskError, match="would do nothing"):
        MapTaskVecEnv(role, 2).set_options({"colour": "red"})


def test_nothing_renders_before_a_reset_and_no_metadata_is_shared(name):
    for make in (gymnasium.make, gymnasium.make_vec):
        one, other = (make(name, render_mode="rgb_array").unwrapped for _ in range(2))
        with pytest.raises(ResetNeeded):
            one.render()
        one.metadata["render_modes"].clear()
        assert other.metadata["render_modes"] and type(one).metadata["render_modes"]


def test_pettingzoo_refuses_as_the_others_do(zoo):
    with pytest.raises(ResetNeeded):
        zoo(render_mode="ansi").render()
    with pytest.raises(MapTaskError, match="cannot change size"):
        zoo().reset(options={"size": "short"})
    assert zoo().metadata is not zoo().metadata


def test_a_keyword_that_torchrl_tries_gets_the_error_that_it_looks_for(name):
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'"):
        gymnasium.make(name, frameskip=1)


def test_a_batch_can_reset_in_the_same_step_as_torchrl_needs(name):
    native = gymnasium.make_vec(name, 4, autoreset_mode="SameStep", **SHORT)
    singles = gymnasium.make_vec(name, 4, "sync", {"autoreset_mode": "SameStep"}, **SHORT)
    native.reset(seed=0), singles.reset(seed=0)
    steps = [[env.step(np.zeros(4, int)) for _ in range(90)] for env in (native, singles)]
    assert data_equivalence(*steps) and any("final_obs" in info for *_, info in steps[0])
