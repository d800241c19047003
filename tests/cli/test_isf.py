"""ISF shaders in `run`, against values that NumPy and SciPy work out."""
import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

PICTURE = np.random.default_rng(19).integers(0, 256, (6, 8, 3), dtype=np.uint8)
IMAGE = {"NAME": "inputImage", "TYPE": "image"}
# isf_FragNormCoord at each pixel of the picture, whose first row is the top.
X, Y = np.meshgrid((np.arange(8) + 0.5) / 8, (np.arange(6)[::-1] + 0.5) / 6)
PARAMETERS = [
    {"NAME": "gain", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.1, "MAX": 2, "LABEL": 'A "gain"'},
    {"NAME": "mode", "TYPE": "long", "VALUES": [3, 7], "LABELS": ["Soft", "Hard"]},
    {"NAME": "flip", "TYPE": "bool", "DEFAULT": 1.0},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [0.1, 0.2, 0.3, 0.4]},
    {"NAME": "centre", "TYPE": "point2D", "DEFAULT": [5, 6], "MIN": [0, 0], "MAX": [8, 6]},
    {"NAME": "middle", "TYPE": "float", "MIN": 4, "MAX": 8}]
SHOW_PARAMETERS = """gl_FragColor = gl_FragCoord.x < 1.0 ? vec4(gain, mode, flip, middle)
    : gl_FragCoord.x < 2.0 ? tint : vec4(centre, RENDERSIZE);"""


def write(body, name="a.fs", before="", **header):
    header = json.dumps({"ISFVSN": "2", **header}, indent=1)
    Path(name).write_text(f"/*{header}*/\n{before}\nvoid main() {{\n{body}\n}}\n")


def render(fragma, *words):
    fragma("run", "a.fs", *words, "-o", "out.npy")
    return np.load("out.npy")


def close(got, wanted, tolerance=1e-5):
    np.testing.assert_allclose(got, np.broadcast_to(wanted, np.shape(got)), rtol=0, atol=tolerance)


@pytest.fixture(autouse=True)
def picture(fragma):
    Image.fromarray(PICTURE).save("in.png")


def test_the_origin_is_at_the_bottom_left_and_pictures_stay_upright(fragma):
    write("""gl_FragColor = vec4(isf_FragNormCoord, gl_FragCoord.y, IMG_SIZE(inputImage).x);
          if (mode == 1) gl_FragColor = IMG_THIS_PIXEL(inputImage);
          if (mode == 2) gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy + vec2(0.0, 1.0));
          if (mode == 3) gl_FragColor = IMG_NORM_PIXEL(inputImage, vec2(0.0));""",
          INPUTS=[IMAGE, {"NAME": "mode", "TYPE": "long"}])
    close(render(fragma, "-i", "in.png"), np.dstack([X, Y, Y * 6, np.full_like(X, 8)]))
    fragma("run", "a.fs", "-i", "in.png", "-u", "mode=1", "-o", "out.png")
    assert np.array_equal(Image.open("out.png"), np.dstack([PICTURE, np.full((6, 8), 255)]))
    close(render(fragma, "-i", "in.png", "-u", "mode=2")[..., :3],
          PICTURE[[0, 0, 1, 2, 3, 4]] / 255)
    close(render(fragma, "-i", "in.png", "-u", "mode=3")[..., :3], PICTURE[-1, 0] / 255)


def test_parameters_have_defaults_and_ranges(fragma):
    write(SHOW_PARAMETERS, INPUTS=PARAMETERS)
    close(render(fragma, "--size", "3x1")[0], [[0.3, 3, 1, 6], [0.1, 0.2, 0.3, 0.4], [5, 6, 3, 1]])
    close(render(fragma, "--size", "3x1", "-u", "gain=0.1", "-u", "mode=hard", "-u", "flip=false",
                 "-u", "tint=1,0,0.5", "-u", "centre=8,0")[0],
          [[0.1, 7, 0, 6], [1, 0, 0.5, 1], [8, 0, 3, 1]])
    for word, cause in [("gain=2.5", "0.1 to 2"), ("mode=4", "3 (Soft), 7 (Hard)"),
                        ("centre=1,7", "0 to 6"), ("centre=1", "takes 2"), ("flip=2", "bool"),
                        ("gian=1", "gain")]:
        assert cause in fragma.fails(2, "run", "a.fs", "--size", "3x1", "-u", word, "-o", "bad.npy")
    assert not Path("bad.npy").exists()


