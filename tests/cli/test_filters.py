"""The filters of eval, against the same text run by SciPy in doubles."""
import os
import random
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

MODES = ("reflect", "constant", "nearest", "mirror", "wrap")
NAMES = {**vars(np), **vars(ndimage), "mean": np.mean, "sum": np.sum}
WARP_MODES = (*MODES, "grid-constant", "grid-wrap")
TYPES = ("f4", "u1", "i2", "u2", "f8", "i8", "u4", "i1", "i4", "u8", "?", "f2")
PAGED = ("--max-texture", 16, "--max-memory", "1M")
GLES = ("--api", "gles", "--precision", "f32")
SETTINGS = {"paged": PAGED, "gles": GLES, "whole": (), "paged-gles": (*PAGED, *GLES)}
SHAPES = ((45, 67), (1301,), (23, 31, 3), (7, 9, 37), (3, 4, 5, 6))
EXHAUSTIVE = bool(os.environ.get("FRAGMA_TEST_EXHAUSTIVE"))
# Each type takes one setting and some of the filters, unless all are asked for.
CASES = [(dtype, list(SETTINGS)[(i + turn) % 4], i + 13 * turn)
         for turn in range(1 + 3 * EXHAUSTIVE) for i, dtype in enumerate(TYPES)]


def noise(shape, dtype, seed=1):
    generator = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return generator.uniform(-1, 1, shape).astype(dtype)
    if np.dtype(dtype) == bool:
        return generator.random(shape) < 0.5
    limits = np.iinfo(dtype)
    return generator.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def evaluate(fragma, texts, *options, **arrays):
    words = []
    for name, array in arrays.items():
        np.save(f"{name}.npy", array)
        words += ["-i", f"{name}={name}.npy"]
    for i in range(len(texts)):
        words += ["-o", f"r{i}=r{i}.npy"]
    fragma("eval", "\n".join(f"r{i} = {text}" for i, text in enumerate(texts)), *words, *options)
    return [np.load(f"r{i}.npy") for i in range(len(texts))]


def check(fragma, texts, *options, **arrays):
    """Errors are relative to the largest input or result. Integers are rounded once, and clipped
    where they keep their type."""
    doubles = {name: array.astype(float) for name, array in arrays.items()}
    wide = arrays["a"].dtype.itemsize > (4 if arrays["a"].dtype.kind == "f" else 2)
    relative = 1e-12 if wide and "f32" not in options else 2e-6
    results = evaluate(fragma, texts, *options, **arrays)
    for text, got in zip(texts, results):
        wanted = eval(text, {**NAMES, **doubles})
        scale = max(np.abs(values[np.isfinite(values)]).max(initial=0)
                    for values in (wanted, doubles["a"]))
        if text.startswith(("rotate", "map_", "affine", "shift")) and got.dtype.kind in "iu":
            wanted = wanted.clip(float(np.iinfo(got.dtype).min), float(np.iinfo(got.dtype).max))
        assert got.shape == wanted.shape, text
        np.testing.assert_allclose(got.astype(float), wanted, rtol=0, err_msg=text,
                                   atol=scale * relative + 0.5 * (got.dtype.kind in "iu"))
    return results


def check_exactly(fragma, texts, *options, a):
    """SciPy picks among doubles, so it is given each value's place in the order."""
    values, places = np.unique(np.append(a, a.dtype.type(1)), return_inverse=True)
    results = evaluate(fragma, [text.format(cval=1) for text in texts], *options, a=a)
    for text, got in zip(texts, results):
        picked = eval(text.format(cval=places[-1]), {**NAMES, "a": places[:-1].reshape(a.shape)})
        assert got.dtype == a.dtype, text
        np.testing.assert_array_equal(got, values[picked], err_msg=text)


def random_array(choose, shape, values):
    array = np.reshape([choose.choice(values) for _ in range(np.prod(shape))], shape)
    array.flat[0] = 1
    return array.tolist()


