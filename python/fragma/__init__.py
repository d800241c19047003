"""NumPy-style arrays and your own GLSL, computed on any OpenGL driver.

    x = fragma.asarray(data)
    z = (x - fragma.mean(x)) / fragma.std(x)    # Lazy, and fused
    numpy.asarray(z)                            # Computes

The namespace follows the Python array API standard. It also has every function of `fragma eval`.
"""

import typing as _typing
from math import e as e, inf as inf, nan as nan, pi as pi  # noqa: F401

from . import _functions, _native, _table
from . import ndimage as ndimage  # noqa: F401
from ._array import (Array as Array, asarray as asarray, compute as compute,  # noqa: F401
                     explain as explain)
from ._creation import *  # noqa: F401, F403
from ._device import (Device as Device, default_device as default_device,  # noqa: F401
                      devices as devices, set_default_device as set_default_device)
from ._effect import Effect as Effect  # noqa: F401
from ._elementwise import *  # noqa: F401, F403
from ._errors import (ArgumentError as ArgumentError, ChangedError as ChangedError,  # noqa: F401
                      DeviceError as DeviceError, Error as Error, FileError as FileError,
                      FormatError as FormatError, IndexingError as IndexingError, Notice as Notice,
                      NumberError as NumberError, OutOfMemoryError as OutOfMemoryError,
                      ShaderError as ShaderError)
from ._kernel import Kernel as Kernel  # noqa: F401
from ._language import evaluate as evaluate  # noqa: F401
from ._pictures import load as load, resize as resize, save as save  # noqa: F401
from ._standard import *  # noqa: F401, F403
from ._types import *  # noqa: F401, F403

__version__ = _native.version
__array_api_version__ = "2025.12"
newaxis = None


def __getattr__(name: str) -> _typing.Callable[..., Array]:
    """The other functions of the library's table."""
    if name not in _table.ENTRIES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    function: _typing.Callable[..., Array] = globals().setdefault(name, _functions.from_table(name))
    return function


def __dir__() -> list[str]:
    return sorted({*globals(), *_table.ENTRIES})
