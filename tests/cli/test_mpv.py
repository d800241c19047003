"""resize --shader: mpv user shaders on files, batches and video."""
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

TWICE = "//!WIDTH HOOKED.w 2 *\n//!HEIGHT HOOKED.h 2 *\n"
NEAREST = "HOOKED_tex((floor(HOOKED_pos * HOOKED_size) + 0.5) * HOOKED_pt)"


def write_shader(name, stage, value, directives=""):
    Path(name).write_text(
        f"//!HOOK {stage}\n//!BIND HOOKED\n{directives}vec4 hook() {{ return {value}; }}\n")
    return name


def noise(*shape, kind=np.uint8):
    return np.random.default_rng(5).integers(0, np.iinfo(kind).max, shape, kind, endpoint=True)


def read(path):
    return np.asarray(Image.open(path)).astype(float)


def doubled(values):
    return values.repeat(2, 0).repeat(2, 1)


def test_the_shipped_shader_comes_nearer_the_drawing_than_lanczos(fragma, assets):
    large = Image.new("RGB", (384, 288), "wheat")
    ImageDraw.Draw(large).ellipse((30, 30, 250, 250), "teal", "black", 14)
    ImageDraw.Draw(large).polygon([(200, 270), (370, 220), (290, 20)], "tomato")
    large.reduce(8).save("in.png")
    truth = np.asarray(large.reduce(2))

    def error(*options):
        assert fragma("resize", "in.png", "--scale", 4, *options, "-o", "out.png").stderr == ""
        return np.mean((read("out.png") - truth) ** 2)

    crisp = ["--shader", assets / "crisp.glsl"]
    sharp = error(*crisp)
    assert sharp < 0.6 * error()
    assert sharp < 0.7 * error(*crisp, "--param", "sharpness=0")


def test_shaders_run_in_the_order_given_and_alpha_survives(fragma):
    pixels = noise(5, 7, 4) // 4 + 1
    Image.fromarray(pixels).save("in.png")
    add = write_shader("add.glsl", "MAIN", "HOOKED_texOff(0) + 10.0 / 255.0")
    double = write_shader("double.glsl", "MAIN", f"2.0 * {NEAREST}", TWICE)
    fragma("resize", "in.png", "--scale", 2, "--filter", "nearest", "--shader", add,
           "--shader", double, "-o", "out.png")
    assert np.array_equal(read("out.png"), doubled((pixels + [10, 10, 10, 0]) * [2, 2, 2, 1]))


def test_sixteen_bits_survive(fragma):
    pixels = noise(6, 4, kind=np.uint16)
    Image.fromarray(pixels).save("in.png")
    shader = write_shader("a.glsl", "LUMA", "1.0 - HOOKED_texOff(0)")
    fragma("resize", "in.png", "--scale", 1, "--shader", shader, "-o", "out.png")
    assert np.array_equal(read("out.png"), 65535 - pixels)


def test_video_gets_its_planes_and_compiles_and_reports_once(fragma):
    luma, chroma = noise(4, 6) // 2, noise(2, 2, 3)
    frame = b"FRAME\n" + luma.tobytes() + chroma.tobytes()
    shaders = [
        "--shader", write_shader("y.glsl", "LUMA", f"{NEAREST} + float(frame) / 255.0", TWICE),
        "--shader", write_shader("c.glsl", "CHROMA", f"{NEAREST}.grba", TWICE),
        "--shader", write_shader("never.glsl", "RGB", "vec4(0)")]
    compiled = []
    for count in 1, 3:
        result = fragma("resize", "-", "--scale", 2, *shaders, "-o", "-", "--profile", "trace.json",
                        input=b"YUV4MPEG2 W6 H4 F25:1 C420jpeg\n" + frame * count)
        assert result.stdout.partition(b"\n")[2] == b"".join(
            b"FRAME\n" + b"".join(doubled(plane).tobytes() for plane in (luma + i, *chroma[::-1]))
            for i in range(count))
        assert result.stderr.count("never.glsl:1: skipped pass 1: this image has no RGB") == 1
        events = json.loads(Path("trace.json").read_text())["traceEvents"]
        compiled.append(sum(event.get("cat") == "compile" for event in events))
    assert 0 < compiled[0] == compiled[1]


def test_a_batch_names_a_skipped_pass_once_and_resizes_plainly(fragma):
    names = ["a.png", "b.png"]
    for width, name in enumerate(names, 8):
        Image.fromarray(noise(8, width, 3)).save(name)
    shader = write_shader("up.glsl", "LUMA", "vec4(0)",
                          "//!DESC Enlarge\n//!WHEN OUTPUT.w LUMA.w >\n")
    result = fragma("resize", *names, "--scale", 0.5, "--shader", shader, "-o", "with-{name}.png")
    assert result.stderr.count('up.glsl:1: skipped "Enlarge": WHEN is false') == 1
    fragma("resize", *names, "--scale", 0.5, "-o", "plain-{name}.png")
    for name in names:
        assert np.array_equal(read(f"with-{name}"), read(f"plain-{name}"))


