#!/usr/bin/env python3
"""Writes the library's table of functions at the end of docs/eval.md.

    tools/list_functions.py build/fragma [PAGE]
"""
import itertools
import json
import subprocess
import sys
from operator import itemgetter
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/eval.md"
MARK = "<!-- tools/list_functions.py writes the rest of this page. -->\n"


def describe(function: dict[str, str]) -> str:
    aliases = ", ".join(f"`{name}`" for name in function["aliases"].split())
    summary = function["summary"].replace("|", r"\|").replace("*", r"\*").replace("<", r"\<")
    return f"| `{function['name']}({function['parameters']})` | {aliases} | {summary} |\n"


def main() -> None:
    lines = subprocess.run([sys.argv[1], "eval", "--functions", "--json"], check=True,
                           stdout=subprocess.PIPE).stdout.splitlines()
    page = Path(sys.argv[2]) if len(sys.argv) > 2 else PAGE
    text = page.read_text(encoding="utf-8").partition(MARK)[0] + MARK
    for family, functions in itertools.groupby(map(json.loads, lines), itemgetter("family")):
        text += f"\n### {family}\n\n| Function | Also | Gives |\n|---|---|---|\n"
        text += "".join(map(describe, functions))
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
