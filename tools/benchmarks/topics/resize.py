"""Resize: Lanczos3, host memory to host memory."""

import statistics
from contextlib import ExitStack
from typing import Any, Optional, Sequence

import numpy

from benchmarks import pictures
from benchmarks.bench import Bench, Work, milliseconds, print_table, speedup, times_text
from benchmarks.library import Pixels
from benchmarks.pictures import Size
from benchmarks.resizers import native_resizer, pillow_resizer

SHRINKING = [((3840, 2160), (1920, 1080)), ((1920, 1080), (1280, 720))]
ENLARGING = [((1280, 720), (1920, 1080)), ((1280, 720), (1920, 180))]
SIZES = SHRINKING + ENLARGING
PEERS = ["libvips", "libplacebo", "Pillow", "zimg"]
WAYS = {"fragma": "fragma", "alpha": "with straight alpha", "stream": "per `--raw rgba` frame"}
# Bicubic in the place of Lanczos3 gives less, and so does a shift by a tenth of a pixel.
LEAST_DECIBELS = 50
LEAST_DECIBELS_AS_LIBVIPS = 45  # It also rounds to 8 bits between its steps.
MOST_LEVELS = 0.6
MARGIN = 8  # Libraries treat edges differently.
COLD_MILLISECONDS = 3 * 288  # Three times what release 0.1 took, on the machine of the docs.
# Each plane's channels, type and subsampling.
LAYOUTS = {"RGBA8": [(4, "u1", 1)], "RGB": [(3, "u1", 1)], "grey": [(1, "u1", 1)],
           "yuv420p": [(1, "u1", 1), (1, "u1", 2), (1, "u1", 2)],
           "f32": [(1, "f4", 1)], "RGBA f32": [(4, "f4", 1)]}
FRAMES = 16
COPY = "uniform sampler2D a; out vec4 result; void main() { result = fg_at(a, fg_pos()); }"