def test_a_large_image_is_refused_unless_a_reach_is_stated(fragma, assets):
    Image.fromarray(noise(40, 70, 3)).save("in.png")
    command = ["resize", "in.png", "--scale", 2, "--shader", assets / "crisp.glsl"]
    message = fragma.fails(3, *command, "--max-texture", 64, "-o", "paged.png")
    assert "too large" in message and "--reach" in message
    fragma(*command, "--max-texture", 64, "--reach", 3, "-o", "paged.png")
    fragma(*command, "-o", "whole.png")
    assert np.abs(read("paged.png") - read("whole.png")).max() <= 1


@pytest.mark.parametrize("directives, value, words", [
    ("//!WIDHT 2\n", "vec4(0)", ["bad.glsl:3:", "WIDTH"]),
    ("//!WHEN 1 +\n", "vec4(0)", ["bad.glsl:3:", "operand"]),
    ("//!COMPUTE 8 0\n", "vec4(0)", ["bad.glsl:3:", "COMPUTE", "whole numbers"]),
    ("", "vec4(0); }\n//!TEXTURE T\n//!SIZE 1\n//!FORMAT r8\nzz", ["bad.glsl:7:", "hex"]),
    ("//!WIDTH 0\n", "vec4(0)", ["bad.glsl:3:", "not a size"]),
    ("", "\n\nmissing", ["bad.glsl:5:", "missing"])])
def test_a_bad_shader_names_its_line_and_writes_nothing(fragma, directives, value, words):
    Image.fromarray(noise(2, 2, 3)).save("in.png")
    shader = write_shader("bad.glsl", "MAIN", value, directives)
    message = fragma.fails(2, "resize", "in.png", "--scale", 2, "--shader", shader, "-o", "out.png")
    assert all(word in message for word in words), message
    assert not Path("out.png").exists()


def test_a_uniform_keeps_its_initial_value_on_gles(fragma):
    Image.fromarray(noise(2, 2, 3)).save("in.png")
    shader = write_shader("a.glsl", "MAIN", "vec4(level)", "uniform float level = 0.4;\n")
    fragma("resize", "in.png", "--scale", 1, "--api", "gles", "--shader", shader, "-o", "out.png")
    assert (np.asarray(Image.open("out.png")) == 102).all()


def test_a_bad_parameter_is_refused(fragma, assets):
    Image.fromarray(noise(2, 2, 3)).save("in.png")
    command = ["resize", "in.png", "--scale", 2, "--shader", assets / "crisp.glsl", "-o", "out.png"]
    assert "there are sharpness" in fragma.fails(2, *command, "--param", "sharp=1")
    assert "maximum" in fragma.fails(2, *command, "--param", "sharpness=9")


def test_the_tool_tells_results_apart(fragma, assets):
    write_shader("a.glsl", "MAIN", "HOOKED_texOff(0).bgra", "//!WHEN OUTPUT.w MAIN.w 2 * <\n")
    write_shader("b.hook", "MAIN", "vec4(0)", "//!WHEN 0\n")
    write_shader("c.glsl", "MAIN", "vec4(0)", "//!WHEN\n")
    result = subprocess.run([sys.executable, assets.parent / "tools/try_shaders.py", ".",
                             "--program", fragma.path], capture_output=True, text=True)
    rows = [line.strip("| ").split(" | ") for line in result.stdout.splitlines()[2:5]]
    assert [row[:3] for row in rows] == [
        ["a.glsl", "ran", "image x1.5"], ["b.hook", "skipped", "image x2"],
        ["c.glsl", "FAILED", ""]]
    assert result.returncode == 1


def test_a_stream_gives_its_time_and_chroma_siting(fragma):
    write_shader("a.glsl", "LUMA", "vec4(PTS * 100.0 - chroma_offset_x * 40.0) / 255.0")
    with open("a.glsl", "a") as file:
        file.write("//!PARAM PTS\n//!TYPE float\n9\n//!PARAM chroma_offset_x\n//!TYPE float\n9\n")
    stream = b"YUV4MPEG2 W2 H2 F4:1 C420mpeg2\n" + 3 * (b"FRAME\n" + bytes([128] * 6))
    result = fragma("resize", "-", "--scale", 1, "--shader", "a.glsl", "-o", "-", input=stream)
    assert [frame[0] for frame in result.stdout.split(b"FRAME\n")[1:]] == [20, 45, 70]
