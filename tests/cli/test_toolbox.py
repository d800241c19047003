"""scan, histogram, window and compare, against NumPy and SciPy."""
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage


@pytest.fixture
def photo(fragma):
    """photo.png: smooth colours under noise."""
    y, x = np.mgrid[:45, :61]
    noise = np.random.default_rng(1).integers(0, 60, (45, 61, 3))
    pixels = (np.dstack([3 * x, 4 * y, x + y]) + noise).astype("u1")
    Image.fromarray(pixels).save("photo.png")
    return pixels


def test_window_places_even_sizes_as_scipy(fragma, photo):
    fragma("window", "photo.png", "-o", "out.png", "--op", "max", "--size", "15x4")
    wanted = ndimage.maximum_filter(photo, (4, 15, 1), mode="nearest")
    assert np.array_equal(Image.open("out.png"), wanted)


def test_window_keeps_f64_and_the_rank(fragma):
    values = np.random.default_rng(2).random(50)
    np.save("a.npy", values)
    result = fragma("window", "a.npy", "-o", "b.npy", "--op", "mean", "--size", "6x200")
    assert not result.stderr
    got = np.load("b.npy")
    assert got.shape == (50,) and got.dtype == "f8"
    assert np.allclose(got, ndimage.uniform_filter(values, 6, mode="nearest"), rtol=1e-14, atol=0)


@pytest.mark.parametrize("values, op, size, wanted", [
    ([[-7] * 5, [-7] * 5, [-7] * 4 + [-2]], "max", "15x15", -2),
    ([1, np.nan, -np.nan, np.nan, 1], "max", "3x1", np.nan),
    ([1, np.nan, -np.nan, np.nan, 1], "min", "3x1", np.nan),
    ([np.finfo("f4").min] * 3, "mean", "7x1", np.finfo("f4").min)])
def test_window_of_awkward_values(fragma, values, op, size, wanted):
    np.save("a.npy", np.array(values, "f4"))
    fragma("window", "a.npy", "-o", "b.npy", "--op", op, "--size", size)
    assert np.array_equal(np.load("b.npy"), np.full(np.shape(values), wanted), equal_nan=True)


def test_scan_keeps_small_terms(fragma):
    np.save("a.npy", np.array([16777216, 1, 1], "f4"))
    fragma("scan", "a.npy", "-o", "b.npy")
    assert np.load("b.npy")[-1] == 16777218


def test_scan_gives_a_summed_area_table(fragma, photo):
    fragma("scan", "photo.png", "-o", "table.npy", "--axis", "xy")
    got = np.load("table.npy")
    assert got.dtype == "u4" and np.array_equal(got, photo.cumsum(0).cumsum(1))


def test_scan_refuses_to_overflow(fragma, tmp_path):
    np.save("a.npy", np.full(3, 2**31 - 1, "i4"))
    assert "overflow" in fragma.fails(2, "scan", "a.npy", "-o", "b.npy")
    assert not (tmp_path / "b.npy").exists()
    fragma("scan", "a.npy", "-o", "b.npy", "--type", "i64", "--exclusive")
    assert np.load("b.npy").tolist() == [0, 2**31 - 1, 2**32 - 2]


def test_scan_keeps_i64_exact(fragma):
    np.save("a.npy", np.array([2**61, 1, -3], "i8"))
    assert not fragma("scan", "a.npy", "-o", "b.npy").stderr
    assert np.load("b.npy").tolist() == [2**61, 2**61 + 1, 2**61 - 2]
    np.save("a.npy", np.array([2, 2**63 - 1, 2**63 - 1], "i8"))
    assert "overflow" in fragma.fails(2, "scan", "a.npy", "-o", "b.npy", "--type", "i64")


@pytest.mark.parametrize("kind", ["f4", "f2", "i2"])
def test_histogram_has_numpys_bins(fragma, kind):
    values = (np.arange(-300, 1000) / (1 if kind == "i2" else 100)).astype(kind)
    np.save("a.npy", values)
    counts, edges = np.histogram(values, 70, (-0.7, 9.1))
    got = fragma.json("histogram", "a.npy", "--bins", 70, "--range", "-0.7:9.1")
    assert got == [{"edges": edges.tolist(), "counts": [counts.tolist()]}]


def test_histogram_finds_the_range_of_the_numbers(fragma):
    np.save("a.npy", np.array([2, np.nan, 2], "f4"))
    result = fragma("histogram", "a.npy", "--bins", 2)
    assert "NaN" in result.stderr
    rows = [line.split() for line in result.stdout.decode().splitlines()]
    assert rows[1] == ["1.5", "2", "0"] and rows[2][:3] == ["2", "2.5", "2"]
    assert set(rows[2][3]) == {"█"}
    np.save("a.npy", np.array([2, np.inf, 1], "f4"))
    assert "1:inf" in fragma.fails(2, "histogram", "a.npy")


