"""The array."""

import math
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any, Literal, Union

import numpy
from numpy.typing import ArrayLike, DTypeLike

from . import _calls, _graph, _native, _numpy, _preview
from ._device import Device, DeviceLike, choose, default_device, get_device
from ._dtypes import NUMBERS, DType, as_dtype
from ._errors import ArgumentError, IndexingError
from ._graph import Memory, Shared, Value

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
MAX_RANK = 8
MAX_PICKED_FROM = 1 << 16  # To read one element of an array up to this size computes all of it.

Operand = Union["Array", ArrayLike]
Axes = int | Sequence[int] | None
Alpha = Literal["straight", "premultiplied"]
ALPHAS: tuple[Alpha, ...] = ("straight", "premultiplied")
Operator = Callable[["Array", Operand], "Array"]

OPERAND_TYPES = (_calls.Holder, int, float, numpy.ndarray, numpy.generic, list, tuple)


def call(function: str, /, *arguments: object, device: DeviceLike = None,
         **keywords: object) -> "Array":
    """Calls a function of the library's table."""
    return Array._of(_calls.call(function, arguments, keywords, device))


def _operate(function: str, array: "Array", other: Any, reflected: bool) -> Any:
    if not isinstance(other, OPERAND_TYPES):
        return NotImplemented
    if type(other) is int and other.bit_length() > 63 and array.dtype.kind == "f":
        other = float(other)
    return Array._of(_calls.call(function, (other, array) if reflected else (array, other)))


def _operators(function: str) -> tuple[Operator, Operator, Operator]:
    """The forms x + y, y + x and x += y."""
    def forward(self: "Array", other: Operand, /) -> Any:
        return _operate(function, self, other, False)

    def reflected(self: "Array", other: Operand, /) -> Any:
        return _operate(function, self, other, True)

    def in_place(self: "Array", other: Operand, /) -> Any:
        result = _operate(function, self, other, False)
        if result is NotImplemented:
            return result
        if result.shape != self.shape or not numpy.can_cast(result.dtype, self.dtype, "same_kind"):
            raise ArgumentError(f"{function} gives {result.dtype} of shape {result.shape}, which "
                                f"cannot replace {self.dtype} of shape {self.shape}")
        self._hold(result.astype(self.dtype, copy=False)._contents)
        return self

    return forward, reflected, in_place


def _method(function: str) -> Callable[..., "Array"]:
    """A method of NumPy's arrays, which NumPy's functions call with out=None."""
    def method(self: "Array", /, *arguments: object, out: None = None,
               **keywords: object) -> "Array":
        if out is not None:
            raise ArgumentError(f"{function} takes no out")
        return Array._of(_calls.call(function, (self, *arguments), keywords))

    method.__name__ = method.__qualname__ = function
    method.__doc__ = f"fragma.{function}() of this array."
    return method


