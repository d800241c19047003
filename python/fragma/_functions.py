"""Python functions for the entries of the library's table."""

import ast
import inspect
from collections.abc import Callable
from typing import Any, Protocol

from . import _calls
from ._array import Array, Operand
from ._device import DeviceLike
from ._table import ENTRIES


class Unary(Protocol):
    def __call__(self, x: Operand, /) -> Array: ...


class Binary(Protocol):
    def __call__(self, x1: Operand, x2: Operand, /) -> Array: ...


def read_signature(parameters: str) -> inspect.Signature:
    Parameter = inspect.Parameter
    found, after_rest = [], False
    for parameter in parameters.split(", "):
        name, _, default = parameter.partition("=")
        kind = (Parameter.VAR_KEYWORD if name.startswith("**")
                else Parameter.VAR_POSITIONAL if name.startswith("*")
                else Parameter.KEYWORD_ONLY if after_rest else Parameter.POSITIONAL_OR_KEYWORD)
        after_rest |= name.startswith("*")
        found.append(Parameter(name.lstrip("*"), kind,
                               default=ast.literal_eval(default) if default else Parameter.empty))
    return inspect.Signature(found)


def from_table(name: str, module: str = "fragma") -> Callable[..., Array]:
    """With the table's own parameters and summary. It pickles as `name` of `module`."""
    def function(*arguments: object, device: DeviceLike = None, **keywords: object) -> Array:
        return Array._of(_calls.call(name, arguments, keywords, device))

    made: Any = function
    made.__name__ = made.__qualname__ = name
    made.__module__ = module
    made.__doc__ = ENTRIES[name].summary
    made.__signature__ = read_signature(ENTRIES[name].parameters)
    return function


def unary(name: str) -> Unary:
    return from_table(name)


def binary(name: str) -> Binary:
    return from_table(name)
