"""`resize` on files and batches."""
import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


def pillow_resize(plane, size, method=Image.LANCZOS):
    return np.asarray(Image.fromarray(plane.astype("f4")).resize(size, method))


@pytest.mark.parametrize("size", ["--scale=2.5", "--size=25x", "--fit=25x1", "--size=25x1"])
def test_a_vector_stays_a_vector(fragma, size):
    vector = noise(10).astype("f4")
    np.save("a.npy", vector)
    fragma("resize", "a.npy", size, "-o", "b.npy")
    assert np.load("b.npy").shape == (25,)
    assert abs(np.load("b.npy") - pillow_resize(vector[None], (25, 1))[0]).max() < 1e-3


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_headless_run_is_silent(fragma, assets):
    result = fragma("resize", assets / "sample.jpg", "--size", "160x", "-o", "new/small.png",
                    env={"DISPLAY": None, "WAYLAND_DISPLAY": None, "XDG_RUNTIME_DIR": None})
    assert (result.stdout, result.stderr) == (b"", "")
    wanted = Image.open(assets / "sample.jpg").resize((160, 100), Image.LANCZOS)
    assert np.abs(np.asarray(Image.open("new/small.png"), float) - wanted).mean() < 1


@pytest.mark.parametrize("words, size, method", [
    (["--size", "x11"], (20, 11), Image.LANCZOS),
    (["--fit", "20x100", "--filter", "bicubic"], (20, 11), Image.BICUBIC),
    (["--scale", "1.5", "--filter", "bilinear"], (60, 33), Image.BILINEAR),
])
def test_sizes_and_filters(fragma, words, size, method):
    values = noise(22, 40) / np.float32(255)
    np.save("in.npy", values)
    fragma("resize", "in.npy", *words, "-o", "out.npy")
    np.testing.assert_allclose(np.load("out.npy"), pillow_resize(values, size, method), atol=2e-5)


def test_standard_streams_keep_the_format_and_weigh_alpha_and_light(fragma):
    given = io.BytesIO()
    pixels = [[(0, 0, 0, 255), (255, 0, 0, 255), (0, 255, 0, 0), (0, 255, 0, 0)]]
    Image.fromarray(np.uint8(pixels)).save(given, "png")
    result = fragma("resize", "-", "--size", "1x1", "--filter", "box", "--linear", "-o", "-",
                    input=given.getvalue())
    picture = Image.open(io.BytesIO(result.stdout))
    assert picture.format == "PNG" and picture.getpixel((0, 0)) == (188, 0, 0, 128)


def test_the_colour_profile_stays(fragma):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(noise(8, 8, 3)).save("in.png", icc_profile=profile)
    fragma("resize", "in.png", "--scale", "0.5", "--filter", "nearest", "-o", "out.png")
    assert Image.open("out.png").info["icc_profile"] == profile


def test_large_files_go_in_bands(fragma):
    values = noise(300, 400) / np.float32(255)
    np.save("in.npy", values)
    values.tofile("in.raw")
    limits = "--size", "290x220", "--max-memory", "256K"
    fragma("resize", "in.npy", *limits, "-o", "out.npy")
    fragma("resize", "in.raw", "--raw", "400x300:grayf32", *limits, "-o", "out.raw")
    piped = fragma("resize", "-", "--raw", "400x300:grayf32", *limits, "-o", "-",
                   input=values.tobytes() * 2).stdout
    np.testing.assert_allclose(np.load("out.npy"), pillow_resize(values, (290, 220)), atol=2e-5)
    assert piped == Path("out.raw").read_bytes() * 2 == np.load("out.npy").tobytes() * 2


def test_reduced_jpeg_decoding_keeps_the_picture_in_place(fragma, assets):
    photo = Image.open(assets / "sample.jpg").resize((2211, 1391))
    exif = Image.Exif()
    exif.update({0x0112: 7, 0x010F: "Maker"})
    photo.save("in.jpg", quality=95, exif=exif)
    wanted = np.asarray(
        ImageOps.exif_transpose(Image.open("in.jpg")).resize((100, 159), Image.LANCZOS), float)
    fragma("resize", "in.jpg", "--size", "100x", "-o", "reduced.png")
    fragma("resize", "in.jpg", "--size", "100x", "--full-decode", "--keep-metadata",
           "-o", "full.png")
    reduced, full = (np.sqrt(np.mean((wanted - Image.open(name)) ** 2))
                     for name in ("reduced.png", "full.png"))
    assert full < 0.6 and full < reduced < 1.5
    assert Image.open("full.png").getexif()[0x010F] == "Maker"
    assert not Image.open("reduced.png").getexif()


