"""Photo: a 24-megapixel JPEG to a 1920-wide JPEG, whole process."""

import shutil
from pathlib import Path

import numpy

from benchmarks.bench import Bench, milliseconds, optional_module, print_table, skip, speedup

SAMPLE = Path(__file__).resolve().parents[3] / "assets" / "sample.jpg"
QUALITY = 90  # fragma's default. From here on, both programs keep all chroma.


def make_photo(bench: Bench) -> Path:
    """The sample as 4:2:0, with enough grain to be about as large as a camera's file."""
    large, photo = bench.folder / "photo.npy", bench.folder / "photo.jpg"
    bench.command(bench.program, "resize", SAMPLE, "--size", "6000x4000", "-o", large)()
    grain = numpy.random.default_rng(1).integers(-9, 10, (4000, 6000, 1), "i2")
    numpy.save(large, (numpy.load(large) + grain).clip(0, 255).astype("u1"))
    bench.command(bench.program, "convert", large, "--quality", "89", "-o", photo)()
    large.unlink()
    return photo


def fidelity(result: Path, photo: Path) -> str:
    """PSNR against Pillow's Lanczos of the whole photo."""
    image = optional_module("PIL.Image")
    if not image:
        return "-"
    wanted = numpy.asarray(image.open(photo).resize((1920, 1280), image.LANCZOS), float)
    error = numpy.mean((numpy.asarray(image.open(result)) - wanted) ** 2)
    return f"{10 * numpy.log10(255 ** 2 / error):.1f} dB"


def run(bench: Bench) -> None:
    photo = make_photo(bench)
    results = {name: bench.folder / f"small-{index}.jpg"
               for index, name in enumerate(["fragma", "fragma --full-decode", "vipsthumbnail"])}
    thumbnailer = shutil.which("vipsthumbnail")
    if not thumbnailer:
        skip("vipsthumbnail")
    resize = bench.program, "resize", photo, "--size", "1920x", "--quality", QUALITY, "-o"
    times = bench.race({
        "fragma": bench.command(*resize, results["fragma"]),
        "fragma --full-decode": bench.command(*resize, results["fragma --full-decode"],
                                              "--full-decode"),
        "vipsthumbnail": bench.command(
            "vipsthumbnail", photo, "--size", "1920x", "-o",
            f"{results['vipsthumbnail']}[Q={QUALITY}]")
        if thumbnailer else None})
    print_table([f"6000x4000, {photo.stat().st_size / 1e6:.1f} MB", "Time", "Result", "PSNR"], [
        [name, milliseconds(time), f"{results[name].stat().st_size / 1e3:.0f} kB",
         fidelity(results[name], photo)] for name, time in times.items()])
    bench.target("24-megapixel JPEG, speed against vipsthumbnail", speedup(times, "vipsthumbnail"),
                 at_least=1)
