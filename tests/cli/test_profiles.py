"""--to-profile against lcms2 and the textbook, --linear by a picture's own curve, and --strip."""
import io
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from pictures import PROFILE, RGB, RGBA, exr, png, saved
from profiles import (ADOBE, PROPHOTO, by_lcms, grey_profile, matrix_profile, press_profile,
                      printer_profile, profile, scanner_profile)
from test_colour_tags import (BT2020, MUTED, P3, SRGB, adobe_camera_jpeg, chrm, gama, in_srgb,
                              srgb_light, tagged)

RANDOM = np.random.default_rng(18)
# All that a gamut's edges and shadows hold, and a sample of the rest.
LEVELS = np.uint8([0, 1, 2, 5, 9, 20, 64, 128, 200, 254, 255])
COLOURS = np.concatenate([np.stack(np.meshgrid(LEVELS, LEVELS, LEVELS), -1).reshape(11, 121, 3),
                          RANDOM.integers(0, 256, (50, 121, 3), np.uint8)])
RAMP = np.linspace(0, 1, 256)
WIDE = matrix_profile(ADOBE, 2.2)
SOURCES = {"adobe": WIDE, "prophoto": matrix_profile(PROPHOTO, 1.8), "srgb": PROFILE,
           "linear": matrix_profile(ADOBE, 1), "scanner": scanner_profile(),
           "uneven": matrix_profile(ADOBE, RAMP ** 2, 2.4, np.sin(RAMP * np.pi / 2) ** 3),
           "lifted": matrix_profile(ADOBE, 0.02 + 0.98 * RAMP ** 2)}


def check_agreement(got, wanted, name):
    errors = np.abs(np.asarray(got, float) - wanted)
    print(name, errors.mean(), errors.max())
    assert errors.mean() <= 0.3 and errors.max() <= 3, (name, errors.mean(), errors.max())


@pytest.mark.parametrize("target", ["srgb", "adobe", "grey", "table"])
def test_rgb_profiles_agree_with_lcms(fragma, target):
    content = {"srgb": PROFILE, "adobe": WIDE, "grey": grey_profile(2.2),
               "table": printer_profile()}[target]
    Path("target.icc").write_bytes(content)
    for name, source in SOURCES.items():
        Path(name).write_bytes(saved(COLOURS, "TIFF", icc_profile=source))
    assert fragma("convert", *SOURCES, "--to-profile", "srgb" if target == "srgb" else "target.icc",
                  "-o", "{name}.png").stderr == ""
    for name, source in SOURCES.items():
        result = Image.open(f"{name}.png")
        check_agreement(result, by_lcms(COLOURS, source, content, result.mode), name)
        assert result.mode == ("L" if target == "grey" else "RGB")
        assert result.info.get("icc_profile") == (None if target == "srgb" else content)


def test_grey_and_alpha(fragma):
    grey, dotted = np.uint8([RAMP * 255]), grey_profile(1.6)
    Path("grey").write_bytes(saved(grey, "PNG", icc_profile=dotted))
    Path("alpha").write_bytes(saved(RGBA, "PNG", icc_profile=WIDE))
    Path("wide.icc").write_bytes(WIDE)
    fragma("convert", "grey", "alpha", "--to-profile", "sRGB", "-o", "{name}.npy")
    fragma("convert", "grey", "--to-profile", "wide.icc", "-o", "wide.npy")
    check_agreement(np.load("grey.npy"), by_lcms(grey, dotted)[..., 0], "grey")
    check_agreement(np.load("wide.npy"), by_lcms(grey, dotted, WIDE), "wide")
    check_agreement(np.load("alpha.npy")[..., :3], by_lcms(RGB, WIDE), "alpha")
    assert (np.load("alpha.npy")[..., 3] == RGBA[..., 3]).all()


