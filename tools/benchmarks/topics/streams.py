"""Streams: memory over many frames, the delay of one, and Ctrl-C."""

import signal
import statistics
import subprocess
import time
from pathlib import Path

import numpy

from benchmarks.bench import Bench, milliseconds, print_table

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


def megabytes(pid: int) -> tuple[float, float]:
    """A process's resident memory now, and its peak."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    now, peak = (int(status[name].split()[0]) * 1024 / 1e6 for name in ("VmRSS", "VmHWM"))
    return now, peak


def pipe_frames(bench: Bench) -> tuple[dict[int, tuple[float, float]], float]:
    """The memory after 20 and 2,000 frames, and the median delay of a frame that comes alone."""
    memory, delays = {}, []
    with subprocess.Popen([str(bench.program), *RESIZE], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(HEADER)
        for count in range(1, 2001):
            start = time.perf_counter()
            process.stdin.write(FRAME)
            process.stdin.flush()
            if count == 1:
                process.stdout.readline()
            process.stdout.read(RESULT_BYTES)
            delays.append(time.perf_counter() - start)
            if count in (20, 2000):
                memory[count] = megabytes(process.pid)
    return memory, statistics.median(delays)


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
    memory, delay = pipe_frames(bench)
    # The peak rises once, when Mesa replaces the buffer of 1 MiB that uniforms pass through.
    print_table(["640x360 to 480x270, Y4M 4:2:0 through a pipe", "Resident memory", "Its peak"], [
        [f"After {count} frames", f"{now:.1f} MB", f"{peak:.1f} MB"]
        for count, (now, peak) in memory.items()])
    stop = interrupt_delay(bench)
    print_table(["Delay", "Time"], [["A frame, in to out", milliseconds(delay)],
                                    ["Ctrl-C to exit", milliseconds(stop)]])
    bench.target("Resident memory after 2,000 frames, over that after 20",
                 memory[2000][0] / memory[20][0], at_most=1.01)
    bench.target("Ctrl-C to exit", stop, at_most=1, unit=" s")
