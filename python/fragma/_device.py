"""Devices, and which one is the default."""

import atexit
import functools
import operator
import os
import weakref
from collections.abc import Sequence
from typing import Any, Literal

from . import _native
from ._dtypes import NUMBERS, DType, as_dtype
from ._errors import ArgumentError, DeviceError


def choose(what: str, given: str | None, choices: Sequence[str]) -> int:
    """The number of a choice in a C enum, in which 0 is the default."""
    if given is not None and given not in choices:
        raise ArgumentError(f"{what} must be one of {', '.join(choices)}, not {given!r}")
    return 0 if given is None else 1 + choices.index(given)


class Device:
    """A GL context on one device, with limits of its own.

    `device` is "auto", "software", an index or part of a name. It defaults to the environment's
    FRAGMA_DEVICE, or else to a GPU if there is one. `max_memory` is in bytes. Threads take turns
    on one Device, and run side by side on several.
    """

    def __init__(self, device: str | int | None = None, *,
                 api: Literal["gl", "gles"] | None = None, max_memory: int | None = None,
                 max_texture: int | None = None, tile_ms: float | None = None,
                 pass_style: Literal["fragment", "compute", "in-place"] | None = None) -> None:
        if max_memory is not None and max_memory < 1:
            raise ArgumentError(f"max_memory must be positive, not {max_memory}")
        self._max_memory = operator.index(max_memory or 0)
        self._context = _native.open_context(
            None if device is None else str(device), choose("api", api, ["gl", "gles"]),
            max_texture or 0, self._max_memory, tile_ms or 0,
            choose("pass_style", pass_style, ["fragment", "compute", "in-place"]))
        (self.index, self.name, self.kind, self.api, self.max_texture, self.memory,
         self.gl_version) = _native.describe_device(self._context)
        _opened.add(self)

    @functools.cached_property
    def default_float(self) -> DType:
        """float64, or float32 on a device without doubles."""
        wide = as_dtype("float64")
        node = _native.call(self._context, "arange", NUMBERS[wide], (0.5, 4.0), ())
        try:
            _native.explain(self._context, (node,))
        except DeviceError:
            return as_dtype("float32")
        return wide

    def counters(self) -> dict[str, int]:
        """Totals of its work so far, such as "programs_compiled" and "device_bytes"."""
        return _native.get_counters(self._context)

    def __repr__(self) -> str:
        return f"<fragma.Device {self.index}: {self.name}, {self.api}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return get_device, (self.index,)

    def __deepcopy__(self, memo: object) -> "Device":
        return self


DeviceLike = Device | str | int | None

_opened: "weakref.WeakSet[Device]" = weakref.WeakSet()
_known: dict[str | int | None, Device] = {}  # By index, and by what was asked for.


def get_device(device: DeviceLike) -> Device:
    """Every name for one device gives the same object."""
    if isinstance(device, Device):
        return device
    if device not in _known:
        opened = Device(device)
        _known.setdefault(device, _known.setdefault(opened.index, opened))
    return _known[device]


def default_device() -> Device:
    """The device of arrays that are made without one."""
    return get_device(None)


def set_default_device(device: DeviceLike) -> None:
    """Chooses the default for the whole process. Arrays that exist stay where they are."""
    if device is None:
        _known.pop(None, None)
    else:
        _known[None] = get_device(device)


def devices() -> tuple[Device, ...]:
    """Opens every usable device, GPUs first. The default stands for the one of its index."""
    default, found = default_device(), []
    for index in range(_native.count_devices()):
        try:
            found.append(default if index == default.index else get_device(index))
        except DeviceError:
            continue
    return tuple(found)


@atexit.register
def _stop_other_threads() -> None:
    for device in list(_opened):
        _native.note_exit(device._context)


os.register_at_fork(after_in_child=_native.note_fork)
