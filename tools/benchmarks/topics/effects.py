"""An ISF filter over a 720p stream: its cost beside the same maths as a kernel, and its memory."""

import subprocess

import numpy

from benchmarks.bench import Bench, milliseconds, print_table, times_text
from benchmarks.topics.streams import megabytes

HEADER = b"YUV4MPEG2 W1280 H720 F30:1 Ip A1:1 C420mpeg2\n"
FRAME = b"FRAME\n" + numpy.random.default_rng(1).bytes(1280 * 720 * 3 // 2)
FRAMES = 30
ISF = """/*{"ISFVSN": "2", "INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
                                      {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.5}]}*/
#define HERE IMG_THIS_PIXEL(inputImage)
#define AT(x, y) IMG_PIXEL(inputImage, gl_FragCoord.xy + vec2(x, y))
void main() { gl_FragColor = %s; }"""
KERNEL = """uniform sampler2D source;
uniform float amount = 0.5;
#pragma fragma filter(source, linear)
#define HERE fg_at(source, fg_pos())
#define AT(x, y) texture(source, (gl_FragCoord.xy + vec2(x, y)) / vec2(fg_size()))
out vec4 color;
void main() { color = %s; }"""
FILTERS = {
    "Saturation": "mix(HERE, vec4(vec3(dot(HERE.rgb, vec3(0.2126, 0.7152, 0.0722))), 1.0), amount)",
    "Sharpening": "HERE + amount * (4.0 * HERE - AT(-1, 0) - AT(1, 0) - AT(0, -1) - AT(0, 1))"}


def memory_after(bench: Bench, counts: tuple[int, int]) -> list[float]:
    memory = []
    words = [bench.program, "run", bench.folder / "filter.fs", "-i", "-", "-o", "-"]
    with subprocess.Popen([str(word) for word in words], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(HEADER)
        for count in range(1, counts[-1] + 1):
            process.stdin.write(FRAME)
            process.stdin.flush()
            if count == 1:
                process.stdout.readline()
            process.stdout.read(len(FRAME))
            if count in counts:
                memory.append(megabytes(process.pid)[0])
    return memory


def run(bench: Bench) -> None:
    clip, isf, kernel = (bench.folder / name for name in ("in.y4m", "filter.fs", "filter.glsl"))
    clip.write_bytes(HEADER + FRAME * FRAMES)
    rows = []
    for name, maths in FILTERS.items():
        isf.write_text(ISF % maths)
        kernel.write_text(KERNEL % maths)
        words = "-i", clip, "-o", "-", "--quiet"
        times = bench.race({
            "isf": bench.command(bench.program, "run", isf, *words),
            "kernel": bench.command(bench.program, "run", kernel, "--color", "rgb", *words)})
        ratio = times["isf"] / times["kernel"]
        rows.append([name, *(milliseconds(time / FRAMES) for time in times.values()),
                     times_text(ratio)])
        bench.target(f"{name} of 720p as ISF, over a plain kernel", ratio, at_most=1.3)
    print_table(["A frame of 1280x720 Y4M", "ISF", "Kernel with --color rgb", "Ratio"], rows)
    early, late = memory_after(bench, (20, 200))
    print_table(["ISF through a pipe", "Resident memory"],
                [["After 20 frames", f"{early:.1f} MB"], ["After 200 frames", f"{late:.1f} MB"]])
    bench.target("Resident memory of ISF after 200 frames, over that after 20", late / early,
                 at_most=1.01)
