"""64-bit data and denormals keep their bits, against NumPy and Python's exact numbers."""
import json
import math
import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PAGED = ["--max-texture", 32]
LARGEST = np.finfo("f8").max
EXHAUSTIVE = pytest.mark.skipif(not os.environ.get("FRAGMA_TEST_EXHAUSTIVE"),
                                reason="takes long to compile")


def slow(*values):
    return pytest.param(*values, marks=EXHAUSTIVE)


def extremes(kind, shape, seed=1):
    """Any bits at all, with neighbours that differ only in the low word, and no NaN."""
    random = np.random.default_rng(seed)
    bits = random.integers(0, 2**64, shape, "u8")
    near = random.random(shape) < 0.5
    bits[near] = bits[near] >> np.uint64(40) | np.uint64(0xc01 << 52)
    values = bits.view(kind)
    if kind == "f8":
        values[np.isnan(values)] = np.inf
        values.flat[:4] = [-np.inf, 5e-324, -5e-324, LARGEST]
    return values


def result_of(fragma, command, values, *words):
    np.save("a.npy", values)
    assert not fragma(command, "a.npy", "-o", "b.npy", *words).stderr
    return np.load("b.npy")


def compared(fragma, a, b, *words):
    np.save("a.npy", a)
    np.save("b.npy", b)
    result = fragma.run("compare", "a.npy", "b.npy", "--json", *words)
    got = json.loads(result.stdout)
    assert result.returncode == (got["differing"] > 0)
    return got


@pytest.mark.parametrize("a, b, tolerance, differing, max_abs", [
    (np.int64(2**40 + 1), np.int64(2**40 + 1000), 0, 1, 999),
    (np.int64(2**40 + 1), np.int64(2**40 + 1000), 999, 0, 999),
    (np.int64(2**62 + 1), np.int64(0), 2**62, 1, 2**62),
    slow(np.int64(-2**63), np.uint64(2**64 - 1), 0, 1, 3 * 2**63),
    (np.int64(2**53 + 1), np.float64(2**53), 0, 1, 1),
    slow(np.int32(2**24 + 1), np.int32(0), 2**24, 1, 2**24 + 1),
    (np.float64(2e300), np.float64(1e39), 0, 1, 2e300),
    (np.float64(1), np.float64(1 + 2**-52), 0, 1, 2**-52),
    (np.float64(5e-324), np.float64(-5e-324), 5e-324, 1, 1e-323),
    (np.float64(1.1), np.float64(0.1), 1, 0, 1),
    (np.float64(0), np.float64(-0.0), 0, 0, 0),
    (np.float64(np.inf), np.float64(np.inf), 0, 0, 0),
    (np.float64(-np.inf), np.float64(np.inf), 1e308, 1, "inf"),
    (np.float64(np.nan), np.float64(np.nan), 1e308, 1, "nan"),
    (np.float32(3e-41), np.float32(1e-41), 1e-39, 0, float(np.float32(3e-41) - np.float32(1e-41))),
    (np.float32(2**-149), np.float32(-2**-149), 2**-149, 1, 2**-148),
    (np.float32(2**-126), np.float32(2**-126 + 2**-149), 0, 1, 2**-149)])
def test_compare_sees_every_bit(fragma, a, b, tolerance, differing, max_abs):
    got = compared(fragma, np.array([0, a], a.dtype), np.array([0, b], b.dtype),
                   "--tolerance", repr(tolerance))
    assert (got["differing"], got["max_abs"]) == (differing, max_abs)


