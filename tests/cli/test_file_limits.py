"""Valid files are read or refused by name, and decoding stays within --max-memory."""
import io
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from pictures import (RGB, as_pillow_reads, bmp, check_reading, check_refusals, exif, exr, png,
                      saved)

PALETTE = np.random.default_rng(2).integers(0, 256, (256, 3), dtype=np.uint8)


def gif(indices, screen=None, place=(0, 0), clear=True, before=b""):
    """A GIF whose codes are all single pixels, so that a long one leaves its table full."""
    height, width = indices.shape
    bits, size, free = "", 9, 257
    for code in [256] * clear + indices.ravel().tolist() + [257]:
        bits += f"{code:0{size}b}"[::-1]
        free += code != 256
        size += free == 1 << size and size < 12
    data = int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")
    blocks = b"".join(bytes([len(data[at:at + 255])]) + data[at:at + 255]
                      for at in range(0, len(data), 255))
    return (b"GIF89a" + struct.pack("<HHB2x", *(screen or (width, height)), 0x87)
            + PALETTE.tobytes() + before + b"," + struct.pack("<4Hx", *place, width, height)
            + b"\x08" + blocks + b"\0;")


def with_frame_header(jpeg, marker=0xc0, precision=8, height=21, width=35):
    at = re.search(b"\xff[\xc0\xc2]\0\x11", jpeg).start()
    return (jpeg[:at + 1] + struct.pack(">BHBHH", marker, 17, precision, height, width)
            + jpeg[at + 9:])


def with_ffmpeg(*options):
    return subprocess.run(["ffmpeg", "-v", "error", "-i", "-", *options, "-f", "image2pipe", "-"],
                          input=saved(RGB, "PPM"), stdout=subprocess.PIPE, check=True).stdout


def test_gifs_are_read_as_browsers_read_them(fragma):
    small = RGB[..., 0]
    long = np.random.default_rng(3).integers(0, 256, (100, 100))
    placed = np.zeros((24, 40, 4), np.uint8)
    placed[3:, 2:37] = np.dstack([PALETTE[small], np.full_like(small, 255)])
    cases = {
        "unclear": (gif(small, clear=False), PALETTE[small]),
        "full": (gif(long), PALETTE[long]),
        "screenless": (gif(small, screen=(0, 0)), PALETTE[small]),
        "placed": (gif(small, screen=(40, 5), place=(2, 3)), placed),
        "padded": (gif(small, before=b"\0"), PALETTE[small]),
    }
    for name in "unclear", "full", "screenless", "padded":
        assert np.array_equal(as_pillow_reads(cases[name][0])[1], cases[name][1]), name
    smooth = Image.fromarray(RGB).resize((300, 203)).quantize(3)
    for interlace in 0, 1:
        cases[f"lines{interlace}"] = as_pillow_reads(saved(smooth, "GIF", interlace=interlace))
    assert check_reading(fragma, cases) == ""


def test_hdr_rows_each_have_their_own_coding(fragma):
    runs, plain = b"\2\2\0\x08" + b"\x88\x80" * 4, b"\x40\x40\x40\x81" * 8
    head = b"#?AUTOPANO\nFORMAT=32-bit_rle_rgbe\n\n-Y 3 +X 8\n"
    wanted = np.float32([[0.5], [0.5], [0.5]])[..., None] * np.ones((8, 3), np.float32)
    wanted[2] = 2
    check_reading(fragma, {"mixed": (head + runs + plain + runs[:-1] + b"\x82", wanted)})


