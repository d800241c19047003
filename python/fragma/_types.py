"""The array API standard's data types, and what it lets a program ask about them."""

import builtins
import functools
from typing import Any, NamedTuple

import numpy
from numpy.typing import DTypeLike

from . import _device
from ._array import MAX_RANK, Array, Operand, asarray, call
from ._device import Device, DeviceLike, get_device
from ._dtypes import NUMBERS, DType, as_dtype
from ._errors import ArgumentError

__all__ = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
           "float16", "float32", "float64", "astype", "can_cast", "finfo", "iinfo", "isdtype",
           "result_type", "__array_namespace_info__"]

bool = as_dtype("bool")
int8, int16, int32, int64 = map(as_dtype, ("int8", "int16", "int32", "int64"))
uint8, uint16, uint32, uint64 = map(as_dtype, ("uint8", "uint16", "uint32", "uint64"))
float16, float32, float64 = map(as_dtype, ("float16", "float32", "float64"))

KINDS = {"bool": "b", "signed integer": "i", "unsigned integer": "u", "integral": "iu",
         "real floating": "f", "complex floating": "c", "numeric": "iufc"}
Kind = DTypeLike | tuple[DTypeLike, ...]


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def _dtype_of(given: Any) -> DType:
    return as_dtype(given.dtype if isinstance(given, (Array, numpy.ndarray, numpy.generic))
                    else given)


def astype(x: Operand, dtype: DTypeLike, /, *, copy: builtins.bool = True,
           device: DeviceLike = None) -> Array:
    """Converts to a type. Floats are cut towards zero, and integers wrap."""
    return asarray(x, device=device).astype(dtype, copy=copy)


def finfo(type: DTypeLike | Array, /) -> FloatInfo:
    """The limits of a floating-point type."""
    info = numpy.finfo(_dtype_of(type))
    return FloatInfo(info.bits, float(info.eps), float(info.max), float(info.min),
                     float(info.smallest_normal), _dtype_of(type))


def iinfo(type: DTypeLike | Array, /) -> IntegerInfo:
    """The limits of an integer type."""
    info = numpy.iinfo(_dtype_of(type))
    return IntegerInfo(info.bits, info.max, info.min, _dtype_of(type))


def isdtype(dtype: DTypeLike, kind: Kind) -> builtins.bool:
    """Whether a type is a given one, of a kind such as "integral", or any of a tuple of those."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return as_dtype(dtype) == as_dtype(kind)
    if kind not in KINDS:
        raise ArgumentError(f"a kind is one of {', '.join(KINDS)}, not {kind!r}")
    return as_dtype(dtype).kind in KINDS[kind]


@functools.lru_cache(maxsize=1024, typed=True)
def _promote(dtype: DType, other: DType | float, device: Device) -> DType:
    """The library has the rules, so it is asked."""
    operand = call("zeros", (), other, device=device) if isinstance(other, numpy.dtype) else other
    return call("where", True, call("zeros", (), dtype, device=device), operand).dtype


def result_type(*arrays_and_dtypes: Array | DTypeLike | float) -> DType:
    """The type that arrays, types and Python's numbers promote to."""
    zeros: dict[type, Any] = {builtins.bool: False, int: 0, float: 0.0}
    numbers = [zeros[type(item)] for item in arrays_and_dtypes if type(item) in zeros]
    dtypes = [_dtype_of(item) for item in arrays_and_dtypes if type(item) not in zeros]
    if not dtypes:
        raise ArgumentError("result_type needs an array or a type")
    result = dtypes[0]
    for other in [*dtypes[1:], *numbers]:
        result = _promote(result, other, get_device(None))
    return result


def can_cast(from_: DTypeLike | Array, to: DTypeLike, /) -> builtins.bool:
    """Whether promotion takes the first type to the second."""
    return result_type(_dtype_of(from_), to) == as_dtype(to)


class NamespaceInfo:
    """The standard's inspection API."""

    def capabilities(self) -> dict[str, builtins.bool | int]:
        return {"boolean indexing": True, "data-dependent shapes": True,
                "max dimensions": MAX_RANK}

    def default_device(self) -> Device:
        return _device.default_device()

    def devices(self) -> tuple[Device, ...]:
        return _device.devices()

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        return {"real floating": get_device(device).default_float, "integral": int64,
                "indexing": int64}

    def dtypes(self, *, device: DeviceLike = None, kind: Kind | None = None) -> dict[str, DType]:
        """The standard's types that a device computes with. float16 is not one of the standard's.
        """
        reals = float32, get_device(device).default_float
        return {dtype.name: dtype for dtype in NUMBERS
                if (dtype.kind != "f" or dtype in reals) and (kind is None or isdtype(dtype, kind))}


def __array_namespace_info__() -> NamespaceInfo:
    return NamespaceInfo()
