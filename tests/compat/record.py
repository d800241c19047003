#!/usr/bin/env python3
"""Records what a release's program does: tests/compat/record.py PROGRAM tests/compat/VERSION

It reads VERSION/commands.txt and VERSION/files/, and writes the golden files in files/expected/,
the outputs of the commands in written/, their statuses and JSON in answers.json, and each
command's flags in flags.json.
"""
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# A valid value for each way in which the help names one. Any other is a path or free text.
SAMPLES = {"WxH": "4x4", "N": "16", "Q": "90", "F": "0.5", "X": "1e-3", "MS": "20", "SIZE": "256M",
           "LO:HI": "0:1"}


def read_commands(release):
    lines = (release / "commands.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def run_line(program, line, folder):
    """Runs a line in a folder. It may end in "< FILE" and "> FILE"."""
    words = shlex.split(line)
    streams = {}
    while len(words) > 2 and words[-2] in "<>":
        streams[words[-2]] = folder / words[-1]
        del words[-2:]
    result = subprocess.run([program, *words], cwd=folder, capture_output=True, timeout=300,
                            input=streams["<"].read_bytes() if "<" in streams else b"")
    if ">" in streams:
        streams[">"].write_bytes(result.stdout)
    printed = result.stdout.splitlines() if "--json" in words else []
    return result, [json.loads(text) for text in printed]


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def record_line(program, line, release):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(release / "files", name, dirs_exist_ok=True))
        before = files_in(folder)
        result, objects = run_line(program, line, folder)
        written = sorted(files_in(folder) - before)
        for path in written:
            kept = release / "written" / path
            assert not kept.exists(), f"two lines write {path}"
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, kept)
    return {"status": result.returncode, "json": objects, "written": written}


def list_flags(program, command):
    """Each flag's values: every choice, or one sample, or none."""
    def refusal(word):
        return subprocess.run([program, command, "--help", word], capture_output=True,
                              text=True).stderr

    text = subprocess.check_output([program, command, "--help"], text=True)
    flags = {}
    for letter, name, value in re.findall(r"^  (?:(-\w),|   ) (--[\w-]+)(?: (\S+))?", text, re.M):
        takes_value = "takes no value" not in refusal(f"{name}=")
        prefix = "4x4:" if name == "--raw" else ""
        choices = re.search("choose from (.*)", refusal(f"{name}={prefix}???????"))
        values = [prefix + choice for choice in choices[1].split(", ")] if choices else [
            "4" if name == "--channels" else "9" if name == "--compression"
            else SAMPLES.get(value, "x")]
        for spelling in filter(None, (name, letter)):
            flags[spelling] = values if takes_value else []
    return flags


def write_json(path, entries):
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main(program, release):
    for folder in ("written", "files/expected"):
        shutil.rmtree(release / folder, ignore_errors=True)
    subprocess.run([program, "test", "--update", "passing"], cwd=release / "files", check=True)
    write_json(release / "answers.json",
               {line: record_line(program, line, release) for line in read_commands(release)})
    listing = subprocess.check_output([program, "--help"], text=True)
    commands = re.findall(r"^  (\w+)", listing.split("Commands:\n")[1].split("\n\n")[0], re.M)
    write_json(release / "flags.json", {name: list_flags(program, name) for name in commands})


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
