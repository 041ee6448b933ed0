"""Noble and Ilinykh (2023): teaching a species by describing it, on generated birds or on a user's own data."""

from pathlib import Path

import numpy as np

from ..categories import corpus
from ..categories.experiment import BEST, evaluate, train_pair
from ..categories.interpreter import LESSON
from ..categories.wildlife import naming_costs
from ..support.estimate import Estimate
from ..support.plots import PALETTE, encode, panels
from ..support.progress import Progress, silent
from .published import PUBLISHED, Report, Table

RUNS, FEWEST, PAPER = 3, 1, PUBLISHED["categories"]
RECOGNITION = {"loss": ".2f", "mean_rank": ".1f", "accuracy1": ".1%", "accuracy5": ".1%"}
DESCRIPTION = dict.fromkeys(("bleu1", "bleu4", "cider"), ".2f") | {
    "mean_discriminativity": ".1f",
    "max_discriminativity": ".1f",
}
DESCRIPTION |= {"accuracy1": ".1%", "accuracy5": ".1%"}


def reproduce(runs: int, seed: int, progress: Progress = silent, *, data: Path | None = None) -> Report:
    results = []
    for run in range(seed, seed + runs):
        whole = corpus.read(data, run) if data else corpus.generate(run, progress=lambda share: progress(0.1 * share))
        training, testing = whole.split()
        pair = train_pair(training, run, progress=lambda share: progress((0.9 if data else 0.8) * share))
        results.append(evaluate(pair, training, testing, run))
        progress(0.1)
    rows = {name: {key: [each[name][key] for each in results] for key in row} for name, row in results[0].items()}
    return {
        "unseen_accuracy": {
            who: float(np.mean(rows[name]["accuracy1"]))
            for who, name in (("reference", "reference"), ("generated", BEST))
        },
        "by_seed": rows,
        "classes": whole.classes,
        "generated_data": data is None,
        "example": pair.generator.describe(whole.unseen[0], count=1)[0],
        "game": None if data else naming_costs(seed),
    }


def share_of_reference(rows: Report, name: str) -> str:
    """A teacher's accuracy over that of the references, seed by seed."""
    if not all(rows["reference"]["accuracy1"]):
        return "undefined"
    (share := Estimate()).add(np.divide(rows[name]["accuracy1"], rows["reference"]["accuracy1"]))
    return f"{share:.0%}"


def tables(report: Report) -> list[Table]:
    def cells(name: str, columns: dict[str, str]) -> list[str]:
        return [f"{np.mean(report['by_seed'][name][key]):{spec}}" for key, spec in columns.items()]

    def theirs(values: list[float], columns: dict[str, str]) -> list[str]:
        return [f"{value:{spec}}" for value, spec in zip(values, columns.values(), strict=True)]

    count, rows = report["classes"], report["by_seed"]
    first = [("seen", *cells("seen", RECOGNITION)), ("unseen", *cells("reference", RECOGNITION))]
    first.append(("chance", *theirs([np.log(count), (count + 1) / 2, 1 / count, 5 / count], RECOGNITION)))
    first += [(f"the paper: {name}", *theirs(values, RECOGNITION)) for name, values in PAPER["interpreter"].items()]
    second, paper = [], PAPER["interpreter"]["unseen"][2]
    for name in (name for name in rows if name != "seen"):
        published = f"{PAPER['generator'][name] / paper:.0%}" if name in PAPER["generator"] else ""
        second.append((name, *cells(name, DESCRIPTION), share_of_reference(rows, name), published))
    source = (
        "Pictures and reference descriptions are generated, not photographs and people's words"
        if report["generated_data"]
        else "These are not the paper's data"
    )
    note = (
        f"{source}: compare the ratios only. Each class is taught with {LESSON} descriptions. ± is half a 95% "
        f"interval over seeds. With a listener in mind, their share of the references' accuracy is "
        f"{share_of_reference(rows, BEST)}; the paper's best reach 45%. One of them: “{report['example']}”."
    )
    header = "", "BLEU-1", "BLEU-4", "CIDEr", "mean disc.", "max disc.", "at 1", "at 5", "of reference", "the paper"
    found: list[Table] = [
        (
            "The interpreter, taught with reference descriptions",
            ("classes", "loss", "mean rank", "at 1", "at 5"),
            first,
            "",
        ),
        ("The generator, and the interpreter's accuracy on the unseen classes", header, second, note),
    ]
    if game := report["game"]:
        costs = [(name, *(f"{each['mean']:.3f} ± {each['margin']:.3f}" for each in row)) for name, row in game.items()]
        found.append(
            (
                "Cost per leg in wildlife, with the shipped descriptions",
                ("", "map 1", "map 2", "map 3", "map 4"),
                costs,
                "",
            )
        )
    return found


def plot(report: Report, suffix: str) -> bytes:
    figure, [axes] = panels(1, 1, 7)
    rows = {name: row["accuracy1"] for name, row in report["by_seed"].items() if name != "seen"}
    axes.barh(
        list(rows), [np.mean(each) for each in rows.values()], 0.65, color=["0.5"] + PALETTE[:1] * (len(rows) - 1)
    )
    for name, each in rows.items():
        axes.plot(each, [name] * len(each), "k.", ms=4)
    axes.set(xlabel="accuracy on unseen classes (a dot for each seed)", xlim=(0, 1))
    axes.grid(False)
    axes.invert_yaxis()
    return encode(figure, suffix)
