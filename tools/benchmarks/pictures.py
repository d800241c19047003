"""A real photograph at any size, and what resizing it should give."""

import os
from pathlib import Path
from typing import Callable

import numpy

from benchmarks.bench import Bench, optional_module
from benchmarks.library import ROOT, Pixels

Size = tuple[int, int]


def load_photo(bench: Bench) -> tuple[str, Pixels]:
    """The name and RGB values of FRAGMA_BENCH_PHOTO, or else of the best picture at hand."""
    given = os.environ.get("FRAGMA_BENCH_PHOTO")
    samples = None if given else optional_module("skimage.data")
    if samples:
        return "scikit-image's astronaut", samples.astronaut()
    path, decoded = Path(given or ROOT / "assets" / "sample.jpg"), bench.folder / "photo.npy"
    bench.command(bench.program, "convert", path, "--type", "u8", "-o", decoded)()
    values = numpy.atleast_3d(numpy.load(decoded))
    return path.name, values[..., :3] if values.shape[2] >= 3 else values[..., [0, 0, 0]]


def tiled(photo: Pixels, size: Size) -> Pixels:
    """Mirrored copies, which keep the detail at its own scale. The fourth channel is the green one
    upside down, and never nearly transparent."""
    photo = numpy.dstack([photo, 255 - photo[::-1, :, 1] // 2])[:size[1], :size[0]]
    more = [(0, size[1] - photo.shape[0]), (0, size[0] - photo.shape[1]), (0, 0)]
    return numpy.ascontiguousarray(numpy.pad(photo, more, "symmetric"))


def lanczos3(distance: Pixels) -> Pixels:
    return numpy.where(distance < 3, numpy.sinc(distance) * numpy.sinc(distance / 3), 0)


def bicubic(distance: Pixels) -> Pixels:
    """Catmull-Rom."""
    return numpy.where(distance < 1, (1.5 * distance - 2.5) * distance ** 2 + 1,
                       -0.5 * (distance - 1) * numpy.minimum(distance - 2, 0) ** 2)


def filter_down(values: Pixels, outputs: int, kernel: Callable[[Pixels], Pixels],
                shift: float) -> Pixels:
    ratio = len(values) / outputs
    stretch = max(ratio, 1)
    centres = (numpy.arange(outputs)[:, None] + 0.5) * ratio - 0.5 + shift
    rows = numpy.ceil(centres - 3 * stretch).astype(int) + numpy.arange(int(6 * stretch) + 1)
    weights = kernel(abs(rows - centres) / stretch) * ((rows >= 0) & (rows < len(values)))
    weights = (weights / weights.sum(1, keepdims=True)).astype("f4")
    return numpy.array([numpy.tensordot(own, values.take(taps, 0, mode="clip"), 1)
                        for own, taps in zip(weights, rows)])


def resized(values: Pixels, size: Size, kernel: Callable[[Pixels], Pixels] = lanczos3,
            shift: tuple[float, float] = (0, 0)) -> Pixels:
    """In floats, from the filter's definition. `shift` is in pixels of the input."""
    half = filter_down(values.astype("f4"), size[1], kernel, shift[1])
    return filter_down(half.swapaxes(0, 1).copy(), size[0], kernel, shift[0]).swapaxes(0, 1)


def resized_with_alpha(values: Pixels, size: Size) -> Pixels:
    weighted = values.astype("f4")
    weighted[..., :3] *= weighted[..., 3:]
    result = resized(weighted, size)
    result[..., :3] /= result[..., 3:]
    return result


def errors(got: Pixels, wanted: Pixels, margin: int = 0) -> Pixels:
    """In levels of 8 bits, leaving out `margin` pixels along the edges."""
    inner = slice(margin, -margin or None)
    difference: Pixels = abs(got[inner, inner] - wanted[inner, inner].clip(0, 255))
    return difference


def decibels(differences: Pixels) -> float:
    """PSNR. Rounding to 8 bits alone leaves about 59."""
    mean_square = max(numpy.square(differences).mean(dtype=float), 1e-9)
    return float(10 * numpy.log10(255 ** 2 / mean_square))
