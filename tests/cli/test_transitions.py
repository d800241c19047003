"""gl-transitions in `run`, between pictures and between streams."""
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

FIRST, SECOND = np.random.default_rng(3).integers(0, 256, (2, 4, 8, 3), dtype=np.uint8)
FADE = "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }\n"
ISF_FADE = """/*{"INPUTS": [{"NAME": "endImage", "TYPE": "image"},
                            {"NAME": "progress", "TYPE": "float"},
                            {"NAME": "startImage", "TYPE": "image"}]}*/
void main() { gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), progress); }
"""


@pytest.fixture(autouse=True)
def files(fragma):
    Image.fromarray(FIRST).save("a.png")
    Image.fromarray(SECOND).save("b.png")
    Path("fade.glsl").write_text(FADE)


def write_clip(name, levels, rate="4:1"):
    Path(name).write_bytes(f"YUV4MPEG2 W2 H2 F{rate} Cmono XCOLORRANGE=FULL\n".encode()
                           + b"".join(b"FRAME\n" + bytes([level] * 4) for level in levels))


def levels_of(result):
    return [frame[0] for frame in result.stdout.split(b"FRAME\n")[1:]]


def test_a_wipe_rises_from_the_bottom(fragma):
    Path("wipe.glsl").write_text("""vec4 mainImage(vec2 uv) { return getToColor(uv); }
        vec4 transition(vec2 uv) { return uv.y < progress ? mainImage(uv) : getFromColor(uv); }""")
    words = "run", "wipe.glsl", "-i", "to=b.png", "-i", "from=a.png", "-o", "out.png"
    fragma(*words, "-u", "progress=0.25")
    assert np.array_equal(np.asarray(Image.open("out.png"))[..., :3],
                          np.vstack([FIRST[:3], SECOND[3:]]))
    assert "0 to 1" in fragma.fails(2, *words, "-u", "progress=1.5")
    assert "input to" in fragma.fails(2, "run", "wipe.glsl", "-i", "a.png", "-o", "out.png")


def test_defaults_come_from_comments(fragma):
    Path("t.glsl").write_text("""uniform float a; // = -2
        uniform vec2 b /* = vec2(0.5, 3.0) */, c; // = vec2(7.0); and a remark
        uniform ivec2 d/* = ivec2(4, 5) */;
        uniform bool e, f; // = true
        uniform float zero; // = 0.0
        vec4 transition(vec2 uv) {
            return uv.x < 0.5 ? vec4(a, b, c.y) : vec4(d.y, e && f, ratio, zero);
        }""")
    assert not fragma("run", "t.glsl", "-i", "a.png", "-i", "b.png", "--size", "2x1", "-u", "a=9",
                      "-o", "out.npy").stderr
    assert np.load("out.npy").tolist() == [[[9, 0.5, 3, 7], [5, 1, 2, 0]]]
    defaults = {entry["name"]: entry["default"]
                for entry in fragma.json("run", "t.glsl", "--describe")[0]["parameters"]}
    assert (defaults["a"], defaults["b"], defaults["f"]) == (-2, [0.5, 3], True)
    Path("t.glsl").write_bytes(b"// Old line ends\runiform float a; // = ?\r" + FADE.encode())
    assert "t.glsl:2: the default of a" in fragma.fails(2, "run", "t.glsl", "--describe")


@pytest.mark.parametrize("code", [FADE, ISF_FADE])
def test_frames_between_pictures_run_from_one_to_the_other(fragma, code):
    Path("fade.glsl").write_text(code)
    fragma("run", "fade.glsl", "-i", "a.png", "-i", "b.png", "--frames", 5, "-o", "{frame}.npy")
    for frame in range(5):
        np.testing.assert_allclose(np.load(f"{frame:06}.npy")[..., :3] * 255,
                                   FIRST + (SECOND - FIRST.astype(float)) * frame / 4, atol=1e-3)


def test_streams_of_different_lengths_are_joined(fragma):
    words = "run", "fade.glsl", "-i", "a.y4m", "-i", "b.y4m", "--start", 0.5, "-o", "-"
    write_clip("a.y4m", range(0, 80, 8))
    write_clip("b.y4m", range(200, 228, 4))
    result = fragma(*words, "--duration", 1)
    assert levels_of(result) == [0, 8, 16, 69, 120, 169, 216, 220, 224] and not result.stderr
    write_clip("a.y4m", [0, 8, 16, 24])
    write_clip("b.y4m", [200])
    result = fragma(*words)
    assert levels_of(result) == [0, 8, 16, 68, 112, 156, 200]
    assert "a.y4m ends after 4 frames" in result.stderr
    write_clip("b.y4m", [200], "5:1")
    assert "frame rate" in fragma.fails(2, *words)
    assert "--start" in fragma.fails(2, *words, "-u", "progress=1")


def test_the_tool_tells_results_apart(fragma, assets):
    Path("late.glsl").write_text(FADE.replace("progress", "progress * 0.5"))
    Path("wrong.fs").write_text('/*{"INPUTS": 1}*/')
    result = subprocess.run([sys.executable, assets.parent / "tools/try_shaders.py", ".",
                             "--sheets", "sheets", "--program", fragma.path],
                            capture_output=True, text=True)
    rows = [line.strip("| ").split(" | ") for line in result.stdout.splitlines()[2:5]]
    assert [row[:2] for row in rows] == [
        ["fade.glsl", "ran"], ["late.glsl", "ran, with other ends"], ["wrong.fs", "FAILED"]]
    assert rows[1][-1].startswith("at 1, ") and result.returncode == 1
    assert Image.open("sheets/sheet-1.png").width > 2 * 64


def test_the_examples_run(fragma, assets):
    result = subprocess.run([sys.executable, assets.parent / "tools/try_shaders.py",
                             assets.parent / "examples/effects", "--program", fragma.path],
                            capture_output=True, text=True)
    assert result.stdout.endswith("\n3 ran\n") and "same" not in result.stdout
