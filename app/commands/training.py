"""The commands that train."""

import shlex
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from ...game.errors import MapTaskError, blaming, unknown
from ...game.files import unused, write_new
from ...game.record import PERSON
from ...lab.support.toml import read_toml
from ...lab.training.config import RunConfig, TrainingOptions
from .terminal import FLAT, JsonOption, SeedOption, own_records, print_json, print_table, progress_bar, warn


def train(
    *,
    out: Path | None = None,
    resume: Annotated[list[Path] | None, Parameter(consume_multiple=(0, 1))] = None,
    config: Path | None = None,
    options: Annotated[TrainingOptions, FLAT] = TrainingOptions(),
) -> None:
    """Train an agent with PPO, with no display.

    Parameters
    ----------
    out
        A new folder for the weights, settings, logs and learning curve. Left out, one is made under runs/.
    resume
        Go on from the last checkpoint in this one folder, or with no folder in --out.
    config
        A TOML file of the settings below. Options given here win.
    """
    from ...lab.training.run import Run
    from ...lab.training.train import check_device
    from ...lab.training.train import train as train_run

    given = read_toml(config, RunConfig.model_fields) if config else {}
    given |= options.model_dump(exclude_unset=True)
    if resume is None:
        with blaming(config or "settings"):
            chosen = RunConfig(**given)
        check_device(chosen.device)
        run = Run.create(out or Path("runs", f"{chosen.role}-{datetime.now():%Y%m%d-%H%M%S}"), chosen)
    elif len(folders := {*resume, out} - {None}) == 1:
        run = Run.open(Path(str(folders.pop())), given)
    else:
        raise MapTaskError("name the one folder to resume: --resume DIR")
    folder = shlex.quote(str(run.folder))
    if run.curve.exists():
        print(f"{folder} has already finished.")
    else:
        print(f"Training the {run.config.role} in {folder}. If it is stopped, go on with --resume {folder}", flush=True)
    with progress_bar("Training", run.config.updates, absolute=True) as progress:
        baseline = train_run(run, progress)
    cost = run.results()["cost_per_leg"]
    print(f"Cost per leg on unseen maps: {cost:.3f}, against {baseline:.3f} for {run.baseline}.")
    seat = "--speaker" if run.config.role == "giver" else "--role giver --follower"
    print(f"Try it: maptask play {seat} {folder}")


def sweep(
    file: Path | None = None,
    /,
    *,
    out: Path,
    seeds: tuple[int, ...] = (),
    jobs: int | None = None,
    ray: str | None = None,
    as_json: JsonOption = False,
) -> None:
    """Train every combination of some settings, in parallel. Run it again to pick up where it stopped.

    Parameters
    ----------
    file
        A TOML file of training settings, with lists of values to try in a table named sweep. Left out: the defaults.
    out
        The folder for the runs.
    seeds
        Seeds to train with, each a run. Left out: those in the file, or 0.
    jobs
        Runs at once. Left out, one for each core.
    ray
        Run on the Ray cluster at this address, or on a new "local" one. Its nodes must all see --out.
    """
    if ray:
        import_module("ray")  # so that without it no folder is made
    from ...lab.training.sweep import plan_sweep, run_sweep

    runs = plan_sweep(file, seeds, out)
    with progress_bar("Sweeping", len(runs)) as progress:
        rows = run_sweep(runs, jobs, ray, progress)
    if as_json:
        return print_json(rows)
    header = ("run", "cost_per_leg", "miss_rate", "words_per_leg")
    cells = [(row["run"], *(f"{row[name]:.3f}" for name in header[1:])) for row in rows]
    return print_table("On unseen maps, at the end of each run", header, cells)


def style(*sources: Path, out: Path | None = None) -> None:
    """Print a style's rules, or fit a style to a giver's recorded games. Play against it with --speaker FILE.json.

    Parameters
    ----------
    sources
        A style's name or file. Or records, and folders of them: if a person gives in any, only those count.
        Left out: your own records.
    out
        Write the fitted style to this .json file.
    """
    from numpy import concatenate

    from ...agents.speakers.heuristic import STYLES, Heuristic
    from ...agents.speakers.style import Style, rules
    from ...lab.annotation.archive import by_player, for_each_player, record_paths
    from ...lab.fitting.imitate import givers_choices, imitate

    if out and out.suffix.lower() != ".json":
        raise MapTaskError(f"{out}: end a style's name in .json")
    shipped = STYLES | {"heuristic": STYLES[Heuristic().styles[0]]}
    if len(sources) == 1 and (str(sources[0]) in shipped or sources[0].suffix.lower() == ".json"):
        found = Style.load(shipped.get(str(sources[0]), sources[0]))
    else:
        if len(sources) == 1 and not sources[0].exists():
            raise unknown("style", sources[0], [*STYLES, "a style file", "records"])
        if not (sources or own_records().exists()):
            raise MapTaskError("no game has been recorded yet: play one with maptask play --role giver")
        by_giver: dict[str, list] = {}
        players = by_player(record_paths(sources or [own_records()]), warn)
        for _, given in for_each_player(givers_choices, players, {}, warn):
            if given:
                by_giver.setdefault(given[0], []).append(given[1])
        if PERSON not in by_giver and not (sources and len(by_giver) == 1):
            raise MapTaskError("no person gives in these records: play with --role giver, or name one agent's records")
        found = imitate(concatenate(by_giver.get(PERSON) or by_giver.popitem()[1]))
    if out:
        write_new(out, found.model_dump_json(by_alias=True, indent=2).encode() + b"\n")
    rows = [(way, f"{chance:.0%}", words) for way, tree in found.trees.items() for words, chance in rules(tree)]
    note = f"Try it: maptask play --speaker {shlex.quote(str(out))}" if out else None
    print_table(found.about, ("says", "how often", "when"), rows, note)


def guide(*, out: Path, seed: Annotated[SeedOption, Parameter(help="For the pictures and the weights.")] = 0) -> None:
    """Train the models that describe species, and write what the wildlife world needs of them.

    Parameters
    ----------
    out
        A new folder. The game reads its two files from game/wildlife in the package.
    """
    from ...lab.categories import corpus, experiment, wildlife

    unused(out)
    with progress_bar("Training", 1) as progress:
        training, _ = corpus.generate(seed, progress=lambda share: progress(0.1 * share)).split()
        wildlife.write_guide(experiment.train_pair(training, seed, progress=lambda share: progress(0.9 * share)), out)
    print(f"Wrote the descriptions and the interpreter's verdicts to {out}")


def parser(
    *,
    out: Path,
    steps: Annotated[int, Parameter(validator=validators.Number(gt=0))] = 4000,
    seed: Annotated[SeedOption, Parameter(help="For the lines and the weights.")] = 0,
) -> None:
    """Train the tagger with which typed English is read. It downloads a pretrained encoder.

    Parameters
    ----------
    out
        A new folder. The game reads its one file from game/parser in the package.
    steps
        Of about 45 lines each. The default takes about 20 minutes on one core.
    """
    from ...lab.parsing.train import train_tagger

    unused(out)
    with progress_bar("Training", steps) as progress:
        right = train_tagger(out, steps, seed, progress)
    print(f"Wrote the tagger to {out}. It labels {right:.1%} of the words rightly in lines that were held out.")
