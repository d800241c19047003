"""Users' own compute shaders: mpv's COMPUTE passes and storage, and tests of compute shaders."""
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

# Doubles the width: each pixel, and then the mean of the 3x3 around it, read from shared memory.
WIDEN = """//!HOOK LUMA
//!BIND HOOKED
//!WIDTH 2 HOOKED.w *
//!COMPUTE 16 4 8 4
shared float near[6][10];
void hook() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) - 1;
    for (int i = int(gl_LocalInvocationIndex); i < 60; i += 32)
        near[i / 10][i % 10] =
            HOOKED_tex(HOOKED_pt * (vec2(corner + ivec2(i % 10, i / 10)) + 0.5)).x;
    barrier();
    ivec2 own = ivec2(gl_LocalInvocationID.xy), at = ivec2(gl_GlobalInvocationID.xy) * ivec2(2, 1);
    float sum = 0.0;
    for (int i = 0; i < 9; i++)
        sum += near[own.y + i / 3][own.x + i % 3];
    imageStore(out_image, PLACE, vec4(near[own.y + 1][own.x + 1]));
    imageStore(out_image, at + ivec2(1, 0), vec4(sum / 9.0));
}
"""
NO_COMPUTE = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}


def widen(fragma, *options, place="at", **keywords):
    picture = np.random.default_rng(4).random((45, 37), "f4")
    np.save("in.npy", picture)
    Path("a.glsl").write_text(WIDEN.replace("PLACE", place))
    result = fragma("resize", "in.npy", "--size", "74x45", "--shader", "a.glsl", "-o", "out.npy",
                    *options, **keywords)
    return picture, result.stderr


@pytest.mark.parametrize("options", [
    [], ["--api", "gles", "--tile-ms", 0.001], ["--max-texture", 28, "--reach", 2]])
def test_a_compute_pass_is_tiled_and_paged_by_work_group(fragma, options):
    picture, _ = widen(fragma, *options)
    result = np.load("out.npy")
    assert abs(result[:, ::2] - picture).max() < 1e-5
    assert abs(result[:, 1::2] - ndimage.uniform_filter(picture, 3, mode="nearest")).max() < 1e-5


def test_what_a_page_or_a_device_cannot_do_is_an_error(fragma):
    far = "ivec2(73 - at.x, at.y)"
    assert "reach" in widen(fragma, "--max-texture", 28, "--reach", 2, place=far, status=2)[1]
    assert "a.glsl:1: a compute shader needs GL 4.3" in widen(
        fragma, "--api", "gl", status=3, env=NO_COMPUTE)[1]


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_storage_lasts_from_pass_to_pass_and_frame_to_frame(fragma, api):
    """Shows a frame's running count of bright pixels, the frame before, and two constants."""
    Path("a.glsl").write_text(f"""//!BUFFER TOTALS
//!VAR uint bright
//!STORAGE
{struct.pack("I", 7).hex()}
//!BUFFER LEVELS
//!VAR float first;
//!VAR float rest[2]
{struct.pack("12f", 0.2, 0, 0, 0, 9, 0, 0, 0, 0.6, 0, 0, 0).hex()}
//!TEXTURE BEFORE
//!SIZE 11 9
//!FORMAT r8
//!STORAGE

//!HOOK LUMA
//!BIND HOOKED
//!BIND TOTALS
//!SAVE UNREAD
vec4 hook() {{
    atomicAdd(bright, uint(HOOKED_texOff(0).x > 0.9));
    return vec4(0.0);
}}

//!HOOK LUMA
//!BIND HOOKED
//!BIND TOTALS
//!BIND LEVELS
//!BIND BEFORE
vec4 hook() {{
    ivec2 at = ivec2(HOOKED_pos * HOOKED_size);
    float old = imageLoad(BEFORE, at).x;
    imageStore(BEFORE, at, HOOKED_texOff(0));
    return vec4(at.y > 0 ? old : at.x == 0 ? float(bright) / 255.0 : at.x == 1 ? first : rest[1]);
}}
""")
    frames = np.random.default_rng(5).integers(0, 256, (4, 9, 11), "u1")
    result = fragma("resize", "-", "--raw", "11x9:gray", "--scale", 1, "--shader", "a.glsl",
                    "--api", api, "-o", "-", input=frames.tobytes())
    shown = np.frombuffer(result.stdout, "u1").reshape(frames.shape)
    assert not result.stderr
    assert list(shown[:, 0, 0]) == list(7 + np.cumsum((frames > 229.5).sum((1, 2))))
    assert (shown[:, 0, 1:3] == [51, 153]).all()
    assert not shown[0, 1:].any() and np.array_equal(shown[1:, 1:], frames[:-1, 1:])


SHADER = """#version 430
layout(local_size_x = 8, local_size_y = 2) in;
layout(std430, binding = 3) readonly buffer Given { float values[]; };
layout(std430, binding = 0) buffer Sums { uint calls; float sums[]; } result;
layout(rgba8, binding = 0) uniform image2D picture;
uniform float gain = 2.0;
shared float partial[16];

void main() {
    uint group = gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.z;
    uint own = gl_LocalInvocationIndex, at = group * 16u + own;
    partial[own] = at < uint(values.length()) ? values[at] : 0.0;
    for (uint width = 8u; width > 0u; width /= 2u) {
        barrier();
        if (own < width)
            partial[own] += partial[own + width];
    }
    if (own == 0u)
        result.sums[group] += gain * partial[0];
    atomicAdd(result.calls, 1u);
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (gl_WorkGroupID.z == 0u)
        imageStore(picture, pixel, 1.0 - imageLoad(picture, pixel));
}
"""


