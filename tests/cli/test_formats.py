"""Files that other programs write are read right, and what fragma writes they read right."""
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin
from pictures import (MAKE, ORIENTATION, PROFILE, RGB, RGBA, as_pillow_reads, bmp, check_reading,
                      check_refusals, exif, exr, npy, png, saved)


def test_jpeg_variants(fragma):
    plain = saved(RGB, "JPEG")
    cases = {f"chroma{kind}": as_pillow_reads(saved(RGB, "JPEG", subsampling=kind))
             for kind in range(3)}
    cases["progressive"] = as_pillow_reads(saved(RGB, "JPEG", progressive=True))
    cases["grey"] = as_pillow_reads(saved(RGB[..., 0], "JPEG"), "L")
    cases["cmyk"] = as_pillow_reads(saved(Image.fromarray(RGBA, "CMYK"), "JPEG"))
    cases["padded"] = plain[:-2] + bytes(500) + plain[-2:] + b"trailer", as_pillow_reads(plain)[1]
    assert check_reading(fragma, cases, tolerance=1) == ""


def test_every_orientation_is_turned_upright(fragma):
    cases = {f"{kind}{turn}": as_pillow_reads(saved(RGB, kind, exif=exif(turn)))
             for kind in ("JPEG", "PNG") for turn in range(9)}
    assert cases["JPEG6"][1].shape == (35, 21, 3)
    assert check_reading(fragma, cases) == ""


def test_png_variants(fragma):
    palette = Image.fromarray(RGB).quantize(7)
    assert check_reading(fragma, {
        "rgba": (saved(RGBA, "PNG"), RGBA),
        "palette": as_pillow_reads(saved(palette, "PNG")),
        "keyed": as_pillow_reads(saved(palette, "PNG", transparency=2), "RGBA"),
        "shallow": (png(3, 1, 2, 0, b"\0\x1c", b"tRNS\0\1"), [[[0, 255], [85, 0], [255, 255]]]),
        "deep": (png(1, 1, 16, 2, b"\0\1\2\3\4\5\6"), np.uint16([[[258, 772, 1286]]])),
    }) == ""


def test_pnm_and_pfm(fragma):
    assert check_reading(fragma, {
        "p1": (b"P1\n# note\n3 2\n010\n1 0 0", [[255, 0, 255], [0, 255, 255]]),
        "p2": (b"P2 2 1 1000 500 1000\n", np.uint16([[32768, 65535]])),
        "p3": (b"P3\r\n1 1\r\n255\r\n1 2 3\r\n", [[[1, 2, 3]]]),
        "p4": (b"P4 9 2\n\xff\0\0\x80", [[0] * 8 + [255], [255] * 8 + [0]]),
        "white": (b"P5 2 1 15\n\x0f\x05", np.uint8([[255, 85]])),
        "deep": (b"P5 1 1 65535\n\1\2", np.uint16([[258]])),
        "spaces": (b"P6 1 1 255\n\n #", [[[10, 32, 35]]]),
        "little": (b"Pf\n1 2\n-1.0\n" + struct.pack("<2f", 1, -2), np.float32([[-2], [1]])),
        "big": (b"PF\n1 1\n1\n" + struct.pack(">3f", 1, 2, 3), np.float32([[[1, 2, 3]]])),
    }) == ""


def test_npy_types_orders_and_ranks(fragma):
    values = np.arange(24).reshape(2, 3, 4) * 5 - 7
    arrays = [values.astype(order + code) for order in "<>"
              for code in ("u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8")]
    arrays += [np.asfortranarray(array) for array in arrays[::3]]
    arrays += [np.arange(6, dtype="f4").reshape(3, 2).T, values[0, 0], values[..., :1],
               values[0, :, :1], np.array(2.5)]
    cases = {f"array{i}": (npy(array), array) for i, array in enumerate(arrays)}
    cases["bool"] = npy(values > 9), np.int8(values > 9)
    cases["long"] = npy(values.astype(np.longdouble) / 4), values / 4
    assert "long.in: long double" in check_reading(fragma, cases)


def test_tables_keep_integers_that_a_double_cannot_hold(fragma):
    notices = check_reading(fragma, {
        "signed": (b",a,b\n0,9007199254740993.0,-2\n1,1e3,-9223372036854775807\n",
                   np.int64([[2 ** 53 + 1, -2], [1000, 1 - 2 ** 63]])),
        "unsigned": (b"18446744073709551615,0\n", np.uint64([[2 ** 64 - 1, 0]])),
        "held": (b"1000000000000000000,1\n", np.float64([[1e18, 1]])),
        "mixed": (b"9007199254740993,0.5\n", np.float64([[2 ** 53, 0.5]])),
    })
    assert np.load("signed.npy").tolist() == [[2 ** 53 + 1, -2], [1000, 1 - 2 ** 63]]
    assert np.load("unsigned.npy").tolist() == [[2 ** 64 - 1, 0]]
    assert notices.count("rounded") == 1 and "mixed.in: whole numbers beyond 2^53" in notices


