"""Rough handling, for longer than the tests can afford. Name parts to run only those. Any fault is a traceback."""

import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path
from typing import get_args

import gymnasium
import numpy as np
import pygame

from maptask.agents.names import FOLLOWERS, SPEAKERS
from maptask.app.window.browser import Browser
from maptask.app.window.play import Game
from maptask.app.window.stage import Stage
from maptask.envs.zoo import MapTaskAECEnv
from maptask.game.record import Episode
from maptask.game.settings import Settings, World
from maptask.lab.replay import verify
from maptask.lab.session import PERSON, Session
from maptask.lab.simulate import simulate

STORED, WORLDS = Path(__file__).resolve().parents[1] / "tests/stored", get_args(World)
KEYS = [*range(pygame.K_RIGHT, pygame.K_UP + 1), *b"wncazbtfme123 \t\r\r\x1b\x08"]
WORDS = "go left above the red owl ", "stop there", "which? ", "what's an auklet ", "é<=\u202e", "no "
MOUSE = pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL


def pairs():
    """Every speaker with every follower, in every world."""
    for speaker, follower, world in product([*SPEAKERS, "ppo"], [*FOLLOWERS, "ppo"], WORLDS):
        cost = simulate(speaker, follower, 1, Settings(world=world, size="short", maps=1))["cost_per_leg"]
        assert 0 < cost < 10, (speaker, follower, world)


def actions():
    """A million random ones in each environment."""
    for role, world in product(("Giver", "Follower"), WORLDS):
        env = gymnasium.make_vec(f"MapTask/{role}-v0", 200, world=world)
        env.reset(seed=0)
        for _ in range(1000):
            observations, rewards, *_ = env.step(env.action_space.sample())
            assert observations in env.observation_space and np.isfinite(rewards).all(), (role, world)
    env, steps = MapTaskAECEnv(), 0
    while steps < 1e6:
        env.reset(seed=steps)
        for agent in env.agent_iter():
            env.step(None if env.terminations[agent] else env.action_space(agent).sample())
            steps += 1


def event(chance):
    pos, roll = (chance.randrange(-50, 1400), chance.randrange(-50, 800)), chance.random()
    if roll < 0.002:
        pygame.display.set_mode(chance.choice([(1280, 720)] * 5 + [(1, 1), (500, 900), (3840, 2160)]), pygame.RESIZABLE)
    if roll < 0.05:
        return pygame.Event(pygame.TEXTINPUT, text=chance.choice(WORDS))
    if roll < 0.45:
        key = chance.choice(KEYS)
        return pygame.Event(chance.choice([pygame.KEYDOWN, pygame.KEYUP]), key=key, mod=0, unicode="")
    return pygame.Event(chance.choice(MOUSE), pos=pos, button=1, x=0, y=chance.choice([-1, 1]))


def window():
    """100,000 random clicks, keys and resizes: in both roles, in wildlife, and among the records that those leave."""
    chance, screens = random.Random(0), Counter()
    games = ("bayes", PERSON, "imap"), (PERSON, "standard", "patchy"), ("ppo", PERSON, "wildlife"), None
    with Stage((1280, 720)) as stage:
        for game in games:
            if game:
                settings = Settings(world=game[2], size="short", maps=2)
                new = partial(Session, *game[:2], settings, 0, folder=Path("records"))
                stage.show(Game(stage, new, int, "giver" if game[0] == PERSON else "follower").start)
            else:
                stage.show(Browser(stage, [*Path("records").iterdir()]))
            for _ in range(5000):
                stage.frame([*(event(chance) for _ in range(5)), *pygame.event.get()], 1 / 60)
                screens[type(stage.screen).__name__] += 5
    assert all(verify(Episode.load(path)) == [] for path in Path("records").iterdir())
    print(dict(screens))


def files():
    """Each kind of file cut off, empty, huge, deeply nested and not text, within 4 GB and 30 s."""
    trial = '{"id": "t", "domain": "d", "text": "a ball", "objects": [{"id": "a", "attributes": {"type": "ball"}}]}'
    kinds = {
        "simulate --episodes 1 --map .json": (STORED / "map-1.json").read_bytes(),
        "simulate --episodes 1 --speaker .json": (STORED / "style-1.json").read_bytes(),
        "replay --verify .jsonl": (STORED / "record-1.jsonl").read_bytes()[:400],
        "resolve .jsonl": trial.encode(),
        "study --dry-run 1 --design .toml": b'speaker = "utility"',
        "train --config .toml": b'world = "imap"',
    }
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (2**32, 2**32))
    for line, good in kinds.items():
        *words, suffix = line.split()
        path, toml = Path(f"my café{suffix}"), suffix == ".toml"  # an empty TOML file is a good one
        deep = b"a = " * toml + b"[" * 100_000 + b"]" * 100_000
        for bad in good[: len(good) * 2 // 3], deep, b"1" * 300_000_000, bytes(range(256)), *[b""] * (not toml):
            path.write_bytes(bad)
            command = [Path(sys.executable).with_name("maptask"), *words, path]
            done = subprocess.run(command, capture_output=True, text=True, timeout=30, preexec_fn=cap, check=False)
            assert done.returncode == 2 and path.name in done.stderr, (line, bad[:20], done.stderr[-500:])


if __name__ == "__main__":
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MAPTASK_HOME"] = folder
        for part in (pairs, actions, window, files):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
                print(f"{part.__name__}: no fault", flush=True)
