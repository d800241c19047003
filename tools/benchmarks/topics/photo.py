"""Photo: 24-megapixel JPEGs to one size, to three sizes and to thumbnails, whole process."""

import shutil
from pathlib import Path
from typing import Optional

import numpy

from benchmarks.bench import (Bench, Work, milliseconds, optional_module, print_table, skip,
                              speedup, times_text)

SAMPLE = Path(__file__).resolve().parents[3] / "assets" / "sample.jpg"
QUALITY = 90  # fragma's default. From here on, both programs keep all chroma.
WIDTHS = 320, 640, 1280
PHOTOS, THUMBNAIL = 100, "256x256"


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


def vips(bench: Bench, photos: list[Path], sizes: list[str], output: Path) -> Optional[Work]:
    """One run for each size, or None without vipsthumbnail."""
    runs = [bench.command("vipsthumbnail", *photos, "--size", size, "-o", f"{output}[Q={QUALITY}]")
            for size in sizes]
    return (lambda: [run() for run in runs]) if shutil.which("vipsthumbnail") else None


def one_size(bench: Bench, photo: Path) -> None:
    results = {name: bench.folder / f"small-{index}.jpg"
               for index, name in enumerate(["fragma", "fragma --full-decode", "vipsthumbnail"])}
    if not shutil.which("vipsthumbnail"):
        skip("vipsthumbnail")
    resize = bench.program, "resize", photo, "--size", "1920x", "--quality", QUALITY, "-o"
    times = bench.race({
        "fragma": bench.command(*resize, results["fragma"]),
        "fragma --full-decode": bench.command(*resize, results["fragma --full-decode"],
                                              "--full-decode"),
        "vipsthumbnail": vips(bench, [photo], ["1920x"], results["vipsthumbnail"])})
    print_table([f"6000x4000, {photo.stat().st_size / 1e6:.1f} MB", "Time", "Result", "PSNR"], [
        [name, milliseconds(time), f"{results[name].stat().st_size / 1e3:.0f} kB",
         fidelity(results[name], photo)] for name, time in times.items()])
    bench.target("24-megapixel JPEG, speed against vipsthumbnail", speedup(times, "vipsthumbnail"),
                 at_least=1)


def many_results(bench: Bench, photo: Path) -> None:
    folder, results = bench.folder / "photos", bench.folder / "results"
    folder.mkdir()
    results.mkdir()
    photos = [folder / f"{index}.jpg" for index in range(PHOTOS)]
    for path in photos:
        shutil.copy(photo, path)
    sizes = [f"{width}x" for width in WIDTHS]
    resize = bench.program, "resize", "--quiet", "--quality", QUALITY
    three = bench.race({
        "fragma": bench.command(*resize, photo, "--size", ",".join(sizes), "-o",
                                results / "{width}.jpg"),
        "vipsthumbnail": vips(bench, [photo], sizes, results / "vips.jpg")})
    batch = bench.race({
        "fragma": bench.command(*resize, "-r", folder, "--fit", THUMBNAIL, "-o", results),
        "vipsthumbnail": vips(bench, photos, [THUMBNAIL], results / "vips-%s.jpg")}, rounds=1)
    rows = [("Three sizes of one photo", three, 2), (f"{PHOTOS} photos to thumbnails", batch, 1.3)]
    print_table(["Work", "fragma", "vipsthumbnail", "Speed"], [
        [name, milliseconds(times["fragma"]), milliseconds(times.get("vipsthumbnail")),
         times_text(speedup(times, "vipsthumbnail"))] for name, times, _ in rows])
    for name, times, goal in rows:
        bench.target(f"{name}, speed against vipsthumbnail", speedup(times, "vipsthumbnail"),
                     at_least=goal)


def run(bench: Bench) -> None:
    photo = make_photo(bench)
    one_size(bench, photo)
    many_results(bench, photo)