def test_bmp_tga_gif_and_hdr(fragma):
    frame = Image.fromarray(RGB).quantize(9)
    tga = struct.pack("<2xB9xHHBB", 2, 2, 1, 32, 0x10) + b"\1\2\3\0\4\5\6\0"
    colours = np.float32([[[1, 0.5, 0.25], [0, 0, 0]]])
    radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n%s\n\x80\x40\x20\x81\0\0\0\0"
    notices = check_reading(fragma, {
        "bmp": (saved(RGB, "BMP"), RGB),
        "alpha": (saved(RGBA, "BMP"), RGBA),
        "masks": (bmp(1, -2, 16, 3, struct.pack("<3I", 0xf800, 0x7e0, 0x1f), b"\0\xf8--\x1f\0--"),
                  [[[255, 0, 0]], [[0, 0, 255]]]),
        "tga": (saved(RGBA, "TGA", compression="tga_rle"), RGBA),
        "mirrored": (tga, [[[6, 5, 4], [3, 2, 1]]]),
        "still": as_pillow_reads(saved(frame, "GIF")),
        "moving": as_pillow_reads(saved(frame, "GIF", save_all=True,
                                        append_images=[frame.rotate(180)])),
        "hdr": (radiance % b"-Y 1 +X 2", colours),
        "turned": (radiance % b"+X 1 +Y 2", colours.transpose(1, 0, 2)[::-1]),
    })
    assert notices.count("\n") == 1 and "moving.in: only the first of the GIF's 2 frames" in notices


def test_pictures_in_a_row_get_a_notice_but_a_photo_with_its_preview_none(fragma):
    cases = {kind: as_pillow_reads(saved(RGB, kind) * 2) for kind in ("PNG", "JPEG", "PPM")}
    cases["photo"] = as_pillow_reads(
        saved(RGB, "MPO", save_all=True, append_images=[Image.new("RGB", (4, 4))]))
    assert sorted(check_reading(fragma, cases).splitlines()) == [
        f"fragma: {kind}.in: only the first of the file's images is read"
        for kind in ("JPEG", "PNG", "PPM")]


def test_exr_layouts(fragma):
    half, full = RGBA.astype("f2"), RGBA.astype("f4") / 7
    red, green, blue, alpha = np.moveaxis(half, 2, 0)
    layers = {f"view.{layer}.{letter}": plane for letter, plane in zip("RGB", (red, green, blue))
              for layer in ("AO", "Combined")} | {"view.AO.R": alpha}
    raw = np.moveaxis(full[..., [1, 2, 0]], 2, 0).tobytes()
    zipped = subprocess.run(
        "ffmpeg -v error -f rawvideo -pix_fmt gbrpf32le -s 35x21 -i - -c:v exr -compression zip16 "
        "-f image2pipe -".split(), input=raw, stdout=subprocess.PIPE, check=True).stdout
    notices = check_reading(fragma, {
        "zipped": (zipped, full[..., :3]),
        "tiled": (exr({"R": red, "G": green, "B": blue, "A": alpha}, tile=16), half),
        "mixed": (exr({"Y": red, "A": full[..., 3]}, (-3, 5)), np.dstack([red, full[..., 3]])),
        "depth": (exr({"Z": full[..., 0]}), full[..., 0]),
        "layers": (exr(layers), half[..., :3]),
    })
    assert notices.count("\n") == 1 and "layers.in: only 3 of the EXR's 6 channels" in notices


def test_exr_chunks_that_compression_left_plain(fragma):
    row = (RGB[:1] / 255).astype(np.float16)
    planes = {name: row[..., i] for i, name in enumerate("RGB")}
    check_reading(fragma, {f"kind{n}": (exr(planes, compression=n), row) for n in range(8)})


def test_exr_is_written_right_however_well_it_compresses(fragma):
    """Each row has one more zero than the last, so some deflate to just their own size."""
    noise = np.random.default_rng(1).integers(0, 0x7c00, 48, np.uint16).view(np.float16)
    rows = {f"row{zeros}": np.where(np.arange(48) < zeros, 0, noise)[None] for zeros in range(48)}
    for name, row in rows.items():
        np.save(name, row)
    fragma("convert", *(f"{name}.npy" for name in rows), "-o", "{name}.exr")
    check_reading(fragma, {name: (Path(f"{name}.exr").read_bytes(), row)
                           for name, row in rows.items()})


