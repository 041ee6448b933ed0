"""The time that one description takes, alone in its batch, on a full map and on one ten times the size."""

import time

import numpy as np

from maptask.agents.match import Match
from maptask.agents.registry import make_follower, make_speaker
from maptask.app.commands.terminal import print_table
from maptask.game.games import Games, generate_pair
from maptask.game.maps import MapPair
from maptask.game.settings import Settings

SPEAKERS = (
    *(f"utility,distractors={each}" for each in ("circle", "all", "type")),
    "utility,distractors=salience,salience=distance+size+oddness+mention+spread",
    *("incremental,search=greedy", "guhe", "heuristic", "ppo", "bayes"),
)


def tiled(count):
    """That many full maps side by side, with one route through them all."""
    whole = {"format": "maptask-map/1", "size": [65 * count, 90], "route": [], "giver": [], "follower": []}
    for i in range(count):
        pair = generate_pair(Settings(world="clean"), i).model_dump()
        whole["route"] += [[x + 65 * i, y] for x, y in pair["route"]]
        for role in ("giver", "follower"):
            whole[role] += [each | {"at": [each["at"][0] + 65 * i, each["at"][1]]} for each in pair[role]]
    return MapPair(**whole, start=whole["route"][0], radius=2.6)


def milliseconds(speaker, pair):
    """All of the speaker's work on a map, over its turns."""
    match, totals = Match(Games(1, Settings(maps=1), pair), make_speaker(speaker), make_follower("standard")), []
    views, memory = match.games.givers, match.speaker_memory
    for seed in range(4):
        match.start(seed, [0])
        start = time.perf_counter()
        match.speaker.begin(views, memory)
        spent = time.perf_counter() - start
        while not match.games.over[0]:
            start = time.perf_counter()
            match.give()
            spent += time.perf_counter() - start
            match.follower.act(match.games.followers, match.follower_memory, match.replies)
            match.games.answer(match.replies)
            start = time.perf_counter()
            match.speaker.observe(views, memory)
            spent += time.perf_counter() - start
        totals.append(1000 * spent / views["turn"][0])
    return f"{np.median(totals):.3f}"


if __name__ == "__main__":
    pairs = tiled(1), tiled(10)
    rows = [(speaker, *(milliseconds(speaker, pair) for pair in pairs)) for speaker in SPEAKERS]
    print_table("Milliseconds a description", ("speaker", *(f"{len(pair.giver)} landmarks" for pair in pairs)), rows)
