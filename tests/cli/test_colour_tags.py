"""What a file says of its colours reaches the output, or is named on standard error."""
import io
import struct
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms
from pictures import PROFILE, RGB, png, saved

SRGB = [(0.3127, 0.329), (0.64, 0.33), (0.3, 0.6), (0.15, 0.06)]
P3 = [(0.3127, 0.329), (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)]
BT2020 = [(0.3127, 0.329), (0.708, 0.292), (0.17, 0.797), (0.131, 0.046)]
ADOBE = [(0.3127, 0.329), (0.64, 0.33), (0.21, 0.71), (0.15, 0.06)]
MUTED = RGB[:, :, :1] // 2 + RGB // 8 + 60  # Inside sRGB in each of those spaces.


def gama(gamma):
    return b"gAMA" + struct.pack(">I", round(gamma * 1e5))


def chrm(points):
    return b"cHRM" + struct.pack(">8I", *(round(value * 1e5) for value in np.ravel(points)))


def tagged(*chunks, values=MUTED):
    rows = b"".join(b"\0" + row.tobytes() for row in values)
    return png(values.shape[1], values.shape[0], 8, 2 * (values.ndim == 3), rows, *chunks)


def srgb_light(value):
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def in_srgb(light, points):
    """The levels of linear light with these primaries, by the textbook."""
    def matrix(points):
        white, *primaries = (np.array([x, y, 1 - x - y]) / y for x, y in points)
        return np.transpose(primaries) * np.linalg.solve(np.transpose(primaries), white)
    light = (light @ np.linalg.solve(matrix(SRGB), matrix(points)).T).clip(0, 1)
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def shown(path, values=MUTED):
    """What a file's profile makes of these values on an sRGB screen."""
    profile = io.BytesIO(Image.open(path).info["icc_profile"])
    return np.asarray(ImageCms.profileToProfile(
        Image.fromarray(values), profile, io.BytesIO(PROFILE), outputMode="RGB"), float)


def adobe_camera_jpeg():
    exif = b"Exif\0\0II*\0\x08\0\0\0" + b"".join(
        struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", *tag) for tag in tags)
        + bytes(4) for tags in ([(0x8769, 4, 1, 26)], [(0xa001, 3, 1, 0xffff), (0xa005, 4, 1, 56)],
                                [(1, 2, 4, int.from_bytes(b"R03", "little"))]))
    return saved(MUTED, "JPEG", exif=exif)


def calibrated_bmp():
    ends = [round(value * 2 ** 30) for x, y in P3[1:] for value in (x, y, 1 - x - y)]
    return b"BM" + struct.pack("<I4xIIiiHH44x12I", 126, 122, 108, 1, 1, 1, 24, *ends,
                               *[round(1.8 * 65536)] * 3) + bytes(4)


def test_tags_become_an_equal_profile(fragma):
    value = MUTED / 255
    radiance = b"#?RADIANCE\nPRIMARIES= .68 .32 .265 .69 .15 .06 .3127 .329\n\n-Y 1 +X 1\n\0\0\0\0"
    cases = {
        "gamma": (tagged(gama(0.551)), value ** (1 / 0.551), SRGB),
        "wide": (tagged(gama(1 / 2.2), chrm(ADOBE)), value ** 2.2, ADOBE),
        "primaries": (tagged(chrm(P3)), srgb_light(value), P3),
        "coded": (tagged(b"cICP\x0c\x0d\0\1", gama(1)), srgb_light(value), P3),
        "narrow": (tagged(b"cICP\x09\4\0\0"), ((MUTED - 16) / 219) ** 2.2, BT2020),
        "camera": (adobe_camera_jpeg(), value ** (563 / 256), ADOBE),
        "bmp": (calibrated_bmp(), value ** 1.8, P3),
        "hdr": (radiance, srgb_light(value), P3),
    }
    for name, (content, _, _) in cases.items():
        Path(name).write_bytes(content)
    assert fragma("convert", *cases, "-o", "{name}.jpg").stderr == ""
    assert fragma("convert", "hdr", "-o", "hdr.exr").stderr == ""
    assert fragma("convert", "hdr.exr", "-o", "exr.png").stderr == ""
    for name, (_, light, points) in cases.items():
        assert np.abs(shown(f"{name}.jpg") - in_srgb(light, points)).max() <= 1, name
    assert np.abs(shown("exr.png") - in_srgb(srgb_light(value), P3)).max() <= 1
    lines = fragma("convert", *cases, "-o", "{name}.ppm").stderr.splitlines()
    assert len(lines) == len(cases) and all("taken for sRGB" in line for line in lines)
    assert "gamma 0.551" in fragma("convert", "gamma", "-o", "a.exr").stderr


