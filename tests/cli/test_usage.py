"""Words, help, the manual, completion and `devices`."""
import re
import shlex
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def commands(program):
    listing = program("--help").stdout.decode().split("Commands:\n")[1].split("\n\n")[0]
    names = [line.split()[0] for line in listing.splitlines()]
    assert {"devices", "resize"} <= set(names)
    return {name: program(name, "--help").stdout.decode() for name in names}


def test_version(fragma):
    assert re.fullmatch(rb"fragma \d+\.\d+\.\d+\n", fragma("--version").stdout)
    assert fragma("resize", "--version").stdout == fragma("--version").stdout


def test_help_fits_a_terminal_and_its_examples_parse(fragma, commands):
    for name, text in commands.items():
        options, examples = text.split("Examples:\n")
        assert max(map(len, options.splitlines())) <= 80
        assert fragma("help", name).stdout.decode() == text
        calls = [part for line in examples.splitlines() for part in line.split(" | ")
                 if part.split()[0] == "fragma"]
        assert calls
        for call in calls:
            fragma("--help", *shlex.split(call)[1:])


@pytest.mark.parametrize("line, cause", [
    ("", "a command is missing"),
    ("reszie a.png", "did you mean 'resize'?"),
    ("resize a.png -o b.png --szie 4x4", "did you mean '--size'?"),
    ("resize a.png -o b.png -size 4x4", "did you mean '--size'?"),
    ("resize a.png -o b.png --max 4", "'--max-pixels' or '--max-texture' or '--max-memory'"),
    ("resize a.png -o b.png --scale 2 --filter lanczos", "did you mean 'lanczos3'?"),
    ("resize a.png -o b.png --scale 2 --filter=sinc", "choose from nearest, box, bilinear"),
    ("resize a.png -o b.pgn --scale 2", "'png'"),
    ("resize a.png -o b.gif --scale 2", "only read"),
    ("resize a.png -o b.mp4 --scale 2", "| ffmpeg -i - out.mp4"),
    ("compare a.png a.png --diff b.svg", "unknown output format 'svg'"),
    ("run -e a a.png -o b.png", "-i a.png"),
    ("resize a.png -o b --scale 2", "--format"),
    ("resize a.raw -o - --scale 2 --raw 4x4:yuv420", "did you mean 'yuv420p'"),
    ("resize a.raw -o - --scale 2 --raw 4x4", "1920x1080:rgba"),
    ("resize a.png -o b.png --size 0x4", "impossible"),
    ("resize a.png -o b.png --size 99999999999x4", "impossible"),
    ("resize a.png -o b.png --size -4x4", "not a size"),
    ("resize a.png -o b.png --size x", "not a size"),
    ("resize a.png -o b.png --fit 4x", "not a size"),
    ("resize a.png -o b.png --scale nan", "not a positive number"),
    ("resize a.png -o b.png --scale 2 --quality 101", "from 1 to 100"),
    ("resize a.png -o b.png --scale 2 --max-memory 2X", "256M"),
    ("resize a.png -o b.png --scale 2 --linear=yes", "takes no value"),
    ("resize a.png -o b.png --scale", "--scale needs a value"),
    ("resize a.png -o b.png --scale 2 --param a=1", "needs a --shader"),
    ("resize a.png -o b.png", "one of --size, --fit and --scale"),
    ("resize a.png -o b.png --scale 2 --size 4x4", "only one of"),
    ("resize a.png --scale 2", "--output"),
    ("resize -o b.png --scale 2", "input is missing"),
    ("devices extra", "'extra' is one operand too many"),
])
def test_bad_usage_names_its_cause(fragma, line, cause):
    result = fragma(*line.split(), status=2)
    assert cause in result.stderr and not result.stdout
    assert not list(Path().iterdir())


def test_options_stand_anywhere_in_any_spelling(fragma):
    Path("-in").write_bytes(b"\1\2")
    result = fragma("--raw", "2x1:gray", "-q", "resize", "--size=4X1", "-qo-", "--filter", "box",
                    "--filter", "NEAREST", "--max-memory", "1.5GiB", "--", "-in")
    assert result.stdout == b"\1\1\2\2"


def test_manual_has_every_option_and_no_bad_markup(fragma, commands):
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=500n"], check=True,
                          input=fragma("--generate", "man").stdout, capture_output=True)
    assert page.stderr == b""
    for name, text in commands.items():
        assert f"fragma {name}".encode() in page.stdout
        for option in re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", text, re.MULTILINE):
            assert option.encode() in page.stdout


@pytest.mark.parametrize("words, offered", [
    ("resi", "resize"),
    ("resize a.png --fi", "--fit --filter"),
    ("resize --filter b", "box bilinear bicubic"),
    ("resize --filter = mi", "mitchell"),
    ("--api gl resize --sc", "--scale"),
    ("resize -o a", ""),
])
def test_bash_completion(fragma, words, offered):
    Path("completion").write_bytes(fragma("--generate", "bash").stdout)
    script = ('source ./completion; COMP_WORDS=(fragma "$@"); COMP_CWORD=$#; _fragma; '
              'echo "${COMPREPLY[*]}"')
    result = subprocess.run(["bash", "-c", script, "bash", *words.split()], capture_output=True)
    assert (result.stdout.decode().strip(), result.stderr) == (offered, b"")


def test_devices(fragma):
    devices = fragma.json("devices")
    software = [device for device in devices if device["kind"] == "software"]
    assert list(software[0]) == ["index", "name", "kind", "gl_version", "max_texture",
                                 "memory_bytes", "watchdog_ms", "watchdog_source"]
    assert software[0]["watchdog_ms"] is None and software[0]["max_texture"] >= 2048
    assert software[0]["name"] in fragma("devices", "--device", "software").stdout.decode()


def test_a_missing_device_is_status_3(fragma):
    Path("in").write_bytes(b"\1")
    words = "resize", "in", "--raw", "1x1:gray", "--scale", 1, "-o", "out.raw"
    assert "abacus" in fragma.fails(3, *words, env={"FRAGMA_DEVICE": "abacus"})
    no_drivers = {"__EGL_VENDOR_LIBRARY_DIRS": "/nonexistent", "DISPLAY": None,
                  "__EGL_VENDOR_LIBRARY_FILENAMES": None, "WAYLAND_DISPLAY": None}
    assert "install" in fragma.fails(3, *words, env=no_drivers).lower()
    assert "install" in fragma.fails(3, "devices", env=no_drivers).lower()
    assert not Path("out.raw").exists()
