"""Every command and Python entry point on a usual input and on ten times as much: seconds and peak memory.

Each runs in a process of its own, so that starting up counts. Name jobs to run only those. `play` is a scripted game
with no display, and gre3d3 runs if MAPTASK_DATA names the corpora's folder. It takes about 25 minutes.
"""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from maptask.app.commands.terminal import print_table

MAPTASK = [sys.executable, "-c", "from maptask.app.cli import main; main()"]
GYM = (
    "import gymnasium, maptask; env = gymnasium.{}; env.reset(seed=0)\n"
    "for _ in range({}): env.step(env.action_space.sample())"
)
SB3 = """import numpy; from maptask.envs.sb3 import MapTaskVecEnv
env = MapTaskVecEnv('follower', {n}); env.reset()
for _ in range(200): env.step(numpy.zeros({n}, int))"""
ZOO = """from maptask.envs.zoo import MapTaskAECEnv
env = MapTaskAECEnv(maps={n}); env.reset(seed=0)
for agent in env.agent_iter(): env.step(None if env.last()[2] else env.action_space(agent).sample())"""
PARSE = """from maptask.game.lexicon import IMAP; from maptask.game.parser import parse
for i in range({n}): parse('go left %d steps, under the two red bugs, then round the owl' % i, IMAP, 'giver')"""
DATA = os.environ.get("MAPTASK_DATA")
GRE3D3 = DATA and shlex.quote(str(Path(DATA, "trials/gre3d3.jsonl").resolve()))
LONG = "reproduce categories", "guide"  # these train for minutes, and are run once
# For each job, its usual size and its command line, or else Python. {n} is the size.
JOBS = {
    "help": (None, "--help"),
    "map": (None, "map --out out.png"),
    "play": (None, f"import runpy; runpy.run_path({str(Path(__file__).resolve().with_name('window.py'))!r})['main']()"),
    "profile": (None, "profile"),
    "simulate": (500, "simulate --episodes {n}"),
    "simulate --record": (2, "simulate --episodes {n} --record out"),
    "compare": (100, "compare --speakers utility ppo --episodes {n} --out out.png"),
    "replay --verify": (3, "replay full-{n}/episode-00000.jsonl --verify"),
    "replay to .png": (3, "replay full-{n}/episode-00000.jsonl --export out.png"),
    "replay to .html": (3, "replay full-{n}/episode-00000.jsonl --export out.html"),
    "replay to .gif": (1, "replay short-{n}/episode-00000.jsonl --export out.gif"),
    "style": (3, "style full-{n}"),
    "study --dry-run": (2, "study out --dry-run {n}"),
    "export": (8, "export people-{n} --out out"),
    "fit": (2, "fit people-{n} --out out.csv"),
    "resolve": (600, "resolve trials-{n}.jsonl --json"),
    "describe": (600, "describe trials-{n}.jsonl --fit trials-{n}.jsonl --json"),
    "follow": (30, "follow map.json talk-{n}.txt --json"),
    "train": (100_000, "train --steps {n} --out out"),
    "sweep": (2, "sweep grid-{n}.toml --out out"),
    "reproduce imap": (200, "reproduce imap --runs {n} --json"),
    "reproduce underspecification": (20, "reproduce underspecification --runs {n} --json"),
    "reproduce guhe": (500, "reproduce guhe --runs {n} --json"),
    "reproduce context": (50, "reproduce context --runs {n} --json"),
    "reproduce recovery": (6, "reproduce recovery --runs {n} --json"),
    **({"reproduce gre3d3": (1, f"reproduce gre3d3 --data {GRE3D3} --runs {{n}} --json")} if DATA else {}),
    "reproduce categories": (None, "reproduce categories --runs 1 --json"),
    "guide": (None, "guide --out out"),
    "parse()": (1000, PARSE),
    "Episode.load()": (3, "from maptask.game.record import Episode; Episode.load('full-{n}/episode-00000.jsonl')"),
    "simulate()": (500, "from maptask.lab.simulate import simulate; simulate('utility', 'mixed', {n})"),
    "make_vec()": (1024, GYM.format("make_vec('MapTask/Giver-v0', {n})", 200)),
    "make()": (2500, GYM.format("make('MapTask/Follower-v0', maps=1000)", "{n}")),
    "MapTaskVecEnv": (256, SB3),
    "MapTaskAECEnv": (8, ZOO),
}


def run(line):
    """Seconds and megabytes. The memory is that of the largest process, where there are workers."""
    command = [sys.executable, "-c", line] if "import " in line else [*MAPTASK, *shlex.split(line)]
    start, process = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {line}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def trial(number):
    chance = random.Random(number)
    objects = [
        {"id": str(i), "attributes": {"type": chance.choice(["ball", "cube"]), "colour": colour}}
        for i, colour in enumerate(chance.sample(["red", "green", "blue", "yellow"], 4))
    ]
    text = "the {colour} {type}".format(**objects[0]["attributes"])
    said = {"text": text, "target": "0", "mentioned": ["type", "colour"][: chance.randint(1, 2)]}
    return json.dumps({"id": str(number), "domain": "blocks", "speaker": str(number // 10), "objects": objects} | said)


def prepare(line, n):
    """Make whichever inputs the line names."""
    for size in ("full", "short"):
        if f"{size}-{n}" in line and not Path(f"{size}-{n}").exists():
            run(f"simulate --episodes 1 --size {size} --maps {n} --record {size}-{n}")
    if f"people-{n}" in line:
        if not Path("pair-dry-run").exists():
            run("study pair --dry-run 2")
        for copy in range(n // 2):
            shutil.copytree("pair-dry-run", f"people-{n}/site-{copy}", dirs_exist_ok=True)
    if "trials-" in line:
        Path(f"trials-{n}.jsonl").write_text("\n".join(map(trial, range(n))))
    if "grid-" in line:
        Path(f"grid-{n}.toml").write_text(f"steps = 20_000\n[sweep]\ngamma = {[0.9 + i / 1000 for i in range(n)]}")
    if "talk-" in line:
        names = [{"name": name, "at": [15 + 25 * i, 30]} for i, name in enumerate(("old mill", "farm", "lake"))]
        Path("map.json").write_text(json.dumps({"size": [90, 60], "start": [5, 30], "follower": names}))
        Path(f"talk-{n}.txt").write_text(
            "giver: go right above the farm\nfollower: okay\ngiver: go below the lake\n" * n
        )


def measure(line, n):
    prepare(line := line.replace("{n}", str(n)), n)
    seconds, megabytes = run(line)
    for path in Path().glob("out*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return f"{seconds:.1f} s", f"{megabytes:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MAPTASK_HOME"], os.environ["SDL_VIDEODRIVER"], rows = folder, "dummy", []
        for name in sys.argv[1:] or JOBS:
            size, line = JOBS[name]
            if name not in LONG:
                measure(line, size)  # compiles, if need be
            rows.append((name, f"{size or '':}", *measure(line, size), *(measure(line, 10 * size) if size else ())))
            print(*rows[-1], file=sys.stderr, flush=True)
        print_table("Whole processes", ("", "size", "time", "memory", "ten times: time", "memory"), rows)
