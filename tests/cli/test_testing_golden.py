"""fragma test: golden tests, and what their failures leave."""
import base64
import io
import os
import re
import signal
import time
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from test_testing import outcomes, write

GAIN = """uniform sampler2D a; uniform float gain = 1.0; out vec3 color;
void main() { color = fg_at(a, fg_pos()).rgb * (fg_pos() == ivec2(3, 1) ? gain : 1.0); }"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.pictures, self.text = set(), [], ""
        source = Path(path).read_text("utf-8")
        assert not re.search(r'(src|href)="(?!data:)|url\(|@import', source)
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            data = base64.b64decode(dict(attributes)["src"].split(",")[1], validate=True)
            self.pictures.append(picture(io.BytesIO(data)))

    def handle_data(self, data):
        self.text += data


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image)


@pytest.fixture
def scratch(fragma, tmp_path_factory, monkeypatch):
    """The program's temporary files go here, and must go again."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.iterdir())


def test_from_missing_to_failing_to_fixed(fragma, scratch):
    photo = np.random.default_rng(1).integers(0, 100, (4, 6, 3), np.uint8)
    photo[1, 3] = 10, 20, 40
    write("s/gain.glsl", GAIN)
    Image.fromarray(photo).save("s/in.png")

    def check(options, *words, status=0):
        write("s/gain.test.run", f"# Brightens one pixel.\nrun gain.glsl -i in.png \\\n"
                                 f"    -o want/out.png {options}\n")
        [line] = fragma.json("test", *words, status=status)
        assert (line["name"], line["line"]) == ("want/out.png", 2)
        return line

    assert "s/want/out.png is missing; --update" in check("", status=1)["message"]
    assert not Path("s/want").exists()
    assert check("", "--update")["updated"]
    np.testing.assert_array_equal(picture("s/want/out.png"), photo)
    assert not list(Path("fragma-results").iterdir())
    Image.fromarray(photo).save("s/want/out.png")
    kept = Path("s/want/out.png").read_bytes()
    assert not check("-u gain=1.5 --tolerance 20", "--update")["updated"]
    check("-u gain=1.5 --max-differing 1")

    message = check("-u gain=1.5 --tolerance 19", "--junit", "junit.xml", status=1)["message"]
    assert message.startswith(
        "s/gain.test.run:2: s/want/out.png: 1 of 24 pixels differ by more than 19\n"
        "    at [3, 1] got 15 30 60, wanted 10 20 40\n    largest difference 20, ")
    assert Path("s/want/out.png").read_bytes() == kept
    paths = [f"fragma-results/s_gain-want_out.{kind}.png" for kind in ("actual", "diff")]
    actual, heat = map(picture, paths)
    assert np.argwhere(actual != photo).tolist() == [[1, 3, 0], [1, 3, 1], [1, 3, 2]]
    assert np.argwhere(heat[..., 0] != heat[..., 2]).tolist() == [[1, 3]]
    np.testing.assert_array_equal(Page("fragma-results/report.html").pictures,
                                  [photo, actual, heat])
    attached = ElementTree.parse("junit.xml").find(".//system-out").text
    assert all(f"[[ATTACHMENT|{path}]]" in attached and path in message for path in paths)

    assert check("-u gain=1.5", "--update")["updated"]
    np.testing.assert_array_equal(picture("s/want/out.png"), actual)
    check("-u gain=1.5")


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_numbers_steps_and_nan(fragma, scratch, api):
    np.save("a.npy", np.array([[4, -1, 16, 0]], np.float32))
    np.save("eight.npy", np.array([[32, -8, 128, 0]], np.float64))
    np.save("roots.npy", np.array([[2, np.nan, 4, 0]], np.float32))
    write("lib/k.glsl", "const float k = K;")
    write("steps.glsl", "#include <k.glsl>\nuniform sampler2D a; out float o;"
                        "void main() { o = fg_at(a, fg_pos()).x * k; }")
    write("t/a.test.run", """
        fragma run ../steps.glsl -i ../a.npy --feedback a --steps 3 -o o=../eight.npy
        run ../steps.glsl -i ../a.npy -D K=8.0 -o ../eight.npy --name own-macro
        run -e 'sqrt(a)' -i ../a.npy -o ../roots.npy --tolerance 1e30""")
    got = outcomes(fragma.json("test", "-Ilib", "-DK=2.0", "--api", api, status=1))
    message = got.pop("t/a.test.run: ../roots.npy")
    assert got == {"t/a.test.run: ../eight.npy": "", "t/a.test.run: own-macro": ""}
    assert "t/a.test.run:4: result is NaN at [1, 0]" in message and "got nan" in message
    expected, actual, _ = Page("fragma-results/report.html").pictures
    assert expected.tolist() == actual.tolist() == [[[128] * 3, [255, 0, 255], [255] * 3, [0] * 3]]


