"""TIFF as tifffile, Pillow, ImageMagick and vips write and read it."""
import io
import itertools
import struct
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from pictures import (ORIENTATION, PROFILE, RGB, RGBA, check_reading, check_refusals, saved)

RANDOM = np.random.default_rng(8)
DEEP = RANDOM.integers(0, 65536, (21, 35, 4), dtype=np.uint16)
TYPES = "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"


def tiff(values, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, values, **options)
    return file.getvalue()


def piped(command, content):
    return subprocess.run(command.split(), input=content, stdout=subprocess.PIPE, check=True).stdout


def with_tag(content, code, value):
    """Changes a tag of one short."""
    at = tifffile.TiffFile(io.BytesIO(content)).pages[0].tags[code].valueoffset
    return content[:at] + struct.pack("<H", value) + content[at + 2:]


def test_types_and_layouts_from_tifffile(fragma):
    cases = {}
    for code, order in itertools.product(TYPES, "<>"):
        values = (DEEP[..., 0] * 0.37 - 9).astype(code)
        cases[f"{code}{ord(order)}"] = tiff(values, byteorder=order), values
    bands = RANDOM.random((21, 35, 6), np.float32)
    for i, (values, tile, planar, big) in enumerate(itertools.product(
            (RGB, DEEP, bands), (None, (16, 32)), (False, True), (False, True))):
        cases[f"layout{i}"] = tiff(
            np.moveaxis(values, 2, 0) if planar else values, tile=tile, rowsperstrip=8, bigtiff=big,
            photometric="minisblack" if values is bands else "rgb", compression="zlib",
            planarconfig="separate" if planar else "contig", predictor=values is not bands), values
    for shape in (5, 21, 35), (2, 21, 35, 3), (2, 3, 35, 7), (6, 40, 2):
        stack = RANDOM.integers(0, 4096, shape, dtype=np.uint16)
        cases[f"stack{shape[-1]}"] = tiff(
            stack, photometric="rgb" if shape[-1] == 3 else "minisblack", metadata=None,
            planarconfig="contig" if len(shape) == 4 else None), stack
    cases["imagej"] = tiff(DEEP.T.copy(), imagej=True), DEEP.T
    cases["bits"] = tiff(RGB[..., 0] > 99, photometric="miniswhite"), np.uint8(255 * (
        RGB[..., 0] <= 99))
    long = np.tile(DEEP[..., 0], (100, 60))
    cases["strip"] = tiff(long, compression="zlib", rowsperstrip=len(long)), long
    assert check_reading(fragma, cases) == ""


def test_modes_compressions_and_orientations_from_pillow(fragma):
    colour = Image.fromarray(RGB)
    files = {name: saved(colour, "TIFF", compression=name) for name in (
        "raw", "tiff_lzw", "tiff_adobe_deflate", "packbits", "jpeg", "lzma", "zstd")}
    files |= {name: saved(colour.convert("1"), "TIFF", compression=name)
              for name in ("group3", "group4", "tiff_ccitt")}
    files |= {mode: saved(Image.fromarray(RGBA).convert(mode), "TIFF")
              for mode in ("1", "L", "LA", "RGBA", "I", "F")}
    files["P"] = saved(colour.quantize(9), "TIFF")
    files["CMYK"] = saved(Image.fromarray(RGBA, "CMYK"), "TIFF")
    files["YCbCr"] = saved(colour.convert("YCbCr"), "TIFF", compression="tiff_lzw")
    cases = {}
    for name, content in files.items():
        image = Image.open(io.BytesIO(content))
        mode = {"1": "L", "P": "RGB", "CMYK": "RGB", "YCbCr": "RGB"}.get(image.mode, image.mode)
        cases[name] = content, np.asarray(image.convert(mode))
    rounded = {name: cases.pop(name) for name in ("CMYK", "YCbCr")}
    turns = [RGB, RGB[:, ::-1], RGB[::-1, ::-1], RGB[::-1], RGB.swapaxes(0, 1), np.rot90(RGB, 3),
             np.rot90(RGB, 2).swapaxes(0, 1), np.rot90(RGB)]
    for turn, upright in enumerate(turns, 1):
        cases[f"turn{turn}"] = saved(RGB, "TIFF", tiffinfo={ORIENTATION: turn}), upright
    assert check_reading(fragma, cases) + check_reading(fragma, rounded, tolerance=1) == ""


