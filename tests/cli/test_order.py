"""Taking, searching, sorting, percentiles and matrix products against NumPy, on seeded data.

Each mode takes its turn of the types. FRAGMA_ALL_TYPES=1 runs every type in every mode, and
FRAGMA_SEED=N draws other data and shapes.
"""
import os
import warnings
from fractions import Fraction

import numpy as np
import pytest

SEED = int(os.environ.get("FRAGMA_SEED", 0))
TYPES = ["f4", "u1", "i8", "u2", "f8", "i1", "u4", "?", "i2", "u8", "f2", "i4"]
SMALL = ["--max-texture", 16, "--max-memory", "1M"]
GLES = {"MESA_GLES_VERSION_OVERRIDE": "3.0"}
MODES = {"whole": ([], {}), "paged": (SMALL, {}),
         "gles": (["--api", "gles"], GLES), "gles-paged": (["--api", "gles", *SMALL], GLES)}


def cases():
    return [(mode, dtype) for i, dtype in enumerate(TYPES) for j, mode in enumerate(MODES)
            if os.environ.get("FRAGMA_ALL_TYPES") or (i + SEED) % len(MODES) == j]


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


@pytest.mark.parametrize("mode, dtype", cases())
def test_each_type(fragma, mode, dtype):
    rng = generator(dtype)
    rows = 9 if "paged" in mode else 20 * 16 // np.dtype(dtype).itemsize * 3 + 1
    a = draw(rng, dtype, (rows, odd(rng, 500, 700)))
    real = "f4" if a.itemsize < 4 or dtype == "f4" else "f8"
    q = [*rng.uniform(0, 100, 2), float(rng.choice([0, 50, 100]))]
    agree(fragma, mode,
          ["take(a, i)", "searchsorted(s, b, side='right')",
           ("sort(b)", "sort(b, kind='stable')"),
           (f"nanpercentile(a, {q})", f"exact_percentiles(a, {q}, None, '{real}')")],
          "--precision", f"f{8 * int(real[1])}", a=a, b=a[:3],
          i=rng.integers(-a.size, a.size, (37, odd(rng, 40, 90))), s=np.sort(a[3]))


@pytest.mark.parametrize("mode", ["whole", "gles-paged"])
def test_sorting(fragma, mode):
    rng = generator("f4")
    a = draw(rng, "f4", (odd(rng, 9, 15), odd(rng, 131, 151)))
    texts = [("argsort(a, None, descending=True)", "descending_order(a.ravel(), 0)"),
             ("argsort(a, 0)", "argsort(a, 0, kind='stable')")]
    if mode == "whole":
        texts += ["unique(n)", ("unique_all(n)[1]", "unique(n, return_index=True)[1]"),
                  ("unique_counts(n)[1]", "unique(n, return_counts=True)[1]"),
                  ("unique_inverse(n)[1]", "unique(n, return_inverse=True)[1].reshape(n.shape)"),
                  "repeat(n, n % 3)", "sort(n[:0])", "argsort(n[:1])"]
    agree(fragma, mode, texts, a=a, n=rng.integers(-20, 20, 99))