def test_bad_files_are_refused_with_their_cause(fragma):
    whole = {kind: saved(RGB, kind) for kind in ("PNG", "JPEG", "BMP", "TGA", "GIF", "PPM")}
    whole["NPY"] = npy(RGB)
    whole["HDR"] = b"#?RGBE\n\n-Y 2 +X 8\n" + (b"\2\2\0\x08" + b"\x88\x80" * 4) * 2
    cases = {f"{kind}{cut}": (content[:-cut], "truncated") for kind, content in whole.items()
             for cut in ({"TGA": 27, "GIF": 2, "BMP": 4}.get(kind, 1), len(content) // 4)}
    jpeg = whole["JPEG"]
    cases |= {
        "checksum": (whole["PNG"][:99] + b"?" + whole["PNG"][100:], "damaged"),
        "hole": (jpeg[:-300] + jpeg[-100:], "damaged"),
        "short": (exr({"Y": RGB[..., 0].astype("f2")}, compression=6), "damaged"),
        "bomb": (png(40000, 40000, 1, 0, b""), "--max-pixels"),
        "hollow": (png(30000, 30000, 16, 6, b""), "truncated"),
        "vast": (npy(RGB).replace(b"(21, 35, 3), }      ", b"(999999, 999999, 3)}"), "truncated"),
        "complex": (npy(np.ones(2, complex)), "complex"),
        "objects": (npy(np.array([None])), "objects"),
        "records": (npy(np.ones(2, "i4,f4")), "records"),
        "batch": (npy(np.ones((1, 2, 3, 4))), "4 dimensions"),
        "planes": (npy(np.ones((3, 8, 8))), "(3, 8, 8)"),
        "nothing": (npy(np.ones((0, 3))), "empty"),
        "bright": (b"P5 1 1 15\n\x10", "over the maximum"),
        "rle": (bmp(1, 1, 8, 1, bytes(4), b"\1\0\0\1"), "RLE"),
        "old": (b"#?RADIANCE\n\n-Y 1 +X 9\n\x80\0\0\x80\1\1\1\x08", "old-style"),
        "noise": (bytes(range(7, 99)), "unknown format"),
        "ragged": (b"1,2,3\n4,5\n", "line 2"),
    }
    check_refusals(fragma, cases)
    assert len(list(Path().iterdir())) == len(cases)


def test_the_pixel_limit_can_be_set(fragma):
    Image.fromarray(RGB).save("a.png")
    assert "35x21" in fragma.fails(2, "convert", "a.png", "-o", "b.png", "--max-pixels", 734)
    fragma("convert", "a.png", "-o", "b.png", "--max-pixels", 735)


@pytest.mark.parametrize("kind, layout, dtype", [
    ("png", "rgba64le", "<u2"), ("ppm", "rgb48le", "<u2"), ("exr", "grayf32le", "<f4")])
def test_ffmpeg_reads_what_is_written(fragma, kind, layout, dtype):
    values = (RGBA[..., :{"png": 4, "ppm": 3, "exr": 1}[kind]] * 201.0).astype(dtype)
    np.save("a.npy", values)
    assert fragma("convert", "a.npy", "-o", f"a.{kind}").stderr == ""
    raw = subprocess.run(f"ffmpeg -v error -i a.{kind} -pix_fmt {layout} -f rawvideo -".split(),
                         stdout=subprocess.PIPE, check=True).stdout
    assert raw == values.tobytes()


@pytest.mark.parametrize("kind", ["png", "jpg"])
def test_the_profile_stays_and_other_metadata_only_on_request(fragma, kind):
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Comment", "A comment")
    texts.add_itxt("XML:com.adobe.xmp", '<a tiff:Orientation="6"/>')
    options = {"icc_profile": PROFILE, "exif": exif(6), "dpi": (100, 200)}
    Image.fromarray(RGB).save("a.png", pnginfo=texts, **options)
    Image.fromarray(RGB).save("b.jpg", comment="A comment", **options)
    fragma("convert", "a.png", "b.jpg", "-o", f"bare/{{name}}.{kind}")
    fragma("convert", "a.png", "b.jpg", "-o", f"kept/{{name}}.{kind}", "--keep-metadata")
    for name in "ab":
        bare, kept = Path(f"bare/{name}.{kind}"), Path(f"kept/{name}.{kind}")
        for path in bare, kept:
            assert Image.open(path).info["icc_profile"] == PROFILE
            assert Image.open(path).size == (21, 35)
        assert not Image.open(bare).getexif()
        assert b"A comment" not in bare.read_bytes() and b"tiff:" not in bare.read_bytes()
        assert dict(Image.open(kept).getexif()) == {ORIENTATION: 1, MAKE: "Camera maker"}
        assert Image.open(kept).info["dpi"] == pytest.approx((200, 100), abs=0.02)
        assert b"A comment" in kept.read_bytes()
    assert b'tiff:Orientation="1"' in Path(f"kept/a.{kind}").read_bytes()
