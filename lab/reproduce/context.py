"""What each kind of context is worth: the default players, with one part switched at a time, on the same maps."""

from typing import NamedTuple

from ...agents.registry import make_follower, make_speaker
from ...game.arrays.structs import Array
from ...game.settings import Settings, World
from ..play.tally import Tally
from ..simulate import Summary, in_batches, play_batch
from ..support.plots import encode, panels
from ..support.progress import Progress, silent
from .published import Report, Table

RUNS, FEWEST = 500, 2
MEASURES = {"cost_per_leg": ".3f", "words_per_leg": ".2f", "miss_rate": ".3f"}
SOURCES = ["distance", "size", "oddness", "mention", "spread"]
SALIENT = "utility,distractors=salience,salience="


class Ablation(NamedTuple):
    """One table of the experiment. `changes` has each row's speaker and follower, to set against the first."""

    title: str
    world: World
    changes: dict[str, tuple[str, str]]
    note: str


def speakers(changes: dict[str, str], follower: str = "standard") -> dict[str, tuple[str, str]]:
    return {name: (speaker, follower) for name, speaker in changes.items()}


SWITCHES = speakers(
    {
        "default": "utility",
        "no relata": "utility,relata=0",
        "no relatum of a relatum": "utility,relata=1",
        "nearest relatum, not the most prominent": "utility,prominent=false",
        "no coherence within a pair": "utility,coherent=false",
    }
)
DISTRACTORS = speakers(
    {
        "magic circle (default)": "utility",
        "exhaustive": "utility,distractors=all",
        "by type": "utility,distractors=type",
        "by salience": "utility,distractors=salience",
    }
)
SEARCHES = speakers(
    {
        "Full Brevity (default)": "utility",
        "greedy": "utility,search=greedy",
        "incremental": "utility,search=incremental",
    }
)
WITHOUT = {"every source": SALIENT + "+".join(SOURCES)} | {
    f"without {name}": SALIENT + "+".join(each for each in SOURCES if each != name) for name in SOURCES
}
INFERRING = {"no scene context": ("utility", "standard,infers=false")}
ABLATIONS = {
    "parts": Ablation("Switching each part off", "imap", SWITCHES, ""),
    "parts_patchy": Ablation("Switching each part off", "patchy", SWITCHES | INFERRING, ""),
    "distractors": Ablation("Ways of choosing distractors", "imap", DISTRACTORS, ""),
    "search": Ablation("Ways of searching for a description", "imap", SEARCHES, ""),
    "salience": Ablation(
        "Sources of salience", "imap", speakers(WITHOUT), "The standard follower heeds only distance."
    ),
    "salience_swayed": Ablation(
        "Sources of salience, with a follower that they sway",
        "imap",
        speakers(WITHOUT, "standard,swayed=1"),
        "This follower has the speaker's own notion of size, oddness and spread, which flatters them.",
    ),
}


def reproduce(runs: int, seed: int, progress: Progress = silent) -> Report:
    matches = {(ablation.world, *players) for ablation in ABLATIONS.values() for players in ablation.changes.values()}
    summaries = {(key, name): Summary() for key, ablation in ABLATIONS.items() for name in ablation.changes}

    def work(batch: range) -> dict[tuple[World, str, str], Tally]:
        return {
            (world, speaker, follower): play_batch(
                make_speaker(speaker), make_follower(follower), Settings(world=world), seed, batch
            )
            for world, speaker, follower in matches
        }

    for tallies in in_batches(work, runs, most=32):
        for key, ablation in ABLATIONS.items():
            rows = {name: tallies[ablation.world, *players] for name, players in ablation.changes.items()}
            first = next(iter(rows.values())).by_episode()
            for name, tally in rows.items():
                changes: dict[str, Array] = {f"{m}_change": tally.by_episode()[m] - first[m] for m in MEASURES}
                summaries[key, name].add(tally, **changes)
        progress(len(tally.results))
    report: Report = {"episodes": runs} | {key: {} for key in ABLATIONS}
    for (key, name), summary in summaries.items():
        report[key][name] = {
            m: {"mean": e.mean, "margin": e.margin}
            for m, e in summary.measures.items()
            if m.removesuffix("_change") in MEASURES
        }
    return report


def tables(report: Report) -> list[Table]:
    def cells(row: Report, first: bool) -> list[str]:
        shown = {m: (row[m if first else f"{m}_change"], spec) for m, spec in MEASURES.items()}
        return [f"{e['mean']:{'' if first else '+'}{spec}} ± {e['margin']:{spec}}" for e, spec in shown.values()]

    method = f"Rows under the first are changes from it. ± is half a 95% interval over {report['episodes']} episodes."
    return [
        (
            f"{ablation.title}, in {ablation.world}",
            ("per leg", "cost", "words", "misses"),
            [(name, *cells(row, i == 0)) for i, (name, row) in enumerate(report[key].items())],
            f"{ablation.note} {method if key == 'parts' else ''}".strip(),
        )
        for key, ablation in ABLATIONS.items()
    ]


def plot(report: Report, suffix: str) -> bytes:
    figure, axes = panels(3, 2, 5.6)
    figure.set_figheight(8)
    for each, (key, ablation) in zip(axes, ABLATIONS.items(), strict=True):
        first, *names = report[key]
        changes = [report[key][name]["cost_per_leg_change"] for name in names]
        each.barh(names, [one["mean"] for one in changes], 0.6, xerr=[one["margin"] for one in changes])
        each.axvline(0, color="black", lw=0.8)
        each.set_title(f"{ablation.title}, in {ablation.world}", fontsize=10, loc="right")
        each.set_xlabel(f"cost per leg, against: {first}")
        each.locator_params(axis="x", nbins=5)
        each.grid(False)
        each.invert_yaxis()
    return encode(figure, suffix)
