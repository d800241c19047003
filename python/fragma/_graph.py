"""Pending values, and when they are computed and kept.

The library fuses and computes nodes, and remembers nothing. This module remembers: it keeps results
that would otherwise be computed again, bounds how much can be pending, and notices when NumPy
memory changes under a pending result.
"""

import math
import mmap
import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from . import _native
from ._device import Device, default_device
from ._dtypes import BY_NUMBER, NUMBERS
from ._errors import ChangedError
from ._native import Handle

Memory = NDArray[Any]
Arguments = tuple[object, ...]

MAX_DEPTH = 64  # A longer chain of pending work is computed before it grows further.
MAX_RESULTS = 32
MAX_KEPT_BYTES = 1 << 30  # Of the results that one computation keeps without being asked.


class Recipe(NamedTuple):
    """How a node was built, so that it can be built again on operands that have been computed."""

    build: Callable[[Arguments], Handle]
    arguments: Arguments
    operands: Sequence[tuple["Value", Handle]]  # Each with its node in `arguments`.
    costly: bool


class Value:
    """What an array holds at one time. `state` changes once, when it is computed."""

    __slots__ = ("device", "state", "form", "dtype", "shape", "depth", "metadata", "watch", "owner",
                 "was_computed", "__weakref__")

    def __init__(self, device: Device, node: Handle, recipe: Recipe | None = None,
                 metadata: Handle | None = None) -> None:
        self.device = device
        self.state = node, recipe
        self.form = _native.describe(node)
        self.dtype, self.shape = BY_NUMBER[self.form[0]], self.form[1]
        self.depth: int = 0
        self.metadata: Handle | None = metadata  # Of the picture file that it comes from.
        self.watch: tuple[Memory, int | None] | None = None
        self.owner: Callable[[], Any] | None = None  # A weak reference to its array.
        self.was_computed = False  # On the way to another value, and then forgotten.
        for operand, _ in recipe.operands if recipe else ():
            if operand.depth >= self.depth:
                self.depth = operand.depth + 1
            self.metadata = self.metadata or operand.metadata

    @property
    def is_pending(self) -> bool:
        return self.state[1] is not None

    def can_be_read_later(self) -> bool:
        array = self.owner and self.owner()
        return array is not None and array._contents is self


def is_frozen(memory: object) -> bool:
    """Whether an array and all that it is a view of are read-only."""
    while isinstance(memory, numpy.ndarray):
        if memory.flags.writeable:
            return False
        memory = memory.base
    if isinstance(memory, memoryview):
        return is_frozen(memory.obj)
    return memory is None or isinstance(memory, (bytes, mmap.mmap)) and memoryview(memory).readonly


def fingerprint(memory: Memory) -> int | None:
    return None if is_frozen(memory) else _native.fingerprint(memory)


class Shared:
    """An array's contents in NumPy's memory, which anybody may change while nothing is pending."""

    __slots__ = ("memory", "dtype", "shape", "form", "metadata", "_device", "_node", "_value")

    def __init__(self, memory: Memory, device: Device | None, alpha: int = 0,
                 metadata: Handle | None = None) -> None:
        self.memory = memory
        self.dtype, self.shape = memory.dtype, memory.shape
        self.form = NUMBERS[self.dtype], self.shape, alpha
        self.metadata = metadata
        self._device = device  # None opens no device until one is needed.
        self._node: Handle | None = None
        self._value: Callable[[], Value | None] | None = None

    @property
    def device(self) -> Device:
        if self._device is None:
            self._device = default_device()
        return self._device

    def node(self) -> Handle:
        if self._node is None:
            self._node = _native.create_array(self.device._context, self.form, self.memory, False)
        return self._node

    def value(self) -> Value:
        """The contents as they are now. Only pending results keep this alive."""
        value = self._value and self._value()
        now = fingerprint(self.memory)
        if value is None or value.was_computed or not value.watch or value.watch[1] != now:
            value = Value(self.device, self.node(), metadata=self.metadata)
            value.watch = self.memory, now
            self._value = weakref.ref(value)
        return value


def substitute(arguments: Arguments, nodes: dict[Handle, Handle]) -> Arguments:
    return tuple(nodes.get(item, item) if isinstance(item, Handle)
                 else substitute(item, nodes) if isinstance(item, tuple) else item
                 for item in arguments)


class Plan:
    """One walk over all that some values depend on."""

    def __init__(self, values: Sequence[Value], room: int = 0) -> None:
        self.nodes: dict[Value, Handle] = {}
        self.watched: list[Value] = []
        self.kept: list[Value] = []
        self._wanted = set(values)
        self._room, self._bytes_left = room, MAX_KEPT_BYTES
        self._worth_keeping: set[Value] = set()
        for value in values:
            self._visit(value)

    def _visit(self, value: Value) -> Handle:
        if value in self.nodes:
            return self.nodes[value]
        node, recipe = value.state
        if value.watch:
            self.watched.append(value)
        if recipe:
            changed = {}
            worth_keeping = recipe.costly or value.was_computed and value.depth > 1
            for operand, old in recipe.operands:
                new = self._visit(operand)
                worth_keeping = worth_keeping or operand in self._worth_keeping
                if new is not old:
                    changed[old] = new
            if changed:
                node = recipe.build(substitute(recipe.arguments, changed))
            if worth_keeping and value not in self._wanted and not self._keep(value):
                self._worth_keeping.add(value)
        self.nodes[value] = node
        return node

    def _keep(self, value: Value) -> bool:
        size = math.prod(value.shape) * value.dtype.itemsize
        if len(self.kept) >= self._room or size > self._bytes_left or not value.can_be_read_later():
            return False
        self._bytes_left -= size
        self.kept.append(value)
        return True

    def check_memory(self) -> None:
        changed = [value for value in self.watched
                   if value.watch and fingerprint(value.watch[0]) != value.watch[1]]
        for value in changed:
            value.was_computed = True  # Later results start from a new fingerprint.
        if changed:
            raise ChangedError(
                f"a NumPy array of shape {changed[0].shape} and type {changed[0].dtype} was "
                "changed while a result that reads it was pending. Hand it over with fragma.asarray"
                "(a, copy=True), or call fragma.compute() on such results before changing it")


def compute(values: Sequence[Value], first_into: Handle | None = None) -> None:
    """Computes up to 32 values of one device together. One that goes into an array stays as it is.
    """
    plan = Plan(values, MAX_RESULTS - len(values))
    results = [*values, *plan.kept]
    try:
        nodes = _native.compute(values[0].device._context,
                                tuple(plan.nodes[value] for value in results), first_into)
    except (ValueError, OverflowError):
        plan.check_memory()
        raise
    plan.check_memory()
    for value, node in list(zip(results, nodes))[first_into is not None:]:
        value.state, value.depth = (node, None), 0
    for value in plan.nodes:
        if value.is_pending:
            value.was_computed = True


def stored(value: Value) -> Handle:
    """The node of an array that holds the value."""
    if value.is_pending:
        compute([value])
    return value.state[0]


def to_memory(value: Value) -> Shared:
    """Pending work goes straight into new NumPy memory."""
    shared = Shared(numpy.empty(value.shape, value.dtype), value.device, value.form[2],
                    value.metadata)
    if value.is_pending:
        compute([value], shared.node())
    else:
        _native.read_array(value.device._context, value.state[0], shared.memory)
    return shared
