"""The namespace against NumPy, and what is shared with it."""
import copy
import inspect
import itertools
import pickle
import re

import numpy as np
import pytest

import fragma as fg
from conftest import ROOT, assert_same, passes, run_script


def black_scholes(xp, price, strike, years):
    def normal(x):
        k = 1 / (1 + 0.2316419 * xp.abs(x))
        tail = 0.39894228 * xp.exp(-0.5 * x * x) * k * (0.31938153 + k * (-0.356563782 + k * (
            1.781477937 + k * (-1.821255978 + k * 1.330274429))))
        return xp.where(x > 0, 1 - tail, tail)

    spread = 0.3 * xp.sqrt(years)
    d = (xp.log(price / strike) + 0.065 * years) / spread
    return price * normal(d) - strike * xp.exp(-0.02 * years) * normal(d - spread)


def test_one_function_serves_both_namespaces_and_is_one_pass(random):
    given = random.uniform(0.5, 10, (3, 1001)).astype("f4")
    before = passes()
    arrays = list(map(fg.asarray, given))
    ours = black_scholes(arrays[0].__array_namespace__(), *arrays)
    assert len(fg.explain(ours)) == 1 and passes() == before
    assert_same(ours, black_scholes(np, *given), 1e-5)


def test_promotion_is_numpys():
    dtypes = [*fg.__array_namespace_info__().dtypes().values(), fg.float16]
    assert len(dtypes) == 12
    for one, other in itertools.product(dtypes, [*dtypes, True, 1, 1.5]):
        operand = fg.zeros(2, other) if isinstance(other, np.dtype) else other
        assert fg.result_type(one, other) == (fg.ones(2, one) * operand).dtype
        assert fg.result_type(one, other) == np.result_type(one, other)
    assert (fg.ones(2, "f4") * np.float64(2)).dtype == np.float64
    assert (fg.ones(2, "f4") * 10**30).dtype == np.float32
    assert fg.can_cast(fg.uint8, fg.int16) and not fg.can_cast(fg.uint8, fg.int8)
    with pytest.raises(OverflowError, match="300 does not fit u8"):
        fg.ones(2, "u1") + 300


def test_a_device_without_doubles_defaults_to_float32():
    device = fg.Device(api="gles")
    info = fg.__array_namespace_info__()
    assert info.default_dtypes(device=device)["real floating"] == fg.float32
    assert list(info.dtypes(device=device, kind="real floating")) == ["float32"]
    assert_same(fg.asarray([1.0, 3.0], device=device) / 2, np.float32([0.5, 1.5]))
    with pytest.raises(fg.DeviceError, match="no doubles"):
        np.asarray(fg.asarray(np.ones(2), device=device) / 3)
    with pytest.raises(ValueError, match="two devices"):
        fg.ones(2, device=device) + fg.ones(2)
    moved = fg.asarray([1, 2], device=device).to_device(fg.default_device())
    assert moved.device is info.default_device() in info.devices() and moved.tolist() == [1, 2]


def test_reading_and_assigning_by_every_kind_of_index(random):
    given = random.integers(0, 99, (5, 6)).astype("i4")
    rows = np.array([3, -1, 3])
    assert_same(fg.asarray(given)[rows, [0, 2, 1]], given[rows, [0, 2, 1]])
    for key, value in [((1, np.int8(2)), 7), (np.s_[::-2, None, 1:10**30], 8), (given > 50, 9)]:
        ours, wanted = fg.asarray(given), given.copy()
        assert_same(ours[key], wanted[key])
        ours[key] = wanted[key] = value
        assert_same(ours, wanted)
        assert not np.array_equal(given, wanted)
    for key in [5, (0, 0, 0), (0, -7), 1.5, rows + 2]:
        with pytest.raises(IndexError):
            np.asarray(fg.asarray(given)[key])