def test_update_destroys_nothing_that_tests_rely_on(fragma, scratch):
    np.save("a.npy", np.array([[4, -1]], np.float32))
    before = Path("a.npy").read_bytes()
    write("broken.npy", "not an array")
    write("a.test.run", """run -e 'a + 1.0' -i a.npy -o ./a.npy
        run -e a -i a.npy -o b.npy
        run -e 'a + 1.0' -i a.npy -o b.npy --name again
        run -e 'sqrt(a) * 0.25' -i a.npy -o nan.png
        run -e 'a + 1.0' -i a.npy -o broken.npy""")
    own, first, again, nan, broken = fragma.json("test", "--update", status=1)
    assert "this test's input" in own["message"] and Path("a.npy").read_bytes() == before
    assert "an earlier test" in again["message"] and np.load("b.npy").tolist() == [[4, -1]]
    assert "NaN at [1, 0]" in nan["message"] and not Path("nan.png").exists()
    assert first["updated"] and broken["updated"] and np.load("broken.npy").tolist() == [[5, 0]]


def test_a_run_cut_short_writes_nothing(fragma, scratch):
    write("count.glsl", "uniform int n; out int o; void main() { while (o < n) o++; }")
    write("a.test.run", "run count.glsl -u n=100000 --size 1x1 -o count.npy")
    done = fragma.run("test", "--update")
    if Path("count.npy").exists():  # Newer drivers have no cap.
        assert np.load("count.npy").item() == 100000
    else:
        assert done.returncode == 1 and re.search(rb"a\.test\.run:1: .*loop", done.stdout)


def test_frames_and_shapes(fragma, scratch):
    def check(step, frames, size, *words, status=0):
        options = f"-e 'float(fg_step() * {step}) / 255.0' --size {size} --frames {frames}"
        write("a.test.run", f"run {options} -o clip.y4m\nrun {options} -o {{frame}}.png")
        return [line["message"] for line in fragma.json("test", *words, status=status)]

    check(1, 3, "4x2", "--update")
    assert picture("000002.png").tolist() == [[2] * 4] * 2
    clip, stills = check(2, 3, "4x2", status=1)
    assert "clip.y4m, frame 1: 8 of 8 pixels" in clip
    assert re.findall(r"(\d+)\.png: 8 of 8", stills) == ["000001", "000002"]
    clip, stills = check(1, 4, "4x2", status=1)
    assert "more than the 3 frames wanted" in clip and "000003.png is missing" in stills
    assert "got 2 frames, wanted more" in check(1, 2, "4x2", status=1)[0]
    assert "got 2x4 with 1 channel, wanted 4x2 with 1 channel" in check(1, 1, "2x4", status=1)[1]


def test_options_for_files_hold_for_their_own_line(fragma):
    write("in.raw", "abcd")
    write("in.csv", "x\n1,5\n")
    write("a.test.run", """
        run -e a -i in.raw --raw 2x2:gray -o raw.png
        run -e a -i in.csv --decimal comma -o table.npy
        run -e a -i raw.png --quality 5 -o coarse.jpg
        run -e a -i raw.png -o fine.jpg""")
    fragma("test", "--update")
    fragma("test")
    assert picture("raw.png").tobytes() == b"abcd" and np.load("table.npy") == 1.5
    assert Path("coarse.jpg").read_bytes() != Path("fine.jpg").read_bytes()


