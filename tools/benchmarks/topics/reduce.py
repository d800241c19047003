"""Reduce: statistics, dot products and a fold beside NumPy, from host memory."""

from typing import Any, Callable

import numpy

from benchmarks.bench import Bench, milliseconds, print_table, speedup, times_text
from benchmarks.library import Pixels

SIX = ["min", "max", "argmin", "argmax", "mean", "std"]
COUNT = 1 << 26
COPY = "uniform sampler2D a; out float result; void main() { result = fg_at(a, fg_pos()).x; }"
LARGEST_MAGNITUDE = """float map(float value, ivec2 position) { return abs(value); }
                       float combine(float a, float b) { return max(a, b); }"""


def check(what: str, got: Any, wanted: Any) -> None:
    if not numpy.allclose(got, wanted, rtol=1e-4, atol=0):
        raise RuntimeError(f"{what}: fragma gave {got}, and NumPy {wanted}")


def race_statistics(bench: Bench, values: Pixels, names: list[str]) -> dict[str, float]:
    """Against one NumPy call for each name. Several names stand for all eleven statistics."""
    fragma = bench.fragma
    array, stats = fragma.borrow(values), fragma.struct("stats")
    flag = getattr(fragma.lib, f"FRAGMA_STAT_{names[0].upper()}")
    desc = fragma.desc("reduce", statistics=flag if len(names) == 1 else 0)
    planes = [values] if values.ndim == 2 else list(numpy.moveaxis(values, 2, 0))
    theirs: list[Any] = []

    def peer() -> None:
        theirs[:] = [[getattr(plane, name)() for plane in planes] for name in names]

    times = bench.race({"fragma": lambda: fragma.call("reduce", array, desc, stats), "NumPy": peer})
    fragma.destroy(array)
    check(names[-1], list(getattr(stats, names[-1]))[:len(planes)], theirs[-1])
    return times


def race_axis(bench: Bench, values: Pixels, axis: str) -> dict[str, float]:
    fragma = bench.fragma
    index = "YX".index(axis)
    sums = numpy.zeros_like(values.sum(index, keepdims=True))
    theirs = numpy.zeros_like(sums)
    arrays = fragma.borrow(values), fragma.borrow(sums)
    desc = fragma.desc("reduce", into=arrays[1],
                       axis=getattr(fragma.lib, f"FRAGMA_COLLAPSE_{axis}"))
    times = bench.race({"fragma": lambda: fragma.call("reduce_to_array", arrays[0], desc, None),
                        "NumPy": lambda: values.sum(index, out=theirs, keepdims=True)})
    fragma.destroy(*arrays)
    check("sums", sums, theirs)
    return times


def race_dot(bench: Bench, a: Pixels, b: Pixels) -> dict[str, float]:
    fragma = bench.fragma
    arrays, dot = (fragma.borrow(a), fragma.borrow(b)), fragma.ffi.new("double *")
    times = bench.race({"fragma": lambda: fragma.call("dot", *arrays, None, dot),
                        "NumPy": lambda: numpy.vdot(a, b)})
    fragma.destroy(*arrays)
    check("dot", dot[0], numpy.einsum("ij,ij", a, b, dtype=float))
    return times


def race_fold(bench: Bench, values: Pixels) -> dict[str, float]:
    fragma = bench.fragma
    largest, magnitudes = numpy.zeros((1, 1), numpy.float32), numpy.empty_like(values)
    arrays = fragma.borrow(values), fragma.borrow(largest)
    source = fragma.ffi.new("char[]", LARGEST_MAGNITUDE.encode())
    desc = fragma.desc("fold", source=source, into=arrays[1])
    times = bench.race({"fragma": lambda: fragma.call("fold", arrays[0], desc, None),
                        "NumPy": lambda: numpy.abs(values, out=magnitudes).max()})
    fragma.destroy(*arrays)
    check("fold", largest, abs(values).max())
    return times


def resident(bench: Bench, values: Pixels) -> None:
    """With the data on the device already, as a share of a pass that only copies it."""
    fragma = bench.fragma
    kernel, source, stats = fragma.kernel(COPY), fragma.copy(values), fragma.struct("stats")

    def copy(array: Any) -> Any:
        inputs = fragma.ffi.new("fragma_input[2]", [{"array": array}])
        return fragma.create("run", kernel, fragma.desc("run", inputs=inputs))

    def reduce(flags: int) -> Callable[[], None]:
        return lambda: fragma.call("reduce", array, fragma.desc("reduce", statistics=flags), stats)

    array = copy(source)
    times = bench.race({"Copy": lambda: fragma.destroy(copy(array)), "All statistics": reduce(0),
                        "Sum": reduce(fragma.lib.FRAGMA_STAT_SUM)})
    fragma.destroy(source, array)
    print_table(["64M f32 on the device", "Time", "Of a copy"],
                [[name, milliseconds(time), times_text(time / times["Copy"])]
                 for name, time in times.items()])


def run(bench: Bench) -> None:
    random = numpy.random.default_rng(1)
    floats = random.random(COUNT, numpy.float32).reshape(8192, -1)
    doubles = floats[:2048].astype(float)
    photo = random.integers(0, 256, (2160, 3840, 3), "u1")
    races = {"All statistics, 64M f32": race_statistics(bench, floats, SIX),
             "Sum, 64M f32": race_statistics(bench, floats, ["sum"]),
             "All statistics, 3840x2160 RGB": race_statistics(bench, photo, SIX),
             "All statistics, 16M f64": race_statistics(bench, doubles, SIX),
             "Sum, 16M f64": race_statistics(bench, doubles, ["sum"]),
             "Sum of each row, 64M f32": race_axis(bench, floats, "X"),
             "Sum of each column, 64M f32": race_axis(bench, floats, "Y"),
             "Dot, 32M f32": race_dot(bench, floats[:4096], floats[4096:]),
             "Largest magnitude as a fold, 16M f32": race_fold(bench, floats[:2048])}
    print(f"NumPy's side of 'all statistics' is {', '.join(SIX)}.\n")
    print_table(["Work", "fragma", "NumPy", "fragma's speed"],
                [[name, milliseconds(times["fragma"]), milliseconds(times["NumPy"]),
                  times_text(speedup(times, "NumPy"))] for name, times in races.items()])
    if not bench.fragma.is_software:
        resident(bench, floats)
    for name, goal in [("All statistics, 64M f32", 2), ("Sum, 64M f32", 1),
                       ("Sum of each column, 64M f32", 1),
                       ("Largest magnitude as a fold, 16M f32", 1)]:
        bench.target(f"{name}, against NumPy", speedup(races[name], "NumPy"), at_least=goal)
