#!/usr/bin/python3
"""Runs every shader under some folders, and prints a table of the results.

mpv shaders choose their passes by the picture, so each is tried at several scales, on an image and
on 4:2:0 video, until one case skips nothing. "Against plain" compares the result with a resize
without the shader: near 10 dB the picture is ruined, and "same" means that the shader changed
nothing.

ISF shaders, gl-transitions and exports from Shadertoy run for a few frames with their defaults, and
are compared with their input. A transition's message says where it is not its first picture at
progress 0, or its second at 1. The exit status is 1 if any shader failed.
"""
import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple, Optional

import numpy
from PIL import Image, ImageDraw

CASES = [("ppm", 2), ("ppm", 1.5), ("ppm", 3), ("ppm", 1), ("ppm", 0.5), ("y4m", 2)]
INPUTS = {"ppm": "image", "y4m": "video"}
SUFFIXES = (".glsl", ".hook", ".fs", ".json")
SHEET_COLUMNS, SHEET_ROWS, CAPTION_HEIGHT = 12, 10, 12


class Row(NamedTuple):
    result: str
    case: str = ""
    seconds: str = ""
    against_plain: str = ""
    message: str = ""


def draw_picture() -> Image.Image:
    picture = Image.new("RGB", (256, 192), "wheat")
    draw = ImageDraw.Draw(picture)
    draw.ellipse((20, 20, 150, 170), "teal", "black", 6)
    draw.polygon([(130, 180), (240, 150), (190, 10)], "tomato")
    return picture.reduce(4)


def write_inputs(picture: Image.Image, second: Image.Image, folder: Path) -> None:
    picture.save(folder / "in.ppm")
    second.resize(picture.size).save(folder / "second.ppm")
    phases = numpy.linspace(0, 1, 256)
    numpy.save(folder / "audio.npy", (0.5 + 0.4 * numpy.sin(phases * 25)).astype("f4"))
    numpy.save(folder / "spectrum.npy", (numpy.cos(phases * 12) ** 2 * (1 - phases)).astype("f4"))
    luma, *chroma = picture.convert("YCbCr").split()
    header = f"YUV4MPEG2 W{luma.width} H{luma.height} F25:1 C420jpeg XCOLORRANGE=FULL\nFRAME\n"
    planes = [luma, *(plane.reduce(2) for plane in chroma)]
    (folder / "in.y4m").write_bytes(header.encode() + b"".join(p.tobytes() for p in planes))


def compare(first: Path, second: Path) -> str:
    """The two files have the same few bytes of header, and then 8-bit samples."""
    error = numpy.mean((numpy.fromfile(first, "u1") - numpy.fromfile(second, "u1").astype(float))
                       ** 2)
    return f"{10 * math.log10(255 ** 2 / error):.1f} dB" if error else "same"


def try_case(program: list[str], shader: Path, folder: Path, kind: str, scale: float) -> Row:
    case = f"{INPUTS[kind]} x{scale:g}"
    command = [*program, "resize", str(folder / f"in.{kind}"), "--scale", str(scale), "-o"]
    result, plain = folder / f"out.{kind}", folder / f"plain-{scale}.{kind}"
    start = time.perf_counter()
    process = subprocess.run([*command, str(result), "--shader", str(shader)],
                             capture_output=True, text=True, errors="replace")
    seconds = f"{time.perf_counter() - start:.1f} s"
    message = process.stderr.partition("\n")[0].rpartition(f"{shader}:")[2]
    if process.returncode != 0:
        return Row("FAILED", message=message)
    if not plain.exists():
        subprocess.run([*command, str(plain)], check=True)
    against_plain = compare(result, plain)
    if ": skipped " not in process.stderr:
        return Row("ran", case, seconds, against_plain)
    return Row("skipped" if against_plain == "same" else "ran in part", case, seconds,
               against_plain, message)


def try_mpv(program: list[str], shader: Path, folder: Path) -> Row:
    best: Optional[Row] = None
    for kind, scale in CASES:
        row = try_case(program, shader, folder, kind, scale)
        if row.result not in ("skipped", "ran in part"):
            return row
        if best is None or (best.result, row.result) == ("skipped", "ran in part"):
            best = row
    assert best
    return best


def input_words(description: dict[str, Any], folder: Path) -> list[str]:
    """The first picture goes to the first input, and the second to all others without a file."""
    words: list[str] = []
    pictures = iter(["in.ppm"])
    for variable in description["inputs"]:
        if "file" not in variable or variable["required"]:
            meaning = variable.get("meaning")
            name = f"{meaning}.npy" if meaning else next(pictures, "second.ppm")
            words += ["-i", f"{variable['name']}={folder / name}"]
    return words


def is_transition(description: dict[str, Any]) -> bool:
    names = {variable["name"] for variable in description["inputs"] + description["parameters"]}
    return description["dialect"] == "transition" or {"startImage", "endImage", "progress"} <= names


def check_end(progress: int, frame: Path, picture: Path) -> str:
    levels = numpy.abs(numpy.asarray(Image.open(frame).convert("RGB"), int)
                       - numpy.asarray(Image.open(picture))).max(axis=2)
    if levels.max() <= 1:
        return ""
    return f"at {progress}, {(levels > 1).sum()} pixels differ by up to {levels.max()}"


