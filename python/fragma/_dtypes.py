"""Data types, which are NumPy's own, and their numbers in the C API."""

from typing import Any

import numpy
from numpy.typing import DTypeLike

from ._errors import ArgumentError

DType = numpy.dtype[Any]

BY_NUMBER: dict[int, DType] = {number: numpy.dtype(name) for number, name in enumerate(
    "uint8 uint16 float16 float32 int32 uint32 int8 int16 float64 int64 uint64 bool".split(), 1)}
NUMBERS = {dtype: number for number, dtype in BY_NUMBER.items()}
NAMES = {dtype: dtype.name for dtype in NUMBERS}


def as_dtype(given: DTypeLike) -> DType:
    dtype: DType = numpy.dtype(given)
    if dtype not in NUMBERS:
        raise ArgumentError(f"fragma computes with bool, integers and real floats, not {dtype}")
    return dtype