def test_histogram_counts_past_24_bits(fragma):
    np.save("a.npy", np.full(2**24 + 3, 7, "u1"))
    assert fragma.json("histogram", "a.npy", "--max-memory", "8M")[0]["counts"] == [
        [2**24 + 3 if value == 7 else 0 for value in range(256)]]


def test_histogram_plots_each_channel(fragma, photo):
    got = fragma.json("histogram", "photo.png", "--plot", "plot.png")[0]
    assert got["edges"] == list(range(257))
    assert np.array_equal(got["counts"], [np.bincount(p.ravel(), minlength=256) for p in photo.T])
    plot = np.asarray(Image.open("plot.png")).astype(int)
    for channel in range(3):
        others = np.delete(plot, channel, 2).max(2)
        assert (plot[..., channel] > others + 80).sum() > 500
    ink = plot.max(2) < 100
    left, base = ink.sum(0).argmax(), ink.sum(1).argmax()
    for labels in (ink[base + 8:base + 30, left:], ink[50:base, :left - 8]):
        assert labels.sum() > 100


def ssim(a, b):
    """scikit-image's default for 8 bits, from its definition."""
    def mean(values):
        return ndimage.uniform_filter(values, (7, 7, 1))[3:-3, 3:-3]

    a, b = a.astype(float), b.astype(float)
    product, squares = mean(a) * mean(b), mean(a)**2 + mean(b)**2
    covariance, variances = mean(a * b) - product, mean(a * a + b * b) - squares
    return np.mean((2 * product + 2.55**2) / (squares + 2.55**2) *
                   (2 * covariance * 49 / 48 + 7.65**2) / (variances * 49 / 48 + 7.65**2))


def test_compare_measures_and_locates(fragma, photo):
    other = photo & 0xfc
    other[30, 20, 1] = photo[30, 20, 1] - 40
    Image.fromarray(other).save("other.png")
    got = fragma.json("compare", "photo.png", "other.png", "--tolerance", 3, "--diff", "diff.png",
                      status=1)[0]
    rmse = np.sqrt(np.mean((photo - other.astype(float))**2))
    assert (got["max_abs"], got["worst"], got["differing"]) == (40, [20, 30], 1)
    assert [got["rmse"], got["psnr"], got["ssim"]] == pytest.approx(
        [rmse, 20 * np.log10(255 / rmse), ssim(photo, other)], rel=1e-6)
    assert np.argwhere(np.asarray(Image.open("diff.png"))[..., 0] > 100).tolist() == [[30, 20]]
    passed = fragma("compare", "photo.png", "other.png", "--tolerance", 40)
    assert b"40 at [20, 30]" in passed.stdout
    same = fragma.json("compare", "photo.png", "photo.png")[0]
    assert (same["max_abs"], same["psnr"], same["ssim"]) == (0, "inf", 1)


@pytest.mark.parametrize("words", ["histogram photo.png --plot",
                                   "compare photo.png photo.png --diff"])
def test_a_picture_has_standard_output_to_itself(fragma, photo, tmp_path, words):
    fragma(*words.split(), "side.png")
    assert fragma(*words.split(), "-").stdout == (tmp_path / "side.png").read_bytes()
    assert "--json" in fragma.fails(2, *words.split(), "-", "--json")


def test_compare_never_passes_nan(fragma):
    np.save("a.npy", np.array([1, np.nan], "f4"))
    got = fragma.json("compare", "a.npy", "a.npy", "--tolerance", 1e9, status=1)[0]
    assert (got["max_abs"], got["worst"], got["differing"]) == ("nan", [1, 0], 1)


@pytest.mark.parametrize("words, named", [
    ("compare photo.png a.npy", "61x45x3 u8 with 5x1x1 f32"),
    ("histogram a.npy --range 4:4", "4:4"),
    ("histogram a.npy --range 0:0", "0:0"),
    ("histogram a.npy --range 0:inf", "0:inf"),
    ("histogram a.npy --range 7", "'7'"),
    ("window a.npy -o b.npy --op min --size 0x3", "0x3"),
    ("scan a.npy -o b.npy --type i64", "not i64")])
def test_bad_values_are_named(fragma, photo, words, named):
    np.save("a.npy", np.ones(5, "f4"))
    assert named in fragma.fails(2, *words.split())
