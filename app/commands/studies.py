"""The commands that run a study and take its data home."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ...game.errors import MapTaskError, unknown
from ...game.files import free_name, unused, write_new
from ...game.lexicon import counted
from .terminal import JsonOption, print_json, print_table, progress_bar, warn

type CorrectionsOption = Annotated[
    Path | None, Parameter(help="An export's expressions.csv, with correct_landmark or correct_text filled in.")
]


def study(
    folder: Path = Path("study"),
    /,
    *,
    design: Path | None = None,
    resume: str | None = None,
    dry_run: int | None = None,
    write_design: Path | None = None,
) -> None:
    """Run one participant through a study: iMAP's, unless a design says otherwise.

    Parameters
    ----------
    folder
        For the design and all the records. Several stations may share it.
    design
        A TOML file. The folder keeps a copy, so it is needed only the first time.
    resume
        Go on with this participant, such as P007. Without it, the window offers any who have not finished.
    dry_run
        Test the design with this many simulated participants, in a folder of their own, with no window.
    write_design
        Write the default design, with comments, to this file, and stop.
    """
    from ...lab.study.design import TEMPLATE
    from ...lab.study.folder import DESIGN, Study

    if sum(each is not None for each in (resume, dry_run, write_design)) > 1 or (write_design and design):
        raise MapTaskError("--resume, --dry-run and --write-design do different things: give one")
    if write_design:
        write_new(write_design, TEMPLATE.read_bytes())
        return print(f"Edit {write_design}, then try it: maptask study --design {write_design} --dry-run 16")
    if folder.is_file():
        raise MapTaskError(f"{folder} is a file, not a study's folder: for a design, use --design {folder}")
    if dry_run is not None:
        kept = folder / DESIGN if (folder / DESIGN).exists() else None
        return try_design(
            free_name(folder.absolute().with_name(f"{folder.absolute().name}-dry-run")), design or kept, dry_run
        )
    if resume and not (folder / DESIGN).exists():
        raise MapTaskError(f"there is no study in {folder} to resume")
    from ..window.loop import Window
    from ..window.study import Station

    with Window() as window:
        opened = Study(folder, design)
        station = Station(window, opened, opened.find(resume) if resume else None)
        try:
            window.run(station.start)
        finally:
            if (who := station.procedure.participant) and opened.maps_done(who.name) < opened.design.all_maps:
                print(f"{who.name} has not finished. To go on: maptask study {folder} --resume {who.name}")
            elif who:
                print(f"{who.name} has finished. For the data: maptask export {folder}")
    return None


def try_design(folder: Path, design: Path | None, participants: int) -> None:
    from ...game.record import skim_scores
    from ...lab.study.dry_run import MOST, dry_run
    from ...lab.study.folder import Study

    if not 1 <= participants <= MOST:
        raise MapTaskError(f"a dry run has from 1 to {MOST:,} participants, not {participants}")
    trial = Study(folder, design, simulated=True)
    with progress_bar("Simulating", participants) as progress:
        dry_run(trial, participants, progress, warn)
    rows = []
    for number, name in enumerate(trial.pseudonyms()[:16]):
        blocks = [each for each in trial.design.blocks(number) if not each.practice]
        scores = [score for path in (folder / name).glob("*.jsonl") for score in skim_scores(path)]
        maps = " | ".join(
            " ".join(
                f"{each.category}{'+' * bool(each.mixed)}{'~' * (each.orderly is False)}" for each, _ in block.maps
            )
            for block in blocks
        )
        hit = f"{sum(each.hit for each in scores) / sum(each.legs for each in scores):.0%}" if scores else ""
        rows.append((name, blocks[0].role, maps, str(sum(each.turns for each in scores)), hit))
    note = f"+ mixed, ~ disorderly ink, | the roles swap. Now try: maptask export {folder.name}"
    print_table(
        f"Simulated participants, in {folder.name}", ("", "starts as", "maps", "exchanges", "legs hit"), rows, note
    )


def read_sources(sources: tuple[Path, ...], corrections: Path | None) -> tuple[dict, dict[str, list[Path]]]:
    from ...lab.annotation.archive import by_player, record_paths
    from ...lab.annotation.corrections import read_corrections

    return read_corrections(corrections) if corrections else {}, by_player(record_paths(sources), warn)


def export(
    *sources: Path,
    out: Path | None = None,
    format_: Annotated[Literal["csv", "parquet"], Parameter(name="--format")] = "csv",
    corrections: CorrectionsOption = None,
) -> None:
    """Write tidy tables of referring expressions, maps, turns and landmarks, and a report.

    Parameters
    ----------
    sources
        A study's folder; or records, and folders of them.
    out
        A new folder. Left out: export, or export-2 and so on.
    format_
        Of the tables.
    """
    from ...lab.export.export import export as write

    table, players = read_sources(sources, corrections)
    out = out or free_name(Path("export"))
    with progress_bar("Exporting", len(players)) as progress:
        counts = write(players, out, format_, table, warn, progress)
    written = ", ".join(counted(count, name.removesuffix("s")) for name, count in counts.items())
    report = out / "report.html"
    print(
        f"Wrote {written} to {out}.", f"Open {report}" if report.exists() else "No landmark is described, so no report."
    )


def fit(
    *sources: Path,
    models: Annotated[tuple[str, ...], Parameter(alias="--model")] = (),
    corrections: CorrectionsOption = None,
    out: Path | None = None,
    as_json: JsonOption = False,
) -> None:
    """Fit models of a speaker to each participant's choices, and rank them on choices held out.

    Parameters
    ----------
    sources
        A study's folder; or records, and folders of them.
    models
        Any of participant, utility, guhe, incremental, heuristic and coins. Left out: all.
    out
        Write a row for each participant and model, with its parameters, to this .csv or .parquet file.
    """
    from ...lab.annotation.archive import for_each_player
    from ...lab.fitting.fit import fit_player
    from ...lab.fitting.models import MODELS

    for name in (name for name in models if name not in MODELS):
        raise unknown("model", name, MODELS)
    if out and unused(out).suffix not in (".csv", ".parquet"):
        raise MapTaskError(f"{out}: end the name in .csv or .parquet")
    table, players = read_sources(sources, corrections)
    work, rows = partial(fit_player, models=[*dict.fromkeys(models or MODELS)]), list[dict]()
    with progress_bar("Fitting", len(players)) as progress:
        for name, fits in for_each_player(work, players, table, warn):
            rows += [{"participant": name, "rank": rank} | asdict(each) for rank, each in enumerate(fits or (), 1)]
            progress(1)
    if not rows:
        raise MapTaskError("nobody in these records gave enough directions to fit")
    if out:
        from ...lab.export.tables import from_rows, write_table

        flat = [{key: row[key] for key in row if key != "parameters"} | row["parameters"] for row in rows]
        write_table(from_rows(flat), out)
    print_json(rows) if as_json else print_fits(rows)


def print_fits(rows: list[dict]) -> None:
    import numpy as np

    from ...lab.support.estimate import Estimate

    def shown(row: dict) -> str:
        values = (
            f"{k} {v:.2f}" if isinstance(v, float) else f"{k} {v}"
            for k, v in row["parameters"].items()
            if v is not None
        )
        return ", ".join(values)

    firsts = [row for row in rows if row["rank"] == 1]
    listed = rows if len(firsts) == 1 else firsts
    cells = [
        (row["participant"], row["model"], str(row["choices"]), f"{row['held_out']:.3f}", shown(row)) for row in listed
    ]
    note = "Held out: the log likelihood of a choice that was not fitted, in nats. Nearer to 0 is better."
    print_table(
        "The best model for each" if len(firsts) > 1 else "Best first",
        ("", "model", "choices", "held out", "parameters"),
        cells,
        note,
    )
    means, wins = dict[str, Estimate](), Counter(row["model"] for row in firsts)
    for row in rows if len(firsts) > 1 else ():
        means.setdefault(row["model"], Estimate()).add(np.array([row["held_out"]]))
    if means:
        ranked = [
            (name, f"{each:.3f}", str(wins[name])) for name, each in sorted(means.items(), key=lambda e: -e[1].mean)
        ]
        print_table("Over all participants", ("model", "held out", "best for"), ranked, "± is half a 95% interval.")
