"""<fragma/math.glsl> against NumPy at a higher precision.

FRAGMA_MATH_SAMPLES=4000000 pytest -s tests/cli/test_math.py prints the errors of docs/math.md.
"""
import itertools
import os
import re
from pathlib import Path

import numpy as np
import pytest

SAMPLES = int(os.environ.get("FRAGMA_MATH_SAMPLES", 20000))
WIDTH = 1000

# The bound of each function in ULP. 0.5 is correct rounding, and 0 the same bits as NumPy's.
BOUNDS = {name: bound for bound, names in {
    4: "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 "
       "log10 log1p logaddexp pow hypot",
    0.501: "sqrt cbrt reciprocal true_divide",
    0: "floor ceil trunc round sign abs negative isnan isinf isfinite signbit fmod remainder "
       "floor_divide copysign nextafter minimum maximum fmin fmax heaviside equal not_equal less "
       "less_equal greater greater_equal"}.items() for name in names.split()}
NUMPY_NAMES = dict(round="rint", pow="power", **{
    f"a{name}": f"arc{name}" for name in "sin cos tan sinh cosh tanh tan2".split()})
EITHER_ZERO = "minimum maximum fmin fmax".split()

FLOOR = dict(MESA_GL_VERSION_OVERRIDE="3.3", MESA_GLSL_VERSION_OVERRIDE="330")
DRIVERS = {
    "f32-gl": (np.float32, "gl", {}),
    "f32-gles-3.0": (np.float32, "gles", dict(FLOOR, MESA_GLES_VERSION_OVERRIDE="3.0")),
    "f32-softpipe": (np.float32, "gl", dict(GALLIUM_DRIVER="softpipe")),
    "f64-gl": (np.float64, "gl", {}),
}


def reference(name):
    return getattr(np, NUMPY_NAMES.get(name, name))


def compute(fragma, names, x, y, api="gl", env=None):
    """The functions' values, as many to a run as four outputs hold."""
    words = x.itemsize // 4
    np.save("in.npy", np.stack([x, y], -1).view(np.uint32).reshape(-1, WIDTH, 2 * words))
    header, scalar, unpack, pack, places = (
        ("math", "float", "uintBitsToFloat", "floatBitsToUint", ["x", "y", "z", "w"]) if words == 1
        else ("math_double", "double", "packDouble2x32", "unpackDouble2x32", ["xy", "zw"]))
    results = {}
    for start in range(0, len(names), 4 * len(places)):
        batch = list(zip(names[start:], itertools.product(range(4), places)))
        Path("math.glsl").write_text(
            f"#include <fragma/{header}.glsl>\nuniform usampler2D pairs;\n"
            "out uvec4 o0, o1, o2, o3;\nvoid main() { uvec4 pair = fg_at(pairs, fg_pos());\n"
            f"{scalar} x = {unpack}(pair.{places[0]}), y = {unpack}(pair.{places[1]});\n"
            + "".join(f"o{output}.{place} = {pack}({scalar}(fg_{name}(x"
                      f"{', y' * (reference(name).nin - 1)})));\n"
                      for name, (output, place) in batch) + "}")
        fragma("run", "math.glsl", "-i", "in.npy", "--api", api,
               *(f"--output=o{i}=o{i}.npy" for i in range(4)), env=env)
        for name, (output, place) in batch:
            values = np.load(f"o{output}.npy").view(x.dtype)
            results[name] = values[..., places.index(place)].ravel()
    return results


