"""fragma eval: the language, its messages, and files in and out."""
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

ROOT = Path(__file__).resolve().parents[2]
A = np.arange(24, dtype="u1").reshape(2, 3, 4) * 10
PHOTO = np.random.default_rng(1).integers(0, 256, (20, 30, 3), "u1")
HEAT = """uniform sampler2D state; uniform float rate = 0.2; uniform vec2 offset = vec2(0.0);
out float next;
float at(int x) { return fg_at(state, fg_pos() + ivec2(x, 0)).x; }
void main() { next = at(0) + rate * (at(-1) + at(1) - 2.0 * at(0)) + offset.y; }"""


def evaluate(fragma, texts, *words, **arrays):
    """Several results of one run."""
    for name, array in arrays.items():
        np.save(name, array)
    program = "\n".join(text.rpartition(";")[0] + f"\nr{i} = {text.rpartition(';')[2]}"
                        for i, text in enumerate(texts))
    fragma("eval", program, *(f"--input={name}={name}.npy" for name in arrays), *words,
           *(f"--output=r{i}=r{i}.npy" for i in range(len(texts))))
    return [np.load(f"r{i}.npy") for i in range(len(texts))]


def test_the_syntax_is_pythons(fragma):
    numbers = ("[-2 ** 2, 2 ** -1, 2 ** 3 ** 2, 7 // -2, -7 % 3, 7.5 % -2, -7.5 // 2, 1 - 2 - 3, "
               "1 + 2 * 3 << 1, 6 & 3 | 8 ^ 1, ~5, -9 >> 1, 0x1F + 0o7 + 0b11 + 1_000, .5e1 + 2., "
               "1 < 2 < 2, 3 > 2 >= 2, 0 or 4, 2 and 3, not 0, 1 if 0 else 2 if 1 else 3, "
               "int(-2.7), len([1] * 3 + [2]), (1, 2, 3, 4)[::-2][-1], a.size, a.ndim, len(a), pi]")
    texts = [numbers, "h, w = a.shape[:2]; a[h - 1, w // 2:, ..., None]", "a.T[::-1, 1].flatten()",
             "a.reshape(4, -1).sum(axis=0, keepdims=True)", "np.max(a, (0, 2)).astype(np.float32)",
             "x = a[0] * 1.0; x *= 2; x -= 1; x", "p, q = a; q - p", "t = (1, 2); a[t]",
             "(a[0, 0] +  # a comment\n  1) * \\\n 2", "float32(a[1]) / 4", "[min(a), max(a)]"]
    for text, got in zip(texts, evaluate(fragma, texts, a=A)):
        names = dict(vars(np), np=np, a=A.astype(int), min=np.min, max=np.max)
        before, _, last = text.rpartition("; ")
        exec(before, names)
        np.testing.assert_allclose(got, eval(last, names), rtol=1e-7, err_msg=text)
        assert got.shape == np.shape(eval(last, names)), text


def test_what_numpy_refuses_for_arrays_works_on_masks(fragma):
    chained, joined, chosen = evaluate(
        fragma, ["50 < a <= 100", "a < 20 or not a < 200", "a if a > 99 else 0"], a=A)
    assert chained.dtype == bool and (chained == ((50 < A) & (A <= 100))).all()
    assert (joined == ((A < 20) | (A >= 200))).all() and (chosen == A * (A > 99)).all()


@pytest.mark.parametrize("marked, words", [
    ("a + §", "a value is missing"), ("a * §(1 + a", "never closed"), ("a§)", "closes nothing"),
    ("a §a", "expected an operator"), ("1 + §2x", "no real number"), ("a §&& a", "(x) & (y)"),
    ("a > 1 & a §< 3", "bind more tightly"), ("a[0] §= 1", "where()"), ("a §− 1", "ASCII"),
    ("x = 'é'; §'é", "closing quote"), ("(a - mean(§b)) / std(a)", "unknown name 'b'"),
    ("low = 1; a - §loww", "did you mean 'low'"), ("1 + §maen(a)", "did you mean mean"),
    ("sum(a, §axis=3)", "axis 3 is out of bounds"), ("a[0, §7]", "7"), ("§mean", "mean(...)"),
    ("a §+ a[0].T", "(2, 3, 4) and (4, 3)"), ("sum(a, §axsi=1)", "axsi"), ("1 §// 0", "by zero"),
    ("2 §** 64", "overflow"), ("§x, y, z = a", "3 names"), ("§'text'", "neither"),
    ("resize(§a[0, 0], 5)", "(4,)"), ("shader(§'none.glsl', a)", "none.glsl")])
