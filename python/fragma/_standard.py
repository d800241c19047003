"""The rest of the array API standard. Parameters that it takes only by name also go by position
where NumPy has them in the same place."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from numpy.typing import DTypeLike

from ._array import Array, Axes, Operand, asarray, call, compute
from ._errors import ArgumentError

__all__ = [
    "all", "any", "argmax", "argmin", "argsort", "broadcast_arrays", "broadcast_shapes",
    "broadcast_to", "clip", "concat", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff",
    "expand_dims", "flip", "histogram", "imag", "isin", "matmul", "matrix_transpose", "max", "mean",
    "min", "moveaxis", "nonzero", "permute_dims", "prod", "repeat", "reshape", "roll", "round",
    "searchsorted", "sort", "squeeze", "stack", "std", "sum", "take", "take_along_axis",
    "tensordot", "tile", "unique_all", "unique_counts", "unique_inverse", "unique_values",
    "unstack", "var", "vecdot", "where"]


def clip(x: Operand, /, min: Operand | None = None, max: Operand | None = None) -> Array:
    """Limits values to a range."""
    return call("clip", x, min, max)


def round(x: Operand, /, decimals: int = 0) -> Array:
    """Rounds to nearest, and ties to even."""
    return call("round", x, decimals)


def imag(x: Operand, /) -> Array:
    """Zeros, since all types are real."""
    return call("zeros_like", x)


def where(condition: Operand, x1: Operand, x2: Operand, /) -> Array:
    """x1 where the condition holds, and x2 elsewhere."""
    return call("where", condition, x1, x2)


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    """The shape that arrays of these shapes broadcast to."""
    result = call("zeros", (), bool)
    for shape in shapes:
        result = result | call("zeros", shape, bool)
    return result.shape


def broadcast_arrays(*arrays: Operand) -> tuple[Array, ...]:
    """Each array in the shape that they broadcast to."""
    given = [asarray(array) for array in arrays]
    shape = broadcast_shapes(*(array.shape for array in given))
    return tuple(broadcast_to(array, shape) for array in given)


def broadcast_to(x: Operand, /, shape: int | Sequence[int]) -> Array:
    """Repeats an array to fill a shape."""
    return call("broadcast_to", x, shape)


def concat(arrays: Sequence[Operand], /, axis: int | None = 0) -> Array:
    """Joins arrays along an axis."""
    return call("concatenate", arrays, axis)


def stack(arrays: Sequence[Operand], /, axis: int = 0) -> Array:
    """Joins arrays along a new axis."""
    return call("stack", arrays, axis)


def unstack(x: Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The slices of an array along an axis."""
    return tuple(moveaxis(x, axis, 0))


def expand_dims(x: Operand, /, axis: int | Sequence[int] = 0) -> Array:
    """Adds axes of length 1."""
    return call("expand_dims", x, axis)


def squeeze(x: Operand, /, axis: Axes = None) -> Array:
    """Removes axes of length 1."""
    return call("squeeze", x, axis)


def flip(x: Operand, /, axis: Axes = None) -> Array:
    """Reverses along axes, by default all."""
    return call("flip", x, axis)


def moveaxis(x: Operand, source: int | Sequence[int], destination: int | Sequence[int]) -> Array:
    """Moves axes to other places."""
    return call("moveaxis", x, source, destination)


def permute_dims(x: Operand, /, axes: Sequence[int]) -> Array:
    """Reorders the axes."""
    return call("transpose", x, axes)


def matrix_transpose(x: Operand, /) -> Array:
    """Swaps the last two axes."""
    return call("matrix_transpose", x)


def repeat(x: Operand, repeats: Operand, /, axis: int | None = None) -> Array:
    """Repeats every element, by one count or by a count for each."""
    return call("repeat", x, repeats, axis)


def reshape(x: Operand, /, shape: int | Sequence[int], *, copy: bool | None = None) -> Array:
    """The same elements in another shape. One side may be -1."""
    return call("reshape", asarray(x, copy=True) if copy else x, shape)


def roll(x: Operand, /, shift: int | Sequence[int], axis: Axes = None) -> Array:
    """Shifts along axes, wrapping around."""
    return call("roll", x, shift, axis)


def tile(x: Operand, repetitions: int | Sequence[int], /) -> Array:
    """Repeats the whole array along each axis."""
    return call("tile", x, repetitions)


def diff(x: Operand, /, n: int = 1, axis: int = -1, prepend: Operand | None = None,
         append: Operand | None = None) -> Array:
    """The differences of neighbours, taken n times."""
    return call("diff", x, n, axis, prepend, append)


def sum(x: Operand, /, axis: Axes = None, dtype: DTypeLike | None = None, *,
        keepdims: bool = False) -> Array:
    """The sum."""
    return call("sum", x, axis, dtype, keepdims=keepdims)


def prod(x: Operand, /, axis: Axes = None, dtype: DTypeLike | None = None, *,
         keepdims: bool = False) -> Array:
    """The product."""
    return call("prod", x, axis, dtype, keepdims=keepdims)


def mean(x: Operand, /, axis: Axes = None, dtype: DTypeLike | None = None, *,
         keepdims: bool = False) -> Array:
    """The mean."""
    return call("mean", x, axis, dtype, keepdims=keepdims)


