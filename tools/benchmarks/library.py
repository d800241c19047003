"""libfragma from Python, declared by its own public headers.

    source = fragma.borrow(pixels)
    result = fragma.create("resize", source, fragma.desc("resize", width=640))
"""

import re
import subprocess
from pathlib import Path
from typing import Any

import cffi
import numpy.typing

Pixels = numpy.typing.NDArray[Any]
ROOT = Path(__file__).resolve().parents[2]


def declarations() -> str:
    """The headers, preprocessed, without what they take from the system."""
    text = subprocess.run(["cc", "-E", "-D__attribute__(x)=", f"-I{ROOT}/include", "-"],
                          input="#include <fragma/fragma.h>\n#include <fragma/gl.h>\n",
                          capture_output=True, text=True, check=True).stdout
    parts = re.split(r'^# \d+ "(.*)".*$', text, flags=re.MULTILINE)
    return "".join(part for file, part in zip(parts[1::2], parts[2::2])
                   if file.startswith(f"{ROOT}/include/"))


class Fragma:
    """`lib` has every function and constant, and `context` is a context on the chosen device."""

    def __init__(self, build: Path) -> None:
        self.ffi = cffi.FFI()
        self.ffi.cdef(declarations())
        self.lib: Any = self.ffi.dlopen(str(build / "libfragma.so"))
        self.context = self.open_context()
        self.device = self.struct("device_info")
        self.call("context_get_info", self.context, self.device)
        self.is_software = self.device.kind == self.lib.FRAGMA_DEVICE_SOFTWARE
        self._borrowed: dict[Any, Pixels] = {}

    def describe(self) -> str:
        name, version = (self.ffi.string(text).decode()
                         for text in (self.device.name, self.device.gl_version))
        return f"{name}, OpenGL {version}"

    def describe_passes(self) -> str:
        counters = self.struct("counters")
        self.call("context_get_counters", self.context, counters)
        return (f"{counters.passes_drawn} passes were drawn, {counters.passes_in_place} stored in "
                f"place and {counters.passes_dispatched} dispatched as compute shaders")

    def struct(self, name: str, **fields: object) -> Any:
        """A pointer to a new fragma_NAME, with its size set. It does not keep its fields alive."""
        return self.ffi.new(f"fragma_{name} *",
                            {"size": self.ffi.sizeof(f"fragma_{name}"), **fields})

    def desc(self, name: str, **fields: object) -> Any:
        return self.struct(f"{name}_desc", **fields)

    def call(self, name: str, *arguments: object) -> None:
        """Calls fragma_NAME, with None for NULL, and raises its failure."""
        given = [self.ffi.NULL if argument is None else argument for argument in arguments]
        if getattr(self.lib, f"fragma_{name}")(*given):
            raise RuntimeError(self.ffi.string(self.lib.fragma_last_error()).decode())

    def create(self, name: str, *arguments: object) -> Any:
        """Calls a function whose last parameter receives a handle, and returns the handle."""
        handle = self.ffi.new(self.ffi.typeof(getattr(self.lib, f"fragma_{name}")).args[-1])
        self.call(name, *arguments, handle)
        return handle[0]

    def open_context(self, **fields: object) -> Any:
        return self.create("context_create", self.desc("context", **fields))

    def kernel(self, source: str, context: Any = None) -> Any:
        text = self.ffi.new("char[]", source.encode())
        desc = self.desc("kernel", source=text)
        return self.create("kernel_create", context or self.context, desc)

    def iterate(self, kernel: Any, start: Any, steps: int, **fields: object) -> Any:
        """Runs a kernel whose first output feeds its input `state`, and returns the result."""
        name = self.ffi.new("char[]", b"state")
        inputs = self.ffi.new("fragma_input[2]", [(name, start)])
        feedback = self.ffi.new("fragma_feedback[2]", [(name, self.ffi.NULL)])
        return self.create("run", kernel, self.desc("run", inputs=inputs, feedback=feedback,
                                                    steps=steps, **fields))

    def copy(self, pixels: Pixels, context: Any = None, **fields: object) -> Any:
        """An array that starts as a copy of contiguous (H, W) or (H, W, C) values."""
        height, width, channels = (*pixels.shape, 1)[:3]
        kind = getattr(self.lib, f"FRAGMA_{pixels.dtype.kind.upper()}{pixels.itemsize * 8}")
        return self.create("array_create", context or self.context, self.desc(
            "array", width=width, height=height, channels=channels, type=kind,
            data=self.ffi.from_buffer(pixels), **fields))

    def borrow(self, pixels: Pixels, context: Any = None, **fields: object) -> Any:
        """An array that is these very values: work on it goes from host memory to host memory."""
        array = self.copy(pixels, context, storage=self.lib.FRAGMA_STORAGE_BORROW, **fields)
        self._borrowed[array] = pixels
        return array

    def destroy(self, *arrays: Any) -> None:
        for array in arrays:
            self.lib.fragma_array_destroy(array)
            self._borrowed.pop(array, None)
