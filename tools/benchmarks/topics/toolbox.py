"""Scan, histogram, window and compare, host memory to host memory."""

from contextlib import ExitStack
from typing import Any, Callable, Optional

import numpy

from benchmarks import pictures
from benchmarks.bench import (Bench, Work, milliseconds, optional_module, print_table, speedup,
                              times_text)
from benchmarks.library import Pixels

ndimage = optional_module("scipy.ndimage")
metrics = optional_module("skimage.metrics")
opencv = optional_module("cv2")


class Table:
    """Races fragma against peers that each return their result, and checks that they agree."""

    def __init__(self, bench: Bench, *peers: str) -> None:
        self.bench = bench
        self.peers = peers
        self.rows: list[list[str]] = []

    def race(self, what: str, ours: Work, result: Pixels, tolerance: float,
             *peers: Optional[Callable[[], Any]]) -> dict[str, float]:
        times = self.bench.race({"fragma": ours, **dict(zip(self.peers, peers))}, rounds=3)
        for name, peer in zip(self.peers, peers):
            wanted = numpy.reshape(peer(), result.shape) if peer else result
            if not abs(result.astype("f8") - wanted).max() <= tolerance:
                raise RuntimeError(f"{what}: {name} gave another result than fragma")
        self.rows.append([what, *(milliseconds(times.get(name))
                                  for name in ("fragma", *self.peers)),
                          times_text(speedup(times, self.peers[0]))])
        return times

    def print(self) -> None:
        print_table(["Work", "fragma", *self.peers, f"Against {self.peers[0]}"], self.rows)


def call(bench: Bench, stack: ExitStack, name: str, source: Pixels, target: Pixels,
         **fields: object) -> Work:
    fragma = bench.fragma
    arrays = fragma.borrow(source), fragma.borrow(target)
    stack.callback(fragma.destroy, *arrays)
    desc = fragma.desc(name, into=arrays[1], **fields)
    results = [None, None] if name == "histogram" else [None]
    return lambda: fragma.call(name, arrays[0], desc, *results)


def window(bench: Bench, stack: ExitStack, source: Pixels, result: Pixels, op: str,
           side: int) -> Work:
    return call(bench, stack, "window", source, result, width=side, height=side,
                op=getattr(bench.fragma.lib, f"FRAGMA_WINDOW_{op.upper()}"))


def race_window(table: Table, source: Pixels, op: str, side: int) -> dict[str, float]:
    result, theirs = numpy.empty_like(source), numpy.empty_like(source)
    size, square = (side, side, 1), numpy.ones((side, side), "u1")
    peers = {
        "max": (lambda: ndimage.maximum_filter(source, size, output=theirs, mode="nearest"),
                lambda: opencv.dilate(source, square, theirs)),
        "mean": (lambda: ndimage.uniform_filter(source, size, output=theirs, mode="nearest"),
                 lambda: opencv.blur(source, (side, side), theirs,
                                     borderType=opencv.BORDER_REPLICATE))}[op]
    with ExitStack() as stack:
        ours = window(table.bench, stack, source, result, op, side)
        # SciPy truncates an 8-bit mean after each axis.
        tolerance = 0 if op == "max" else 2 if source.dtype == "u1" else 1e-6
        times = table.race(f"{side}x{side} {op}, 4K x {source.shape[2]} {source.dtype}", ours,
                           result, tolerance, ndimage and peers[0], opencv and peers[1])
    return times


def windows(bench: Bench, photo: Pixels, floats: Pixels) -> None:
    table = Table(bench, "SciPy", "OpenCV")
    times = race_window(table, photo, "max", 15)
    bench.target("15x15 max of 4K RGBA8 against SciPy", speedup(times, "SciPy"), at_least=3)
    bench.target("15x15 max of 4K RGBA8 against OpenCV", speedup(times, "OpenCV"), at_least=0.5)
    for op, side in (("max", 101), ("mean", 15), ("mean", 101)):
        race_window(table, photo, op, side)
    race_window(table, photo[..., :3].copy(), "max", 15)
    race_window(table, floats[:2160, :3840, None].copy(), "mean", 15)
    table.print()
    result = numpy.empty_like(photo)
    for op in ("max", "mean"):
        with ExitStack() as stack:
            large, small = (window(bench, stack, photo, result, op, side) for side in (101, 15))
            duel = bench.duel(large, small)
        bench.target(f"101x101 {op} against 15x15", duel.ratio, at_most=2)


