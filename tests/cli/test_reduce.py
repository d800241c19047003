"""fragma reduce and fragma dot, against NumPy."""
import json
import select
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PIXELS = np.random.default_rng(1).integers(0, 256, (37, 53, 3), np.uint8)
FLOATS = np.random.default_rng(2).normal(10000, 1, (61, 333)).astype(np.float32)


def test_statistics_of_a_picture_are_in_its_own_units(fragma):
    Image.fromarray(PIXELS).save("a.png")
    [got] = fragma.json("reduce", "a.png")
    flat = PIXELS.reshape(-1, 3)
    assert list(got) == "file sum mean min max var std argmin argmax count nans infs".split()
    for name in ("sum", "min", "max"):
        assert got[name] == getattr(flat, name)(0).tolist()
    for name in ("mean", "var", "std"):
        assert got[name] == pytest.approx(getattr(flat, name)(0), rel=1e-6)
    for name in ("argmin", "argmax"):
        assert got[name] == [[index % 53, index // 53] for index in getattr(flat, name)(0)]
    assert (got["count"], got["nans"], got["infs"]) == ([37 * 53] * 3, [0] * 3, [0] * 3)


def test_paging_changes_nothing(fragma):
    np.save("a.npy", FLOATS)
    [got] = fragma.json("reduce", "a.npy")
    assert got["sum"] == [FLOATS.sum(dtype=float)]
    assert got["var"] == pytest.approx([FLOATS.var(dtype=float)], rel=1e-6)
    assert fragma.json("reduce", "a.npy", "--max-texture", 16, "--max-memory", "64K") == [got]


def test_nan_propagates_or_is_skipped(fragma):
    np.save("a.npy", np.float32([2, np.nan, -np.inf, 5]))
    np.save("b.npy", np.float32([np.nan]))
    [got] = fragma.json("reduce", "a.npy")
    assert (got["sum"], got["max"], got["argmin"]) == (["nan"], ["nan"], [[1, 0]])
    assert (got["count"], got["nans"], got["infs"]) == ([4], [1], [1])
    some, none = fragma.json("reduce", "a.npy", "b.npy", "--skip-nan")
    assert (some["sum"], some["max"], some["count"]) == (["-inf"], [5], [3])
    assert (none["file"], none["sum"], none["mean"]) == ("b.npy", [0], ["nan"])
    assert none["argmax"] == [None]


def test_integers_print_exactly_past_64_bits(fragma):
    values = [-2**63, -2**63 + 1, -2**62 - 1]
    np.save("a.npy", np.int64(values))
    assert fragma.json("reduce", "a.npy", "--op", "max,sum") == [
        {"file": "a.npy", "sum": [sum(values)], "max": [max(values)]}]
    message = fragma.fails(2, "reduce", "a.npy", "--op", "sum", "--axis", "x", "-o", "b.npy")
    assert "overflow" in message and not Path("b.npy").exists()


def test_doubles_keep_their_bits_and_range(fragma):
    Path("a.csv").write_text("\ufeff1e300,3.000000000000001e300\n")
    result = fragma("reduce", "a.csv", "--op", "max,sum")
    assert [line.split()[0] for line in result.stdout.decode().splitlines()] == ["sum", "max"]
    assert [float(word) for word in result.stdout.split()[1::2]] == [
        1e300 + 3.000000000000001e300, 3.000000000000001e300]
    assert result.stderr == ""


def test_each_frame_gets_a_line_and_planes_are_channels(fragma):
    frames = [bytes([level] * 4 + [100, 200]) for level in (1, 2)]
    stream = b"YUV4MPEG2 W2 H2 F25:1 C420jpeg\n" + b"".join(b"FRAME\n" + one for one in frames)
    assert fragma.json("reduce", "-", "--op", "sum", input=stream) == [
        {"file": "-", "frame": 0, "sum": [4, 100, 200]},
        {"file": "-", "frame": 1, "sum": [8, 100, 200]}]
    assert fragma("reduce", "-", "--op", "sum,max", input=stream).stdout.splitlines() == [
        b"frame 0: sum 4 100 200, max 1 100 200", b"frame 1: sum 8 100 200, max 2 100 200"]


def test_a_frame_is_reported_before_the_next_arrives(fragma):
    with fragma.start("reduce", "-", "--raw", "2x2:gray", "--op", "sum", "--json") as process:
        for level in (1, 2):
            process.stdin.write(bytes([level] * 4))
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 120)[0]
            assert json.loads(process.stdout.readline())["sum"] == [4 * level]
        process.stdin.write(b"cut")
        assert b"frame" in process.communicate()[1] and process.returncode == 2


def test_a_batch_goes_on_past_a_bad_file_and_names_stay_text(fragma):
    names = ['say "a",\\ \n\x1b.npy', "zw\u00f6lf \U0001f642.npy", "1e5"]
    for value, name in enumerate(names):
        with open(name, "wb") as file:
            np.save(file, np.float32([value]))
    Path("bad.npy").write_bytes(Path("1e5").read_bytes()[:-1])
    result = fragma("reduce", names[0], "bad.npy", *names[1:], "--op", "sum", "--json", status=2)
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"file": name, "sum": [value]} for value, name in enumerate(names)]
    assert "bad.npy" in result.stderr


