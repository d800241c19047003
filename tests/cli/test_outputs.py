"""Several outputs, placeholders in their names, and the formats of pipes."""
import io
import os
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

THREE = """layout(location = 0) out float o; layout(location = 1) out float p;
layout(location = 2) out float q;
void main() { o = 0.25; p = 0.5; q = 0.75; }"""
RUN = "run", "three.glsl", "--size", "2x2"
PHOTO = np.random.default_rng(1).integers(0, 256, (8, 16), dtype=np.uint8)


@pytest.fixture(autouse=True)
def files(fragma):
    Path("three.glsl").write_text(THREE)
    Path("one.npy").write_bytes(b"old")
    for name in ("photo.png", "photo.jpg"):
        Image.fromarray(PHOTO).save(name)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def outputs(words):
    return [part for word in words.split() for part in ("-o", word)]


@pytest.mark.parametrize("words", [
    "o=one.npy p=/dev/full",
    "o=/dev/full p=one.npy",
    "o=new.png p=one.npy q=full.y4m",
    "o=new.y4m p=one.npy q=full.png",
    "o=new.raw p=full.csv q=one.npy",
])
def test_outputs_are_written_together_or_not_at_all(fragma, words):
    for extension in ("y4m", "png", "csv"):
        os.symlink("/dev/full", f"full.{extension}")
    before = contents()
    assert "No space left" in fragma.fails(2, *RUN, *outputs(words))
    assert contents() == before


def test_several_outputs_replace_their_files_and_leave_nothing_else(fragma):
    before = os.listdir()
    fragma(*RUN, *outputs("o=one.npy p=two.npy q=photo.png"))
    assert sorted(os.listdir()) == sorted([*before, "two.npy"])
    assert (np.load("one.npy")[0, 0], np.load("two.npy")[0, 0]) == (0.25, 0.5)
    assert Image.open("photo.png").getpixel((0, 0)) == 191


def test_a_file_that_cannot_be_moved_into_place_undoes_the_others(fragma):
    before = contents()
    words = outputs("o=old.raw p=new.raw q=blocked.raw")
    before[Path("old.raw")] = b"old"
    Path("old.raw").write_bytes(b"old")
    Path("copy.glsl").write_text("uniform sampler2D a;" + THREE)
    before[Path("copy.glsl")] = Path("copy.glsl").read_bytes()
    with fragma.start("run", "copy.glsl", "-i", "-", "--raw", "1x1:gray", *words) as process:
        process.stdin.write(b"\1")
        process.stdin.flush()
        deadline = time.monotonic() + 120
        while len(list(Path().glob(".fragma-*"))) < 3:
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        os.mkdir("blocked.raw")
        assert b"blocked.raw" in process.communicate(timeout=120)[1]
    assert process.returncode == 2 and contents() == before


def test_reports_are_written_together_or_not_at_all(fragma):
    Path("a.test.glsl").write_text("void test_one() { fg_expect(true); }")
    before = contents()
    assert "No space" in fragma.fails(2, "test", "--junit", "one.npy", "--html", "/dev/full")
    assert "two outputs" in fragma.fails(2, "test", "--junit", "one.npy", "--html", "./one.npy")
    assert contents() == before
    assert "--junit" in fragma("test", "--list", "--junit", "x.xml").stderr


@pytest.mark.parametrize("words", [
    "-o o=one.npy -o p=./one.npy",
    "-o o=one.npy -o p=link.npy",
    "-o o=one.npy -o p=here/one.npy",
    "-o o=new.npy -o p=dangling.npy",
    "-o o=a/b/new.npy -o p=a//c/../b/./new.npy",
    "-o o=- -o p=/dev/stdout",
    "-o one.npy --profile ./one.npy",
    "-o - --profile -",
    "-o o={frame}.npy -o p=000000.npy --frames 1",
])
def test_two_outputs_in_one_file_are_refused(fragma, words):
    for link, target in (("link.npy", "one.npy"), ("here", "."), ("dangling.npy", "new.npy")):
        os.symlink(target, link)
    before = contents()
    assert "two outputs" in fragma.fails(2, *RUN, *words.split())
    assert contents() == before


def test_standard_output_that_is_another_outputs_file_is_refused(fragma):
    with open("one.npy", "ab") as file:
        assert "two outputs" in fragma.fails(2, *RUN, *outputs("o=- p=one.npy"), stdout=file)
    assert Path("one.npy").read_bytes() == b"old"


def test_a_batch_whose_outputs_are_one_file_is_refused(fragma):
    Path("other.png").write_bytes(Path("photo.png").read_bytes())
    os.symlink("photo.npy", "other.npy")
    assert "both be written" in fragma.fails(2, "convert", "photo.png", "other.png",
                                             "-o", "{name}.npy")


