"""The language of `fragma eval`."""

import functools
from collections.abc import Mapping, Sequence
from typing import overload

from numpy.typing import DTypeLike

from . import _calls, _native
from ._array import Array
from ._device import Device, DeviceLike
from ._dtypes import NUMBERS, as_dtype
from ._errors import ArgumentError
from ._graph import Arguments, Recipe, Value
from ._native import Handle


def _build_one(device: Device, text: str, output: bytes, precision: int, names: tuple[str, ...],
               arguments: Arguments) -> Handle:
    return _native.evaluate(device._context, text, (output,), precision, arguments, names)[0]


@overload
def evaluate(text: str, values: Mapping[str, object] | None = None, /, *, outputs: None = None,
             precision: DTypeLike | None = None, device: DeviceLike = None,
             **named: object) -> Array: ...


@overload
def evaluate(text: str, values: Mapping[str, object] | None = None, /, *, outputs: Sequence[str],
             precision: DTypeLike | None = None, device: DeviceLike = None,
             **named: object) -> tuple[Array, ...]: ...


def evaluate(text: str, values: Mapping[str, object] | None = None, /, *,
             outputs: Sequence[str] | None = None, precision: DTypeLike | None = None,
             device: DeviceLike = None, **named: object) -> Array | tuple[Array, ...]:
    """The value of a text in the language of `fragma eval`, with that language's type rules.

    Arrays, numbers and kernels go by name, as keywords or in `values`. With `outputs` it gives the
    last values of those names. `precision` is float32 or float64.
    """
    if isinstance(outputs, str):
        raise ArgumentError("outputs is a list of names")
    named = {**(values or {}), **named}
    names, given = tuple(named), list(named.values())
    found = _calls.find_device(given, device)
    wanted = (b"",) if outputs is None else tuple(name.encode() for name in outputs)
    if precision in ("f32", "f64"):
        precision = f"float{str(precision)[1:]}"
    number = 0 if precision is None else NUMBERS[as_dtype(precision)]
    arguments, operands = _calls.lower(given, found)
    nodes = _native.evaluate(found._context, text, wanted, number, arguments, names)
    arrays = tuple(Array._of(Value(found, node, Recipe(
        functools.partial(_build_one, found, text, output, number, names), arguments, operands,
        True))) for output, node in zip(wanted, nodes))
    return arrays[0] if outputs is None else arrays
