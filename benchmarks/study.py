"""Timing a study's data: export and fit for 64 participants and for ten times as many, and scrubbing a long record."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time

import numpy as np

from maptask.app.window.loop import Window
from maptask.app.window.review import Review
from maptask.app.window.viewer import Viewer
from maptask.game.settings import Settings
from maptask.lab.play.session import Session
from maptask.lab.simulate import play_recorded


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", "from maptask.app.cli import main; main()", *arguments], check=True, capture_output=True
    )
    return f"{' '.join(arguments)}: {time.perf_counter() - start:.1f} s"


def data():
    print(seconds("study", "s", "--dry-run", "64"))
    for copy in range(10):
        shutil.copytree("s-dry-run", f"many/site-{copy}")
    seconds("fit", "s-dry-run/P001")  # compiles
    for command in ("export", "fit"):
        for folder in ("s-dry-run", "many"):
            print(seconds(command, folder), flush=True)


def scrubbing():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    play_recorded(session := Session("bayes", "standard", Settings(maps=26), 0))
    with Window((1280, 720)) as window:
        window.show(viewer := Viewer(window, Review(session.episode)))
        for when in ("at once", "after two idle seconds"):
            times = []
            for position in random.Random(0).sample(range(viewer.review.last), 20 if when == "at once" else 300):
                start = time.perf_counter()
                viewer.seek(position)
                window.idle = 0
                window.frame([], 1 / 60)
                times.append(1000 * (time.perf_counter() - start))
            print(
                f"{viewer.review.last} turns, {when}: median {np.median(times):.0f} ms a jump, longest {max(times):.0f}"
            )
            for _ in range(120):
                window.frame([], 1 / 60)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (scrubbing, data):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