class Array(_calls.Holder):
    """An N-D array that is computed when it is read. asarray() and its kin make one."""

    __slots__ = ()
    __array_priority__ = 100

    def __init__(self) -> None:
        raise TypeError("arrays are made by fragma.asarray()")

    @staticmethod
    def _of(contents: Value | Shared) -> "Array":
        array = object.__new__(Array)
        array._hold(contents)
        return array

    def _hold(self, contents: Value | Shared) -> None:
        self._contents = contents
        if isinstance(contents, Value):
            contents.owner = weakref.ref(self)

    @property
    def dtype(self) -> DType:
        return self._contents.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self._contents.shape

    @property
    def ndim(self) -> int:
        return len(self._contents.shape)

    @property
    def size(self) -> int:
        return math.prod(self._contents.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def device(self) -> Device:
        return self._contents.device

    @property
    def alpha(self) -> Alpha | None:
        """What the last of two or four channels means: "straight", "premultiplied" or None."""
        return (None, *ALPHAS)[self._contents.form[2]]

    @property
    def T(self) -> "Array":
        return call("transpose", self)

    @property
    def mT(self) -> "Array":
        return call("matrix_transpose", self)

    def to_device(self, device: DeviceLike, /, *, stream: None = None) -> "Array":
        if stream is not None:
            raise ArgumentError("fragma has no streams")
        return asarray(self, device=get_device(device))

    def astype(self, dtype: DTypeLike, *, copy: bool = True, casting: str = "unsafe") -> "Array":
        dtype = as_dtype(dtype)
        if not numpy.can_cast(self.dtype, dtype, casting):  # type: ignore[arg-type]
            raise ArgumentError(f"{self.dtype} does not become {dtype} by the rule {casting!r}")
        if dtype != self.dtype:
            return call("astype", self, dtype)
        return self.copy() if copy else self

    def copy(self) -> "Array":
        """An array that no later change of this one, or of its memory, reaches."""
        contents = self._contents
        if isinstance(contents, Value):
            return call("asarray", self)
        node = _native.create_array(contents.device._context, contents.form, contents.memory, True)
        return Array._of(Value(contents.device, node, metadata=contents.metadata))

    def reshape(self, *shape: int | Sequence[int]) -> "Array":
        return call("reshape", self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: int | Sequence[int] | None) -> "Array":
        return call("transpose", self, axes[0] if len(axes) == 1 else axes or None)

    sum, prod, mean, var, std = map(_method, ("sum", "prod", "mean", "var", "std"))
    min, max, argmin, argmax = map(_method, ("min", "max", "argmin", "argmax"))
    any, all, cumsum, cumprod = map(_method, ("any", "all", "cumsum", "cumprod"))
    clip, round, squeeze, swapaxes = map(_method, ("clip", "round", "squeeze", "swapaxes"))
    ravel, flatten, repeat, take = map(_method, ("ravel", "ravel", "repeat", "take"))

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("power")
    __matmul__, __rmatmul__, __imatmul__ = _operators("matmul")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("right_shift")
    __lt__, __gt__ = _operators("less")[:2]
    __le__, __ge__ = _operators("less_equal")[:2]
    __eq__ = _operators("equal")[0]  # type: ignore[assignment]
    __ne__ = _operators("not_equal")[0]  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]

    def __neg__(self) -> "Array":
        return call("negative", self)

    def __pos__(self) -> "Array":
        return call("positive", self)

    def __abs__(self) -> "Array":
        return call("abs", self)

    def __invert__(self) -> "Array":
        return call("invert", self)

    def __getitem__(self, key: Any, /) -> "Array":
        keys = _read_key(key)
        if len(keys) == self.ndim and all(type(index) is int for index in keys) and (
                self.size <= MAX_PICKED_FROM or isinstance(self._contents, Shared)):
            # Reading elements one by one would otherwise compile and draw for each.
            try:
                element = numpy.array(self._memory()[keys])
            except (IndexError, OverflowError) as error:
                raise IndexingError(str(error)) from None
            return Array._of(Shared(element, self.device))
        # The library counts a mask at once, and would then forget the work that led to it.
        compute(*(index for index in keys if isinstance(index, Array) and index.dtype == bool))
        try:
            return call("getitem", self, *keys)
        except ArgumentError as error:
            raise IndexingError(str(error)) from None

    def __setitem__(self, key: Any, value: Operand, /) -> None:
        """Gives this array new contents. No other array changes, nor does NumPy's memory."""
        self._hold(_calls.call("setitem", (self, value, *_read_key(key))))

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("an array without dimensions has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator["Array"]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool(call("any", call("equal", self, value)))

    def item(self) -> Any:
        if self.size != 1:
            raise ArgumentError(f"an array of shape {self.shape} is not one number")
        return self._memory().item()

    def tolist(self) -> Any:
        return self._memory().tolist()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError(f"{self.dtype} of shape {self.shape} is not one integer")
        return int(self.item())

    def __repr__(self) -> str:
        return _preview.describe(self._shown(), self.shape, self.dtype)

    def __str__(self) -> str:
        return _preview.list_values(self._shown(), self.shape)

    def __format__(self, specification: str) -> str:
        return format(self.item(), specification) if specification else str(self)

    def _shown(self) -> Memory:
        """A huge array is not computed whole only to print its corners."""
        if isinstance(self._contents, Shared) or self.nbytes <= _graph.MAX_KEPT_BYTES:
            return self._memory()
        return _graph.to_memory(_preview.corners(self)).memory

    def _repr_png_(self) -> bytes | None:
        """Notebooks show a picture as a picture."""
        return _preview.encode(self) if _preview.is_picture(self._contents) else None

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ArgumentError(f"{api_version!r} is not one of {', '.join(API_VERSIONS)}")
        return sys.modules[__name__.rpartition(".")[0]]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Memory:
        memory = self._memory()
        if dtype is None or memory.dtype == dtype:
            return memory.copy() if copy else memory.view()
        if copy is False:
            raise ArgumentError(f"{self.dtype} cannot become {dtype} without a copy")
        return memory.astype(dtype)

    def __dlpack__(self, /, *, stream: None = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> Any:
        options = {"stream": stream, "max_version": max_version, "dl_device": dl_device}
        memory: Any = self.__array__(copy=copy)
        return memory.__dlpack__(**{name: value for name, value in options.items() if value})

    def __dlpack_device__(self) -> tuple[int, int]:
        """DLPack has no OpenGL device, so arrays are exchanged in host memory."""
        return 1, 0

    def __array_ufunc__(self, ufunc: numpy.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _wrap(_numpy.call_ufunc(ufunc, method, inputs, options))

    def __array_function__(self, function: Callable[..., Any], types: Sequence[type],
                           arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        if not all(issubclass(kind, (Array, numpy.ndarray)) for kind in types):
            return NotImplemented
        return _wrap(_numpy.call_function(function, arguments, keywords))

    def __reduce__(self) -> tuple[Any, ...]:
        """It arrives on the default device."""
        return _unpickle, (self._memory(), self._contents.form[2])

    def __copy__(self) -> "Array":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Array":
        return self.copy()

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self.nbytes


def _wrap(result: object) -> object:
    return Array._of(result) if isinstance(result, Value) else result


def _unpickle(memory: Memory, alpha: int) -> Array:
    return Array._of(Shared(_calls.shareable(memory), None, alpha))


def _read_key(key: Any) -> tuple[Any, ...]:
    """Integers of every kind become Python's."""
    def read(index: Any) -> Any:
        if isinstance(index, (Array, numpy.ndarray, numpy.generic)):
            return int(index.item()) if not index.ndim and index.dtype.kind in "iu" else index
        return _calls.clamp_index(index) if type(index) is int else index

    return tuple(map(read, key if isinstance(key, tuple) else (key,)))


def _share(obj: Any, dtype: DType | None, device: DeviceLike, copy: bool | None) -> Memory:
    if isinstance(obj, (int, float, list, tuple, range)):
        if copy is False:
            raise ArgumentError(f"a {type(obj).__name__} cannot become an array without a copy")
        memory = _calls.shareable(numpy.array(obj, dtype))
        if dtype is None and memory.dtype == float and not isinstance(obj, numpy.generic):
            return memory.astype(get_device(device).default_float, copy=False)
        return memory
    given = numpy.asanyarray(obj)
    converts = dtype is not None and dtype != given.dtype
    if copy is False and (converts or not _calls.can_share(given)):
        raise ArgumentError("only aligned, C-contiguous memory of the same type and native byte "
                            "order can be used without a copy")
    return _calls.shareable(given.astype(dtype, order="C") if converts else given)


def asarray(obj: Any, /, dtype: DTypeLike | None = None, *, device: DeviceLike = None,
            copy: bool | None = None, alpha: Alpha | None = None) -> Array:
    """An array from numbers, nested lists, or anything that NumPy takes.

    C-contiguous memory is shared unless `copy` is true. It must then not change while a result that
    reads it is pending, or reading that result raises ChangedError. `alpha` says that the last of
    two or four channels is a picture's alpha.
    """
    wanted = None if dtype is None else as_dtype(dtype)
    place = None if device is None else get_device(device)
    meaning, metadata = choose("alpha", alpha, ALPHAS), None
    if isinstance(obj, Array):
        if (place is None or place is obj.device) and alpha in (None, obj.alpha):
            if copy is False and wanted is not None and wanted != obj.dtype:
                raise ArgumentError(f"{obj.dtype} cannot become {wanted} without a copy")
            return obj.astype(obj.dtype if wanted is None else wanted, copy=bool(copy))
        meaning, metadata = meaning or obj._contents.form[2], obj._contents.metadata
        place, copy = place or obj.device, copy is not False
    memory = _share(obj, wanted, place, copy)
    if memory.ndim > MAX_RANK:
        raise ArgumentError(f"an array has at most {MAX_RANK} dimensions, not {memory.ndim}")
    if not copy:
        return Array._of(Shared(memory, place, meaning, metadata))
    place, form = place or default_device(), (NUMBERS[memory.dtype], memory.shape, meaning)
    node = _native.create_array(place._context, form, memory, True)
    return Array._of(Value(place, node, metadata=metadata))


def compute(*arrays: Array) -> None:
    """Computes arrays now and together, sharing their common work. They stay on their device."""
    values = dict.fromkeys(array._contents for array in arrays)
    waiting = [value for value in values if isinstance(value, Value) and value.is_pending]
    for device in {value.device for value in waiting}:
        own = [value for value in waiting if value.device is device]
        for first in range(0, len(own), _graph.MAX_RESULTS):
            _graph.compute(own[first:first + _graph.MAX_RESULTS])


def explain(*arrays: Array) -> list[str]:
    """The steps that computing these arrays would take. It computes nothing."""
    device, values = _calls.find_device(arrays), [array._value() for array in arrays]
    nodes = _graph.Plan(values).nodes
    waiting = tuple(nodes[value] for value in values if value.is_pending)
    return _native.explain(device._context, waiting) if waiting else []
