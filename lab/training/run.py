"""A training run's folder."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from ...agents.policies.policy import Policy
from ...agents.registry import make_follower, make_speaker
from ...game.errors import MapTaskError, blaming
from ...game.files import read_text, replace_file, unused
from ..support.plots import plot_learning
from ..support.toml import read_toml
from .config import RunConfig

SETTINGS = "settings.toml"


@dataclass(frozen=True)
class Run:
    folder: Path
    config: RunConfig

    @classmethod
    def create(cls, folder: Path, config: RunConfig) -> Self:
        for partner in config.partners:  # a wrong name should leave no folder behind
            (make_follower if config.role == "giver" else make_speaker)(partner)
        unused(folder).mkdir(exist_ok=True)
        replace_file(folder / SETTINGS, config.to_toml().encode())
        return cls(folder, config)

    @classmethod
    def open(cls, folder: Path, expected: dict[str, Any] | None = None) -> Self:
        """A run that exists. Of the `expected` settings, only the device may differ from its own."""
        table = read_toml(folder / SETTINGS, RunConfig.model_fields)
        with blaming(folder / SETTINGS):
            saved, config = RunConfig(**table), RunConfig(**table | (expected or {}))
            for name, value in config:
                if name != "device" and value != getattr(saved, name):
                    raise MapTaskError(f"this run has {name} = {getattr(saved, name)}, not {value}: train a new one")
        return cls(folder, config)

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.safetensors"

    @property
    def curve(self) -> Path:
        """The learning curve's file. It is written last, so it marks a finished run."""
        return self.folder / "learning-curve.png"

    @property
    def baseline(self) -> str:
        return "utility" if self.config.role == "giver" else "standard"

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with FileLock(self.folder / ".lock", blocking=False):
                yield
        except Timeout:
            raise MapTaskError(f"{self.folder} is being trained by another process") from None

    def publish(self, policy: Policy, rows: list[dict[str, float]]) -> None:
        """Write the policy and the logs, as of a checkpoint."""
        from torch.utils.tensorboard import SummaryWriter

        policy.save(self.folder)
        table = io.StringIO()
        writer = csv.DictWriter(table, rows[-1], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        replace_file(self.folder / "progress.csv", table.getvalue().encode())
        with SummaryWriter(self.folder / "tensorboard") as board:
            for name, value in rows[-1].items():
                if name != "steps":
                    board.add_scalar(name if "/" in name else f"unseen/{name}", value, int(rows[-1]["steps"]))

    def results(self) -> dict[str, float]:
        """The results at the last checkpoint."""
        path = self.folder / "progress.csv"
        try:
            *_, row = csv.DictReader(read_text(path, megabytes=100).splitlines())
            return {name: float(value) for name, value in row.items() if value}
        except ValueError, TypeError:
            raise MapTaskError(f"{path} has been changed: maptask train --resume {self.folder} restores it") from None

    def plot(self, rows: list[dict[str, float]], baseline_cost: float) -> None:
        replace_file(self.curve, plot_learning(rows, self.config.role, self.baseline, baseline_cost))
