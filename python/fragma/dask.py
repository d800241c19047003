"""Kernels over Dask arrays, and a cluster with a worker for each device.

Importing this module also lets Dask take fragma's arrays as chunks.
"""

import itertools
import logging
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy

from ._array import Array
from ._creation import zeros
from ._device import Device, devices as all_devices
from ._errors import ArgumentError
from ._graph import Memory
from ._kernel import Kernel, as_numbers

try:
    import dask.array
    import dask.base
    import dask.highlevelgraph
except ImportError as error:
    raise ImportError("fragma.dask needs Dask: pip install 'dask[array,distributed]'") from error

__all__ = ["apply", "local_cluster"]

_dask: Any = dask
_dask.array.register_chunk_type(Array)

# Chunks exchange their edges so often that the overlap is about this part of their shortest side.
OVERLAP_SHARE = 1 / 32
FEWEST_STEPS = 4  # Between two exchanges, since each costs a task for every edge.
OPTIONS = {"steps", "feedback", "output", "first_step", "shape", "chunks", "exchange_every"}


class Span(NamedTuple):
    """What a task computes along one axis. With wrapping, it may go on from the near edge."""

    start: int
    pieces: list[tuple[int, slice]]  # Each is a part of the chunk of that number.
    own: slice  # Its chunk, within the span.


def spans(sides: Sequence[int], overlap: int, wraps: bool) -> Iterator[Span]:
    edges = [0, *itertools.accumulate(sides)]
    whole = edges[-1]
    for low, high in itertools.pairwise(edges):
        start, stop = low - overlap, high + overlap
        if not wraps:
            start, stop = max(start, 0), min(stop, whole)
        elif stop - start >= whole:
            start, stop = 0, whole
        pieces = [(number, slice(max(start - first, 0), min(stop - first, side)))
                  for turn in (-whole, 0, whole) for number, side in enumerate(sides)
                  if start - side < (first := edges[number] + turn) < stop]
        yield Span(start % whole, pieces, slice(low - start, high - start))


def cut(rows: slice, columns: slice, chunk: Any) -> Memory:
    return numpy.array(chunk[rows, columns])


class Work:
    """What all tasks of one call share, so that a worker receives and compiles it once."""

    def __init__(self, kernel: Kernel, values: Mapping[str, object],
                 size: Sequence[int]) -> None:
        self.kernel, self.values, self.size = kernel, values, size


def run_part(names: Sequence[str], rows: Span, columns: Span, timing: Mapping[str, int],
             work: Work, *grids: Sequence[Sequence[Any]]) -> Memory:
    arrays = {name: numpy.concatenate([numpy.concatenate(list(map(numpy.asarray, row)), axis=1)
                                       for row in grid]) for name, grid in zip(names, grids)}
    for array in arrays.values():
        array.flags.writeable = False  # Which saves watching it for changes.
    shape = [sum(piece.stop - piece.start for _, piece in span.pieces) for span in (rows, columns)]
    result = work.kernel(**arrays, **work.values, shape=shape, **timing, fg_part=[
        columns.start, rows.start, work.size[1], work.size[0]])
    return numpy.array(numpy.asarray(result)[rows.own, columns.own])