def test_depths_from_imagemagick(fragma):
    grey, cases = DEEP[..., 0], {}
    source = b"P5 35 21 65535\n" + grey.astype(">u2").tobytes()
    for depth, options in (
            (2, ""), (4, "-compress lzw"), (10, ""), (12, "-define tiff:tile-geometry=16x16"),
            (14, "-define tiff:fill-order=lsb"), (16, "-define quantum:polarity=min-is-white")):
        content = piped(f"convert - -depth {depth} {options} tiff:-", source)
        wanted = np.frombuffer(piped("convert - -depth 16 -endian lsb gray:-", content), "<u2")
        cases[f"depth{depth}"] = content, (
            np.uint8(wanted // 257) if depth < 8 else wanted).reshape(21, 35)
    check_reading(fragma, cases, tolerance=1)
    content = piped("convert - -depth 32 -define quantum:format=floating-point -compress zip "
                    "-define tiff:predictor=3 tiff:-", source)
    check_reading(fragma, {"floats": (content, np.float32(grey / 65535))}, tolerance=1e-7)
    content = piped("convert - -depth 20 -compress none tiff:-", source)
    check_reading(fragma, {"wide": (content, np.uint32(grey / 65535 * 0xfffff))}, tolerance=1)


def test_pyramids_from_vips(fragma):
    Image.fromarray(RGB).resize((300, 200)).save("a.ppm")
    cases = {}
    for i, options in enumerate(("compression=jpeg", "compression=webp,lossless,subifd")):
        subprocess.run(["vips", "copy", "a.ppm", f"a.tif[tile,pyramid,{options}]"], check=True)
        subprocess.run(["vips", "copy", "a.tif", "b.ppm"], check=True)
        cases[f"vips{i}"] = Path("a.tif").read_bytes(), np.asarray(Image.open("b.ppm"))
    assert check_reading(fragma, cases) == ""


def test_what_is_written_reads_back_in_tifffile(fragma):
    arrays = {code: (DEEP[..., :3] * 0.37 - 9).astype(code) for code in TYPES}
    arrays |= {"grey": RGB[..., 0], "two": RGBA[..., :2], "four": DEEP}
    for name, values in arrays.items():
        np.save(name, values)
    assert fragma("convert", *(f"{name}.npy" for name in arrays), "-o", "{name}.tif").stderr == ""
    arrays |= {"stack": DEEP.T.copy(), "both": RANDOM.random((2, 3, 35, 7), np.float32)}
    Path("stack").write_bytes(tiff(arrays["stack"], photometric="minisblack"))
    Path("both").write_bytes(tiff(arrays["both"], photometric="minisblack", planarconfig="contig"))
    assert fragma("convert", "stack", "both", "-o", "{name}.tif").stderr == ""
    assert fragma.json("reduce", "stack")[0]["sum"] == [DEEP.sum()]
    for name, values in arrays.items():
        got = tifffile.imread(f"{name}.tif")
        assert got.dtype == values.dtype and np.array_equal(got, values), name
    assert len(tifffile.TiffFile("stack.tif").pages) == 4
    assert tifffile.TiffFile("four.tif").pages[0].extrasamples == (2,)
    piped_out = fragma("convert", "grey.tif", "-o", "-").stdout
    assert np.array_equal(Image.open(io.BytesIO(piped_out)), RGB[..., 0])


def test_bands_alpha_and_the_profile_keep_their_meaning(fragma):
    bands = RANDOM.random((21, 35, 6), np.float32)
    Path("bands").write_bytes(tiff(bands, photometric="minisblack", planarconfig="contig"))
    Path("infrared").write_bytes(tiff(RGBA, photometric="rgb", extrasamples=[0]))
    Path("matted").write_bytes(tiff(np.uint8([[[50, 25, 0, 51]]]), extrasamples=[1]))
    Path("profile").write_bytes(saved(RGB, "TIFF", icc_profile=PROFILE, dpi=(100, 200)))
    fragma("convert", "bands", "infrared", "matted", "profile", "--keep-metadata", "-o",
           "{name}.tiff")
    [page] = tifffile.TiffFile("bands.tiff").pages
    assert np.array_equal(page.asarray(), bands)
    assert tifffile.TiffFile("infrared.tiff").pages[0].extrasamples == (0,)
    assert tifffile.imread("matted.tiff").tolist() == [[[250, 125, 0, 51]]]
    info = Image.open("profile.tiff").info
    assert info["icc_profile"] == PROFILE and info["dpi"] == (100, 200)


def test_what_is_left_out_is_named(fragma):
    Path("map").write_bytes(tiff(DEEP[..., 0], extratags=[
        (33550, "d", 3, (30, 30, 0)), (33922, "d", 6, (0, 0, 0, 5e5, 4e6, 0)),
        (42113, "s", 0, "-9999")]))
    notices = fragma("convert", "map", "-o", "map.tif").stderr
    assert "GeoTIFF tags were dropped" in notices and "-9999 marks missing data" in notices
    assert 33550 not in tifffile.TiffFile("map.tif").pages[0].tags
    mixed = saved(RGB, "TIFF", save_all=True, append_images=[Image.new("L", (4, 4))])
    assert "first of the TIFF's 2 pages" in check_reading(fragma, {"mixed": (mixed, RGB)})
    Path("stack").write_bytes(tiff(np.stack([RGB, ~RGB])))
    assert "first of the TIFF's 2" in fragma("resize", "stack", "--scale", 1, "-o", "a.png").stderr
    assert np.array_equal(Image.open("a.png"), RGB)
    assert "(2, 21, 35, 3)" in fragma.fails(2, "convert", "stack", "-o", "a.png")
    assert "several pages" in fragma.fails(2, "run", "-e", "a", "-i", "stack", "-o", "a.png")


def test_bad_and_unsupported_files_are_told_apart(fragma):
    plain, packed = tiff(RGB), tiff(RGB // 64, compression="zlib")
    last = saved(RGB, "TIFF", compression="tiff_lzw")
    photo = saved(RGB, "TIFF", compression="jpeg")
    stack = tiff(DEEP.T.copy(), photometric="minisblack")
    unsupported = check_refusals(fragma, {
        "complex": (tiff(np.ones((2, 2), "c8")), "complex"),
        "lab": (with_tag(plain, 262, 8), "Lab"),
        "j2k": (with_tag(plain, 259, 34712), "JPEG 2000"),
        "dng": (tiff(RGB, extratags=[(50706, "B", 4, (1, 4, 0, 0))]), "raw file"),
        "volume": (tiff(DEEP.T.copy(), volumetric=True, photometric="minisblack"), "ImageDepth"),
        "float24": (with_tag(tiff(np.ones((2, 2), "f4")), 258, 24), "24 bits"),
        "int24": (with_tag(tiff(np.ones((2, 2), "u4")), 258, 24), "24 bits"),
        "vast": (with_tag(with_tag(with_tag(packed, 256, 65000), 257, 65000), 278, 65000), "limit"),
    })
    assert not [line for line in unsupported.values() if "damaged" in line]
    check_refusals(fragma, {
        "header": (plain[:6], "truncated"), "pixels": (plain[:-9], "truncated"),
        "directory": (last[:len(last) // 2], "truncated"), "pages": (stack[:-200], "truncated"),
        "deflate": (packed[:-200] + bytes(50) + packed[-150:], "damaged"),
        "lzw": (last[:500] + b"\xff" * 50 + last[550:], "damaged"),
        "jpeg": (photo[:300] + b"\xff\xd9" + photo[302:], "damaged"),
    })
    assert "35x21" in check_refusals(fragma, {"a": (plain, "limit")}, "--max-pixels", 734)["a"]
