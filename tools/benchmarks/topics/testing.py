"""fragma test: 200 assertions in 20 files, with a cold shader cache."""

import json
import subprocess
from pathlib import Path

from benchmarks.bench import Bench, milliseconds, print_table

FILES, TESTS = 20, 5  # Each test has two assertions.

SHARED = """#include <fragma/color.glsl>
mat3 turn(float angle)
{
    float c = cos(angle), s = sin(angle);
    return mat3(c, s, 0, -s, c, 0, 0, 0, 1);
}
uint mixed(uint x) { x = (x ^ x >> 16) * 0x7feb352du; return x ^ x >> 15; }
float series(int n) { float sum = 0.0; for (int i = 1; i <= n; i++) sum += float(i); return sum; }
"""


def mixed(x: int) -> int:
    x = (x ^ x >> 16) * 0x7feb352d & 0xffffffff
    return x ^ x >> 15


def write_suite(folder: Path) -> None:
    """No two files are alike, and fg_opaque keeps the compiler from working out the answers."""
    folder.mkdir()
    (folder / "shared.glsl").write_text(SHARED)
    for n in range(1, FILES + 1):
        x = f"fg_opaque({n / 32})"
        assertions = [
            f"fg_expect_near(fg_linear_to_srgb(fg_srgb_to_linear(vec3({x}))), {n / 32}, 1e-5)",
            f"fg_expect(fg_srgb_to_linear({x}) < {n / 32})",
            f"fg_expect_near(turn({x}) * turn(-{x}), mat3(1.0), 1e-3)",
            f"fg_expect_near(length(turn({x}) * vec3(3, 4, 0)), 5.0, 1e-3)",
            f"fg_expect(mixed(fg_opaque({n}u)) == {mixed(n)}u)",
            f"fg_expect(mixed(fg_opaque({n}u)) != mixed({n + 1}u))",
            f"fg_expect(series(fg_opaque({n})), {n * (n + 1) / 2})",
            f"fg_expect(fg_wrap(fg_opaque(ivec2(-1, {n})), ivec2(7)), ivec2(6, {n % 7}))",
            f"fg_expect_near(exp(log(vec4({x}))), vec4({n / 32}), 1e-5)",
            f"fg_expect(lessThan(vec2({x}), vec2(1.0)))"]
        (folder / f"{n}.test.glsl").write_text('#include "shared.glsl"\n' + "".join(
            f"void test_{i}() {{ {assertions[2 * i]}; {assertions[2 * i + 1]}; }}\n"
            for i in range(TESTS)))


def run(bench: Bench) -> None:
    folder = bench.folder / "shader-tests"
    write_suite(folder)
    lines = subprocess.check_output([bench.program, "test", folder, "--json"]).splitlines()
    count = sum(json.loads(line)["expectations"] for line in lines)
    times = bench.race({
        "Cold": bench.command(bench.program, "test", folder, MESA_SHADER_CACHE_DISABLE="true"),
        "Warm": bench.command(bench.program, "test", folder)}, rounds=2)
    print_table(["Shader cache", f"{count} assertions in {FILES} files"],
                [[cache, milliseconds(time)] for cache, time in times.items()])
    bench.target(f"{count} assertions in {FILES} files, cold", times["Cold"], at_most=5, unit=" s")
