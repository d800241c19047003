"""Lanczos3 from one NumPy array into another, by each library that the benchmark knows."""

import ctypes
from typing import Optional

import numpy

from benchmarks.bench import Bench, Work, optional_module
from benchmarks.library import Pixels


class Picture(ctypes.Structure):
    """As in native/picture.h."""

    _fields_ = [("data", ctypes.c_void_p), ("width", ctypes.c_int), ("height", ctypes.c_int),
                ("channels", ctypes.c_int), ("sample_bytes", ctypes.c_int)]


def picture(pixels: Pixels) -> Picture:
    height, width, channels = pixels.shape
    return Picture(pixels.ctypes.data, width, height, channels, pixels.itemsize)


def native_resizer(bench: Bench, name: str, source: Pixels, target: Pixels) -> Optional[Work]:
    """A peer of native/, or None where it is missing or cannot start."""
    module = bench.native(name)
    if module is None or not module.peer_start(bench.fragma.device.index):
        return None
    resize = module.peer_resize

    def work() -> None:
        if not resize(ctypes.byref(picture(source)), ctypes.byref(picture(target))):
            raise RuntimeError(f"{name} failed to resize")
    return work


def pillow_resizer(source: Pixels, target: Pixels) -> Optional[Work]:
    """Four plain channels go in as CMYK, since Pillow would premultiply RGBA."""
    image = optional_module("PIL.Image")
    if image is None:
        return None
    height, width, _ = source.shape

    def work() -> None:
        whole = image.frombuffer("CMYK", (width, height), source, "raw", "CMYK", 0, 1)
        target[...] = numpy.asarray(whole.resize(target.shape[1::-1], image.LANCZOS))
    return work
