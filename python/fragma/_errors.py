"""Exceptions, and what the C module calls to raise them."""

import os
import re
import sys
import warnings
from types import FrameType
from typing import NoReturn


class Error(Exception):
    """Any failure that the library reports."""

    _culprit = -1  # The position of the argument that is at fault.


class ArgumentError(Error, ValueError, TypeError):
    """A value, name, shape or type is wrong."""


class IndexingError(ArgumentError, IndexError):
    """An index or an axis is out of range, or of a kind that cannot be used."""


class ChangedError(Error, ValueError):
    """NumPy memory was changed while a result that reads it was pending."""


class FileError(Error, OSError):
    """A file cannot be opened, read or written."""


class FormatError(Error, ValueError):
    """A file is damaged, too large or of an unsupported variant."""


class ShaderError(Error):
    """A shader does not compile, or reads beyond its reach.

    `file` and `line` are those of the first fault, or None where the message has none.
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        place = re.search(r"^(.+?):(\d+): ", message, re.MULTILINE)
        self.file: str | None = place[1] if place else None
        self.line: int | None = int(place[2]) if place else None


class NumberError(Error, OverflowError):
    """A result does not fit its type, or is not finite where it has to be."""


class DeviceError(Error, RuntimeError):
    """There is no usable device, or it cannot do this work."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""


class Notice(UserWarning):
    """Something that the user should know, such as a loss of precision."""


_BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError, 2: FileError, 3: FormatError, 4: ShaderError, 5: NumberError, 6: NumberError,
    10: OutOfMemoryError}


def fail(status: int, message: bytes, culprit: int) -> NoReturn:
    kind, text = _BY_STATUS.get(status, DeviceError), os.fsdecode(message)
    if kind is ArgumentError and re.search(r"\b(index|axis) -?\d+ is out of ", text):
        kind = IndexingError
    error = kind(text)
    error._culprit = culprit
    try:
        raise error
    finally:
        del error  # A cycle through the traceback would keep the caller's arrays alive.


def warn(lines: bytes) -> None:
    """Points at the first caller outside the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for line in os.fsdecode(lines).splitlines():
        warnings.warn(line, Notice, stacklevel=level)
