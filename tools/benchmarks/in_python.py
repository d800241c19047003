"""The measurements of the topic `python`, printed as JSON. The argument is the count of rounds."""

import importlib
import json
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable, Mapping

import numpy

fragma: Any = importlib.import_module("fragma")
Work = Callable[[], Any]

HEAT = """
uniform sampler2D state;
#pragma fragma reach(state, 1)
uniform float rate;
out float next;
float at(int dx, int dy) { return fg_at(state, fg_pos() + ivec2(dx, dy)).x; }
void main()
{
    next = at(0, 0) + rate * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0 * at(0, 0));
}
"""


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(works: Mapping[str, Work], rounds: int) -> dict[str, float]:
    times = [[seconds(work) for work in works.values()] for _ in range(rounds)]
    return dict(zip(works, map(min, zip(*times))))


def black_scholes(price: Any, strike: Any, years: Any) -> Any:
    """The polynomial is that of Abramowitz and Stegun, 26.2.17, since the standard has no erf."""
    xp = price.__array_namespace__()

    def normal(x: Any) -> Any:
        k = 1 / (1 + 0.2316419 * xp.abs(x))
        tail = 0.39894228 * xp.exp(-0.5 * x * x) * k * (0.31938153 + k * (-0.356563782 + k * (
            1.781477937 + k * (-1.821255978 + k * 1.330274429))))
        return xp.where(x > 0, 1 - tail, tail)

    spread = 0.3 * xp.sqrt(years)
    d = (xp.log(price / strike) + 0.065 * years) / spread
    return price * normal(d) - strike * xp.exp(-0.02 * years) * normal(d - spread)


def time_prices(rounds: int) -> dict[str, float]:
    random = numpy.random.default_rng(1)
    given = [random.uniform(0.5, 10, 1 << 24).astype("f4") for _ in range(3)]
    frozen = [array.copy() for array in given]
    for array in frozen:
        array.flags.writeable = False
    works: dict[str, Work] = {
        "NumPy": lambda: black_scholes(*given),
        "fragma": lambda: numpy.asarray(black_scholes(*map(fragma.asarray, given))),
        "fragma, with read-only inputs":
            lambda: numpy.asarray(black_scholes(*map(fragma.asarray, frozen)))}
    if not numpy.allclose(works["fragma"](), works["NumPy"](), 1e-5, 1e-5):
        raise RuntimeError("fragma and NumPy differ")
    return race(works, rounds)


def time_small() -> dict[str, float]:
    x, y = (fragma.asarray(numpy.ones(64, "f4")) for _ in range(2))
    works: dict[str, Work] = {"x + y": lambda: x + y,
                              "numpy.asarray(x + y)": lambda: numpy.asarray(x + y),
                              "float(fragma.sum(x))": lambda: float(fragma.sum(x))}
    return {name: statistics.median(seconds(work) for _ in range(2000))
            for name, work in works.items()}


def measure_growth() -> int:
    def resident_after(count: int) -> int:
        for number in range(count):
            numpy.asarray(fragma.asarray(numpy.ones(64, "f4")) * float(number))
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    before = resident_after(2000)
    return resident_after(100_000) - before


def time_stencil(rounds: int) -> dict[str, float]:
    scaling, arrays, distributed = map(importlib.import_module,
                                       ["fragma.dask", "dask.array", "distributed"])
    heat, options = fragma.Kernel(HEAT), {"rate": 0.2, "steps": 100, "feedback": "state"}
    start = numpy.random.default_rng(1).random((2048, 2048), "f4")
    with scaling.local_cluster([fragma.default_device()] * 2) as cluster, \
            distributed.Client(cluster):
        chunked = arrays.from_array(start, 1024).persist()
        works: dict[str, Work] = {
            "One process": lambda: numpy.asarray(heat(state=start, **options)),
            "Two workers on the same device, four chunks":
                lambda: scaling.apply(heat, state=chunked, **options).compute()}
        if not numpy.array_equal(*(work() for work in works.values())):
            raise RuntimeError("the workers' result differs from that of one process")
        return race(works, min(rounds, 3))


if __name__ == "__main__":
    print(json.dumps({"prices": time_prices(int(sys.argv[1])), "small": time_small(),
                      "growth": measure_growth(), "stencil": time_stencil(int(sys.argv[1]))}))
