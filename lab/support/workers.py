"""Sharing work among cores when it is plain Python, which threads would not speed up."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from pathlib import Path

from joblib import Parallel, delayed

ALONE = 6  # jobs, up to which starting other processes costs more than it saves


def run_in[Result](folder: Path, job: Callable[[], Result]) -> Result:
    """Run a job in the caller's folder. A worker outlives a call, and would keep the folder of the first."""
    gc.set_threshold(100_000)  # records are many small objects without cycles: collecting took a fifth of the time
    with chdir(folder):
        return job()


def in_processes[Result](jobs: Iterable[Callable[[], Result]], count: int) -> Iterator[Result]:
    """The results of `count` jobs, in order."""
    if count <= ALONE:
        return (job() for job in jobs)
    return iter(Parallel(-1, return_as="generator")(delayed(run_in)(Path.cwd(), job) for job in jobs))