@pytest.mark.parametrize("kind, scale", [("f8", 1e300), ("f8", 1e-305), slow("f4", 1e-38)])
def test_compare_measures_at_any_scale(fragma, kind, scale):
    a, b = (np.random.default_rng(2).normal(size=(2, 9, 41, 3)) * scale).astype(kind)
    got = compared(fragma, a, b, "--tolerance", scale, "--diff", "diff.png")
    sizes = np.abs(a - b).astype("f8")
    most = sizes.max(2)
    assert (got["max_abs"], got["differing"]) == (most.max(), (most > scale).sum())
    assert got["worst"] == list(np.unravel_index(most.argmax(), most.shape))[::-1]
    assert got["rmse"] / scale == pytest.approx(np.sqrt(np.mean((sizes / scale)**2)), rel=1e-6)
    green = np.asarray(Image.open("diff.png"))[..., 1]
    assert np.abs(green - most / most.max() * 255)[most > scale].max() < 0.51


def test_compare_reads_tables_whole(fragma):
    np.save("a.npy", np.array([[0.5, 0.1]], "f4"))
    Path("a.csv").write_text(f"0.5,{float(np.float32(0.1))}\n")
    Path("b.csv").write_text("0.5,0.1\n")
    assert not fragma("compare", "a.npy", "a.csv").stderr
    fragma("compare", "a.csv", "b.csv", status=1)


@pytest.mark.parametrize("value, cell, status", [
    (0.1, "0.1", 0), (0.1, "0.100000001", 0), (0.1, "0.1000000001", 1), (1e11, "1e+11", 0),
    (2 ** 24, "16777217", 1), (np.finfo("f4").max, "3.4028235e+38", 0)])
def test_a_cell_equals_the_float_that_it_was_printed_from(fragma, value, cell, status):
    np.save("a.npy", np.array([[0.5, value]], "f4"))
    Path("a.csv").write_text(f"0.5,{cell}\n")
    fragma("compare", "a.npy", "a.csv", status=status)
    fragma("compare", "a.csv", "a.npy", status=status)


@pytest.mark.parametrize("kind", ["u1", slow("u2")])
def test_levels_become_correctly_rounded_floats(fragma, kind):
    top = np.iinfo(kind).max
    levels = np.arange(top + 1).astype(kind).reshape(16, -1)
    wanted = (levels / top).astype("f4")
    assert np.array_equal(result_of(fragma, "convert", levels, "--type", "f32"), wanted)
    assert not compared(fragma, levels, wanted)["differing"]
    assert not compared(fragma, levels, levels / top)["differing"]


@pytest.mark.parametrize("expression, table, status", [
    ("16777217", "16777216", 1), ("16777217", "16777217", 0),
    ("1.0 / 4.0 + 0.1", "0.3499999940395", 0), ("0.35", "0.3500001", 1)])
def test_golden_tables_are_read_in_the_results_type(fragma, expression, table, status):
    Path("wanted.csv").write_text(table + "\n")
    Path("a.test.run").write_text(f"run -e '{expression}' --size 1x1 -o wanted.csv\n")
    fragma("test", "a.test.run", status=status)


def test_levels_beside_statistics_point_to_eval(fragma):
    values = np.array([[1000, 3000], [2000, 6000]], "u2")
    Image.fromarray(values).save("a.png")
    for name, op in ("m", "mean"), ("s", "std"):
        fragma("reduce", "a.png", "--op", op, "-o", f"{name}.npy")
    words = "run", "-i", "a=a.png", "-o", "z.npy", "-e"
    assert "fragma eval" not in fragma(*words, "1.0 - a").stderr
    assert "fragma eval" in fragma(*words, "(a - m) / s", "-i", "m=m.npy", "-i", "s=s.npy").stderr
    assert np.allclose(np.load("z.npy"), (values / 65535 - values.mean()) / values.std())


def histogram_of(fragma, values, *words):
    np.save("a.npy", values)
    got = fragma.json("histogram", "a.npy", *words)[0]
    return got["counts"], got["edges"]


@pytest.mark.parametrize("first", [np.int64(1700000000), np.int64(-2**63), np.int64(2**60 + 1),
                                   slow(np.uint64(2**64 - 600))])
def test_histogram_of_consecutive_integers(fragma, first):
    values = first + np.arange(600, dtype=first.dtype)
    assert histogram_of(fragma, values, "--bins", 10)[0] == [[60] * 10]