class Planner:
    """Adds rounds of steps to a Dask graph. A round has a task for each chunk."""

    def __init__(self, work: Work, parts: Mapping[str, Any], wholes: Mapping[str, Any],
                 chunks: Sequence[Sequence[int]], wraps: bool, token: str) -> None:
        self.chunks, self.wraps, self.token = chunks, wraps, token
        self.work = f"kernel-{token}"
        self.graph: dict[Any, Any] = {self.work: work}
        # The name of each input's chunks, and what follows their row and column in a key.
        self.sources = {name: (array.name, (0,) * (array.ndim - 2))
                        for name, array in parts.items()}
        self.wholes = {name: [[(array.name, *[0] * array.ndim)]] for name, array in wholes.items()}

    def _grid(self, source: tuple[str, tuple[int, ...]], rows: Span, columns: Span) -> object:
        return [[self._piece(source, row, column) for column in columns.pieces]
                for row in rows.pieces]

    def _piece(self, source: tuple[str, tuple[int, ...]], *place: tuple[int, slice]) -> object:
        """Edges are cut where their chunk is, so that only they travel."""
        numbers, slices = zip(*place)
        chunk = (source[0], *numbers, *source[1])
        ends = [end for piece in slices for end in (piece.start, piece.stop)]
        if ends == [0, self.chunks[0][numbers[0]], 0, self.chunks[1][numbers[1]]]:
            return chunk
        key = (f"edge-{source[0]}", *numbers, *ends)
        self.graph[key] = (partial(cut, *slices), chunk)
        return key

    def add_round(self, overlap: int, timing: Mapping[str, int], last_axes: int,
                  feedback: str | None) -> str:
        name = f"fragma-{_dask.base.tokenize(self.token, timing)}"
        down, across = (list(spans(sides, overlap, self.wraps)) for sides in self.chunks)
        for (y, rows), (x, columns) in itertools.product(enumerate(down), enumerate(across)):
            self.graph[(name, y, x, *[0] * last_axes)] = (
                partial(run_part, [*self.sources, *self.wholes], rows, columns, timing), self.work,
                *(self._grid(source, rows, columns) for source in self.sources.values()),
                *self.wholes.values())
        if feedback:
            self.sources[feedback] = name, (0,) * last_axes
        return name


def as_rows(array: Any) -> Any:
    return array.reshape(1, -1) if array.ndim < 2 else array


