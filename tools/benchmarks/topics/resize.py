"""Resize: Lanczos3, host memory to host memory."""

import statistics
from contextlib import ExitStack
from typing import Any, Optional, Sequence

import numpy

from benchmarks.bench import Bench, Work, milliseconds, print_table, speedup, times_text
from benchmarks.library import Pixels
from benchmarks.resizers import native_resizer, pillow_resizer

Size = tuple[int, int]

SIZES = [((3840, 2160), (1920, 1080)), ((1920, 1080), (1280, 720)),
         ((1280, 720), (1920, 1080)), ((1280, 720), (1920, 180))]
PEERS = ["libvips", "libplacebo", "Pillow", "zimg"]
# Each plane's channels, type and subsampling.
LAYOUTS = {"RGBA8": [(4, "u1", 1)], "RGB": [(3, "u1", 1)], "grey": [(1, "u1", 1)],
           "yuv420p": [(1, "u1", 1), (1, "u1", 2), (1, "u1", 2)],
           "f32": [(1, "f4", 1)], "RGBA f32": [(4, "f4", 1)]}
FRAMES = 8
COPY = "uniform sampler2D a; out vec4 result; void main() { result = fg_at(a, fg_pos()); }"


def name_of(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def noise(size: Size, channels: int = 4, kind: str = "u1") -> Pixels:
    """Far enough from 0 and 255 that it does not matter where a library clamps."""
    values = numpy.random.default_rng(1).integers(64, 192, (size[1], size[0], channels), "u1")
    return values.astype(kind, copy=False)


def ours(bench: Bench, stack: ExitStack, source: Pixels, target: Pixels, **fields: object) -> Work:
    fragma = bench.fragma
    arrays = fragma.borrow(source, **fields), fragma.borrow(target, **fields)
    stack.callback(fragma.destroy, *arrays)
    desc = fragma.desc("resize", into=arrays[1])
    return lambda: fragma.call("resize", arrays[0], desc, None)


def stream(bench: Bench, frame: Pixels, count: int, size: Size, **environment: str) -> Work:
    """The program on a file of raw frames."""
    given = name_of((frame.shape[1], frame.shape[0]))
    path = bench.folder / f"{given}-{count}.raw"
    path.write_bytes(frame.tobytes() * count)
    return bench.command(bench.program, "resize", path, "--raw", f"{given}:rgba", "--size",
                         name_of(size), "-o", "-", **environment)


def check_agreement(results: dict[str, Pixels]) -> None:
    """Makes sure that all did the same work. Some place pixels differently, so only the level and
    contrast of their pictures can be compared."""
    wanted = results["fragma"]
    for name, result in results.items():
        if abs(result.mean() - wanted.mean()) > 2 or not 0.7 < result.std() / wanted.std() < 1.3:
            raise RuntimeError(f"{name} gave another picture than fragma")


def race_size(bench: Bench, given: Size, wanted: Size) -> dict[str, float]:
    source = noise(given)
    targets = {name: numpy.zeros((wanted[1], wanted[0], 4), "u1")
               for name in ["fragma", "alpha", *PEERS]}
    with ExitStack() as stack:
        times = bench.race({
            "fragma": ours(bench, stack, source, targets["fragma"]),
            "alpha": ours(bench, stack, source, targets["alpha"],
                          alpha=bench.fragma.lib.FRAGMA_ALPHA_STRAIGHT),
            "libvips": native_resizer(bench, "vips", source, targets["libvips"]),
            "libplacebo": native_resizer(bench, "placebo", source, targets["libplacebo"]),
            "Pillow": pillow_resizer(source, targets["Pillow"]),
            "zimg": native_resizer(bench, "zimg", source, targets["zimg"])})
    check_agreement({name: targets[name] for name in times})
    whole = bench.race({"one": stream(bench, source, 1, wanted),
                        "more": stream(bench, source, 1 + FRAMES, wanted)}, rounds=2)
    return {**times, "stream": max(whole["more"] - whole["one"], 1e-6) / FRAMES}


def compare_peers(bench: Bench) -> None:
    rows = {f"{name_of(given)} to {name_of(wanted)}": race_size(bench, given, wanted)
            for given, wanted in SIZES}
    mean = {name: statistics.geometric_mean(times[name] for times in rows.values())
            for name in next(iter(rows.values()))}
    rows["Geometric mean"] = mean
    ways = {"fragma": "fragma", "alpha": "with straight alpha", "stream": "per `--raw rgba` frame"}
    print("RGBA8. The peers filter four plain channels; zimg has them as planes, on one thread.\n")
    print_table(["Size", *ways.values(), *PEERS], [
        *([size, *(milliseconds(times.get(name)) for name in [*ways, *PEERS])]
          for size, times in rows.items()),
        ["fragma's speed against it", "", "", "",
         *(times_text(speedup(mean, peer)) for peer in PEERS)]])
    for way, peers in [("fragma", PEERS[:3]), ("alpha", PEERS[:1]), ("stream", PEERS[1:3])]:
        for peer in peers:
            what = "" if way == "fragma" else f" {ways[way]},"
            bench.target(f"Resize RGBA8,{what} speed against {peer}", speedup(mean, peer, way),
                         at_least=1.5 if peer == "libplacebo" else 1)


def all_of(works: Sequence[Work]) -> Work:
    return lambda: [work() for work in works]


def race_layouts(bench: Bench, given: Size, wanted: Size) -> dict[str, float]:
    """Seconds per byte of input."""
    works: dict[str, Optional[Work]] = {}
    sizes = {}
    with ExitStack() as stack:
        for name, planes in LAYOUTS.items():
            pairs = [[noise((size[0] // part, size[1] // part), channels, kind)
                      for size in (given, wanted)] for channels, kind, part in planes]
            works[name] = all_of([ours(bench, stack, source, target) for source, target in pairs])
            sizes[name] = sum(source.nbytes for source, _ in pairs)
        times = bench.race(works)
    return {name: time / sizes[name] for name, time in times.items()}


def compare_layouts(bench: Bench) -> None:
    small, large = (1402, 788), (1920, 1080)
    races = [race_layouts(bench, large, small), race_layouts(bench, small, large)]
    print("Time per megabyte of input, and against RGBA8's.\n")
    print_table(["Layout", f"{name_of(large)} to {name_of(small)}", "And back"], [
        [name, *(f"{milliseconds(times[name] * 1e6)}, {times_text(speedup(times, name, 'RGBA8'))}"
                 for times in races)] for name in LAYOUTS])
    for name in list(LAYOUTS)[1:]:
        bench.target(f"Resize {name} by 1.37, time per byte against RGBA8",
                     max(times[name] / times["RGBA8"] for times in races), at_most=2)


def moved_bytes(bench: Bench) -> int:
    counters = bench.fragma.struct("counters")
    bench.fragma.call("context_get_counters", bench.fragma.context, counters)
    return int(counters.uploaded_bytes + counters.downloaded_bytes)


def race_resident(bench: Bench, kernel: Any, given: Size, wanted: Size) -> dict[str, float]:
    fragma = bench.fragma
    source, same, target = (fragma.copy(noise(size)) for size in (given, given, wanted))
    inputs = fragma.ffi.new("fragma_input[2]", [{"array": source}])
    copying = fragma.desc("run", inputs=inputs, into=same)
    resizing = fragma.desc("resize", into=target)
    times = bench.race({"copy": lambda: fragma.call("run", kernel, copying, None),
                        "resize": lambda: fragma.call("resize", source, resizing, None)})
    moved = moved_bytes(bench)
    fragma.call("run", kernel, copying, None)
    fragma.call("resize", source, resizing, None)
    if moved_bytes(bench) != moved:
        raise RuntimeError("the data did not stay on the device")
    fragma.destroy(source, same, target)
    return times


def compare_resident(bench: Bench) -> None:
    fragma = bench.fragma
    kernel = fragma.kernel(COPY)
    fragma.call("kernel_set_output_type", kernel, None, fragma.lib.FRAGMA_U8)
    races = [race_resident(bench, kernel, given, wanted) for given, wanted in SIZES]
    fragma.lib.fragma_kernel_destroy(kernel)
    print("With the data on the device, beside a pass that copies the input.\n")
    print_table(["Size", "Resize", "Copy", "Fraction of the copy's speed"], [
        [f"{name_of(given)} to {name_of(wanted)}", milliseconds(times["resize"]),
         milliseconds(times["copy"]), f"{times['copy'] / times['resize']:.2f}"]
        for (given, wanted), times in zip(SIZES, races)])


def compare_caches(bench: Bench) -> None:
    given, wanted = SIZES[1]
    frame = noise(given)
    widths = iter(range(1001, 2000, 37))
    times = bench.race({
        "Shaders cached": stream(bench, frame, 1, wanted),
        "Shaders cached, a size never seen": lambda: bench.command(
            bench.program, "resize", bench.folder / f"{name_of(given)}-1.raw", "--raw",
            f"{name_of(given)}:rgba", "--size", f"{next(widths)}x", "-o", "-")(),
        "Cold shader cache": stream(bench, frame, 1, wanted, MESA_SHADER_CACHE_DISABLE="true",
                                    __GL_SHADER_DISK_CACHE="0")}, rounds=3)
    print_table([f"Whole process, one {name_of(given)} frame", "Time"],
                [[name, milliseconds(time)] for name, time in times.items()])


def run(bench: Bench) -> None:
    compare_peers(bench)
    compare_layouts(bench)
    compare_resident(bench)
    compare_caches(bench)