@pytest.mark.parametrize("line, placeholder", [
    ("resize photo.png --scale 1 -o {nmae}.png", "{nmae}"),
    ("convert photo.png -o {width}.png", "{width}"),
    ("convert photo.png -o {frame}.png", "{frame}"),
    ("convert photo.png -o {}.png", "{}"),
    ("convert photo.png -o {frame:04d}.png", "{frame:04d}"),
    ("convert photo.png -o out%04d.png", "%04d"),
    ("run -e a -i photo.png -o {name}.png", "{name}"),
    ("compare photo.png photo.png --diff {name}.png", "{name}"),
    ("histogram photo.png --plot {size}.png", "{size}"),
    ("dot photo.png photo.png --profile {name}.json", "{name}"),
])
def test_a_placeholder_that_is_not_filled_in_gets_a_notice(fragma, line, placeholder):
    assert f"{placeholder} stays in the output's name" in fragma(*line.split()).stderr
    assert Path(line.split()[-1]).exists()


def test_braces_that_are_no_placeholder_pass_in_silence(fragma):
    os.rename("photo.png", "{draft}.png")
    assert fragma("convert", "{draft}.png", "-o", "{12-ab}/50%20d-{name}.npy").stderr == ""
    assert Path("{12-ab}/50%20d-{draft}.npy").exists()


def test_a_pipe_that_is_lossy_by_itself_says_so(fragma):
    mask = "run", "-e", "a > 0.5", "-i", "photo.jpg", "-o", "-"
    for words in (mask, ("window", "photo.jpg", "--op", "max", "--size", "3x3", "-o", "-")):
        result = fragma(*words)
        assert result.stdout.startswith(b"\xff\xd8") and "lossy" in result.stderr
    for choice in (["--format", "jpg"], ["--quality", "95"], ["--format", "png"]):
        assert "lossy" not in fragma(*mask, *choice).stderr


@pytest.mark.parametrize("source, statistic, magic", [
    ("photo.jpg", "max", b"\x93NUMPY"),
    ("photo.png", "mean", b"\x93NUMPY"),
    ("photo.png", "sum", b"\x93NUMPY"),
    ("photo.png", "max", b"\x89PNG"),
])
def test_statistics_reach_a_pipe_unharmed(fragma, source, statistic, magic):
    result = fragma("reduce", source, "--op", statistic, "--axis", "y", "-o", "-")
    assert result.stdout.startswith(magic) and result.stderr == ""
    got = (Image.open if b"PNG" in magic else np.load)(io.BytesIO(result.stdout))
    wanted = getattr(np.asarray(Image.open(source)), statistic)(axis=0)
    assert np.ravel(got).tolist() == wanted.tolist()


def test_statistics_in_a_jpeg_get_a_notice(fragma):
    assert "lossy" in fragma("reduce", "photo.jpg", "--op", "max", "-o", "out/").stderr


def test_sums_go_down_a_pipe_as_numbers(fragma):
    result = fragma("scan", "photo.png", "--axis", "x", "-o", "-")
    assert np.load(io.BytesIO(result.stdout)).tolist() == PHOTO.cumsum(axis=1).tolist()
    assert fragma("scan", "-", "--axis", "x", "-o", "-", input=b"1,2\n3,4\n").stdout.split() == [
        b"1,3", b"3,7"]


def test_sums_of_frames_are_not_clipped_without_a_word(fragma):
    words = "scan", "-", "--raw", "2x1:gray", "--axis", "x", "-o"
    frames = bytes([200, 200, 1, 255])
    pipe = io.BytesIO(fragma(*words, "-", input=frames).stdout)
    assert [np.load(pipe).ravel().tolist() for _ in range(2)] == [[200, 400], [1, 256]]
    assert "clipped" in fragma(*words, "out.raw", input=frames).stderr
    result = fragma(*words, "-", "--raw", "2x1:grayf32le", "-q", input=np.float32([1, 2]).tobytes())
    assert np.frombuffer(result.stdout, np.float32).tolist() == [1, 3]


@pytest.mark.parametrize("option, output", [("--quality", "x.png"), ("--compression", "x.jpg")])
def test_an_option_of_another_format_gets_a_notice(fragma, option, output):
    words = "convert", "photo.png", option, "5", "-o"
    assert f"{option} has no effect" in fragma(*words, output).stderr
    Path("other.jpg").write_bytes(Path("photo.jpg").read_bytes())
    assert fragma(*words, "out/", "other.jpg").stderr == ""
