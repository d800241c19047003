"""Files, and resizing."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import DTypeLike

from . import _graph, _native
from ._array import Array, Operand, asarray, call
from ._device import DeviceLike, get_device
from ._dtypes import NUMBERS, as_dtype
from ._errors import ArgumentError
from ._graph import Value

Path = str | os.PathLike[str]


def load(path: Path, /, *, device: DeviceLike = None, max_pixels: int | None = None) -> Array:
    """Reads a picture, a .npy or a table, upright and in the file's own type and units.

    A picture keeps its alpha and colour profile, also through later work. A large .npy stays on
    disk, and is read in bands.
    """
    found = get_device(device)
    node, metadata = _native.load(found._context, os.fsencode(path), max_pixels or 0,
                                  found._max_memory)
    return Array._of(Value(found, node, metadata=metadata))


def save(path: Path, x: Operand, /, *, dtype: DTypeLike | None = None, format: str | None = None,
         quality: int | None = None, compression: int | None = None, lossless: bool = False,
         progressive: bool = False, keep_metadata: bool = False) -> None:
    """Writes an array, whole or not at all, in the format of the path's extension.

    Floats that go into an integer format run from 0 to 1. What the format cannot keep is reported
    as a Notice. A pending array goes to a .npy in bands, so it may be larger than memory.
    """
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise ArgumentError("save takes the path first, and then the array")
    value = asarray(x)._value()
    context, node = value.device._context, None
    writer = _native.open_writer(
        context, os.fsencode(path), format, value.metadata,
        0 if dtype is None else NUMBERS[as_dtype(dtype)], quality or 0, compression or 0, lossless,
        progressive, keep_metadata)
    try:
        if value.is_pending:
            output = _native.create_output(context, writer, value.form)
            _graph.compute([value], output)
            node = output
        else:
            node = _graph.stored(value)
    finally:
        _native.close_writer(context, writer, node)


def _resize_with_shaders(x: Array, shaders: Sequence[Path], params: Mapping[str, object],
                         width: int | None, height: int | None, *, scale: float | None = None,
                         fit: bool = False, filter: str = "lanczos3", linear: bool = False,
                         reach: int = 0) -> Array:
    value = x._value()
    node = _native.resize_with_mpv(
        value.device._context, _graph.stored(value), tuple(map(os.fsencode, shaders)),
        tuple(f"{name}={given}".encode() for name, given in params.items()),
        (width or 0, height or 0, scale or 0, fit, filter, linear), reach)
    return Array._of(Value(value.device, node, metadata=value.metadata))


def resize(x: Operand, /, width: int | None = None, height: int | None = None, *,
           shaders: Path | Sequence[Path] = (), params: Mapping[str, object] | None = None,
           **options: Any) -> Array:
    """Scales a picture of the shape (H, W) or (H, W, C). A side that is left out keeps the aspect.

    The options are those of resize() in `fragma eval`, such as scale, fit, filter and linear.
    `shaders` are files of mpv user shaders, which run at once. They take `params`, and the option
    `reach` for a picture that is too large for the device.
    """
    paths = [shaders] if isinstance(shaders, (str, os.PathLike)) else shaders
    if paths:
        return _resize_with_shaders(asarray(x), paths, params or {}, width, height, **options)
    if params:
        raise ArgumentError("params are for mpv shaders, and there are none")
    return call("resize", x, width, height, **options)