def test_cmyk_agrees_with_lcms(fragma):
    press = press_profile()
    inks = Image.fromarray(RANDOM.integers(0, 256, (64, 64, 4), np.uint8), "CMYK")
    files = {kind: saved(inks, kind, icc_profile=press) for kind in ("JPEG", "TIFF")}
    for name, content in files.items():
        Path(name).write_bytes(content)
    assert fragma("convert", *files, "--to-profile", "srgb", "-o", "{name}.png").stderr == ""
    for name, content in files.items():
        check_agreement(Image.open(f"{name}.png"),
                        by_lcms(Image.open(io.BytesIO(content)), press, flags=0), name)
    assert "--to-profile srgb" in fragma("convert", "TIFF", "-o", "plain.png").stderr
    fragma("resize", "TIFF", "--to-profile", "srgb", "--linear", "--filter", "box", "--size", "1x1",
           "-o", "mean.npy")
    light = srgb_light(by_lcms(inks, press, flags=0) / 255).mean((0, 1))
    assert np.abs(np.load("mean.npy")[0, 0] - in_srgb(light, SRGB)).max() <= 1


def test_public_profiles(fragma, data):
    paths = [*sorted((data / "icc").glob("*.png")), data / "jpeg-real/flower_small.cmyk.jpg",
             data / "photos/rocket.jpg", data / "photos/astronaut.png"]
    fragma("convert", *paths, "--to-profile", "srgb", "-o", "{name}.npy")
    for path in paths:
        image = Image.open(path)
        if "icc_profile" in image.info:
            wanted = by_lcms(image.convert("CMYK" if image.mode == "CMYK" else "RGB"),
                             image.info["icc_profile"], flags=0)
            check_agreement(np.load(f"{path.stem}.npy")[..., :3], wanted, path.name)


def tone_mapped(nits):
    light = nits / 203
    over = (light - 0.6) / 0.4
    return np.where(over <= 0, light, 0.6 + 0.4 * over / (1 + np.abs(over)))


def pq_nits(value):
    power = value ** (1 / 78.84375)
    return 1e4 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** 6.277395


