#!/usr/bin/python3
"""Runs every mpv user shader under some folders, and prints a table of the results.

Shaders choose their passes by the picture, so each is tried at several scales, on an image and on
4:2:0 video, until one case skips nothing. "Against plain" compares the result with a resize without
the shader: near 10 dB the picture is ruined, and "same" means that the shader changed nothing.
The exit status is 1 if any shader failed; being refused for COMPUTE or STORAGE is no failure.
"""
import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple, Optional

import numpy
from PIL import Image, ImageDraw

CASES = [("ppm", 2), ("ppm", 1.5), ("ppm", 3), ("ppm", 1), ("ppm", 0.5), ("y4m", 2)]
INPUTS = {"ppm": "image", "y4m": "video"}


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


def write_inputs(picture: Image.Image, folder: Path) -> None:
    picture.save(folder / "in.ppm")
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
    command = [*program, str(folder / f"in.{kind}"), "--scale", str(scale), "-o"]
    result, plain = folder / f"out.{kind}", folder / f"plain-{scale}.{kind}"
    start = time.perf_counter()
    process = subprocess.run([*command, str(result), "--shader", str(shader)],
                             capture_output=True, text=True, errors="replace")
    seconds = f"{time.perf_counter() - start:.1f} s"
    message = process.stderr.partition("\n")[0].rpartition(f"{shader}:")[2]
    if process.returncode != 0:
        refused = process.returncode == 2 and "fragment variant" in message
        return Row("refused" if refused else "FAILED", message=message.partition(", as ")[0])
    if not plain.exists():
        subprocess.run([*command, str(plain)], check=True)
    against_plain = compare(result, plain)
    if ": skipped " not in process.stderr:
        return Row("ran", case, seconds, against_plain)
    return Row("skipped" if against_plain == "same" else "ran in part", case, seconds,
               against_plain, message)


def try_shader(program: list[str], shader: Path, folder: Path) -> Row:
    best: Optional[Row] = None
    for kind, scale in CASES:
        row = try_case(program, shader, folder, kind, scale)
        if row.result not in ("skipped", "ran in part"):
            return row
        if best is None or (best.result, row.result) == ("skipped", "ran in part"):
            best = row
    assert best
    return best


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--image", type=Path, help="the picture; by default a 64x48 drawing")
    parser.add_argument("--api", choices=["gl", "gles"])
    parser.add_argument("--program", help="by default $FRAGMA, or else tools/run",
                        default=os.environ.get("FRAGMA", str(Path(__file__).with_name("run"))))
    options = parser.parse_args()
    shaders = [(folder, path) for folder in options.folders for path in sorted(folder.rglob("*"))
               if path.suffix in (".glsl", ".hook") and path.is_file()]
    if not shaders:
        parser.error("found no .glsl or .hook file")
    program = [options.program, "resize", *(["--api", options.api] if options.api else [])]

    totals: Counter[str] = Counter()
    print_row("Shader", "Result", "Case", "Time", "Against plain", "Message")
    print_row(*["---"] * 6)
    with tempfile.TemporaryDirectory() as work:
        write_inputs(Image.open(options.image).convert("RGB") if options.image else draw_picture(),
                     Path(work))
        for folder, path in shaders:
            row = try_shader(program, path, Path(work))
            totals[row.result] += 1
            print_row(str(path.relative_to(folder)), *row)
    print("\n" + ", ".join(f"{count} {result}" for result, count in totals.most_common()))
    return 1 if totals["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
