"""How the hot logic is compiled, and the few words that all of it shares.

State lives in NumPy structured arrays, one struct a game. A struct reaches compiled code as a bare pointer, so
kernels read `view.sheet.at[i]` at no cost and allocate nothing. A point is a complex number x + yj.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, register_jitable

from .fingerprint import fingerprint
from .structs import Array

# A 64-bit integer. Numba compiles a helper anew for each narrower type that it is passed: this stops that.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]

# The data files that kernels hold as constants.
CONSTANTS = tuple(Path(__file__).parents[1] / name for name in ("lexicon.toml", "wildlife/recognition.safetensors"))

# Nothing here allocates, so reference counting (_nrt) would only slow both compiling and running.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def cache_folder(source: Path) -> Path | None:
    """Where a file's kernels are kept. Numba alone would miss a change in a callee or a constant elsewhere."""
    folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("maptask")) / fingerprint(source, CONSTANTS)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


class MendingCache(FunctionCache):
    """Numba's cache, except that a file damaged by a power cut is compiled again, and a full disk is no error."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # unpickling damaged bytes can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, so that batches can run on threads."""
    compiled = numba.njit(nogil=True, **OPTIONS)(function)
    if folder := cache_folder(Path(function.__code__.co_filename)):
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled._cache = MendingCache(function)
        finally:
            numba.config.CACHE_DIR = theirs
    return compiled


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    return register_jitable(**OPTIONS)(function)


def on_compiling(tell: Callable[[bool], object]) -> AbstractContextManager:
    """Within this, `tell` hears whenever compiling starts and stops. Loading from the cache does not count."""

    class Listener(event.Listener):
        depth = 0

        def on_start(self, _: object) -> None:
            self.depth += 1
            tell(True)

        def on_end(self, _: object) -> None:
            self.depth -= 1
            tell(self.depth > 0)

    return event.install_listener("numba:compile", Listener())


@helper
def put(row: Array, first: int, values: tuple[float, ...]) -> int:
    """Write values of one type into a row from `first` on. Returns the position after them."""
    for i in range(len(values)):
        row[first + i] = values[i]
    return first + len(values)


@helper
def upcoming(structs: Array, index: int) -> Any:
    """The struct that a loop will reach soon, to prefetch."""
    return structs[min(index + 2, len(structs) - 1)]


@intrinsic
def trailing_zeros(typing: Any, mask: Any) -> Any:
    """The position of a mask's lowest bit."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return mask(mask), emit


@intrinsic
def prefetch(typing: Any, struct: Any) -> Any:
    """Start loading a struct, or the start of a long one. A big batch does not fit in the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, min(struct.size, 3200), 64):
            line = cgutils.pointer_add(builder, args[0], offset, cgutils.voidptr_t)
            builder.call(hint, [line, *map(cgutils.int32_t, (0, 2, 1))])  # to read, kept near, as data

    return numba.void(struct), emit


@intrinsic
def clear(typing: Any, struct: Any) -> Any:
    """Zero a struct."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, args[0], cgutils.intp_t(struct.size), 0)

    return numba.void(struct), emit


@intrinsic
def assign(typing: Any, target: Any, source: Any) -> Any:
    """Copy one struct over another of the same type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memmove(builder, args[0], args[1], cgutils.intp_t(target.size), 1)

    return (numba.void(target, source), emit) if target == source else None