def test_sets():
    given = np.float32([[3, np.nan, -0.0, 3], [np.nan, 0, 7, 3]])
    ours, wanted = fg.unique_all(given), np.unique_all(given)
    order = np.argsort(wanted.values, kind="stable")
    assert_same(ours.values, wanted.values[order])
    assert ours.indices.tolist() == [2, 0, 6, 1, 4] and ours.counts.tolist() == [2, 3, 1, 1, 1]
    assert ours.inverse_indices.tolist() == [[1, 3, 0, 1], [4, 0, 2, 1]]
    assert_same(fg.isin(given, np.float32([7, np.nan, 0])), np.isin(given, [7, np.nan, 0]))
    assert fg.isin(np.uint64([2**63 - 1, 2**64 - 1]), [2**63 - 2, -1, 2**63 - 1]).tolist() == [1, 0]


def test_in_place_operators_change_only_their_own_array():
    given = np.float32([1, 2])
    x = same = fg.asarray(given)
    earlier = x + x
    x += np.float64([1, 1])
    assert same.tolist() == [2, 3] and x.dtype == fg.float32
    assert given.tolist() == [1, 2] and earlier.tolist() == [2, 4]
    with pytest.raises(TypeError, match="cannot replace int64"):
        fg.arange(2).__itruediv__(2)


def test_memory_goes_in_and_out_without_a_copy():
    given = np.arange(12, dtype="f4").reshape(3, 4)
    for x in (fg.asarray(given), fg.asarray(given, copy=False), fg.from_dlpack(given)):
        assert np.shares_memory(np.asarray(x), given) and np.shares_memory(np.from_dlpack(x), given)
    result = x + x
    assert np.shares_memory(np.asarray(result), np.asarray(result))
    assert not np.shares_memory(np.array(result), np.asarray(result))
    unaligned = np.frombuffer(b" " + given.tobytes(), "f4", offset=1).reshape(3, 4)
    for other in (np.asfortranarray(given), given.astype(">f4"), unaligned):
        assert_same(fg.asarray(other) + given, 2 * given)
        with pytest.raises(ValueError, match="without a copy"):
            fg.asarray(other, copy=False)


@pytest.mark.parametrize("change", [
    lambda a: a.fill(0), lambda a: a.sort(), lambda a: np.negative(a, out=a),
    lambda a: a.__setitem__(-1, 0), lambda a: a.base.__setitem__(500, 0)])
def test_a_change_under_a_pending_result_is_an_error(change, random):
    given = random.uniform(1, 2, 1003).astype("f4")[1:]
    x, copied, before = fg.asarray(given), fg.asarray(given, copy=True), given.copy()
    pending, direct, safe = x + x, copied + given, copied + copied
    change(given)
    for result in (pending, direct, pending):
        with pytest.raises(fg.ChangedError, match="copy=True"):
            np.asarray(result)
    assert_same(safe, 2 * before)
    assert_same(x + x, 2 * given)


def test_a_change_that_is_undone_is_seen_by_the_result_that_was_made_meanwhile():
    given = np.ones(3, "f4")
    x = fg.asarray(given)
    before = fg.sum(x * x)
    given[0] += 1
    meanwhile = fg.sum(x * x)
    given[0] -= 1
    assert float(before) == 3
    with pytest.raises(fg.ChangedError):
        float(meanwhile)


def test_a_change_anywhere_in_a_large_array_is_seen():
    given = np.zeros((8 << 20) + 77, "u1")
    for place in (0, 2 << 20, (6 << 20) - 1, -1):
        pending = fg.asarray(given)[5:7]
        given[place] += 1
        with pytest.raises(fg.ChangedError):
            fg.compute(pending)


def test_memory_may_change_while_nothing_is_pending():
    given = np.float32([1, 2])
    x = fg.asarray(given)
    first = x + x
    fg.compute(first)
    given[0] = 5
    second = first + x
    np.asarray(first)[:] = 0
    assert second.tolist() == [7, 6]
    third = first + x
    np.asarray(first)[:] = 1
    with pytest.raises(fg.ChangedError):
        third.tolist()


