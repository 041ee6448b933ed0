"""Accuracy on people's language. Give the folder that holds trials/ and hcrc/; neither comes with the project."""

import json
import sys
import time
from itertools import compress
from pathlib import Path

import numpy as np

from maptask.agents.dialogue.consensus import route_distance
from maptask.game.arrays.geometry import to_points
from maptask.game.lexicon import IMAP
from maptask.game.parser import parse
from maptask.game.transcript import read_transcript
from maptask.lab.corpora.follow import FollowersMap
from maptask.lab.corpora.habits import Habits
from maptask.lab.corpora.referents import Described
from maptask.lab.corpora.trials import Heard, read_trials, resolve
from maptask.lab.support.estimate import Estimate

HELD_OUT = ("m3", "m7", "m11", "m15")  # the four maps of one route, on which no prior was tuned


def trials(folder):
    for path in sorted(folder.glob("trials/*.jsonl")):
        targets = [json.loads(line)["target"] for line in path.read_text("utf-8").splitlines()]
        right = sum(choice == target for choice, target in zip(resolve(read_trials(path, Heard)), targets, strict=True))
        print(f"{path.stem}: {right} of {len(targets)}, {right / len(targets):.1%}")


def descriptions(folder):
    """Dice on TUNA: for speakers of whom four descriptions were seen, and for speakers never seen."""
    trials, rng = read_trials(folder / "trials/tuna-furniture.jsonl", Described), np.random.default_rng(2027)
    speakers = np.unique([trial.who for trial in trials], return_inverse=True)[1]
    turns = [np.concatenate([rng.permutation(count) for count in np.bincount(speakers)]) for _ in range(10)]
    splits = {"seen": [each < 4 for each in turns], "unseen": [speakers != each for each in set(speakers)]}
    for name, masks in splits.items():
        scores, estimate = [[] for _ in set(speakers)], Estimate()
        for known in masks:
            model = Habits(list(compress(trials, known)))
            for i in np.flatnonzero(~known):
                ours, theirs = {*model.describe(trials[i])}, {*trials[i].mentioned}
                scores[speakers[i]].append(2 * len(ours & theirs) / (len(ours) + len(theirs)))
        estimate.add(np.array([np.mean(each) for each in scores]))
        print(f"TUNA's Dice, for {name} speakers: {estimate:.3f}")


def lines(folder):
    """Each line of the dialogues, as if it had been typed at a map of ours."""
    seconds = []
    for role, text in (turn for path in sorted(folder.glob("hcrc/m0/*.txt")) for turn in read_transcript(path)):
        start = time.perf_counter()
        parse(text, IMAP, role)
        seconds.append(time.perf_counter() - start)
    print(f"Milliseconds to parse a line: median {1000 * np.median(seconds):.2f}, longest {1000 * max(seconds):.1f}")


def dialogues(folder):
    distances, seconds = {False: Estimate(), True: Estimate()}, []
    for path in sorted(folder.glob("hcrc/*/*.txt")):
        start, sheet = time.perf_counter(), FollowersMap.load(path.with_name("map.json"))
        line = sheet.line(sheet.follow(read_transcript(path)))
        seconds.append(time.perf_counter() - start)
        route = to_points(json.loads(path.with_name("map.json").read_text("utf-8"))["route"])
        distances[path.parent.name in HELD_OUT].add(np.array([route_distance(line, route)]))
    print(f"HCRC route distance: {distances[False]:.2f} on the two routes used, {distances[True]:.2f} on the third")
    print(f"Seconds a dialogue: median {np.median(seconds):.2f}, longest {max(seconds):.2f}")


if __name__ == "__main__":
    trials(Path(sys.argv[1]))
    descriptions(Path(sys.argv[1]))
    lines(Path(sys.argv[1]))
    dialogues(Path(sys.argv[1]))
