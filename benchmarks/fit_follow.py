"""Fit the priors of `maptask follow` on two of the HCRC corpus's routes.

Give the folder that holds hcrc/, then any step factors. It starts from the present values.
"""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from corpora import HELD_OUT
from joblib import Parallel, delayed

from maptask.agents.trace import Priors, gather_clues
from maptask.game.geometry import to_points
from maptask.game.transcript import read_transcript
from maptask.lab.follow import FollowersMap, route_distance

CHANCES = ("moves", "drifts", "echo", "arrives")


def load(path):
    sheet, route = (
        FollowersMap.load(path.with_name("map.json")),
        json.loads(path.with_name("map.json").read_text())["route"],
    )
    return sheet, gather_clues(read_transcript(path), sheet.follower), to_points(route)


def distance(cases, priors):
    return np.mean([route_distance(sheet.line(sheet.trace(clues, priors)), route) for sheet, clues, route in cases])


if __name__ == "__main__":
    cases = [load(path) for path in sorted(Path(sys.argv[1]).glob("hcrc/*/*.txt")) if path.parent.name not in HELD_OUT]
    best, least = Priors(), distance(cases, Priors())
    for factor in map(float, sys.argv[2:] or (1.6, 1.3)):  # one prior at a time, up and down
        for name in asdict(best):
            values = [round(getattr(best, name) * each, 3) for each in (factor, 1 / factor)]
            options = [replace(best, **{name: min(value, 1) if name in CHANCES else value}) for value in values]
            distances = Parallel(2)(delayed(distance)(cases, option) for option in options)
            least, best = min([(least, best), *zip(distances, options, strict=True)], key=lambda each: each[0])
        print(f"{least:.2f} with {best}", flush=True)
