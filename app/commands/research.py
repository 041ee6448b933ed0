"""The commands that measure."""

from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ...game.errors import MapTaskError
from ...game.files import free_name, unused, write_new
from ...game.lexicon import counted
from ...game.settings import Settings, World
from .terminal import (
    FLAT,
    FOLLOWERS,
    SPEAKERS,
    Flag,
    JsonOption,
    MapOption,
    SeedOption,
    choose_maps,
    print_json,
    print_table,
    progress_bar,
    warn,
)

type PlotOption = Annotated[
    Path | None,
    Parameter(
        name=("--out", "--plot"),
        help="The plot's file (.png, .svg or .pdf). Left out: one in this folder, or with --json none.",
    ),
]
COMPARED = {"cost_per_leg": ".3f", "regret": ".3f", "miss_rate": ".3f", "words_per_leg": ".2f", "turns_per_leg": ".2f"}


def figure(estimate: object, measure: str) -> str:
    return format(estimate, COMPARED[measure]) if estimate else ""


def plot_file(chosen: Path | None, stem: str, as_json: bool) -> Path | None:
    """Where to write a plot. With --json, there is one only on request."""
    if chosen is None:
        return None if as_json else free_name(Path(f"{stem}.png"))
    if chosen.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise MapTaskError(f"{chosen}: end the plot's name in .png, .svg or .pdf")
    return unused(chosen)


def simulate(
    *,
    speaker: Annotated[str, Parameter(help=SPEAKERS)] = "utility",
    follower: Annotated[str, Parameter(help=FOLLOWERS)] = "standard",
    episodes: int = 100,
    seed: SeedOption = 0,
    file: MapOption = None,
    record: Path | None = None,
    learn: Flag = False,
    as_json: JsonOption = False,
    settings: Annotated[Settings, FLAT] = Settings(),
) -> None:
    """Let a speaker and a follower play, and report how they did.

    Parameters
    ----------
    episodes
        How many pairs play, each through --maps maps.
    record
        Write each episode's record into this folder.
    learn
        Let a ppo or trained speaker change its weights between the maps of an episode.
    """
    from ...agents.registry import LEARN
    from ...lab.simulate import simulate as play

    settings, pair = choose_maps(settings, file)
    with progress_bar("Playing", episodes) as progress:
        summary = play(speaker + LEARN * learn, follower, episodes, settings, seed, pair, record, progress, warn)
    if as_json:
        return print_json(summary.to_dict())
    rows = [(name.replace("_", " "), f"{each:.3f}") for name, each in summary.measures.items()]
    rows.append(("colour rate by map", " ".join(f"{rate:.2f}" for rate in summary.rates())))
    note = f"± is half a 95% interval over {counted(episodes - len(summary.failures), 'episode')}."
    return print_table(f"{speaker} with {follower}", ("measure", "mean"), rows, note)


