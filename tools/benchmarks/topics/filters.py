"""Filters and a rotation of a 4K plane, beside SciPy and OpenCV."""

from typing import Any, Callable, NamedTuple, Optional

import numpy

from benchmarks.bench import (Bench, milliseconds, optional_module, print_table, speedup,
                              times_text)
from benchmarks.library import Pixels

HEIGHT, WIDTH = 2160, 3840
WEIGHTS = numpy.random.default_rng(2).uniform(0, 2 / 49, (7, 7)).round(4)


class Case(NamedTuple):
    name: str
    dtype: str
    text: str  # For fragma and for SciPy.
    opencv: Callable[[Any, Pixels], object]
    goal: Optional[float] = None


def turn(cv2: Any, plane: Pixels, flags: int) -> object:
    matrix = cv2.getRotationMatrix2D(((WIDTH - 1) / 2, (HEIGHT - 1) / 2), 30, 1)
    return cv2.warpAffine(plane, matrix, (WIDTH, HEIGHT), flags=flags)


CASES = [
    Case("Gaussian, sigma 3", "f4", "gaussian_filter(a, 3)",
         lambda cv2, a: cv2.GaussianBlur(a, (25, 25), 3, borderType=cv2.BORDER_REFLECT), 4),
    Case("7x7 convolution", "f4", f"convolve(a, {WEIGHTS.tolist()})",
         lambda cv2, a: cv2.filter2D(a, -1, WEIGHTS, borderType=cv2.BORDER_REFLECT), 4),
    Case("5x5 median", "u2", "median_filter(a, 5)", lambda cv2, a: cv2.medianBlur(a, 5), 20),
    Case("Linear rotation", "f4", "rotate(a, 30, reshape=False, order=1)",
         lambda cv2, a: turn(cv2, a, cv2.INTER_LINEAR), 4),
    Case("Cubic rotation", "f4", "rotate(a, 30, reshape=False)",
         lambda cv2, a: turn(cv2, a, cv2.INTER_CUBIC)),
    Case("Gaussian, sigma 30", "f4", "gaussian_filter(a, 30)",
         lambda cv2, a: cv2.GaussianBlur(a, (241, 241), 30, borderType=cv2.BORDER_REFLECT)),
    Case("101x101 mean", "f4", "uniform_filter(a, 101)",
         lambda cv2, a: cv2.blur(a, (101, 101), borderType=cv2.BORDER_REFLECT))]


def plane_for(case: Case) -> Pixels:
    return numpy.random.default_rng(1).uniform(0, 65535, (HEIGHT, WIDTH)).astype(case.dtype)


def evaluate(bench: Bench, text: str, plane: Pixels) -> Pixels:
    """From host memory to a new array in host memory, as the peers work."""
    fragma = bench.fragma
    result = numpy.empty_like(plane)
    source, into = fragma.borrow(plane), fragma.borrow(result)
    name = fragma.ffi.new("char[]", b"a")
    inputs = fragma.ffi.new("fragma_input[2]", [(name, source)])
    fragma.call("evaluate", fragma.context, text.encode(),
                fragma.desc("eval", inputs=inputs, into=into), None)
    fragma.destroy(source, into)
    return result


def race(bench: Bench, case: Case) -> dict[str, float]:
    ndimage, cv2 = optional_module("scipy.ndimage"), optional_module("cv2")
    plane = plane_for(case)
    results: list[Pixels] = []

    def with_scipy() -> None:
        results[:] = [eval(case.text, vars(ndimage), {"a": plane})]

    times = bench.race({"fragma": lambda: evaluate(bench, case.text, plane),
                        "OpenCV": cv2 and (lambda: case.opencv(cv2, plane))})
    times.update(bench.race({"SciPy": ndimage and with_scipy}, rounds=1))
    for wanted in results:
        if not numpy.allclose(evaluate(bench, case.text, plane), wanted, rtol=0, atol=0.5):
            raise RuntimeError(f"{case.name}: fragma and SciPy differ")
    return times


def run(bench: Bench) -> None:
    races = [race(bench, case) for case in CASES]
    peers = ["SciPy", "OpenCV"]
    print_table([f"{WIDTH}x{HEIGHT}", "Type", "fragma", *peers,
                 *(f"Against {peer}" for peer in peers)], [
        [case.name, numpy.dtype(case.dtype).name,
         *(milliseconds(times.get(who)) for who in ["fragma", *peers]),
         *(times_text(speedup(times, peer)) for peer in peers)]
        for case, times in zip(CASES, races)])
    for case, times in zip(CASES, races):
        if case.goal:
            bench.target(f"{case.name} against SciPy", speedup(times, "SciPy"), at_least=case.goal)
