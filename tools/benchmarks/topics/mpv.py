"""mpv user shaders: doubling a frame, host memory to host memory.

FRAGMA_MPV_SHADERS names a folder that holds the published shaders, at any depth.
"""

import ctypes
import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Optional

import numpy

from benchmarks.bench import Bench, Work, milliseconds, print_table, speedup, times_text
from benchmarks.library import Pixels
from benchmarks.resizers import native_resizer

WIDTH, HEIGHT = 640, 360
ANIME4K = "Anime4K_Upscale_CNN_x2_M.glsl"
# Those that hook LUMA get one plane, so that both libraries work on the same values.
CHANNELS = {ANIME4K: 3, "FSRCNNX_x2_8-0-4-1.glsl": 1, "ravu-lite-r3.hook": 1}


def find(name: str) -> Optional[Path]:
    """The plain variant: on llvmpipe, libplacebo gathers the wrong pixels for RAVU's other one."""
    folder = os.environ.get("FRAGMA_MPV_SHADERS")
    found = Path(folder).rglob(name) if folder else []
    return next((path for path in sorted(found)
                 if not re.search("//!COMPUTE|textureGather", path.read_text())), None)


def drawing(channels: int) -> Pixels:
    """Discs with smooth edges over a gradient, which give the scalers edges at every angle."""
    random = numpy.random.default_rng(1)
    y, x = numpy.mgrid[:HEIGHT, :WIDTH]
    values = numpy.dstack([x * 255.0 / WIDTH] * channels)
    for _ in range(80):
        distance = numpy.hypot(x - random.uniform(0, WIDTH), y - random.uniform(0, HEIGHT))
        cover = numpy.clip(random.uniform(2, 50) - distance, 0, 1)[..., None]
        values += cover * (random.uniform(0, 255, channels) - values)
    return values.round().astype("u1")


def ours(bench: Bench, stack: ExitStack, path: Path, source: Pixels, target: Pixels) -> Work:
    fragma = bench.fragma
    name = fragma.ffi.new("char[]", bytes(path))
    shaders = fragma.ffi.new("fragma_mpv_shader[]", [{"path": name}, {}])
    mpv = fragma.create("mpv_create", fragma.desc("mpv", shaders=shaders))
    stack.callback(fragma.lib.fragma_mpv_destroy, mpv)
    arrays = fragma.borrow(source), fragma.borrow(target)
    stack.callback(fragma.destroy, *arrays)
    desc = fragma.desc("resize", into=arrays[1])
    return lambda: fragma.call("mpv_resize", mpv, arrays[0], desc, None, None)


def theirs(bench: Bench, stack: ExitStack, path: Path, source: Pixels,
           target: Pixels) -> Optional[Work]:
    work = native_resizer(bench, "placebo", source, target)
    module = bench.native("placebo")
    if work and module:
        # libplacebo 4.208 drops the result of a pass that says SAVE MAIN, which is the default.
        text = path.read_text().replace("//!SAVE MAIN\n", "").encode()
        if not module.peer_use_shader(text, ctypes.c_size_t(len(text))):
            raise RuntimeError(f"libplacebo cannot read {path}")
        stack.callback(module.peer_use_shader, None, ctypes.c_size_t(0))
    return work


def compare(bench: Bench, path: Path, channels: int) -> tuple[dict[str, float], Optional[float]]:
    """The times, and how well the colour channels agree, in decibels."""
    source = drawing(channels)
    result = numpy.zeros((2 * HEIGHT, 2 * WIDTH, channels), "u1")
    # libplacebo cannot render to three channels, and ignores a fourth.
    wide_source, wide_result = (numpy.pad(pixels, [(0, 0), (0, 0), (0, channels // 3)])
                                for pixels in (source, result))
    with ExitStack() as stack:
        times = bench.race({"fragma": ours(bench, stack, path, source, result),
                            "libplacebo": theirs(bench, stack, path, wide_source, wide_result)})
    error = numpy.mean((result.astype(float) - wide_result[..., :channels]) ** 2)
    agreement = float(10 * numpy.log10(255 ** 2 / max(float(error), 1e-9)))
    return times, agreement if "libplacebo" in times else None


def run(bench: Bench) -> None:
    rows = []
    for name, channels in CHANNELS.items():
        path = find(name)
        times, agreement = compare(bench, path, channels) if path else ({}, None)
        ratio = speedup(times, "libplacebo")
        rows.append([name, *(milliseconds(times.get(who)) for who in ("fragma", "libplacebo")),
                     times_text(ratio), "-" if agreement is None else f"{agreement:.1f} dB"])
        bench.target(f"{name} agrees with libplacebo", agreement, at_least=45, unit=" dB")
        if name == ANIME4K:
            bench.target(f"{name}, speed against libplacebo", ratio, at_least=1)
    print(f"{WIDTH}x{HEIGHT} to twice that, in 8 bits. The shaders are not part of fragma: "
          "FRAGMA_MPV_SHADERS names a folder that holds them.\n")
    print_table(["Shader", "fragma", "libplacebo", "Speed", "Agreement"], rows)
