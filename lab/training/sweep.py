"""Training every combination of some settings, on local cores or a Ray cluster."""

from collections.abc import Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any
from urllib.parse import quote

from joblib import Parallel, delayed

from ...game.errors import MapTaskError, blaming
from ..support.progress import Progress, silent
from ..support.toml import read_toml, tidy_keys
from .config import RunConfig
from .run import SETTINGS, Run
from .train import train

MOST_RUNS = 10_000


def label(value: Any) -> str:
    return "+".join(map(label, value)) if isinstance(value, list) else quote(str(value), safe="")


def plan_sweep(file: Path | None, seeds: Sequence[int], folder: Path) -> list[Run]:
    """A run for each combination, named after it. Those that exist with the same settings are taken up again."""
    shared = read_toml(file, [*RunConfig.model_fields, "sweep"]) if file else {}
    with blaming(file or "sweep"):
        grid = shared.pop("sweep", {})
        if not isinstance(grid, dict) or not all(isinstance(values, list) and values for values in grid.values()):
            raise MapTaskError("each setting under [sweep] takes a list of values to try")
        grid = tidy_keys(grid, RunConfig.model_fields)
        if seeds and "seed" in grid:
            raise MapTaskError("give seeds in the file or with --seeds, not both")
        grid |= {"seed": list(seeds)} if seeds else {}
        for name in grid.keys() & shared.keys():
            raise MapTaskError(f"{name} is both fixed and swept: leave one out")
        if not grid or prod(map(len, grid.values())) > MOST_RUNS:
            raise MapTaskError(f"give --seeds, or a [sweep] table, that make from 1 to {MOST_RUNS:,} runs")
        combinations = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        # Commas would be read as settings when the folder is played.
        names = ["_".join(f"{key}-{label(value)}" for key, value in sorted(each.items())) for each in combinations]
        recipes = {folder / name: RunConfig(**shared, **each) for name, each in zip(names, combinations, strict=True)}
    return [
        Run.open(path, config.model_dump()) if (path / SETTINGS).exists() else Run.create(path, config)
        for path, config in recipes.items()
    ]


def run_sweep(
    runs: list[Run], jobs: int | None = None, ray: str | None = None, progress: Progress = silent
) -> list[dict[str, Any]]:
    """Finish each run. Returns their last results, best first."""
    if jobs is not None and jobs < 1:
        raise MapTaskError(f"--jobs is at least 1, not {jobs}")
    waiting = [Run(run.folder.resolve(), run.config) for run in runs if not run.curve.exists()]
    progress(len(runs) - len(waiting))
    tasks = map(delayed(attempt), waiting)
    if ray:
        import ray as cluster
        from ray.util.joblib import register_ray

        register_ray()
        with cluster.init(ray, include_dashboard=False, log_to_driver=False):
            failures = Parallel(jobs or -1, backend="ray", batch_size=1)(tasks)
    else:
        failures = []
        for failure in Parallel(jobs or -1, return_as="generator_unordered", batch_size=1)(tasks):
            failures.append(failure)
            progress(1)
    if failures := [failure for failure in failures if failure]:
        raise MapTaskError(f"{len(failures)} of {len(runs)} runs failed, and the rest are done. {failures[0]}")
    return sorted(({"run": run.folder.name} | run.results() for run in runs), key=lambda row: row["cost_per_leg"])


def attempt(run: Run) -> str | None:
    """Train, or say why not: one setting that diverges should not stop the others."""
    try:
        train(run)
    except MapTaskError as error:
        return f"{run.folder.name}: {error}"
    return None
