"""A user's kernel against the same shader in a bare GL loop, and an expression against NumPy."""

import ctypes
import functools
from typing import Any, Optional

import numpy

from benchmarks.bare import bare_context
from benchmarks.bench import Bench, Duel, milliseconds, print_table, speedup, times_text
from benchmarks.library import Pixels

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
FIVE_POINTS = """uniform float rate = 0.2; out float next;
void main() { next = at(0, 0) + rate * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)
                                        - 4.0 * at(0, 0)); }"""
STENCIL = """#version 330
uniform sampler2D state;
float at(int x, int y) {
    ivec2 p = ivec2(gl_FragCoord.xy) + ivec2(x, y);
    return texelFetch(state, clamp(p, ivec2(0), textureSize(state, 0) - 1), 0).x;
}
""" + FIVE_POINTS
STENCIL_WITH_PRELUDE = """uniform sampler2D state;
float at(int x, int y) { return fg_at(state, fg_pos() + ivec2(x, y)).x; }
""" + FIVE_POINTS
STENCIL_SIDE, STENCIL_STEPS = 2048, 100


def check_against_bare(bench: Bench, bare: ctypes.CDLL, source: str, values: Pixels, steps: int,
                       results: list[Any]) -> None:
    """Leaves the bare loop prepared, and destroys fragma's results."""
    fragma, (side, _, channels) = bench.fragma, values.shape
    theirs, got = numpy.empty_like(values), numpy.empty_like(values)
    if not (bare.bare_prepare(source.encode(), side, channels, ctypes.c_void_p(values.ctypes.data))
            and bare.bare_run(steps)
            and bare.bare_read(side, ctypes.c_void_p(theirs.ctypes.data))):
        raise RuntimeError("the bare loop met a GL error")
    for result in results:
        fragma.call("array_read", result, None, fragma.ffi.from_buffer(got))
        numpy.testing.assert_allclose(got, theirs, atol=1e-4)
    fragma.destroy(*results)


def duel(bench: Bench, bare: ctypes.CDLL, source: str, side: int, steps: int) -> Duel:
    fragma = bench.fragma
    values = numpy.random.default_rng(1).random((side, side, 4), dtype=numpy.float32)
    kernel, start = fragma.kernel(source), fragma.copy(values)
    check_against_bare(bench, bare, source, values, steps, [fragma.iterate(kernel, start, steps)])
    times = bench.duel(lambda: fragma.destroy(fragma.iterate(kernel, start, steps)),
                       lambda: bare.bare_run(steps))
    fragma.destroy(start)
    fragma.lib.fragma_kernel_destroy(kernel)
    return times


def stencil(bench: Bench, bare: Optional[ctypes.CDLL]) -> None:
    fragma, steps = bench.fragma, STENCIL_STEPS
    values = numpy.random.default_rng(1).random((STENCIL_SIDE, STENCIL_SIDE, 1), numpy.float32)
    same, own = fragma.kernel(STENCIL), fragma.kernel(STENCIL_WITH_PRELUDE)
    start = fragma.copy(values)
    if bare:
        check_against_bare(bench, bare, STENCIL, values, steps,
                           [fragma.iterate(kernel, start, steps) for kernel in (same, own)])
    times = bench.race({
        "fragma": lambda: fragma.destroy(fragma.iterate(same, start, steps)),
        "fg_at": lambda: fragma.destroy(fragma.iterate(own, start, steps)),
        "bare": functools.partial(bare.bare_run, steps) if bare else None}, rounds=2)
    print_table([f"A five-point stencil on one channel, {steps} steps at {STENCIL_SIDE} squared",
                 "fragma", "Bare GL", "Times as fast"],
                [[title, milliseconds(times[name]), milliseconds(times.get("bare")),
                  times_text(speedup(times, "bare", name))]
                 for name, title in (("fragma", "The same shader"), ("fg_at", "With `fg_at`"))])
    bench.target("A five-point stencil against the same shader in a bare GL loop",
                 speedup(times, "bare"), at_least=2 if fragma.is_software else 0.95)
    fragma.destroy(start)
    fragma.lib.fragma_kernel_destroy(same)
    fragma.lib.fragma_kernel_destroy(own)


def expression(bench: Bench) -> None:
    """Both read host memory and give a new array in host memory."""
    fragma = bench.fragma
    a, b = numpy.random.default_rng(1).random((2, 4096, 4096), numpy.float32)
    texts = [fragma.ffi.new("char[]", text) for text in (b"a", b"b", b"2.0*a + 3.0*b")]
    arrays = [fragma.borrow(a), fragma.borrow(b)]
    inputs = fragma.ffi.new("fragma_input[3]", list(zip(texts, arrays)))
    kernel = fragma.create("kernel_create_from_expression", fragma.context,
                           fragma.desc("kernel_expression", expression=texts[2], inputs=inputs))

    def ours() -> Pixels:
        result: Pixels = numpy.empty_like(a)
        into = fragma.borrow(result)
        fragma.call("run", kernel, fragma.desc("run", inputs=inputs, into=into), None)
        fragma.destroy(into)
        return result

    if not numpy.allclose(ours(), 2 * a + 3 * b, rtol=1e-6):
        raise RuntimeError("the expression came out wrong")
    times = bench.race({"fragma": ours, "NumPy": lambda: 2 * a + 3 * b})
    print(f"The kernel of `run -e '2.0*a + 3.0*b'` on 16M floats, host to host: "
          f"{milliseconds(times['fragma'])}, against NumPy's {milliseconds(times['NumPy'])}.\n")
    if fragma.is_software:
        bench.target("The kernel 2.0*a + 3.0*b against NumPy", speedup(times, "NumPy"), at_least=1)
    fragma.destroy(*arrays)
    fragma.lib.fragma_kernel_destroy(kernel)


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
        print_table(["Shader on RGBA32F", "Size", "Steps", "fragma, median", "Bare GL, median",
                     "Ratio"], rows)
        stencil(bench, bare)
    expression(bench)
    long_vector(bench)
