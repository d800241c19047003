"""Auto-exposure, bloom and tone mapping in a host's frame loop, beside the same in plain GL."""

import ctypes

import numpy

from benchmarks.bench import Bench, Duel, milliseconds, print_table, times_text


def check(succeeded: int) -> None:
    if not succeeded:
        raise RuntimeError("GL or fragma failed in native/frame.c")


def duel(bench: Bench, module: ctypes.CDLL, side: int, frames: int) -> Duel:
    """The seconds of one frame, once both are known to give the same picture."""
    scene = numpy.random.default_rng(1).lognormal(0, 2, (side, side, 3)).astype(numpy.float32)
    screens = numpy.zeros((2, side, side, 4), numpy.uint8)
    check(module.frame_enter(bench.fragma.device.index))
    try:
        check(module.frame_prepare(side, ctypes.c_void_p(scene.ctypes.data)))
        times = bench.duel(lambda: check(module.frame_run_fragma(frames)),
                           lambda: check(module.frame_run_plain(frames)))
        for ours, screen in enumerate(screens):
            check(module.frame_read(ours, ctypes.c_void_p(screen.ctypes.data)))
    finally:
        module.frame_leave()
    numpy.testing.assert_allclose(screens[0].astype(int), screens[1], atol=1)
    return Duel(times.first / frames, times.second / frames, times.ratio)


def run(bench: Bench) -> None:
    module = bench.native("frame")
    scenes = [(32, 50), (1024, 1 if bench.fragma.is_software else 50)]
    duels = {side: duel(bench, module, side, frames) for side, frames in scenes} if module else {}
    print_table(["Scene, median", "fragma", "Plain GL", "Time"],
                [[f"{side}x{side}", milliseconds(ours), milliseconds(plain), times_text(ratio)]
                 for side, (ours, plain, ratio) in duels.items()])
    bench.target("Time of a 32x32 frame's post-processing, over plain GL's",
                 duels[32].ratio if duels else None, at_most=1.15)
