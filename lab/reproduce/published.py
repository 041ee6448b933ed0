"""Published results, and the measures of fit to them."""

import tomllib
from importlib.resources import files
from typing import Any

import numpy as np

from ...game.arrays.structs import Array

PUBLISHED: dict[str, Any] = tomllib.loads(files(__package__).joinpath("published.toml").read_text("utf-8"))
PHASES = {"map1": slice(0, 1), "maps2-4": slice(1, 4), "maps5-8": slice(4, 8)}
PEOPLE = np.array([PUBLISHED["people"][phase] for phase in PHASES])
LANDMARKS = PEOPLE.shape[1]

type Report = dict[str, Any]
type Table = tuple[str, tuple[str, ...], list[tuple[str, ...]], str]  # title, header, rows and note


def rmse(model: Array, people: Array) -> float:
    return float(np.sqrt(np.mean((model - people) ** 2)))


def correlation(model: Array, people: Array) -> float:
    """Pearson's r, which is the papers' standardised β. A model that never varies has none, and gets 0."""
    return float(np.corrcoef(model, people)[0, 1]) if len(set(model)) > 1 and len(set(people)) > 1 else 0.0


def draw_people(axes: Any, phase: str, count: int = LANDMARKS, label: str = "people") -> None:
    axes.plot(range(1, count + 1), PUBLISHED["people"][phase][:count], "o", ms=3.5, color="0.35", label=label)
    axes.set(xlabel="landmark")