def test_valid_files_that_are_not_supported_are_named(fragma):
    jpeg, plain = saved(RGB, "JPEG"), exr({"Y": RGB[..., 0].astype("f2")})
    lines = with_frame_header(jpeg, height=0)
    runs = b"#?RADIANCE\n\n-Y 2 +X 8\n\2\2\0\x08" + b"\x88\x80" * 4 + b"\x80\0\0\x80\1\1\1\7"
    messages = check_refusals(fragma, {
        "ls": (with_ffmpeg("-c:v", "jpegls"), "JPEG-LS is not supported"),
        "lossless": (with_ffmpeg("-c:v", "ljpeg"), "lossless JPEG"),
        "dnl": (lines[:-2] + b"\xff\xdc\0\4\0\x15" + lines[-2:], "DNL"),
        "hierarchical": (with_frame_header(jpeg, marker=0xde), "hierarchical"),
        "twelve": (with_frame_header(jpeg, marker=0xc1, precision=12), "12-bit"),
        "wide": (with_frame_header(jpeg, width=65535), "65500"),
        "tables": (jpeg[:jpeg.index(b"\xff\xc0")] + b"\xff\xd9", "abbreviated"),
        "j2k": (with_ffmpeg("-c:v", "jpeg2000", "-format", "j2k"), "JPEG 2000"),
        "apple": (png(1, 1, 8, 0, b"\0\0", b"CgBI\x50\0\x20\2"), "Apple's"),
        "critical": (png(1, 1, 8, 0, b"\0\0", b"NEWc"), "NEWc"),
        "ht": (exr({"Y": RGB[..., 0].astype("f2")}, compression=10), "HTJ2K"),
        "future": (plain[:4] + b"\3" + plain[5:], "version 3"),
        "redless": (bmp(1, 1, 16, 3, struct.pack("<3I", 0, 0x7e0, 0x1f), bytes(4)), "mask"),
        "two": (bmp(1, 1, 2, 0, bytes(16), bytes(4)), "2 bits"),
        "late": (runs, "old-style"),
        "icon": (saved(RGB, "ICO", sizes=[(16, 16)]), "icon"),
        "dds": (saved(RGB, "DDS"), "DDS"),
        "sgi": (saved(RGB, "SGI"), "SGI"),
        "pcx": (saved(RGB, "PCX"), "unknown format"),
        "fits": (b"SIMPLE  =                    T".ljust(2880), "FITS"),
    })
    assert not [line for line in messages.values() if "damaged" in line or "truncated" in line]


def test_decoding_over_the_memory_limit_is_refused_with_what_it_would_take(fragma):
    side, pixel = 20000, np.zeros((1, 1), np.uint8)
    scans = with_frame_header(saved(RGB, "JPEG", progressive=True), 0xc2, 8, side, side)
    halves = exr({"Y": pixel.astype("f2")}, compression=3).replace(
        bytes(16) + b"displayW", struct.pack("<4i", 0, 0, side - 1, side - 1) + b"displayW")
    check_refusals(fragma, {
        "gif": (gif(pixel, screen=(side, side)), "20000x20000 GIF would take 1526 MiB"),
        "jpeg": (scans, "20000x20000 JPEG would take 1149 MiB"),
        "exr": (halves + bytes(8 * side), "20000x20000 EXR would take"),
        "tga": (struct.pack("<2xB9xHHBB", 10, 5000, 5000, 32, 8) + b"\xff\1\2\3\4" * 195313,
                "TGA would take 192 MiB"),
        "bmp": (bmp(8000, 2000, 1, 0, bytes(8), bytes(2000000)), "BMP would take 94 MiB"),
        "png": (png(1 << 28, 1, 1, 0, bytes(1 + (1 << 25))), "PNG would take"),
        "csv": (b"0,0,0,0\n" * 1100000, "CSV would take 76 MiB"),
    }, "--max-memory", "64M")
    with open("sparse.pgm", "wb") as file:
        file.write(b"P5 10000 10000 255\n")
        file.truncate(10 ** 8 + 19)
    with open("sparse.pgm", "rb") as file:
        piped = file.read()
    for path, given in ("sparse.pgm", b""), ("-", piped):
        assert "--max-memory" in fragma.fails(2, "reduce", path, "--max-memory", "64M", input=given)


def test_a_small_limit_leaves_ordinary_pictures_alone(fragma):
    picture = Image.fromarray(RGB).resize((400, 300))
    for kind in "PNG", "JPEG", "GIF", "BMP":
        Path(kind).write_bytes(saved(picture, kind))
        fragma("convert", kind, "--max-memory", "256K", "-o", "a.npy")
        assert np.array_equal(np.load("a.npy"), Image.open(kind).convert("RGB"))


def test_large_pictures_are_decoded_in_bands(fragma):
    """With 64 MiB, a picture of over 16 goes through a scratch file, as does a pipe of over 4."""
    tile = np.random.default_rng(4).integers(0, 256, (131, 257, 3), dtype=np.uint8)
    values = np.tile(tile, (17, 10, 1))
    interlaced = subprocess.run(
        "ffmpeg -v error -i - -c:v png -flags +ildct -compression_level 0 -f image2pipe -".split(),
        input=saved(values, "PPM"), stdout=subprocess.PIPE, check=True).stdout
    assert Image.open(io.BytesIO(interlaced)).info["interlace"]
    for content in (saved(values, "PNG", compress_level=0, exif=exif(7)), interlaced,
                    saved(values, "JPEG", exif=exif(3)), saved(values, "PPM")):
        fragma("convert", "-", "--max-memory", "64M", "-o", "a.npy", input=content)
        assert np.array_equal(np.load("a.npy"), as_pillow_reads(content)[1])
    assert "TMPDIR" in fragma.fails(2, "convert", "-", "--max-memory", "64M", "-o", "a.npy",
                                    input=saved(values, "PNG"), env={"TMPDIR": "/nonexistent"})
