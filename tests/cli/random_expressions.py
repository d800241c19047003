"""Random expressions, with NumPy's values for them and bounds on the rounding errors.

NumPy runs the very text of each step, on operands widened to i64 or f64. A step that rounding could
tip, such as a comparison of nearly equal values, is thrown away, so the bounds hold for sure.
"""
import itertools
import warnings
from dataclasses import dataclass

import numpy as np

NARROW_TYPES = [np.dtype(name) for name in "? u1 u2 i1 i2 f2 f4 f4 f4".split()]
WIDE_TYPES = [np.dtype(name) for name in "u4 u8 i4 i8 f8 f8".split()]
NAMES = {**vars(np), "max": np.max, "min": np.min, "abs": np.abs, "round": np.round}

REAL = [f"{name}({{}})" for name in (
    "sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh exp exp2 expm1 log "
    "log2 log10 log1p sqrt cbrt deg2rad").split()] + [
    "({} / {})", "({} / {})", "arctan2({}, {})", "hypot({}, {})", "(abs({}) ** 1.5)"]
ARITHMETIC = 3 * ["({} + {})", "({} - {})", "({} * {})"] + [
    "({} ** 2)", "({} ** 3)", "(-{})", "abs({})", "square({})", "minimum({}, {})",
    "maximum({}, {})", "fmax({}, {})", "clip({}, -2, 50)"]
STEPPED = ["({} // {})", "({} % {})", "fmod({}, {})", "sign({})", "floor({})", "ceil({})",
           "trunc({})", "rint({})"]
TESTS = ["({} < {})", "({} <= {})", "({} > {})", "({} >= {})", "({} == {})", "({} != {})",
         "isnan({})", "isfinite({})"]
BITS = ["({} & {})", "({} | {})", "({} ^ {})", "({} << 3)", "({} >> 2)"]
LOGIC = ["({} & {})", "({} | {})", "({} ^ {})", "(~{})", "logical_or({}, {})"]
REDUCTIONS = ("sum sum mean mean var std min max prod argmin argmax any all count_nonzero cumsum "
              "nansum nanmean nanvar nanstd nanmin nanmax").split()


class Unfit(Exception):
    """The step has no one right answer, or NumPy refuses it."""


@dataclass
class Value:
    text: str
    array: np.ndarray
    error: np.ndarray

    @property
    def kind(self):
        return self.array.dtype.kind


def require(condition):
    if not np.all(condition):
        raise Unfit


def run(template, *arrays):
    names = dict(zip("xyz", arrays))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # NumPy 1.24 only warns when == or != meets shapes that do not broadcast.
        warnings.filterwarnings("error", "elementwise comparison failed", DeprecationWarning)
        try:
            return np.asarray(eval(template.format(*names), NAMES, names))
        except (ValueError, IndexError, TypeError, DeprecationWarning) as refusal:
            raise Unfit from refusal


def finite(array):
    return np.where(np.isfinite(array), array, 0)


