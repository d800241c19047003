"""<fragma/wide.glsl> against the host's own doubles and Python's integers."""
import numpy as np

SHADER = """#include <fragma/wide.glsl>
uniform usampler2D pairs;
out uvec4 result;
void main()
{
    uvec4 pair = fg_at(pairs, ivec2(fg_pos().x, 0));
    uvec2 a = pair.xy, b = pair.zw, rest, quotient = long_divide(a, b | uvec2(1u, 0u), rest);
    int row = fg_pos().y;
    result = row == 0   ? uvec4(f64_add(a, b), f64_subtract(a, b))
             : row == 1 ? uvec4(f64_multiply(a, b), f64_divide(a, b))
             : row == 2 ? uvec4(quotient, rest)
                        : uvec4(long_multiply(a, b), f64_less(a, b), long_less_signed(a, b));
}
"""


def test_arithmetic_is_exact(fragma, tmp_path):
    random = np.random.default_rng(1)
    special = np.array([0, 1, 3, 0.1, 2**53, 2.0**-53, 5e-324, 2.0**-1022, np.finfo("f8").max,
                        np.inf, np.nan])
    special = np.concatenate([special, -special])
    near = random.normal(size=(4000, 2)) * 2.0**random.integers(-30, 30, (4000, 2))
    pairs = np.concatenate([
        np.dstack(np.meshgrid(special, special)).reshape(-1, 2), near, near * 1e-310, near * 1e-158,
        random.integers(2**26, 2**28, (2000, 2)).astype("f8"),
        np.frombuffer(random.bytes(16 * 2000), "f8").reshape(-1, 2)])
    np.save("pairs.npy", pairs.view("u4")[None])
    (tmp_path / "wide.glsl").write_text(SHADER)
    fragma("run", "wide.glsl", "-i", "pairs.npy", "--size", f"{len(pairs)}x4", "-o", "out.npy")
    got = np.load("out.npy")

    a, b = pairs.T
    with np.errstate(all="ignore"):
        wanted = np.array([[a + b, a - b], [a * b, a / b]]).transpose(0, 2, 1)
        assert np.array_equal(got[3, :, 2], a < b)
    wanted[np.isnan(wanted)] = np.nan
    assert np.array_equal(got[:2].view("u8"), wanted.copy().view("u8"))
    longs = pairs.view("u8").tolist()
    assert got[2].view("u8").tolist() == [list(divmod(x, y | 1)) for x, y in longs]
    assert got[3].view("u8")[:, 0].tolist() == [x * y % 2**64 for x, y in longs]
    assert np.array_equal(got[3, :, 3], np.less(*pairs.view("i8").T))