def random_window(choose, rank):
    sides = [choose.randint(1, 5 if rank < 3 else 3) for _ in range(rank)]
    return sides, [choose.randint(-(side // 2), (side - 1) // 2) for side in sides]


def linear_text(choose, rank, mode, kind):
    border = f"mode='{mode}', cval={choose.choice((0, 7, -1.5))}"
    sides, origin = random_window(choose, rank)
    name, axis = choose.choice(("convolve", "correlate")), choose.randrange(rank)
    weights = (0, 1, -2, 0.5, 0.25, 3)
    return [
        f"gaussian_filter(a, {[choose.choice((0, 0.7, 2.5)) for _ in range(rank)]}, "
        f"{[choose.randrange(3) for _ in range(rank)]}, {border})",
        f"{name}(a, {random_array(choose, sides, weights)}, {border}, origin={origin})",
        f"uniform_filter(a, {sides}, {border}, origin={origin})",
        f"{name}1d(a, {random_array(choose, [choose.randint(3, 12)], weights)}, {axis}, {border}, "
        f"origin={choose.randint(-1, 1)})",
        f"sobel(a, {axis}, {border})", f"laplace(a, {border})"][kind % 6]


def order_text(choose, rank, mode, kind):
    sides, origin = random_window(choose, rank)
    window = choose.choice((f"size={sides}", f"footprint={random_array(choose, sides, (0, 1, 1))}"))
    start = ("median_filter(a", "minimum_filter(a", "percentile_filter(a, 30", "maximum_filter(a")
    return f"{start[kind % 4]}, {window}, mode='{mode}', cval={{cval}}, origin={origin})"


def warp_text(choose, shape, mode, order, kind):
    rank = len(shape)
    spline = f"order={order}, mode='{mode}', cval={choose.choice((0, 3.5)) if order else '{cval}'}"
    if kind % 3 == 0 and rank > 1:
        return (f"rotate(a, {choose.uniform(-400, 400):.2f}, {choose.sample(range(rank), 2)}, "
                f"{choose.random() < 0.5}, {spline})")
    if kind % 3 == 1:
        # Quarters are exact in every type, and meet the ends and the ties.
        places = [[choose.randint(-4 - i % 2 * 10 * side, (4 + i % 2 * 10) * side) / 4
                   for i in range(101)] for side in shape]
        return f"map_coordinates(a, {places}, {spline})"
    matrix = [[choose.uniform(-0.4, 0.4) + (i == j) for j in range(rank)] for i in range(rank)]
    return (f"affine_transform(a, {matrix}, {[choose.uniform(-3, 3) for _ in shape]}, "
            f"{[side + choose.randint(-1, 3) for side in shape]}, {spline})")


@pytest.mark.parametrize("dtype, setting, seed", CASES)
def test_random_filters_agree_with_scipy(fragma, dtype, setting, seed):
    choose, shape, options = random.Random(seed), SHAPES[seed % 5], SETTINGS[setting]
    a, mode, order = noise(shape, dtype, seed), MODES[(seed + seed // 5) % 5], (1, 0, 3)[seed % 3]
    exact = [order_text(choose, a.ndim, mode, seed // 2)]
    close = [linear_text(choose, a.ndim, mode, seed)]
    warp = warp_text(choose, shape, WARP_MODES[seed % 7], order, seed // 3)
    if not EXHAUSTIVE:  # Compiling is what takes the time.
        exact, close = exact * (seed % 2), close * (seed % 2 == 0 or seed < 6)
    if EXHAUSTIVE or seed < 7:
        (close if order else exact).append(warp)
    if exact:
        check_exactly(fragma, exact, *options, a=a)
    if close:
        check(fragma, close, *options, a=a >> 12 if dtype in ("i8", "u8") else a)


def test_gaussians_wider_than_the_array(fragma):
    check(fragma, [f"gaussian_filter1d(a, {sigma}, 0, {order}, None, '{mode}', 0.25, 1.5) * {gain}"
                   for mode in MODES for sigma, order, gain in ((11, 0, 1), (3000, 1, 1000))],
          a=noise((9, 5), "f8"))


def test_windows_longer_than_the_array(fragma):
    check(fragma, [text for mode in (MODES if EXHAUSTIVE else ["constant"]) for text in (
        f"uniform_filter1d(a, 1003, 0, None, '{mode}', 0.25, -200)",
        f"maximum_filter1d(a, 45, 0, None, '{mode}', 0.25, 21)")], a=noise((3, 9), "f4"))


def test_a_rank_counts_repeated_neighbours(fragma):
    a = noise((3, 5), "u1")
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(a, 20, "symmetric"), (41, 41))
    assert np.array_equal(evaluate(fragma, ["rank_filter(a, 700, 41)"], a=a)[0],
                          np.sort(windows.reshape(3, 5, -1))[..., 700])


def test_huge_windows_cost_nothing(fragma):
    a = noise((3, 9), "f4")
    smooth, mean, top = evaluate(fragma, ["gaussian_filter(a, (1e15, 0))",
                                          "uniform_filter(a, (10**15, 1))",
                                          "maximum_filter(a, (10**15, 1))"], a=a)
    assert np.abs(smooth - a.mean(0)).max() < 1e-6 and np.abs(mean - a.mean(0)).max() < 1e-6
    assert (top == a.max(0)).all()


@pytest.mark.parametrize("options", [(), ("--max-texture", 64, *GLES)][:1 + EXHAUSTIVE])
def test_large_pictures_have_shaders_of_their_own(fragma, options):
    smooth, = check(fragma, ["gaussian_filter(a, (0.3, 0.5, 0))"], *options,
                    a=noise((401, 443, 3), "u1"))
    assert smooth.dtype == np.uint8
    check_exactly(fragma, ["median_filter(a, (3, 4), mode='wrap')"], *options,
                  a=noise((99, 301), "u2"))


def test_large_planes_with_long_and_separable_kernels(fragma):
    outer = np.outer([1, 4, 6, 4, 1, 2, 3], [1, -2, 3, 2, -1, 5, 1]).tolist()
    texts = [f"convolve(a, {outer}, mode='constant', cval=2)", "gaussian_filter1d(a, 11, 0)",
             "rotate(a, 30, order=1)",
             f"correlate(a, {noise((3, 4), 'f8').tolist()}, mode='mirror')"]
    check(fragma, texts, a=noise((613, 701), "f4"))
    steps = fragma("eval", texts[0], "a.npy", "--explain", "--pass-style", "fragment").stdout
    assert b"in 2 passes" in steps


def test_nan_reaches_only_its_windows(fragma):
    a = noise((5, 9), "f4")
    a[2, 2], a[2, 7] = np.nan, np.inf
    check(fragma, ["gaussian_filter(a, 0.5, truncate=2)", "laplace(a[:, :5])"], a=a)
    least, middle = evaluate(fragma, ["minimum_filter(a, 3)", "median_filter(a, 3)"], a=a)
    assert np.array_equal(np.isnan(least), ndimage.maximum_filter(np.isnan(a), 3))
    assert np.array_equal(middle, ndimage.median_filter(np.where(np.isnan(a), np.inf, a), 3))


def test_integers_widen_rather_than_wrap(fragma):
    a = noise((5, 9), "u1")
    wide, clipped = evaluate(fragma, ["sobel(a)", "sobel(a, output=uint8)"], a=a)
    assert wide.dtype == np.int64 and np.array_equal(wide, ndimage.sobel(a.astype(int)))
    assert clipped.dtype == np.uint8 and np.array_equal(clipped, wide.clip(0, 255))


@pytest.mark.parametrize("text, words", [
    ("gaussian_filter(a, -2)", "not -2"), ("gaussian_filter(a, (1, 2, 3))", "3 values"),
    ("convolve(a, [1, 2, 1])", "(3,)"), ("convolve(a, [[1, nan]])", "holds nan"),
    ("median_filter(a, 0)", "not 0"), ("uniform_filter(a, 3, origin=2)", "not 2"),
    ("sobel(a, mode='edge')", "not edge"), ("percentile_filter(a, 101, 3)", "not 101"),
    ("rotate(a, 3, order=2)", "not 2"), ("map_coordinates(a, [[1, 2]])", "(1, 2)"),
    ("affine_transform(a, [[1, 0, 0, 0]])", "(1, 4)"), ("blur(a[0], 1)", "(9,)"),
    ("map_coordinates(a, [[1e12], [0]], mode='wrap')", "cannot be wrapped")])
def test_bad_arguments_are_named(fragma, text, words):
    np.save("a.npy", noise((5, 9), "f4"))
    assert words in fragma.fails(2, "eval", text, "a.npy")


def blurred(values, sigma):
    return ndimage.gaussian_filter(values.astype(float), (sigma, sigma, 0))


def test_blur_and_sharpen_keep_channels_apart(fragma):
    a = noise((41, 35, 3), "u1")
    soft, sharp = evaluate(fragma, ["blur(a, 2)", "sharpen(a, 2, 1.5)"], a=a)
    assert soft.dtype == sharp.dtype == np.uint8
    assert np.abs(soft - blurred(a, 2)).max() < 0.501
    assert np.abs(sharp - np.clip(a + 1.5 * (a - blurred(a, 2)), 0, 255)).max() < 0.501


def test_hidden_colours_do_not_show(fragma):
    a = noise((41, 35, 4), "u1")
    a[:, :20] = (255, 0, 255, 0)
    Image.fromarray(a).save("a.png")
    fragma("eval", "soft = blur(a, 2); sharp = sharpen(a, 2)", "-i", "a.png", "-o", "soft=soft.png",
           "-o", "sharp=sharp.png")
    soft, sharp = (np.asarray(Image.open(name)) for name in ("soft.png", "sharp.png"))
    alpha = blurred(a[..., 3:], 2)
    colours = blurred(a[..., :3] * a[..., 3:].astype(float), 2) / np.maximum(alpha, 1e-30)
    assert np.abs(soft - np.dstack([colours, alpha])).max() < 0.501
    assert np.abs(sharp[..., :3] - np.clip(2.0 * a[..., :3] - colours, 0, 255)).max() < 0.501
    assert np.array_equal(sharp[..., 3], a[..., 3])


def test_the_example_counts_its_cells(fragma):
    folder = Path(__file__).resolve().parents[2] / "examples/cells"
    cells = runpy.run_path(folder / "simulate.py")["CELLS"]
    fragma("eval", "-f", folder / "count.txt", "-i", "stack=stack.npy", "-o", "picture=cells.png",
           "-o", "count=count.csv")
    wanted = {**NAMES, "stack": np.load("stack.npy")}
    exec((folder / "count.txt").read_text(), wanted)
    assert np.loadtxt("count.csv") == wanted["count"] == cells
    assert np.abs(np.asarray(Image.open("cells.png")) - wanted["picture"]).max() < 1


def test_wide_integers_that_the_text_makes_are_filtered_in_f64(fragma):
    a = np.random.default_rng(8).integers(60000, 60005, (7, 9), "u2")
    means, moved = evaluate(fragma, ["uniform_filter(a * a, 3)", "shift(a * a, 1, order=1)"], a=a)
    squares = a.astype(float) ** 2
    assert abs(means - ndimage.uniform_filter(squares, 3)).max() <= 0.5
    assert np.array_equal(moved, ndimage.shift(squares, 1, order=1))
