"""The geometry of resize against Pillow, and the steps that follow it."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from pictures import RGB, RGBA, exif, saved
from profiles import ADOBE, by_lcms, matrix_profile
from scipy import ndimage

# Pillow rounds and clips between its two passes, so this stays clear of black and white.
PHOTO = np.random.default_rng(3).integers(60, 196, (61, 94, 3), dtype=np.uint8)
GRAVITIES = {"center": (0.5, 0.5), "north": (0.5, 0), "north-east": (1, 0), "east": (1, 0.5),
             "south-east": (1, 1), "south": (0.5, 1), "south-west": (0, 1), "west": (0, 0.5),
             "north-west": (0, 0)}
LANCZOS = Image.Resampling.LANCZOS


def distance(path, wanted):
    got = np.load(path) if str(path).endswith(".npy") else np.asarray(Image.open(path))
    assert got.shape == np.shape(wanted)
    return np.abs(got - np.asarray(wanted, float)).max()


def in_floats(values, change):
    return np.dstack([change(Image.fromarray(plane)) for plane in np.float32(values).transpose(
        2, 0, 1)])


@pytest.mark.parametrize("words, reference, tolerance", [
    ("--cover 40x37", lambda image: ImageOps.fit(image, (40, 37), LANCZOS), 1),
    ("--pad 50x47 --background #ff8001",
     lambda image: ImageOps.pad(image, (50, 47), LANCZOS, "#ff8001"), 1),
    ("--crop 33x20+17+9", lambda image: image.crop((17, 9, 50, 29)), 0),
    ("--crop 33x20+17+9 --size 21x45",
     lambda image: image.crop((17, 9, 50, 29)).resize((21, 45), LANCZOS), 1)])
def test_all_orientations_agree_with_pillow(fragma, words, reference, tolerance):
    names = [f"{turn}.jpg" for turn in range(1, 9)]
    for turn, name in enumerate(names, 1):
        Path(name).write_bytes(saved(PHOTO, "JPEG", exif=exif(turn), quality=95))
    assert fragma("resize", *names, *words.split(), "-o", "{name}.png").stderr == ""
    for name in names:
        wanted = reference(ImageOps.exif_transpose(Image.open(name)))
        assert distance(name[0] + ".png", wanted) <= tolerance, name


@pytest.mark.parametrize("option, gravity", [*(("cover", side) for side in GRAVITIES),
                                             ("pad", "north-east"), ("pad", "south-west")])
def test_gravity(fragma, option, gravity):
    image, sizes = Image.fromarray(PHOTO), [(50, 20), (23, 40)]
    image.save("a.png")
    fragma("resize", "a.png", f"--{option}", "50x20,23x40", "--gravity", gravity,
           "--background", "black", "-o", "{width}x{height}.png")
    method = ImageOps.fit if option == "cover" else ImageOps.pad
    for size in sizes:
        wanted = method(image, size, LANCZOS, centering=GRAVITIES[gravity])
        assert distance("{}x{}.png".format(*size), wanted) <= 1, size


@pytest.mark.parametrize("words, wanted", [
    ("--size 200x", PHOTO), ("--fit 200x200", PHOTO), ("--scale 3", PHOTO),
    ("--cover 200x20", PHOTO[20:40]),
    ("--pad 96x63", np.pad(PHOTO, [(1, 1), (1, 1), (0, 0)], constant_values=255))])
def test_no_enlarge(fragma, words, wanted):
    np.save("a.npy", PHOTO)
    fragma("resize", "a.npy", *words.split(), "--no-enlarge", "-o", "b.npy")
    assert distance("b.npy", wanted) == 0


def test_a_background_adds_the_channels_that_it_needs(fragma):
    grey = PHOTO[:2, :2, 0]
    Image.fromarray(grey).save("grey.png")
    Image.fromarray(RGBA[:2, :2]).save("alpha.png")
    for colour, mode, pixel in [("#888", "L", 136), ("none", "LA", (0, 0)),
                                ("#10203080", "RGBA", (16, 32, 48, 128))]:
        fragma("resize", "grey.png", "alpha.png", "--pad", "4x2", "--background", colour,
               "-o", "out")
        wanted = Image.new(mode, (4, 2), pixel)
        wanted.paste(Image.fromarray(grey), (1, 0))
        assert distance("out/grey.png", wanted) == 0
        wanted = wanted.convert("RGBA")
        wanted.paste(Image.open("alpha.png"), (1, 0))
        assert distance("out/alpha.png", wanted) == 0
    assert fragma("convert", "alpha.png", "--background", "#00f", "-o", "flat.ppm").stderr == ""
    flat = Image.alpha_composite(Image.new("RGBA", (2, 2), "#00f"), Image.open("alpha.png"))
    assert distance("flat.ppm", flat.convert("RGB")) <= 1


@pytest.mark.parametrize("gravity, corner", [
    ("south-east", (5, -1)), ("center", (2, -1)), ("north --overlay-gravity center", (2, -1))])
def test_an_overlay_is_composited_as_by_pillow(fragma, gravity, corner):
    mark = RGBA[::-1, ::-1].copy()
    mark[5:9, :, 3], mark[9:12, :, 3] = 0, 255
    Image.fromarray(mark).save("mark.png")
    below = Image.fromarray(np.dstack([PHOTO[:20, :40], PHOTO[20:40, :40, 0]]))
    modes = ["RGB", "RGBA", "L"]
    for mode in modes:
        below.convert(mode).save(mode, "PNG")
    fragma("resize", *modes, "--overlay", "mark.png", "--gravity", *gravity.split(),
           "-o", "{name}.png")
    layer = Image.new("RGBA", below.size)
    layer.paste(Image.fromarray(mark), corner)
    for mode in modes:
        wanted = Image.alpha_composite(below.convert(mode).convert("RGBA"), layer)
        assert distance(f"{mode}.png", wanted.convert("RGBA" if mode == "RGBA" else "RGB")) <= 1


def test_an_overlay_takes_the_colours_of_the_result(fragma):
    wide = matrix_profile(ADOBE, 2.2)
    Path("a").write_bytes(saved(RGB[::-1], "PNG", icc_profile=wide))
    Image.fromarray(RGB).save("mark.png")
    fragma("resize", "a", "--overlay", "mark.png", "-o", "b.png")
    assert np.abs(by_lcms(np.asarray(Image.open("b.png")), wide) - RGB).mean() < 1


@pytest.mark.parametrize("limit", [[], ["--max-texture", "64"]])
def test_nothing_is_rounded_between_the_steps(fragma, limit):
    Image.fromarray(PHOTO).save("a.png")
    Image.new("RGBA", (70, 70), (10, 20, 30, 51)).save("veil.png")
    fragma("resize", "a.png", "--crop", "90x60+2+1", "--pad", "60x44", "--sharpen", "0.8",
           "--overlay", "veil.png", *limit, "-o", "b.png")
    small = in_floats(PHOTO[1:, 2:92], lambda plane: plane.resize((60, 40), LANCZOS))
    sharp = 2 * small - ndimage.gaussian_filter(small, (0.8, 0.8, 0))
    padded = np.pad(sharp.clip(0, 255), [(2, 2), (0, 0), (0, 0)], constant_values=255)
    assert distance("b.png", 0.8 * padded + 0.2 * np.array([10, 20, 30])) < 0.51


def test_sizes_come_from_one_decode_and_are_named_as_they_come_out(fragma):
    fragma("resize", "-", "--size", "20x,200x,x30,300x", "--no-enlarge", "-o",
           "{height}/{name}-{width}.png", input=saved(PHOTO, "PNG"))
    sizes = {"13/stdin-20.png": (20, 13), "30/stdin-46.png": (46, 30), "61/stdin-94.png": (94, 61)}
    assert sorted(map(str, Path().rglob("*.*"))) == list(sizes)
    for path, size in sizes.items():
        assert distance(path, Image.fromarray(PHOTO).resize(size, LANCZOS)) <= 1


def test_crops_and_smaller_sizes_of_a_reduced_jpeg_stay_in_place(fragma, assets):
    large = Image.open(assets / "sample.jpg").resize((2403, 1801))
    Path("a.jpg").write_bytes(saved(large, "JPEG", exif=exif(7), quality=95))
    fragma("resize", "a.jpg", "--crop", "1501x2001+203+101", "--cover", "200x200", "-o", "b.npy")
    upright = ImageOps.exif_transpose(Image.open("a.jpg"))
    wanted = {"b": ImageOps.fit(upright.crop((203, 101, 1704, 2102)), (200, 200), LANCZOS)}
    for name, words in ("plain", []), ("steps", ["--to-profile", "srgb"]):
        fragma("resize", "a.jpg", "--size", "200x,1000x", *words, "-o", name + "{width}.npy")
        wanted[f"{name}200"] = upright.resize((200, 267), LANCZOS)
        assert distance(f"{name}1000.npy", upright.resize((1000, 1334), LANCZOS)) <= 1
    for name, image in wanted.items():
        errors = np.abs(np.load(f"{name}.npy") - np.asarray(image, float))
        assert errors.mean() < 0.4 and errors.max() <= 6, name


def test_any_type_is_cropped_exactly(fragma):
    labels = 2 ** 60 + np.arange(30).reshape(5, 6)
    np.save("a.npy", labels)
    fragma("resize", "a.npy", "--crop", "3x2+1+2", "-o", "b.npy")
    assert (np.load("b.npy") == labels[2:4, 1:4]).all()
    message = fragma.fails(2, "resize", "a.npy", "--pad", "9x9", "-o", "c.npy")
    assert "need u8, u16 or floats" in message


def test_frames_take_the_same_steps(fragma):
    Path("a.raw").write_bytes(PHOTO.tobytes() * 2)
    image = Image.fromarray(PHOTO)
    for words, wanted in [("--cover 30x30", ImageOps.fit(image, (30, 30), LANCZOS)),
                          ("--crop 9x8+7+6", image.crop((7, 6, 16, 14))),
                          ("--pad 50x47", ImageOps.pad(image, (50, 47), LANCZOS, "white"))]:
        frames = fragma("resize", "a.raw", "--raw", "94x61:rgb24", *words.split(), "-o", "-").stdout
        got = np.frombuffer(frames, np.uint8).reshape(2, *np.shape(wanted))
        assert np.abs(got - np.asarray(wanted, float)).max() <= 1, words


def test_wide_pixels_become_square_once(fragma):
    Path("a.y4m").write_bytes(b"YUV4MPEG2 W8 H8 A2:1 Cmono XCOLORRANGE=FULL\nFRAME\n" + bytes(64))
    fragma("resize", "a.y4m", "--pad", "8x8", "-o", "{width}.png")
    assert distance("8.png", np.pad(np.zeros((4, 8, 3)), [(2, 2), (0, 0), (0, 0)],
                                    constant_values=255)) == 0


def test_shaders_scale_between_the_other_steps(fragma):
    Image.fromarray(PHOTO).save("a.png")
    Path("invert.glsl").write_text("//!HOOK MAIN\n//!BIND HOOKED\n"
                                   "vec4 hook() { return 1.0 - HOOKED_tex(HOOKED_pos); }\n")
    fragma("resize", "a.png", "--crop", "60x40+3+4", "--pad", "30x30", "--shader", "invert.glsl",
           "-o", "b.png")
    inverted = Image.fromarray(255 - PHOTO[4:44, 3:63])
    assert distance("b.png", ImageOps.pad(inverted, (30, 30), LANCZOS, "white")) <= 1


@pytest.mark.parametrize("words, cause", [
    ("--crop 10x10+85+0", "10x10+85+0 reaches outside the picture, which is 94x61"),
    ("--crop 10x10-1+0", "outside the picture"), ("--crop 10x10+1", "such as 640x480+100+50"),
    ("--size 10x,20x", "{width} or {height}"), ("--size 10x,", "not a size"),
    ("--cover 10x", "not a size"), ("--cover 9x9 --pad 9x9", "only one"),
    ("--pad 9x9 --background #12", "not a colour"), ("--overlay none.png", "none.png")])
def test_bad_requests_write_nothing(fragma, words, cause):
    Image.fromarray(PHOTO).save("a.png")
    assert cause in fragma.fails(2, "resize", "a.png", *words.split(), "-o", "b.png")
    assert [path.name for path in Path().iterdir()] == ["a.png"]