def test_numpys_functions_stay_lazy_where_the_library_has_them(random):
    given = random.uniform(1, 2, (3, 4)).astype("f4")
    x, before = fg.asarray(given), passes()
    lazy = [np.sqrt(x), given + x, np.concatenate([x, given], axis=1), np.sum(x, 0, keepdims=True)]
    assert np.shape(lazy[0]) == (3, 4) and np.result_type(lazy[0], 1) == np.float32
    assert passes() == before
    for ours, wanted in zip(lazy, [np.sqrt(given), 2 * given, np.tile(given, 2),
                                   given.sum(0, keepdims=True)]):
        assert_same(ours, wanted, 1e-6)
    for function in (np.fft.rfft, np.linalg.norm, np.add.reduce, lambda a: np.resize(a, 5),
                     lambda a: np.sum(a, where=a > 1.5), lambda a: np.histogram(a)[1],
                     lambda a: np.unique(a, True)[1], lambda a: np.reshape(a, 12, order="F")):
        np.testing.assert_array_equal(function(x), function(given), strict=True)
    assert np.sqrt(fg.asarray(np.int8([4]))).dtype == np.float16
    total = np.zeros_like(given)
    total += x
    assert np.array_equal(total, given)


def test_the_tables_functions_are_all_there(random):
    names = re.findall(r"^\| `(\w+)\(", (ROOT / "docs/eval.md").read_text(), re.MULTILINE)
    assert len(names) > 150 and set(names) <= set(dir(fg))
    for name in names:
        function = getattr(fg, name)
        assert function.__doc__ and inspect.signature(function).parameters
        assert pickle.loads(pickle.dumps(function)) is function
    assert not hasattr(fg, "linalg") and not hasattr(fg.ndimage, "sum")
    given = random.integers(0, 99, 9).astype("f4")
    assert_same(fg.ndimage.correlate(given, np.float32([1, 0, 2]), mode="wrap"),
                np.roll(given, 1) + 2 * np.roll(given, -1))
    assert fg.zeros(fg.asarray([2, 3])).shape == (2, 3)


def test_evaluate_has_the_languages_rules():
    levels = np.uint8([200, 100])
    assert_same(fg.evaluate("a + k", a=levels, k=100), np.int64([300, 200]))
    low, high = fg.evaluate("low = a / 8; high = low * 2", {"a": levels}, outputs=["low", "high"])
    assert_same(high, np.float32([50, 25]))
    assert low.tolist() == [25, 12.5] and fg.evaluate("2 + 3").item() == 5
    with pytest.raises(ValueError, match=r"axis 3 is out of bounds.*\n.*\n +\^"):
        fg.evaluate("sum(a, axis=3)", a=levels)


def test_bad_input_is_named():
    for given, message in [(1j, "complex128"), ("text", "U4"), (np.ones([1] * 9), "8 dimensions"),
                           (np.ma.array([1]), "mask")]:
        with pytest.raises(fg.ArgumentError, match=message):
            fg.asarray(given)
    with pytest.raises(ValueError, match=r"\(2,\) and \(3,\)"):
        fg.ones(2) + fg.ones(3)
    with pytest.raises(ValueError, match="not one number"):
        bool(fg.ones(2))
    with pytest.raises(TypeError, match="unsupported operand"):
        fg.ones(2) + None


def test_text_and_copies():
    x = fg.asarray(np.int8([[1, 2]]))
    assert (repr(x), str(x), f"{x[0, 1]:03d}") == ("Array([[1, 2]], dtype=int8)", "[[1 2]]", "002")
    assert repr(fg.arange(10**9)) == (
        "Array([        0,         1,         2, ..., 999999997, 999999998,\n"
        "       999999999], shape=(1000000000,), dtype=int64)")
    for twin in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x), x.copy()):
        assert_same(twin, np.asarray(x))
        assert not np.shares_memory(twin, x)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_first_example_runs(page):
    example = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    printed = run_script(example.replace("assets/", f"{ROOT}/assets/"))
    assert printed.splitlines() == re.findall(r"# Prints (.*)", example) != []
