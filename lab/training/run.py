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
from .config import Recipe

SETTINGS = "settings.toml"


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: Recipe

    @classmethod
    def create(cls, folder: Path, recipe: Recipe) -> Self:
        for partner in recipe.partners:  # a wrong name should leave no folder behind
            (make_follower if recipe.role == "giver" else make_speaker)(partner)
        unused(folder).mkdir(exist_ok=True)
        replace_file(folder / SETTINGS, recipe.to_toml().encode())
        return cls(folder, recipe)

    @classmethod
    def open(cls, folder: Path, expected: dict[str, Any] | None = None) -> Self:
        """A run that exists. Of the `expected` settings, only the device may differ from its own."""
        table = read_toml(folder / SETTINGS, Recipe.model_fields)
        with blaming(folder / SETTINGS):
            saved, recipe = Recipe(**table), Recipe(**table | (expected or {}))
            for name, value in recipe:
                if name != "device" and value != getattr(saved, name):
                    raise MapTaskError(f"this run has {name} = {getattr(saved, name)}, not {value}: train a new one")
        return cls(folder, recipe)

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.safetensors"

    @property
    def curve(self) -> Path:
        """Written last, so it marks a finished run."""
        return self.folder / "learning-curve.png"

    @property
    def baseline(self) -> str:
        return "utility" if self.recipe.role == "giver" else "standard"

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with FileLock(self.folder / ".lock", blocking=False):
                yield
        except Timeout:
            raise MapTaskError(f"{self.folder} is being trained by another process") from None

    def publish(self, policy: Policy, rows: list[dict[str, float]]) -> None:
        """The policy and the logs, as of a checkpoint."""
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
        """Those of the last checkpoint."""
        path = self.folder / "progress.csv"
        try:
            *_, row = csv.DictReader(read_text(path, megabytes=100).splitlines())
            return {name: float(value) for name, value in row.items() if value}
        except ValueError, TypeError:
            raise MapTaskError(f"{path} has been changed: maptask train --resume {self.folder} restores it") from None

    def plot(self, rows: list[dict[str, float]], baseline_cost: float) -> None:
        replace_file(self.curve, plot_learning(rows, self.recipe.role, self.baseline, baseline_cost))
