"""list_gl_calls.py GL_HEADER SOURCES OUTPUT: a macro call for each GL function that SOURCES use."""

import re
import sys
from pathlib import Path

header, sources, output = (Path(argument) for argument in sys.argv[1:])
used = {name for path in sources.glob("*.c")
        for name in re.findall(r"\bgl(?:->|\.)([A-Z]\w+)", path.read_text())}
signatures = {kind: (result, parameters) for result, kind, parameters in re.findall(
    r"typedef (.+?) \(GLAD_API_PTR \*(\w+)\)\((.*)\);", header.read_text())}
lines = []
for name in sorted(used):
    if f"PFNGL{name.upper()}PROC" not in signatures:
        continue  # A version or an extension.
    result, parameters = signatures[f"PFNGL{name.upper()}PROC"]
    arguments = "" if parameters == "void" else ", ".join(re.findall(r"(\w+)(?:,|$)", parameters))
    macro = "PROCEDURE(" if result == "void" else f"FUNCTION({result}, "
    lines.append(f"{macro}{name}, ({parameters}), ({arguments}))\n")
output.write_text("".join(lines))