def test_a_fault_gets_a_caret(fragma, marked, words):
    np.save("a.npy", A)
    message = fragma.fails(2, "eval", marked.replace("§", ""), "a.npy")
    cause, shown, caret = message.splitlines()[-3:]
    assert words in cause
    assert shown == "  " + marked.replace("§", "") and caret == " " * (2 + marked.index("§")) + "^"


def test_limits_are_stated(fragma):
    assert "100 deep" in fragma.fails(2, "eval", "(" * 101 + "1" + ")" * 101)
    assert "100 deep" in fragma.fails(2, "eval", "--", "-" * 5000 + "1")
    assert "1024 names" in fragma.fails(2, "eval", ";".join(f"x{i}=1" for i in range(1025)))
    assert "items in all" in fragma.fails(2, "eval", "t = [1] * 9;" + "t = [t] * 9;" * 9)
    Path("long.txt").write_text("1" + " + 1" * 200000)
    assert fragma("eval", "-f", "long.txt").stdout == b"200001\n"
    Path("long.txt").write_text("1" + " + 1" * 300000)
    assert "longer than" in fragma.fails(2, "eval", "-f", "long.txt")


def test_integers_never_wrap(fragma):
    np.save("a.npy", np.array([200, 0], "u1"))
    assert fragma.json("eval", "a + 100", "a.npy") == [{"result": [300, 100]}]
    assert "overflow" in fragma.fails(2, "eval", "a * 2 ** 62", "a.npy", "-o", "b.npy")
    assert "by zero" in fragma.fails(2, "eval", "7 // a", "a.npy")
    assert not Path("b.npy").exists()


def test_a_file_as_editors_save_it(fragma):
    Path("text").mkdir()
    Path("text/heat.glsl").write_text(HEAT)
    Path("text/t.txt").write_bytes("\ufeff# Größe\r\nx = k * 2\r\nshader('heat.glsl', x)".encode())
    assert fragma.json("eval", "-f", "text/t.txt", "-u", "k=3.5") == [{"result": 7}]
    assert "text/t.txt:2: unknown name 'k'" in fragma.fails(2, "eval", "-f", "text/t.txt")
    Path("wide.txt").write_text("1 + 1", "utf-16")
    assert "UTF-16" in fragma.fails(2, "eval", "-f", "wide.txt")


def test_results_are_printed(fragma):
    def printed(text, *words):
        return fragma("eval", text, *words).stdout.decode().rstrip()
    assert printed("float32(0.1)") == "0.1" and printed("2 > 1") == "True"
    assert printed("k[1] + n", "-u", "k=1,2", "-u", "n=9007199254740993") == "9007199254740995"
    assert printed("arange(4).reshape(2, 2) * 5") == "[[ 0,  5],\n [10, 15]]"
    assert printed("arange(2000)") == "[   0,    1,    2, ..., 1997, 1998, 1999]"
    assert printed("[[nan, -inf], [0.5, 2]]", "--json") == '{"result":[["nan","-inf"],[0.5,2]]}'
    assert printed("zeros((2, 0)) > 1", "--json") == '{"result":[[],[]]}'
    assert printed("[1, 0]", "--type", "bool", "--json") == '{"result":[true,false]}'