def test_a_hundred_million_elements_are_indexed_exactly(fragma):
    count = 100_000_003
    values = np.lib.format.open_memmap("a.npy", "w+", np.float32, (count,))
    values[[2**24 + 1, count - 2, count - 1]] = -3, 5, 0.25
    values.flush()
    [got] = fragma.json("reduce", "a.npy", "--max-memory", "64M")
    assert (got["sum"], got["count"]) == ([2.25], [count])
    assert (got["argmin"], got["argmax"]) == ([[2**24 + 1, 0]], [[count - 2, 0]])
    assert got["var"] == pytest.approx([34.0625 / count - (2.25 / count) ** 2], rel=1e-6, abs=0)


@pytest.mark.parametrize("values, op, axis, dtype", [
    (FLOATS, "sum", "x", "f4"), (PIXELS, "max", "y", "u1"), (PIXELS, "std", "x", "f8")])
def test_an_axis_collapses_and_the_rank_stays(fragma, values, op, axis, dtype):
    np.save("a.npy", values)
    fragma("reduce", "a.npy", "--op", op, "--axis", axis, "-o", "b.npy")
    got = np.load("b.npy")
    wanted = getattr(values.astype(float), op)("yx".index(axis), keepdims=True)
    assert (got.shape, got.dtype) == (wanted.shape, dtype)
    np.testing.assert_allclose(got, wanted, rtol=1e-6 if op == "std" else 6e-8)


def test_a_picture_gets_levels(fragma):
    Image.fromarray(PIXELS).save("a.png")
    fragma("reduce", "a.png", "--op", "mean", "--axis", "y", "-o", "b.png")
    np.testing.assert_array_equal(Image.open("b.png"), PIXELS.mean(0, keepdims=True).round())


def test_folds(fragma):
    np.save("a.npy", np.float32([[1, -7], [3, 2]]))
    [got] = fragma.json("reduce", "a.npy", "--map", "abs(value)", "--combine", "max(a, b)")
    assert got["result"] == [7]
    Path("over.glsl").write_text("int map(float v, ivec2 p) { return int(v > LIMIT); }\n"
                                 "int combine(int a, int b) { return a + b; }\n")
    fragma("reduce", "a.npy", "--shader", "over.glsl", "-D", "LIMIT=1.5", "--type", "i32",
           "--axis", "x", "-o", "b.npy")
    assert np.load("b.npy").tolist() == [[0], [2]]
    assert "--combine:1:" in fragma.fails(2, "reduce", "a.npy", "--combine", "a + c")


@pytest.mark.parametrize("words, cause", [
    ("--op meen", "mean"), ("--axis x --op sum", "-o"), ("--axis x -o b.npy", "--op"),
    ("--op min,max -o b.npy", "one statistic"), ("--map value", "--combine"),
    ("--combine a+b --skip-nan", "--skip-nan"), ("--type f32", "-o")])
def test_bad_usage(fragma, words, cause):
    np.save("a.npy", FLOATS)
    assert cause in fragma.fails(2, "reduce", "a.npy", *words.split())


def test_an_empty_array_is_refused(fragma):
    np.save("a.npy", np.zeros((0, 3), np.float32))
    assert "empty" in fragma.fails(2, "reduce", "a.npy")


def test_dot(fragma):
    np.save("a.npy", FLOATS)
    np.save("b.npy", FLOATS[::-1])
    np.save("c.npy", FLOATS[:5])
    wanted = (FLOATS.astype(float) * FLOATS[::-1]).sum()
    [got] = fragma.json("dot", "a.npy", "b.npy")
    assert got == {"dot": pytest.approx(wanted, rel=1e-9)}
    assert float(fragma("dot", "a.npy", "b.npy").stdout) == got["dot"]
    message = fragma.fails(2, "dot", "a.npy", "c.npy")
    assert "333x61" in message and "333x5" in message


def test_op_may_be_repeated(fragma):
    np.save("a.npy", np.float32([3, 1, 2]))
    assert fragma.json("reduce", "a.npy", "--op", "min", "--op", "max,sum") == [
        {"file": "a.npy", "sum": [6], "min": [1], "max": [3]}]
