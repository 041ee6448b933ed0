"""Our speed beside each peer's, in one run. It needs the `train` and `peers` extras, and takes about 4 minutes.

Contestants take turns, so that a noisy spell hits them alike, and each figure is a median.
"""

import statistics
import subprocess
import sys
import time
from functools import partial

import envpool
import gymnasium
import minigrid  # noqa: F401
import numpy as np
import pyactr
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

from maptask.app.commands.terminal import print_table
from maptask.game.games import Games
from maptask.game.settings import Settings
from maptask.lab.simulate import simulate
from maptask.lab.training.config import RunConfig
from maptask.lab.training.train import advance, build, lean_torch

ROUNDS, SECONDS, PEER = 5, 0.6, "BabyAI-GoToLocal-v0"
OURS = {"giver": "MapTask/Giver-v0", "follower": "MapTask/Follower-v0"}


def rate(work):
    """`work` returns how much it has done."""
    done, start = 0, time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        done += work()
    return done / (time.perf_counter() - start)


def race(title, unit, peers, ours):
    rates = {name: [] for name in peers | ours}
    for _ in range(ROUNDS + 1):  # the first warms up
        for name, work in (peers | ours).items():
            rates[name].append(rate(work))
    medians = {name: statistics.median(each[1:]) for name, each in rates.items()}
    best = max((medians[name] for name in peers), default=None)
    rows = [(name, f"{each:,.0f}", f"{each / best:.2f}" if best else "") for name, each in medians.items()]
    print_table(title, ("", unit, "times the best peer" if best else ""), rows)


def batch(env, actions, count):
    """Random actions. Ours play for a map first, so that new maps come at their usual rate."""
    rng = np.random.default_rng(0)
    env.reset()

    def work():
        env.step(rng.integers(actions, size=count))
        return count

    for _ in range(120):
        work()
    return work


def single(env, render):
    rng = np.random.default_rng(0)
    env.reset(seed=0)

    def work():
        for action in rng.integers(env.action_space.n, size=50).tolist():
            if any(env.step(action)[2:4]):
                env.reset()
            if render:
                assert env.render().shape == (256, 256, 3)
        return 50

    return work


def batched():
    pools = {n: envpool.make(PEER, env_type="gymnasium", num_envs=n, num_threads=2) for n in (256, 4096)}
    peers = {f"EnvPool, {count}": batch(env, 7, count) for count, env in pools.items()}
    envs = {(role, n): gymnasium.make_vec(OURS[role], n) for role in OURS for n in (1, 64, 1024, 4096, 40960)}
    ours = {f"{role}, {n}": batch(env, env.single_action_space.n, n) for (role, n), env in envs.items()}
    race("Batched", "steps/s", peers, ours)


def singles():
    for title, render in (("One env", None), ("One env, with a frame each step", "rgb_array")):
        ours = {role: single(gymnasium.make(name, render_mode=render), render) for role, name in OURS.items()}
        race(title, "steps/s", {"Minigrid": single(gymnasium.make(PEER, render_mode=render), render)}, ours)


def training():
    recipe = RunConfig()
    steps, poles = recipe.envs * recipe.horizon, DummyVecEnv([partial(gymnasium.make, "CartPole-v1")] * 256)
    peer = PPO("MlpPolicy", poles, n_steps=steps // 256, batch_size=recipe.batch, n_epochs=recipe.epochs)

    def theirs(threads):
        torch.set_num_threads(threads)
        peer.learn(steps, reset_num_timesteps=False)
        return steps

    def ours(model, recipe):
        with lean_torch():
            advance(model, recipe, 0, 8, id)
        return 8 * steps

    recipes = {role: RunConfig(role=role) for role in OURS}
    peers = {f"Stable-Baselines3, CartPole, {threads} torch threads": partial(theirs, threads) for threads in (1, 2)}
    race("PPO", "steps/s", peers, {role: partial(ours, build(each), each) for role, each in recipes.items()})


def actr_references(count=100):
    """Four productions a reference, with utility learning."""
    model = pyactr.ACTRModel(subsymbolic=True, utility_learning=True, utility_noise=0.5)
    pyactr.chunktype("step", "state")
    model.goal.add(pyactr.makechunk(typename="step", state="s0"))
    for i, reward in enumerate([None, None, None, 1]):
        model.productionstring(
            f"p{i}", f"=g>\nisa step\nstate s{i}\n==>\n=g>\nisa step\nstate s{(i + 1) % 4}", 0, reward
        )
    model.simulation(trace=False, gui=False).run(count * 4 * 0.05)
    return count


def speakers():
    def references(speaker, episodes):
        return simulate(speaker, episodes=episodes).mentions[..., 0].sum()

    ours = {name: partial(references, name, 16 if name == "bayes" else 500) for name in ("utility", "ppo", "bayes")}
    race("Speakers, in whole games", "references/s", {"pyactr": actr_references}, ours)
    games, seeds = Games(100, Settings()), iter(range(10**9))
    race("Generating", "full maps/s", {}, {"one thread": lambda: games.start(next(seeds), range(100)) or 100})


def commands():
    """Each in a process of its own, for its peak memory."""
    command = "from maptask.app.cli import main; main('{}'.split())".format
    steps = "import gymnasium, maptask; env = gymnasium.make_vec('{}', 4096); env.reset()\nfor _ in range(1000): env.step(env.action_space.sample())".format  # noqa: E501
    lines = ["--help", "simulate --episodes 500", "simulate --episodes 5000", "simulate --episodes 500 --speaker bayes"]
    scripts = {f"maptask {line}": command(line) for line in [*lines, "reproduce imap --json", "reproduce guhe --json"]}
    scripts |= {f"1,000 steps of 4,096 {role}s": steps(name) for role, name in OURS.items()}
    peak, rows = "\nprint(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])", []
    for name, script in scripts.items():
        start = time.perf_counter()
        printed = subprocess.run([sys.executable, "-c", script + peak], capture_output=True, check=True).stdout
        rows.append((name, f"{time.perf_counter() - start:.1f}", f"{int(printed.split()[-1]) / 1024:.0f}"))
    print_table("Whole processes, once each", ("", "seconds", "MB"), rows)


if __name__ == "__main__":
    for part in (batched, singles, training, speakers, commands):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
