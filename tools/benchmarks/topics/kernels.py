"""A user's kernel against the same shader in a bare GL loop, on RGBA32F textures."""

import ctypes

import numpy

from benchmarks.bare import bare_context
from benchmarks.bench import Bench, Duel, milliseconds, print_table, times_text

HEAD = """#version 330
uniform sampler2D state;
out vec4 next;
vec4 at(int x, int y) {
    ivec2 p = ivec2(gl_FragCoord.xy) + ivec2(x, y);
    return texelFetch(state, clamp(p, ivec2(0), textureSize(state, 0) - 1), 0);
}
"""
SHADERS = {
    "Diffusion": HEAD + """void main() {
        next = 0.2 * (at(0, 0) + at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1)); }""",
    "5x5 blur in counted loops": HEAD + """void main() { next = vec4(0);
        for (int y = -2; y <= 2; y++) for (int x = -2; x <= 2; x++) next += at(x, y) / 25.0; }""",
    # A loop of unknown length brings in the guard against the loop cap, and probes for its cost.
    "Blur of a uniform length": HEAD + """uniform int taps = 9;
    void main() { next = vec4(0); for (int i = 0; i < taps; i++) next += at(i - 4, 0) / 9.0; }""",
}
CASES = [(2048, 4, 1.05), (64, 1000, 1.25)]  # Side, steps and target.


def duel(bench: Bench, bare: ctypes.CDLL, source: str, side: int, steps: int) -> Duel:
    fragma = bench.fragma
    values = numpy.random.default_rng(1).random((side, side, 4), dtype=numpy.float32)
    kernel, start = fragma.kernel(source), fragma.copy(values)
    theirs, got = numpy.empty_like(values), numpy.empty_like(values)
    if not (bare.bare_prepare(source.encode(), side, ctypes.c_void_p(values.ctypes.data))
            and bare.bare_run(steps)
            and bare.bare_read(side, ctypes.c_void_p(theirs.ctypes.data))):
        raise RuntimeError("the bare loop met a GL error")
    result = fragma.iterate(kernel, start, steps)
    fragma.call("array_read", result, None, fragma.ffi.from_buffer(got))
    numpy.testing.assert_allclose(got, theirs, atol=1e-4)
    times = bench.duel(lambda: fragma.destroy(fragma.iterate(kernel, start, steps)),
                       lambda: bare.bare_run(steps))
    fragma.destroy(start, result)
    fragma.lib.fragma_kernel_destroy(kernel)
    return times


def long_vector(bench: Bench) -> None:
    fragma, count = bench.fragma, 100_000_000
    values = numpy.arange(count, dtype=numpy.uint32).reshape(1, count)
    kernel = fragma.kernel("uniform usampler2D state; out uint next;\n"
                           "#pragma fragma reach(state, 1)\n"
                           "void main() { ivec2 p = fg_pos();\n"
                           "    next = fg_at(state, p - ivec2(1, 0)).x + uint(p.x); }")
    start, got = fragma.borrow(values), numpy.empty_like(values)

    def ours() -> None:
        result = fragma.iterate(kernel, start, 1)
        fragma.call("array_read", result, None, fragma.ffi.from_buffer(got))
        fragma.destroy(result)

    seconds = bench.race({"fragma": ours}, rounds=1)["fragma"]
    if not numpy.array_equal(got[0, 1:], 2 * values[0, 1:] - 1):
        raise RuntimeError("the long vector came out wrong")
    print(f"A vector of {count:,} u32 through a kernel, host to host: {milliseconds(seconds)}.\n")
    fragma.destroy(start)
    fragma.lib.fragma_context_trim(fragma.context)


def run(bench: Bench) -> None:
    rows = []
    with bare_context(bench) as bare:
        for side, steps, target in CASES:
            for name, source in SHADERS.items():
                times = duel(bench, bare, source, side, steps) if bare else None
                if times:
                    rows.append([name, f"{side}x{side}", steps, milliseconds(times.first),
                                 milliseconds(times.second), times_text(times.ratio)])
                bench.target(f"{name} at {side}x{side}, time over a bare GL loop's",
                             times.ratio if times else None, at_most=target)
    print_table(["Shader", "Size", "Steps", "fragma, median", "Bare GL, median", "Ratio"], rows)
    long_vector(bench)
