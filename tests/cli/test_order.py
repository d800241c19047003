"""Taking, searching, sorting, percentiles and matrix products against NumPy, on seeded data.

Compiling takes most of the time, so each mode has a share of the cases. FRAGMA_THOROUGH=1 runs
every case in every mode, and FRAGMA_SEED=N draws other data and shapes.
"""
import os
import warnings
from fractions import Fraction

import numpy as np
import pytest

SEED = int(os.environ.get("FRAGMA_SEED", 0))
THOROUGH = bool(os.environ.get("FRAGMA_THOROUGH"))
TYPES = ["f4", "u1", "f8", "i2", "i8", "u2", "i1", "u4", "?", "u8", "f2", "i4"]
SMALL = ["--max-texture", 16, "--max-memory", "1M"]
GLES = {"MESA_GLES_VERSION_OVERRIDE": "3.0"}
MODES = {"whole": ([], {}), "paged": (SMALL, {}),
         "gles": (["--api", "gles"], GLES), "gles-paged": (["--api", "gles", *SMALL], GLES)}


def modes(*usual):
    return pytest.mark.parametrize("mode", MODES if THOROUGH else usual)


def modes_and_types(*usual):
    every = [(mode, dtype) for mode in MODES for dtype in TYPES]
    return pytest.mark.parametrize("mode, dtype", every if THOROUGH else usual)


def generator(dtype):
    return np.random.default_rng([SEED, TYPES.index(dtype)])