def near_quarter_turns(dtype):
    """For each exponent, the number nearest a multiple of pi / 2, from a continued fraction."""
    info, scale = np.finfo(dtype), 1 << 1400

    def arctan_of_inverse(n):
        return sum((-1) ** k * scale // ((2 * k + 1) * n ** (2 * k + 1)) for k in range(320))
    half_pi = 8 * arctan_of_inverse(5) - 2 * arctan_of_inverse(239)
    for exponent in range(-info.nmant, info.maxexp - info.nmant):
        above, below = half_pi, ((scale << (exponent + 60)) >> 60) % half_pi
        earlier, count = 0, 1
        while (following := earlier + above // below * count) < 2 << info.nmant:
            earlier, count, above, below = count, following, below, above % below
        yield float(count) * 2.0 ** exponent


def make_samples(dtype, count):
    random, info = np.random.default_rng(15), np.finfo(dtype)
    special = [0, info.tiny, 1e-20, 0.5, 1 - info.epsneg, 1, 1 + info.eps, 1.5, 2, 2.5, 3, 10,
               1 / info.eps + 1, 2 / info.eps, 1e30, info.max, np.inf, np.nan]
    special = np.array(special + [-value for value in special], dtype)
    hard = np.array(list(near_quarter_turns(dtype)), dtype)

    def draw():
        kinds = [np.exp2(random.uniform(info.minexp, info.maxexp, count)),
                 np.exp2(random.uniform(-info.nmant - 3, info.nmant + 3, count)),
                 1 + random.normal(size=count) * np.exp2(random.uniform(-info.nmant, 0, count)),
                 random.uniform(0, 1, count), random.uniform(0, 4, count),
                 random.uniform(0, 1.1 * info.maxexp, count), random.integers(0, 41, count) / 2]
        values = np.choose(random.integers(len(kinds), size=count), kinds)
        return (values * random.choice([-1, 1, 1], count)).astype(dtype)
    x, y = draw(), draw()
    # Powers that reach the ends of the range, where the logarithm's error counts most.
    y[::8] = random.uniform(info.minexp, info.maxexp, len(y[::8])) / np.log2(abs(x[::8]))
    x = np.concatenate([np.repeat(special, len(special)), hard, x])[:count]
    return x, np.concatenate([np.tile(special, len(special)), y])[:count]


def find_errors(name, got, x, y):
    """In ULP, and infinite where a special value or a zero's sign is wrong."""
    info = np.finfo(x.dtype)
    wider = x.dtype if not BOUNDS[name] else np.float64 if x.itemsize == 4 else np.longdouble
    exact = reference(name)(*(a.astype(wider) for a in (x, y)[:reference(name).nin])).astype(wider)
    rounded = exact.astype(x.dtype)
    size = np.maximum(abs(rounded), abs(np.maximum(x, y))) if name == "logaddexp" else abs(rounded)
    errors = (abs(got - exact) / np.spacing(np.minimum(size, info.max * 0.75))).astype(float)
    errors[np.isnan(errors)] = np.inf
    errors[got == exact] = 0
    errors[np.isinf(got) & (got == rounded) | np.isnan(got) & np.isnan(exact)] = 0
    if name != "nextafter":
        errors[(abs(exact) < info.tiny) & (abs(got) <= info.tiny) & (exact != 0)] = 0
    if name == "logaddexp":
        errors[abs(got - exact) < info.tiny] = 0
    if name in ("remainder", "floor_divide"):
        errors[(abs(np.fmod(x, y)) < info.tiny) & (np.fmod(x, y) != 0)] = 0
    if name not in EITHER_ZERO:
        errors[(got == 0) & (np.signbit(got) != np.signbit(exact))] = np.inf
    return errors


@pytest.mark.parametrize("driver", DRIVERS)
@np.errstate(all="ignore")
def test_every_function_keeps_its_bound(fragma, driver):
    dtype, api, env = DRIVERS[driver]
    x, y = make_samples(dtype, SAMPLES // 5 if "softpipe" in driver else SAMPLES)
    failures = []
    for name, got in compute(fragma, list(BOUNDS), x, y, api, env).items():
        errors = find_errors(name, got, x, y)
        at = errors.argmax()
        print(f"{driver} {name} {errors[at]:.2f}")
        if errors[at] > BOUNDS[name]:
            failures.append(f"{name}({x[at]!r}, {y[at]!r}) = {got[at]!r}: {errors[at]} ULP")
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_exact_results_are_exact(fragma, dtype):
    cases = {
        "pow": [(base, power, base ** power) for base in range(-30, 31) for power in range(25)
                if abs(base) ** power < 1 << 24],
        "log10": [(10 ** n, 0, n) for n in range(11)],
        "log2": [(2.0 ** n, 0, n) for n in range(-126, 128)],
        "exp2": [(n, 0, 2.0 ** n) for n in range(-126, 128)],
        "cbrt": [(n ** 3, 0, n) for n in range(-100, 101)],
        "hypot": [(3 * n, 4 * n, 5 * n) for n in range(100)],
        "cos": [(0, 0, 1)], "cosh": [(0, 0, 1)], "exp": [(0, 0, 1)]}
    rows = [(name, *case) for name in cases for case in cases[name]]
    x, y = (np.resize(np.array([row[i] for row in rows], dtype), 2 * WIDTH) for i in (1, 2))
    results = compute(fragma, list(cases), x, y)
    assert [(*row, results[row[0]][i]) for i, row in enumerate(rows)
            if results[row[0]][i] != row[3]] == []


@np.errstate(all="ignore")
def test_denormal_arguments_count_as_zeros(fragma):
    x = np.resize(np.array([1e-40, -1e-40, 3, -3, 1e-45], np.float32), WIDTH)
    y = np.roll(x, 2)
    names = "log log2 sqrt cbrt floor ceil sign reciprocal true_divide pow atan2 fmod".split()
    flushed = [np.where(abs(a) < 1e-38, a * 0, a) for a in (x, y)]
    for name, got in compute(fragma, names, x, y).items():
        assert find_errors(name, got, *flushed).max() <= BOUNDS[name], name


def test_only_called_functions_reach_the_driver(fragma):
    Path("log.glsl").write_text("#include <fragma/math.glsl>\nout vec3 o;\n"
                                "void main() { o = fg_log(vec3(1, 2, 4)); }")
    fragma("run", "log.glsl", "--size", "1x1", "-o", "o.npy", env={"MESA_SHADER_CAPTURE_PATH": "."})
    assert np.load("o.npy").ravel() == pytest.approx(np.log([1, 2, 4]), rel=2e-7)
    seen = "".join(path.read_text() for path in Path().glob("*.shader_test"))
    assert "fg_log_series" in seen and not re.search("fg_(sin|exp|pow|log2)", seen)