def run_tests(fragma, text, *options, status):
    Path("sum.comp").write_text(SHADER)
    Path("a.test.glsl").write_text('#include "sum.comp"\n' + text)
    tests = fragma.json("test", "a.test.glsl", *options, status=status)
    return {test["name"]: test for test in tests}


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_a_compute_shader_is_dispatched_between_its_expectations(fragma, api):
    np.save("values.npy", np.arange(50, dtype="f4"))
    Image.new("RGBA", (9, 2), (51, 0, 255, 102)).save("picture.png")
    tests = run_tests(fragma, """#pragma fragma test_input(values, "values.npy")
#pragma fragma test_input(picture, "picture.png")
#pragma fragma test_size(sums, 4)
void test_files() {
    fg_dispatch(2, 1, 2);
    fg_expect(result.calls == 64u);
    fg_expect(result.sums.length() == 4);
    fg_expect(result.sums[1] == 752.0);
    fg_expect(result.sums[3] == 194.0);
    fg_expect(imageSize(picture) == ivec2(9, 2));
    fg_expect_near(imageLoad(picture, ivec2(8, 1)), vec4(0.8, 1.0, 0.0, 0.6), 1e-6);
}
void test_literals_and_two_dispatches() {
    const float first = 100.0;
    values[0] = first;
    gain = 1.0;
    fg_dispatch(1);
    fg_expect(result.sums[0] == first + 120.0);
    gain = 0.5;
    fg_dispatch(1);
    fg_expect(result.sums[0] == 1.5 * (first + 120.0));
}
void test_wrong() {
    fg_dispatch(1);
    fg_expect(vec2(result.sums[0], result.calls) == vec2(240.0, 17.0));
}
""", "--api", api, status=1)
    assert [(test["passed"], test["expectations"]) for test in tests.values()] == [
        (True, 6), (True, 2), (False, 1)], tests
    assert "a.test.glsl:26:" in tests["test_wrong"]["message"]
    assert "240, 16" in tests["test_wrong"]["message"]


def test_what_a_dispatch_wrote_is_compared_with_golden_files(fragma):
    given = np.random.default_rng(6).integers(0, 256, (2, 16, 4), "u1")
    Image.fromarray(given).save("picture.png")
    text = """#pragma fragma test_input(picture, "picture.png")
#pragma fragma test_size(values, 3)
void test_before() { fg_expect(gain == 2.0); }
#pragma fragma test_output(picture, "inverse.png", 1)
#pragma fragma test_output(values, "values.npy")
void test_inverts() { values[1] = 2.5; fg_dispatch(2); }
"""
    assert run_tests(fragma, text, "--update", status=0)["test_inverts"]["updated"]
    assert np.array_equal(Image.open("inverse.png"), 255 - given)
    assert list(np.load("values.npy").ravel()) == [0, 2.5, 0]
    for change, status in (1, 0), (2, 1):
        Image.fromarray((255 - given) ^ change).save("inverse.png")
        tests = run_tests(fragma, text, status=status)
        assert [test["passed"] for test in tests.values()] == [True, not status]


@pytest.mark.parametrize("text, words", [
    ("void test_a() { for (int i = 0; i < 2; i++) fg_dispatch(1); }", "outside loops"),
    ("void test_a() { const uint n = result.calls; fg_dispatch(1); fg_expect(n == 16u); }", "`n'"),
    ("void test_a() { main(); }", "fg_dispatch(GROUPS)"),
    ("#pragma fragma test_size(valves, 4)\nvoid test_a() {}", "'valves' is no buffer"),
    ("void test_a() { fg_dispatch(70000); }", "70000x1x1 work groups")])
def test_a_mistake_in_a_compute_test_is_named(fragma, text, words):
    Path("sum.comp").write_text(SHADER)
    Path("a.test.glsl").write_text('#include "sum.comp"\n' + text)
    result = fragma.run("test", "a.test.glsl")
    assert result.returncode and words in result.stderr + result.stdout.decode()


def test_short_files_and_narrow_images_hold_what_they_can_and_main_no_expectation(fragma):
    np.save("three.npy", np.ones(3, "f4"))
    Path("a.test.glsl").write_text("""layout(local_size_x = 1) in;
buffer Given { float data[]; };
layout(r8ui) uniform uimage2D bytes;
#pragma fragma test_input(data, "three.npy")
void main() { fg_expect(false); }
void test_sizes() {
    imageStore(bytes, ivec2(1), uvec4(300u));
    memoryBarrierImage();
    fg_expect(imageLoad(bytes, ivec2(1)).x == 255u);
    fg_expect(data.length() == 3);
}
void test_main() { fg_dispatch(1); fg_expect(true); }
""")
    sizes, main = map(json.loads, fragma.run("test", "a.test.glsl", "--json").stdout.splitlines())
    assert sizes["passed"] and "main() of a compute shader" in main["message"]