class Generator:
    """Floating-point work is in f64 if an input is wide, unless `narrow` forbids it."""

    def __init__(self, seed, narrow):
        self.random = np.random.default_rng(seed)
        rank = self.choose([1, 2, 3, 3, 5])
        shape = [self.choose([1, 2, 3, 4, 5, 7, 8, 16]) for _ in range(rank)]
        if self.chance(0.4):
            shape[self.random.integers(len(shape))] = self.random.integers(17, 3000)
        while np.prod(shape) > 12000:
            shape.pop(0)
        if self.chance(0.03):
            shape[-1] = 0
        types = NARROW_TYPES + WIDE_TYPES * self.chance(0.6)
        self.inputs = {name: self.make_input(shape, self.choose(types)) for name in "abc"}
        self.wide = not narrow and any(array.dtype in WIDE_TYPES for array in self.inputs.values())

    def choose(self, options):
        return options[self.random.integers(len(options))]

    def chance(self, share):
        return self.random.random() < share

    def make_input(self, shape, dtype):
        if self.chance(0.3):
            shape = [1 if self.chance(0.4) else side for side in shape]
            shape = shape[self.random.integers(len(shape) + 1):]
        if dtype.kind == "b":
            return np.asarray(self.random.random(shape) < 0.5)
        if dtype.kind == "f":
            values = self.random.normal(self.choose([0, 0, 5]), self.choose([0.3, 2, 40]), shape)
            odd = self.random.choice([np.nan, np.inf, -np.inf, 0], shape)
            values = np.where(self.random.random(shape) < self.choose([0, 0, 0, 0.02]), odd, values)
        else:
            top = min(np.iinfo(dtype).max, self.choose([9, 300, 1 << 20, 1 << 33, 1 << 55]))
            values = self.random.integers(-top * (dtype.kind == "i"), top + 1, shape)
        return np.array(values, dtype, order=self.choose("CCCF"))

    def leaf(self):
        name = self.choose("abc")
        array = self.inputs[name]
        widened = array.astype({"b": bool, "f": float}.get(array.dtype.kind, np.int64))
        # A narrowed f64 is rounded on its way in.
        return Value(name, widened, self.rounding(widened) * (array.dtype == float))

    def number(self):
        value = self.choose([1, 2, 3, -4, 10, 255, 0.5, -1.25, 0.1, 1e-3])
        return Value(f"({value})", np.array(value), np.zeros(()))

    def rounding(self, array):
        """What taking exact values as floats of the working precision changes."""
        whole = array.dtype.kind != "f"
        exact = np.asarray(array, np.longdouble if whole else float)
        return finite(abs(exact.astype(float if self.wide else np.float32) - exact)).astype(float)

    def checked(self, text, array, error):
        require(array.size <= 30000 and array.ndim <= 8 and len(text) < 400)
        size = abs(finite(array).astype(float))
        if array.dtype.kind == "f":
            require((size < 1e30) & ((size > 1e-30) | (size == 0)) & (error <= 1e-3 * (size + 1)))
        error = np.broadcast_to(error, array.shape) * np.isfinite(array)
        return Value(text, array, error)

    def elementwise(self, template, operands, real=False, stepped=False):
        text = template.format(*(operand.text for operand in operands))
        if not real and all(operand.kind != "f" for operand in operands):
            arrays = [operand.array.astype(np.int64) for operand in operands]
            if template in STEPPED[:3]:
                require(arrays[1] != 0)
            if template in ARITHMETIC:
                require(abs(run(template, *(array.astype(float) for array in arrays))) < 2.0 ** 62)
            result = run(template, *arrays)
            require(result.dtype.kind != "f")
            return self.checked(text, result, 0)
        arrays = [operand.array.astype(float) for operand in operands]
        errors = [operand.error + self.rounding(operand.array) for operand in operands]
        result = run(template, *arrays)
        # Where the steps of these lie.
        probe = ("sign({} - {})" if template in TESTS[:6] else "({} // {})"
                 if template in STEPPED[:3] else "arctan2({}, {})" if "arctan2" in template else
                 template)
        centre, error = run(probe, *arrays), np.zeros(result.shape)
        for signs in itertools.product([-2, 2], repeat=len(arrays)):
            moved = [np.where(bound > 0, array + sign * bound, array)
                     for array, sign, bound in zip(arrays, signs, errors)]
            other = run(template, *moved)
            require((run(probe, *moved) == centre) | np.isnan(centre) if stepped else True)
            require(np.isfinite(other) == np.isfinite(result))
            error = np.maximum(error, abs(finite(other).astype(float) - finite(result)))
        if result.dtype.kind == "f":
            if template in STEPPED[:3]:
                require(abs(finite(centre)) < 1e5)
            error = error + (1e-14 if self.wide else 2.0 ** -21) * abs(finite(result))
            # The signs of zeros are left to the tests of the maths library.
            if template in ("({} / {})", "arctan2({}, {})", "({} // {})"):
                require(arrays[1] != 0)
                require(arrays[0] != 0 if "arctan2" in template else True)
        return self.checked(text, result, error)

    def view(self, value):
        shape, pick = value.array.shape, self.random.integers
        rank = len(shape)
        axis = int(pick(-rank, rank)) if rank else 0

        def index(side):
            ends = [self.choose(["", "", pick(-side - 1, side + 2)]) for _ in range(2)]
            return self.choose([":", f"{ends[0]}:{ends[1]}", pick(-side, max(side, 1)), "None, :",
                                f"{ends[0]}:{ends[1]}:{self.choose([2, 3, -1, -1, -2])}"])
        indices = ", ".join(str(index(side)) for side in shape[:pick(1, 4)]) or "None"
        widths = [(int(pick(3)), int(pick(4))) for _ in shape]
        mode = self.choose(["constant", "edge", "reflect", "symmetric", "wrap"])
        template = self.choose([
            f"{{0}}[{indices}]", f"{{0}}[{indices}]", f"{{0}}[..., {index((shape or [0])[-1])}]",
            "{0}.T", f"transpose({{0}}, {tuple(self.random.permutation(rank).tolist())})",
            f"{{0}}.reshape({shape[::-1]})", f"reshape({{0}}, (-1, {self.choose(shape or [1])}))",
            "ravel({0})", f"flip({{0}}, {axis})", f"roll({{0}}, {pick(-9, 9)}, axis={axis})",
            f"roll({{0}}, {pick(-9, 9)})", f"pad({{0}}, {widths or 1}, mode='{mode}')",
            f"moveaxis({{0}}, {axis}, 0)", f"broadcast_to({{0}}, {(2, *shape)})",
            f"concatenate([{{0}}, flip({{0}})], axis={axis})", f"stack([{{0}}, {{0}}], {axis})",
            f"repeat({{0}}, 2, axis={axis})", "tile({0}, 2)"])
        require(rank or not any(word in template for word in ("pad", "repeat")))
        return self.checked(template.format(value.text), run(template, value.array),
                            run(template, value.error))

    def reduction(self, value):
        name, rank = self.choose(REDUCTIONS), value.array.ndim
        axes = tuple(self.random.permutation(rank)[:self.random.integers(1, 4)].tolist())
        takes_one = name in ("argmin", "argmax", "cumsum") or len(axes) == 1
        whole = self.chance(0.35) or not rank
        options = "" if whole else f", axis={axes[0] if takes_one else axes}"
        options += ", keepdims=True" * (name != "cumsum" and self.chance(0.4))

        def over(function, array):
            return run(f"{function}({{}}{options})", array)
        text, plain = f"{name}({value.text}{options})", name.replace("nan", "")
        array, error = value.array, value.error
        if plain in ("any", "all", "count_nonzero"):
            require((error == 0) | (abs(array) > 2 * error) | np.isnan(array))
            return self.checked(text, over(name, array), 0)
        if plain.startswith("arg"):
            require(error == 0)
            return self.checked(text, over(name, array), 0)
        if plain in ("min", "max"):
            return self.checked(text, over(name, array), over("max", error))
        size = abs(finite(array).astype(float))
        if value.kind != "f" and plain in ("sum", "prod", "cumsum"):
            require(over(plain, size + (size == 0)) < 2.0 ** 62)
            return self.checked(text, over(name, array), 0)
        unit = 1e-14 if self.wide else 2.0 ** -22
        result = over(name, array.astype(np.longdouble)).astype(float)
        error = error + unit * size
        if plain == "prod":
            require(over("sum", abs(np.log10(size + (size == 0)))) < 25)
            bound = over("prod", size + 2 * error) - over("prod", size)
        elif plain in ("var", "std"):
            worst = over("max", error)
            slope = 2 if plain == "std" else 4 * (np.sqrt(finite(result)) + worst)
            bound = slope * worst + (1e-12 if self.wide else 1e-6) * finite(result)
        else:
            bound = over("max" if plain == "mean" and array.size else plain, error)
        return self.checked(text, result, finite(bound))

    def step(self, depth):
        def operand():
            return self.number() if self.chance(0.25) else self.value(depth - 1)
        first = self.value(depth - 1)
        family = self.choose(3 * ["view"] + 2 * ["reduction"] + 3 * [ARITHMETIC] + 2 * [REAL] + [
            STEPPED, TESTS, BITS, "where", "cast", "range"])
        if family in ("view", "reduction"):
            return getattr(self, family)(first)
        if family == "range":
            side = (first.array.shape or [3])[-1]
            text = self.choose([f"arange({side})", f"arange({3 * side}, 0, -3)",
                                f"linspace(-1, 2.5, {side})"])
            array = run(text)
            second = Value(text, array, np.full(side, 1e-6 * ("lin" in text)))
            return self.elementwise(self.choose(ARITHMETIC[:3]), [first, second])
        if family == "cast":
            require(np.isfinite(first.array) & (abs(first.array.astype(float)) < 30000))
            whole = self.elementwise("trunc({})", [first], True, True)
            dtype = self.choose(["int16", "int32", "int64"])
            return self.checked(f"{first.text}.astype({dtype})", whole.array.astype(np.int64), 0)
        if family == "where":
            mask = self.elementwise(self.choose(TESTS[:4]), [first, operand()], stepped=True)
            options = [self.elementwise("({} + 0)", [self.value(depth - 1)]), operand()]
            rounds = any(option.kind == "f" for option in options)
            template = "where({}, {}, {})"
            return self.checked(
                template.format(mask.text, *(option.text for option in options)),
                run(template, mask.array, *(option.array * 1 for option in options)),
                run(template, mask.array, *(option.error + rounds * self.rounding(option.array)
                                            for option in options)))
        if first.kind == "b" and family is BITS:
            template = self.choose(LOGIC)
            masks = [first, self.value(depth - 1)][:template.count("{}")]
            require(masks[-1].kind == "b")
            return self.checked(template.format(*(mask.text for mask in masks)),
                                run(template, *(mask.array for mask in masks)), 0)
        template = self.choose(family)
        operands = [first, *(operand() for _ in range(template.count("{}") - 1))]
        operands = operands[::self.choose([1, -1])]
        require(first.kind != "b" or family is REAL or template in ARITHMETIC[:3] + TESTS)
        require(family is REAL or template in TESTS or any(each.kind != "b" for each in operands))
        require(family is not BITS or all(operand.kind == "i" for operand in operands))
        return self.elementwise(template, operands, family is REAL, family in (STEPPED, TESTS))

    def value(self, depth):
        for _ in range(4 if depth and not self.chance(0.15) else 0):
            try:
                return self.step(depth)
            except Unfit:
                pass
        return self.leaf()

    def expression(self):
        with np.errstate(all="ignore"):
            while len((value := self.value(self.choose([2, 3, 3, 4]))).text) == 1:
                pass
        return value


def find_fault(value, got):
    """What is wrong with a result, or None."""
    wanted = value.array
    if got.shape != wanted.shape or got.dtype.kind.replace("u", "i") != value.kind:
        return f"{got.dtype} {got.shape} is not {wanted.dtype} {wanted.shape}"
    if value.kind == "f":
        with np.errstate(invalid="ignore"):
            good = (abs(got - wanted) <= value.error) | (got == wanted)
        good |= np.isnan(got) & np.isnan(wanted)
    else:
        good = got.astype(np.int64) == wanted
    if good.all():
        return None
    at = np.unravel_index(np.argmin(good), good.shape)
    return (f"{got[at]!r} is not {wanted[at]!r} within {value.error[at]:.2g}, at {at}; "
            f"{np.count_nonzero(~good)} of {good.size} are wrong")
