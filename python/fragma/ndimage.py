"""Filters and warps, with the names, arguments and defaults of scipy.ndimage."""

from collections.abc import Callable

from . import _functions
from ._array import Array
from ._table import ENTRIES

# SciPy calls the first parameter of every one of them `input`.
__all__ = sorted(name for name, entry in ENTRIES.items() if entry.parameters.startswith("input,"))


def __getattr__(name: str) -> Callable[..., Array]:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    function: Callable[..., Array] = globals().setdefault(name,
                                                          _functions.from_table(name, __name__))
    return function


def __dir__() -> list[str]:
    return __all__
