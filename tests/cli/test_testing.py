"""fragma test: finding and selecting tests, each kind of failure, and the reports."""
import os
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest

PASSING = "void test_fine() { fg_expect(true); }\n"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())


def outcomes(lines):
    return {f"{line['file']}: {line['name']}": line["message"] for line in lines}


def test_each_failure_is_placed_and_the_rest_run(fragma):
    write("s/lib/real.glsl", "float twice(float x) { return x + x + 0.25; }\n"
                             "void check(int x) { fg_expect(x < 3); }\n")
    write("s/a.test.glsl", '\ufeff#include "lib/real.glsl"\r\n'
          "void test_near() {\r\n fg_expect_near(twice(1.0), 2.0, 0.125); }\r\n"
          "void test_helper() { for (int i = 0; i < 20; i++) check(i); }\r\n"
          "void test_nan() { float n = sqrt(fg_opaque(-1.0)); fg_expect_near(n, n, 1e30); }\r\n"
          "void test_loop() { int sum = 0; for (int i = 0; i < fg_opaque(100000); i++) sum++;\r\n"
          " fg_expect(sum, 100000); }\r\n" + PASSING)
    write("s/b.test.glsl", PASSING + "void test_typo() { fg_expect(missing); }")
    write("s/c.test.glsl", '#include "ping.glsl"\n' + PASSING)
    write("s/ping.glsl", '#include "pong.glsl"')
    write("s/pong.glsl", '#include "ping.glsl"')
    write("s/d.test.glsl", "void tset_typo() { fg_expect(false); }")
    write("s/e.test.glsl", PASSING)
    got = outcomes(fragma.json("test", "s", "--junit", "out/junit.xml", status=1))

    assert got.pop("s/a.test.glsl: test_near") == (
        "s/a.test.glsl:3: got 2.25, wanted 2 within 0.125\n"
        "    fg_expect_near(twice(1.0), 2.0, 0.125)")
    helper = got.pop("s/a.test.glsl: test_helper").splitlines()
    assert helper[0] == "s/lib/real.glsl:2: got 3, wanted less than 3"
    assert helper[-3:] == ["s/lib/real.glsl:2: got 10, wanted less than 3",
                           "    fg_expect(x < 3)", "17 failures in all"]
    assert got.pop("s/a.test.glsl: test_nan").startswith("s/a.test.glsl:5: got nan, wanted nan")
    loop = got.pop("s/a.test.glsl: test_loop")  # Newer drivers have no cap.
    assert not loop or loop.startswith("s/a.test.glsl:6: the driver cut the loops of test_loop")
    for name in "test_fine", "test_typo":
        message = got.pop(f"s/b.test.glsl: {name}")
        assert message.startswith("s/b.test.glsl:2: ") and "missing" in message
    assert got == {
        "s/a.test.glsl: test_fine": "",
        "s/c.test.glsl: (the whole file)": "s/pong.glsl:1: include cycle: s/c.test.glsl -> "
                                           "s/ping.glsl -> s/pong.glsl -> s/ping.glsl",
        "s/d.test.glsl: (the whole file)":
            "s/d.test.glsl: there are no tests; a test is a void test_NAME()",
        "s/e.test.glsl: test_fine": ""}

    root = ElementTree.parse("out/junit.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors")] == [
        "10", "3", str(4 + bool(loop))]
    assert [suite.get("tests") for suite in root] == ["5", "2", "1", "1", "1"]
    near = root[0][0]
    assert (near.get("name"), near.get("file"), near.get("line")) == (
        "test_near", "s/a.test.glsl", "2")
    assert near[0].get("message") == "s/a.test.glsl:3: got 2.25, wanted 2 within 0.125"
    assert not Path("fragma-results").exists()