def draw(rng, dtype, shape, nan=True):
    """Values over the type's whole range, with ties and with its special values."""
    dtype, count = np.dtype(dtype), int(np.prod(shape))
    if dtype.kind == "b":
        return rng.random(shape) < 0.4
    if dtype.kind == "f":
        info = np.finfo(dtype)
        values = (rng.standard_normal(count) * 10.0 ** rng.integers(-3, 4, count)).astype(dtype)
        special = [0.0, -0.0, np.inf, -np.inf, info.max, info.min, info.smallest_subnormal]
        special += [np.nan, -np.nan] * nan
    else:
        info = np.iinfo(dtype)
        values = rng.integers(info.min, info.max, count, dtype, endpoint=True)
        special = [0, 1, info.min, info.max]
    values[rng.integers(0, count, count // 3)] = values[rng.integers(0, count, count // 3)]
    values[rng.integers(0, count, 2 * len(special))] = np.array(2 * special, dtype)
    return values.reshape(shape)


def odd(rng, low, high):
    return int(rng.integers(low, high)) | 1


def evaluate(fragma, mode, texts, inputs, *more):
    options, env = MODES[mode]
    for name, array in inputs.items():
        np.save(name, array)
    text = "; ".join(inputs) + "\n" + "\n".join(f"r{i} = {text}" for i, text in enumerate(texts))
    fragma("eval", text, "-q", *(f"--input={name}={name}.npy" for name in inputs),
           *(f"--output=r{i}=r{i}.npy" for i in range(len(texts))), *options, *more, env=env)
    return [np.load(f"r{i}.npy") for i in range(len(texts))]


def by_numpy(text, inputs):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return np.asarray(eval(text, {**globals(), **vars(np), **inputs}))


def assert_same(got, wanted, text):
    """The same type, shape and values, and the same sign of zero."""
    assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape), text
    np.testing.assert_array_equal(got, wanted, text)
    if got.dtype.kind == "f":
        np.testing.assert_array_equal(np.signbit(got[got == 0]), np.signbit(wanted[got == 0]), text)


def agree(fragma, mode, texts, *options, **inputs):
    """A text is for both, or else a pair with NumPy's second."""
    pairs = [(text, text) if isinstance(text, str) else text for text in texts]
    results = evaluate(fragma, mode, [text for text, _ in pairs], inputs, *options)
    for got, (text, reference) in zip(results, pairs):
        assert_same(got, by_numpy(reference, inputs), text)


def descending_order(a, axis):
    """Stable, with NaN last."""
    ranks = np.unique(a, return_inverse=True)[1].reshape(a.shape)
    return np.argsort(np.where(a != a, 1, -ranks), axis, kind="stable")


def exact_percentiles(a, percents, axis, dtype):
    """NumPy's linear method in rational arithmetic, passing over NaN, and rounded once."""
    def one(line, percent):
        line = np.sort(line[line == line])
        place = (len(line) - 1) * (percent / 100)
        if not len(line):
            return np.nan
        low, high = (line[rank].item() for rank in (int(place), int(np.ceil(place))))
        if low == high or not np.isfinite([float(low), float(high)]).all():
            return float(low) if low == high else float(low) + float(high)
        value = Fraction(low) + (Fraction(high) - Fraction(low)) * Fraction(place % 1)
        return np.longdouble(float(value)) + float(value - Fraction(float(value)))

    lines = a.reshape(1, -1) if axis is None else np.moveaxis(a, axis, -1)
    values = [one(line, percent) for percent in percents
              for line in lines.reshape(-1, lines.shape[-1])]
    shape = () if axis is None else lines.shape[:-1]
    return np.array(values, np.longdouble).astype(dtype).reshape(len(percents), *shape)


@modes_and_types(("gles-paged", "f8"))
def test_long_lines(fragma, mode, dtype):
    rng = generator(dtype)
    rows = 9 if "paged" in mode else 200 // np.dtype(dtype).itemsize + 1
    a = draw(rng, dtype, (rows, odd(rng, 500, 700)))
    real = "f4" if a.itemsize < 4 or dtype == "f4" else "f8"
    q = [*rng.uniform(0, 100, 2), float(rng.choice([0, 50, 100]))]
    agree(fragma, mode,
          ["take(a, i)", (f"nanpercentile(a, {q})", f"exact_percentiles(a, {q}, None, '{real}')"),
           *["searchsorted(s, b, side='right')", ("sort(b)", "sort(b, kind='stable')")] * THOROUGH],
          "--precision", f"f{8 * int(real[1])}", a=a, b=a[:3],
          i=rng.integers(-a.size, a.size, (37, odd(rng, 40, 90))), s=np.sort(a[3]))


@modes("gles")
def test_every_type_has_its_order(fragma, mode):
    inputs = {f"a{i}": draw(generator(dtype), dtype, (3, 41))
              for i, dtype in enumerate(TYPES)}
    texts = [(f"sort({name})", f"sort({name}, kind='stable')") for name in inputs]
    agree(fragma, mode, texts, **inputs)


@modes("paged")
def test_sorting(fragma, mode):
    rng = generator("f4")
    a = draw(rng, "f4", (odd(rng, 9, 15), odd(rng, 131, 151)))
    texts = [("argsort(a, None, descending=True)", "descending_order(a.ravel(), 0)"),
             "searchsorted(sort(a, None), a)", "unique(n)", "sort(n[:0])"]
    if THOROUGH:
        texts += [("argsort(a, 0)", "argsort(a, 0, kind='stable')"),
                  ("unique_counts(n)[1]", "unique(n, return_counts=True)[1]"),
                  ("unique_all(n)[1]", "unique(n, return_index=True)[1]"),
                  ("unique_inverse(n)[1]", "unique(n, return_inverse=True)[1]"),
                  "repeat(n, n % 3)", "argsort(n[:1])", "unique(a)"]
    agree(fragma, mode, texts, a=a, n=rng.integers(-20, 20, 99))


@modes("whole")
def test_percentiles_over_axes(fragma, mode):
    rng = generator("f4")
    a = rng.standard_normal((5, 3, odd(rng, 2800, 3000)), "f4")
    a[1, 2, 7] = np.nan
    q = [1, 30, 50, 99]
    texts = ["median(a, (0, 2), keepdims=True)", "quantile(n, q, 1, method='nearest')"]
    if THOROUGH:
        texts += ["median(a, 0)", "quantile(n, q, 1, method='higher')",
                  (f"nanpercentile(a, {q}, 2)", f"exact_percentiles(a, {q}, 2, 'f4')"),
                  "percentile(n, arange(51) * 2, method='lower')",
                  ("quantile(n, q, 1, 'midpoint')",
                   "quantile(n, q, 1, method='midpoint').astype('f4')"),
                  ("median(a[:, :0], 1)", "full((5, a.shape[2]), nan, 'f4')")]
    agree(fragma, mode, texts, "--precision", "f32", a=a, n=rng.integers(0, 999, (3, 9), "u2"),
          q=np.arange(17) / 16)


def test_a_sample_that_misleads_changes_nothing(fragma):
    """The sample takes elements at even steps. Some of these lines have outliers just there."""
    a = generator("f4").standard_normal((24, 3008), "f4")
    for i, line in enumerate(a):
        line[::5 + i // 2] += 99 * (-1) ** i
    agree(fragma, "whole", ["percentile(a, 50, 1, method='higher')"], a=a)


@modes_and_types(("whole", "f8"), ("gles-paged", "f4"))
def test_matrix_products(fragma, mode, dtype):
    if "gles" in mode and dtype == "f8":
        pytest.skip("GLES has no doubles")
    rng = generator(dtype)
    inner = odd(rng, 131, 299)
    shapes = {"a": (3, odd(rng, 5, 19), inner), "b": (3, inner, odd(rng, 21, 39))}
    inputs = {name: rng.standard_normal(shape).astype(dtype) if dtype[0] == "f"
              else draw(rng, dtype, shape) if dtype[-1] in "?12"
              else draw(rng, dtype, shape) >> np.dtype(dtype).type(8 * int(dtype[1]) - 27)
              for name, shape in shapes.items()}
    texts = ["a @ b"]
    if dtype == "f4":
        texts += ["a[0] @ b", "tensordot(a, b, ([0, 2], [0, 1]))"]
    if dtype == "f4" and THOROUGH:
        texts += ["a[:, None] @ b[:2]", "a[..., :3] @ b[0, :3]", "dot(a, b)", "vecdot(a, a[0])",
                  "a[0, 0] @ b"]
    wide = np.longdouble if dtype[0] == "f" else "?" if dtype == "?" else "i8"
    exact = {name: array.astype(wide) for name, array in inputs.items()}
    for text, got in zip(texts, evaluate(fragma, mode, texts, inputs)):
        text = text.replace("vecdot(a, a[0])", "sum(a * a[0], -1)")
        wanted = by_numpy(text, exact)
        if dtype[0] != "f":
            assert_same(got, wanted, text)
            continue
        assert (got.dtype, got.shape) == (max(dtype, "f4"), wanted.shape), text
        sizes = by_numpy(text, {name: abs(array) for name, array in exact.items()})
        assert (abs(got - wanted) <= 8 * np.finfo(got.dtype).eps * sizes).all(), text


@modes("whole")
def test_indexing_by_arrays_and_masks(fragma, mode):
    rng = generator("i2")
    a = draw(rng, "i2", (7, 13, 67))
    texts = ["a[1:, i, ::-3]", "a[i, :, j]", "a[:, m]", "take_along_axis(a, k, 1)", "a[[]]"]
    if THOROUGH:
        texts += ["a[i]", "a[2, None, ..., j]", "a[:, i, 5]", "a[a > 99]", "a[a > 40000]",
                  "a[[0, -1], [[1], [2]]]", "a[True]", "a[nonzero(m[:7, :13])]", "argwhere(m)",
                  "compress([0, 1, 1], a, 2)", "take(a, 99 * i, mode='clip')",
                  "take(a, 9 * j, -2, mode='wrap')",
                  "searchsorted([5, 1, 3, 3], [0, 3, 3.5, 9], sorter=[1, 2, 3, 0])"]
    agree(fragma, mode, texts, a=a, i=rng.integers(-7, 7, (3, 1)), j=rng.integers(0, 67, 5, "u2"),
          m=rng.random((13, 67)) < 0.3, k=rng.integers(-13, 13, (1, 5, 67)))


def test_reduce_gives_percentiles(fragma):
    a = generator("u1").integers(0, 255, (6, 7, 3), "u1")
    np.save("a", a)
    [line] = fragma.json("reduce", "a.npy", "--op", "median", "--percentile", "25,62.5",
                         "--percentile", 25)
    assert line == {"file": "a.npy", "median": np.median(a, (0, 1)).tolist(),
                    **{f"p{p}": np.percentile(a, p, (0, 1)).tolist() for p in (25, 62.5)}}
    fragma("reduce", "a.npy", "--op", "median", "--axis", "y", "-o", "m.npy")
    assert_same(np.load("m.npy"), np.median(a, 0, keepdims=True), "columns")
    assert "'101'" in fragma.fails(2, "reduce", "a.npy", "--percentile", "5,101")
    assert "one statistic" in fragma.fails(2, "reduce", "a.npy", "--percentile", "1,2", "-om.npy")


def test_a_mask_is_taken_anew_in_each_frame(fragma):
    frames = [bytes([1, 9, 9, 1]), bytes([7, 1, 8, 9]), bytes([1, 1, 1, 1])]
    video = b"YUV4MPEG2 W2 H2 F1:1 Cmono\n" + b"".join(b"FRAME\n" + frame for frame in frames)
    lines = fragma.json("eval", "a[a > 5]", "-", input=video)
    assert [line["result"] for line in lines] == [[9, 9], [7, 8, 9], []]


@pytest.mark.parametrize("text, message", [
    ("a[[1, 7]]", "index 7 is out of bounds for axis 0 with size 5"),
    ("a[:, i]", "index -9 is out of bounds for axis 1 with size 3"),
    *[("take(a, uint64(i))", "index 18446744073709551607 is out of bounds"),
      ("percentile(a, i)", "percentile -9 is outside")] * THOROUGH,
    ("a[a]", "indices must be integers, not f32"),
    ("a[i > 0]", "a mask of the shape (2,) does not match the shape (5, 3)"),
    ("a[[0, 1], [0, 1, 2]]", "(2,) and (3,)"),
    ("take_along_axis(a, i, 0)", "indices of the shape (2,) do not suit the shape (5, 3)"),
    ("percentile(a, [5, 101])", "percentile 101 is outside the range 0 to 100"),
    ("quantile(a, nan)", "quantile nan is outside"),
    ("repeat(i, [1, -2])", "the count -2 is negative"),
    ("a @ a", "the shapes (5, 3) and (5, 3) do not match: 3 is not 5"),
    ("tensordot(a, a, ([0], [0, 1]))", "two lists of as many axes"),
    ("sort(a, 2)", "axis 2 is out of bounds"),
    ("searchsorted(a, 1)", "not the shape (5, 3)"),
])
def test_bad_input_is_named(fragma, text, message):
    np.save("a", np.zeros((5, 3), "f4"))
    np.save("i", np.array([2, -9]))
    inputs = [f"--input={name}={name}.npy" for name in "ai"]
    assert message in fragma.fails(2, "eval", f"a; i; {text}", *inputs, "-o", "out.npy")
    assert not os.path.exists("out.npy")