def var(x: Operand, /, axis: Axes = None, dtype: DTypeLike | None = None, *,
        correction: float = 0.0, keepdims: bool = False, ddof: float = 0.0) -> Array:
    """The variance, which divides by the count less `correction`. NumPy calls that `ddof`."""
    return call("var", x, axis, dtype, ddof=correction or ddof, keepdims=keepdims)


def std(x: Operand, /, axis: Axes = None, dtype: DTypeLike | None = None, *,
        correction: float = 0.0, keepdims: bool = False, ddof: float = 0.0) -> Array:
    """The standard deviation, with the options of var()."""
    return call("std", x, axis, dtype, ddof=correction or ddof, keepdims=keepdims)


def min(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The least value."""
    return call("min", x, axis, keepdims=keepdims)


def max(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest value."""
    return call("max", x, axis, keepdims=keepdims)


def argmin(x: Operand, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first least value."""
    return call("argmin", x, axis, keepdims=keepdims)


def argmax(x: Operand, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first greatest value."""
    return call("argmax", x, axis, keepdims=keepdims)


def any(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether any value is true."""
    return call("any", x, axis, keepdims=keepdims)


def all(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether every value is true."""
    return call("all", x, axis, keepdims=keepdims)


def count_nonzero(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """How many values are not zero."""
    return call("count_nonzero", x, axis, keepdims=keepdims)


def _accumulate(function: str, x: Operand, axis: int | None, dtype: DTypeLike | None,
                include_initial: bool) -> Array:
    x = asarray(x)
    if axis is None and x.ndim > 1:
        raise ArgumentError(f"{function} needs an axis for the shape {x.shape}")
    return call(function, x, axis, dtype, include_initial=include_initial)


def cumulative_sum(x: Operand, /, *, axis: int | None = None, dtype: DTypeLike | None = None,
                   include_initial: bool = False) -> Array:
    """The running sum."""
    return _accumulate("cumulative_sum", x, axis, dtype, include_initial)


def cumulative_prod(x: Operand, /, *, axis: int | None = None, dtype: DTypeLike | None = None,
                    include_initial: bool = False) -> Array:
    """The running product."""
    return _accumulate("cumulative_prod", x, axis, dtype, include_initial)


def histogram(a: Operand, bins: int = 10,
              range: tuple[float, float] | None = None) -> tuple[Array, Array]:
    """The counts of all values in bins of equal width, and the edges of those bins."""
    a = asarray(a)
    return call("histogram", a, bins, range), call("histogram_bin_edges", a, bins, range)


def take(x: Operand, indices: Operand, /, axis: int | None = None) -> Array:
    """The elements at some indices along an axis."""
    return call("take", x, indices, axis=axis)


def take_along_axis(x: Operand, indices: Operand, /, axis: int = -1) -> Array:
    """For each line along an axis, the elements at that line's indices."""
    return call("take_along_axis", x, indices, axis=axis)


def matmul(x1: Operand, x2: Operand, /) -> Array:
    """The matrix product, over the last two axes."""
    return call("matmul", x1, x2)


def tensordot(x1: Operand, x2: Operand, /,
              axes: int | tuple[Sequence[int], Sequence[int]] = 2) -> Array:
    """The sums of products over some axes of each."""
    return call("tensordot", x1, x2, axes=axes)


def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The dot products along an axis."""
    return call("vecdot", x1, x2, axis=axis)


def sort(x: Operand, /, axis: int | None = -1, *, descending: bool = False,
         stable: bool = True) -> Array:
    """The values in order. The sort is always stable."""
    return call("sort", x, axis=axis, descending=descending)


def argsort(x: Operand, /, axis: int | None = -1, *, descending: bool = False,
            stable: bool = True) -> Array:
    """The indices that put the values in order. The sort is always stable."""
    return call("argsort", x, axis=axis, descending=descending)


def searchsorted(x1: Operand, x2: Operand, /, side: Literal["left", "right"] = "left",
                 sorter: Operand | None = None) -> Array:
    """Where the values of x2 would go in x1, which is in order."""
    return call("searchsorted", x1, x2, side=side, sorter=sorter)


def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Array:
    """Whether each value of x1 is among those of x2."""
    return call("isin", x1, x2, invert=invert)


def nonzero(x: Operand, /) -> tuple[Array, ...]:
    """For each axis, the indices of the values that are not zero. It counts them at once."""
    return tuple(call("nonzero", x))


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def _unique(x: Operand, parts: Sequence[str]) -> list[Array]:
    x = asarray(x)
    compute(x)
    return [call(f"unique_{part.partition('_')[0]}", x) for part in parts]


def unique_values(x: Operand, /) -> Array:
    """The distinct values, in order. Each NaN is distinct."""
    return call("unique_values", x)


def unique_counts(x: Operand, /) -> UniqueCounts:
    """The distinct values, and how often each occurs."""
    return UniqueCounts(*_unique(x, UniqueCounts._fields))


def unique_inverse(x: Operand, /) -> UniqueInverse:
    """The distinct values, and where each element is among them."""
    return UniqueInverse(*_unique(x, UniqueInverse._fields))


def unique_all(x: Operand, /) -> UniqueAll:
    """The distinct values, their first indices, where each element is among them, and counts."""
    return UniqueAll(*_unique(x, UniqueAll._fields))
