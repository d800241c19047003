"""Lanczos3 of a NumPy array, by each library that the benchmark knows."""

import ctypes
from typing import Any, Optional

from benchmarks.bench import Bench, Work, optional_module, skip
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
        skip(name)
        return None
    resize = module.peer_resize

    def work() -> None:
        if not resize(ctypes.byref(picture(source)), ctypes.byref(picture(target))):
            raise RuntimeError(f"{name} failed to resize")
    return work


def pillow_resizer(source: Pixels, size: tuple[int, int], results: list[Any]) -> Optional[Work]:
    """Leaves its own image in `results`, since a copy into an array is no part of the work. Four
    plain channels go in as CMYK, which Pillow reads in place and does not premultiply."""
    image = optional_module("PIL.Image")
    if image is None:
        return None
    whole = image.frombuffer("CMYK", source.shape[1::-1], source, "raw", "CMYK", 0, 1)

    def work() -> None:
        results[:] = [whole.resize(size, image.LANCZOS)]
    return work