def test_words_are_split_as_in_a_shell(fragma):
    write("a.test.run", "\ufeff# One\r\n\r\n"
          "run x -o a.png --name 'a $b \\'\"c \\\"d\\\" \\e\"f\\ g#h # Two\r\n"
          "\trun\u00a0x\\ \r\n -o b\\\r\n.png\r\n"
          "run x -o c.png --name=''é")
    assert [line["name"] for line in fragma.json("test", "--list")] == [
        'a $b \\c "d" \\ef g#h', "b.png", "é"]


def test_a_bad_line_fails_alone(fragma, scratch):
    lines = {
        "run x.glsl -o $OUT.png": "'$' is not expanded",
        "run -e a * 2 -o a.png": "'*' is not expanded",
        "run x.glsl -o want\\a.png": "write paths with /",
        "run -e 'a -o a.png": "a ' is not closed",
        "-o a.png": "a test starts with 'run', not '-o'",
        "fragma": "a test starts with 'run'",
        "run x.glsl": "-o (--output) is missing",
        "run x.glsl -o a.png --tolerence 1": "did you mean '--tolerance'?",
        "run x.glsl -o a.png --api gles": "--api holds for all tests",
        "run x.glsl -o a.png --help": "--help holds for all tests",
        "run x.glsl -o a.png --format npy": "extension tells its format",
        "run x.glsl -o a.pgn": "'png'",
        "run x.glsl -o a.raw": "raw frames cannot be read back",
        "run x.glsl -o -": "not standard streams",
        "run x.glsl -i - -o a.png": "not standard streams",
        "run none.glsl --size 1x1 -o a.png": "none.glsl: No such file",
        "run none.glsl --size 1x1 -o a.png -u k=1": "already a test named 'a.png'",
        "run x.glsl --size 1x1 -o b.png": "\nx.glsl:2: ",
        "run -e 1.0 -o c.png": "--size",
        "run -e a -i none.png -o d.png": "none.png: cannot read"}
    write("x.glsl", "out float o;\nvoid main() { o = missing; }")
    write("a.test.run", "\n".join(lines))
    write("b.test.run", "# Nothing yet.")
    write("c.test.run", "run x.glsl -o a.png".encode("utf-16"))
    *results, empty, wide = fragma.json("test", "--update", status=1)
    assert len(results) == len(lines)
    for number, (result, cause) in enumerate(zip(results, lines.values()), 1):
        assert result["message"].startswith(f"a.test.run:{number}:") and cause in result["message"]
    assert "no tests" in empty["message"] and "UTF-16" in wide["message"]
    assert not list(Path().glob("*.png"))


def test_names_stay_text(fragma, scratch):
    name = "<script>&amp;\"]]>\t\x01\uffff"
    write(os.fsdecode(b"<b>\xff.test.run"),
          f"run -e 1.0 --size 1x1 -o '<i>&.npy' --name '{name}'")
    write("fragma-results/report.html", "Someone's own")
    fragma("test", "--junit", "junit.xml", "--html", "page.html", status=1)
    shown = name[:-2] + "\ufffd\ufffd"
    case = ElementTree.parse("junit.xml").find(".//testcase")
    assert (case.get("name"), case.get("file")) == (shown, "<b>\ufffd.test.run")
    assert "<i>&.npy is missing" in case[0].text
    page = Page("page.html")
    assert shown in page.text and "<i>&.npy" in page.text and not page.tags & {"script", "b", "i"}
    fragma("test", "--update")
    assert Path("fragma-results/report.html").read_text() == "Someone's own"


def test_an_interrupted_run_leaves_nothing(fragma, scratch):
    write("a.test.run", "run -e 1.0 --size 8x8 --frames 1000000 -o {frame}.npy")
    with fragma.start("test", "--update", "--junit", "junit.xml") as process:
        while process.poll() is None and not list(scratch.glob("*/*000002.npy")):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert os.listdir() == ["a.test.run"]
