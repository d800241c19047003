"""Built-in operations give the same results in every pass style, paged and unpaged."""
import os

from pathlib import Path

import numpy as np
import pytest

EXHAUSTIVE = bool(os.environ.get("FRAGMA_TEST_EXHAUSTIVE"))
PAGED = ["--max-memory", "64K"]
# The type and channels of the input, the command, and by how much a style may round otherwise.
CASES = {
    "window": ("u1", 3, ["window", "a.npy", "--op", "max", "--size", "5x3"], 0),
    "convert": ("u2", 3, ["convert", "a.npy", "--type", "f32"], 0),
    "summed areas": ("u1", 1, ["scan", "a.npy", "--axis", "xy"], 0),
    "column sums": ("i2", 2, ["reduce", "a.npy", "--op", "sum", "--axis", "y"], 0),
    "resize": ("u1", 4, ["resize", "a.npy", "--size", "151x97"], 1),
    "eval": ("i2", 1, ["eval", "a[::-1, 1:] - max(a, axis=0)[:-1]", "-i", "a=a.npy"], 0),
}


@pytest.fixture(scope="module")
def styles(program):
    """Those that the device has, beside plain fragments."""
    return [style for style in ("in-place", "compute")
            if program.run("eval", "1", "--pass-style", style).returncode == 0]


def ways(styles, name):
    """Each compiles anew, so by default one style is paged and the other is not."""
    return [["--pass-style", style, *(PAGED if paged else [])]
            for number, style in enumerate(styles, len(name)) for paged in (0, 1)
            if EXHAUSTIVE or paged == number % 2]


def save_noise(name, dtype, channels):
    random = np.random.default_rng(list(name.encode()))
    height, width = 2 * random.integers(90, 130, 2) + 1
    limits = np.iinfo(dtype)
    values = random.integers(limits.min, limits.max, (height, width, channels), dtype, True)
    np.save("a.npy", values.squeeze())


@pytest.mark.parametrize("name", list(CASES)[:None if EXHAUSTIVE else 3])
def test_arrays_agree(fragma, styles, name):
    dtype, channels, words, rounding = CASES[name]
    save_noise(name, dtype, channels)
    fragma(*words, "-o", "drawn.npy", "--pass-style", "fragment")
    wanted = np.load("drawn.npy")
    for way in ways(styles, name):
        fragma(*words, "-o", "other.npy", *way)
        got = np.load("other.npy")
        assert (got.shape, got.dtype) == (wanted.shape, wanted.dtype)
        assert abs(got.astype(float) - wanted).max() <= rounding, way


@pytest.mark.parametrize("words", [["histogram"], *EXHAUSTIVE * [["reduce", "--op", "sum,argmax"]]])
def test_numbers_agree(fragma, styles, words):
    save_noise(words[0], "u1", 3)
    wanted = fragma.json(*words, "a.npy", "--pass-style", "fragment")
    for way in ways(styles, words[0]):
        assert fragma.json(*words, "a.npy", *way) == wanted, way


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_a_gpu_is_measured_once_for_its_style(fragma, api):
    np.save("a.npy", np.arange(4, dtype="f4"))
    # Mesa leaks a string when it is given another name.
    Path("leaks").write_text("leak:swrast_dri.so\n")

    def run():
        result = fragma("reduce", "a.npy", "--op", "sum", "--api", api, "-v", env={
            "force_gl_renderer": "AMD Radeon Graphics", "FRAGMA_CACHE_DIR": "cache",
            "LSAN_OPTIONS": f"suppressions={Path('leaks').resolve()}"})
        assert result.stdout.split() == [b"sum", b"6"]
        entry, = (path for path in Path("cache").iterdir()
                  if path.read_bytes().startswith(b"pass style"))
        style = result.stderr.split("style is ")[1].split()[0].encode()
        assert entry.read_bytes()[:-8].endswith(style)  # A checksum follows.
        return entry, entry.stat().st_mtime_ns
    entry, written = run()
    assert run() == (entry, written)
    entry.write_bytes(b"damaged")
    run()
