"""ICC profiles made byte by byte, and what lcms2 makes of them."""
import io
import itertools
import struct

import numpy as np
from PIL import Image, ImageCms
from pictures import PROFILE

D50 = np.array([0.9642, 1, 0.8249])
# The XYZ of red, green and blue, adapted to D50.
SRGB = np.array([[0.43607, 0.22249, 0.01392], [0.38515, 0.71687, 0.09708],
                 [0.14307, 0.06061, 0.7141]])
ADOBE = np.array([[0.60974, 0.31111, 0.01947], [0.20528, 0.62567, 0.06087],
                  [0.14919, 0.06322, 0.74457]])
PROPHOTO = np.array([[0.79767, 0.28804, 0], [0.13519, 0.71188, 0], [0.03134, 0.00009, 0.82491]])
UNOPTIMISED = 0x100


def fixed(values):
    return np.round(np.asarray(values) * 65536).astype(">i4").tobytes()


def words(values):
    return np.round(np.clip(values, 0, 1) * 65535).astype(">u2").tobytes()


def profile(model, tags, connection=b"XYZ ", kind=b"mntr"):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(D50), **tags}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    head = struct.pack(">I4xI", start + len(body), 0x02100000) + kind + model + connection
    head += bytes(12) + b"acsp" + bytes(28) + fixed(D50) + bytes(48)
    return head + struct.pack(">I", len(tags)) + table + body


def curve(shape):
    """A gamma, or a table of values."""
    if np.ndim(shape):
        return b"curv" + struct.pack(">4xI", len(shape)) + words(shape)
    return b"curv" + struct.pack(">4xIH", 1, round(shape * 256))


def matrix_profile(primaries, *curves):
    tags = {}
    for letter, primary, shape in zip([b"r", b"g", b"b"], primaries, itertools.cycle(curves)):
        tags[letter + b"XYZ"] = b"XYZ \0\0\0\0" + fixed(primary)
        tags[letter + b"TRC"] = curve(shape)
    return profile(b"RGB ", tags)


def grey_profile(shape):
    return profile(b"GRAY", {b"kTRC": curve(shape)})


def table(inputs, points, function):
    grid = np.array(list(itertools.product(np.linspace(0, 1, points), repeat=inputs)))
    values = function(grid)
    outputs = values.shape[1]
    return (b"mft2" + struct.pack(">4xBBBx", inputs, outputs, points) + fixed(np.eye(3))
            + struct.pack(">HH", 2, 2) + words([0, 1] * inputs) + words(values)
            + words([0, 1] * outputs))


def as_lab(xyz):
    """In the encoding of version 2 profiles, from 0 to 1."""
    ratio = xyz / D50
    x, y, z = np.where(ratio > 0.008856, np.cbrt(ratio), 7.787 * ratio + 16 / 116).T
    return np.stack([(116 * y - 16) * 652.8, (500 * (x - y) + 128) * 256,
                     (200 * (y - z) + 128) * 256], 1) / 65535


def scanner_profile():
    """RGB through a table, with crosstalk that no matrix gives."""
    def colours(rgb):
        return as_lab((rgb ** 2 * (0.9 + 0.1 * np.roll(rgb, 1, 1))) @ ADOBE)
    return profile(b"RGB ", {b"A2B0": table(3, 17, colours)}, b"Lab ", b"scnr")


def printer_profile():
    """A target that is a table."""
    def levels(lab):
        light, a, b = (lab - [0, 0.5, 0.5]).T
        return np.stack([light + a + b / 3, light - a / 2, light - b], 1)
    tags = {b"A2B0": table(3, 5, lambda rgb: as_lab(rgb ** 2 @ SRGB)), b"B2A0": table(3, 9, levels)}
    return profile(b"RGB ", tags, b"Lab ", b"prtr")


def press_profile():
    def colours(inks):
        paper = (1 - inks[:, :3] * 0.93) * (1 - inks[:, 3:] * 0.85) * (1 - 0.2 * inks[:, [1, 2, 0]])
        return as_lab(paper ** 1.8 @ ADOBE)
    return profile(b"CMYK", {b"A2B0": table(4, 9, colours)}, b"Lab ", b"prtr")


def by_lcms(image, source, target=PROFILE, mode="RGB", flags=UNOPTIMISED):
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    return np.asarray(ImageCms.profileToProfile(
        image, io.BytesIO(source), io.BytesIO(target), outputMode=mode, flags=flags), float)
