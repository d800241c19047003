"""The user's own shaders."""

import contextlib
import os
import pathlib
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy

from . import _calls, _native
from ._array import Array, Operand
from ._device import Device, DeviceLike, choose, get_device
from ._dtypes import BY_NUMBER, DType
from ._errors import ArgumentError, FileError, ShaderError
from ._native import Handle
from ._pictures import Path

BORDERS = ("clamp", "wrap", "mirror", "zero")
FILTERS = ("linear", "nearest")
INPUT, OUTPUT, UNIFORM, FILE = range(4)


class Variable(NamedTuple):
    """Something that a shader declares. Only an input has a reach and a border."""

    glsl_type: str
    dtype: DType | None
    components: int
    reach: int | None = None
    border: str | None = None


def read_file(path: Path) -> bytes:
    try:
        return pathlib.Path(path).read_bytes()
    except OSError as error:
        raise FileError(error.errno, error.strerror, os.fspath(path)) from None


def as_numbers(value: Any, glsl_type: str) -> list[float]:
    """A matrix is given as NumPy has it, and GLSL takes it by columns."""
    numbers = numpy.asarray(value)
    if numbers.dtype.kind not in "biuf":
        raise ArgumentError(f"a uniform takes numbers, not {value!r}")
    if "mat" in glsl_type and numbers.ndim > 1:
        numbers = numbers.swapaxes(-1, -2)
    return list(numbers.astype(float).ravel().tolist())


def as_defines(defines: Mapping[str, object] | None) -> tuple[bytes, ...]:
    return tuple(f"{name}={int(value) if isinstance(value, bool) else value}".encode()
                 for name, value in (defines or {}).items())


def is_path(source: Path) -> bool:
    """No shader is without a brace or a directive."""
    return not isinstance(source, str) or not any(sign in source for sign in "{#;\n")


class Kernel(_calls.PerDevice):
    """A fragment shader that is called like a function. It can be pickled, with its includes.

    `source` is GLSL or the path of a file. `name` stands for the file of a text in messages.
    `reach` gives every input a reach, and `border` and `filter` say how inputs are read: all of
    them, or those that a mapping names. It is compiled at once, and again for each other device.
    """

    def __init__(self, source: Path, *, name: str = "<kernel>",
                 defines: Mapping[str, object] | None = None, include_dirs: Sequence[Path] = (),
                 reach: int | None = None, border: str | Mapping[str, str] | None = None,
                 filter: str | Mapping[str, str] | None = None, device: DeviceLike = None) -> None:
        self.name = os.fspath(source) if is_path(source) else name
        self._text = read_file(source) if is_path(source) else str(source).encode()
        if b"\0" in self._text:
            raise ShaderError(f"{self.name} holds zero bytes, so it is binary or UTF-16; save it "
                              "as UTF-8 text")
        self._defines = as_defines({**(defines or {}),
                                    **({} if reach is None else {"FG_REACH": reach})})
        self._folders = [os.fspath(folder) for folder in include_dirs]
        self._border, self._filter = border, filter
        self._start = os.getcwd()
        self._included: dict[str, bytes] = {}
        self._handles: "weakref.WeakKeyDictionary[Device, Handle]" = weakref.WeakKeyDictionary()
        found = get_device(device)
        handle = self._handle(found)
        self.inputs, self.outputs, self.uniforms, files = (
            describe(found, handle, role) for role in (INPUT, OUTPUT, UNIFORM, FILE))
        self._included = {os.path.abspath(path): read_file(path) for path in list(files)[1:]}

    @contextlib.contextmanager
    def _places(self) -> Iterator[list[str]]:
        """Its file and include folders. Includes are laid out anew, as they were when first read.
        """
        if not self._included:
            yield [self.name, *self._folders]
            return
        with tempfile.TemporaryDirectory(prefix="fragma-") as root:
            places = [root + os.path.abspath(os.path.join(self._start, path))
                      for path in [self.name, *self._folders]]
            for folder in [os.path.dirname(places[0]), *places[1:]]:
                os.makedirs(folder, exist_ok=True)
            for path, text in self._included.items():
                os.makedirs(os.path.dirname(root + path), exist_ok=True)
                pathlib.Path(root + path).write_bytes(text)
            yield places

    def _compile(self, device: Device) -> Handle:
        with self._places() as places:
            path, *folders = map(os.fsencode, places)
            handle = _native.create_kernel(device._context, path, self._text, self._defines,
                                           tuple(folders))
        inputs = describe(device, handle, INPUT)
        borders, filters = (dict.fromkeys(inputs, given) if isinstance(given, str) else given or {}
                            for given in (self._border, self._filter))
        for name in {*borders, *filters}:
            _native.set_sampling(device._context, handle, name,
                                 choose("filter", filters.get(name), FILTERS),
                                 choose("border", borders.get(name), BORDERS))
        return handle

    def _handle(self, device: Device) -> Handle:
        if device not in self._handles:
            self._handles[device] = self._compile(device)
        return self._handles[device]

    def _with_defines(self, defines: Mapping[str, object]) -> "Kernel":
        """The same kernel, to be compiled with more macros when it is first called."""
        other = object.__new__(Kernel)
        other.__setstate__({**self.__getstate__(), "_defines": self._defines + as_defines(defines)})
        return other

    def __call__(self, /, *inputs: Operand, **values: Any) -> Array:
        """A lazy run. Arrays go to its inputs in order or by name, and numbers to its uniforms.

        Inputs of uint8 and uint16 read as 0 to 1. These options apply unless the shader has a
        variable of the same name:

        steps       How many times it runs, with fg_step() counting from `first_step`.
        feedback    The input that takes the output at the next step.
        output      The output to take, by default the first.
        shape       (H, W), by default that of the first array.
        device      Where it runs, by default where its arrays are.
        """
        own = "device" in self.inputs or "device" in self.uniforms
        device = None if own else values.pop("device", None)
        for name in values.keys() & self.uniforms.keys():
            values[name] = as_numbers(values[name], self.uniforms[name].glsl_type)
        return Array._of(_calls.call("shader", (self, *inputs), {**values, "unorm": True}, device))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_handles"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _handles=weakref.WeakKeyDictionary())

    def __repr__(self) -> str:
        return (f"<fragma.Kernel {self.name}: {', '.join([*self.inputs, *self.uniforms])} -> "
                f"{', '.join(self.outputs)}>")


def describe(device: Device, kernel: Handle, role: int) -> dict[str, Variable]:
    return {os.fsdecode(name): Variable(glsl_type, BY_NUMBER.get(number), components,
                                        reach if role == INPUT and reach >= 0 else None,
                                        BORDERS[max(border - 1, 0)] if role == INPUT else None)
            for name, glsl_type, number, components, reach, border
            in _native.list_variables(device._context, kernel, role)}