def sort_inputs(kernel: Kernel, arrays: Mapping[str, Any], size: tuple[int, ...],
                feedback: str | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that are cut into parts, and those that every task gets whole."""
    parts, wholes = {}, {}
    for name, array in arrays.items():
        is_dask = isinstance(array, _dask.array.Array)
        array = as_rows(array if is_dask else _dask.array.from_array(numpy.array(array), -1))
        if kernel.inputs[name].reach is not None and array.shape[:2] == size:
            parts[name] = array
        elif array.npartitions == 1 and name != feedback:
            wholes[name] = array
        elif array.shape[:2] != size:
            raise ArgumentError(f"{name} has the shape {array.shape} and the result {size}, so it "
                                "has to be one chunk, and cannot be fed back")
    for name in {*arrays, *([feedback] if feedback else [])} - {*wholes}:
        if kernel.inputs[name].reach is None:
            raise ArgumentError(
                f"to cut {name} into parts, state how far from its own position the shader reads "
                f"it: #pragma fragma reach({name}, N), or Kernel(..., reach=N)")
    return parts, wholes


def choose_steps(chunks: Sequence[Sequence[int]], reach: int, steps: int) -> int:
    """For each round, as evenly as may be."""
    side = min((max(sides) for sides in chunks if len(sides) > 1), default=None)
    if not reach or not side:
        return steps
    most = max(int(side * OVERLAP_SHARE) // reach, FEWEST_STEPS)
    return math.ceil(steps / math.ceil(steps / most))


def apply(kernel: Kernel, /, *inputs: Any, steps: int = 1, feedback: str | None = None,
          output: str | None = None, first_step: int = 0, shape: Sequence[int] | None = None,
          chunks: Any = None, exchange_every: int | None = None, **values: Any) -> Any:
    """What calling the kernel would give, as a Dask array of NumPy chunks.

    Inputs that have a reach and the result's size are cut into overlapping parts. Every task gets
    the others whole. fg_pos(), fg_size() and borders are those of the whole array.

    `chunks` defaults to those of the first Dask array. Chunks exchange their edges after
    `exchange_every` steps, which by default keeps the overlap small.
    """
    if len(inputs) > len(kernel.inputs) or values.keys() & list(kernel.inputs)[:len(inputs)]:
        raise ArgumentError(f"the inputs are {', '.join(kernel.inputs)}, each given once")
    for name in {*kernel.inputs, *kernel.uniforms} & OPTIONS:
        raise ArgumentError(f"to run in parts, {kernel.name} must have no variable named {name}")
    if exchange_every is not None and operator.index(exchange_every) < 1:
        raise ArgumentError(f"exchange_every must be at least 1, not {exchange_every}")
    values = {**dict(zip(kernel.inputs, inputs)), **values}
    arrays = {name: values.pop(name) for name in list(values) if name in kernel.inputs}
    arrays = {name: array if hasattr(array, "dtype") else numpy.asarray(array)
              for name, array in arrays.items()}
    if any(math.isnan(array.size) for array in arrays.values()):
        raise ArgumentError("the sizes of the chunks must be known: call compute_chunk_sizes()")
    values = {name: as_numbers(value, kernel.uniforms[name].glsl_type)
              if name in kernel.uniforms else value for name, value in values.items()}
    values.update({name: given for name, given in [("feedback", feedback), ("output", output)]
                   if given is not None})
    # The same call on arrays that take no memory checks the arguments, and describes the result.
    stand_ins = {name: zeros(array.shape, array.dtype) for name, array in arrays.items()}
    model = kernel(**stand_ins, **values, steps=steps, first_step=first_step, shape=shape)
    size = as_rows(model).shape[:2]
    parts, wholes = sort_inputs(kernel, arrays, size, feedback)
    if chunks is None:
        chunks = next((array.chunks[:2] for name, array in parts.items()
                       if isinstance(arrays[name], _dask.array.Array)), "auto")
    chunks = [tuple(filter(None, sides)) for sides in _dask.array.core.normalize_chunks(
        chunks, size, dtype=model.dtype)]
    parts = {name: array.rechunk((*chunks, *array.shape[2:])) for name, array in parts.items()}
    return plan(kernel, parts, wholes, values, model, chunks, range(first_step, first_step + steps),
                exchange_every)


def plan(kernel: Kernel, parts: Mapping[str, Any], wholes: Mapping[str, Any],
         values: Mapping[str, Any], model: Array, chunks: Sequence[tuple[int, ...]], steps: range,
         exchange_every: int | None) -> Any:
    feedback = values.get("feedback")
    reaches = {name: variable.reach or 0 for name, variable in kernel.inputs.items()
               if name in parts or name == feedback}
    wraps = any(kernel.inputs[name].border == "wrap" and reach for name, reach in reaches.items())
    part_kernel = kernel._with_defines(
        {"FG_PART": " ".join(reaches), **({"FG_PART_WRAPS": 1} if wraps else {})})
    part_kernel._handle(model.device)  # A shader that cannot run in parts is refused here.
    growth, channels = reaches.get(feedback or "", 0), model.shape[2:]
    every = exchange_every or choose_steps(chunks, growth, len(steps))
    token = _dask.base.tokenize(sorted(part_kernel.__getstate__().items()), values, parts, wholes,
                                chunks, steps.start, every)
    planner = Planner(Work(part_kernel, values, as_rows(model).shape[:2]), parts, wholes, chunks,
                      wraps, token)
    for first in steps[::every]:
        count = min(every, steps.stop - first)
        name = planner.add_round((count - 1) * growth + max(reaches.values(), default=0),
                                 {"first_step": first, "steps": count}, len(channels), feedback)
    graph = _dask.highlevelgraph.HighLevelGraph.from_collections(
        name, planner.graph, [*parts.values(), *wholes.values()])
    result = _dask.array.Array(graph, name, (*chunks, *[(side,) for side in channels]),
                               meta=numpy.empty((0,) * (2 + len(channels)), model.dtype))
    return result.reshape(model.shape)


def local_cluster(devices: Sequence[Device | str | int] | None = None, **options: Any) -> Any:
    """A Dask cluster on this machine, with one worker process for each device: by default, all.

    A device may be named more than once. The cluster listens on 127.0.0.1 alone, and has no
    dashboard. `options` go to each worker, such as memory_limit.
    """
    import distributed

    classes: Any = distributed
    names = [str(device.index if isinstance(device, Device) else device)
             for device in (all_devices() if devices is None else devices)]
    local: dict[str, Any] = {
        "host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    environment = options.pop("env", {})
    workers = {f"fragma-{number}": {"cls": classes.Nanny, "options": {
        **local, "nthreads": 1, "silence_logs": logging.WARNING,
        "memory_limit": classes.system.MEMORY_LIMIT // len(names),
        **options, "env": {**environment, "FRAGMA_DEVICE": name}}}
        for number, name in enumerate(names)}
    scheduler = {"cls": classes.Scheduler, "options": {**local, "port": 0}}
    return classes.SpecCluster(workers, scheduler, silence_logs=logging.WARNING)
