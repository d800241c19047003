"""fragma run on volumes, and --until."""
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

MODES = {"clamp": "nearest", "wrap": "wrap", "mirror": "reflect", "zero": "constant"}
WAYS = {"drawn": ["--pass-style", "fragment"],
        "paged": ["--max-memory", "64K", "--max-texture", "64"]}
STENCIL = """
uniform isampler2D state;
#pragma fragma reach(state, 2)
out int next;
int at(int x, int y, int z) { return fg_at(state, fg_pos3() + ivec3(x, y, z)).x; }
void main() {
    next = at(1, 0, -2) + 3 * at(-1, 2, 1) + 5 * fg_at(state, fg_pos() - ivec2(0, 1)).x
        + 7 * at(0, 0, 0);
}
"""
HEAT = """
uniform sampler2D state;
#pragma fragma reach(state, 1)
#pragma fragma border(state, zero)
out float next;
float at(int x, int y) { return fg_at(state, fg_pos() + ivec2(x, y)).x; }
void main() { next = 0.125 * ((at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1))); }
"""


def save(path, shape, dtype="f4", high=100):
    values = (np.random.default_rng(list(shape)).random(shape) * high).astype(dtype)
    np.save(path, values)
    return values


def write(path, text):
    Path(path).write_text(text)
    return path


def assert_saved(path, wanted):
    np.testing.assert_array_equal(np.load(path), wanted, strict=True)


@pytest.fixture(scope="module")
def in_place(program):
    """The option that widens even a small run, where the device can."""
    words = ["--pass-style", "in-place"]
    return words if program.run("eval", "1", *words).returncode == 0 else []


@pytest.mark.parametrize("border", MODES)
def test_a_stencil_crosses_slices_under_its_border(fragma, in_place, border):
    weights = np.zeros((5, 5, 5), "i4")
    weights[0, 2, 3], weights[3, 4, 1], weights[2, 1, 2], weights[2, 2, 2] = 1, 3, 5, 7
    for shape, words in (((1, 3, 5), WAYS["drawn"]), ((23, 11, 67), WAYS["paged"]),
                         ((41, 9, 70), [*in_place, "--max-memory", "64K"])):
        wanted = save("v.npy", shape, "i4")
        fragma("run", write("s.glsl", STENCIL), "-i", "v.npy", "--feedback", "state", "--steps", 2,
               "--border", border, "-o", "o.npy", *words)
        for _ in range(2):
            wanted = ndimage.correlate(wanted, weights, mode=MODES[border])
        assert_saved("o.npy", wanted)


def test_expressions_keep_the_shape_of_a_volume(fragma):
    for shape in (4, 9, 11), (2, 3, 7), (3, 5, 30, 3):
        a = save("a.npy", shape)
        fragma("run", "-e", "a + 1.0", "-i", "a.npy", "-o", "o.npy")
        assert_saved("o.npy", a + 1)
    for shape in (6, 5, 2, 3), (6, 4, 4, 3):
        a = save("a.npy", shape)
        fragma("run", "-e", "a.y", "-i", "a.npy", "-o", "o.npy", "--api", "gles")
        assert_saved("o.npy", a[..., 1])


def test_a_picture_stands_beside_every_slice(fragma, in_place):
    flat, volume = save("flat.npy", (30, 66)), save("v.npy", (20, 30, 66), "f8")
    for words in [], [*in_place, "--max-memory", "64K"]:
        fragma("run", "-e", "b - a", "-i", "flat.npy", "-i", "v.npy", "-o", "o.npy", *words)
        assert_saved("o.npy", volume.astype("f4") - flat)


def test_a_volume_is_projected_and_made_from_nothing(fragma):
    scan = save("scan.npy", (7, 6, 9), "i2", 3000)
    source = """uniform sampler2D scan; out float top;
        void main() { for (int z = 0; z < fg_extent3(scan).z; z++)
            top = max(top, fg_at(scan, ivec3(fg_pos(), z)).x); }"""
    fragma("run", write("top.glsl", source), "-i", "scan.npy", "--size", "9x6", "-o", "o.npy")
    assert_saved("o.npy", scan.max(axis=0).astype("f4"))
    fragma("run", "-e", "fg_pos3() + 100 * fg_size3()", "--size", "5x4", "--depth", 3,
           "-o", "o.npy")
    places = np.moveaxis(np.indices((3, 4, 5))[::-1], 0, -1)
    assert_saved("o.npy", (places + [500, 400, 300]).astype("i4"))


def test_frames_of_a_volume_carry_on_in_the_type_that_is_asked_for(fragma):
    start = save("v.npy", (3, 9, 11), "u1")
    fragma("run", "-e", "a + 1.0 / 255.0", "-i", "v.npy", "--feedback", "a", "--steps", 2,
           "--frames", 2, "--type", "u8", "-o", "o{frame}.npy")
    for path, steps in zip(sorted(Path().glob("o*.npy")), (2, 4), strict=True):
        assert_saved(path, start + steps)


def test_sampling_stays_within_a_slice(fragma):
    volume = save("v.npy", (3, 4, 64), "u1").astype("f4")
    np.save("v.npy", volume)
    fragma("run", "-e", "texture(a, (gl_FragCoord.xy + vec2(0, 0.5)) / vec2(fg_size())).x",
           "-i", "v.npy", "--filter", "linear", "-o", "o.npy")
    assert_saved("o.npy", (volume + volume[:, [1, 2, 3, 3]]) / 2)


