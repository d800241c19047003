"""Calls of the library's functions: from Python's arguments to a pending value."""

import functools
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy

from . import _graph, _native
from ._device import Device, DeviceLike, default_device, get_device
from ._dtypes import NAMES, NUMBERS, as_dtype
from ._errors import ArgumentError
from ._graph import Arguments, Memory, Recipe, Shared, Value
from ._native import Handle
from ._table import FUSING

MAX_PLAIN_ELEMENTS = 4096  # An array up to this size can stand where plain numbers are needed.
PLAIN = frozenset([int, float, bool, str, type(None), type(...)])
LONGEST = 1 << 62


class Holder:
    """The part of an array that holds its contents."""

    __slots__ = ("_contents", "__weakref__")
    _contents: Value | Shared

    def _memory(self) -> Memory:
        """Computes the array, and from then on shares it with NumPy."""
        contents = self._contents
        if isinstance(contents, Value):
            contents = self._contents = _graph.to_memory(contents)
        return contents.memory

    def _value(self) -> Value:
        contents = self._contents
        return contents if isinstance(contents, Value) else contents.value()


class PerDevice:
    """An argument that has a handle of its own on each device."""

    def _handle(self, device: Device) -> Handle:
        raise NotImplementedError


def can_share(memory: Memory) -> bool:
    return memory.flags.c_contiguous and memory.flags.aligned and memory.dtype.isnative


def shareable(given: Any) -> Memory:
    """NumPy memory that the library can read in place: the same if possible, or else a copy."""
    if isinstance(given, numpy.ma.MaskedArray):
        raise ArgumentError("a masked array would lose its mask; give its filled() instead")
    memory: Memory = numpy.asarray(given)
    dtype = as_dtype(memory.dtype if memory.dtype.isnative else memory.dtype.newbyteorder())
    return memory if can_share(memory) else numpy.array(memory, dtype, order="C")


def holders_in(values: Sequence[object]) -> Iterator[Holder]:
    for value in values:
        if isinstance(value, Holder):
            yield value
        elif isinstance(value, (list, tuple)):
            yield from holders_in(value)


def find_device(values: Sequence[object], device: DeviceLike = None) -> Device:
    """The one device of the arrays among some arguments."""
    found = None if device is None else get_device(device)
    for holder in holders_in(values):
        own = holder._contents.device
        if found and own is not found:
            raise ArgumentError(f"the arrays are on two devices, {found} and {own}; move one with "
                                "to_device()")
        found = own
    return found or default_device()


def clamp_index(index: Any) -> int | None:
    return None if index is None else max(-LONGEST, min(operator.index(index), LONGEST))


class Lowering:
    """Turns arguments into what the C module takes, and notes the values among them."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.operands: list[tuple[Value, Handle]] = []

    def add(self, value: Value) -> Handle:
        if value.depth >= _graph.MAX_DEPTH:
            _graph.compute([value])
        node = value.state[0]
        self.operands.append((value, node))
        return node

    def lower(self, given: Any) -> object:
        if type(given) in PLAIN:
            return given
        if isinstance(given, Holder):
            return self.add(given._value())
        if isinstance(given, (list, tuple, range)):
            return tuple(map(self.lower, given))
        if isinstance(given, slice):
            return slice(*map(clamp_index, (given.start, given.stop, given.step)))
        if isinstance(given, (numpy.dtype, type)):
            return NAMES[as_dtype(given)]
        if isinstance(given, numpy.generic) and not isinstance(given, str):
            # As in NumPy 2, its scalars keep their type where Python's take the array's.
            arguments = given.item(), NAMES[as_dtype(given.dtype)]
            return _native.call(self.device._context, "asarray", 0, arguments, ())
        if isinstance(given, PerDevice):
            return given._handle(self.device)
        if isinstance(given, (int, float, str)):
            return given
        return self.add(Shared(shareable(given), self.device).value())


class Lowered(NamedTuple):
    arguments: Arguments
    operands: Sequence[tuple[Value, Handle]]


def lower(values: Sequence[object], device: Device) -> Lowered:
    lowering = Lowering(device)
    return Lowered(tuple(map(lowering.lower, values)), lowering.operands)


def as_plain(given: Any) -> Any:
    """With each small array replaced by its numbers."""
    if isinstance(given, (list, tuple)):
        items = list(map(as_plain, given))
        return given if all(map(operator.is_, items, given)) else items
    if getattr(given, "size", math.inf) <= MAX_PLAIN_ELEMENTS and not numpy.isscalar(given):
        return numpy.asarray(given).tolist()
    return given


def build_call(device: Device, function: str, names: tuple[str, ...],
               arguments: Arguments) -> Handle:
    return _native.call(device._context, function, NUMBERS[device.default_float], arguments, names)


def pending(device: Device, build: Callable[[Arguments], Handle], values: Sequence[object],
            costly: bool) -> Value:
    arguments, operands = lower(values, device)
    return Value(device, build(arguments), Recipe(build, arguments, operands, costly))


def call(function: str, arguments: Sequence[object], keywords: Mapping[str, object] | None = None,
         device: DeviceLike = None) -> Value:
    """Sizes, axes and their like must be plain numbers, so arrays in their place are read."""
    values = [*arguments, *keywords.values()] if keywords else arguments
    found = find_device(values, device)
    build = functools.partial(build_call, found, function, tuple(keywords or ()))
    while True:
        try:
            return pending(found, build, values, function not in FUSING)
        except ArgumentError as error:
            at = error._culprit
            if at < 0 or " must be " not in str(error):
                raise
            plain = as_plain(values[at])
            if plain is values[at]:
                raise
            values = [*values[:at], plain, *values[at + 1:]]