@pytest.mark.parametrize("dtype", "u1 i1 u2 i4 u4 i8 u8".split())
def test_type_rounds_and_clips(fragma, dtype):
    info = np.iinfo(dtype)
    reals, wholes = [-1e30, -2.5, 0.5, 1.5, 99.7, 1e30, np.inf, np.nan], [-2 ** 63, -5, 2 ** 63 - 1]
    got = evaluate(fragma, ["a", "b"], "--type", f"{dtype[0]}{info.bits}", a=np.float32(reals),
                   b=np.array(wholes))
    wanted = [[-2 ** 99, -2, 0, 2, 100, 2 ** 99, 2 ** 99, 0], wholes]
    for result, values in zip(got, wanted):
        assert result.dtype == dtype
        assert result.tolist() == [min(max(value, info.min), info.max) for value in values]


def test_precision_follows_the_data(fragma):
    arrays = dict(a=np.ones(3, "u2"), b=np.ones(3, "i4"))
    for words, types in [([], "f8 f8"), (["--precision", "f32"], "f4 f4")]:
        assert [r.dtype for r in evaluate(fragma, ["a / 3", "b / 3"], *words, **arrays)] == [
            np.dtype(name) for name in types.split()]
    for words, name in [([], "f4"), (["--precision", "f64"], "f8")]:
        assert evaluate(fragma, ["a / 3"], *words, **arrays)[0].dtype == name
    assert "--precision f32" in fragma.fails(3, "eval", "b / 3", "-i", "b=b.npy", "--api", "gles")


def test_explain_counts_passes_and_reads(fragma):
    np.save("a.npy", np.zeros((40, 50, 60), "f4"))
    plan, = fragma.json("eval", "2*a + 3*b", "-i", "a.npy", "-i", "a.npy", "--explain")
    assert plan["passes"] == 1 and plan["reads"] == {"a": 1, "b": 1}
    words = "eval", "(a - mean(a)) / std(a)", "a.npy", "--explain", "-o", "z.npy"
    assert fragma.json(*words)[0]["reads"] == {"a": 2}
    assert b"a is read 2 times" in fragma(*words).stdout and not Path("z.npy").exists()


def test_a_volume_larger_than_the_memory(fragma):
    volume = np.random.default_rng(2).integers(0, 4000, (131, 129, 127), "u2")
    z, = evaluate(fragma, ["(a - mean(a)) / std(a)"], "--max-memory", "4M",
                  a=np.asfortranarray(volume))
    assert z.dtype == "f4" and abs(z - (volume - volume.mean()) / volume.std()).max() < 1e-6


