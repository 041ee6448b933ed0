"""Rough handling, for longer than the tests can afford. Name parts to run only those. Any fault is a traceback."""

import os
import random
import resource
import shutil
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

from maptask.agents.policies.policy import FILE
from maptask.agents.policies.trained import SHIPPED
from maptask.agents.registry import FOLLOWERS, SPEAKERS
from maptask.app.window.browser import Browser
from maptask.app.window.loop import Window
from maptask.app.window.play import Game
from maptask.app.window.study import Station
from maptask.envs.zoo import MapTaskAECEnv
from maptask.game.maps import MapPair
from maptask.game.record import PERSON, Episode
from maptask.game.settings import ROLES, Settings, World
from maptask.lab.play.replay import verify
from maptask.lab.play.session import Session
from maptask.lab.simulate import simulate
from maptask.lab.study.folder import Study

STORED, WORLDS = Path(__file__).resolve().parents[1] / "tests/stored", get_args(World)
KEYS = [
    *range(pygame.K_RIGHT, pygame.K_UP + 1),
    pygame.K_F1,
    *range(pygame.K_F2, pygame.K_F6),
    pygame.K_PAGEUP,
    *b"yzwmi123456 \t\r\r\x1b\x08",
]
WORDS = "go left above the red owl ", "stop there", "which? ", "what's an auklet ", "é<=\u202e", "no "
GAMES = ("bayes", PERSON, "imap"), (PERSON, "standard", "patchy"), ("ppo", PERSON, "wildlife")
MOUSE = pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL


def pairs():
    """Every speaker with every follower, in every world, and on map files with categories and with names."""
    stored = MapPair.load(STORED / "map-1.json").model_dump()
    named = {
        side: [{"name": f"mill {i % 9}", "at": each["at"]} for i, each in enumerate(stored[side])] for side in ROLES
    }
    places = [(Settings(world=world, size="short", maps=1), None) for world in WORLDS]
    places += [(Settings(maps=1), MapPair(**each)) for each in (stored, stored | named)]
    for speaker, follower, (settings, pair) in product([*SPEAKERS, "ppo"], [*FOLLOWERS, "ppo"], places):
        summary = simulate(speaker, follower, 4, settings, pair=pair)
        assert 0 < summary["cost_per_leg"] < 10 and summary["turns_per_leg"] < 5, (speaker, follower, settings)


def actions():
    """A million random ones in each environment."""
    for role, world in product(("Giver", "Follower"), WORLDS):
        env = gymnasium.make_vec(f"MapTask/{role}-v0", 200, world=world)
        env.reset(seed=0)
        for _ in range(1000):
            observations, rewards, *_ = env.step(env.action_space.sample())
            assert observations in env.observation_space and np.isfinite(rewards).all(), (role, world)
    for role in ("Giver", "Follower"):
        env = gymnasium.make(f"MapTask/{role}-v0", world="varied")
        env.reset(seed=0)
        for _ in range(10**6):
            _, reward, ended, *_ = env.step(env.action_space.sample())
            assert np.isfinite(reward) and (not ended or env.reset()[0] in env.observation_space), role
    env, steps = MapTaskAECEnv(), 0
    while steps < 1e6:
        env.reset(seed=steps)
        for agent in env.agent_iter():
            env.step(None if env.terminations[agent] else env.action_space(agent).sample())
            steps += 1


def event(chance, window):
    pos, roll = (chance.randrange(-50, 1400), chance.randrange(-50, 800)), chance.random()
    if roll < 0.002:
        window.native.size = chance.choice([(1280, 720)] * 5 + [(1, 1), (500, 900), (3840, 2160)])
    if roll < 0.05:
        return pygame.Event(pygame.TEXTINPUT, text=chance.choice(WORDS))
    if roll < 0.45:
        key = chance.choice(KEYS)
        return pygame.Event(chance.choice([pygame.KEYDOWN, pygame.KEYUP]), key=key, mod=0, unicode="")
    return pygame.Event(chance.choice(MOUSE), pos=pos, button=1, x=0, y=chance.choice([-1, 1]))


def window():
    """125,000 random clicks, keys and resizes: in both roles, in wildlife, in a study, and among their records."""
    chance, screens = random.Random(0), Counter()
    Path("design.toml").write_text('size = "short"\nmaps = 4\nswap_after = 2\nask_meant = true\nreveal = true')

    def game(speaker, follower, world):
        new = partial(
            Session, speaker, follower, Settings(world=world, size="short", maps=2), 0, folder=Path("records")
        )
        return Game(window, new, int, "giver" if speaker == PERSON else "follower").start

    def openings():
        yield from (game(*each) for each in GAMES)
        yield Station(window, Study(Path("records/study"), Path("design.toml"))).start
        yield Browser(window, [*Path("records").rglob("*.jsonl")])

    with Window((1280, 720)) as window:
        for opening in openings():
            window.show(opening)
            if hasattr(opening, "ready"):
                opening.ready.result()
            for _ in range(5000):
                window.frame([*(event(chance, window) for _ in range(5)), *pygame.event.get()], 1 / 60)
                screens[type(window.screen).__name__] += 5
    assert all(verify(Episode.load(path)) == [] for path in Path("records").rglob("*.jsonl"))
    print(dict(screens))


def files():
    """Each kind of file cut off, empty, huge, deeply nested and not text, within 4 GB and 30 s."""
    trial = '{"id": "t", "domain": "d", "text": "a ball", "objects": [{"id": "a", "attributes": {"type": "ball"}}]}'
    shutil.copy(STORED / "map-1.json", "map.json")
    shutil.copy(STORED / "record-1.jsonl", "record.jsonl")
    # Each command, with the file that it reads, and a good one to cut off.
    kinds = {
        "simulate --episodes 1 --map {}": ("my café.json", Path("map.json").read_bytes()),
        "simulate --episodes 1 --speaker {}": ("my café.json", (STORED / "style-1.json").read_bytes()),
        "simulate --episodes 1 --speaker run": (f"run/{FILE}", (SHIPPED / "giver" / FILE).read_bytes()),
        "profile kim": ("profiles/kim.json", (STORED / "profile-1.json").read_bytes()),
        "replay --verify {}": ("my café.jsonl", Path("record.jsonl").read_bytes()[:400]),
        "resolve {}": ("my café.jsonl", trial.encode()),
        "follow map.json {}": ("my café.txt", b"giver:"),
        "export record.jsonl --corrections {}": ("my café.csv", b"id,correct_landmark"),
        "study --dry-run 1 --design {}": ("my café.toml", b'speaker = "utility"'),
        "train --config {}": ("my café.toml", b'world = "imap"'),
    }
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (2**32, 2**32))
    for line, (name, good) in kinds.items():
        path, toml = Path(name), name.endswith(".toml")  # an empty TOML file is a good one
        path.parent.mkdir(exist_ok=True)
        deep = b"a = " * toml + b"[" * 100_000 + b"]" * 100_000
        for bad in good[: len(good) * 2 // 3], deep, b"1" * 300_000_000, bytes(range(256)), *[b""] * (not toml):
            path.write_bytes(bad)
            command = [Path(sys.executable).with_name("maptask"), *(word.format(path) for word in line.split())]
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
