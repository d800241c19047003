"""reduce and compare on .npy files that are no pictures."""
import numpy as np
import pytest


@pytest.mark.parametrize("shape, dtype, order", [
    ((7, 9, 11), "f4", "C"), ((30, 40, 6), "u2", "F"), ((2, 3, 4, 5, 2), ">i8", "C")])
@pytest.mark.parametrize("limits", [[], ["--max-memory", "1M"]])
def test_reduce_takes_any_shape(fragma, shape, dtype, order, limits):
    shape = (shape[0] * (60 if limits else 1), *shape[1:])
    values = (np.random.default_rng(1).random(shape) * 60000).astype(dtype, order)
    np.save("a.npy", values)
    stats, = fragma.json("reduce", "a.npy", *limits)
    assert stats["count"] == [values.size] and stats["max"] == [values.max()]
    assert stats["mean"] == pytest.approx([values.mean(dtype=float)], rel=1e-9)
    assert stats["argmin"] == [list(np.unravel_index(values.argmin(), shape))]


def test_compare_takes_any_shape(fragma):
    a = np.arange(5 * 6 * 7, dtype="f4").reshape(5, 6, 7)
    b = np.asfortranarray(a)
    b[3, 2, 6] += 2
    for name, values in dict(a=a, b=b, c=a.reshape(6, 5, 7)).items():
        np.save(name, values)
    result, = fragma.json("compare", "a.npy", "b.npy", "--tolerance", 2)
    assert (result["max_abs"], result["worst"], result["ssim"]) == (2, [3, 2, 6], "nan")
    assert b"2 at [3, 2, 6]" in fragma("compare", "a.npy", "b.npy", status=1).stdout
    message = fragma.fails(2, "compare", "a.npy", "c.npy")
    assert "(5, 6, 7)" in message and "(6, 5, 7)" in message


def test_what_needs_a_picture_points_to_eval(fragma):
    np.save("a.npy", np.zeros((2, 3, 5)))
    for words in ("reduce a.npy --op sum --axis x -o b.npy", "compare a.npy a.npy --diff d.png",
                  "resize a.npy --scale 2 -o b.npy"):
        assert "fragma eval" in fragma.fails(2, *words.split())
