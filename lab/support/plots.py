"""Figures, as the bytes of a picture file. None needs a display."""

import io
from typing import Any

from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays apart with common colour blindness.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442"]


def panels(rows: int, columns: int, width: float = 4.2, **options: Any) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(width * columns + 1, 3.6 * rows), dpi=130, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for each in axes:
        each.set_prop_cycle(color=PALETTE)
        each.spines[["top", "right"]].set_visible(False)
        each.grid(axis="y", alpha=0.25)
        each.set_axisbelow(True)
    return figure, axes


def encode(figure: Figure, suffix: str = ".png") -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=suffix.lstrip(".").lower())
    return file.getvalue()


def plot_learning(rows: list[dict[str, float]], role: str, baseline: str, baseline_cost: float) -> bytes:
    figure, [axes] = panels(1, 1, width=5.5)
    axes.plot([row["steps"] / 1e6 for row in rows], [row["cost_per_leg"] for row in rows], "o-", ms=3, label="PPO")
    axes.axhline(baseline_cost, color=PALETTE[1], linestyle="--", label=baseline)
    axes.set(
        xlabel="turns trained on (millions)", ylabel="cost per leg, on unseen maps", title=f"Learning the {role}'s role"
    )
    axes.set_ylim(0, 2 * max(baseline_cost, rows[-1]["cost_per_leg"]))
    axes.legend(frameon=False)
    return encode(figure)
