"""Long tables in each kind of shader. tests/engine/branches.c has the rest."""
from pathlib import Path

import numpy as np

TABLE = ("int square(int n) {\nswitch (n) {\n"
         + "".join(f"case {k}: return {k * k};\n" for k in range(100)) + "}\nreturn 0;\n}\n")


def test_a_shader_test_takes_a_long_table_and_an_endless_loop(fragma):
    Path("a.test.glsl").write_text(TABLE + """
        float never() { while (true) discard; return 1.0; }
        void test_squares() { fg_expect(square(fg_opaque(99)) == 9801); }
        void test_wrong() { fg_expect(square(fg_opaque(90)) == 0); }
        void test_discard() { never(); fg_expect_discard(); }
        """)
    result = fragma("test", "a.test.glsl", status=1)
    report = result.stdout.decode() + result.stderr
    assert "got 8100, wanted 0" in report
    assert "2 passed" in report


def test_an_mpv_shader_takes_a_long_table_and_a_uniform_on_gles(fragma):
    Path("a.hook").write_text("//!HOOK MAIN\n//!BIND HOOKED\n" + TABLE + """
        uniform int modulus = 250 + 1;
        vec4 hook() {
            int level = int(HOOKED_texOff(0).r * 255.0 + 0.5);
            return vec4(vec3(square(level) % modulus) / 255.0, 1.0);
        }""")
    levels = np.arange(100, dtype=np.uint8).repeat(3)
    Path("in.ppm").write_bytes(b"P6 100 1 255\n" + levels.tobytes())
    for api in "gl", "gles":
        fragma("resize", "in.ppm", "--scale", 1, "--shader", "a.hook", "--api", api, "-o", "o.ppm")
        got = np.frombuffer(Path("o.ppm").read_bytes()[-300:], np.uint8)
        assert np.array_equal(got, levels.astype(int) ** 2 % 251)


def test_what_cannot_be_rewritten_exits_with_3(fragma):
    nest = "".join(f"fg_pos().x == {k} || (" for k in range(140)) + "false" + ")" * 140
    Path("a.glsl").write_text(f"out int o;\nvoid main() {{\no = int({nest});\n}}")
    message = fragma.fails(3, "run", "a.glsl", "--size", "4x1",
                           "--device", "llvmpipe", "-o", "o.npy")
    assert "a.glsl:3: " in message and "Nest fewer calls" in message
    assert not Path("o.npy").exists()


def test_errors_in_a_rewritten_function_keep_their_lines(fragma):
    Path("a.glsl").write_text("out int o;\n" + TABLE.replace("return 9025", "return missing")
                              + "void main() { o = square(fg_pos().x); }")
    assert "a.glsl:99: " in fragma.fails(2, "run", "a.glsl", "--size", "4x1", "-o", "o.npy")
