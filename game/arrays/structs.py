"""The state of games and agents is held in NumPy structured arrays. A `Struct` class says which fields one has."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

type Array = np.ndarray
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]


class Capacity(NamedTuple):
    """How much a map's arrays can hold. Kernels are compiled once for each capacity."""

    landmarks: int
    legs: int
    route: int


USUAL, LARGE = Capacity(64, 48, 192), Capacity(1024, 640, 4000)
PER_LANDMARK, PER_LEG, PER_POINT = Capacity._fields  # lengths of arrays that depend on the capacity


class Struct:
    """One element of a structured array. Compiled code reads `sheet.count`, and Python reads `sheet["count"]`.

    A subclass only declares fields: a number, another struct, `Annotated[Array, dtype, *shape]` or
    `Annotated[Sequence[a struct], *shape]`.
    """

    def __getitem__(self, field: str) -> Any: ...

    def __setitem__(self, field: str, value: Any) -> None: ...

    @classmethod
    def zeros(cls: Any, count: int | tuple[int, int], capacity: Capacity = USUAL) -> Array:
        return np.zeros(count, dtype_of(cls, capacity))

    @classmethod
    def of(cls: Any, settings: object) -> Array:
        """An array of one, with each field taken from the attribute of that name."""
        return np.array([tuple(getattr(settings, name) for name in cls.__annotations__)], dtype_of(cls, USUAL))


@cache
def dtype_of(kind: Any, capacity: Capacity) -> np.dtype:
    if get_origin(kind) is Annotated:
        base, *shape = get_args(kind)
        element = get_args(base)[0] if get_origin(base) is Sequence else shape.pop(0)
        lengths = tuple(getattr(capacity, each) if isinstance(each, str) else each for each in shape)
        return np.dtype((dtype_of(element, capacity), lengths))
    if issubclass(kind, Struct):
        fields = get_type_hints(kind, include_extras=True)
        return np.dtype([(name, dtype_of(each, capacity)) for name, each in fields.items()], align=True)
    return np.dtype(kind)
