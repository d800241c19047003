"""Every public test file reads as an independent decoder reads it, or is refused by name."""
import io
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageOps

REFUSED = {"pal4rle.bmp": "RLE", "pal8rle.bmp": "RLE", "old-rle.hdr": "old-style"}


def read_all(fragma, paths):
    """Gives each file with its values. One process takes each group of distinct names."""
    groups = {}
    for path in paths:
        if path.name in REFUSED:
            assert REFUSED[path.name] in fragma.fails(2, "convert", path, "-o", "refused.npy")
        elif path.suffix != ".txt":
            groups.setdefault(path.suffix, []).append(path)
    assert groups
    for group in groups.values():
        fragma("convert", *group, "-o", "out/{name}.npy")
        yield from ((path, np.load(f"out/{path.stem}.npy")) for path in group)


def with_pillow(path, got):
    image = ImageOps.exif_transpose(Image.open(path))
    if got.dtype != np.uint8:
        return np.asarray(image)
    mode = "L" if got.ndim == 2 else {2: "LA", 3: "RGB", 4: "RGBA"}[got.shape[2]]
    return np.asarray(image.convert(mode))


def with_ffmpeg(paths, layout, dtype):
    """The flat values of each file, from one process."""
    inputs = [word for path in paths for word in ("-i", path)]
    outputs = [word for i in range(len(paths))
               for word in ("-map", str(i), "-pix_fmt", layout, "-f", "rawvideo", f"{i}.raw")]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *inputs, *outputs], check=True)
    return [np.fromfile(f"{i}.raw", dtype) for i in range(len(paths))]


@pytest.mark.parametrize("folder", ["bmpsuite", "exif", "icc", "jpeg-real", "photos", "tga"])
def test_pictures_match_pillow(fragma, data, folder):
    for path, got in read_all(fragma, sorted((data / folder).iterdir())):
        # Pillow does not know this file's masks. The suite has the same picture without them.
        twin = path.with_name("rgb24.bmp") if path.name == "rgb32bf.bmp" else path
        wanted = with_pillow(twin, got)
        # Decoders round differently when they widen 5 or 6 bits, and when they mix inks.
        tolerance = 1 if "rgb16" in path.name or "cmyk" in path.name else 0
        assert got.shape == wanted.shape, path
        assert np.abs(got.astype(int) - wanted).max() <= tolerance, path


def test_png_suite_matches_ffmpeg(fragma, data):
    """Pillow cuts 16-bit colour to 8 bits, and misses the transparency of shallow grey."""
    layouts = {}
    for path, got in read_all(fragma, sorted((data / "pngsuite").iterdir())):
        assert got.itemsize == (2 if path.stem.endswith("16") else 1), path
        channels = got.shape[2] if got.ndim == 3 else 1
        if path.name == "tbbn0g04.png":  # Neither decoder scales its transparent value, 15.
            grey = np.asarray(Image.open(path))
            assert np.array_equal(got, np.dstack([grey, np.where(grey == 255, 0, 255)]))
        elif got.itemsize == 1:
            assert channels % 2 == 0 or not {"A", "transparency"} & {
                *Image.open(path).mode, *Image.open(path).info}, path
            assert np.array_equal(got, with_pillow(path, got)), path
        else:
            layout = ["gray16be", "ya16be", "rgb48be", "rgba64be"][channels - 1]
            layouts.setdefault(layout, {})[path] = got
    assert len(layouts) == 4
    for layout, files in layouts.items():
        for (path, got), wanted in zip(files.items(), with_ffmpeg(list(files), layout, ">u2")):
            assert np.array_equal(got.ravel(), wanted), path


def test_npy_matches_numpy(fragma, data):
    for path, got in read_all(fragma, sorted((data / "npy").iterdir())):
        wanted = np.load(path)
        assert got.dtype == (np.int8 if wanted.dtype == bool else wanted.dtype), path
        assert got.shape == wanted.shape, path
        assert np.array_equal(got, wanted, equal_nan=True), path


def test_pnm_matches_pillow(fragma, data):
    for path, got in read_all(fragma, sorted((data / "pnm-pfm").glob("*.p[bgp]m"))):
        assert np.array_equal(got, with_pillow(path, got)), path


def read_radiance(path):
    size, body = path.read_bytes().split(b"\n\n", 1)[1].split(b"\n", 1)
    height, width = map(int, size.split()[1::2])
    if body[:2] != b"\2\2":
        rgbe = np.frombuffer(body, np.uint8).reshape(height, width, 4)
    else:
        stream, planes = io.BytesIO(body), b""
        for row in range(height):
            stream.read(4)
            while len(planes) < (row + 1) * width * 4:
                count = stream.read(1)[0]
                planes += stream.read(1) * (count - 128) if count > 128 else stream.read(count)
        rgbe = np.frombuffer(planes, np.uint8).reshape(height, 4, width).transpose(0, 2, 1)
    return rgbe[..., :3] * np.where(rgbe[..., 3:], 2.0 ** (rgbe[..., 3:] - 136.0), 0)


def test_hdr_matches_a_plain_decoder(fragma, data):
    for path, got in read_all(fragma, sorted((data / "hdr").iterdir())):
        assert np.array_equal(got, read_radiance(path)), path


def test_y4m_matches_ffmpeg(fragma, data):
    paths = sorted((data / "y4m").glob("*.y4m"))
    assert paths
    for path, wanted in zip(paths, with_ffmpeg(paths, "+", "u1")):
        assert fragma("convert", path, "--format", "raw", "-o", "-").stdout == wanted.tobytes()


def test_pfm_matches_numpy(fragma, data):
    for path, got in read_all(fragma, sorted((data / "pnm-pfm").glob("*.pfm"))):
        kind, size, scale, values = path.read_bytes().split(b"\n", 3)
        shape = [*map(int, size.split()[::-1]), *([3] if kind == b"PF" else [])]
        wanted = np.frombuffer(values, "<f4" if float(scale) < 0 else ">f4").reshape(shape)
        assert np.array_equal(got, wanted[::-1]), path