def compare(
    *,
    speakers: Annotated[tuple[str, ...], Parameter(alias="--speaker")] = ("incremental", "utility", "bayes", "ppo"),
    followers: Annotated[tuple[str, ...], Parameter(alias="--follower")] = ("standard", "mixed"),
    worlds: tuple[World, ...] = (),
    episodes: int = 40,
    seed: SeedOption = 0,
    file: MapOption = None,
    out: PlotOption = None,
    as_json: JsonOption = False,
    settings: Annotated[Settings, FLAT] = Settings(),
) -> None:
    """Compare speakers by followers by worlds, on the same maps, in a table and a plot.

    Parameters
    ----------
    speakers
        Any that simulate takes, with spaces between.
    followers
        Any that simulate takes, with spaces between.
    worlds
        Left out: --world if it is given, and otherwise imap and varied.
    episodes
        For each combination.
    """
    from ...lab.evaluation.compare import compare as play
    from ...lab.evaluation.compare import plot_comparison

    if worlds and (file or "world" in settings.model_fields_set):
        raise MapTaskError(f"give {'--map' if file else '--world'} or --worlds, not both")
    worlds = worlds or ((settings.world,) if file or "world" in settings.model_fields_set else ("imap", "varied"))
    (settings, pair), plot = choose_maps(settings, file), plot_file(out, "compare", as_json)
    with progress_bar("Playing", episodes * len(worlds) * len(followers)) as progress:
        results = play(speakers, followers, worlds, episodes, settings, seed, progress, pair, warn)
    if plot:
        write_new(plot, plot_comparison(results, plot.suffix))
    keys = ("world", "follower", "speaker")
    if as_json:
        named = ((dict(zip(keys, key, strict=True)), each.to_dict()) for key, each in results.items())
        return print_json([names | {"regret": None} | measures for names, measures in named])
    for (world, follower), group in groupby(results.items(), lambda each: each[0][:2]):
        rows = [(key[2], *(figure(each.measures.get(name), name) for name in COMPARED)) for key, each in group]
        note = (
            None if any(row[2] for row in rows) else "For regret, add oracle to --speakers: it calls your follower too."
        )
        header = "per leg", "cost", "regret", "misses", "words", "turns"
        print_table(f"With {follower}, in {world}", header, rows, note)
    failed = ", less those that failed" * any(summary.failures for summary in results.values())
    return print(f"± is half a 95% interval over {counted(episodes, 'episode')}{failed}. The plot is {plot}.")


def reproduce(
    name: Literal["guhe", "imap", "underspecification", "context", "gre3d3", "recovery", "categories"],
    /,
    *,
    runs: int | None = None,
    scorer: str | None = None,
    data: Path | None = None,
    seed: SeedOption = 0,
    out: PlotOption = None,
    as_json: JsonOption = False,
) -> None:
    """Simulate a published result afresh, and show it beside ours as a table and a plot.

    - `guhe`: the models of 2008 and 2009
    - `imap`: our model of the people in the iMAP experiment
    - `underspecification`: Pezzelle's two tests of vague descriptions
    - `context`: what each kind of context is worth
    - `gre3d3`: Dale and Viethen's attribute heuristics
    - `recovery`: how well fit finds known models and parameters
    - `categories`: Noble and Ilinykh's teaching of species by description, which trains for about 3 minutes a run

    Parameters
    ----------
    name
        One of those above.
    runs
        Simulated pairs, pictures, cross-validations or seeds. Left out: 500 for guhe and context, 2,000 for imap,
        100 for underspecification, 3 for gre3d3 and categories, and 32 of each model for recovery.
    scorer
        For underspecification: module:function, which takes a PIL picture and a text, and returns a number.
    data
        For gre3d3: the corpus, as a trial file. For categories: your own, as a folder of pictures and captions for each
        class.
    """
    from ...agents.registry import load_named

    for option, value, takers in (("scorer", scorer, ["underspecification"]), ("data", data, ["gre3d3", "categories"])):
        if value and name not in takers:
            raise MapTaskError(f"--{option} would do nothing for {name}: it is for {' and '.join(takers)}")
    if name == "gre3d3" and not data:
        raise MapTaskError("the corpus is not part of maptask: give its trial file with --data")
    options = {"scorer": load_named(scorer, "__call__", "function")} if scorer else {"data": data} if data else {}
    study = import_module(f"...lab.reproduce.{name}", __package__)
    runs, plot = study.RUNS if runs is None else runs, plot_file(out, name, as_json)
    if runs < study.FEWEST:
        raise MapTaskError(f"--runs is at least {study.FEWEST} for {name}, or its figures would mean nothing")
    with progress_bar("Running", runs) as progress:
        report = study.reproduce(runs, seed, progress, **options)
    if plot:
        write_new(plot, study.plot(report, plot.suffix))
    if as_json:
        return print_json(report)
    for table in study.tables(report):
        print_table(*table)
    return print(f"The plot is {plot}.")
