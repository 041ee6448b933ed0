"""The Map Task: a game to play, an environment to train in and a lab for dialogue research."""

import os

import gymnasium

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame's greeting would spoil --json

gymnasium.register(
    "MapTask/Giver-v0",
    entry_point="maptask.envs.single:GiverEnv",
    vector_entry_point="maptask.envs.vector:GiverVectorEnv",
)
