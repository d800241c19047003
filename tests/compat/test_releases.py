"""Each folder here holds a release's headers and a client, which today's library must still serve.

docs/building.md says how to freeze a release.
"""
import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CURRENT = HERE.parents[1] / "include"
RELEASES = sorted(folder.parent for folder in HERE.glob("*/fragma"))
# Compares a field with that of a copy of the struct as it was released.
KEEPS_TYPE = ("#define KEEPS_TYPE(name, field) __builtin_types_compatible_p("
              "__typeof__(&((name *)0)->field), __typeof__(&((released_##name *)0)->field))\n")
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def build_and_run(source, headers, folder):
    build = os.environ["FRAGMA_BUILD"]
    subprocess.run(["cc", "-std=c99", "-Werror", "-I", headers, source, "-o", folder / "client",
                    "-L", build, f"-Wl,-rpath,{build}", "-lfragma-io", "-lfragma"], check=True)
    return subprocess.run([folder / "client"], cwd=folder, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def read_headers(release):
    """Lines that include every header, and the headers' text without comments."""
    headers = sorted((release / "fragma").glob("*.h"))
    text = "".join(header.read_text() for header in headers)
    return ("".join(f"#include <fragma/{header.name}>\n" for header in headers),
            re.sub(r"/\*.*?\*/", "", text, flags=re.S))


def test_the_client_runs(release, tmp_path):
    """A release without a client of its own builds the first one against its headers."""
    client = release / "client.c"
    build_and_run(client if client.exists() else HERE / "0.1/client.c", release, tmp_path)


def test_functions_keep_their_types_and_are_exported(release, tmp_path):
    includes, text = read_headers(release)
    found = re.findall(r"^(?!typedef)(\w[\w *]*?(fragma_\w+)\([^;{]*;)", text, flags=re.M)
    assert "fragma_context_create" in [name for _, name in found]
    callbacks = re.findall(r"^typedef [\w *]+\(\*\w+\)\([^;]*;\n", text, flags=re.M)
    assert any("fragma_read_callback" in callback for callback in callbacks)
    (tmp_path / "probe.c").write_text(
        includes + "".join(callbacks) + "".join(f"{declaration}\n" for declaration, _ in found)
        + f"void *volatile used[] = {{{', '.join(f'(void *){name}' for _, name in found)}}};\n"
        + "int main(void) { return 0; }\n")
    build_and_run(tmp_path / "probe.c", CURRENT, tmp_path)


def test_layouts_and_constants_are_unchanged(release, tmp_path):
    includes, text = read_headers(release)
    facts = [name for body in re.findall(r"enum \w* ?{(.*?)}", text, flags=re.S)
             for name in re.findall(r"(\w+) =", body)]
    facts += re.findall(r"^#define (FRAGMA_(?!VERSION)\w+) \d", text, flags=re.M)
    copies = ""
    for body, struct in re.findall(r"typedef struct \w+ {(.*?)} (\w+);", text, flags=re.S):
        plain = re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", re.sub(r"\[.*?\]", "", body), flags=re.S)
        fields = re.findall(r"(\w+)[,;]", plain)
        copies += f"typedef struct {{{body}}} released_{struct};\n"
        facts += [fact for field in fields if not field.startswith("reserved") for fact in
                  (f"offsetof({struct}, {field})", f"sizeof((({struct} *)0)->{field})",
                   f"KEEPS_TYPE({struct}, {field})")]
        if fields[0] != "size":
            facts.append(f"sizeof({struct})")
    assert {"FRAGMA_U8", "FRAGMA_MAX_BINS", "offsetof(fragma_array_desc, release)"} <= set(facts)
    (tmp_path / "probe.c").write_text(
        f"{includes}{copies}{KEEPS_TYPE}#include <stdio.h>\nint main(void) {{\n"
        + "".join(f'printf("{fact} = %ld\\n", (long)({fact}));\n' for fact in facts) + "}\n")
    then, now = (build_and_run(tmp_path / "probe.c", headers, tmp_path).splitlines()
                 for headers in (release, CURRENT))
    assert now == then
