"""Tiles under a budget of 20 ms, and a job stepped for 4 ms at a time."""

import time
from typing import Any, Optional

import numpy

from benchmarks.bare import bare_context
from benchmarks.bench import Bench, Duel, milliseconds, print_table

SIDE, SPOT, TILE_MS, PAIRS = 2048, 512, 20, 7
# Sixteenths of the image, as x, y, width and height: squares on and off the grid, and strips.
SPOTS = [(x, y, SPOT, SPOT) for x, y in [(0, 0), (1536, 0), (512, 1024), (1536, 1536), (777, 333)]]
SPOTS += [(0, 1500, SIDE, 128), (1900, 0, 128, SIDE)]
CHEAP = """uniform sampler2D state; out vec4 next;
void main() { next = fg_at(state, fg_pos()) * 0.5; }"""
SLOW = """uniform sampler2D state; uniform ivec4 spot; uniform int turns; out vec4 next;
void main() {
    ivec2 p = fg_pos() - spot.xy;
    int count = min(p.x, p.y) >= 0 && p.x < spot.z && p.y < spot.w ? turns : 1;
    next = fg_at(state, fg_pos()) + vec4(p, p) * 1e-4;
    for (int i = 0; i < count; i++)
        next = sin(next.yzwx * 3.0);
}"""


class Rig:
    """A shader in a context that has not yet learnt its speed."""

    def __init__(self, bench: Bench, source: str, context: Any, side: int = SIDE) -> None:
        self.fragma, self.context = bench.fragma, context
        self.kernel = self.fragma.kernel(source, context)
        self.start = self.fragma.copy(numpy.zeros((side, side, 4), numpy.float32), context)

    def set(self, name: str, *values: int) -> None:
        self.fragma.call("kernel_set_ints", self.kernel, name.encode(), len(values), values)

    def run(self) -> float:
        start = time.perf_counter()
        self.fragma.destroy(self.fragma.iterate(self.kernel, self.start, 1))
        return time.perf_counter() - start

    def close(self) -> Any:
        """Returns the context's counters."""
        counters = self.fragma.struct("counters")
        self.fragma.call("context_get_counters", self.context, counters)
        self.fragma.lib.fragma_context_destroy(self.context)
        return counters


def turns_per_second(bench: Bench) -> float:
    """The turns of the loop that keep one sixteenth of the image busy for a second."""
    rig = Rig(bench, SLOW, bench.fragma.open_context(), SPOT)
    rig.set("spot", 0, 0, SPOT, SPOT)
    turns = 16
    while True:
        rig.set("turns", turns)
        seconds = min(rig.run(), rig.run())
        if seconds > 0.1:
            rig.close()
            return turns / seconds
        turns *= 4


def longest_tile(bench: Bench, spot: tuple[int, ...], turns: float, *, warm: bool) -> list[float]:
    """With `warm`, a run without the spot first shows the scheduler a cheap shader."""
    rig = Rig(bench, SLOW, bench.fragma.open_context(tile_ms=TILE_MS))
    rig.set("turns", int(turns))
    rig.set("spot", 0, 0, 0, 0)
    if warm:
        rig.run()
    rig.set("spot", *spot)
    seconds = rig.run()
    counters = rig.close()
    return [counters.longest_tile_ms, seconds, counters.tiles]


def tiling(bench: Bench, turns: float) -> None:
    even = longest_tile(bench, (0, 0, SIDE, SIDE), turns * 3 / 16, warm=False)
    spots = {warm: max(longest_tile(bench, spot, turns * 2, warm=warm) for spot in SPOTS)
             for warm in (False, True)}
    cases = {"Evenly slow": even, f"Costly sixteenth, worst of {len(SPOTS)} places": spots[False],
             "The same after a cheap run": spots[True]}
    print_table([f"{SIDE}x{SIDE} shader", "Longest tile", "Whole pass", "Tiles"],
                [[name, f"{longest:.0f} ms", milliseconds(seconds), tiles]
                 for name, (longest, seconds, tiles) in cases.items()])
    bench.target("Longest tile of an evenly slow shader", even[0], at_most=60, unit=" ms")
    bench.target("Longest tile with the cost in one sixteenth", max(spots.values())[0],
                 at_most=500, unit=" ms")


def duel_in_new_contexts(bench: Bench) -> Duel:
    tiled, whole = (Rig(bench, CHEAP, bench.fragma.open_context(tile_ms=budget), 2 * SIDE)
                    for budget in (TILE_MS, 1e6))
    duel = bench.duel(tiled.run, whole.run)
    tiled.close()
    whole.close()
    return duel


def cheap_pass(bench: Bench) -> None:
    """Two contexts with one budget differ by up to a tenth, so one pair is too few."""
    duels = sorted((duel_in_new_contexts(bench) for _ in range(PAIRS)), key=lambda duel: duel.ratio)
    middle = duels[PAIRS // 2]
    print(f"A cheap {2 * SIDE}x{2 * SIDE} pass: medians of {milliseconds(middle.first)} in tiles, "
          f"and {milliseconds(middle.second)} in one draw. That is the middle of {PAIRS} pairs of "
          f"contexts, whose ratios range from {duels[0].ratio:.2f} to {duels[-1].ratio:.2f}.\n")
    bench.target("Time of a cheap pass in tiles, over one draw's", middle.ratio, at_most=1.1)


def step_times(rig: Rig, steps: int) -> list[float]:
    """Each call of a job that uploads, iterates, resizes and reads back, in milliseconds."""
    fragma = rig.fragma
    job = fragma.create("job_create", rig.context)
    start = fragma.copy(numpy.zeros((SIDE, SIDE, 4), numpy.float32), rig.context)
    state = fragma.iterate(rig.kernel, start, steps, job=job)
    small = fragma.create("resize", state, fragma.desc("resize", job=job, scale=0.5))
    values = numpy.ones((SIDE // 2, SIDE // 2, 4), numpy.float32)
    fragma.call("array_read", small, fragma.desc("transfer", job=job),
                fragma.ffi.from_buffer(values))
    done, times = fragma.ffi.new("int *"), []
    while not done[0]:
        before = time.perf_counter()
        fragma.call("job_step", job, 4, done)
        times.append((time.perf_counter() - before) * 1e3)
    fragma.lib.fragma_job_destroy(job)
    fragma.destroy(start, state, small)
    return times


def stepping(bench: Bench, turns: float) -> Optional[float]:
    fragma = bench.fragma
    with bare_context(bench) as bare:
        if not bare:
            return None
        loader = fragma.ffi.cast("fragma_gl_loader", bare.bare_loader())
        rig = Rig(bench, SLOW, fragma.create("context_adopt", fragma.desc("adopt", loader=loader),
                                             None))
        rig.set("spot", 0, 0, SIDE, SIDE)
        rig.set("turns", 1)
        step_times(rig, 2)  # Compiles.
        rig.set("turns", max(int(turns / 16), 1))
        times = step_times(rig, 10)
        rig.close()
    median, most = numpy.percentile(times, [50, 99])
    print(f"An adopted context, a job of {sum(times) / 1e3:.1f} s in {len(times)} calls: median "
          f"{median:.1f} ms, 99th percentile {most:.1f} ms, longest {max(times):.1f} ms.\n")
    return float(most)


def run(bench: Bench) -> None:
    turns = turns_per_second(bench)
    tiling(bench, turns)
    cheap_pass(bench)
    bench.target("99th percentile of steps with a budget of 4 ms", stepping(bench, turns),
                 at_most=8, unit=" ms")