def test_describe(fragma):
    write(SHOW_PARAMETERS + "gl_FragColor += IMG_THIS_PIXEL(inputImage);",
          INPUTS=[*PARAMETERS, IMAGE], DESCRIPTION="Two\nlines")
    found, = fragma.json("run", "a.fs", "--describe")
    assert (found["dialect"], found["description"]) == ("isf", "Two\nlines")
    assert found["inputs"] == [{"name": "inputImage", "type": "sampler2D", "required": True}]
    parameters = {entry.pop("name"): entry for entry in found["parameters"]}
    assert parameters["gain"] == {"type": "float", "label": 'A "gain"', "default": 0.3,
                                  "min": 0.1, "max": 2}
    assert parameters["mode"]["choices"] == [{"value": 3, "label": "Soft"},
                                             {"value": 7, "label": "Hard"}]
    assert parameters["flip"]["default"] is True
    assert b"default 5,6; from 0,0 to 8,6" in fragma("run", "a.fs", "--describe").stdout


def test_passes_have_their_own_sizes_and_precision(fragma):
    write("""if (PASSINDEX == 0) gl_FragColor = IMG_THIS_NORM_PIXEL(inputImage) * 3.0;
          else if (PASSINDEX == 1) gl_FragColor = vec4(0.3, 2.0, RENDERSIZE / 255.0);
          else gl_FragColor = vec4(IMG_THIS_NORM_PIXEL(small).r, IMG_THIS_PIXEL(plain).rgb);""",
          INPUTS=[IMAGE, {"NAME": "parts", "TYPE": "float", "DEFAULT": 2}],
          PASSES=[{"TARGET": "small", "WIDTH": "$WIDTH / $parts", "HEIGHT": "floor($HEIGHT / 1.9)",
                   "FLOAT": True},
                  {"TARGET": "plain", "WIDTH": "max(1, 2 ** 3 - 3)", "HEIGHT": 1}, {}])
    got = render(fragma, "-i", "in.png", "-o", "small=small.npy")
    small = PICTURE.reshape(3, 2, 4, 2, 3).mean((1, 3)) * 3 / 255
    close(np.load("small.npy")[..., :3], small, 0.01)
    close(got[..., 0],
          ndimage.zoom(small[..., 0], 2, order=1, mode="nearest", grid_mode=True), 0.02)
    close(got[..., 1:], [np.rint(got[0, 0, 1] * 255) / 255, 1, 5 / 255])
    close(got[..., 1], 0.3, 0.51 / 255)
    render(fragma, "-i", "in.png", "-u", "parts=8", "-o", "small=small.npy")
    assert np.load("small.npy").shape == (3, 1, 4)


@pytest.mark.parametrize("header, total", [
    ({"PASSES": [{"TARGET": "sum", "PERSISTENT": True, "FLOAT": True}]}, 4),
    ({"PASSES": [{"TARGET": "sum", "FLOAT": True}]}, 1),
    ({"ISFVSN": None, "PERSISTENT_BUFFERS": {"sum": {"FLOAT": 1}},
      "PASSES": [{"TARGET": "sum"}]}, 4)])
def test_persistent_buffers_last_over_steps_and_frames(fragma, header, total):
    write("gl_FragColor = IMG_THIS_PIXEL(sum) + vec4(vv_FragNormCoord, 1.0, 1.0);", **header)
    close(render(fragma, "--size", "8x6", "--steps", 4)[..., :2], np.dstack([X, Y]) * total)
    fragma("run", "a.fs", "--size", "8x6", "--frames", 2, "--steps", 2, "-o", "{frame}.npy")
    close(np.load("000001.npy")[..., :2], np.dstack([X, Y]) * total)


def test_time_and_events(fragma):
    write("gl_FragColor = vec4(TIME, TIMEDELTA, FRAMEINDEX, reset);",
          INPUTS=[{"NAME": "reset", "TYPE": "event"}])
    fragma("run", "a.fs", "--size", "1x1", "--frames", 3, "--fps", 4, "-u", "reset=1", "-u",
           "TIME=10", "-o", "{frame}.npy")
    close([np.load(f"{frame:06}.npy")[0, 0] for frame in range(3)],
          [[10, 0, 0, 1], [10.25, 0.25, 1, 0], [10.5, 0.25, 2, 0]])