def test_grey_gets_a_grey_profile(fragma):
    Path("a").write_bytes(tagged(gama(0.551), values=MUTED[..., 0]))
    fragma("convert", "a", "-o", "a.jpg")
    wanted = in_srgb((MUTED[..., [0, 0, 0]] / 255) ** (1 / 0.551), SRGB)
    assert np.abs(shown("a.jpg", MUTED[..., 0].copy()) - wanted).max() <= 1


def test_a_damaged_profile_is_named(fragma):
    Path("a").write_bytes(saved(RGB, "PNG", icc_profile=PROFILE[:200]))
    Path("b").write_bytes(saved(RGB, "JPEG", icc_profile=PROFILE[:200]))
    assert fragma("convert", "a", "b", "-o", "{name}.png").stderr.count("profile is damaged") == 2


def test_pq_is_stated_by_the_profile_and_named(fragma):
    Path("a").write_bytes(tagged(b"cICP\x09\x10\0\1"))
    assert "PQ" in fragma("convert", "a", "-o", "a.jpg").stderr
    assert b"cicp\0\0\0\0\x09\x10\0\1" in Image.open("a.jpg").info["icc_profile"]
    # SMPTE ST 2084 puts 100 nits at 0.5081, and diffuse white is 203 nits.
    grey = shown("a.jpg", np.uint8([[[129] * 3, [130] * 3]])).mean()
    assert grey == pytest.approx(in_srgb(np.full(3, 100 / 203), SRGB)[0], abs=1)


def test_srgb_tags_need_no_profile_and_png_keeps_its_own(fragma):
    chunks = {"old": [gama(0.45455), chrm(SRGB)], "said": [b"sRGB\1", gama(1)],
              "coded": [b"cICP\1\x0d\0\1"], "odd": [b"cICP\x63\x63\0\1", gama(0.551), chrm(P3)]}
    for name, own in chunks.items():
        Path(name).write_bytes(tagged(*own))
    [notice] = fragma("convert", *chunks, "-o", "{name}.jpg").stderr.splitlines()
    assert "odd.jpg" in notice and "cICP curve 99" in notice
    assert fragma("convert", *chunks, "-o", "{name}.png").stderr == ""
    for name, own in chunks.items():
        assert "icc_profile" not in Image.open(f"{name}.jpg").info
        assert all(chunk in Path(f"{name}.png").read_bytes() for chunk in own)


XMP = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:gm='http://ns.adobe.com/hdr-gain-map/1.0/' gm:Version="1.0"
  xmlns:Container="http://ns.google.com/photos/1.0/container/" xmlns:own="urn:own" own:rating="a>b"
  xmlns:Item="http://ns.google.com/photos/1.0/container/item/">
<Container:Directory><rdf:Seq><rdf:li><Container:Item Item:Semantic="Primary"/></rdf:li>
<rdf:li><Container:Item Item:Semantic="GainMap" Item:Length="9"/></rdf:li></rdf:Seq>
</Container:Directory><gm:Gamma>1</gm:Gamma><own:title>It's gm:Version="2"</own:title>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def with_xmp(jpeg, xmp):
    body = b"http://ns.adobe.com/xap/1.0/\0" + xmp
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body + jpeg[2:]


@pytest.mark.parametrize("kind", ["jpg", "png"])
def test_a_gain_map_goes_together_with_its_announcement(fragma, kind):
    photo = saved(RGB, "MPO", save_all=True, append_images=[Image.new("L", (4, 4))])
    second = photo.rindex(b"\xff\xd8\xff")
    Path("google").write_bytes(with_xmp(photo, XMP))
    Path("apple").write_bytes(photo[:second] + with_xmp(
        photo[second:], b"<a>urn:com:apple:photo:2020:aux:hdrgainmap</a>"))
    notices = fragma("convert", "google", "apple", "--keep-metadata", "-o", f"{{name}}.{kind}")
    assert notices.stderr.count("gain map was dropped") == 2
    written = Path(f"google.{kind}").read_bytes()
    packet = written[written.index(b"<x:xmpmeta"):written.index(b"</x:xmpmeta>") + 12]
    assert b"gain-map" not in packet and b"GainMap" not in packet
    description = ElementTree.fromstring(packet)[0][0]
    assert description.attrib == {"{urn:own}rating": "a>b"}
    assert [child.text for child in description] == ['It\'s gm:Version="2"']
