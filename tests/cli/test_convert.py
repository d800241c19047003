"""What `convert` does to values, and what it says when a format forces a loss."""
import io
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

LEVELS = np.arange(256, dtype=np.uint8).reshape(16, 16)


def to_linear(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def pixels(path):
    return np.asarray(Image.open(path))


def test_types_scale_as_gl_does(fragma):
    Image.fromarray(LEVELS).save("a.png")
    assert fragma("convert", "a.png", "--type", "f32", "-o", "a.npy").stderr == ""
    assert np.load("a.npy").dtype == np.float32
    np.testing.assert_allclose(np.load("a.npy"), LEVELS / 255, rtol=2e-7)
    assert fragma("convert", "a.npy", "--type", "u16", "-o", "b.png").stderr == ""
    assert np.array_equal(pixels("b.png"), LEVELS.astype(int) * 257)
    assert "cannot hold f32" in fragma.fails(2, "convert", "a.png", "--type", "f32", "-o", "c.png")


def test_pictures_become_linear_in_exr_and_come_back(fragma):
    rgba = np.dstack([LEVELS, LEVELS.T, LEVELS[::-1], LEVELS.T | 1])
    Image.fromarray(rgba).save("a.png")
    assert fragma("convert", "a.png", "-o", "a.exr").stderr == ""
    assert fragma("convert", "a.exr", "-o", "a.npy").stderr == ""
    alpha = rgba[..., 3:] / 255
    wanted = np.dstack([to_linear(rgba[..., :3] / 255) * alpha, alpha])
    np.testing.assert_allclose(np.load("a.npy"), wanted, rtol=0, atol=2e-6)
    assert fragma("convert", "a.exr", "-o", "b.png").stderr == ""
    assert np.array_equal(pixels("b.png"), rgba)


def test_only_linear_pictures_get_the_curve(fragma):
    Path("light.hdr").write_bytes(b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x00\x80")
    np.save("numbers.npy", np.float32([[[0.5, 0.25, 0]]]))
    assert fragma("convert", "light.hdr", "numbers.npy", "-o", "{name}.png").stderr == ""
    assert pixels("light.png").tolist() == [[[188, 188, 0]]]
    assert pixels("numbers.png").tolist() in ([[[127, 64, 0]]], [[[128, 64, 0]]])


def test_true_is_one_as_a_number_and_white_in_a_picture(fragma):
    np.save("mask.npy", [[False, True]])
    fragma("convert", "mask.npy", "--type", "f32", "-o", "a.npy")
    assert np.load("a.npy").tolist() == [[0, 1]]
    for kind, white in ("u8", 255), ("u16", 65535):
        assert fragma("convert", "mask.npy", "--type", kind, "-o", "a.png").stderr == ""
        assert pixels("a.png").tolist() == [[0, white]]


def test_losses_into_png_are_named(fragma):
    cases = {
        "bright": (np.float32([[-1, 0.2, 2]]), [[0, 51, 255]], "outside 0-1"),
        "missing": (np.float64([[np.nan, 1]]), [[0, 255]], "NaN"),
        "small": (np.int64([[0, 255]]), [[0, 255]], None),
        "large": (np.int32([[0, 300]]), [[0, 300]], None),
        "negative": (np.int32([[-1, 70000]]), [[0, 65535]], "outside 0-65535"),
    }
    for name, (values, _, _) in cases.items():
        np.save(name, values)
    notices = fragma("convert", *(f"{name}.npy" for name in cases), "-o", "{name}.png").stderr
    for name, (_, wanted, words) in cases.items():
        assert pixels(f"{name}.png").tolist() == wanted
        said = [line for line in notices.splitlines() if f"{name}.png" in line]
        assert [words in line for line in said] == [True] if words else not said, name
    assert Image.open("small.png").mode == "L"


def test_losses_into_jpeg_are_named(fragma):
    Image.new("RGBA", (8, 8), (0, 0, 255, 51)).save("clear.png")
    Image.new("RGBA", (8, 8), (0, 0, 255, 255)).save("opaque.png")
    np.save("deep.npy", np.full((8, 8), 100 * 257, np.uint16))
    notices = fragma("convert", "clear.png", "opaque.png", "deep.npy", "-o", "{name}.jpg").stderr
    assert "clear.jpg: JPEG has no alpha" in notices and "deep.jpg: JPEG cannot hold u16" in notices
    assert "opaque" not in notices
    for name, wanted in {"clear": (204, 204, 255), "opaque": (0, 0, 255), "deep": 100}.items():
        np.testing.assert_allclose(pixels(f"{name}.jpg")[4, 4], wanted, atol=2)


def test_pgm_is_grey_and_ppm_is_colour(fragma):
    Image.new("RGB", (2, 1), (0, 255, 0)).save("green.png")
    assert "turned grey" in fragma("convert", "green.png", "-o", "a.pgm").stderr
    assert pixels("a.pgm").tolist() == [[182, 182]]
    assert fragma("convert", "a.pgm", "-o", "a.ppm").stderr == ""
    assert pixels("a.ppm").tolist() == [[[182] * 3] * 2]


def test_tables_pass_through_pipes(fragma):
    result = fragma("convert", "-", "--decimal", "comma", "--format", "csv", "-o", "-",
                    input=b"\xef\xbb\xbfa;b\r\n1,234;0,1\r\n;-1e300\r\n")
    assert result.stdout == b"1.234,0.1\nnan,-1e+300\n"
    assert "standard input: 1 empty cell" in result.stderr


def test_a_large_npy_passes_through_pipes_in_bands(fragma):
    values = np.asfortranarray(np.arange(1500 * 1501, dtype=">u4").reshape(1500, 1501))
    file = io.BytesIO()
    np.save(file, values)
    result = fragma("convert", "-", "--max-memory", "4M", "-o", "-", input=file.getvalue())
    assert np.array_equal(np.load(io.BytesIO(result.stdout)), values)


def test_a_failed_write_leaves_the_old_file(fragma):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 21, 1 << 21))

    np.save("a.npy", np.zeros((1024, 3000), np.uint8))
    Path("out.pgm").write_text("old")
    message = fragma.fails(2, "convert", "a.npy", "-o", "out.pgm", preexec_fn=limit_files)
    assert "out.pgm: cannot write" in message
    assert Path("out.pgm").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["a.npy", "out.pgm"]
    with open("/dev/full", "wb") as full:
        assert "No space left" in fragma.fails(2, "convert", "a.npy", "--format", "png", "-o", "-",
                                               stdout=full)


@pytest.mark.parametrize("kind", ["u1", "u2"])
def test_levels_equal_their_floats(fragma, kind):
    np.save("a.npy", np.arange(np.iinfo(kind).max + 1, dtype=kind).reshape(-1, 256))
    fragma("convert", "a.npy", "--type", "f32", "-o", "b.npy")
    assert fragma.json("compare", "a.npy", "b.npy")[0]["max_abs"] == 0
