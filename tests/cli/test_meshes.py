"""Vertex shaders: in tests, and drawing meshes. The reference casts a ray through each pixel."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 23, 17
EYE = np.array([0.9, 0.7, 1.6])
CAMERA = "--camera", ",".join(map(str, EYE))
THROUGH = """in vec3 position; in vec2 uv; out vec2 at;
void main() { at = uv; gl_Position = vec4(position, 1.0); }"""
PROJECT = """layout(location = 0) in vec3 a; uniform mat4 uModel, uView, uProjection;
out vec3 place; noperspective out float nearness;
void main() {
    place = a;
    gl_Position = uProjection * uView * uModel * vec4(a, 1.0);
    nearness = 1.0 / gl_Position.w;
}"""
LAYERS = "".join(f"v {x} {y} {z}\n" for z in (0, -0.5, 0.5)
                 for x, y in [(-1, -1), (3, -1), (-1, 3)]) + "f 1 2 3\nf 4 5 6\nf 9 8 7"


def draw(fragma, vertex, fragment, *words, size=(WIDTH, HEIGHT)):
    Path("a.vert").write_text(vertex)
    Path("a.frag").write_text(fragment)
    result = fragma("run", "a.vert", "a.frag", "--size", "%dx%d" % size, *words, "-o", "out.npy")
    assert not result.stderr
    return np.load("out.npy")


def close(got, wanted, tolerance=1e-4):
    np.testing.assert_allclose(got, np.broadcast_to(wanted, np.shape(got)), rtol=0, atol=tolerance)


def rays():
    """Of a length that makes a step along one a step in depth."""
    forward = -EYE / np.linalg.norm(EYE)
    right = np.cross(forward, [0, 1, 0])
    right /= np.linalg.norm(right)
    x, y = np.meshgrid(np.arange(WIDTH) + 0.5 - WIDTH / 2, HEIGHT / 2 - 0.5 - np.arange(HEIGHT))
    step = np.tan(np.radians(22.5)) * 2 / HEIGHT
    return forward + step * (x[..., None] * right + y[..., None] * np.cross(right, forward))


def cast(triangles):
    """The depth and the number of the nearest triangle at each pixel: infinity where none is."""
    a, b, c = triangles.transpose(1, 0, 2)
    matrices = np.stack(np.broadcast_arrays(b - a, c - a, -rays()[:, :, None]), -1)
    u, v, depth = np.moveaxis(np.linalg.solve(matrices, (EYE - a)[None, None, :, :, None])[..., 0],
                              -1, 0)
    depth[(u < 0) | (v < 0) | (u + v > 1) | (depth < np.linalg.norm(EYE) / 50)] = np.inf
    return depth.min(2), depth.argmin(2)


def test_a_quad_is_covered_once_and_textures_are_upright(fragma):
    picture = np.random.default_rng(1).integers(0, 256, (6, 6, 3), dtype=np.uint8)
    Image.fromarray(picture).save("in.png")
    got = draw(fragma, THROUGH, """uniform sampler2D image; in vec2 at; out vec4 color;
        int calls = 0;
        void main() { color += vec4(texture(image, at).rgb, gl_FragCoord.y + float(calls++)); }""",
               "-i", "in.png", "--filter", "linear", size=(6, 6))
    close(got[..., :3], picture / 255, 0.005)
    close(got[..., 3], np.arange(5.5, 0, -1)[:, None])


def test_triangles_hide_each_other_in_perspective(fragma):
    random = np.random.default_rng(2)
    triangles = random.uniform(-0.6, 0.6, (600, 1, 3)) + random.uniform(-0.07, 0.07, (600, 3, 3))
    triangles = triangles[np.argsort(triangles[:, 0, 0])]
    triangles[77] = [[-9, -0.3, -0.2], [9, -0.3, -0.2], [0, -0.3, 9]]  # It reaches behind the eye.
    Path("a.obj").write_text("".join("v %.7f %.7f %.7f\n" % tuple(vertex)
                                     for vertex in triangles.reshape(-1, 3))
                             + "".join(f"f {i} {i + 1} {i + 2}\n" for i in range(1, 1800, 3)))
    got = draw(fragma, PROJECT, """in vec3 place; noperspective in float nearness;
        out vec4 color, more;
        void main() {
            color = vec4(place, gl_FragCoord.w);
            more = vec4(gl_PrimitiveID, gl_FrontFacing, nearness, 1);
        }""", "--mesh", "a.obj", *CAMERA, "-o", "more=more.npy")
    depth, number = cast(triangles)
    hit, more = np.isfinite(depth), np.load("more.npy")
    assert 50 < len(set(number[hit])) and 77 in number and not hit.all()
    assert not got[~hit].any() and np.array_equal(more[..., 3], hit)
    close(got[hit, :3], EYE + rays()[hit] * depth[hit, None])
    close(got[hit, 3], 1 / depth[hit])
    a, b, c = triangles[number[hit]].transpose(1, 0, 2)
    facing = np.sum(np.cross(b - a, c - a) * (EYE - a), 1) > 0
    close(more[hit, :3], np.stack([number[hit], facing, 1 / depth[hit]], 1))


def test_derivatives_hold_up_to_the_edges_of_a_cube(fragma):
    got = draw(fragma, PROJECT, """in vec3 place; out vec3 normal;
        void main() { normal = normalize(cross(dFdx(place), dFdy(place))); }""",
               "--mesh", "cube", *CAMERA)
    sides = np.stack([(-0.5 - EYE) / rays(), (0.5 - EYE) / rays()])
    enters, leaves = sides.min(0), sides.max(0)
    hit = enters.max(2) < leaves.min(2)
    close(got, np.eye(3)[enters.argmax(2)] * hit[..., None], 1e-3)


def test_a_sphere_has_normals_coordinates_and_tangents(fragma):
    got = draw(fragma, """attribute vec3 aPos, aNormal, aTangent; attribute vec2 aTexCoord;
        varying vec4 v;
        void main() {
            v = vec4(aNormal.z, aTexCoord, aTangent.x);
            gl_Position = vec4(aPos.xy, -0.5 * aPos.z, 1.0);
        }""", "varying vec4 v; void main() { gl_FragColor = v; }", "--mesh", "sphere", size=(9, 9))
    x, y = np.meshgrid(np.arange(-4, 5) / 4.5, np.arange(4, -5, -1) / 4.5)
    hit = x * x + y * y < 1
    x, y = x[hit], y[hit]
    z = np.sqrt(1 - x * x - y * y)
    assert not got[~hit].any()
    close(got[hit], np.stack([z, 0.5 + np.arctan2(x, z) / (2 * np.pi), 0.5 + np.arcsin(y) / np.pi,
                              z / np.hypot(x, z)], 1), 0.02)


def test_discard_and_depth_show_what_is_behind(fragma):
    Path("a.obj").write_bytes(("mtllib absent.mtl\n" + LAYERS).replace("\n", "\r\n")
                              .encode("utf-8-sig"))
    got = draw(fragma, THROUGH, """out vec2 seen;
        void cut(int below) { if (gl_FragCoord.x < float(below)) discard; }
        void main() {
            seen = vec2(gl_PrimitiveID + 1, gl_FragCoord.z);
            cut(gl_PrimitiveID == 1 ? 3 : gl_PrimitiveID == 0 ? 2 : 1);
            gl_FragDepth = gl_FragCoord.x > 4.0 ? 1.0 - gl_FragCoord.z : gl_FragCoord.z;
        }""", "--mesh", "a.obj", size=(5, 2))
    close(got, [[0, 0], [3, 0.75], [1, 0.5], [2, 0.25], [3, 0.75]])


def test_varyings_of_every_kind_are_linked(fragma):
    got = draw(fragma, """#version 410
        const int COUNT = 2;
        in vec4 position;
        out gl_PerVertex { vec4 gl_Position; };
        out Data { flat ivec2 id; mat2x3 m; } given;
        layout(location = 7) out float one_name[COUNT];
        uniform float shared_gain;
        void main() {
            given.id = ivec2(-7, gl_VertexID);
            given.m = mat2x3(1, 2, 3, 4, 5, 6);
            one_name[1] = position.x * shared_gain;
            gl_Position = position;
        }""", """#version 410
        in Data { flat ivec2 id; mat2x3 m; } taken;
        layout(location = 7) in float another[2];
        in vec3 never_read;
        uniform float shared_gain;
        out vec4 color;
        void main() { color = vec4(taken.id, taken.m[1].y, another[1] * shared_gain); }""",
               "-u", "shared_gain=2", size=(2, 1))
    close(got[0], [[-7, 5, 5, -2], [-7, 2, 5, 2]])


@pytest.mark.parametrize("vertex, fragment, words, status, cause", [
    (THROUGH, "\nin vec3 at;", [], 2, "a.frag:2: the vertex shader declares at as vec2"),
    (THROUGH.replace("at", "to"), "in vec2 at;", [], 2, "has no output for at"),
    (THROUGH.replace("uv", "weights"), "in vec2 at;", [], 2, "a.vert:1: the mesh has nothing"),
    (THROUGH.replace("= uv", "= oops"), "in vec2 at;", [], 2, "a.vert:2:"),
    ("void main() {}", "in vec2 at;", [], 2, "does not set gl_Position"),
    (THROUGH.replace("at =", "gl_ClipDistance[0] = 1.0; at ="), "", [], 3, "gl_ClipDistance"),
    (THROUGH, "in vec2 at;", ["--mesh", "cub"], 2, "cube"),
    (THROUGH, "in vec2 at;", ["--mesh", "a.obj"], 2, "a.obj: this is no valid OBJ"),
    (THROUGH, "in vec2 at;", ["--camera", "0,0,0"], 2, "--camera must be")])
def test_what_cannot_be_drawn_is_named(fragma, vertex, fragment, words, status, cause):
    Path("a.vert").write_text(vertex)
    Path("a.frag").write_text(fragment + "out float o; void main() { o = at.x; }")
    Path("a.obj").write_text(LAYERS + "\nf 1 2 99\n")
    assert cause in fragma.fails(status, "run", "a.vert", "a.frag", "--size", "1x1", *words, "-o",
                                 "out.npy")


def test_a_golden_test_draws_a_mesh(fragma):
    Path("set").mkdir()
    Path("set/a.vs").write_text(THROUGH)
    Path("set/a.fs").write_text("out vec3 color; void main() { color = gl_FragCoord.zzz * 0.8; }")
    Path("set/a.obj").write_text(LAYERS)
    Path("set/a.test.run").write_text("run a.vs a.fs --mesh a.obj --size 4x4 -o near.png\n")
    Image.new("RGB", (4, 4), (51, 51, 51)).save("set/near.png")
    fragma("test", "set")
    Path("set/a.obj").write_text(LAYERS.replace("f 4 5 6", ""))
    fragma("test", "set", status=1)


def test_a_test_sets_attributes_and_checks_varyings(fragma):
    Path("skin.vert").write_text("""#version 330 core
        layout(location = 0) in highp vec3 position;
        layout(location = 1) in ivec2 bones;
        in vec4 color;
        uniform mat4 joints[2];
        out Data { vec4 tint; flat int id; } data;
        out mat3 frame;
        invariant gl_Position;
        void main() {
            gl_Position = joints[bones.y] * vec4(position, 1.0);
            gl_PointSize = 2.0 + gl_ClipDistance[0];
            data.tint = color;
            data.id = gl_VertexID + 10 * gl_InstanceID;
            frame = mat3(joints[bones.y]);
        }""")
    Path("skin.test.glsl").write_text("""#include "skin.vert"
        void test_right() {
            position = vec3(1, 2, 3);
            bones.y = 1;
            joints[1] = mat4(2.0);
            gl_VertexID = 3;
            gl_InstanceID = 4;
            main();
            fg_expect(gl_Position, vec4(2, 4, 6, 2));
            fg_expect(gl_PointSize, 2.0);
            fg_expect(data.id, 43);
            fg_expect(data.tint, 0.0);
            fg_expect(frame, mat3(2.0));
        }
        void test_wrong() { main(); fg_expect(gl_Position.w > 0.0); }""")
    for api in "gl", "gles":
        right, wrong = fragma.json("test", "--api", api, status=1)
        assert (right["passed"], right["expectations"]) == (True, 5), right["message"]
        assert "got 0, wanted more than 0" in wrong["message"]
        assert "gl_Position.w" in wrong["message"]
    assert "--mesh" in fragma.fails(2, "run", "skin.vert", "--size", "1x1", "-o", "out.npy")


def test_mipmaps_and_the_example_on_gles(fragma, assets):
    Image.fromarray(np.uint8(np.indices((64, 64)).sum(0) % 2 * 200)).save("in.png")
    folder = assets.parent / "examples/mesh"
    fragma("run", folder / "lit.vert", folder / "lit.frag", "--mesh", "cube", *CAMERA,
           "-i", "in.png", "--mipmaps", "on", "--color", "rgb", "-u", "light=-1,-1,-1",
           "--size", "12x12", "--api", "gles", "-o", "out.npy")
    got = np.load("out.npy")
    assert 40 < got[..., 3].sum() < 144
    close(got[..., 0], got[..., 3] * 0.3 * 100 / 255, 0.002)
