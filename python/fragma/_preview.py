"""Arrays as text, and as pictures in a notebook."""

import os
import tempfile
from pathlib import Path

import numpy

from . import _calls, _graph, _native
from ._calls import Holder
from ._dtypes import DType
from ._graph import Memory, Shared, Value

EDGE = 3  # The elements that are printed at either end of a long axis.
SMALLEST_SIDE, LONGEST_SIDE = 16, 1600


def hold(value: Value) -> Holder:
    holder = Holder()
    holder._contents = value
    return holder


def call(function: str, *arguments: object, **keywords: object) -> Holder:
    return hold(_calls.call(function, arguments, keywords))


def corners(array: Holder) -> Value:
    """Both ends of each long axis, with one more element between them to be left out."""
    for axis, side in enumerate(array._contents.shape):
        if side > 2 * EDGE + 1:
            array = call("concatenate", [call("getitem", array, *[slice(None)] * axis, part)
                                         for part in (slice(EDGE + 1), slice(-EDGE, None))], axis)
    return array._value()


def list_values(shown: Memory, shape: tuple[int, ...], separator: str = " ",
                prefix: str = "") -> str:
    if shown.shape == shape:
        return numpy.array2string(shown, separator=separator, prefix=prefix)
    return numpy.array2string(shown, separator=separator, prefix=prefix, threshold=0,
                              edgeitems=EDGE)


def describe(shown: Memory, shape: tuple[int, ...], dtype: DType) -> str:
    values = list_values(shown, shape, ", ", "Array(")
    sides = f"shape={shape}, " if "..." in values or 0 in shape else ""
    return f"Array({values}, {sides}dtype={dtype})"


def is_picture(contents: Value | Shared) -> bool:
    """Whether it has a picture's shape, and comes from a picture file or is made of bytes."""
    shape = contents.shape
    if len(shape) not in (2, 3) or not all(shape) or shape[2:] > (4,):
        return False
    if contents.metadata and min(shape[:2]) >= SMALLEST_SIDE:
        return True
    return contents.dtype == numpy.uint8 and (
        shape[2:] >= (3,) or min(shape[:2]) >= SMALLEST_SIDE)


def as_levels(array: Holder) -> Holder:
    """Other types are shown from 0 to 1, 255 or 65535, whichever first holds most of the values."""
    if array._contents.dtype.name in ("uint8", "uint16"):
        return array
    array = call("astype", array, "float32")
    middle = call("nanmean", array)._memory().item()
    top = next((top for top in (1, 255) if not middle > top), 65535)
    levels = call("nan_to_num", call("clip", call("multiply", array, 255 / top), 0, 255))
    return call("astype", call("round", levels), "uint8")


def encode(array: Holder) -> bytes:
    array = as_levels(array)
    if max(array._contents.shape[:2]) > LONGEST_SIDE:
        array = call("resize", array, LONGEST_SIDE, LONGEST_SIDE, fit=True)
    value = array._value()
    context, node = value.device._context, _graph.stored(value)
    with tempfile.TemporaryDirectory(prefix="fragma-") as folder:
        path = Path(folder, "picture.png")
        writer = _native.open_writer(context, os.fsencode(path), None, value.metadata, 0, 0, 0,
                                     False, False, False)
        _native.close_writer(context, writer, node)
        return path.read_bytes()
