"""The array API standard's functions that make arrays."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy
from numpy.typing import DTypeLike

from ._array import Array, Operand, asarray, call
from ._device import DeviceLike, choose
from ._dtypes import as_dtype

__all__ = ["arange", "empty", "empty_like", "eye", "from_dlpack", "full", "full_like", "linspace",
           "meshgrid", "ones", "ones_like", "tril", "triu", "zeros", "zeros_like"]

Shape = int | Sequence[int]


def _make(function: str, dtype: DTypeLike | None, device: DeviceLike, *arguments: object) -> Array:
    return call(function, *arguments, dtype=None if dtype is None else as_dtype(dtype),
                device=device)


def _fill(value: Operand, dtype: DTypeLike | None) -> Operand:
    """A float type also holds integers beyond 64 bits."""
    return float(value) if type(value) is int and dtype and as_dtype(dtype).kind == "f" else value


def arange(start: float, /, stop: float | None = None, step: float = 1,
           dtype: DTypeLike | None = None, *, device: DeviceLike = None) -> Array:
    """Evenly spaced values that end before `stop`."""
    return _make("arange", dtype, device, start, stop, step)


def linspace(start: Operand, stop: Operand, /, num: int = 50, endpoint: bool = True, *,
             dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    """`num` evenly spaced values from `start` to `stop`."""
    return _make("linspace", dtype, device, start, stop, num, endpoint)


def eye(n_rows: int, n_cols: int | None = None, /, k: int = 0, dtype: DTypeLike | None = None, *,
        device: DeviceLike = None) -> Array:
    """Ones on the diagonal `k`, and zeros elsewhere."""
    return _make("eye", dtype, device, n_rows, n_cols, k)


def zeros(shape: Shape, dtype: DTypeLike | None = None, *, device: DeviceLike = None) -> Array:
    """An array of zeros, which takes no memory until it is read."""
    return _make("zeros", dtype, device, shape)


def ones(shape: Shape, dtype: DTypeLike | None = None, *, device: DeviceLike = None) -> Array:
    """An array of ones."""
    return _make("ones", dtype, device, shape)


def full(shape: Shape, fill_value: Operand, dtype: DTypeLike | None = None, *,
         device: DeviceLike = None) -> Array:
    """An array of one value."""
    return _make("full", dtype, device, shape, _fill(fill_value, dtype))


def full_like(x: Operand, /, fill_value: Operand, dtype: DTypeLike | None = None, *,
              device: DeviceLike = None) -> Array:
    """One value in an array's shape and type."""
    x = asarray(x)
    return full(x.shape, fill_value, x.dtype if dtype is None else dtype,
                device=x.device if device is None else device)


def zeros_like(x: Operand, /, dtype: DTypeLike | None = None, *,
               device: DeviceLike = None) -> Array:
    """Zeros in an array's shape and type."""
    return full_like(x, False, dtype, device=device)


def ones_like(x: Operand, /, dtype: DTypeLike | None = None, *, device: DeviceLike = None) -> Array:
    """Ones in an array's shape and type."""
    return full_like(x, True, dtype, device=device)


empty, empty_like = zeros, zeros_like


def tril(x: Operand, /, k: int = 0) -> Array:
    """With zeros above the diagonal `k`."""
    return call("tril", x, k)


def triu(x: Operand, /, k: int = 0) -> Array:
    """With zeros below the diagonal `k`."""
    return call("triu", x, k)


def meshgrid(*arrays: Operand, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Each line of coordinates, repeated along the axes of the others."""
    choose("indexing", indexing, ["xy", "ij"])
    lines = [call("ravel", array) for array in arrays]
    axes = list(range(len(lines)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    shape = [lines[axis].size for axis in axes]
    return tuple(call("broadcast_to", line.reshape(line.size, *[1] * (len(axes) - 1 - axis)), shape)
                 for line, axis in zip(lines, axes))


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array that shares another library's host memory, under the rule of asarray()."""
    if not isinstance(x, Array):
        on_host = x.__dlpack_device__()[0] == 1
        import_memory: Any = numpy.from_dlpack
        x = import_memory(x) if on_host else import_memory(x, device="cpu", copy=copy)
    try:
        return asarray(x, device=device, copy=copy)
    except ValueError as error:
        raise BufferError(str(error)) from None
