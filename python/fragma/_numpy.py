"""NumPy's functions on fragma's arrays. Those that the library has stay lazy, and give a Value. For
any other, or any other option, the arrays are read and NumPy does the work."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy

from . import _calls
from ._calls import Holder
from ._errors import ArgumentError
from ._graph import Value
from ._table import ENTRIES

# The library's functions of these names take or give something else.
OTHER_MEANING = frozenset("resize convolve correlate histogram histogram_bin_edges nonzero "
                          "unique_counts unique_inverse".split())
# These look only at shapes and types.
DESCRIBING = frozenset(["shape", "ndim", "size", "result_type", "can_cast", "iscomplexobj",
                        "isrealobj"])


def convert(given: Any, read: Callable[[Holder], object]) -> Any:
    if isinstance(given, Holder):
        return read(given)
    if type(given) in (list, tuple):
        return type(given)(convert(item, read) for item in given)
    return given


def without_values(array: Holder) -> object:
    return numpy.broadcast_to(numpy.zeros((), array._contents.dtype), array._contents.shape)


def without_elements(operand: Any) -> object:
    """What a ufunc's type depends on."""
    if type(operand) in (bool, int, float):
        return operand
    return numpy.empty(0, (operand if hasattr(operand, "dtype") else numpy.asarray(operand)).dtype)


def leave_to_numpy(function: Callable[..., Any], arguments: Sequence[Any],
                   keywords: Mapping[str, Any],
                   read: Callable[[Holder], object] = numpy.asarray) -> Any:
    return function(*convert(list(arguments), read),
                    **{name: convert(value, read) for name, value in keywords.items()})


def try_call(name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Value | None:
    given = {key: value for key, value in keywords.items() if key != "out" or value is not None}
    try:
        return _calls.call(name, arguments, given) if name in ENTRIES else None
    except (ArgumentError, OverflowError):
        return None


@functools.cache
def later_parameters(function: Callable[..., Any]) -> list[str]:
    """Those after the first. They go by name, since the library has only some of NumPy's."""
    try:
        return list(inspect.signature(function).parameters)[1:]
    except ValueError:
        return []


def call_function(function: Callable[..., Any], arguments: Sequence[Any],
                  keywords: Mapping[str, Any]) -> Any:
    name = function.__name__
    if name in DESCRIBING:
        return leave_to_numpy(function, arguments, keywords, without_values)
    if name in ENTRIES and name not in OTHER_MEANING and getattr(numpy, name, None) is function:
        named = dict(zip(later_parameters(function), arguments[1:]))
        value = try_call(name, arguments[:len(arguments) - len(named)], {**named, **keywords})
        if value:
            return value
    return leave_to_numpy(function, arguments, keywords)


def has_numpys_type(value: Value, ufunc: numpy.ufunc, inputs: Sequence[Any]) -> bool:
    """NumPy takes the sine of int8 in float16, and the reciprocal of an integer as an integer."""
    return bool(ufunc.signature or ufunc(*map(without_elements, inputs)).dtype == value.dtype)


def call_ufunc(ufunc: numpy.ufunc, method: str, inputs: Sequence[Any],
               options: Mapping[str, Any]) -> Any:
    if any(hasattr(item, "__array_ufunc__") and not isinstance(item, (Holder, numpy.ndarray))
           for item in inputs):
        return NotImplemented
    if method == "__call__" and not options and getattr(numpy, ufunc.__name__, None) is ufunc:
        value = try_call(ufunc.__name__, inputs, {})
        if value and has_numpys_type(value, ufunc, inputs):
            return value
    return leave_to_numpy(getattr(ufunc, method), inputs, options)
