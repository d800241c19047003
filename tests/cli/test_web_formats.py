"""WebP against Pillow, AVIF against libavif's own programs, and how JPEG is coded."""
import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps
from pictures import (MAKE, ORIENTATION, PROFILE, RGB, RGBA, as_pillow_reads, check_reading,
                      check_refusals, exif, png, saved)

SMOOTH = np.asarray(Image.fromarray(RGB[:3, :4]).resize((64, 48), Image.BICUBIC))


def avif(values, *options, frames=1):
    Path("source.png").write_bytes(values if isinstance(values, bytes) else saved(values, "PNG"))
    subprocess.run(["avifenc", "-s", "10", *map(str, options), *["source.png"] * frames, "a.avif"],
                   check=True, stdout=subprocess.DEVNULL)
    return Path("a.avif").read_bytes()


def as_libavif_reads(content):
    Path("a.avif").write_bytes(content)
    subprocess.run("avifdec -d 8 a.avif out.png".split(), check=True, stdout=subprocess.DEVNULL)
    return content, np.asarray(Image.open("out.png"))


def test_webp_is_read_as_pillow_reads_it(fragma):
    frames = saved(RGB, "WEBP", lossless=True, save_all=True, append_images=[Image.fromarray(~RGB)])
    cases = {f"turn{turn}": as_pillow_reads(saved(RGB, "WEBP", exif=exif(turn))) for turn in (1, 6)}
    assert cases["turn6"][1].shape == (35, 21, 3)
    [notice] = check_reading(fragma, cases | {
        "alpha": as_pillow_reads(saved(RGBA, "WEBP"), "RGBA"),
        "exact": (saved(RGBA, "WEBP", lossless=True), RGBA),
        "moving": (frames, RGB),
    }).splitlines()
    assert "moving.in: only the first of the WebP's 2 frames" in notice


def test_avif_is_read_as_libavif_reads_it(fragma):
    cases = {f"yuv{kind}": as_libavif_reads(avif(SMOOTH, "-y", kind)) for kind in (420, 422, 444)}
    cases["limited"] = as_libavif_reads(avif(SMOOTH, "-r", "limited", "--cicp", "1/13/1"))
    content, grey = as_libavif_reads(avif(SMOOTH, "-y", 400))
    cases["grey"] = content, np.atleast_3d(grey)[..., 0]
    cases["exact"] = avif(RGBA, "-l"), RGBA
    cases["cropped"] = avif(SMOOTH, "-l", "--crop", "2,4,20,10"), SMOOTH[4:14, 2:22]
    for angle in range(4):
        for mode in range(2):
            cases[f"turn{angle}{mode}"] = (avif(RGB, "-l", "--irot", angle, "--imir", mode),
                                           np.flip(np.rot90(RGB, angle), mode))
    cases["turned"] = avif(RGB, "-l", "--irot", 1), np.rot90(RGB)
    cases["moving"] = avif(RGBA, "-l", frames=2), RGBA
    [notice] = check_reading(fragma, cases).splitlines()
    assert "moving.in: only the first of the AVIF's 2 frames" in notice
    # Within half a step of 12 bits.
    check_reading(fragma, {"deep": (avif(RGB, "-l", "-d", 12), RGB * np.uint16(257))}, tolerance=8)


def read_back(path):
    content = Path(path).read_bytes()
    return as_libavif_reads(content)[1] if path.endswith("avif") else np.asarray(Image.open(path))


@pytest.mark.parametrize("kind", ["webp", "avif"])
def test_writing_is_exact_on_request_and_otherwise_follows_the_quality(fragma, kind):
    hidden = np.where(RGBA > 200, 0, RGBA)
    for name, values in ("alpha", hidden), ("smooth", SMOOTH), ("grey", RGBA[..., 2:]):
        np.save(name, values)
    assert fragma("convert", "alpha.npy", "grey.npy", "--lossless", "-o",
                  f"{{name}}.{kind}").stderr == ""
    assert np.array_equal(read_back(f"alpha.{kind}"), hidden)
    assert np.array_equal(read_back(f"grey.{kind}"), RGBA[..., [2, 2, 2, 3]])
    sizes, errors = [], []
    for quality in 20, 95:
        fragma("convert", "smooth.npy", "--quality", quality, "-o", f"b.{kind}")
        sizes.append(Path(f"b.{kind}").stat().st_size)
        errors.append(np.abs(read_back(f"b.{kind}") - SMOOTH.astype(int)).mean())
    assert sizes[0] < sizes[1] and errors[1] < min(errors[0], 4)


