"""Order: percentiles, sorting, taking and a matrix product beside NumPy, and a 4 GB file."""

import json
import subprocess
from typing import Any

import numpy

from benchmarks.bench import Bench, milliseconds, print_table, speedup, times_text
from benchmarks.library import Pixels
from benchmarks.process import Usage, measure

SIDE = 4096
PLANE = (1024, 1024)
FEW_PLANES, MANY_PLANES = 100, 1000
PERCENTS = [1, 50, 99]
PERCENTILES = f"percentile(a, {PERCENTS})"

# Each text, and what it is given.
CASES = {PERCENTILES: "16M f32", "median(a.reshape(16, -1), 0)": "16M f32", "sort(b)": "4M f32",
         "argsort(b, kind='stable')": "4M f32", "take(a, i)": "4M at random from 16M f32",
         "b[b > 0]": "4M f32", "m @ m": "1024x1024 f32"}


def race(bench: Bench, text: str, arrays: dict[str, Pixels]) -> dict[str, float]:
    """Each contestant reads host memory and gives a new array in host memory."""
    fragma = bench.fragma
    rows = {name: array.reshape(-1, array.shape[-1]) for name, array in arrays.items()}
    names = [fragma.ffi.new("char[]", name.encode()) for name in arrays]
    borrowed = [fragma.borrow(array) for array in rows.values()]
    inputs = fragma.ffi.new(f"fragma_input[{len(arrays) + 1}]", list(zip(names, borrowed)))
    whole_text = f"b = b[0]; i = i[0]; {text}".encode()

    def theirs() -> Any:
        return eval(text, vars(numpy), dict(arrays))

    wanted = theirs()

    def ours() -> Pixels:
        result = numpy.empty(wanted.shape, "f4" if wanted.dtype.kind == "f" else "i8")
        array = fragma.create("evaluate", fragma.context, whole_text, fragma.desc(
            "eval", inputs=inputs, precision=fragma.lib.FRAGMA_F32))
        fragma.call("array_read", array, None, fragma.ffi.from_buffer(result))
        fragma.destroy(array)
        return result

    if not numpy.allclose(ours(), wanted, rtol=1e-7, atol=1e-3 if "@" in text else 1e-9):
        raise RuntimeError(f"{text}: fragma and NumPy differ")
    times = bench.race({"fragma": ours, "NumPy": theirs}, 3)
    fragma.destroy(*borrowed)
    return times


def percentiles_of_file(bench: Bench, planes: int) -> Usage:
    """Each number below the count of planes occurs equally often, so the answer is known."""
    path = bench.folder / "volume.npy"
    noise = numpy.random.default_rng(1).integers(0, planes, PLANE)
    with path.open("wb") as file:
        numpy.lib.format.write_array_header_1_0(  # type: ignore[no-untyped-call]
            file, {"descr": "<f4", "fortran_order": False, "shape": (planes, *PLANE)})
        for level in range(planes):
            file.write(((noise + level) % planes).astype("f4").tobytes())
    words = [bench.program, "reduce", path, "--percentile", ",".join(map(str, PERCENTS)),
             "--max-memory", "256M", "--json"]
    usage = measure(*words)
    found = json.loads(subprocess.run([str(word) for word in words], check=True,
                                      stdout=subprocess.PIPE).stdout)
    for percent in PERCENTS:
        rank, share = divmod((planes * noise.size - 1) * (percent / 100), 1)
        low, high = rank // noise.size, (rank + 1) // noise.size
        if not abs(found[f"p{percent}"][0] - (low + (high - low) * share)) < 1e-9:
            raise RuntimeError("the percentiles of the file came out wrong")
    path.unlink()
    return usage


def run(bench: Bench) -> None:
    random = numpy.random.default_rng(1)
    arrays: dict[str, Pixels] = {
        "a": random.standard_normal((SIDE, SIDE), numpy.float32),
        "b": random.standard_normal(SIDE * SIDE // 4, numpy.float32),
        "i": random.integers(0, SIDE * SIDE, SIDE * SIDE // 4),
        "m": random.standard_normal(PLANE, numpy.float32)}
    races = {text: race(bench, text, arrays) for text in CASES}
    print_table(["Text", "Data", "fragma", "NumPy", "Against NumPy"], [
        [f"`{text}`", CASES[text], milliseconds(times["fragma"]), milliseconds(times["NumPy"]),
         times_text(speedup(times, "NumPy"))] for text, times in races.items()])
    bench.target("Three percentiles of 16M f32 against NumPy", speedup(races[PERCENTILES], "NumPy"),
                 at_least=2)

    usage = {planes: percentiles_of_file(bench, planes) for planes in (FEW_PLANES, MANY_PLANES)}
    print_table(["Three percentiles of f32, with --max-memory 256M", "Time", "CPU time",
                 "Peak memory"], [
        [(planes, *PLANE), f"{used.seconds:.2f} s", f"{used.cpu_seconds:.2f} s",
         f"{used.megabytes:.0f} MB"] for planes, used in usage.items()])
    bench.target("Resident memory for the percentiles of 4 GB", usage[MANY_PLANES].megabytes,
                 at_most=512, unit=" MB")
    bench.target("Time for the percentiles of ten times the data",
                 usage[MANY_PLANES].seconds / usage[FEW_PLANES].seconds, at_most=12)
