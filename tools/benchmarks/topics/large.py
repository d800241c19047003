"""Large files: a 1.1 GB .npy halved under --max-memory 256M."""

import numpy

from benchmarks.bench import Bench, print_table
from benchmarks.process import Usage, measure

SMALL, LARGE = 5218, 16500  # A tenth of the data, and all of it.


def halve(bench: Bench, side: int) -> Usage:
    """Resizes a slope, which the filter keeps as it is, so that a seam would show."""
    given, result = bench.folder / "large.npy", bench.folder / "half.npy"
    slope = (numpy.arange(side, dtype="f4") + 0.5) / (2 * side)
    with given.open("wb") as file:
        numpy.lib.format.write_array_header_1_0(  # type: ignore[no-untyped-call]
            file, {"descr": "<f4", "fortran_order": False, "shape": (side, side)})
        for level in slope:
            file.write((slope + level).tobytes())
    usage = min(measure(bench.program, "resize", given, "--scale", "0.5", "--max-memory", "256M",
                        "-o", result) for _ in range(min(bench.rounds, 2)))
    wanted = (numpy.arange(side // 2, dtype="f4") + 0.5)[3:-3] / side
    for row, level in zip(numpy.load(result, mmap_mode="r")[3:-3, 3:-3], wanted):
        if not abs(row - (wanted + level)).max() < 2e-5:
            raise RuntimeError("the large array came out wrong")
    given.unlink()
    result.unlink()
    return usage


def run(bench: Bench) -> None:
    usage = {side: halve(bench, side) for side in (SMALL, LARGE)}
    print_table(["f32 input", "Time", "CPU time", "Peak memory"], [
        [f"{side}x{side}", f"{used.seconds:.2f} s", f"{used.cpu_seconds:.2f} s",
         f"{used.megabytes:.0f} MB"] for side, used in usage.items()])
    bench.target(f"Resident memory for {LARGE}x{LARGE}", usage[LARGE].megabytes, at_most=512,
                 unit=" MB")
    bench.target("Time for ten times the data", usage[LARGE].seconds / usage[SMALL].seconds,
                 at_most=12)