@pytest.mark.parametrize("low, high, bins, words", [
    (0.1, 0.7, 37, []), slow(1e9, 1e9 + 1e-3, 300, ["--max-texture", 16]),
    (-1e300, 1e-5, 10, []), (0, 1e-310, 1, []), (-3, 4, 2500, [])])
def test_histogram_of_doubles_beside_edges(fragma, low, high, bins, words):
    edges = np.linspace(low, high, bins + 1)
    values = np.stack([np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)])
    values = np.append(values, [np.nan, np.inf, -np.inf, -0.0])
    given = histogram_of(fragma, values, "--bins", bins, "--range", f"{low}:{high}", *words)
    assert given == ([np.histogram(values, edges)[0].tolist()], edges.tolist())
    inside = values[(values >= low) & (values <= high)]
    assert histogram_of(fragma, inside, "--bins", bins, *words) == given


@pytest.mark.parametrize("kind, low, high, bins", [
    ("f4", 0.1, 0.7, 300), ("f4", 1e6, 1e6 + 1, 300), ("f4", -1e-40, 1e-40, 10),
    ("f4", -3.402e38, 3.402e38, 7), ("f4", -1, 1, 2500), ("u4", 2**32 - 1, 2**32 - 1, 10),
    ("u4", 0, 2**32 - 1, 255), ("u4", 7, 97, 90), ("u4", 0, 0, 3)])
def test_a_range_found_on_the_device_is_exact(fragma, kind, low, high, bins):
    low, high = np.array([low, high], kind).astype("f8")
    room = 0.5 * (low == high)
    edges = np.linspace(low - room, high + room, bins + 1)
    if kind == "f4":
        near = edges.astype("f4")
        edges = near.astype("f8") if high < 3.4e38 else edges
        values = [np.nextafter(near, np.float32(side)) for side in (-np.inf, np.inf)] + [near]
    else:
        values = [np.floor(edges) + step for step in (-1, 0, 1)]
    values = np.clip(np.concatenate(values), low, high).astype(kind)
    wanted = np.histogram(values.astype("f8"), edges)[0]
    assert histogram_of(fragma, values, "--bins", bins) == ([wanted.tolist()], edges.tolist())


