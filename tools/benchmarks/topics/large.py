"""Large files under --max-memory 256M: a 1.1 GB .npy halved, and 2.7 GB pictures shrunk."""

import struct
import zlib
from pathlib import Path

import numpy

from benchmarks.bench import Bench, print_table
from benchmarks.process import Usage, measure

SMALL, LARGE = 5218, 16500  # A tenth of the data, and all of it.
PICTURE, SHRUNK = 30000, 2000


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


def write_png(path: Path, side: int) -> None:
    """Red rises to the right and green downwards."""
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    slope = numpy.arange(side) * 256 // side
    row, packer = numpy.zeros(1 + 3 * side, "u1"), zlib.compressobj(1)
    row[1::3] = slope
    packed = []
    for level in slope:
        row[2::3] = level
        packed.append(packer.compress(row.tobytes()))
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBB3x", side, side, 8, 2))
        + chunk(b"IDAT" + b"".join(packed) + packer.flush()) + chunk(b"IEND"))


def shrink_pictures(bench: Bench) -> dict[str, Usage]:
    png, tiff, result = (bench.folder / name for name in ("large.png", "large.tif", "small.npy"))
    limit = "--max-memory", "256M"
    write_png(png, PICTURE)
    usage = {"PNG to TIFF": measure(bench.program, "convert", png, *limit, "-o", tiff)}
    slope = (numpy.arange(SHRUNK) + 0.5) * 256 / SHRUNK - 0.5
    for name, path in ("PNG", png), ("TIFF", tiff):
        usage[f"{name} to {SHRUNK} wide"] = measure(
            bench.program, "resize", path, "--size", f"{SHRUNK}x", *limit, "-o", result)
        small = numpy.load(result)
        if max(abs(small[..., 0] - slope).max(), abs(small[..., 1].T - slope).max()) > 1:
            raise RuntimeError(f"the large {name} came out wrong")
        path.unlink()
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
    pictures = shrink_pictures(bench)
    print_table([f"{PICTURE}x{PICTURE} RGB", "Time", "Peak memory"], [
        [name, f"{used.seconds:.2f} s", f"{used.megabytes:.0f} MB"]
        for name, used in pictures.items()])
    bench.target(f"Resident memory for a picture of {PICTURE}x{PICTURE}",
                 max(used.megabytes for used in pictures.values()), at_most=512, unit=" MB")
