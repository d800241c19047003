"""native/bare.c: plain GL on fragma's device."""

import contextlib
import ctypes
from typing import Iterator, Optional

from benchmarks.bench import Bench


@contextlib.contextmanager
def bare_context(bench: Bench) -> Iterator[Optional[ctypes.CDLL]]:
    """The module with its context current, or None where it cannot be had."""
    module = bench.native("bare")
    if not module or not module.bare_enter(bench.fragma.device.index):
        yield None
        return
    module.bare_loader.restype = ctypes.c_void_p
    try:
        yield module
    finally:
        module.bare_leave()
