"""Set the priors of `maptask follow` on two of the HCRC corpus's routes, by an evolution strategy on their logs.

Give the folder that holds hcrc/, then the number of rounds. It starts from the present values.
"""

import json
import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np
from corpora import HELD_OUT
from joblib import Parallel, delayed

from maptask.agents.dialogue.consensus import route_distance
from maptask.agents.dialogue.overhearer.priors import Priors
from maptask.agents.dialogue.overhearer.trace import gather_clues
from maptask.game.arrays.geometry import to_points
from maptask.game.transcript import read_transcript
from maptask.lab.corpora.follow import FollowersMap

SPREAD, RATE = 0.15, 0.06


def load(path):
    sheet, route = (
        FollowersMap.load(path.with_name("map.json")),
        json.loads(path.with_name("map.json").read_text())["route"],
    )
    return sheet, gather_clues(read_transcript(path), sheet.follower), to_points(route)


def both_ways(sheet, clues, route, logs, nudge):
    options = (Priors(*np.exp(logs + way * SPREAD * nudge).tolist()) for way in (1, -1))
    return [route_distance(sheet.line(sheet.trace(clues, priors)), route) for priors in options]


if __name__ == "__main__":
    cases = [load(path) for path in sorted(Path(sys.argv[1]).glob("hcrc/*/*.txt")) if path.parent.name not in HELD_OUT]
    logs, rng, rounds = np.log(astuple(Priors())), np.random.default_rng(0), int(sys.argv[2])
    for done in range(rounds):
        nudges = rng.choice([-1.0, 1.0], (len(cases), len(logs)))
        jobs = (delayed(both_ways)(*case, logs, nudge) for case, nudge in zip(cases, nudges, strict=True))
        distances = np.array(Parallel(2)(jobs))
        gains = distances[:, 1] - distances[:, 0]
        logs += RATE * (1 - 0.7 * done / rounds) * (gains @ nudges) / np.linalg.norm(gains)
        print(f"{distances.mean():.2f} near {Priors(*(float(f'{each:.2g}') for each in np.exp(logs)))}", flush=True)
