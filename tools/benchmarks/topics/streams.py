"""Streams: memory over many frames, the delay of one, and Ctrl-C."""

import signal
import statistics
import subprocess
import time

import numpy

from benchmarks.bench import Bench, milliseconds, print_table
from benchmarks.process import Usage, measure

HEADER = b"YUV4MPEG2 W640 H360 F60:1 Ip A1:1 C420mpeg2\n"
FRAME = b"FRAME\n" + numpy.random.default_rng(1).bytes(640 * 360 * 3 // 2)
RESIZE = ["resize", "-", "--size", "480x270", "-o", "-"]
RESULT_BYTES = len(b"FRAME\n") + 480 * 270 * 3 // 2
SLOW = """uniform int count;
out float result;
void main() {
    result = float(fg_pos().x);
    for (int i = 0; i < count; i++)
        result = sin(result) + 1.0;
}"""


def pipe_frames(bench: Bench, count: int) -> Usage:
    header, frames = bench.folder / "header", bench.folder / "frames"
    header.write_bytes(HEADER)
    frames.write_bytes(FRAME * 20)
    with subprocess.Popen(["cat", header, *[frames] * (count // 20)],
                          stdout=subprocess.PIPE) as source:
        return measure(bench.program, *RESIZE, stdin=source.stdout)


def frame_delay(bench: Bench) -> float:
    """From the first byte of a frame to the last of its result, with no other frame in sight."""
    delays = []
    with subprocess.Popen([str(bench.program), *RESIZE], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(HEADER)
        for index in range(50):
            start = time.perf_counter()
            process.stdin.write(FRAME)
            process.stdin.flush()
            if index == 0:
                process.stdout.readline()
            process.stdout.read(RESULT_BYTES)
            delays.append(time.perf_counter() - start)
    return statistics.median(delays)


def interrupt_delay(bench: Bench) -> float:
    shader = bench.folder / "slow.glsl"
    shader.write_text(SLOW)
    words = [bench.program, "run", shader, "--size", "4096x4096", "--steps", "1000", "-u",
             "count=60000", "-o", bench.folder / "slow.npy"]
    with subprocess.Popen([str(word) for word in words]) as process:
        time.sleep(2)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() != 130:
            raise RuntimeError("the program was not interrupted")
        return time.perf_counter() - start


def run(bench: Bench) -> None:
    pipe_frames(bench, 20)
    usage = {count: pipe_frames(bench, count) for count in (20, 2000)}
    print_table(["640x360 to 480x270, Y4M 4:2:0 through a pipe", "Time", "Peak memory"], [
        [f"{count} frames", milliseconds(used.seconds), f"{used.megabytes:.1f} MB"]
        for count, used in usage.items()])
    stop = interrupt_delay(bench)
    print_table(["Delay", "Time"], [["A frame, in to out", milliseconds(frame_delay(bench))],
                                    ["Ctrl-C to exit", milliseconds(stop)]])
    # Mesa passes uniforms through buffers of 1 MiB, and begins its second within those frames.
    bench.target("Memory of 2,000 frames beyond that of 20",
                 usage[2000].megabytes - usage[20].megabytes, at_most=1.5, unit=" MB")
    bench.target("Ctrl-C to exit", stop, at_most=1, unit=" s")