def test_a_small_jpeg_is_decoded_in_full(fragma, assets):
    words = "resize", assets / "sample.jpg", "--size", "40x", "--format", "npy", "-o", "-"
    assert fragma(*words).stdout == fragma(*words, "--full-decode").stdout


@pytest.fixture
def pictures(fragma):
    names = [f"in/{name}" for name in ("a.png", "b c.png", "d.x.jpeg", "e.bmp", "f.png", "g.png")]
    Path("in").mkdir()
    for index, name in enumerate(names):
        Image.new("L", (8, 8), 10 * index).save(name)
    return names


def test_a_batch_goes_on_after_bad_files(fragma, pictures):
    Path("cut.png").write_bytes(Path(pictures[0]).read_bytes()[:45])
    message = fragma.fails(2, "resize", "cut.png", *pictures, "absent.png", "--scale", "0.5",
                           "-o", "out/deep")
    assert [line.split(": ")[1] for line in message.splitlines()] == [
        "cut.png", "absent.png", "6 done, 2 failed"]
    names = names_in("out/deep")
    assert names == ["a.png", "b c.png", "d.x.jpeg", "e.png", "f.png", "g.png"]
    for index, name in enumerate(names):
        assert np.array_equal(Image.open(Path("out/deep", name)).convert("L"),
                              np.full((4, 4), 10 * index))


@pytest.mark.parametrize("words, cause", [
    (["in/a.png", "other/a.png", "-o", "out"], "would both be written to out/a.png"),
    (["in/a.png", "in/a.jpg", "-o", "out/{name}.png"], "would both be written"),
    (["in/a.png", "in/f.png", "-o", "out.png"], "{name}"),
    (["in/a.png", "in/f.png", "-o", "-"], "{name}"),
    (["in/a.png", "in/a2.png", "-o", "./in/{name}2.png"], "would replace the input in/a2.png"),
    (["in/a2.png", "in/f.png", "-o", "in"], "would be replaced by its own result"),
])
def test_clashing_outputs_are_refused_before_any_work(fragma, pictures, words, cause):
    Path("in/a2.png").write_bytes(b"kept")
    assert cause in fragma.fails(2, "resize", "--scale", "0.5", *words)
    assert names_in(".") == ["in"] and Path("in/a2.png").read_bytes() == b"kept"


def test_a_pattern_resizes_in_place(fragma, pictures):
    fragma("resize", *pictures[:2], "--scale", "0.5", "-o", "in/{name}.png")
    assert [Image.open(name).size for name in pictures[:3]] == [(4, 4), (4, 4), (8, 8)]


def test_the_documented_parallel_recipe(fragma, pictures):
    page = (Path(__file__).parents[2] / "docs/cli.md").read_text()
    recipe = next(block for block in page.split("```")[1::2] if "parallel" in block)
    Path("in").rename("photos")
    for name in "abcde":
        Image.new("L", (8, 8)).save(f"photos/it's {name}.jpg")
    # Each slot has a device of its own; here there may be only one. Both slots must be in use.
    Path("bin").mkdir()
    Path("bin/fragma").write_text(f'#!/bin/sh\necho "$3" >> devices\n'
                                  'until [ "$(wc -l < devices)" -ge 2 ]; do sleep 0.02; done\n'
                                  f'exec "{fragma.path}" "$@" --device software --fit 4x4\n')
    Path("bin/fragma").chmod(0o755)
    subprocess.run(["bash", "-ec", recipe.removeprefix("sh")], check=True, timeout=120, env={
        **os.environ, "PATH": f"bin:{os.environ['PATH']}", "PARALLEL_HOME": "bin"})
    assert names_in("small") == [f"it's {name}.jpg" for name in "abcde"]
    assert set(Path("devices").read_text().split()) == {"0", "1"}


def test_a_missing_folder_for_scratch_files_is_named(fragma):
    np.save("a.npy", np.ones((2, 2), "f4"))
    assert "TMPDIR" in fragma.fails(2, "resize", "a.npy", "--size", "2000x2000", "-o", "-",
                                    env={"TMPDIR": "missing"})


def test_a_folder_that_was_meant_is_named_as_the_cause(fragma, assets):
    words = "--scale", 1, "-o", "thumbs"
    assert "folder's name with /" in fragma.fails(2, "resize", assets / "sample.jpg", *words)
    assert "name the files in it" in fragma.fails(2, "resize", assets, *words)
