"""How the hot logic is compiled, and the few words that all of it shares.

State lives in NumPy structured arrays, one record a game. A record reaches compiled code as a bare pointer, so
kernels read `view.sheet.landmarks[i].at` at no cost and allocate nothing. A point is a complex number x + yj.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
import platformdirs
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

Array: TypeAlias = np.ndarray
Record: TypeAlias = Any  # one element of a structured array
Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing here allocates, so reference counting (_nrt) would only slow both compiling and running.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def cache_folder() -> Path | None:
    """A folder named after all kernel sources: Numba alone would miss a change in a callee or a constant."""
    root = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for source in sorted([*root.glob("game/*.py"), *root.glob("game/*.toml"), *root.glob("agents/*.py")]):
        digest.update(source.read_bytes())
    folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("maptask")) / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


CACHE = cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, so that batches can run on threads."""
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
    try:
        return numba.njit(nogil=True, cache=CACHE is not None, **OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = theirs


def helper(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    return register_jitable(**OPTIONS)(function)


def struct(**fields: Any) -> np.dtype:
    """A record type. A field is a dtype, or (dtype, length) for an array."""
    return np.dtype(list(fields.items()), align=True)


@intrinsic
def clear(typing: Any, record: Any) -> Any:
    """Zero a record."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, args[0], cgutils.intp_t(record.size), 0)

    return numba.void(record), emit


@intrinsic
def assign(typing: Any, target: Any, source: Any) -> Any:
    """Copy one record over another of the same type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memmove(builder, args[0], args[1], cgutils.intp_t(target.size), 1)

    return (numba.void(target, source), emit) if target == source else None
