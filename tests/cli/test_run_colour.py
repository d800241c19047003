"""The colours and the time that the shaders of `run` see."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

GREYSCALE = """void mainImage(out vec4 colour, vec2 at) {
    vec3 rgb = texture(iChannel0, at / iResolution.xy).rgb;
    colour = vec4(vec3(dot(rgb, vec3(0.299, 0.587, 0.114))), 0.0);
}"""
CLOCK = """void mainImage(out vec4 colour, vec2 at) {
    colour = vec4(iTime, 0.0, 0.0, 1.0);
}"""
RED, YELLOW = (81, 90, 240), (210, 16, 146)  # In BT.601.


def write_clip(colour, rate="25:1", frames=2):
    frame = b"FRAME\n" + np.repeat(colour, (16, 4, 4)).astype("u1").tobytes()
    Path("in.y4m").write_bytes(f"YUV4MPEG2 W4 H4 F{rate} C420jpeg\n".encode() + frame * frames)


def last_colour(path):
    samples = Path(path).read_bytes()[-24:]
    return samples[0], samples[16], samples[20]


def test_shadertoy_sees_a_stream_as_rgb(fragma):
    write_clip(RED)
    Path("toy.glsl").write_text(GREYSCALE)
    assert not fragma("run", "toy.glsl", "-i", "in.y4m", "-o", "out.y4m").stderr
    assert last_colour("out.y4m") == (81, 128, 128)
    fragma("run", "toy.glsl", "-i", "in.y4m", "-o", "{frame}.png")
    assert Image.open("000001.png").getpixel((1, 1)) == (76, 76, 76, 255)
    fragma("run", "toy.glsl", "-i", "in.y4m", "--color", "native", "-o", "out.y4m")
    assert last_colour("out.y4m") == (104, 104, 104)


def test_shadertoy_sees_a_grey_picture_as_rgb(fragma):
    Image.new("L", (2, 2), 100).save("grey.png")
    Path("toy.glsl").write_text(GREYSCALE)
    assert not fragma("run", "toy.glsl", "-i", "grey.png", "-o", "out.png").stderr
    assert Image.open("out.png").getpixel((0, 0)) == (100, 100, 100, 255)


def test_a_picture_is_mixed_into_a_stream(fragma):
    write_clip(RED)
    Image.new("RGB", (4, 4), "yellow").save("logo.png")
    words = "run", "-e", "mix(a, b, 1.0)", "-i", "in.y4m", "-i", "logo.png", "-o", "out.y4m"
    assert not fragma(*words, "--color", "rgb").stderr
    assert last_colour("out.y4m") == YELLOW
    assert "--color rgb" in fragma(*words).stderr
    assert last_colour("out.y4m") == (255, 255, 0)
    assert not fragma(*words, "--color", "native").stderr


@pytest.mark.parametrize("mode, given, wanted", [("L", 100, (100, 100, 100, 255)),
                                                 ("LA", (100, 50), (100, 100, 100, 50))])
def test_a_grey_picture_meets_a_shader_for_rgb(fragma, mode, given, wanted):
    Image.new(mode, (2, 2), given).save("grey.png")
    Path("copy.glsl").write_text("uniform sampler2D a; out vec4 o;\n"
                                 "void main() { o = fg_at(a, fg_pos()); }")
    words = "run", "copy.glsl", "-i", "grey.png", "-o", "out.png"
    assert not fragma(*words, "--color", "rgb").stderr
    assert Image.open("out.png").getpixel((0, 0)) == wanted
    assert "--color rgb" in fragma(*words).stderr
    assert not fragma("run", "-e", "a", "-i", "grey.png", "-o", "out.png").stderr


def test_generated_frames_of_ycbcr_are_converted(fragma):
    fragma("run", "-e", "vec3(1, 1, 0)", "--size", "4x4", "--raw", "4x4:yuv420p", "-o", "out.raw")
    assert last_colour("out.raw") == YELLOW
    fragma("run", "-e", "vec3(1, 1, 0)", "--size", "4x4", "--raw", "4x4:yuv420p", "-o", "out.raw",
           "--color", "native")
    assert last_colour("out.raw") == (255, 255, 0)


@pytest.mark.parametrize("options, rate, seconds", [
    ("--size 4x4 --frames 3", "60:1", 2 / 60), ("--size 4x4 --frames 3 --fps 10", "10:1", 0.2),
    ("--size 4x4 --frames 3 -u iTimeDelta=0.08", "25:2", 0.16),
    ("--size 4x4 --frames 3 --steps 4", "15:1", 11 / 60),
    ("--size 4x4 --frames 3 --steps 2 --fps 30000/1001", "30000:1001", 2.5 * 1001 / 30000),
    ("-i in.y4m", "5:1", 0.4), ("-i in.y4m --fps 12.5", "25:2", 0.16)])
def test_frames_and_shaders_have_one_rate(fragma, options, rate, seconds):
    write_clip(RED, "5:1", 3)
    green = "texture(iChannel0, at).g" if "-i" in options.split() else "0.0"
    Path("toy.glsl").write_text(CLOCK.replace("0.0", green, 1))
    fragma("run", "toy.glsl", *options.split(), "-o", "out.y4m", "-o", "{frame}.npy")
    assert f" F{rate} ".encode() in Path("out.y4m").read_bytes()[:60]
    assert np.load("000002.npy")[0, 0, 0] == pytest.approx(seconds, rel=1e-6)


@pytest.mark.parametrize("word", ["0", "30/0", "-5", "fast", "nan", "1/2/3"])
def test_a_bad_rate_is_refused(fragma, word):
    assert "not a frame rate" in fragma.fails(2, "run", "-e", "1.0", "--size", "1x1",
                                              f"--fps={word}", "-o", "out.y4m")
