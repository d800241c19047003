"""A shader's files are read once, so they may be named pipes."""
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

FOLD = ("float map(float value, ivec2 position) { return 2.0 * value; }\n"
        "float combine(float a, float b) { return a + b; }\n")
PASS = "//!HOOK MAIN\n//!BIND HOOKED\n{}vec4 hook() {{ return HOOKED_texOff(0) * {}; }}\n"


@pytest.fixture
def pipe(fragma):
    """Makes a named pipe that gives its text once. Later readers find it empty, and do not hang."""
    writers = []
    done = threading.Event()

    def write(name, text):
        while not done.wait(0.01):
            try:
                end = os.open(name, os.O_WRONLY | os.O_NONBLOCK)
            except OSError:
                continue
            os.write(end, text.encode())
            os.close(end)
            text = ""

    def make(name, text):
        os.mkfifo(name)
        writers.append(threading.Thread(target=write, args=(os.path.abspath(name), text)))
        writers[-1].start()
        return name

    yield make
    done.set()
    for writer in writers:
        writer.join()


def test_a_kernel_and_its_includes_may_be_pipes(fragma, pipe):
    os.mkdir("lib")
    pipe("more.glsl", "+ 2.0\n")
    shader = pipe("a.glsl", 'out float o; void main() { o = 3.0\n#include "more.glsl"\n'
                            '#include "lib/../more.glsl"\n; }')
    fragma("run", shader, "--size", "1x1", "-o", "o.npy")
    assert np.load("o.npy").item() == 7


def test_a_fold_of_several_levels_reads_its_files_once(fragma, pipe):
    np.save("a.npy", np.arange(2000, dtype="f4"))
    pipe("both.glsl", FOLD)
    fragma("reduce", "a.npy", "--shader", pipe("a.glsl", '#include "both.glsl"'), "-o", "o.npy")
    assert np.load("o.npy").item() == 1999 * 2000


def test_a_piped_fold_serves_a_batch(fragma, pipe):
    np.save("a.npy", np.float32([1, 2]))
    np.save("b.npy", np.float32([3, 4]))
    fragma("reduce", "a.npy", "b.npy", "--shader", pipe("a.glsl", FOLD), "-o", "{name}-sum.npy")
    assert [np.load(f"{name}-sum.npy").item() for name in "ab"] == [6, 14]


def test_mpv_passes_share_a_piped_include(fragma, pipe):
    Image.new("RGB", (2, 2), (200, 120, 40)).save("in.png")
    half = pipe("half.glsl", "const float gain = 0.5;\n")
    shader = pipe("a.glsl", 2 * PASS.format(f'#include "{half}"\n', "gain"))
    fragma("resize", "in.png", "--scale", 1, "--shader", shader, "-o", "o.png")
    assert Image.open("o.png").getpixel((0, 0)) == (50, 30, 10)


def test_tests_are_listed_and_run_from_one_reading(fragma, pipe):
    pipe("lib.glsl", "int six() { return 6; }\n")
    Path("a.test.glsl").write_text('#include "lib.glsl"\nvoid test_a() { fg_expect(six(), 7); }')
    assert b"got 6" in fragma("test", "a.test.glsl", status=1).stdout


def test_an_endless_file_is_refused(fragma):
    message = fragma.fails(2, "run", "/dev/zero", "--size", "1x1", "-o", "o.npy")
    assert "at most 64 MiB" in message
