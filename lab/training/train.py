"""Training either role with Stable-Baselines3's PPO, into a folder that can be played, read and resumed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import ConvertCallback
from stable_baselines3.common.logger import Logger

from ...agents.policies.policy import FILE, Policy
from ...agents.policies.trained import agent_for
from ...envs.sb3 import MapTaskVecEnv
from ...envs.table import LEARNERS
from ...game.errors import MapTaskError
from ..simulate import simulate
from ..support.progress import Progress, silent
from .checkpoint import restore, store
from .config import RunConfig
from .credit import LegDiscountBuffer, ShapedRewards
from .ppo import LeanPPO, Network
from .run import Run

EVALUATION_SEED, EVALUATION_EPISODES = 2**62, 64  # training's own seeds are hashes, so these maps are unseen


def check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device).item()
    except RuntimeError, AssertionError, ImportError:
        raise MapTaskError(f"torch cannot use the device {device!r} here: try --device cpu") from None


def build(config: RunConfig) -> PPO:
    check_device(config.device)
    env = MapTaskVecEnv(config.role, config.envs, config.partners, **config.settings.model_dump())
    credited = ShapedRewards(env, config.shaping, config.gamma)
    model = LeanPPO(
        Network,
        credited,
        n_steps=config.horizon,
        batch_size=config.batch,
        n_epochs=config.epochs,
        gamma=config.gamma,
        gae_lambda=config.gae_lambda,
        ent_coef=config.entropy,
        policy_kwargs={"net_arch": list(config.hidden)},
        rollout_buffer_class=LegDiscountBuffer,
        rollout_buffer_kwargs={"discounts": credited.discounts},
        seed=config.seed % 2**32,
        device=config.device,
    )
    model.set_logger(Logger(None, []))
    return model


def export(model: PPO, config: RunConfig) -> Policy:
    return Policy(config.role, LEARNERS[config.role].names, cast(Network, model.policy).layers())


def evaluate(agent: Any, config: RunConfig) -> dict[str, float]:
    """Mean results with each partner, on maps not trained on."""
    pairs: list[tuple[Any, Any]] = [
        (agent, partner) if config.role == "giver" else (partner, agent) for partner in config.partners
    ]
    summaries = [simulate(*pair, EVALUATION_EPISODES, config.settings, EVALUATION_SEED) for pair in pairs]
    return {name: float(np.mean([each[name] for each in summaries])) for name in summaries[0].measures}


def advance(model: PPO, config: RunConfig, first: int, last: int, progress: Progress) -> None:
    """Make updates `first` to `last`. Only the seed and the checkpoint decide them, so resuming changes nothing."""
    seed = np.random.SeedSequence([config.seed, first]).generate_state(1).item()
    model.set_random_seed(seed)
    model._last_obs = None  # so that `learn` starts new episodes, with the new seed
    callback = ConvertCallback(None)
    for update in range(first, last):
        rate = config.learning_rate * (1 - update / config.updates)
        model.lr_schedule = lambda _, rate=rate: rate  # type: ignore[misc]
        try:
            model.learn(config.envs * config.horizon, callback, reset_num_timesteps=False, log_interval=sys.maxsize)
            healthy = all(each.isfinite().all() for each in model.policy.parameters())
            callback.locals.clear()  # they hold a step's arrays in a cycle, which is seldom collected
        except (ValueError, RuntimeError) as error:  # torch refuses to sample from logits that are not numbers
            healthy = False
            if not any(sign in str(error).lower() for sign in ("nan", "overflow")):
                raise
        if not healthy or not abs(model.logger.name_to_value["train/value_loss"]) < 1e8:
            raise MapTaskError(
                f"training diverged at update {update + 1}: lower learning_rate; the last checkpoint is kept"
            )
        progress(update + 1)


@contextmanager
def lean_torch() -> Iterator[None]:
    """Keep torch to one thread: these networks gain nothing from more, and the weights depend on no core count."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def train(run: Run, progress: Progress = silent) -> float:
    """Take a run from its last checkpoint to its end. Returns the baseline's cost per leg on the same unseen maps.

    `progress` is told how many updates are done.
    """
    config = run.config
    with run.locked(), lean_torch():
        if (run.folder / FILE).exists() and not run.checkpoint.exists():
            raise MapTaskError(f"{run.folder} has a policy but no {run.checkpoint.name} to go on from: train a new one")
        model = build(config)
        done, rows = restore(run.checkpoint, model) if run.checkpoint.exists() else (0, [])
        progress(done)
        stride = -(-config.updates // config.checkpoints)
        for stop in sorted({*range(0, config.updates, stride), config.updates}):
            if stop > done or not rows:
                advance(model, config, done, stop, progress)
                done, losses = stop, {key: float(value) for key, value in model.logger.name_to_value.items()}
                results = evaluate(agent_for(export(model, config)), config)
                rows.append({"steps": stop * config.envs * config.horizon, **results, **losses})
                store(run.checkpoint, model, done, rows)
            if stop == done:
                run.publish(export(model, config), rows)
        baseline = evaluate(run.baseline, config)["cost_per_leg"]
        run.plot(rows, baseline)
    return baseline
