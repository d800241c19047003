"""Python: the array API beside NumPy, small operations, memory, and a stencil through Dask."""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.bench import Bench, milliseconds, print_table, speedup, times_text

TOOLS = Path(__file__).resolve().parents[2]


def run(bench: Bench) -> None:
    """The measurements run in the tests' venv, which has NumPy 2 and Dask."""
    subprocess.run([TOOLS / "make-venv", bench.build / "venv", sys.executable], check=True)
    figures = json.loads(subprocess.run(
        [bench.build / "venv/bin/python", "-m", "benchmarks.in_python", str(bench.rounds)],
        check=True, stdout=subprocess.PIPE, cwd=bench.folder,
        env={**os.environ, "PYTHONPATH": f"{TOOLS}:{bench.build / 'python'}"}).stdout)

    prices = figures["prices"]
    print_table(["Black-Scholes on 16M f32, from NumPy to NumPy", "Time", "Against NumPy"], [
        [name, milliseconds(seconds), times_text(speedup(prices, "NumPy", name))]
        for name, seconds in prices.items()])
    bench.target("Black-Scholes from Python against NumPy", speedup(prices, "NumPy"), at_least=5)

    small = figures["small"]
    print_table(["On 64 floats, the median of 2,000", "Time"],
                [[f"`{name}`", f"{seconds * 1e6:.0f} µs"] for name, seconds in small.items()])
    bench.target("A small operation from Python", small["numpy.asarray(x + y)"] * 1e6, at_most=300,
                 unit=" µs")
    bench.target("Growth of memory over 100,000 computed operations", figures["growth"] / 1e6,
                 at_most=1, unit=" MB")

    stencil = figures["stencil"]
    print_table(["100 steps of a stencil on 2048x2048", "Time", "Against one process"], [
        [name, milliseconds(seconds), f"{seconds / stencil['One process'] - 1:+.0%}"]
        for name, seconds in stencil.items()])