@pytest.mark.parametrize("kind", ["webp", "avif"])
def test_metadata_passes_through(fragma, kind):
    Image.fromarray(RGB).save("a.png", icc_profile=PROFILE, exif=exif(6))
    fragma("convert", "a.png", "--lossless", "--keep-metadata", "-o", f"b.{kind}")
    fragma("convert", f"b.{kind}", "--keep-metadata", "-o", "c.png")
    read_back(f"b.{kind}")
    for path in "c.png", "out.png" if kind == "avif" else "b.webp":
        image = Image.open(path)
        assert np.array_equal(image, ImageOps.exif_transpose(Image.open("a.png")))
        assert image.info["icc_profile"] == PROFILE
    for path in "c.png", *["b.webp"] * (kind == "webp"):  # avifdec leaves EXIF out.
        assert dict(Image.open(path).getexif()) == {ORIENTATION: 1, MAKE: "Camera maker"}


def test_avif_keeps_the_codes_of_pq(fragma):
    Path("a").write_bytes(png(1, 1, 16, 2, bytes(7), b"cICP\x09\x10\0\1"))
    assert "10 bits" in fragma("convert", "a", "-o", "a.avif").stderr
    assert b"nclx\0\x09\0\x10" in Path("a.avif").read_bytes()
    fragma("convert", "a.avif", "-o", "a.png")
    assert b"cICP\x09\x10\0\1" in Path("a.png").read_bytes()


def test_bad_files_and_limits(fragma):
    files = {"webp": saved(RGBA, "WEBP", lossless=True), "avif": avif(RGB, "-l")}
    cases = {f"{kind}{cut}": (content[:cut], "truncated") for kind, content in files.items()
             for cut in (40, 200, -1)}
    for kind, at in ("webp", 25), ("avif", files["avif"].index(b"mdat") + 4):
        cases[kind] = files[kind][:at] + b"\xff" * 99 + files[kind][at + 99:], "damaged"
    check_refusals(fragma, cases)
    check_refusals(fragma, {kind: (content, "35x21") for kind, content in files.items()},
                   "--max-pixels", 734)
    flat = saved(Image.new("RGB", (3500, 3500)), "WEBP", lossless=True, method=0, quality=0)
    check_refusals(fragma, {"flat": (flat, "WebP would take")}, "--max-memory", "64M")
    np.save("wide.npy", np.zeros((1, 16384), np.uint8))
    assert "16383" in fragma.fails(2, "convert", "wide.npy", "-o", "wide.webp")
    assert "lossless" in fragma.fails(2, "convert", "wide.npy", "--lossless", "-o", "wide.jpg")


@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg_is_optimised_and_can_be_progressive(fragma, progressive):
    np.save("a.npy", SMOOTH)
    fragma("convert", "a.npy", "--quality", 80, "-o", "a.jpg", *["--progressive"] * progressive)
    wanted = saved(SMOOTH, "JPEG", quality=80, optimize=True, progressive=progressive)
    assert Path("a.jpg").stat().st_size == len(wanted)
    assert np.array_equal(Image.open("a.jpg"), Image.open(io.BytesIO(wanted)))
    assert ("progressive" in Image.open("a.jpg").info) == progressive


def test_large_pictures_are_encoded_in_bands(fragma):
    values = np.tile(SMOOTH, (70, 60, 1))
    tifffile.imwrite("a.tif", values, tile=(256, 256))
    limit = "--max-memory", "64M"
    wanted = as_pillow_reads(saved(values, "JPEG", quality=90, subsampling=0))[1]
    for kind in "png", "tif", "jpg":
        fragma("convert", "a.tif", *limit, "-o", f"b.{kind}")
        assert np.array_equal(Image.open(f"b.{kind}"), wanted if kind == "jpg" else values)
    np.save("a.npy", values)
    assert "TMPDIR" in fragma.fails(2, "convert", "a.npy", *limit, "-o", "c.png",
                                    env={"TMPDIR": "/nonexistent"})
    for words in ("--progressive", "-o", "c.jpg"), ("-o", "c.webp"), ("-o", "c.avif"):
        assert "would take" in fragma.fails(2, "convert", "a.npy", *limit, *words)


def test_a_large_stack_passes_in_bands(fragma):
    stack = np.broadcast_to(np.arange(40, dtype="u1")[:, None, None], (40, 500, 1000))
    tifffile.imwrite("a.tif", stack)
    [result] = fragma.json("reduce", "a.tif", "--max-memory", "64M")
    assert result["sum"] == [stack.sum()] and result["argmax"] == [[39, 0, 0]]
    for kind, read in ("npy", np.load), ("tif", tifffile.imread):
        fragma("convert", "a.tif", "--max-memory", "64M", "-o", f"b.{kind}")
        assert np.array_equal(read(f"b.{kind}"), stack)