def histograms(bench: Bench, photo: Pixels, floats: Pixels) -> None:
    table = Table(bench, "NumPy", "OpenCV")
    counts, levels = numpy.zeros((1, 256), "u8"), numpy.zeros((1, 256, 4), "u8")
    with ExitStack() as stack:
        given = table.race(
            "256 bins of 16M f32",
            call(bench, stack, "histogram", floats, counts, bins=256, high=1), counts, 0,
            lambda: numpy.histogram(floats, 256, (0, 1))[0],
            opencv and (lambda: opencv.calcHist([floats], [0], None, [256], [0, 1])))
        table.race("The same, finding the range",
                   call(bench, stack, "histogram", floats, counts, bins=256), counts, 0,
                   lambda: numpy.histogram(floats, 256, (float(floats.min()),
                                                         float(floats.max())))[0])
        of_photo = table.race(
            "Levels of 4K RGBA8", call(bench, stack, "histogram", photo, levels), levels, 0,
            lambda: numpy.transpose([numpy.bincount(channel, minlength=256)
                                     for channel in photo.reshape(-1, 4).T]),
            opencv and (lambda: numpy.transpose([
                opencv.calcHist([photo], [channel], None, [256], [0, 256]).ravel()
                for channel in range(4)])))
    table.print()
    bench.target("256-bin histogram of floats against NumPy", speedup(given, "NumPy"), at_least=4)
    bench.target("Levels of 4K RGBA8 against NumPy", speedup(of_photo, "NumPy"), at_least=3)


def scans(bench: Bench, photo: Pixels, floats: Pixels) -> None:
    """NumPy sums floats as f64 here, because its f32 sums drift."""
    table = Table(bench, "NumPy", "OpenCV")
    lib, grey = bench.fragma.lib, photo[..., 0].copy()
    sums, areas = numpy.empty_like(floats), numpy.empty(grey.shape, "u4")
    doubles, words = numpy.empty(floats.shape), numpy.empty_like(areas)
    bordered = numpy.empty(numpy.add(grey.shape, 1), "i4")
    with ExitStack() as stack:
        table.race("Flat scan of 16M f32", call(bench, stack, "scan", floats, sums), sums,
                   2e-7 * floats.size,
                   lambda: numpy.cumsum(floats, dtype="f8", out=doubles.reshape(-1)))
        table.race("The same down columns",
                   call(bench, stack, "scan", floats, sums, axis=lib.FRAGMA_SCAN_Y), sums,
                   2e-7 * len(floats), lambda: numpy.cumsum(floats, 0, dtype="f8", out=doubles))
        times = table.race(
            "Summed-area table of 4K u8",
            call(bench, stack, "scan", grey, areas, axis=lib.FRAGMA_SCAN_XY), areas, 0,
            lambda: grey.cumsum(1, dtype="u4", out=words).cumsum(0, dtype="u4", out=words),
            opencv and (lambda: opencv.integral(grey, bordered)[1:, 1:]))
    table.print()
    bench.target("Summed-area table against NumPy", speedup(times, "NumPy"), at_least=1)


def comparison(bench: Bench, photo: Pixels) -> None:
    table, fragma = Table(bench, "scikit-image"), bench.fragma
    first = photo[:1080, :1920, :3].copy()
    second = first & 0xf0
    arrays, figures = (fragma.borrow(first), fragma.borrow(second)), fragma.struct("comparison")
    result = numpy.zeros(2)

    def ours() -> None:
        fragma.call("compare", *arrays, None, figures, None)
        result[:] = figures.psnr, figures.ssim

    table.race("PSNR and SSIM of 1080p RGB8", ours, result, 1e-5, metrics and (
        lambda: (metrics.peak_signal_noise_ratio(first, second),
                 metrics.structural_similarity(first, second, channel_axis=2))))
    fragma.destroy(*arrays)
    table.print()


def run(bench: Bench) -> None:
    random = numpy.random.default_rng(1)
    photo = pictures.tiled(pictures.load_photo(bench)[1], (3840, 2160))
    floats = random.random((4096, 4096), "f4")
    windows(bench, photo, floats)
    histograms(bench, photo, floats)
    scans(bench, photo, floats)
    comparison(bench, photo)
