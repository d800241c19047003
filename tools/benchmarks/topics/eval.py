"""Eval: fused expressions beside NumPy and numexpr, and the z-score of a 4 GB volume."""

import statistics
from typing import Any, Optional

import numpy

from benchmarks.bench import (Bench, milliseconds, optional_module, print_table, speedup,
                              times_text)
from benchmarks.library import Pixels
from benchmarks.process import Usage, measure

SIDE = 4096
PLANE = (1024, 1024)
FEW_PLANES, MANY_PLANES = 100, 1000


def normal_distribution(x: str) -> list[str]:
    """The polynomial of Abramowitz and Stegun, 26.2.17, since neither peer has erf."""
    return [f"k{x} = 1 / (1 + 0.2316419 * abs({x}))",
            f"t{x} = 0.39894228 * exp(-0.5 * {x} * {x}) * k{x} * (0.31938153 + k{x} * (-0.356563782"
            f" + k{x} * (1.781477937 + k{x} * (-1.821255978 + k{x} * 1.330274429))))",
            f"n{x} = where({x} > 0, 1 - t{x}, t{x})"]


# The price of a call on a stock at a, with the strike b and c years to run.
BLACK_SCHOLES = ["spread = 0.3 * sqrt(c)", "d = (log(a / b) + 0.065 * c) / spread",
                 "f = d - spread", *normal_distribution("d"), *normal_distribution("f"),
                 "a * nd - b * exp(-0.02 * c) * nf"]
EXPRESSIONS = {text: [text] for text in (
    "2*a + 3*b", "a*b + c*(a-b)/(a+c) - b*b/2", "sin(a)**2 + cos(b)**2")}
EXPRESSIONS["Black-Scholes"] = BLACK_SCHOLES
SUM = "sum((a - b)**2)"


def run_statements(statements: list[str], arrays: dict[str, Pixels], evaluate: Any) -> Any:
    names = dict(arrays)
    for statement in statements:
        name, _, text = statement.rpartition(" = ")
        names[name] = evaluate(text, names)
    return names[""]


def with_numpy(statements: list[str], arrays: dict[str, Pixels]) -> Any:
    return run_statements(statements, arrays, lambda text, names: eval(text, vars(numpy), names))


def race(bench: Bench, statements: list[str], arrays: dict[str, Pixels]) -> dict[str, float]:
    """Each contestant reads host memory and gives a new array in host memory."""
    fragma, numexpr = bench.fragma, optional_module("numexpr")
    wanted = with_numpy(statements, {name: array.astype(float) for name, array in arrays.items()})
    names = [fragma.ffi.new("char[]", name.encode()) for name in arrays]
    borrowed = [fragma.borrow(array) for array in arrays.values()]
    inputs = fragma.ffi.new(f"fragma_input[{len(arrays) + 1}]", list(zip(names, borrowed)))
    text = "\n".join(statements).encode()
    shape = fragma.ffi.new("int64_t[2]", [SIDE, SIDE])

    def ours() -> Pixels:
        result = numpy.empty(wanted.shape, "f4")
        into = fragma.create("array_create", fragma.context, fragma.desc(
            "array", shape=shape, rank=result.ndim, storage=fragma.lib.FRAGMA_STORAGE_BORROW,
            data=fragma.ffi.from_buffer(result.reshape(-1))))
        fragma.call("evaluate", fragma.context, text, fragma.desc("eval", inputs=inputs, into=into),
                    None)
        fragma.destroy(into)
        return result

    if not numpy.allclose(ours(), wanted, rtol=1e-5, atol=1e-5 * abs(wanted).max()):
        raise RuntimeError(f"{statements[-1]}: fragma and NumPy differ")
    times = bench.race({
        "fragma": ours, "NumPy": lambda: with_numpy(statements, arrays),
        "numexpr": numexpr and (lambda: run_statements(statements, arrays, numexpr.evaluate))})
    fragma.destroy(*borrowed)
    return times


def z_score(bench: Bench, planes: int) -> Usage:
    """Each plane is the same noise on a level of its own, so the statistics are known."""
    given, result = bench.folder / "volume.npy", bench.folder / "z.npy"
    noise = numpy.random.default_rng(1).integers(0, 1000, PLANE).astype("f4")
    with given.open("wb") as file:
        numpy.lib.format.write_array_header_1_0(  # type: ignore[no-untyped-call]
            file, {"descr": "<f4", "fortran_order": False, "shape": (planes, *PLANE)})
        for level in range(planes):
            file.write((noise + level).tobytes())
    usage = min(measure(bench.program, "eval", "(a - mean(a)) / std(a)", "-i", f"a={given}",
                        "--max-memory", "256M", "-o", result) for _ in range(min(bench.rounds, 2)))
    mean = noise.mean(dtype=float) + (planes - 1) / 2
    deviation = (noise.var(dtype=float) + numpy.arange(planes).var()) ** 0.5
    for level, plane in enumerate(numpy.load(result, mmap_mode="r")):
        if not abs(plane - (noise + (level - mean)) / deviation).max() < 1e-5:
            raise RuntimeError("the z-scores came out wrong")
    given.unlink()
    result.unlink()
    return usage


def mean_speedup(races: dict[str, dict[str, float]], peer: str) -> Optional[float]:
    ratios = [ratio for name in EXPRESSIONS if (ratio := speedup(races[name], peer))]
    return statistics.geometric_mean(ratios) if ratios else None


def run(bench: Bench) -> None:
    random = numpy.random.default_rng(1)
    arrays = {name: random.uniform(0.5, 10, (SIDE, SIDE)).astype("f4") for name in "abc"}
    races = {name: race(bench, statements, arrays)
             for name, statements in {**EXPRESSIONS, SUM: [SUM]}.items()}
    peers = ["NumPy", "numexpr"]
    print_table(["16M f32", "fragma", *peers, *(f"Against {peer}" for peer in peers)], [
        [f"`{name}`", *(milliseconds(times.get(who)) for who in ["fragma", *peers]),
         *(times_text(speedup(times, peer)) for peer in peers)] for name, times in races.items()])
    for peer, goal in zip(peers, [3, 1.5]):
        bench.target(f"Four expressions, geometric mean against {peer}", mean_speedup(races, peer),
                     at_least=goal)
    bench.target(f"`{SUM}` against NumPy", speedup(races[SUM], "NumPy"), at_least=3)

    usage = {planes: z_score(bench, planes) for planes in (FEW_PLANES, MANY_PLANES)}
    print_table(["z-score of f32, with --max-memory 256M", "Time", "CPU time", "Peak memory"], [
        [(planes, *PLANE), f"{used.seconds:.2f} s", f"{used.cpu_seconds:.2f} s",
         f"{used.megabytes:.0f} MB"] for planes, used in usage.items()])
    bench.target("Resident memory for the z-score of 4 GB", usage[MANY_PLANES].megabytes,
                 at_most=512, unit=" MB")
    bench.target("Time for the z-score of ten times the data",
                 usage[MANY_PLANES].seconds / usage[FEW_PLANES].seconds, at_most=12)