def test_what_volumes_cannot_do_is_refused(fragma):
    save("v.npy", (3, 4, 70)), save("w.npy", (2, 4, 70)), save("t.npy", (2, 3, 4, 70))
    save("big.npy", (40, 20, 70))
    direct = write("d.glsl", "uniform sampler2D a; out vec4 o;"
                   "vec4 f(sampler2D s) { return texture(s, vec2(0)); } void main() { o = f(a); }")
    far = ["-e", "fg_at(a, fg_pos3() * ivec3(1, 1, 0)).x", "--reach", 1, "--max-memory", "64K"]
    for status, cause, words in [
            (2, "has the shape (2, 3, 4, 70)", ["-e", "a", "-i", "t.npy"]),
            (2, "has 2 slices, but the result has 3",
             ["-e", "a + b", "-i", "v.npy", "-i", "w.npy"]),
            (2, "has 3 slices, but the result has 1", ["-e", "a", "-i", "v.npy", "--size", "70x4"]),
            (3, "too large", ["-e", "1.0", "--size", "9x70000", "--depth", 70000]),
            (3, "derivatives", ["-e", "dFdy(a)", "-i", "v.npy"]),
            (3, "mipmaps", ["-e", "textureLod(a, vec2(0), 1.0)", "-i", "v.npy"]),
            (3, "is a volume", [direct, "-i", "v.npy"]),
            (2, "reach", [*far, "-i", "big.npy"]),
            (1, "at [5, 1, 2]", ["-e", "1.0 / float(fg_pos3() != ivec3(5, 1, 2))", "-i", "v.npy",
                                 "--check-finite"])]:
        assert cause in fragma.fails(status, "run", *words, "-o", "o.npy")
        assert not Path("o.npy").exists()
    assert "cannot hold" in fragma.fails(2, "run", "-e", "a", "-i", "v.npy", "-o", "o.png")


def settle(state, tolerance):
    """HEAT in the same order of operations, up to the first step that changes little enough."""
    for step in range(1, 1000):
        p = np.pad(state, 1)
        after = np.float32(0.125) * ((p[1:-1, :-2] + p[1:-1, 2:]) + (p[:-2, 1:-1] + p[2:, 1:-1]))
        if abs(after - state).max() <= tolerance:
            return after, step
        state = after


@pytest.mark.parametrize("way", ["drawn", "paged", "in place"])
def test_until_ends_at_the_first_step_that_changes_little(fragma, in_place, way):
    words = {**WAYS, "in place": in_place}[way]
    start = np.zeros((301, 67), "f4")
    start[-1, -1] = 1000
    np.save("start.npy", start)
    wanted, steps = settle(start, 1e-3)
    for most, told in (500, "fragma: settled"), (steps, "fragma: settled"), (steps - 1, "not"):
        done = fragma("run", write("heat.glsl", HEAT), "-i", "start.npy", "--feedback", "state",
                      "--steps", most, "--until", "1e-3", "-o", "o.npy", *words)
        assert told in done.stderr and f"after {min(most, steps)} steps" in done.stderr
        assert np.array_equal(np.load("o.npy"), wanted) == (most >= steps)


@pytest.mark.parametrize("expression, start, tolerance, told", [
    ("a / 2", np.array([[40, -9]], "i4"), 0, "fragma: settled after 7 steps"),
    ("a / 2", np.array([[-2 ** 31, 5]], "i4"), 2 ** 29 + 0.5, "fragma: settled after 2 steps"),
    ("a", np.array([[7, 200]], "u1"), 0, "fragma: settled after 1 step\n"),
    ("min(a, 3.0 / float(fg_pos().x))", np.full((1, 2), np.inf, "f4"), 0, "settled after 2 steps"),
    ("a", np.array([[1, np.nan]], "f4"), 1, "not settled after 20 steps"),
    ("a * 0.5", np.ones((3, 2, 5), "f4"), 0.125, "fragma: settled after 3 steps"),
])
def test_until_compares_every_kind_of_value(fragma, in_place, expression, start, tolerance, told):
    np.save("a.npy", start)
    for words in WAYS["drawn"], in_place:
        assert told in fragma("run", "-e", expression, "-i", "a.npy", "--feedback", "a",
                              "--steps", 20, "--until", tolerance, "-o", "o.npy", *words).stderr


def test_until_watches_all_that_is_fed_back(fragma):
    source = """uniform sampler2D a, b; out float p, q;
        void main() { p = min(fg_at(a, 0).x + 1.0, 2.0); q = min(fg_at(b, 0).x + 1.0, 5.0); }"""
    done = fragma("run", write("two.glsl", source), "--size", "3x3", "--feedback", "p=a",
                  "--feedback", "q=b", "--steps", 50, "--until", 0, "-o", "q=o.npy")
    assert "settled after 6 steps" in done.stderr
    np.save("one.npy", np.ones((1, 1), "f4"))
    done = fragma("run", "-e", "a", "-i", "one.npy", "--size", "3x3", "--feedback", "a",
                  "--steps", 50, "--until", 9, "-o", "o.npy")
    assert "settled after 2 steps" in done.stderr


def test_until_is_refused_where_it_means_nothing(fragma):
    words = ["run", "-e", "1.0", "--size", "2x2", "-o", "o.npy", "--until"]
    assert "--steps N" in fragma.fails(2, *words, 1)
    assert "--until watches what is fed back" in fragma.fails(2, *words, 1, "--steps", 5)
    for bad in "-1", "nan", "small":
        assert "--until" in fragma.fails(2, *words, bad, "--steps", 5)