def name_of(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def noise(size: Size, channels: int = 4, kind: str = "u1") -> Pixels:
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


def stream_result(bench: Bench, given: Size, wanted: Size) -> Pixels:
    path = bench.folder / "result.raw"
    bench.command(bench.program, "resize", bench.folder / f"{name_of(given)}-1.raw", "--raw",
                  f"{name_of(given)}:rgba", "--size", name_of(wanted), "-o", path)()
    return numpy.fromfile(path, "u1").reshape(wanted[1], wanted[0], 4)


def check_results(source: Pixels, size: Size, results: dict[str, Pixels]) -> dict[str, str]:
    """Each contestant's PSNR against the reference. fragma must be within rounding everywhere."""
    plain, with_alpha = pictures.resized(source, size), pictures.resized_with_alpha(source, size)
    cells = {}
    for name, result in results.items():
        wanted = with_alpha if name in ("alpha", "stream") else plain
        errors = pictures.errors(result, wanted, 0 if name in WAYS else MARGIN)
        quality, least = pictures.decibels(errors), LEAST_DECIBELS
        cells[name] = f"{quality:.1f} dB"
        if name == "libvips" and size[0] > source.shape[1]:
            quality = pictures.decibels(pictures.errors(result, as_libvips(source, size), MARGIN))
            cells[name] += f"; {quality:.1f} dB as bicubic"
            least = LEAST_DECIBELS_AS_LIBVIPS
        if not quality >= least or (name in WAYS and errors.max() > MOST_LEVELS):
            raise RuntimeError(f"{name} gave another picture than the reference: {cells[name]}, "
                               f"and up to {errors.max():.1f} levels off")
    return cells


def as_libvips(source: Pixels, size: Size) -> Pixels:
    """Asked for Lanczos3, it enlarges an axis with bicubic, and places the pixels differently."""
    height, width, _ = source.shape
    if size[1] < height:
        source, height = pictures.resized(source, (width, size[1])), size[1]
    shifts = [-0.5 * have / wanted for have, wanted in zip((width, height), size)]
    return pictures.resized(source, size, pictures.bicubic, (shifts[0], shifts[1]))


def race_size(bench: Bench, source: Pixels, size: Size) -> tuple[dict[str, float], dict[str, str]]:
    results = {name: numpy.zeros((size[1], size[0], 4), "u1")
               for name in ["fragma", "alpha", *PEERS]}
    images: list[Any] = []
    with ExitStack() as stack:
        times = bench.race({
            "fragma": ours(bench, stack, source, results["fragma"]),
            "alpha": ours(bench, stack, source, results["alpha"],
                          alpha=bench.fragma.lib.FRAGMA_ALPHA_STRAIGHT),
            "libvips": native_resizer(bench, "vips", source, results["libvips"]),
            "libplacebo": native_resizer(bench, "placebo", source, results["libplacebo"]),
            "Pillow": pillow_resizer(source, size, images),
            "zimg": native_resizer(bench, "zimg", source, results["zimg"])})
    if images:
        results["Pillow"] = numpy.asarray(images[0])
    # The first frames also pay for the memory of the queues.
    whole = bench.race({count: stream(bench, source, frames, size) for count, frames
                        in {"one": 1, "few": 4, "more": 4 + FRAMES}.items()}, rounds=3)
    times["stream"] = max(whole["more"] - whole["few"], 1e-6) / FRAMES
    results["stream"] = stream_result(bench, (source.shape[1], source.shape[0]), size)
    return times, check_results(source, size, {name: results[name] for name in times})


def mean_of(races: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: statistics.geometric_mean(times[name] for times in races) for name in races[0]}


def set_targets(bench: Bench, rows: dict[str, dict[str, float]], mean: dict[str, float]) -> None:
    for size in list(rows)[:len(SHRINKING)]:
        bench.target(f"Resize RGBA8, {size}, speed against libvips", speedup(rows[size], "libvips"),
                     at_least=1.5)
    goals = {"fragma": {"libvips": 1, "libplacebo": 1.5, "Pillow": 1, "zimg": 0.45},
             "alpha": {"libvips": 1.0}, "stream": {"libvips": 2, "libplacebo": 1.5, "Pillow": 1}}
    for way, peers in goals.items():
        for peer, goal in peers.items():
            what = "" if way == "fragma" else f" {WAYS[way]},"
            bench.target(f"Resize RGBA8, mean of four sizes,{what} speed against {peer}",
                         speedup(mean, peer, way), at_least=goal)


def compare_peers(bench: Bench) -> None:
    title, photo = pictures.load_photo(bench)
    rows, qualities = {}, {}
    for given, wanted in SIZES:
        size = f"{name_of(given)} to {name_of(wanted)}"
        rows[size], qualities[size] = race_size(bench, pictures.tiled(photo, given), wanted)
    races, heads = list(rows.values()), [*WAYS.values(), *PEERS]
    means = {"Shrinking": mean_of(races[:len(SHRINKING)]),
             "Enlarging, across at least": mean_of(races[len(SHRINKING):]),
             "All four": mean_of(races)}
    print(f"RGBA8, tiled from {title}. The peers filter four plain channels, and zimg has them as "
          "planes, on one thread.\n")
    print_table(["Size", *heads], [
        [size, *(milliseconds(times.get(name)) for name in [*WAYS, *PEERS])]
        for size, times in {**rows, "Geometric mean": means["All four"]}.items()])
    print_table(["fragma's speed, geometric mean", *PEERS], [
        [what, *(times_text(speedup(mean, peer)) for peer in PEERS)]
        for what, mean in means.items()])
    print_table(["PSNR against exact Lanczos3", *heads], [
        [size, *(cells.get(name, "-") for name in [*WAYS, *PEERS])]
        for size, cells in qualities.items()])
    set_targets(bench, rows, means["All four"])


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
    bench.target("One 1080p resize with a cold shader cache", 1e3 * times["Cold shader cache"],
                 at_most=COLD_MILLISECONDS, unit=" ms")


def run(bench: Bench) -> None:
    compare_peers(bench)
    compare_layouts(bench)
    compare_resident(bench)
    compare_caches(bench)
