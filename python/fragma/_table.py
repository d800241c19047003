"""The library's table of functions."""

from typing import NamedTuple

from . import _native


class Entry(NamedTuple):
    name: str
    aliases: str
    parameters: str
    family: str
    summary: str


ENTRIES = {name: entry for entry in map(Entry._make, _native.list_functions())
           for name in [entry.name, *entry.aliases.split()]}

# These fuse with their neighbours. Any other function takes passes of its own.
FUSING = frozenset(name for name, entry in ENTRIES.items() if entry.family in {
    ENTRIES[member].family
    for member in ("add", "sin", "less", "zeros", "reshape", "concatenate", "getitem")})
