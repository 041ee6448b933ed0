"""How well typed directions are followed. Give folders in which each NAME.txt has a giver's lines for NAME.json.

Each question about a step is answered with "take your best guess". Intervals are over maps.
"""

import sys
import time
from pathlib import Path

import numpy as np

from maptask.agents.dialogue.consensus import route_distance
from maptask.game.acts import has_kind
from maptask.game.arrays.geometry import to_points
from maptask.game.maps import MapPair
from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.play.session import Session
from maptask.lab.support.estimate import Estimate


def play(path, seconds):
    pair, refused, questioned = MapPair.load(path.with_suffix(".json")), [], []
    session = Session(PERSON, "standard", Settings(maps=1), pair=pair)
    for line in filter(str.strip, path.read_text("utf-8").splitlines()):
        if session.to_move:
            start, said, reply = time.perf_counter(), session.submit("giver", line), session.advance()
            seconds.append(time.perf_counter() - start)
            refused.append(has_kind(reply.acts, "unclear"))
            questioned.append(any(act.is_step for act in said.acts) and not has_kind(reply.acts, "okay", "unclear"))
            if questioned[-1] and session.to_move:
                session.submit("giver", "take your best guess")
                session.advance()
    session.stop_map()
    distance = route_distance(np.repeat(session.line, 2), to_points(pair.route))
    return session.score.hit / session.score.legs, np.mean(refused), np.mean(questioned), distance


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        seconds = []
        results = np.array([play(path, seconds) for path in sorted(folder.glob("*.txt"))])
        print(f"{folder}: {len(results)} maps, {len(seconds)} lines")
        for name, values in zip(("legs hit", "refused", "questioned", "route distance"), results.T, strict=True):
            (estimate := Estimate()).add(values)
            print(f"  {name}: {estimate:.3f}")
        print(f"  milliseconds a reply: median {1000 * np.median(seconds):.0f}, longest {1000 * max(seconds[1:]):.0f}")
