"""Y4M and raw streams through the program."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

# Y4M's colour space: bits, pixels that share chroma, and whether it lies on the first of them.
SPACES = {"420jpeg": (8, (2, 2), (False, False)), "420mpeg2": (8, (2, 2), (True, False)),
          "420paldv": (8, (2, 2), (True, True)), "420p10": (10, (2, 2), (True, False)),
          "422p16": (16, (2, 1), (True, False)), "444": (8, (1, 1), (False, False)),
          "mono": (8, None, None)}


def ffmpeg(*words, **options):
    return subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *words], check=True,
                          stdout=subprocess.PIPE, **options).stdout


def lanczos_matrix(given, wanted, shared, on_first):
    """Weights from the samples of one side to another's, by where each lies in the picture."""
    def places(size):
        return (np.arange(-(-size // shared)) * shared + (0.5 if on_first else shared / 2)) / size
    distance = (places(wanted)[:, None] - places(given)) * min(given, wanted) / shared
    weights = np.sinc(distance) * np.sinc(distance / 3) * (abs(distance) < 3)
    return weights / weights.sum(1, keepdims=True)


def plane_matrices(space, given, wanted):
    _, shared, on_first = SPACES[space]
    sampling = [((1, 1), (False, False))] + [(shared, on_first)] * (2 if shared else 0)
    return [[lanczos_matrix(*side) for side in zip(given, wanted, *plane)] for plane in sampling]


def y4m(tags, frames):
    return f"YUV4MPEG2 {tags}\n".encode() + b"".join(b"FRAME\n" + frame for frame in frames)


def test_every_kind_of_y4m_at_odd_sizes(fragma):
    given, wanted, random, results = (37, 23), (25, 31), np.random.default_rng(1), {}
    for space, (bits, _, _) in SPACES.items():
        frames, results[space] = [], []
        for _ in range(3):
            matrices = plane_matrices(space, given, wanted)
            planes = [random.integers(0, 1 << bits, (down.shape[1], across.shape[1]))
                      for across, down in matrices]
            frames.append(b"".join(plane.astype("u1" if bits == 8 else "<u2").tobytes()
                                   for plane in planes))
            results[space].append(np.concatenate([
                (down @ plane @ across.T).ravel()
                for plane, (across, down) in zip(planes, matrices)]).clip(0, (1 << bits) - 1))
        Path(f"{space}.y4m").write_bytes(
            y4m(f"W37 H23 F24000:1001 Ip A1:1 C{space} XCOLORRANGE=FULL", frames))
    assert not fragma("resize", *Path().iterdir(), "--size", "25x31", "-o", "out").stderr
    for space, (bits, _, _) in SPACES.items():
        header, body = Path(f"out/{space}.y4m").read_bytes().split(b"\n", 1)
        assert header.decode() == (
            f"YUV4MPEG2 W25 H31 F24000:1001 Ip A{37 * 31}:{25 * 23} C{space} XCOLORRANGE=FULL")
        frames = np.frombuffer(body, "u1").reshape(3, -1)[:, len("FRAME\n"):].copy()
        assert abs(frames.view("u1" if bits == 8 else "<u2") - results[space]).max() <= 1, space


@pytest.mark.parametrize("wanted", [(3, 3), (4, 2)])
def test_chroma_keeps_its_place_in_a_steep_shrink(fragma, wanted):
    random, results = np.random.default_rng(2), {}
    for space in "420jpeg", "420paldv":
        matrices = plane_matrices(space, (400, 300), wanted)
        planes = [(random.random((down.shape[1], 1)) * 50 + np.linspace(0, 200, across.shape[1]))
                  .astype("u1") for across, down in matrices]
        results[space] = np.concatenate([(down @ plane @ across.T).ravel()
                                         for plane, (across, down) in zip(planes, matrices)])
        Path(f"{space}.y4m").write_bytes(y4m(f"W400 H300 C{space}", [b"".join(planes)]))
    fragma("resize", *Path().iterdir(), "--size", "{}x{}".format(*wanted), "-o", "out")
    for space, result in results.items():
        got = np.frombuffer(Path(f"out/{space}.y4m").read_bytes()[-result.size:], "u1")
        assert abs(got - result).max() <= 1, space


def test_a_frame_shrinks_to_its_mean_colour(fragma):
    ramp = np.arange(40, dtype="u1").repeat(40) * 2
    frame = bytes([9]) * 6400 + ramp.tobytes() + ramp.reshape(40, 40).T.tobytes()
    result = fragma("resize", "-", "--size", "1x1", "-o", "-", input=y4m("W80 H80", [frame]))
    assert list(result.stdout[-3:]) == [9, 39, 39]


def test_two_3x3_frames_have_17_bytes_each(fragma):
    frames = [bytes(range(17)), bytes(range(100, 117))]
    result = fragma("resize", "-", "--scale", "1", "-o", "-", input=y4m("W3 H3", frames))
    assert result.stdout == y4m("W3 H3 F25:1 A0:0 C420jpeg", frames)


def test_ffmpeg_through_fragma_and_back_matches_zscale(fragma):
    source = "-f", "lavfi", "-i", "testsrc2=size=320x180:duration=0.2"
    sited = "-pix_fmt", "yuv420p", "-chroma_sample_location", "left"
    with subprocess.Popen(["ffmpeg", "-v", "error", "-nostdin", *source, *sited, "-f",
                           "yuv4mpegpipe", "-"], stdout=subprocess.PIPE) as before:
        with fragma.start("resize", "-", "--size", "234x132", "-o", "-",
                          stdin=before.stdout) as process:
            ours = ffmpeg("-i", "-", "-f", "rawvideo", "-", stdin=process.stdout)
    assert (before.returncode, process.returncode) == (0, 0)
    theirs = ffmpeg(*source, "-vf", "format=yuv420p,zscale=234:132:filter=lanczos:cin=left:c=left",
                    "-f", "rawvideo", "-")
    assert len(ours) == len(theirs) == 5 * 234 * 132 * 3 // 2
    difference = np.frombuffer(ours, "u1").astype(float) - np.frombuffer(theirs, "u1")
    assert np.sqrt(np.mean(difference ** 2)) < 0.5


@pytest.mark.parametrize("layout, kind, given, wanted", [
    ("bgra", "u1", [0, 0, 255, 255, 0, 255, 0, 0], [0, 0, 255, 128]),
    ("bgr0", "u1", [0, 0, 200, 0, 0, 100, 0, 0], [0, 50, 100, 0]),
    ("rgb24", "u1", [0, 10, 20, 100, 110, 120], [50, 60, 70]),
    ("nv12", "u1", [0, 100, 7, 200], [50, 7, 200]),
    ("gbrapf32le", "<f4", [0, 1, 0, 0, 4, 0, 1, 0], [0, 0, 4, 0.5]),
])
def test_raw_layouts(fragma, layout, kind, given, wanted):
    result = fragma("resize", "-", "--raw", f"2x1:{layout}", "--size", "1x1", "--filter", "box",
                    "-o", "-", input=np.array(given * 3, kind).tobytes())
    assert np.frombuffer(result.stdout, kind).tolist() == wanted * 3


def test_frames_become_pictures_in_their_right_colours(fragma):
    colours = [(200, 40, 90), (10, 220, 130)]
    frames = b"".join(bytes(colour) * 16 for colour in colours)
    Path("in.y4m").write_bytes(ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "4x4", "-i", "-",
                                      "-pix_fmt", "yuv420p10", "-strict", "-1", "-f",
                                      "yuv4mpegpipe", "-", input=frames))
    fragma("resize", "in.y4m", "--scale", "1", "-o", "{name}-{frame}.png")
    for index, colour in enumerate(colours):
        assert abs(np.asarray(Image.open(f"in-00000{index}.png"), int) - colour).max() <= 2
    fragma("resize", "-", "--raw", "1x1:bgra", "--scale", "1", "-o", "one.png", input=b"\1\2\3\xff")
    assert Image.open("one.png").getpixel((0, 0)) == (3, 2, 1, 255)
    assert "{frame}" in fragma.fails(2, "resize", "in.y4m", "--scale", "1", "-o", "all.png")
    assert not Path("all.png").exists()


def test_a_frame_leaves_before_the_next_arrives(fragma):
    with fragma.start("resize", "-", "--size", "1x1", "--filter", "box", "-o", "-") as process:
        process.stdin.write(y4m("W2 H1 F60:1 Cmono", []))
        for level in range(5):
            process.stdin.write(b"FRAME\n" + bytes([level, level + 2]))
            process.stdin.flush()
            if level == 0:
                assert process.stdout.readline().startswith(b"YUV4MPEG2 W1 H1 F60:1")
            assert process.stdout.read(7) == b"FRAME\n" + bytes([level + 1])
    assert process.returncode == 0


def test_a_cut_stream_passes_on_whole_frames_and_leaves_no_file(fragma):
    words = "resize", "-", "--raw", "2x1:gray", "--scale", "1", "-o"
    result = fragma(*words, "-", input=b"abcde", status=2)
    assert result.stdout == b"abcd"
    assert "standard input: frame 2" in result.stderr and "1 of the 2 bytes" in result.stderr
    fragma.fails(2, *words, "out.raw", input=b"abcde")
    assert "no frames" in fragma.fails(2, *words, "out.raw")
    assert "keep their layout" in fragma.fails(2, "convert", "-", "--raw", "1x1:gray", "--type",
                                               "u16", "-o", "out.y4m", input=b"a")
    assert not os.listdir()


def test_what_ffmpeg_must_do_differently_is_named(fragma):
    for name in ("in.mp4", "in.mkv", "in.avi"):
        ffmpeg("-f", "lavfi", "-i", "color=s=16x16:d=0.04", "-c:v", "mpeg4", name)
        assert "-f yuv4mpegpipe" in fragma.fails(2, "reduce", name)
    short_rows = y4m("W3 H2 C420p10", [bytes(12 + 3 + 3)] * 2)
    assert "odd width" in fragma.fails(2, "reduce", "-", input=short_rows)
    assert "odd width" not in fragma.fails(2, "reduce", "-", input=y4m("W4 H2 C420p10", [b"?"]))


def test_a_kernel_sees_a_frame_as_one_picture_also_in_pages(fragma):
    random = np.random.default_rng(1)
    y, u, v = (random.integers(0, 1024, count, "<u2") for count in (41 * 35, 21 * 18, 21 * 18))
    tags = "W41 H35 F25:1 A0:0 C420p10"
    result = fragma("run", "-e", "vec3(1.0 - a.x, a.z, a.y)", "-i", "a=-", "-o", "-",
                    "--max-texture", 16,
                    input=y4m(tags, [np.concatenate([y, u, v]).tobytes()] * 2))
    assert result.stdout == y4m(tags, [np.concatenate([1023 - y, v, u]).tobytes()] * 2)


@pytest.mark.parametrize("layout, nearest, api", [
    ("bgra", "yuv444p", "gles"), ("gbrpf32le", "yuv444p16le", "gl"), ("nv12", "yuv420p", "gl"),
    ("ya8", "gray", "gl")])
def test_y4m_takes_other_layouts_as_the_nearest_that_it_has(fragma, layout, nearest, api):
    def raw(name):
        return "-f", "rawvideo", "-pix_fmt", name

    colours = np.random.default_rng(1).integers(0, 256, (2, 6, 8, 3), "u1").tobytes()
    frames = ffmpeg(*raw("rgb24"), "-s", "8x6", "-i", "-", *raw(layout), "-", input=colours)
    result = fragma("convert", "-", "--raw", f"8x6:{layout}", "--format", "y4m", "-o", "-",
                    "--api", api, input=frames)
    assert f"become {nearest}" in result.stderr and result.stderr.count("\n") == 1
    assert ("without alpha" in result.stderr) == (layout in ("bgra", "ya8"))
    wanted = ffmpeg(*raw(layout), "-s", "8x6", "-i", "-", *raw(nearest), "-", input=frames)
    got = ffmpeg("-i", "-", "-f", "rawvideo", "-", input=result.stdout)
    kind, level = ("<u2", 256) if "16" in nearest else ("u1", 1)
    assert abs(np.frombuffer(got, kind).astype(int) - np.frombuffer(wanted, kind)).max() <= level


def test_2000_frames_take_no_more_from_the_device_than_20(fragma):
    def totals(count):
        result = fragma("resize", "-", "--size", "8x8", "-o", "-", "--profile", "trace.json",
                        input=y4m("W16 H16 Cmono", [bytes(range(256))] * count))
        assert result.stdout.count(b"FRAME\n") == count
        trace = json.loads(Path("trace.json").read_text())
        return trace["peak_device_bytes"], trace["programs_compiled"]

    assert totals(2000) == totals(20) > (0, 0)


def test_frames_that_overlap_on_the_device_keep_their_order_and_their_pixels(fragma):
    frames = np.random.default_rng(3).integers(0, 64, (60, 24, 32), np.uint8) * 4
    small = fragma("resize", "-", "--raw", "32x24:gray", "--scale", 0.5, "--filter", "box",
                   "-o", "-", input=frames.tobytes()).stdout
    assert small == frames.reshape(60, 12, 2, 16, 2).mean((2, 4)).astype(np.uint8).tobytes()