def test_pictures_keep_their_depth_and_units(fragma):
    deep = PHOTO[..., 0].astype("u2") * 200
    Image.fromarray(PHOTO).save("a.png")
    Image.fromarray(deep).save("b.png")
    fragma("eval", "bright = a * 1.5 - 9; grey = a.mean(2); mask = a[..., 0] > 99", "a.png",
           *(f"--output={name}={name}.png" for name in ("bright", "grey", "mask")))
    assert (np.array(Image.open("bright.png")) == np.rint(PHOTO * 1.5 - 9).clip(0, 255)).all()
    assert (np.array(Image.open("grey.png")) == np.rint(PHOTO.mean(2))).all()
    assert (np.array(Image.open("mask.png")) == 255 * (PHOTO[..., 0] > 99)).all()
    for words, wanted in [([], deep // 100), (["--type", "u8"], (deep // 100).clip(0, 255))]:
        fragma("eval", "a / 100", "b.png", "-o", "c.png", *words)
        assert (np.array(Image.open("c.png")) == wanted).all()
    assert "(3, 30, 20)" in fragma.fails(2, "eval", "a.T", "a.png", "-o", "t.png")


def test_a_batch_goes_on_after_a_bad_file(fragma):
    for name, scale in dict(one=1, two=2).items():
        np.save(name, A.astype("f4") * scale)
    np.save("odd", np.ones(5))
    np.save("dark", A[0])
    files = "one.npy", "odd.npy", "two.npy", "-i", "b=dark.npy"
    message = fragma.fails(2, "eval", "x = a - b; y = sum(x)", *files, "-o", "x=out", "-o",
                           "y={name}.sum.npy")
    assert "odd.npy" in message and sorted(Path("out").iterdir()) == [
        Path("out/one.npy"), Path("out/two.npy")]
    assert (np.load("out/two.npy") == A * 2.0 - A[0]).all()
    assert np.load("one.sum.npy") == (A * 1.0 - A[0]).sum()
    assert fragma.json("eval", "max(a)", "one.npy", "two.npy") == [
        {"file": "one.npy", "result": 230}, {"file": "two.npy", "result": 460}]
    assert "-i b=FILE" in fragma.fails(2, "eval", "a + b", "one.npy", "two.npy")


@pytest.mark.parametrize("space, top", [("444", 255), ("444p10", 1023)])
def test_a_stream_compiles_once(fragma, space, top):
    frames = np.random.default_rng(3).integers(0, top + 1, (6, 3, 8, 16))

    def stream(planes):
        return f"YUV4MPEG2 W16 H8 F25:1 C{space}\n".encode() + b"".join(
            b"FRAME\n" + frame.astype("u1" if top == 255 else "<u2").tobytes() for frame in planes)

    def compiled(count):
        out = fragma("eval", "a * 2 - min(a)", "-", "-o", "-", "--profile", "trace.json",
                     input=stream(frames[:count])).stdout
        wanted = stream([(frame * 2 - frame.min()).clip(0, top) for frame in frames[:count]])
        assert out.partition(b"\n")[2] == wanted.partition(b"\n")[2]
        return json.loads(Path("trace.json").read_text())["programs_compiled"]
    assert compiled(6) == compiled(1)
    assert fragma.json("eval", "sum(a[..., 0])", "-", input=stream(frames)) == [
        {"frame": i, "result": frame[0].sum()} for i, frame in enumerate(frames)]


def test_operations_are_functions(fragma):
    labels = PHOTO[..., 0].astype("i8") << 40
    small, picked, top, counts, edges, middle = evaluate(fragma, [
        "resize(a / 2, width=15, filter='box') + 1", "resize(b, scale=2, filter='nearest')",
        "window(a, 5, 3, op='max')", "c, edges = histogram(a + 1, 8, (0, 256)); c", "edges",
        "window(a[..., 0], 3)"], a=PHOTO, b=labels)
    assert abs(small - PHOTO.reshape(10, 2, 15, 2, 3).mean((1, 3)) / 2 - 1).max() < 1e-4
    assert (picked == labels.repeat(2, 0).repeat(2, 1)).all()
    assert (top == ndimage.maximum_filter(PHOTO, (3, 5, 1), mode="nearest")).all()
    wanted = np.histogram(PHOTO + 1.0, 8, (0, 256))
    assert (counts == wanted[0]).all() and (edges == wanted[1]).all()
    assert abs(middle - ndimage.uniform_filter(PHOTO[..., 0] * 1.0, 3, mode="nearest")).max() < 1e-3


def test_shaders_are_functions(fragma):
    Path("heat.glsl").write_text(HEAT)

    def heat(state, rate, steps=1):
        for _ in range(steps):
            state = ndimage.convolve1d(state * 1.0, [rate, 1 - 2 * rate, rate], mode="nearest")
        return state
    state = PHOTO[..., 0]
    once, twice, line = evaluate(fragma, [
        "shader('heat.glsl', state=a, rate=0.1, offset=(0, 5)) - shader('heat.glsl', a)",
        "mean(shader('heat.glsl', a * 2, steps=9, feedback='state'), 0)",
        "shader('heat.glsl', a[3])"], a=state)
    assert abs(once - (heat(state, 0.1) + 5 - heat(state, 0.2))).max() < 1e-4
    assert abs(twice - heat(state * 2.0, 0.2, 9).mean(0)).max() < 1e-3
    assert line.shape == (30,) and abs(line - heat(state[3], 0.2)).max() < 1e-4
    assert "did you mean rate" in fragma.fails(2, "eval", "shader('heat.glsl', a, rat=1)", "a.npy")


def test_the_list_of_functions_is_current(fragma):
    shutil.copy(ROOT / "docs/eval.md", ".")
    subprocess.run([sys.executable, ROOT / "tools/list_functions.py", fragma.path, "eval.md"],
                   check=True)
    assert Path("eval.md").read_bytes() == (ROOT / "docs/eval.md").read_bytes(), (
        "run tools/list_functions.py build/fragma")