def test_a_stream_is_seen_as_rgb_and_keeps_its_layout(fragma):
    write("gl_FragColor = IMG_THIS_PIXEL(inputImage).bgra;", INPUTS=[IMAGE])
    red, blue = (np.repeat(colour, (16, 4, 4)).astype("u1").tobytes()
                 for colour in [(81, 90, 240), (41, 240, 110)])  # In BT.601.
    clip = b"YUV4MPEG2 W4 H4 F25:1 C420jpeg\nFRAME\n" + red + b"FRAME\n" + blue
    result = fragma("run", "a.fs", "-i", "-", "-o", "-", input=clip)
    header, *frames = result.stdout.split(b"FRAME\n")
    assert b"F25:1" in header and b"C420jpeg" in header
    close([list(frame) for frame in frames], [list(blue), list(red)], 1)


def test_filters_are_chained(fragma):
    write("gl_FragColor = IMG_THIS_PIXEL(inputImage).gbra * gain;", INPUTS=[PARAMETERS[0], IMAGE])
    close(render(fragma, "a.fs", "-i", "in.png", "-u", "2:gain=2")[..., :3],
          PICTURE[..., [2, 0, 1]] / 255 * 0.6)


def test_imports_are_pictures_beside_the_shader(fragma):
    Path("set").mkdir()
    words = "run", "set/a.fs", "--size", "8x6", "-o", "out.npy"
    write("gl_FragColor = IMG_THIS_PIXEL(paper);", "set/a.fs",
          IMPORTED={"paper": {"PATH": "p.png"}})
    assert "set/a.fs:5: the file p.png is missing" in fragma.fails(2, *words)
    fragma(*words, "-i", "paper=in.png")
    close(np.load("out.npy")[..., :3], PICTURE / 255)
    Image.fromarray(PICTURE[..., 1]).save("set/p.png")
    fragma(*words)
    close(np.load("out.npy")[..., :3], PICTURE[..., 1:2] / 255)
    Path("set/p.png").write_text("12345,6\n7,8\n")
    message = fragma.fails(2, *words)
    assert "is not a picture" in message and "12345" not in message
    Path("set/p.png").unlink()
    os.mkfifo("set/p.png")
    assert "is missing" in fragma.fails(2, *words)
    write("", "set/a.fs", IMPORTED={"sky": {"TYPE": "cube", "PATH": ["a.png"] * 6}})
    assert "sky is a cube map" in fragma.fails(3, *words)


def test_audio_is_a_row_for_each_channel(fragma):
    samples = np.random.default_rng(1).random((2, 8), np.float32)
    np.save("sound.npy", samples)
    write("gl_FragColor = vec4(IMG_THIS_PIXEL(wave).g, IMG_THIS_PIXEL(bands).r, IMG_SIZE(bands));",
          INPUTS=[{"NAME": "wave", "TYPE": "audio"},
                  {"NAME": "bands", "TYPE": "audioFFT", "MAX": 1}])
    got = render(fragma, "--size", "8x2", "-i", "wave=sound.npy", "-i", "bands=sound.npy")[::-1]
    close(got[..., 0], samples)
    close(got[..., 1], samples.mean(1, keepdims=True))
    close(got[..., 2:], [1, 2])


def test_the_vertex_shader_is_interpolated_and_moves_the_quad(fragma):
    write("gl_FragColor = vec4(bent, pair[1], isf_FragNormCoord.x);",
          before="varying float bent; varying vec2 pair[2]; float helper() { return 1.0; }")
    vertex = """varying float bent; varying vec2 pair[2];
        float helper(float x) { return x * x; }
        void main() {
            isf_vertShaderInit();
            bent = helper(isf_FragNormCoord.y * 3.0);
            pair[1] = isf_FragNormCoord * RENDERSIZE;
            %s
        }"""
    Path("a.vs").write_text(vertex % "")
    close(render(fragma, "--size", "8x6"), np.dstack([Y * 9, X * 8, Y * 6, X]))
    Path("a.vs").write_text(vertex % "gl_Position.x = gl_Position.x * 0.5 + 0.5;")
    moved = X * 2 - 1
    close(render(fragma, "--size", "8x6"),
          np.dstack([Y * 9, moved * 8, Y * 6, moved]) * (X > 0.5)[..., None])
    Path("a.vs").write_text(vertex % "oops;")
    assert "a.vs:7:" in fragma.fails(2, "run", "a.fs", "--size", "8x6", "-o", "out.npy")