def windows(values, width, height):
    margins = [(size // 2, (size - 1) // 2) for size in (height, width, 1)]
    padded = np.pad(values, margins, mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, (height, width), (0, 1))


@pytest.mark.parametrize("value", [np.int64(20000001), np.float64(1e300)])
def test_window_of_a_constant(fragma, value):
    got = result_of(fragma, "window", np.full(9, value), "--op", "min", "--size", "3x1")
    assert got.dtype == value.dtype and got.tolist() == [value] * 9


@pytest.mark.parametrize("kind, channels, op, width, height, words", [
    ("f8", 1, "min", 37, 1, []), slow("f8", 3, "max", 2, 1, PAGED),
    slow("i8", 1, "max", 1, 19, []), slow("u8", 4, "min", 3, 1, [])])
def test_window_extremes_are_exact(fragma, kind, channels, op, width, height, words):
    values = extremes(kind, (23, 91, channels))
    if kind == "f8":
        values.view("u8")[[5, 15], [9, 80], 0] = [0xfff0000000000001, 0x7ff0000000000001]
    got = result_of(fragma, "window", values, "--op", op, "--size", f"{width}x{height}", *words)
    wanted = getattr(windows(values, width, height), op)((3, 4))
    assert got.dtype == kind and np.array_equal(got, wanted, equal_nan=True)


def test_window_means_keep_f64_accuracy(fragma):
    values = np.random.default_rng(3).normal(size=(4, 50, 1)) * [[[1]], [[1e-280]], [[1]], [[1]]]
    values[2] = LARGEST
    values[3, [3, 7, 40], 0] = [np.inf, -np.inf, np.nan]
    got = result_of(fragma, "window", values, "--op", "mean", "--size", "7x1")
    each = windows(values, 7, 1)[:, :, 0, 0]
    for row, means in zip(each[:3], got):
        for window, (mean,) in zip(row, means):
            exact = [Fraction(value) for value in window]
            assert abs(7 * Fraction(mean) - sum(exact)) <= sum(map(abs, exact)) / 2**50
    with np.errstate(invalid="ignore"):
        assert np.allclose(got[3, :, 0], each[3].mean(1), 0, 1e-15, equal_nan=True)


@EXHAUSTIVE
def test_window_means_of_integers_are_doubles(fragma):
    values = np.random.default_rng(4).integers(2**40, 2**41, (2, 5, 1))
    got = result_of(fragma, "window", values, "--op", "mean", "--size", "1x5")
    assert got.dtype == "f8" and np.array_equal(got, windows(values, 1, 5).sum((3, 4)) / 5)


@pytest.mark.parametrize("kind, channels, width, words", [
    ("i8", 1, 273, []), ("f8", 3, 13, PAGED), slow("u8", 3, 273, PAGED)])
def test_nearest_resize_copies_the_bits(fragma, kind, channels, width, words):
    values = extremes(kind, (15, 91, channels))
    values[2, 3] = 16777217
    got = result_of(fragma, "resize", values, "--filter", "nearest", "--size", f"{width}x3", *words)
    wanted = values[2::5, (2 * np.arange(width) + 1) * 91 // (2 * width)]
    assert got.dtype == kind and got.tobytes() == wanted.tobytes()


def test_scan_of_a_table_is_exact(fragma):
    text = "".join(f"{number}\n" for number in range(1, 10001))
    result = fragma("scan", "-", "-o", "-", input=text.encode())
    assert result.stdout.decode().split() == [str(n * (n + 1) // 2) for n in range(1, 10001)]
    assert not result.stderr


@pytest.mark.parametrize("axis", ["x", slow("xy")])
def test_scans_keep_f64_accuracy(fragma, axis):
    values = np.random.default_rng(5).normal(size=(7, 150))
    values[0] *= 1e-310
    got = result_of(fragma, "scan", values, "--axis", axis)
    for (y, x), number in np.ndenumerate(got):
        terms = values[y if axis == "x" else 0:y + 1, :x + 1].ravel()
        assert abs(number - math.fsum(terms)) <= 2**-50 * np.abs(terms).sum()


@pytest.mark.parametrize("kind, values, words, fits", [
    ("u8", [[2**63, 1], [2**63 - 2, 0]], [], True),
    ("u8", [[2**63, 1], [2**63 - 2, 1]], [], False),
    ("u8", [[2**63, 1], [2**63 - 2, 1]], ["--exclusive"], True),
    ("u8", [[2**63, 2**63], [0, 0]], ["--exclusive"], False),
    ("i8", [[-2**63, 2**63 - 1], [2**63 - 1, 1]], [], True),
    ("i8", [[-2**63, 0], [-1, 1]], [], False)])
def test_integer_scans_use_all_64_bits(fragma, kind, values, words, fits):
    values = np.array(values, kind)
    if not fits:
        np.save("a.npy", values)
        assert "overflow" in fragma.fails(2, "scan", "a.npy", "-o", "b.npy", *words)
        return
    terms = values.ravel().tolist()
    got = result_of(fragma, "scan", values, *words)
    assert got.dtype == kind
    assert got.ravel().tolist() == [sum(terms[:i + (not words)]) for i in range(4)]


@pytest.mark.parametrize("name, kind", [("f16", "f2"), slow("f32", "f4")])
def test_integer_sums_are_rounded_once(fragma, name, kind):
    values = np.random.default_rng(6).integers(0, 256, 301).astype("u1")
    got = result_of(fragma, "scan", values, "--type", name)
    assert got.dtype == kind and np.array_equal(got, values.cumsum().astype(kind))
