"""fragma run: expressions, shaders, feedback, streams and bad input."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

APIS = pytest.mark.parametrize("api", ["gl", "gles"])
COPY = "uniform sampler2D a;\nout float o;\nvoid main() { o = fg_at(a, fg_pos()).x; }\n"
HEAT = """
uniform sampler2D state;
uniform float rate = 0.2;
out float next;
float at(int dx, int dy) { return fg_at(state, fg_pos() + ivec2(dx, dy)).x; }
void main() {
    next = at(0, 0) + rate * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0 * at(0, 0));
}
"""


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    return path


def noise(path, *shape, dtype=np.float32):
    """Saves seeded values, from 0 to 1 or over 8 bits."""
    values = np.random.default_rng(list(path.encode())).random(shape)
    values = (values if dtype == np.float32 else values * 256).astype(dtype)
    if path.endswith(".npy"):
        np.save(path, values)
    elif path.endswith(".png"):
        Image.fromarray(values).save(path)
    else:
        values.tofile(path)
    return values


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image)


def assert_saved(path, wanted, tolerance=1e-6, dtype=np.float32):
    got = np.load(path)
    assert (got.shape, got.dtype) == (np.shape(wanted), dtype)
    np.testing.assert_allclose(got, wanted, rtol=0, atol=tolerance)


@APIS
def test_expression_keeps_the_rank(fragma, api):
    for shape in (7,), (5, 3, 2):
        a, b = noise("a.npy", *shape), noise("b.npy", *shape)
        done = fragma("run", "-e", "a * b + 1.0", "-i", "b=b.npy", "-i", "a.npy", "-o", "c.npy",
                      "--api", api)
        assert_saved("c.npy", a * b + 1)
        assert done.stderr == ""


def test_expression_decides_the_type(fragma):
    a = noise("a.png", 4, 6, 3, dtype=np.uint8) / 255
    fragma("run", "-e", "dot(input, w) > t", "-i", "input=a.png", "-u", "w=1,2,-1", "-u", "t=9",
           "-u", "t=1.001", "-o", "mask.npy")
    assert_saved("mask.npy", a @ [1, 2, -1] > 1.001)
    np.save("n.npy", np.array([[2**30 + 1, -7, 3]], np.int32))
    fragma("run", "-e", "fg_at(a, fg_pos().yx).x + 1", "-i", "n.npy", "--size", "1x3",
           "-o", "t.npy")
    assert_saved("t.npy", [[2**30 + 2], [-6], [4]], 0, np.int32)


def test_pictures_keep_their_depth_and_alpha(fragma):
    a = noise("a.png", 5, 4, 4, dtype=np.uint8)
    fragma("run", "-e", "a.bgra", "-i", "a.png", "-o", "b.png", "-o", "b.npy")
    np.testing.assert_array_equal(picture("b.png"), a[..., [2, 1, 0, 3]])
    assert Path("b.png").read_bytes()[24] == 8
    assert_saved("b.npy", a[..., [2, 1, 0, 3]] / 255)
    fragma("run", "-e", "a.bgra", "-i", "a.png", "--type", "u8", "-o", "b.npy")
    assert_saved("b.npy", a[..., [2, 1, 0, 3]], 0, np.uint8)
    Image.fromarray(np.array([[258, 65535]], np.uint16)).save("deep.png")
    fragma("run", write("copy.glsl", COPY), "-i", "deep.png", "-o", "b.png")
    assert picture("b.png").tolist() == [[258, 65535]]


def test_values_are_saved_without_a_curve(fragma):
    a = noise("a.png", 4, 6, 3, dtype=np.uint8)
    fragma("run", "-e", "fg_srgb_to_linear(result)", "-i", "result=a.png", "-o", "light.exr")
    fragma("convert", "light.exr", "-o", "b.png")
    fragma("run", "-e", "fg_linear_to_srgb(a)", "-i", "light.exr", "-o", "c.png")
    np.testing.assert_array_equal([picture("b.png"), picture("c.png")], [a, a])


@pytest.mark.parametrize("border, mode, limits", [
    ("clamp", "nearest", []),
    ("state=wrap", "wrap", ["--reach", 1, "--max-texture", 16]),
    ("zero", "constant", ["--reach", 1, "--max-memory", "64K"])])
def test_feedback_iterates(fragma, border, mode, limits):
    wanted = noise("start.npy", 90, 130).astype(float)
    for _ in range(9):
        wanted += 0.2 * ndimage.laplace(wanted, mode=mode)
    fragma("run", write("heat.glsl", HEAT), "-i", "start.npy", "--feedback", "state", "--steps", 9,
           "--border", border, *limits, "-o", "end.npy")
    assert_saved("end.npy", wanted)


def test_several_shaders_and_outputs(fragma):
    a = noise("a.npy", 3, 5)
    write("lib/scale.glsl", "uniform float k;\nfloat scale(float x) { return x * k + BIAS; }")
    write("first.glsl", """#include "scale.glsl"
        uniform sampler2D a; out float scaled; out uvec2 place;
        void main() { scaled = scale(fg_at(a, fg_pos()).x); place = uvec2(fg_pos()); }""")
    write("second.glsl", """#include <scale.glsl>
        struct Term { vec2 weights; }; uniform Term terms[2]; uniform bool on; uniform mat2 m;
        uniform sampler2D before; out float o;
        void main() {
            if (on) o = scale(fg_at(before, fg_pos()).x) + terms[1].weights.y + m[1][0];
        }""")
    fragma("run", "first.glsl", "second.glsl", "-i", "a.npy", "-Ilib", "-DBIAS=0.5", "-uk=2",
           "-u", "terms[1].weights=0,10", "-u", "on=true", "-u", "m=1,2,3,4",
           "-o", "./x=1.npy", "-o", "place=place.npy", "-o", "scaled=scaled.npy")
    assert_saved("scaled.npy", a * 2 + 0.5)
    assert_saved("x=1.npy", a * 4 + 14.5, 4e-6)
    assert_saved("place.npy", np.dstack(np.meshgrid(range(5), range(3))), 0, np.uint32)


@APIS
def test_webgl_shader_with_filtering(fragma, api):
    np.save("a.npy", np.array([[0, 100]], np.float32))
    write("old.glsl", """precision mediump float;
        uniform sampler2D texture; uniform vec2 resolution;
        void main() { gl_FragColor = texture2D(texture, gl_FragCoord.xy / resolution); }""")
    fragma("run", "old.glsl", "-i", "texture=a.npy", "--size", "4x1", "--filter", "linear",
           "--border", "wrap", "--api", api, "-o", "gl_FragColor=b.npy")
    assert_saved("b.npy", [[[x, 0, 0, 1] for x in (25, 25, 75, 75)]], 1e-4)


@APIS
def test_shadertoy_is_upright_and_opaque(fragma, api):
    a = noise("a.png", 4, 2, 3, dtype=np.uint8)
    write("toy.glsl", """void mainImage(out vec4 color, in vec2 at) {
        color = vec4(texture(iChannel1, at / iResolution.xy).r, step(2.0, at.y), iTime, 0.0); }""")
    fragma("run", "toy.glsl", "-i", "iChannel1=a.png", "-u", "iTime=0.2", "--api", api,
           "-o", "toy.png")
    got = picture("toy.png")
    np.testing.assert_array_equal(got[..., 0], a[..., 0])
    assert got[:, 0, 1:].tolist() == [[255, 51, 255]] * 2 + [[0, 51, 255]] * 2


@APIS
def test_shadertoy_may_be_one_macro(fragma, api):
    write("toy.glsl", "#define mainImage(O, U) O.xy += U / iResolution.xy")
    fragma("run", "toy.glsl", "--size", "2x2", "--api", api, "-o", "toy.npy")
    assert_saved("toy.npy", [[[x, y, 0, 0] for x in (0.25, 0.75)] for y in (0.75, 0.25)], 1e-6)


def test_shadertoy_buffers_and_frames(fragma):
    write("buffer.glsl", """void mainImage(out vec4 color, in vec2 at) {
        color = texelFetch(iChannel0, ivec2(at) - ivec2(0, 1), 0);
        if (at.y < 1.0) color = vec4(iFrame, iTime, 0, iFrame); }""")
    write("image.glsl", "void mainImage(out vec4 color, in vec2 at) {"
                        "color = texture(iChannel0, at / iResolution.xy); }")
    fragma("run", "iChannel0=buffer.glsl", "image.glsl", "--feedback", "iChannel0=iChannel0",
           "--size", "1x4", "--steps", 2, "--frames", 3, "-u", "iTimeDelta=0.5",
           "-o", "{frame}.npy")
    assert_saved("000002.npy", [[[n, n / 2, 0, n]] for n in (2, 3, 4, 5)])


def test_streams_carry_feedback_past_a_still(fragma):
    frames = noise("in.raw", 4, 3, 5, 4, dtype=np.uint8)
    mask = noise("mask.png", 3, 5, dtype=np.uint8)
    write("peak.glsl", """uniform sampler2D frame, mask, before; out vec4 o;
        void main() { o = max(fg_at(frame, fg_pos()), fg_at(before, fg_pos()));
                      o.r = fg_at(mask, fg_pos()).r; o.a = float(fg_step()) / 255.0; }""")
    out = fragma("run", "peak.glsl", "-i", "mask=mask.png", "-i", "frame=-", "--raw", "5x3:bgra",
                 "--feedback", "before", "-o", "-", input=frames.tobytes()).stdout
    wanted = np.maximum.accumulate(frames)
    wanted[..., 2] = mask
    wanted[..., 3] = np.arange(4)[:, None, None]
    assert out == wanted.tobytes()


def test_y4m_keeps_its_header(fragma):
    header = b"YUV4MPEG2 W4 H2 F30:1 Ip A1:1 C420jpeg"
    frames = noise("planes.raw", 3, 12, dtype=np.uint8)
    Path("in.y4m").write_bytes(header + b"\n" + b"".join(b"FRAME\n" + bytes(f) for f in frames))
    fragma("run", "-e", "vec3(1.0 - a.x, a.yz)", "-i", "in.y4m", "-o", "out.y4m")
    start, *rest = Path("out.y4m").read_bytes().split(b"FRAME\n")
    frames[:, :8] = 255 - frames[:, :8]
    assert start.startswith(header) and rest == [bytes(f) for f in frames]


def test_streams_of_unequal_length(fragma):
    noise("a.raw", 3, 4, dtype=np.uint8)
    noise("b.raw", 2, 4, dtype=np.uint8)
    message = fragma.fails(2, "run", "-e", "a + b", "-i", "a.raw", "-i", "b.raw",
                           "--raw", "2x2:gray", "-o", "c.raw")
    assert "b.raw ends after 2 frames, but a.raw goes on" in message
    assert not Path("c.raw").exists()


def test_npy_goes_through_in_bands(fragma):
    a = noise("a.npy", 700, 900)
    fragma("run", "-e", "a * 2.0", "-i", "a.npy", "--max-memory", "256K", "-o", "b.npy")
    assert_saved("b.npy", a * 2, 0)


def test_input_too_large_asks_for_a_reach(fragma):
    noise("a.npy", 30, 40)
    assert "#pragma fragma reach(state, N)" in fragma.fails(
        3, "run", write("heat.glsl", HEAT), "-i", "a.npy", "--max-texture", 16, "-o", "b.npy")


@pytest.mark.parametrize("loop", [
    "for (;;) o += 1.0;", "int i = 0; while (i < 9) o += 1.0;", "do o += 1.0; while (true);",
    "int j = 0; for (int i = 0; i < 9; j++) o += 1.0;",
    "for (uint i = 9u; i >= 0u; i--) o += 1.0;"])
def test_a_loop_that_never_ends_is_an_error_under_a_cap(fragma, loop):
    words = "--device", "software", "--size", "2x1", "-o", "b.npy"
    counter = write("count.glsl", """uniform int n = 100000; out float o;
        void main() { for (int i = 0; i < n; i++) o += 1.0; }""")
    if fragma.run("run", counter, *words).returncode == 0:
        assert_saved("b.npy", [[100000, 100000]], 0)
        return  # This driver has no cap, and would never come back.
    shader = write("a.glsl", f"out float o;\nvoid main() {{ {loop} }}\n")
    assert "loops short" in fragma.fails(3, "run", shader, *words)


@APIS
def test_loops_of_every_form_end_where_they_should(fragma, api):
    shader = write("a.glsl", """out ivec4 o;
        int first(int least) { for (int i = 0;; i += 3) if (i >= least) return i; }
        void main() {
            while (o.x < 5 || o.x == 5) o.x++;
            do o.y += 2; while (o.y++, o.y < 10);
            while (bool more = o.z < 7) o.z++;
            o.w = first(10);
        }""")
    fragma("run", shader, "--size", "1x1", "--api", api, "-o", "b.npy")
    assert np.load("b.npy").tolist() == [[[6, 12, 7, 12]]]


@APIS
@pytest.mark.parametrize("limits", [(), ("--max-texture", 16, "--reach", 3)])
def test_offsets_and_gathers_work_at_any_size(fragma, api, limits):
    a = noise("a.npy", 21, 37)
    shader = write("a.frag", """#version 400
        uniform sampler2D a; in vec2 uv; out vec4 o; out vec4 four;
        void main() {
            o = vec4(textureOffset(a, uv, ivec2(2, -1)).x,
                     textureLodOffset(a, uv, 0.0, ivec2(0, 2)).x,
                     texelFetchOffset(a, ivec2(gl_FragCoord.xy), 0, ivec2(-1, 0)).x,
                     textureGrad(a, uv, vec2(0.0), vec2(0.0)).x);
            four = textureGather(a, (gl_FragCoord.xy + 0.5) / vec2(textureSize(a, 0)));
        }""")
    fragma("run", shader, "-i", "a.npy", "--api", api, *limits, "-o", "b.npy", "-o", "four=c.npy")

    def moved(x, y, mode="edge"):
        return np.pad(a, 2, mode)[2 + y:23 + y, 2 + x:39 + x]
    assert_saved("b.npy", np.dstack([moved(2, -1), moved(0, 2), moved(-1, 0, "constant"), a]), 0)
    assert_saved("c.npy", np.dstack([moved(0, 1), moved(1, 1), moved(1, 0), a]), 0)


def test_a_sampler_as_an_argument_is_named_as_the_obstacle_to_paging(fragma):
    noise("a.npy", 30, 40)
    shader = write("a.glsl", """uniform sampler2D a; out vec4 o;
        vec4 get(sampler2D s) { return texelFetch(s, fg_pos(), 0); }
        void main() { o = get(a); }""")
    assert "never as an argument" in fragma.fails(
        3, "run", shader, "-i", "a.npy", "--max-texture", 16, "--reach", 0, "-o", "b.npy")


@pytest.mark.parametrize("layout, start", [
    ("origin_upper_left", 0.5), ("origin_upper_left, pixel_center_integer", 0)])
def test_frag_coord_may_be_declared(fragma, layout, start):
    shader = write("a.frag", f"""#version 330
        layout({layout}) in vec4 gl_FragCoord; out vec2 o;
        void main() {{ o = gl_FragCoord.xy; }}""")
    fragma("run", shader, "--size", "3x2", "-o", "b.npy")
    assert_saved("b.npy", np.dstack(np.meshgrid(range(3), range(2))) + start, 0)


@pytest.mark.parametrize("kind, values, prefix, scalar", [
    ("?", [1, 0], "", "float"), ("i2", [-300, 7], "", "float"), ("u1", [255, 7], "u", "uint"),
    ("i8", [2**31 - 1, -7], "i", "int"), ("i4", [2**31 - 1, 7], "u", "uint")])
def test_integers_keep_their_values_in_any_sampler(fragma, kind, values, prefix, scalar):
    np.save("a.npy", np.array(values, kind))
    shader = write("a.glsl", COPY.replace("sampler", prefix + "sampler").replace("float", scalar))
    fragma("run", shader, "-i", "a.npy", "--feedback", "a", "--steps", 2, "-o", "b.npy")
    assert np.load("b.npy").tolist() == values


def test_integers_that_a_sampler_cannot_hold_are_refused(fragma):
    np.save("a.npy", np.array([1, 2**31]))
    shader = write("a.glsl", COPY.replace("sampler", "isampler").replace("float", "int"))
    message = fragma.fails(2, "run", shader, "-i", "a.npy", "-o", "b.npy")
    assert "a.npy: the array holds values" in message


def test_one_element_stands_at_every_position_of_an_expression(fragma):
    a = noise("a.npy", 30, 40)
    fragma("reduce", "a.npy", "--op", "max", "-o", "top.npy")
    fragma("run", "-e", "a / b", "-i", "a.npy", "-i", "top.npy", "--max-texture", 16, "-o", "b.npy")
    assert_saved("b.npy", a / a.max())


def test_check_finite_says_where(fragma):
    start = np.ones((3, 4), np.float32)
    start[1, 2] = 1e10
    np.save("a.npy", start)
    message = fragma.fails(1, "run", "-e", "a * 1e10", "-i", "a.npy", "--feedback", "a",
                           "--steps", 9, "--check-finite", "-o", "b.npy")
    assert "step 2" in message and "[2, 1]" in message
    assert not Path("b.npy").exists()


@pytest.mark.parametrize("words, message", [
    ("heat.glsl -i a.npy -u rat=1", "unknown uniform 'rat'; did you mean 'rate'?"),
    ("heat.glsl -i a.npy -u rate=1,2", "rate"),
    ("heat.glsl -i a.npy -u rate=fast", "-u rate=fast: "),
    ("heat.glsl -i a.npy -u rate", "NAME=V"),
    ("heat.glsl -i stat=a.npy", "unknown input 'stat'; did you mean 'state'?"),
    ("heat.glsl -i a.npy -i a.npy", "no sampler left"),
    ("heat.glsl -i state=a.npy -i state=a.npy", "state is given twice"),
    ("heat.glsl -i none.npy", "none.npy"),
    ("heat.glsl --size 4x4", "state"),
    ("heat.glsl", "--size"),
    ("heat.glsl -i a.npy -o nxt=b.npy", "unknown output 'nxt'; did you mean 'next'?"),
    ("heat.glsl -i a.npy -o old.npy", "old.npy is given for two outputs"),
    ("heat.glsl -i a.npy --feedback sate", "did you mean 'state'?"),
    ("heat.glsl -i a.npy --border warp", "did you mean 'wrap'?"),
    ("heat.glsl -i a.npy --max-texture 16 --reach 0", "reach"),
    ("heat.glsl -e a", "not both"),
    ("none.glsl --size 1x1", "none.glsl: No such file"),
    ("outer.glsl --size 1x1", "lib/inner.glsl:2: "),
    ("wide.glsl --size 1x1", "UTF-16"),
    ("-e mat2(1) --size 1x1", "is a matrix"),
    ("-e a+c -i a.npy", "-e:1: "),
    ("-e a+b -i a.npy -i small.npy", "b (small.npy) is 3x2, but the result is 40x30")])
def test_bad_input_names_its_cause(fragma, words, message):
    noise("a.npy", 30, 40)
    noise("small.npy", 2, 3)
    write("heat.glsl", HEAT)
    write("outer.glsl", '#include "lib/inner.glsl"\nout float o; void main() { o = f(); }')
    write("lib/inner.glsl", "\nfloat f() { return missing; }")
    Path("wide.glsl").write_text(COPY, "utf-16")
    write("old.npy", "as it was")
    assert message in fragma.fails(2, "run", *words.split(), "-o", "old.npy")
    assert Path("old.npy").read_text() == "as it was"


def test_a_file_in_the_place_of_a_shader_is_sent_where_it_belongs(fragma, assets):
    picture = assets / "drawing.png"
    assert "with -i" in fragma.fails(2, "run", picture, "-o", "out.png")
    assert "resize --shader" in fragma.fails(2, "run", assets / "crisp.glsl", "-i", picture,
                                             "-o", "out.png")
