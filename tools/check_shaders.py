#!/usr/bin/python3
"""Validates shaders as fragma really assembled them.

    check_shaders.py SHADERS CAPTURED...

CAPTURED are folders that Mesa filled through MESA_SHADER_CAPTURE_PATH. Every shader in them must
pass glslangValidator, and every file under SHADERS must have reached both GL and GLES.
"""
import hashlib
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STAGES = {"vertex": "vert", "fragment": "frag", "compute": "comp"}
# GLES has no doubles, and never stores in place.
GL_ONLY = {"f64.glsl", "strip.glsl", "fold_cells.glsl", "prelude_decode.glsl",
           "prelude_output.glsl", "prelude_packed.glsl", "prelude_widened.glsl",
           "across.glsl", "strips.glsl", "tally.glsl", "columns.glsl"}
BATCH = 100  # Starting glslang costs far more than one shader does.


def split_captures(folders: list[Path]) -> dict[Path, str]:
    """Writes each distinct shader beside its capture, under a name that tells its stage."""
    shaders: dict[str, tuple[Path, str]] = {}
    for capture in sorted(path for folder in folders for path in folder.glob("*.shader_test")):
        parts = re.split(r"^\[(\w+) shader\]\n", capture.read_text("latin-1"), flags=re.M)
        for stage, text in zip(parts[1::2], parts[2::2]):
            name = f"{hashlib.sha1(text.encode()).hexdigest()[:12]}.{STAGES[stage]}"
            if text.strip() != "(null)":  # Mesa has no text of a program binary.
                shaders.setdefault(name, (capture.with_name(name), text))
    for path, text in shaders.values():
        # glslang takes this extension, but not the keyword that it brings.
        if "#extension GL_ARB_gpu_shader5" in text:
            text = re.sub(r"\bprecise\b", "", text)
        path.write_text(text, "latin-1")
    return dict(shaders.values())


def validate(paths: list[Path]) -> str:
    """glslang's complaints, or nothing."""
    result = subprocess.run(["glslangValidator", *paths], capture_output=True, text=True)
    if result.returncode == 0:
        return ""
    # It prints each file's name, and then any messages about that file.
    reports = re.split(r"^(?=.*\.(?:vert|frag|comp)$)", result.stdout, flags=re.M)
    errors = "".join(report for report in reports if "ERROR" in report)
    return f"{errors}glslangValidator exited with {result.returncode}\n{result.stderr}"


def code_lines(text: str) -> set[str]:
    """The lines that are not comments, directives or lone macros, without their spaces, and with
    accessors spelt as fragma assembles them, but without the zeros that it gives variables."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text.replace("\\\n", ""), flags=re.S)
    text = re.sub(r"\b(fg_at|fg_extent)\((\w+),?", r"\1_\2(", text)
    lines = {"".join(line.split()).replace("=int(0);", ";") for line in text.splitlines()}
    return {line for line in lines
            if len(line) > 8 and not re.fullmatch(r"#.*|FG_\w+\(\w+\)", line)}


def find_uncovered(folder: Path, shaders: list[str]) -> str:
    """A file counts as reached when a line that no other file has is in a captured shader."""
    files = {path: code_lines(path.read_text()) for path in sorted(folder.rglob("*.glsl"))}
    owners = Counter(line for lines in files.values() for line in lines)
    seen: dict[str, set[str]] = {"GL": set(), "GLES": set()}
    for text in shaders:
        seen["GLES" if re.search(r"#\s*version \d+ es", text) else "GL"] |= code_lines(text)
    return "".join(
        f"no test ran {path} on {api}\n"
        for path, lines in files.items() for api in seen
        if lines and not (api == "GLES" and path.name in GL_ONLY)
        and not any(owners[line] == 1 for line in lines & seen[api]))


def main() -> int:
    shaders = split_captures([Path(word) for word in sys.argv[2:]])
    paths = list(shaders)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        batches = (paths[start:start + BATCH] for start in range(0, len(paths), BATCH))
        problems = "".join(pool.map(validate, batches))
    problems += find_uncovered(Path(sys.argv[1]), list(shaders.values()))
    print(f"{problems}   {len(shaders)} shaders")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
