"""The program of the unpacked zip, under tests/with-wine. FRAGMA_ZIP is the zip, and FRAGMA the
program for Linux."""
import json
import os
import pty
import select
import shutil
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PHOTO = Path(__file__).resolve().parents[2] / "assets/sample.jpg"
TDR_KEY = r"HKLM\System\CurrentControlSet\Control\GraphicsDrivers"
# Every byte, so also those that text mode would change or stop at.
FRAME = b"FRAME\n" + bytes(range(256)) * 24
HEADER = b"YUV4MPEG2 W64 H64 F25:1 Ip A1:1 C420jpeg\n"
COPY = "resize", "--scale", "1", "--filter", "nearest"


@pytest.fixture(scope="session")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("Prögram Files")
    with zipfile.ZipFile(os.environ["FRAGMA_ZIP"]) as archive:
        archive.extractall(folder)
    return ["env", "-u", "WINEPATH", "wine", str(folder / "bin/fragma.exe")]


@pytest.fixture
def fragma(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, input=b""):
        result = subprocess.run([*command, *words], input=input, capture_output=True, timeout=300)
        assert result.returncode == status, result.stderr
        return result.stderr.decode() if status > 1 else result.stdout
    return run


def pixels(path):
    return np.asarray(Image.open(path)).astype(int)


def test_a_photo_resizes_as_on_linux(fragma):
    shutil.copy(PHOTO, "Größe 写真 🙂.jpg")
    words = "resize", "Größe 写真 🙂.jpg", "--size", "300x", "-o"
    fragma(*words, r"малый\ü.png")
    subprocess.run([os.environ["FRAGMA"], *words, "linux.png"], check=True)
    assert np.abs(pixels("малый/ü.png") - pixels("linux.png")).max() <= 1
    assert "写真.png" in fragma("resize", "写真.png", "--scale", "2", "-o", "a.png", status=2)


def test_a_y4m_pipe_comes_through_whole(fragma):
    output = fragma(*COPY, "-", "-o", "-", input=HEADER + FRAME * 40)
    assert output.startswith(b"YUV4MPEG2 W64 H64 F25:1")
    assert output.partition(b"\n")[2] == FRAME * 40


@pytest.mark.parametrize("extension", ["png", "tif", "webp", "jpg"])
def test_each_codec_reads_writes_and_reports_damage(fragma, extension):
    ramp = Image.fromarray(np.dstack([np.add.outer(np.arange(40), np.arange(48)) + 30 * channel
                                      for channel in range(3)]).astype(np.uint8))
    exif = Image.Exif()
    exif[0x0112] = 6 if extension == "jpg" else 1
    ramp.save(f"a.{extension}", lossless=True, exif=exif)
    wanted = np.rot90(pixels("a.jpg"), -1) if extension == "jpg" else pixels(f"a.{extension}")
    lossless = [] if extension == "jpg" else ["--lossless"]
    fragma("convert", f"a.{extension}", *lossless, "-o", f"a.{extension}")
    assert np.abs(pixels(f"a.{extension}") - wanted).max() <= (4 if extension == "jpg" else 0)
    Path(f"cut.{extension}").write_bytes(Path(f"a.{extension}").read_bytes()[:30])
    assert f"cut.{extension}" in fragma("convert", f"cut.{extension}", "-o", "b.png", status=2)
    assert len(os.listdir()) == 2


def test_wildcards(fragma):
    for path in ("in/b [1].NPY", "in/ä.npy", "in/c.npy2", "in/.d.npy", "inner/e.npy"):
        Path(path).parent.mkdir(exist_ok=True)
        with open(path, "wb") as file:
            np.save(file, np.float32([1, 2]))
    fragma("convert", r"i?\*.npy", "-o", "out/{name}.csv")
    assert sorted(os.listdir("out")) == ["b [1].csv", "ä.csv"]
    assert Path("out/ä.csv").read_bytes().split() == [b"1,2"]
    assert "*.gif" in fragma("convert", "*.gif", "-o", "a.png", status=2)
    assert "both be written" in fragma("convert", "in/ä.npy", "IN/Ä.npy", "-o", "x/", status=2)


