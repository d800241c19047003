"""Making files byte by byte or with other programs, and checking how fragma reads them."""
import io
import itertools
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps

RGBA = np.random.default_rng(6).integers(1, 256, (21, 35, 4), dtype=np.uint8)
RGB = np.ascontiguousarray(RGBA[..., :3])
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
ORIENTATION, MAKE = 274, 271


def saved(image, kind, **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags.update({ORIENTATION: orientation, MAKE: "Camera maker"})
    return tags.tobytes()


def png(width, height, depth, kind, rows, *chunks):
    header = b"IHDR" + struct.pack(">IIBB3x", width, height, depth, kind)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, *chunks, b"IDAT" + zlib.compress(rows), b"IEND"))


def bmp(width, height, depth, compression, table, pixels):
    start = 54 + len(table)
    return b"BM" + struct.pack("<I4xIIiiHHI20x", start + len(pixels), start, 40, width, height, 1,
                               depth, compression) + table + pixels


def exr(channels, origin=(0, 0), tile=None, compression=0):
    """An EXR of named planes, in scan lines or square tiles. Whatever compression it names, its
    chunks are stored plain, as those are that would not shrink."""
    planes = dict(sorted(channels.items()))
    height, width = next(iter(planes.values())).shape
    box = struct.pack("<4i", *origin, origin[0] + width - 1, origin[1] + height - 1)
    kinds = {"uint32": 0, "float16": 1, "float32": 2}
    attributes = {
        "channels\0chlist": b"".join(name.encode() + struct.pack(
            "<xi4xii", kinds[plane.dtype.name], 1, 1) for name, plane in planes.items()) + b"\0",
        "compression\0compression": bytes([compression]),
        "dataWindow\0box2i": box, "displayWindow\0box2i": box,
        "lineOrder\0lineOrder": b"\0", "pixelAspectRatio\0float": struct.pack("<f", 1),
        "screenWindowCenter\0v2f": bytes(8), "screenWindowWidth\0float": struct.pack("<f", 1),
        **({"tiles\0tiledesc": struct.pack("<IIx", tile, tile)} if tile else {})}
    head = b"v/1\1" + struct.pack("<I", 0x202 if tile else 2) + b"".join(
        name.encode() + struct.pack("<xI", len(value)) + value
        for name, value in attributes.items()) + b"\0"
    chunks, across, down = [], tile or width, tile or 1
    for top, left in itertools.product(range(0, height, down), range(0, width, across)):
        data = b"".join(plane[y, left:left + across].tobytes()
                        for y in range(top, min(top + down, height)) for plane in planes.values())
        place = (left // tile, top // tile, 0, 0) if tile else (top + origin[1],)
        chunks.append(struct.pack(f"<{len(place) + 1}i", *place, len(data)) + data)
    offsets = np.cumsum([len(head) + 8 * len(chunks), *map(len, chunks[:-1])], dtype="<u8")
    return head + offsets.tobytes() + b"".join(chunks)


def check_reading(fragma, cases, tolerance=0):
    """Each case is a file's bytes and its values. Extensions give no hint. Returns the notices."""
    for name, (content, _) in cases.items():
        Path(f"{name}.in").write_bytes(content)
    notices = fragma("convert", *(f"{name}.in" for name in cases), "-o", "{name}.npy").stderr
    for name, (_, wanted) in cases.items():
        got = np.load(f"{name}.npy")
        assert got.shape == np.shape(wanted), name
        assert got.dtype == getattr(wanted, "dtype", got.dtype).newbyteorder("="), name
        np.testing.assert_allclose(got.astype(float), np.asarray(wanted, float), 0, tolerance,
                                   err_msg=name)
    return notices


def as_pillow_reads(content, mode="RGB"):
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    return content, np.asarray(upright.convert(mode))


def check_refusals(fragma, cases, *options):
    """Each case is a file's bytes and a part of its message. Gives the messages by name."""
    for name, (content, _) in cases.items():
        Path(name).write_bytes(content)
    lines = fragma.fails(2, "convert", *cases, "-o", "{name}.npy", *options).splitlines()
    messages = {line.split(": ")[1]: line for line in lines if line.count(": ") > 1}
    for name, (_, cause) in cases.items():
        assert cause in messages.get(name, ""), (name, messages.get(name))
        assert not Path(f"{name}.npy").exists()
    return messages
