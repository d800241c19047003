"""Taking, searching, sorting, percentiles and matrix products against NumPy, on seeded data.

Each mode takes its turn of the types. FRAGMA_ALL_TYPES=1 runs every type in every mode, and
FRAGMA_SEED=N draws other data and shapes.
"""
import os
import warnings

import numpy as np
import pytest

SEED = int(os.environ.get("FRAGMA_SEED", 0))
TYPES = ["f4", "u1", "i8", "u2", "f8", "i1", "u4", "?", "i2", "u8", "f2", "i4"]
SMALL = ["--max-texture", 16, "--max-memory", "1M"]
GLES = {"MESA_GLES_VERSION_OVERRIDE": "3.0"}
MODES = {"whole": ([], {}), "paged": (SMALL, {}),
         "gles": (["--api", "gles"], GLES), "gles-paged": (["--api", "gles", *SMALL], GLES)}


def cases(turn):
    """Pairs of a mode and a type. Tests that differ in `turn` pair them differently."""
    return [(mode, dtype) for i, dtype in enumerate(TYPES) for j, mode in enumerate(MODES)
            if os.environ.get("FRAGMA_ALL_TYPES") or (i + turn) % len(MODES) == j]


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
        return np.asarray(eval(text, {**vars(np), **inputs}))


def assert_same(got, wanted, text):
    """The same type, shape and values, and the same sign of zero."""
    assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape), text
    np.testing.assert_array_equal(got, wanted, text)
    if got.dtype.kind == "f":
        np.testing.assert_array_equal(np.signbit(got[got == 0]), np.signbit(wanted[got == 0]), text)


def agree(fragma, mode, texts, **inputs):
    """A text is for both, or else a pair with NumPy's second."""
    pairs = [(text, text) if isinstance(text, str) else text for text in texts]
    for got, (text, reference) in zip(evaluate(fragma, mode, [p[0] for p in pairs], inputs), pairs):
        assert_same(got, by_numpy(reference, inputs), text)


@pytest.mark.parametrize("mode, dtype", cases(0))
def test_taking_and_searching(fragma, mode, dtype):
    rng = generator(dtype)
    a = draw(rng, dtype, (odd(rng, 5, 9), odd(rng, 9, 15), odd(rng, 101, 131)))
    agree(fragma, mode, ["take(a, i)", "searchsorted(s, a[0], side='right')"],
          a=a, i=rng.integers(-a.size, a.size, (37, odd(rng, 40, 90))),
          s=np.sort(draw(rng, dtype, (odd(rng, 900, 1200),))))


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
    ("searchsorted(a, 1)", "not the shape (5, 3)"),
])
def test_bad_input_is_named(fragma, text, message):
    np.save("a", np.zeros((5, 3), "f4"))
    np.save("i", np.array([2, -9]))
    np.save("u", np.array([2, 2**64 - 1], "u8"))
    inputs = [f"--input={name}={name}.npy" for name in "aiu"]
    assert message in fragma.fails(2, "eval", f"a; i; u; {text}", *inputs, "-o", "out.npy")
    assert not os.path.exists("out.npy")