def test_tags_follow_the_textbook(fragma):
    value = COLOURS / 255
    scene = np.where(value <= 0.5, value ** 2 / 3,
                     (np.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    cases = {"gamma": ([gama(0.551)], value ** (1 / 0.551), SRGB),
             "primaries": ([gama(1), chrm(P3)], value, P3),
             "coded": ([b"cICP\x0c\x0d\0\1", gama(1)], srgb_light(value), P3),
             "pq": ([b"cICP\x09\x10\0\1"], tone_mapped(pq_nits(value)), BT2020),
             "hlg": ([b"cICP\x09\x12\0\1"], tone_mapped(1000 * scene ** 1.2), BT2020),
             "plain": ([], srgb_light(value), SRGB)}
    for name, (chunks, _, _) in cases.items():
        Path(name).write_bytes(tagged(*chunks, values=COLOURS))
    assert fragma("convert", *cases, "--to-profile", "srgb", "-o", "{name}.png").stderr == ""
    for name, (_, light, points) in cases.items():
        got = np.asarray(Image.open(f"{name}.png"))
        assert np.abs(got - in_srgb(light, points)).max() <= 1, name
        assert not any(tag in Path(f"{name}.png").read_bytes()[:200]
                       for tag in (b"cICP", b"gAMA", b"cHRM", b"iCCP"))


def test_depth_is_kept_and_light_is_not_clipped(fragma):
    deep = RANDOM.integers(0, 65536, (9, 9, 3)).astype(">u2")
    Path("deep").write_bytes(png(9, 9, 16, 2, b"".join(b"\0" + row.tobytes() for row in deep),
                                 gama(0.5)))
    bright = np.float32([[0.1, 0.5, 40]])
    Path("light").write_bytes(exr(dict.fromkeys("RGB", bright)))
    Path("wide.icc").write_bytes(WIDE)
    fragma("convert", "deep", "light", "--to-profile", "srgb", "-o", "{name}.npy")
    assert np.abs(np.load("deep.npy") - 257 * in_srgb((deep / 65535) ** 2, SRGB)).max() < 8
    assert (np.load("light.npy")[..., 0] == bright).all()
    fragma("convert", "light", "--to-profile", "wide.icc", "-o", "wide.png")
    assert np.abs(np.asarray(Image.open("wide.png"))[..., 0]
                  - 255 * bright.clip(0, 1) ** (1 / 2.2)).max() <= 1


def test_linear_follows_the_pictures_own_curve(fragma):
    stripes = np.repeat(np.uint8([[[0], [255], [40], [40]]]), 3, 2)
    halfway = np.interp(pq_nits(1.0) / 2, pq_nits(RAMP), RAMP)
    cases = {"gamma": (tagged(gama(1 / 1.5), values=stripes), 0.5 ** (1 / 1.5)),
             "icc": (saved(stripes, "PNG", icc_profile=SOURCES["prophoto"]), 0.5 ** (1 / 1.8)),
             "table": (saved(stripes, "TIFF", icc_profile=SOURCES["scanner"]),
                       np.interp(0.5, RAMP ** 2 * (0.9 + 0.1 * RAMP), RAMP)),
             "pq": (tagged(b"cICP\x09\x10\0\1", values=stripes), halfway),
             "srgb": (saved(stripes, "PNG", icc_profile=PROFILE), 0.7354)}
    for name, (content, _) in cases.items():
        Path(name).write_bytes(content)
    fragma("resize", *cases, "--linear", "--filter", "box", "--size", "2x1", "-o", "{name}.npy")
    for name, (_, middle) in cases.items():
        assert np.abs(np.load(f"{name}.npy")[0].T - [255 * middle, 40]).max() <= 0.6, name


def test_a_cameras_mark_goes_with_its_colours(fragma):
    Path("a").write_bytes(adobe_camera_jpeg())
    fragma("convert", "a", "--to-profile", "srgb", "--keep-metadata", "-o", "a.jpg")
    result = Image.open("a.jpg")
    assert result.getexif().get_ifd(0x8769)[0xa001] == 1 and "icc_profile" not in result.info
    assert b"R03" not in result.info["exif"]


def test_strip_leaves_the_values(fragma):
    Path("icc").write_bytes(saved(MUTED, "PNG", icc_profile=WIDE))
    Path("tags").write_bytes(tagged(gama(0.551)))
    assert fragma("convert", "icc", "tags", "--strip", "-o", "{name}.png").stderr == ""
    for name in "icc.png", "tags.png":
        assert not Image.open(name).info and (np.asarray(Image.open(name)) == MUTED).all()


def test_broken_profiles_are_refused(fragma):
    hollow = profile(b"RGB ", {})
    cases = {"cut.png": (saved(RGB, "PNG", icc_profile=WIDE[:200]), "damaged"),
             "cut.jpg": (saved(RGB, "JPEG", icc_profile=WIDE[:200]), "damaged"),
             "noise.webp": (saved(RGB, "WEBP", icc_profile=bytes(300)), "damaged"),
             "hollow.jpg": (saved(RGB, "JPEG", icc_profile=hollow), "damaged"),
             "grey.jpg": (saved(RGB, "JPEG", icc_profile=grey_profile(2)), "is for grey"),
             "code.png": (tagged(b"cICP\1\x63\0\1"), "cICP curve 99")}
    for name, (content, _) in cases.items():
        Path("bad" + name.replace(".", "")).write_bytes(content)
    Path("good").write_bytes(saved(RGB, "PNG", icc_profile=WIDE))
    tifffile.imwrite("badwhole", np.int32(RGB), photometric="rgb",
                     extratags=[(34675, 7, len(WIDE), WIDE)])
    cases["whole"] = None, "need u8, u16 or floats"
    lines = fragma.fails(2, "convert", *sorted(Path().glob("bad*")), "good", "--to-profile", "srgb",
                         "-o", "out/{name}.png").splitlines()
    for name, (_, cause) in cases.items():
        assert any(name.replace(".", "") in line and cause in line for line in lines), name
    assert [path.name for path in Path("out").iterdir()] == ["good.png"]
    for content, cause in [(WIDE[:200], "damaged"), (hollow, "damaged"), (b"text", "not an ICC"),
                           (press_profile(), "to CMYK is not supported")]:
        Path("to.icc").write_bytes(content)
        message = fragma.fails(2, "convert", "good", "--to-profile", "to.icc", "-o", "no.png")
        assert "to.icc" in message and cause in message