def try_effect(program: list[str], shader: Path, folder: Path) -> Row:
    """Leaves a frame in shown.png."""
    start = time.perf_counter()
    command = [*program, "run", str(shader)]
    process = subprocess.run([*command, "--describe", "--json"], capture_output=True, text=True,
                             errors="replace")
    if process.returncode == 0:
        description = json.loads(process.stdout)
        size = "{}x{}".format(*Image.open(folder / "in.ppm").size)
        words = [] if is_transition(description) else ["--fps", "2"]
        process = subprocess.run([*command, *input_words(description, folder), *words, "--size",
                                  size, "--frames", "3", "-o", str(folder / "{frame}.png")],
                                 capture_output=True, text=True, errors="replace")
    seconds = f"{time.perf_counter() - start:.1f} s"
    if process.returncode != 0:
        lines = [line for line in process.stderr.splitlines() if "warning" not in line]
        return Row("FAILED", message="".join(lines[:1]).rpartition(f"{shader}:")[2])
    first, middle, last = (folder / f"{frame:06}.png" for frame in range(3))
    case, notes = description["dialect"], []
    if is_transition(description):
        case = "transition" if case == "transition" else "isf transition"
        notes = [check_end(0, first, folder / "in.ppm"), check_end(1, last, folder / "second.ppm")]
    (middle if notes else last).replace(folder / "shown.png")
    Image.open(folder / "shown.png").convert("RGB").save(folder / "shown.ppm")
    return Row("ran, with other ends" if any(notes) else "ran", case, seconds,
               compare(folder / "shown.ppm", folder / "in.ppm"), "; ".join(filter(None, notes)))


def save_sheets(pictures: list[tuple[str, Image.Image]], folder: Path) -> None:
    """Transparent parts are shown over magenta."""
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(pictures), SHEET_COLUMNS * SHEET_ROWS):
        part = pictures[start:start + SHEET_COLUMNS * SHEET_ROWS]
        width, height = part[0][1].width + 2, part[0][1].height + CAPTION_HEIGHT
        sheet = Image.new("RGB", (width * SHEET_COLUMNS,
                                  height * math.ceil(len(part) / SHEET_COLUMNS)), "white")
        for index, (name, picture) in enumerate(part):
            cell = Image.new("RGB", (width - 2, height), "magenta")
            cell.paste("white", (0, 0, width, CAPTION_HEIGHT))
            cell.paste(picture, (0, CAPTION_HEIGHT), picture)
            ImageDraw.Draw(cell).text((0, 0), name.encode("ascii", "replace").decode(), "black")
            sheet.paste(cell, (index % SHEET_COLUMNS * width, index // SHEET_COLUMNS * height))
        sheet.save(folder / f"sheet-{start // (SHEET_COLUMNS * SHEET_ROWS) + 1}.png")


def list_shaders(places: list[Path]) -> list[tuple[str, Path]]:
    return [(str(path.relative_to(place)) if place.is_dir() else path.name, path)
            for place in places
            for path in (sorted(place.rglob("*")) if place.is_dir() else [place])
            if path.suffix in SUFFIXES and path.is_file()
            and (path.suffix != ".json" or b'"renderpass"' in path.read_bytes())]


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="+", type=Path, metavar="FOLDER_OR_FILE")
    parser.add_argument("--image", type=Path, help="the picture; by default a 64x48 drawing")
    parser.add_argument("--second", type=Path, help="the second picture of a transition")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER",
                        help="save contact sheets of all but the mpv shaders here")
    parser.add_argument("--api", choices=["gl", "gles"])
    parser.add_argument("--program", help="by default $FRAGMA, or else tools/run",
                        default=os.environ.get("FRAGMA", str(Path(__file__).with_name("run"))))
    options = parser.parse_args()
    shaders = list_shaders(options.places)
    if not shaders:
        parser.error(f"found no shader; their names end in {', '.join(SUFFIXES)}")
    program = [options.program, *(["--api", options.api] if options.api else [])]
    picture = Image.open(options.image).convert("RGB") if options.image else draw_picture()
    second = (Image.open(options.second).convert("RGB") if options.second
              else Image.merge("RGB", picture.rotate(180).split()[::-1]))

    totals: Counter[str] = Counter()
    shown: list[tuple[str, Image.Image]] = []
    print_row("Shader", "Result", "Case", "Time", "Against plain", "Message")
    print_row(*["---"] * 6)
    with tempfile.TemporaryDirectory() as work:
        write_inputs(picture, second, Path(work))
        for name, path in shaders:
            is_mpv = b"//!HOOK" in path.read_bytes()
            row = (try_mpv if is_mpv else try_effect)(program, path, Path(work))
            if not is_mpv and row.result != "FAILED":
                shown.append((path.stem, Image.open(Path(work, "shown.png")).convert("RGBA")))
            totals[row.result] += 1
            print_row(name, *row)
    if options.sheets:
        save_sheets(shown, options.sheets)
    print("\n" + ", ".join(f"{count} {result}" for result, count in totals.most_common()))
    return 1 if totals["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
