"""Effects: ISF, gl-transitions, Shadertoy exports and chains of kernels."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy

from . import _calls, _graph, _native
from ._array import Array, Operand, asarray, call
from ._device import DeviceLike, get_device
from ._dtypes import BY_NUMBER, DType
from ._errors import ArgumentError
from ._graph import Value
from ._kernel import INPUT, OUTPUT, UNIFORM, as_defines, as_numbers, is_path
from ._pictures import Path


class EffectVariable(NamedTuple):
    glsl_type: str
    dtype: DType | None
    components: int
    default: list[float] | None
    minimum: list[float] | None
    maximum: list[float] | None
    is_color: bool  # An input that takes grey pictures as RGB.
    is_opaque: bool  # An output that is shown without its fourth channel.


class Effect:
    """Shaders that run in turn, in any dialect that `fragma run` takes. Each is a path or a text.

    Unlike a Kernel it runs when it is called, and remembers: its parameters, its time and its
    buffers last from call to call. `feedback` maps inputs to the outputs that they take at the
    next step, where None is the result.
    """

    def __init__(self, *shaders: Path, feedback: Mapping[str, str | None] | None = None,
                 defines: Mapping[str, object] | None = None, include_dirs: Sequence[Path] = (),
                 device: DeviceLike = None) -> None:
        if not shaders:
            raise ArgumentError("an effect needs a shader")
        self.device = get_device(device)
        files = [(shader, "") if is_path(shader) else ("<effect>", shader) for shader in shaders]
        self._handle = _native.create_effect(
            self.device._context, tuple(os.fsencode(part) for file in files for part in file),
            tuple((name or "").encode() for pair in (feedback or {}).items() for name in pair),
            as_defines(defines), tuple(map(os.fsencode, include_dirs)))
        self.inputs, self.outputs, self.parameters = map(self._describe, (INPUT, OUTPUT, UNIFORM))

    def _describe(self, role: int) -> dict[str, EffectVariable]:
        listed = _native.list_effect_variables(self.device._context, self._handle, role)
        return {found[0]: EffectVariable(found[1] or "", BY_NUMBER.get(found[2]), *found[3:])
                for found in listed}

    def _prepare(self, name: str, given: Operand) -> Value:
        x = given if isinstance(given, Array) else asarray(given, device=self.device)
        _calls.find_device([x], self.device)
        declared = self.inputs[name]
        if declared.dtype == numpy.float32 and x.dtype.name not in ("uint8", "uint16", "float16"):
            x = x.astype("float32", copy=False)
        if declared.is_color and x.ndim == 2:
            x = call("stack", [x] * 3, -1)
        elif declared.is_color and x.shape[2:] in [(1,), (2,)]:
            x = asarray(x[..., [0, 0, 0, 1][:x.shape[2] + 2]], alpha=x.alpha)
        return x._value()

    def __call__(self, /, *inputs: Operand, **values: Any) -> Any:
        """Takes the next steps. Arrays go to its inputs in order or by name, and numbers to its
        parameters. These options apply unless a shader has a variable of the same name:

        steps       How many to take, by default 1.
        fps         The steps in a second of the shaders' time, by default 60.
        shape       (H, W), by default that of the first array.
        outputs     Names. It then gives a tuple of those, in place of the result.
        """
        if len(inputs) > len(self.inputs) or values.keys() & list(self.inputs)[:len(inputs)]:
            raise ArgumentError(f"the inputs are {', '.join(self.inputs)}, each given once")
        values = {**dict(zip(self.inputs, inputs)), **values}
        steps, fps, shape, outputs = (
            default if name in self.inputs or name in self.parameters else values.pop(name, default)
            for name, default in [("steps", 1), ("fps", 60), ("shape", (0, 0)), ("outputs", ())])
        arrays = {name: self._prepare(name, value) for name, value in values.items()
                  if name in self.inputs}
        numbers = {name: as_numbers(value, self.parameters[name].glsl_type
                                    if name in self.parameters else "")
                   for name, value in values.items() if name not in self.inputs}
        return self._run(arrays, numbers, steps, fps, shape, outputs)

    def _run(self, arrays: Mapping[str, Value], numbers: Mapping[str, list[float]], steps: Any,
             fps: Any, shape: Any, outputs: Any) -> Array | tuple[Array, ...]:
        if steps < 1 or not fps > 0 or len(shape) != 2 or isinstance(outputs, str):
            raise ArgumentError("steps and fps must be positive, shape (H, W), and outputs a list")
        nodes = _native.run_effect(
            self.device._context, self._handle,
            tuple((name, _graph.stored(value)) for name, value in arrays.items()),
            tuple((name, numpy.array(value).tobytes()) for name, value in numbers.items()),
            tuple(name.encode() for name in outputs), shape[0], shape[1], steps, 1 / fps)
        metadata = next((value.metadata for value in arrays.values() if value.metadata), None)
        results = tuple(Array._of(Value(self.device, node, metadata=metadata)) for node in nodes)
        if outputs:
            return results
        opaque = any(output.is_opaque for output in self.outputs.values())
        return results[0][..., :3] if opaque and results[0].shape[2:] == (4,) else results[0]

    def reset(self) -> None:
        """Goes back to step 0, with empty buffers. Parameters stay."""
        _native.reset_effect(self.device._context, self._handle)
