#!/usr/bin/env python3
"""Checks that the sources depend on each other one way: tools/check_layers.py [ROOT]

- A folder includes only itself and the folders above it in the table of docs/architecture.md.
  A sub-folder without a row of its own belongs to its parent's layer.
- The program includes only its own headers, the public ones and those of src/os/.
- No folders, and no modules (x.c with x.h), include each other in a circle.
- No string in the libraries names an option of the program.
"""
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

TABLE = "docs/architecture.md"
PUBLIC = "include/"
PROGRAM = "src/cli/"
SYSTEM = "src/os/"
TOKEN = re.compile(r"""
    /\*.*?\*/ | //[^\n]*
  | ^[ \t]*\#[ \t]*include[ \t]*["<](?P<header>[^">\n]+)[">]
  | (?P<string>"(?:\\.|[^"\\\n])*") | '(?:\\.|[^'\\\n])*'
""", re.DOTALL | re.MULTILINE | re.VERBOSE)
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]+")


class Include(NamedTuple):
    source: str
    line: int
    header: str

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: includes {self.header}"


def read_layers(root: Path) -> list[str]:
    """The folders in the first column of the table under "Layers", in order."""
    text = (root / TABLE).read_text(encoding="utf-8")
    section = re.search(r"^## Layers$(.*?)(?=^## |\Z)", text, re.DOTALL | re.MULTILINE)
    cells = re.findall(r"^\|([^|\n]*)\|", section[1] if section else "", re.MULTILINE)
    return [folder for cell in cells for folder in re.findall(r"`([^`]+/)`", cell)]


def find_tokens(root: Path, source: str, kind: str) -> Iterator[tuple[int, str]]:
    """The line and text of each "header" or "string" outside comments."""
    text = (root / source).read_text(encoding="utf-8-sig")
    for match in TOKEN.finditer(text):
        if match[kind]:
            yield text.count("\n", 0, match.start()) + 1, match[kind]


def find_includes(root: Path, sources: list[str]) -> Iterator[Include]:
    for source in sources:
        for line, name in find_tokens(root, source, "header"):
            places = (Path(os.path.normpath(Path(folder, name))).as_posix()
                      for folder in (folder_of(source), "src", PUBLIC))
            header = next((place for place in places if (root / place).is_file()), None)
            if header:
                yield Include(source, line, header)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] + "/"


def module_of(path: str) -> str:
    return re.sub(r"\.[ch]$", "", path)


def layer_of(path: str, layers: list[str]) -> str:
    return max((layer for layer in layers if path.startswith(layer)), key=len, default="")


def check_order(sources: list[str], includes: list[Include], layers: list[str]) -> Iterator[str]:
    for folder in sorted({folder_of(path) for path in sources if not layer_of(path, layers)}):
        yield f"{folder}: has no row in the table of layers in {TABLE}"
    for include in includes:
        own, other = layer_of(include.source, layers), layer_of(include.header, layers)
        if own and other and layers.index(other) > layers.index(own):
            yield f"{include}, but {other} lies below {own}"
        elif include.source.startswith(PROGRAM) and not include.header.startswith(
                (PROGRAM, PUBLIC, SYSTEM)):
            yield f"{include}, but the program uses only public headers"


def shortest_circle(edges: dict[str, dict[str, Include]], start: str) -> list[Include]:
    """The includes that lead from a node back to it, or none."""
    ways: list[tuple[str, list[Include]]] = [(start, [])]
    seen = set()
    for node, way in ways:
        for target, include in edges.get(node, {}).items():
            if target == start:
                return [*way, include]
            if target not in seen:
                seen.add(target)
                ways.append((target, [*way, include]))
    return []


def check_circles(includes: list[Include], kind: str,
                  node_of: Callable[[str], str]) -> Iterator[str]:
    edges: dict[str, dict[str, Include]] = {}
    for include in includes:
        if node_of(include.source) != node_of(include.header):
            edges.setdefault(node_of(include.source), {}).setdefault(node_of(include.header),
                                                                     include)
    reported: set[str] = set()
    for node in sorted(edges):
        circle = [] if node in reported else shortest_circle(edges, node)
        reported.update(node_of(include.source) for include in circle)
        if circle:
            yield f"these {kind} include each other in a circle:" + "".join(
                f"\n    {include}" for include in circle)


def check_strings(root: Path, sources: list[str]) -> Iterator[str]:
    for source in sources:
        if source.startswith(PROGRAM):
            continue
        for line, string in find_tokens(root, source, "string"):
            for option in OPTION.findall(string):
                yield (f"{source}:{line}: names {option}; name the descriptor's field in "
                       f"backticks, and let {PROGRAM}advice.c word it")


def check(root: Path) -> Iterator[str]:
    sources = sorted(path.relative_to(root).as_posix() for top in ("src", PUBLIC)
                     for path in (root / top).rglob("*") if path.suffix in (".c", ".h", ".def"))
    if not sources:
        yield f"{root}: there are no sources"
    includes = list(find_includes(root, sources))
    yield from check_order(sources, includes, read_layers(root))
    yield from check_circles(includes, "folders", folder_of)
    yield from check_circles(includes, "modules", module_of)
    yield from check_strings(root, sources)


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    faults = list(check(root))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
