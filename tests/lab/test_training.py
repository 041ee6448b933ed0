import gc
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from maptask.agents.policies.policy import FILE, Policy
from maptask.agents.policies.trained import SHIPPED
from maptask.game.settings import Settings
from maptask.lab.training.checkpoint import restore
from maptask.lab.training.config import RunConfig
from maptask.lab.training.run import Run
from maptask.lab.training.train import advance, build, export, train

TINY = {"envs": 16, "horizon": 8, "batch": 64, "steps": 768, "checkpoints": 3, "size": "short", "maps": 1}
OPTIONS = " ".join(f"--{name} {value}" for name, value in TINY.items())


def trained(folder, **settings):
    run = Run.create(Path(folder), RunConfig(**TINY | settings))
    train(run)
    return run


def weights(folder):
    return Path(folder, FILE).read_bytes()


@pytest.mark.parametrize("role", ["giver", "follower"])
def test_learning_happens(role):
    trained("run", role=role, envs=256, horizon=32, batch=2048, steps=300_000, checkpoints=1)
    before, after = np.genfromtxt("run/progress.csv", delimiter=",", names=True)["cost_per_leg"]
    assert after < 0.75 * before


def test_a_policy_without_its_checkpoint_is_never_trained_over(refused):
    trained("run").checkpoint.unlink()
    before = weights("run")
    assert "no checkpoint" in refused("train --resume run") and weights("run") == before


def test_settings_may_come_in_any_letter_case():
    assert RunConfig(role="Follower", world="IMAP", category="Bug") == RunConfig(role="follower", category="bugs")


def test_a_run_leaves_what_it_should_and_plays_without_torch(run, refused):
    run(f"train --out run {OPTIONS} --follower standard hasty")
    assert {"settings.toml", "progress.csv", "learning-curve.png", "tensorboard"} < {
        p.name for p in Path("run").iterdir()
    }
    assert "already exists" in refused(f"train --out run {OPTIONS}")
    script = "import sys; sys.modules['torch'] = None; from maptask.app.cli import main; main()"
    played, training = (
        subprocess.run([sys.executable, "-c", script, *line.split()], capture_output=True, text=True, check=False)
        for line in ("simulate --speaker run --episodes 2 --json", "train")
    )
    assert json.loads(played.stdout)["episodes"] == 2
    assert training.returncode == 2 and 'pip install ".[train]"' in training.stderr


def test_numpy_chooses_as_torch_does():
    model = build(RunConfig(**TINY))
    observations = np.random.default_rng(0).random((200, *model.observation_space.shape), np.float32)
    torch.nn.init.normal_(model.policy.action_net.weight)
    assert (export(model, RunConfig())(observations) == model.predict(observations, deterministic=True)[0]).all()


def test_a_seed_decides_the_weights_even_across_an_interruption(run):
    def interrupt(updates):
        if updates == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Run.create(Path("stopped"), RunConfig(**TINY)), interrupt)
    assert weights("stopped") != weights(trained("whole").folder) != weights(trained("other", seed=1).folder)
    run("train --resume stopped")
    assert weights("stopped") == weights("whole")


def test_updates_leave_no_arrays_for_the_garbage_collector():
    config = RunConfig(**TINY)
    model = build(config)
    advance(model, config, 0, 1, id)
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        advance(model, config, 1, 4, id)
        gc.collect()
    finally:
        gc.set_debug(0)
    garbage, gc.garbage[:] = gc.garbage[:], []
    assert not any(isinstance(each, torch.Tensor) for each in garbage)


def test_divergence_is_an_error_and_the_checkpoint_survives(refused):
    assert "diverged" in refused(f"train --out run {OPTIONS} --learning-rate 1e30")
    assert Policy.load(Path("run")).role == "giver"


def test_settings_come_from_a_file_as_people_type_it(run):
    Path("a.toml").write_bytes('Role = "follower"\r\n\r\nlearning-rate = 0.001\r\nseed = 3\r\n'.encode("utf-8-sig"))
    run(f"train --config a.toml --out run --seed 4 {OPTIONS}")
    assert Run.open(Path("run")).config == RunConfig(**TINY, role="follower", learning_rate=0.001, seed=4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--follower nobody", "unknown follower"),
        ("--speaker bayes", "being trained"),
        ("--device nowhere", "device"),
        ("--steps 0", "steps"),
        ("--resume missing", "no such file"),
    ],
)
def test_a_run_that_cannot_start_leaves_no_folder(refused, options, cause):
    assert cause in refused(f"train {options}") and not Path("runs").exists()


@pytest.mark.parametrize("content", [b"", weights(SHIPPED / "giver")[:999], pickle.dumps(Settings())], ids=len)
def test_a_damaged_policy_gets_one_line(refused, content):
    Path("run").mkdir()
    Path("run", FILE).write_bytes(content)
    assert "damaged" in refused("simulate --speaker run")


def test_a_policy_plays_only_its_own_role(refused):
    assert "cannot play the follower" in refused(f"simulate --follower '{SHIPPED}/giver'")


@pytest.mark.parametrize("where", ["--jobs 2", "--jobs 1 --ray local"])
def test_a_sweep_runs_every_combination_and_picks_up_where_it_stopped(run, where):
    if "ray" in where:
        pytest.importorskip("ray")
    Path("a.toml").write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in TINY.items()))
    with Path("a.toml").open("a") as file:
        file.write("[sweep]\ngamma = [0.5, 0.9]\n")
    line = f"sweep a.toml --seeds 0 --out runs --json {where}"
    first = json.loads(run(line))
    assert weights("runs/gamma-0.9_seed-0") == weights(trained("alone").folder) and len(first) == 2
    kept = Path("runs/gamma-0.5_seed-0", FILE).stat().st_mtime_ns
    Path("runs/gamma-0.9_seed-0/learning-curve.png").unlink()
    assert json.loads(run(line.replace(where, "--jobs 1"))) == first
    assert Path("runs/gamma-0.5_seed-0", FILE).stat().st_mtime_ns == kept


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="it reads Linux's list of mapped files")
def test_a_restored_checkpoint_is_not_kept_mapped_as_windows_could_not_replace_it():
    run = trained("mapped")
    restore(run.checkpoint, model := build(run.config))
    assert model.policy.optimizer.state and str(run.checkpoint.resolve()) not in Path("/proc/self/maps").read_text()
