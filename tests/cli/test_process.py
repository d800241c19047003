"""The program as a process: signals, pipes, full disks, terminals and traces."""
import json
import os
import pty
import re
import resource
import select
import signal
import time
from pathlib import Path

import pytest

STREAM = "resize", "--raw", "512x512:gray", "--scale", "1", "--filter", "nearest"
FRAME = bytes(range(256)) * 1024

# Nothing but a signal ends this in the life of a test.
ENDLESS = """uniform int count;
out float result;
void main() {
    result = float(fg_pos().x);
    for (int i = 0; i < count; i++)
        result = sin(result) + 1.0;
}"""


def await_condition(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def interrupt(process, number, files):
    """Signals a process once it has begun its output, which then has to be gone."""
    with process:
        try:
            await_condition(lambda: len(os.listdir()) > len(files), process)
            time.sleep(0.3)
            process.send_signal(number)
            assert process.wait(20) == 130
        finally:
            process.kill()
    assert sorted(os.listdir()) == files


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_blocked_read_keeps_the_old_output(fragma, number):
    Path("out.raw").write_bytes(b"old")
    process = fragma.start(*STREAM, "-", "-o", "out.raw")
    process.stdin.write(FRAME + b"half a frame")
    process.stdin.flush()
    interrupt(process, number, ["out.raw"])
    assert Path("out.raw").read_bytes() == b"old"


def test_ctrl_c_inside_a_long_tile(fragma):
    Path("endless.glsl").write_text(ENDLESS)
    interrupt(fragma.start("run", "endless.glsl", "--size", "4096x4096", "-u", "count=60000",
                           "--tile-ms", "1e6", "--device", "software", "-o", "out.npy"),
              signal.SIGINT, ["endless.glsl"])


def test_a_closed_pipe_ends_the_program_while_its_input_stays_open(fragma):
    with fragma.start(*STREAM, "-", "-o", "-", bufsize=0) as process:
        process.stdout.close()
        with pytest.raises(BrokenPipeError):
            for _ in range(1000):
                process.stdin.write(FRAME)
        assert process.wait(60) == 2
        assert b"standard output" in process.stderr.read()


def test_output_that_cannot_be_written(fragma):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(FRAME) * 3 // 2,) * 2)

    Path("in.raw").write_bytes(FRAME * 2)
    Path("out.raw").write_bytes(b"old")
    assert "No space left" in fragma.fails(2, *STREAM, "in.raw", "-o", "/dev/full")
    assert "out.raw" in fragma.fails(2, *STREAM, "in.raw", "-o", "out.raw", preexec_fn=limit_files)
    assert sorted(os.listdir()) == ["in.raw", "out.raw"] and Path("out.raw").read_bytes() == b"old"
    with open("/dev/full", "wb") as full:
        assert "No space left" in fragma.fails(2, "devices", stdout=full)


def test_progress_shows_on_a_terminal_and_is_wiped(fragma):
    Path("in.raw").write_bytes(FRAME * 100)
    screen, terminal = pty.openpty()
    shown = b""
    with fragma.start(*STREAM, "in.raw", "-o", "-", stderr=terminal,
                      env={"TERM": "xterm"}) as process:
        # Taking frames slowly keeps the program at work until it has drawn a bar.
        while b"left" not in shown:
            assert process.stdout.read(len(FRAME))
            if select.select([screen], [], [], 0.05)[0]:
                shown += os.read(screen, 4096)
        process.stdout.read()
        assert process.wait() == 0
    while select.select([screen], [], [], 0)[0]:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert re.search(rb"\r\[#*-+\] +\d+%  \d+/100 frames  \d+:\d\d left", shown)
    assert shown.endswith(b"\r\x1b[K") and b"\n" not in shown


def test_a_batch_of_cheap_steps_is_one_tile(fragma):
    Path("a.glsl").write_text("uniform sampler2D a; out float o;\n"
                              "void main() { o = fg_at(a, fg_pos()).x + 1.0; }")
    fragma("run", "a.glsl", "--size", "2x2", "--feedback", "a", "--steps", 200, "--tile-ms", 1e6,
           "-o", "out.npy", "--profile", "trace.json")
    trace = json.loads(Path("trace.json").read_text())
    assert sum(event.get("cat") == "tile" for event in trace["traceEvents"]) == trace["tiles"] < 50


def test_profile(fragma):
    fragma("resize", "-", "--raw", "512x512:gray", "--scale", "0.5", "-o", "out.raw",
           "--profile", "trace.json", "--pass-style", "fragment", input=FRAME * 2)
    trace = json.loads(Path("trace.json").read_text())
    tiles = [event for event in trace["traceEvents"] if event.get("cat") == "tile"]
    assert len(tiles) == trace["tiles"] >= 2
    assert all(tile["ph"] == "X" and tile["ts"] >= 0 and tile["dur"] >= 0 for tile in tiles)
    assert 0 < trace["longest_tile_ms"] <= max(tile["dur"] for tile in tiles) / 1000 + 0.01
    assert trace["peak_device_bytes"] > 0
    fragma.fails(2, "resize", "in.png", "-o", "out.png", "--profile", "trace.json")
    assert json.loads(Path("trace.json").read_text())["tiles"] == 0
