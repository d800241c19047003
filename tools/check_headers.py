#!/usr/bin/python3
"""Checks the public headers: check_headers.py include/fragma/*.h

Each must compile by itself as C99 and C++11, with no implicit padding, and FRAGMA_DESC must draw no
warning. Each function's comment must speak of its threads, of its errors if it returns a status,
and of who owns any pointer that it hands out.
"""
import re
import subprocess
import sys
from pathlib import Path

WARNINGS = "-pedantic -Wall -Wextra -Wconversion -Wshadow -Wpadded -Werror".split()
# A comment, and the declarations that follow it without a blank line.
GROUP = re.compile(r"(?:/\*((?:(?!\*/).)*)\*/\n)?((?:^(?!typedef)\w[\w *]*\([^;{]*;\n)+)",
                   re.M | re.S)
# What to speak of, the declarations that must, and words that show it.
TOPICS = [("threads", r"", r"[Tt]hread"),
          ("errors", r"^fragma_status", r"Errors|[Ff]ails? only|returns `status`"),
          ("ownership", r"^[\w ]+\*|\*\*", r"\bowns?\b|destroy|Static|[Ll]ives? as long|Valid ")]


def compiles(compiler: str, folder: Path, source: str) -> bool:
    words = [*compiler.split(), "-I", str(folder), "-fsyntax-only", *WARNINGS, "-"]
    return subprocess.run(words, input=source, text=True).returncode == 0


def check_code(header: Path) -> list[str]:
    include = f"#include <fragma/{header.name}>\n"
    descriptors = re.findall(r"size_t size;\n(?:.*\n)*?} fragma_(\w+)_desc;", header.read_text())
    uses = "".join(f"take(FRAGMA_DESC({name}, ));" for name in descriptors)
    user = f"{include}void take(const void *); void use(void) {{ {uses} }}\n"
    attempts = {"gcc -x c -std=c99": user, "g++ -x c++ -std=c++11": include,
                "g++ -x c++ -std=c++20": user}
    return [f"{header}: does not compile with {compiler}" for compiler, source in attempts.items()
            if not compiles(compiler, header.parents[1], source)]


def check_comments(header: Path) -> list[str]:
    problems = []
    for comment, group in GROUP.findall(header.read_text()):
        words = " ".join(comment.replace("*", " ").split())
        for declaration in group.split(";\n")[:-1]:
            name = declaration.partition("(")[0].split()[-1].lstrip("*")
            problems += [f"{header}: the comment of {name}() does not state its {topic}"
                         for topic, needs, shows in TOPICS
                         if re.search(needs, declaration) and not re.search(shows, words)]
    return problems


def main() -> int:
    headers = [Path(word) for word in sys.argv[1:]]
    problems = [problem for header in headers
                for problem in check_code(header) + check_comments(header)]
    sys.stderr.writelines(f"{problem}\n" for problem in problems)
    return 1 if problems or not headers else 0


if __name__ == "__main__":
    sys.exit(main())
