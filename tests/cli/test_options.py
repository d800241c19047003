"""Nothing that a command line asks for is dropped without a word."""
import os
from pathlib import Path

import numpy as np
import pytest

SHIFT = """uniform sampler2D a; uniform ivec2 dir; uniform float gain = 1.0; out float o;
void main() { o = gain * fg_at(a, fg_pos() + dir).x; }"""
GRID = np.arange(12, dtype=np.float32).reshape(3, 4)


@pytest.fixture(autouse=True)
def files(fragma):
    np.save("a.npy", GRID)
    Path("g.glsl").write_text(SHIFT)


def shifted(fragma, line):
    words = f"run -i a.npy --border wrap -o out.npy {line}".split()
    return fragma(*words).stderr, np.load("out.npy").tolist()


@pytest.mark.parametrize("line", [
    "resize a.npy --size 320x -o x.npy --size 640x -o y.npy",
    "convert a.npy -o x.npy --output=y.npy",
    "scan a.npy -ox.npy -oy.npy",
    "window a.npy --op max --size 3x3 -o x.npy -o y.npy",
    "reduce a.npy --op min -o x.npy --op max -o y.npy",
    "reduce a.npy --shader x.glsl --shader y.glsl",
    "histogram a.npy --plot x.png --plot y.png",
    "compare a.npy a.npy --diff x.png --diff y.png",
    "test --junit x.xml --junit y.xml",
    "--profile x.json dot a.npy a.npy --profile y.json",
])
def test_a_second_path_for_one_is_refused(fragma, line):
    message = fragma.fails(2, *line.split())
    assert "given twice, as x." in message and " and y." in message
    assert sorted(os.listdir()) == ["a.npy", "g.glsl"]


def test_the_last_setting_counts_with_a_notice(fragma):
    words = "resize a.npy --size 2x --size 6x --filter box --size 8x -o x.npy".split()
    first, second = fragma(*words).stderr.splitlines()
    assert "--size 2x has no effect" in first and "--size 6x has no effect" in second
    assert np.load("x.npy").shape == (6, 8)
    assert fragma(*words, "-q").stderr == ""


@pytest.mark.parametrize("line, lost", [
    ("run -e a -e a+1.0 -i a.npy -o x.npy", "-e a "),
    ("run -e a -i a.npy --border wrap --border zero -o x.npy", "--border wrap "),
    ("run -e a -i a.npy --border a=wrap --border zero -o x.npy", "--border a=wrap "),
    ("run -e a -i a.npy --filter a=linear --filter a=nearest -o x.npy", "--filter a=linear "),
    ("run -e a*k -i a.npy -u 1:k=1 -u 1:k=2 -o x.npy", "-u 1:k=1 "),
    ("--max-texture 64 dot a.npy a.npy --max-texture 128", "--max-texture 64 "),
])
def test_an_overridden_word_is_named(fragma, line, lost):
    assert f"fragma: {lost}has no effect" in fragma(*line.split()).stderr


@pytest.mark.parametrize("line", [
    "resize a.npy --size 8x --size 8x -o x.npy -o x.npy --linear --linear",
    "reduce a.npy --op min --op max",
    "run -e a*k*kk -i a.npy -u k=1 -u kk=2 --border zero --border a=wrap -o x.npy",
])
def test_repeats_that_lose_nothing_pass_in_silence(fragma, line):
    assert fragma(*line.split()).stderr == ""


def test_a_repeated_uniform_holds_for_every_shader_and_points_to_the_way(fragma):
    message, result = shifted(fragma, "g.glsl -u dir=1,0 g.glsl -u dir=0,1")
    assert result == np.roll(GRID, -2, axis=0).tolist()
    assert "-u dir=1,0 has no effect" in message and "-u N:NAME=V" in message


@pytest.mark.parametrize("uniforms", ["-u 1:dir=1,0 -u 2:dir=0,1", "-u 2:dir=0,1 -u dir=1,0"])
def test_a_uniform_for_one_shader(fragma, uniforms):
    message, result = shifted(fragma, f"g.glsl g.glsl -u 2:gain=3 {uniforms}")
    assert (message, result) == ("", (3 * np.roll(GRID, (-1, -1), axis=(0, 1))).tolist())


def test_a_resolution_for_one_shader_leaves_the_others_theirs(fragma):
    Path("r.glsl").write_text("uniform sampler2D a; uniform vec2 resolution; out float o;\n"
                              "void main() { o = fg_at(a, fg_pos()).x + resolution.x; }")
    assert shifted(fragma, "r.glsl r.glsl -u 1:resolution=100,1")[1] == (GRID + 104).tolist()


@pytest.mark.parametrize("word, cause", [
    ("0:gain=1", "from 1 to 2"),
    ("3:gain=1", "from 1 to 2"),
    ("99999999999999999999:gain=1", "from 1 to 2"),
    ("2:gain=1", "shader 2: unknown uniform 'gain'"),
    ("1:gian=1", "did you mean 'gain'"),
    ("1:gain", "N:NAME=V"),
    ("-1:gain=1", "N:NAME=V"),
])
def test_a_bad_uniform_for_one_shader(fragma, word, cause):
    Path("one.glsl").write_text("out float o; void main() { o = 1.0; }")
    assert cause in fragma.fails(2, "run", "g.glsl", "one.glsl", "-i", "a.npy", "-u", word,
                                 "-o", "x.npy")


@pytest.mark.parametrize("words", [
    "--raw 4x4:p999le", "--format svg", "--filter gauss", "--crumb", "--api vk"])
def test_nothing_far_is_suggested(fragma, words):
    message = fragma.fails(2, "resize", "a.npy", "-o", "x.npy", "--scale", 2, *words.split())
    assert "choose from" in message and "did you mean" not in message


def test_the_program_words_the_librarys_advice_as_options(fragma):
    Path("`a`.csv").write_text("1,5\n2\n")
    message = fragma.fails(2, "reduce", "`a`.csv")
    assert "`a`.csv: " in message and message.endswith("give --decimal comma\n")
    Path("a.test.run").write_text("run -e a -i '`a`.csv' -o x.npy")
    assert "--decimal comma" in fragma.json("test", status=1)[0]["message"]
