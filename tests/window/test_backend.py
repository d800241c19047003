"""--api and --backend, and falling back to GLFW."""
import re
from pathlib import Path

import numpy as np
import pytest

NO_EGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"}


def resized(fragma, *options, **keywords):
    np.save("in.npy", np.float32([0, 100]))
    result = fragma("resize", "in.npy", "--size", "4x1", "--filter", "bilinear", "-o", "out.npy",
                    *options, **keywords)
    assert result.stderr == ""
    return np.load("out.npy").tolist()


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_glfw_computes_without_egl(fragma, api):
    options = "--backend", "glfw", "--api", api
    assert resized(fragma, *options, env=NO_EGL) == [0, 25, 75, 100]
    device, = fragma.json("devices", *options, env=NO_EGL)
    assert ("OpenGL ES" in device["gl_version"]) == (api == "gles")


def test_a_hidden_window_stands_in_for_missing_egl(fragma):
    assert resized(fragma, env=NO_EGL) == [0, 25, 75, 100]
    assert "EGL" in fragma.fails(3, "devices", "--backend", "egl", env=NO_EGL)


def test_with_neither_the_message_says_what_to_install(fragma):
    assert "libegl-mesa0" in fragma.fails(3, "devices", env={**NO_EGL, "DISPLAY": None})
    assert "DISPLAY" in fragma.fails(3, "devices", "--backend", "glfw", env={"DISPLAY": None})


def test_a_named_device_is_not_swapped_for_the_window(fragma):
    name = fragma.json("devices", "--backend", "glfw")[0]["name"]
    assert fragma.json("devices", "--backend", "glfw", "--device", name[:6].upper())
    for backend in ([], ["--backend", "glfw"]):
        assert "voodoo" in fragma.fails(3, "devices", "--device", "voodoo", *backend)


def y4m(random):
    planes = random.integers(16, 236, 8 * 6 * 3 // 2, dtype=np.uint8)
    return b"YUV4MPEG2 W8 H6 F25:1 C420jpeg\nFRAME\n" + planes.tobytes()


def outcome(fragma, line, *options):
    """The numbers that a command prints or writes."""
    printed = fragma(*line.split(), *options).stdout
    if "out.npy" in line:
        return np.load("out.npy")
    if "-o -" in line:
        return np.frombuffer(printed, np.uint8).astype(int)
    return np.float64(re.findall(rb"(?<![\w.])-?\d[\d.e+-]*", printed))


COMMANDS = [
    "resize a.npy --size 5x3 -o out.npy",
    "convert a.npy --type f16 -o out.npy",
    "convert clip.y4m --type f32 -o out.npy",
    "reduce a.npy --op sum,max --json",
    "dot a.npy b.npy --json",
    "histogram a.npy --range 0:1 --json",
    "scan a.npy -o out.npy",
    "window a.npy --op max --size 3x1 -o out.npy",
    "compare a.npy b.npy --tolerance 1 --json",
    "run -e a*b -i a=a.npy -i b=b.npy -o out.npy",
    "run -e v.gbr -i v=planes.raw --raw 4x2:gbrp -o -",
]


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: "-".join(line.split()[:2]))
def test_each_command_agrees_on_gles_in_a_window(fragma, line):
    random = np.random.default_rng(1)
    for name in "ab":
        np.save(name, random.random((8, 9), np.float32))
    Path("clip.y4m").write_bytes(y4m(random))
    Path("planes.raw").write_bytes(random.bytes(4 * 2 * 3))
    wanted = outcome(fragma, line, "--backend", "egl", "--api", "gl")
    assert wanted.size
    got = outcome(fragma, line, "--backend", "glfw", "--api", "gles")
    np.testing.assert_allclose(got, wanted, rtol=1e-5, atol=1e-6)


def test_a_failing_test_is_reported_on_gles_in_a_window(fragma):
    np.save("zeros.npy", np.zeros((2, 3), np.float32))
    Path("a.test.run").write_text("run -e 1.0 --size 3x2 -o zeros.npy")
    fragma("test", "--backend", "glfw", "--api", "gles", "--html", "page.html", status=1)
    assert Path("page.html").read_text().count("data:image/png") >= 2
