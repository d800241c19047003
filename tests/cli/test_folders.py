"""Batches over folders: the mirrored tree, what is passed over, --update and the count."""
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pictures import RGB, exif, saved


@pytest.fixture
def photos(fragma):
    Path("photos/2020/may").mkdir(parents=True)
    Path("photos/a.jpg").write_bytes(saved(RGB, "JPEG", exif=exif(6)))
    Path("photos/2020/a.png").write_bytes(saved(RGB, "PNG"))
    Path("photos/2020/may/x={width}").write_bytes(saved(RGB, "TIFF"))


def tree(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*")
                  if path.is_file())


def count_of(result):
    return result.stderr.splitlines()[-1].split(": ")[-1]


def age(*paths):
    for path in paths:
        os.utime(path, (1e9, 1e9))


def test_the_whole_pipeline_mirrors_a_tree(fragma, photos):
    Path("photos/notes.txt").write_text("1,2\n")
    Path("photos/._a.jpg").write_bytes(bytes(9))
    Path("photos/cut.jpg").write_bytes(saved(RGB, "JPEG")[:700])
    os.mkfifo("photos/pipe.png")
    for link, target in [("2020/again", ".."), ("up", ".."), ("self.png", "self.png")]:
        os.symlink(target, f"photos/{link}")
    result = fragma("resize", "-r", "photos", "--size", "10x,30x,60x", "--no-enlarge", "--sharpen",
                    "0.5", "--to-profile", "srgb", "-o", "site/s-{name}-{width}.webp", status=2)
    assert tree("site") == sorted(
        [f"2020/{name}-{width}.webp" for name in ("s-a", "may/s-x={width}")
         for width in (10, 30, 35)] + ["s-a-10.webp", "s-a-21.webp"])
    assert Image.open("site/s-a-10.webp").size == (10, 17)
    assert "cut.jpg: the JPEG file is truncated" in result.stderr
    for name in "notes.txt", "._a.jpg", "pipe.png", "again", "up", "self.png":
        assert f"{name} is passed over" in result.stderr
    assert count_of(result) == "3 done, 1 failed, 6 passed over"


def test_results_inside_the_folder_are_not_taken_again(fragma, photos):
    for _ in range(2):
        fragma("convert", "-r", "photos", "-o", "photos/small")
    assert tree("photos/small") == ["2020/a.png", "2020/may/x={width}.png", "a.jpg"]
    assert "give -r" in fragma.fails(2, "convert", "photos", "-o", "out")


@pytest.mark.parametrize("output", ["out", "out/{name}-{height}.png"])
def test_update_skips_what_is_up_to_date(fragma, photos, output):
    Path("mark.png").write_bytes(saved(RGB[:2, :2], "PNG"))
    age("mark.png", *Path("photos").rglob("*"))
    words = *"resize -r photos --size 9x --overlay mark.png --update -o".split(), output
    assert count_of(fragma(*words)) == "3 done, 0 failed, 0 up to date"
    age(*Path("out").rglob("*"))
    assert count_of(fragma(*words)) == "0 done, 0 failed, 3 up to date"
    os.utime("photos/a.jpg", (1.5e9, 1.5e9))
    assert count_of(fragma(*words)) == "1 done, 0 failed, 2 up to date"
    assert [Path("out", name).stat().st_mtime > 1e9 for name in tree("out")] == [False, False, True]
    os.utime("mark.png", (1.5e9, 1.5e9))
    assert count_of(fragma(*words)) == "2 done, 0 failed, 1 up to date"


def test_a_name_with_a_size_replaces_no_other_file_of_the_batch(fragma):
    content = saved(RGB, "PNG")
    for name in "a.png", "a-9.png":
        Path(name).write_bytes(content)
    message = fragma.fails(2, *"resize a.png a-9.png --size 9x -o {name}-{width}.png".split())
    assert "would replace the input a-9.png" in message and "1 done, 1 failed" in message
    assert Path("a-9.png").read_bytes() == content
    Path("a1.png").write_bytes(content)
    assert "would both be written to out/a19.png" in fragma.fails(
        2, "resize", "a.png", "a1.png", "--size", "9x,19x", "-o", "out/{name}{width}.png")
    assert tree("out") == ["a19.png", "a9.png"]


def test_run_takes_folders(fragma, photos):
    fragma("convert", "-r", "photos", "-o", "one/{name}.png")
    fragma("run", "-r", "-e", "1.0 - a", "-i", "one", "-o", "two")
    Path("one/cut.png").write_bytes(saved(RGB, "PNG")[:99])
    Path("sum.glsl").write_text(
        "uniform sampler2D a, b; out vec3 o;\n"
        "void main() { o = (fg_at(a, fg_pos()) + fg_at(b, fg_pos())).rgb / 5.0; }")
    words = "run sum.glsl -r -i a=one -i b=two/ --update -o out/{name}.png".split()
    assert count_of(fragma(*words, status=2)) == "3 done, 1 failed, 0 up to date"
    assert tree("out") == tree("two") and len(tree("out")) == 3
    for name in tree("out"):
        assert (np.asarray(Image.open(f"out/{name}")) == 51).all()
    assert count_of(fragma(*words, status=2)) == "0 done, 1 failed, 3 up to date"
    os.utime("sum.glsl", (4e9, 4e9))
    assert count_of(fragma(*words, status=2)) == "3 done, 1 failed, 0 up to date"
    assert "give -r" in fragma.fails(2, "run", "-e", "a", "-i", "one", "-o", "a.png")


@pytest.mark.parametrize("words, message", [
    ("run -e a*m -r -i a=p -i m=16 -o 16", "would replace the input 16/a.png"),
    ("run -e a*m -r -i a=p -i m=16/a.png -o 16", "would replace the input 16/a.png"),
    ("eval a*m p/a.png p/b.png -i m=16/a.png -o 16", "would replace the input 16/a.png"),
    ("resize p/a.png p/b.png --overlay 16/a.png -o 16", "would replace the input 16/a.png"),
    ("resize 16/a.png --size 16x -o {width}/", "replaced by its own result"),
    ("resize -r 16 --size 8x -o 16/{name}-{width}.png", "a folder of its own"),
    ("resize p/a.png --size 8x4,8x6 -o 16/{width}.png", "both {width} and {height}")])
def test_no_result_replaces_a_file_that_it_is_made_from(fragma, words, message):
    for folder in "p", "16":
        os.mkdir(folder)
        for name in "ab":
            Path(f"{folder}/{name}.png").write_bytes(saved(RGB, "PNG"))
    assert message in fragma.fails(2, *words.split())
    assert Path("16/a.png").read_bytes() == saved(RGB, "PNG") and tree("16") == ["a.png", "b.png"]