def test_text_output(fragma):
    write("a.test.glsl", PASSING + "void test_sum() { fg_expect(1 + 1 == 3); }")
    *lines, summary = fragma("test", status=1).stdout.decode().splitlines()
    assert lines == ["ok    a.test.glsl: test_fine", "FAIL  a.test.glsl: test_sum",
                     "a.test.glsl:2: got 2, wanted 3", "    fg_expect(1 + 1 == 3)"]
    assert summary.startswith("1 passed, 1 failed; 2 expectations in ")
    done = fragma("test", "-q", "--filter", "fine")
    assert done.stdout.startswith(b"1 passed, 0 failed, 1 left out; ") and not done.stderr


def test_finding_and_filtering(fragma):
    write("b/deep/x.test.glsl", "#define CASE(name) void test_##name() { broken }\n"
                                "CASE(red) CASE(green)\n/* CASE(blue) */")
    write("a/Y.TEST.GLSL", '#include "../code.glsl"\n#if LEVEL > 1\n' + PASSING + "#endif")
    write("code.glsl", "void test_depth() {} bool test_box(int x) { test_depth(); return true; }")
    write("a/z.test.run", "run -e 1.0 --size 1x1 -o red.npy\nrun x.glsl -o x.npy --name other")
    for ignored in "a/._Y.test.glsl", ".git/x.test.glsl", "a/test.glsl", "a/x.test.glsl~":
        write(ignored, b"\0")
    os.symlink("..", "a/loop")

    def listed(*words):
        return fragma("test", "--list", "-DLEVEL=2", *words).stdout.decode().splitlines()

    assert listed() == listed("a/", "b", "b/../a/z.test.run") == [
        "a/Y.TEST.GLSL: test_fine", "a/z.test.run: red.npy", "a/z.test.run: other",
        "b/deep/x.test.glsl: test_red", "b/deep/x.test.glsl: test_green"]
    assert listed("-k", "red", "-k", "*_f?ne") == [
        "a/Y.TEST.GLSL: test_fine", "a/z.test.run: red.npy", "b/deep/x.test.glsl: test_red"]
    assert "matches none of the 5" in fragma.fails(1, "test", "-DLEVEL=2", "-k", "purple")


def test_nothing_to_run(fragma):
    Path("empty").mkdir()
    assert "no tests" in fragma.fails(1, "test", "empty", "--junit", "junit.xml")
    assert ElementTree.parse("junit.xml").getroot().get("tests") == "0"
    assert "nowhere: No such file" in fragma.fails(2, "test", "nowhere")
    write("a.test.glsl", PASSING)
    assert "empty" in fragma.fails(2, "test", "--junit", "empty")


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_shaders_as_people_have_them(fragma, api):
    np.save("ramp.npy", np.array([[0, 8], [16, 24]], np.float32))
    write("real/old.frag", """#version 100
        precision mediump float; uniform sampler2D texture; varying vec2 uv;
        float round(float x) { return floor(x + 0.75); }
        void main() { gl_FragColor = texture2D(texture, uv) + round(0.3); }""")
    write("real/toy.glsl", """void mainImage(out vec4 color, vec2 at) {
        color = vec4(texture(iChannel0, at / iResolution.xy).r, iTime, iMouse.xy); }""")
    write("t/old.test.glsl", """#include <old.frag>
        #pragma fragma test_input(texture, "../ramp.npy")
        #pragma fragma filter(texture, linear)
        void test_old() { uv = vec2(0.5); main(); fg_expect_near(gl_FragColor.r, 13.0, 0.1); }""")
    write("t/toy.test.glsl", """#include <toy.glsl>
        #pragma fragma test_input(iChannel0, "../ramp.npy")
        #pragma fragma test_size(2, 2)
        void test_toy() { vec4 color; iTime = 3.0; iMouse.y = 4.0; mainImage(color, vec2(0.5));
                          fg_expect(color, vec4(16, 3, 0, 4)); }""")
    lines = fragma.json("test", "t", "-I", "real", "--api", api)
    assert [(line["passed"], line["expectations"]) for line in lines] == [(True, 1), (True, 4)]