def test_eval_is_no_pattern(fragma):
    Path("a").mkdir()
    Path("aaa").touch()
    Path("t.csv").write_text("1.5,2\r\n3,4\r\n")
    assert json.loads(fragma("eval", "a*a", "-i", "a=t.csv", "--json")) == {
        "result": [[2.25, 4], [9, 16]]}


def test_shader_and_golden_tests(fragma):
    Path("shäders").mkdir()
    Path("shäders/twice.glsl").write_text("float twice(float x) { return 2.0 * x; }\n")
    Path("shäders/a.test.glsl").write_text(
        '#include "twice.glsl"\nvoid test_twice() { fg_expect(twice(2.0), 4.0); }\n')
    Path("shäders/ramp.glsl").write_text("out float x; void main() { x = gl_FragCoord.x; }\n")
    Path("shäders/b.test.run").write_text("run ramp.glsl --size 3x1 -o ramp.npy\n")
    np.save("shäders/ramp.npy", np.float32([[0.5, 1.5, 2.5]]))
    assert b"2 passed" in fragma("test", ".\\shäders\\")
    np.save("shäders/ramp.npy", np.float32([[0.5, 1.5, 9]]))
    assert b"1 failed" in fragma("test", r"shäders\*.run", status=1)


def test_devices_reports_the_registry(fragma):
    def watchdog(*words):
        subprocess.run(["wine", "reg", *words, "/f"], check=True, capture_output=True)
        device = json.loads(fragma("devices", "--json"))
        return device["watchdog_ms"], device["watchdog_source"]

    assert watchdog("add", TDR_KEY, "/v", "TdrDelay", "/t", "REG_DWORD", "/d", "7") == (
        7000, rf"system: {TDR_KEY}\TdrDelay")
    assert watchdog("add", TDR_KEY, "/v", "TdrLevel", "/t", "REG_DWORD", "/d", "0")[0] is None
    assert watchdog("delete", TDR_KEY) == (2000, "default: windows")


def test_the_driver_passes_its_check(fragma):
    report = fragma("devices", "--check", "--filter", "resize").decode()
    assert "in Wine" in report and "resize/compute" in report and " 0 failed" in report


def test_what_is_left_out_says_so(fragma):
    np.save("a.npy", np.zeros((2, 2), np.float32))
    assert "OpenEXR" in fragma("convert", "a.npy", "-o", "a.exr", status=2)
    assert "GLFW" in fragma("view", "a.npy", status=2)


def is_asleep(process):
    return all(path.read_text().rpartition(")")[2].split()[0] == "S"
               for path in Path(f"/proc/{process.pid}/task").glob("*/stat"))


def test_ctrl_c_leaves_no_file(command, tmp_path):
    """Wine can hang where SIGINT finds a thread inside the driver, so it comes between frames."""
    with subprocess.Popen([*command, *COPY, "-", "-o", "out.y4m"], cwd=tmp_path,
                          stdin=subprocess.PIPE) as process:
        try:
            process.stdin.write(HEADER + FRAME * 4)
            process.stdin.flush()
            deadline, naps = time.monotonic() + 120, 0
            while naps < 5:
                assert time.monotonic() < deadline and process.poll() is None
                time.sleep(0.05)
                has_written = any(path.stat().st_size for path in tmp_path.iterdir())
                naps = naps + 1 if has_written and is_asleep(process) else 0
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
    assert not os.listdir(tmp_path)


def test_a_console_shows_progress(command, tmp_path):
    screen, terminal = pty.openpty()
    shown, deadline = b"", time.monotonic() + 120
    with subprocess.Popen([*command, *COPY, "-", "-o", "out.y4m"], cwd=tmp_path, stderr=terminal,
                          stdin=subprocess.PIPE, env={**os.environ, "TERM": "xterm"}) as process:
        process.stdin.write(HEADER)
        while b"second" not in shown:
            assert time.monotonic() < deadline, shown
            process.stdin.write(FRAME)
            process.stdin.flush()
            if select.select([screen], [], [], 0.05)[0]:
                shown += os.read(screen, 4096)
        process.stdin.close()
        assert process.wait(120) == 0
