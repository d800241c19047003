"""The filters of eval, against the same text run by SciPy in doubles."""
import random

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

MODES = ("reflect", "constant", "nearest", "mirror", "wrap")
NAMES = {**vars(np), **vars(ndimage)}
PAGED = ("--max-texture", 32, "--max-memory", "1M")
GLES = ("--api", "gles")


def noise(shape, dtype, seed=1):
    generator = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return generator.uniform(-1, 1, shape).astype(dtype)
    if dtype == bool:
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
    """Errors are relative to the largest input or result. Integers are rounded once."""
    doubles = {name: array.astype(float) for name, array in arrays.items()}
    results = evaluate(fragma, texts, *options, **arrays)
    for text, got in zip(texts, results):
        wanted = eval(text, {**NAMES, **doubles})
        scale = max(np.abs(values[np.isfinite(values)]).max(initial=0)
                    for values in (wanted, doubles["a"]))
        wide = arrays["a"].dtype.itemsize > (4 if arrays["a"].dtype.kind == "f" else 2)
        tolerance = scale * (1e-13 if wide else 2e-6) + 0.5 * (got.dtype.kind in "iu")
        assert got.shape == wanted.shape, text
        np.testing.assert_allclose(got, wanted, rtol=0, atol=tolerance, err_msg=text)
    return results


def random_weights(choose, shape):
    return np.reshape([choose.choice((0, 1, -2, 0.5, 0.25, 3)) for _ in range(np.prod(shape))],
                      shape).tolist()


def linear_texts(choose, rank, mode):
    border = f"mode='{mode}', cval={choose.choice((0, 7, -1.5))}"
    shape = [choose.randint(1, 4) for _ in range(rank)]
    origin = [choose.randint(-(side // 2), (side - 1) // 2) for side in shape]
    line = random_weights(choose, [choose.randint(3, 12)])
    axis = choose.randrange(rank)
    return [
        f"gaussian_filter(a, {[choose.choice((0, 0.7, 2.5)) for _ in range(rank)]}, "
        f"{[choose.randrange(3) for _ in range(rank)]}, {border})",
        f"{choose.choice(('convolve', 'correlate'))}(a, {random_weights(choose, shape)}, {border}, "
        f"origin={origin})",
        f"{choose.choice(('convolve1d', 'correlate1d'))}(a, {line}, {axis}, {border}, "
        f"origin={choose.randint(-1, 1)})",
        choose.choice((f"sobel(a, {axis}, {border})", f"laplace(a, {border})"))]


@pytest.mark.parametrize("shape, dtype, options", [
    ((37, 53), "f4", ()), ((301,), "f4", ()), ((5, 9, 7), "f4", ()), ((45, 131), "f4", PAGED)])
def test_linear_filters_in_every_mode(fragma, shape, dtype, options):
    choose = random.Random(str(shape))
    texts = [text for mode in MODES for text in linear_texts(choose, len(shape), mode)]
    check(fragma, texts, *options, a=noise(shape, dtype))


def test_large_arrays_have_shaders_of_their_own(fragma):
    a = noise((613, 701), "u1")
    smooth, _ = check(fragma, ["gaussian_filter(a, 1.3)", "gaussian_filter1d(a, 11, mode='wrap')"],
                      a=a)
    assert smooth.dtype == np.uint8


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