@pytest.mark.parametrize("line, cause", [
    ('"INPUTS": [{"NAME": "a" "TYPE": "float"}]', "malformed"),
    ('"INPUTS": [],', "no comma after the last"),
    ('"INPUTS": [{}, ]', "no comma after the last"),
    ('"INPUTS": {}', "must be a list"),
    ('"INPUTS": [{"TYPE": "float"}]', "needs a NAME"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "vec9"}]', "not vec9"),
    ('"INPUTS": [{"NAME": "a b", "TYPE": "float"}]', "'a b' cannot be"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "float"}, {"NAME": "a", "TYPE": "image"}]', "already"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "color", "DEFAULT": [1]}]', "list of 4"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "long", "DEFAULT": 0.5}]', "cannot hold"),
    ('"PASSES": [{"TARGET": "b", "WIDTH": "$WIDTH / (2"}]', "')' is missing"),
    ('"PASSES": [{"TARGET": "b", "WIDTH": "$other"}]', "$other"),
    ('"PASSES": [{"TARGET": "b", "WIDTH": "$WIDTH / 0"}]', "comes to inf"),
    ('"PASSES": [{"FLOAT": []}]', "true or false"),
    ('"IMPORTED": {"b": {}}', "needs a PATH"),
    ('"ISFVSN": "3"', "1 or 2")])
def test_a_faulty_header_is_told_by_its_line(fragma, line, cause):
    Path("a.fs").write_text(f'/*{{\n"CREDIT": "a\\"[",\n{line}\n}}*/\n'
                            "void main() { gl_FragColor = vec4(1.0); }\n")
    message = fragma.fails(2, "run", "a.fs", "--size", "1x1", "-o", "out.npy")
    assert "a.fs:3: " in message and cause in message


def test_a_mark_and_line_ends_change_nothing(fragma):
    write(SHOW_PARAMETERS, INPUTS=PARAMETERS)
    wanted, text = render(fragma, "--size", "3x1"), Path("a.fs").read_text()
    Path("a.fs").write_bytes(("// Mine\n" + text).replace("\n", "\r\n").encode("utf-8-sig"))
    assert np.array_equal(render(fragma, "--size", "3x1"), wanted)
    Path("a.fs").write_bytes(text.replace("tint :", "tin :").replace("\n", "\r\n").encode())
    line = text[:text.index("tint :")].count("\n") + 1
    assert f"a.fs:{line}:" in fragma.fails(2, "run", "a.fs", "--describe")
    Path("a.fs").write_bytes(text.encode("utf-16"))
    assert "UTF-16" in fragma.fails(2, "run", "a.fs", "--describe")


def test_json_for_another_host_is_only_a_comment(fragma):
    Path("a.fs").write_text('/*{ "pixelRatio": 1, }*/\nuniform float k = 2.0;\n'
                            "void main() { gl_FragColor = k * gl_FragCoord; }")
    close(render(fragma, "--size", "1x2")[:, 0, 1], [1, 3])


def test_each_picture_of_a_folder_starts_afresh(fragma):
    write("gl_FragColor = IMG_THIS_PIXEL(sum) + IMG_THIS_PIXEL(inputImage);", INPUTS=[IMAGE],
          PASSES=[{"TARGET": "sum", "PERSISTENT": True, "FLOAT": True}])
    Path("in").mkdir()
    pictures = {"a": PICTURE, "b": PICTURE[:3, ::-2]}
    for name, values in pictures.items():
        Image.fromarray(values).save(f"in/{name}.png")
    fragma("run", "a.fs", "-r", "-i", "in", "--steps", 2, "-o", "{name}.npy")
    for name, values in pictures.items():
        close(np.load(f"{name}.npy")[..., :3], values * 2.0 / 255)