@pytest.mark.parametrize("mode", ["paged", "gles"])
def test_percentiles_over_axes(fragma, mode):
    rng = generator("f4")
    a = rng.standard_normal((5, 3, odd(rng, 2800, 3000)), "f4")
    a[1, 2, 7] = np.nan
    q = [1, 30, 50, 99]
    texts = ["median(a, 0)", "median(a, (0, 2), keepdims=True)",
             (f"nanpercentile(a, {q}, 2)", f"exact_percentiles(a, {q}, 2, 'f4')")]
    if mode == "gles":
        texts += [f"quantile(n, q, 1, method='{method}')" for method in ("nearest", "higher")]
        texts += ["percentile(n, arange(51) * 2, method='lower')",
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
    agree(fragma, "gles", ["percentile(a, [5, 50, 95], 1, method='lower')", "median(a, 1)"],
          a=a)


@pytest.mark.parametrize("mode, dtype", [
    ("whole", "f8"), ("paged", "f4"), ("gles", "f4"), ("gles-paged", "u1"), ("gles", "i4")])
def test_matrix_products(fragma, mode, dtype):
    rng = generator(dtype)
    inner = odd(rng, 131, 299)
    shapes = {"a": (3, odd(rng, 5, 19), inner), "b": (3, inner, odd(rng, 21, 39))}
    inputs = {name: rng.standard_normal(shape).astype(dtype) if dtype[0] == "f"
              else draw(rng, dtype, shape) // (16 if dtype == "i4" else 1)
              for name, shape in shapes.items()}
    texts = ["a @ b"]
    if (mode, dtype) == ("gles", "f4"):
        texts += ["a[0] @ b", "a[:, None] @ b[:2]", "a[0, 0] @ b", "a[..., :3] @ b[0, :3]",
                  "tensordot(a, b, ([0, 2], [0, 1]))", "dot(a, b)", "vecdot(a, a[0])"]
    wide = np.longdouble if dtype[0] == "f" else "i8"
    exact = {name: array.astype(wide) for name, array in inputs.items()}
    for text, got in zip(texts, evaluate(fragma, mode, texts, inputs)):
        text = text.replace("vecdot(a, a[0])", "sum(a * a[0], -1)")
        wanted = by_numpy(text, exact)
        if dtype[0] != "f":
            assert_same(got, wanted, text)
            continue
        assert (got.dtype, got.shape) == (dtype, wanted.shape), text
        sizes = by_numpy(text, {name: abs(array) for name, array in exact.items()})
        assert (abs(got - wanted) <= 8 * np.finfo(dtype).eps * sizes).all(), text


@pytest.mark.parametrize("mode", ["whole", "gles-paged"])
def test_indexing_by_arrays_and_masks(fragma, mode):
    rng = generator("i2")
    a = draw(rng, "i2", (7, 13, 67))
    texts = ["a[i]", "a[1:, i, ::-3]", "a[i, :, j]", "a[2, None, ..., j]", "a[:, i, 5]",
             "a[a > 99]", "a[:, m]", "take_along_axis(a, k, 1)", "take(a, 9 * j, -2, mode='wrap')"]
    if mode == "whole":
        texts += ["a[[0, -1], [[1], [2]]]", "a[[]]", "a[True]", "a[a > 40000]",
                  "a[nonzero(m[:7, :13])]", "argwhere(m)", "compress([0, 1, 1], a, 2)",
                  "take(a, 99 * i, mode='clip')",
                  "searchsorted([5, 1, 3, 3], [0, 3, 3.5, 9], sorter=[1, 2, 3, 0])"]
    agree(fragma, mode, texts, a=a, i=rng.integers(-7, 7, (3, 1)), j=rng.integers(0, 67, 5, "u2"),
          m=rng.random((13, 67)) < 0.3, k=rng.integers(-13, 13, (1, 5, 67)))


@pytest.mark.parametrize("text, message", [
    ("a[[1, 7]]", "index 7 is out of bounds for axis 0 with size 5"),
    ("a[:, i]", "index -9 is out of bounds for axis 1 with size 3"),
    ("take(a, u)", "index 18446744073709551615 is out of bounds for axis 0 with size 15"),
    ("a[a]", "indices must be integers, not f32"),
    ("a[i > 0]", "a mask of the shape (2,) does not match the shape (5, 3)"),
    ("a[[0, 1], [0, 1, 2]]", "(2,) and (3,)"),
    ("take_along_axis(a, i, 0)", "indices of the shape (2,) do not suit the shape (5, 3)"),
    ("percentile(a, [5, 101])", "percentile 101 is outside the range 0 to 100"),
    ("quantile(a, nan)", "quantile nan is outside"),
    ("percentile(a, i)", "percentile -9 is outside"),
    ("repeat(i, [1, -2])", "the count -2 is negative"),
    ("a @ a", "the shapes (5, 3) and (5, 3) do not match: 3 is not 5"),
    ("tensordot(a, a, ([0], [0, 1]))", "two lists of as many axes"),
    ("sort(a, 2)", "axis 2 is out of bounds"),
    ("searchsorted(a, 1)", "not the shape (5, 3)"),
])
def test_bad_input_is_named(fragma, text, message):
    np.save("a", np.zeros((5, 3), "f4"))
    np.save("i", np.array([2, -9]))
    np.save("u", np.array([2, 2**64 - 1], "u8"))
    inputs = [f"--input={name}={name}.npy" for name in "aiu"]
    assert message in fragma.fails(2, "eval", f"a; i; u; {text}", *inputs, "-o", "out.npy")
    assert not os.path.exists("out.npy")
