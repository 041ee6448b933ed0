"""The Map Task: a game to play, an environment to train in and a lab for dialogue research."""

import os

import gymnasium

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame's greeting would spoil --json

for role in ("Giver", "Follower"):
    gymnasium.register(
        f"MapTask/{role}-v0",
        entry_point=f"maptask.envs.single:{role}Env",
        vector_entry_point=f"maptask.envs.vector:{role}VectorEnv",
    )
