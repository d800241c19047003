"""What the numbers of video frames mean: matrix, range, siting, fields, aspect and layout."""
import itertools
import json
import os
import re
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

MATRICES = {"bt601": "170m", "bt709": "709", "bt2020": "2020_ncl"}
# Y4M's tags, ffmpeg's layout, and the siting as zscale names it.
SAMPLINGS = [("C420mpeg2", "yuv420p", "left"), ("C420jpeg", "yuv420p", "center"),
             ("C420paldv", "yuv420p", "topleft"), ("C422", "yuv422p", "left"),
             ("C422 XCHROMALOCATION=CENTER", "yuv422p", "center"), ("C411", "yuv411p", "left"),
             ("C444", "yuv444p", "left"), ("C420p10", "yuv420p10le", "left")]
GREEN_709 = (133, 63, 52)


def ffmpeg(*words, input=None):
    return subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *words], check=True, input=input,
                          stdout=subprocess.PIPE).stdout


def raw(layout):
    return "-f", "rawvideo", "-pix_fmt", layout


def recode(frames, size, given, wanted, *words):
    return ffmpeg(*raw(given), "-s", size, "-i", "-", *words, *raw(wanted), "-", input=frames)


def write_y4m(path, tags, *planes, kind="u1"):
    frame = b"".join(np.asarray(plane, kind).tobytes() for plane in planes)
    Path(path).write_bytes(f"YUV4MPEG2 {tags}\nFRAME\n".encode() + frame)


def read_y4m(path, kind="u1"):
    """The header, and the samples of the only frame."""
    header, _, frame = Path(path).read_bytes().split(b"\n", 2)
    return header.decode(), np.frombuffer(frame, kind).astype(int)


def flat_420(path, width, height, colour, tags=""):
    counts = width * height, width * height // 4, width * height // 4
    write_y4m(path, f"W{width} H{height} F25:1 C420mpeg2 {tags}", np.repeat(colour, counts))


def pixels(path):
    return np.asarray(Image.open(path)).astype(int)


@pytest.mark.parametrize("matrix, levels", itertools.product(MATRICES, ["limited", "full"]))
def test_ycbcr_to_rgb_and_back_agrees_with_zscale(fragma, matrix, levels):
    random, (width, height) = np.random.default_rng(1), (24, 12)
    rgb = random.integers(0, 256, (height, width, 3), "u1")
    Image.fromarray(rgb).save("rgb.png")
    words, inputs, graph, outputs = ("--matrix", matrix, "--color-range", levels), [], [], []
    for index, (tags, layout, siting) in enumerate(SAMPLINGS):
        deep = "10" in layout
        count = width * height * {"420": 3, "422": 4, "411": 3, "444": 6}[layout[3:6]] // 2
        samples = random.integers(0, 1024 if deep else 256, count).astype("<u2" if deep else "u1")
        write_y4m(f"{index}.y4m", f"W{width} H{height} {tags}", samples, kind=samples.dtype)
        samples.tofile(f"{index}.raw")
        inputs += [*raw(layout), "-s", f"{width}x{height}", "-i", f"{index}.raw"]
        graph += [f"[{index + 1}]zscale=min={MATRICES[matrix]}:rin={levels}:cin={siting}:r=full,"
                  f"format=gbrp[rgb{index}]",
                  f"[0]format=gbrp,zscale=m={MATRICES[matrix]}:r={levels}:c={siting},"
                  f"format={layout}[back{index}]"]
        outputs += ["-map", f"[rgb{index}]", *raw("rgb24"), f"{index}.rgb",
                    "-map", f"[back{index}]", *raw(layout), f"{index}.back"]
    ffmpeg("-i", "rgb.png", *inputs, "-filter_complex", ";".join(graph), *outputs)
    fragma("convert", *Path().glob("*.y4m"), *words, "--type", "u8", "-o", "{name}.png")
    for index, (tags, layout, _) in enumerate(SAMPLINGS):
        theirs = np.fromfile(f"{index}.rgb", "u1").reshape(height, width, 3)
        assert abs(pixels(f"{index}.png") - theirs).max() <= 1, tags
        if index > 2 and (matrix, levels) != ("bt709", "limited"):
            continue  # The first three have every siting.
        fragma("run", "-e", "b + 0.0 * a", "-i", f"{index}.y4m", "-i", "rgb.png", "--color", "rgb",
               *words, "-o", "back.y4m")
        kind = "<u2" if "10" in layout else "u1"
        theirs = np.fromfile(f"{index}.back", kind)
        assert abs(read_y4m("back.y4m", kind)[1] - theirs).max() <= 1, tags


@pytest.mark.parametrize("command", ["convert", "resize --scale 1", "run --color rgb -e a -i"])
def test_chroma_is_interpolated_at_its_siting(fragma, command):
    cb = np.tile(128 + 4 * np.arange(20), (10, 1))
    write_y4m("in.y4m", "W40 H20 C420mpeg2", np.full(800, 60), cb, np.full(200, 128))
    assert not fragma(*command.split(), "in.y4m", "-o", "out.png").stderr
    blue = 255 * (44 / 219 + 1.772 * 2 * np.minimum(np.arange(40), 38) / 224)
    assert abs(pixels("out.png")[..., 2] - blue).max() <= 0.51


def test_a_picture_gets_the_chroma_of_an_mpv_shader(fragma):
    Path("stripes.glsl").write_text(
        "//!HOOK CHROMA\n//!BIND HOOKED\n//!WIDTH LUMA.w\n//!HEIGHT LUMA.h\n//!OFFSET ALIGN\n"
        "vec4 hook() { float odd = mod(floor(gl_FragCoord.x), 2.0);\n"
        "    return vec4(108.0 + 40.0 * odd, 128.0, 0.0, 255.0) / 255.0; }\n")
    flat_420("in.y4m", 16, 8, (126, 128, 128))
    fragma("resize", "in.y4m", "--scale", "1", "--shader", "stripes.glsl", "-o", "out.png")
    blue = 255 * (110 / 219 + 1.772 * np.tile([-20, 20], 8) / 224)
    assert abs(pixels("out.png")[..., 2] - blue).max() <= 1


@pytest.mark.parametrize("command", ["resize --size 640x360", "run --size 640x360 corner.glsl -i"])
def test_a_smaller_frame_keeps_its_matrix(fragma, command):
    flat_420("hd.y4m", 1280, 720, GREEN_709)
    Path("corner.glsl").write_text("uniform sampler2D a; out vec3 o;\n"
                                   "void main() { o = fg_at(a, fg_pos()).rgb; }")
    notice = fragma(*command.split(), "hd.y4m", "-o", "sd.y4m").stderr
    assert "-colorspace bt709" in notice and "XCOLORMATRIX=BT709" in read_y4m("sd.y4m")[0]
    fragma("convert", "sd.y4m", "-o", "sd.png")
    assert abs(pixels("sd.png") - (0, 191, 0)).max() <= 1
    assert len(ffmpeg("-i", "sd.y4m", "-f", "rawvideo", "-")) == 640 * 360 * 3 // 2


def test_the_matrix_outlasts_thumbnails_enlarging_and_raw_frames(fragma):
    flat_420("hd.y4m", 1280, 2, GREEN_709)
    fragma("resize", "hd.y4m", "--size", "8x2", "-o", "small.png")
    assert abs(pixels("small.png") - (0, 191, 0)).max() <= 1
    notice = fragma("resize", "hd.y4m", "--size", "8x2", "-o", "small.raw").stderr
    assert "-video_size 8x2 -framerate 25/1" in notice and "-colorspace bt709" in notice
    notice = fragma("resize", "small.raw", "--raw", "8x2:yuv420p", "--size", "1280x2", "--fps",
                    "30000/1001", "-o", "large.y4m").stderr
    assert "-colorspace smpte170m" in notice
    assert read_y4m("large.y4m")[0].endswith("F30000:1001 A0:0 C420mpeg2 XCOLORMATRIX=BT601")


@pytest.mark.parametrize("command, size", [
    ("resize --fit 320x320", (320, 180)), ("resize --size x90", (160, 90)),
    ("resize --scale 0.25", (256, 144)), ("resize --size 50x50", (50, 50)),
    ("convert", (1024, 576)), ("run -e a -i", (1024, 576))])
def test_anamorphic_frames_keep_their_shape_in_a_picture(fragma, command, size):
    write_y4m("in.y4m", "W720 H576 A64:45 Cmono", np.tile(np.repeat([0, 200], 360), 576))
    fragma(*command.split(), "in.y4m", "-o", "out.png")
    assert Image.open("out.png").size == size
    row = pixels("out.png")[0]
    assert (row[size[0] // 2 - 5], row[size[0] // 2 + 5]) == (0, 200)


def test_anamorphic_frames_keep_their_samples_in_streams_and_arrays(fragma):
    write_y4m("in.y4m", "W45 H36 A64:45 Cmono", np.zeros(45 * 36))
    fragma("resize", "in.y4m", "--fit", "20x20", "-o", "out.y4m")
    assert "W20 H16 F25:1 A64:45" in read_y4m("out.y4m")[0]
    fragma("convert", "in.y4m", "-o", "out.npy")
    assert np.load("out.npy").shape == (36, 45)
    assert "setsar=64/45" in fragma("convert", "in.y4m", "-o", "out.raw").stderr


@pytest.mark.parametrize("height, more", [(12, ""), (46, "--max-texture 16"), (7, ""),
                                          (12, "--shader same.glsl")])
def test_interlaced_frames_are_scaled_by_field(fragma, height, more):
    def fields(rows, width, top, bottom):
        return np.resize([top, bottom], rows).repeat(width)

    def frame(width, rows):
        chroma = (rows + 1) // 2, width // 2
        return fields(rows, width, 200, 40), fields(*chroma, 90, 160), fields(*chroma, 140, 110)

    Path("same.glsl").write_text("//!HOOK LUMA\n//!BIND HOOKED\n"
                                 "vec4 hook() { return HOOKED_texOff(vec2(0.0, 1.0)); }\n")
    write_y4m("in.y4m", "W40 H24 It C420mpeg2", *frame(40, 24))
    assert not fragma("resize", "in.y4m", "--size", f"20x{height}", *more.split(),
                      "-o", "out.y4m").stderr
    header, got = read_y4m("out.y4m")
    assert " It " in header and got.tolist() == np.concatenate(frame(20, height)).tolist()


def test_the_lines_of_a_field_keep_their_places(fragma):
    def ramp(rows, shared):
        return ((np.arange(rows // shared) + 0.5) * shared / rows * 60000).repeat(4 // shared)

    write_y4m("in.y4m", "W4 H96 Ib C420p16", ramp(96, 1), ramp(96, 2), ramp(96, 2), kind="<u2")
    fragma("resize", "in.y4m", "--size", "4x48", "--filter", "bilinear", "-o", "out.y4m")
    got = read_y4m("out.y4m", "<u2")[1]
    assert abs(got[:192] - ramp(48, 1))[16:-16].max() <= 1.5
    assert abs(got[192:240] - ramp(48, 2))[8:-8].max() <= 1.5


def test_the_chroma_of_one_field_stays_out_of_the_other(fragma):
    cb = np.resize([100, 160], 4).repeat(2)
    write_y4m("in.y4m", "W4 H8 It C420mpeg2", np.full(32, 126), cb, np.full(8, 128))
    fragma("convert", "in.y4m", "-o", "out.png")
    blue = 255 * (110 / 219 + 1.772 * np.resize([-28, 32], 8) / 224)
    assert abs(pixels("out.png")[:, 0, 2] - blue).max() <= 0.51
    for mode in "rgb", "native":
        fragma("run", "-e", "a", "-i", "in.y4m", "--color", mode, "-o", "out.y4m")
        assert read_y4m("out.y4m")[1].tolist() == read_y4m("in.y4m")[1].tolist()


def test_grey_frames_follow_their_range(fragma):
    write_y4m("in.y4m", "W3 H1 Cmono XCOLORRANGE=LIMITED", [16, 126, 235])
    fragma("convert", "in.y4m", "-o", "out.png")
    assert pixels("out.png").tolist() == [[0, 128, 255]]
    fragma("convert", "out.png", "--color-range", "limited", "-o", "back.y4m")
    assert read_y4m("back.y4m")[1].tolist() == [16, 126, 235]
    fragma("convert", "in.y4m", "--color-range", "full", "-o", "out.png")
    assert pixels("out.png").tolist() == [[16, 126, 235]]


def test_14_bit_grey_becomes_mono16(fragma):
    levels = np.array([0, 1, 8192, 16383], "<u2")
    result = fragma("convert", "-", "--raw", "4x1:gray14le", "-o", "out.y4m",
                    input=levels.tobytes())
    assert "gray16le" in result.stderr and "Cmono16" in read_y4m("out.y4m")[0]
    read = np.frombuffer(ffmpeg("-i", "out.y4m", *raw("gray16le"), "-"), "<u2")
    assert read.tolist() == np.round(levels * (65535 / 16383)).tolist()


def test_linear_light_gets_the_curve_in_a_stream_and_loses_it_again(fragma):
    np.save("light.npy", np.full((2, 2, 3), 0.214, "f4"))
    fragma("convert", "light.npy", "-o", "light.exr")
    fragma("convert", "light.exr", "-o", "out.y4m")
    luma = (16 + 219 * (1.055 * 0.214 ** (1 / 2.4) - 0.055)) * 256
    assert abs(read_y4m("out.y4m", "<u2")[1][:4] - luma).max() < 16
    fragma("convert", "out.y4m", "-o", "back.exr")
    assert fragma.json("reduce", "back.exr")[0]["mean"] == pytest.approx([0.214] * 3, abs=5e-4)


def test_what_an_output_cannot_say_is_named(fragma):
    fragma("convert", "-", "--raw", "2x1:yuvj422p", "-o", "jpeg.y4m", input=bytes(4))
    assert read_y4m("jpeg.y4m")[0].endswith("C422 XCOLORRANGE=FULL XCHROMALOCATION=CENTER")
    write_y4m("hdr.y4m", "W1 H1 C444 XCOLORMATRIX=BT2020 XCOLORTRANSFER=16 XCOLORPRIMARIES=9 Xa",
              [100, 128, 128])
    notice = fragma("resize", "hdr.y4m", "--scale", "2", "-o", "out.y4m").stderr
    assert "-colorspace bt2020nc -color_trc 16 -color_primaries 9" in notice
    assert read_y4m("out.y4m")[0].endswith(read_y4m("hdr.y4m")[0].split("C444")[1])
    assert "HDR" in fragma("convert", "hdr.y4m", "-o", "out.png").stderr
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.new("RGB", (2, 2)).save("tagged.png", icc_profile=profile)
    assert "colour profile" in fragma("convert", "tagged.png", "-o", "out.y4m").stderr


@pytest.mark.parametrize("chunk, data, named", [
    (b"gAMA", (55100).to_bytes(4, "big"), "gamma"),
    (b"cICP", bytes([9, 16, 0, 1]), "-color_trc 16 -color_primaries 9")])
def test_a_pictures_curve_is_not_lost_in_a_stream(fragma, chunk, data, named):
    Image.new("RGB", (2, 2)).save("in.png")
    png, body = Path("in.png").read_bytes(), chunk + data
    tag = len(data).to_bytes(4, "big") + body + zlib.crc32(body).to_bytes(4, "big")
    Path("in.png").write_bytes(png[:33] + tag + png[33:])
    assert named in fragma("convert", "in.png", "-o", "out.y4m").stderr


def test_frames_in_linear_light_get_the_curve_in_a_picture(fragma):
    write_y4m("in.y4m", "W1 H1 Cmono XCOLORTRANSFER=8", [55])
    fragma("convert", "in.y4m", "-o", "out.png")
    assert pixels("out.png") == round(255 * (1.055 * (55 / 255) ** (1 / 2.4) - 0.055))


def test_a_frame_is_compared_with_a_picture_by_its_colours(fragma):
    flat_420("in.y4m", 2, 2, GREEN_709, "XCOLORMATRIX=BT709")
    Image.new("RGB", (2, 2), (0, 191, 0)).save("green.png")
    assert "as RGB" in fragma("compare", "green.png", "in.y4m", "--tolerance", "1").stderr
    flat_420("other.y4m", 2, 2, GREEN_709)
    assert fragma.json("compare", "in.y4m", "other.y4m", status=1)[0]["max_abs"] == 32


@pytest.mark.parametrize("layout, plain", [
    ("p010le", "yuv420p10le"), ("yuyv422", "yuv422p"), ("uyvy422", "yuv422p"),
    ("nv21", "yuv420p"), ("argb", "rgba"), ("yuva420p", "yuv420p")])
def test_a_raw_layout_behaves_as_its_plain_twin(fragma, layout, plain):
    rgba = np.random.default_rng(1).integers(0, 256, (2, 18, 36, 4), "u1")
    rgba[..., 3] |= 0 if plain == "rgba" else 255
    twin = recode(rgba.tobytes(), "36x18", "rgba", plain)
    frames = recode(twin, "36x18", plain, layout)
    kind = "<u2" if "10" in plain else "u1"

    def output(*words, name=layout):
        return fragma(*words, "-", "--raw", f"36x18:{name}", "-o", "-",
                      input=frames if name == layout else twin).stdout

    words = "resize", "--size", "22x26"
    ours = output(*words)
    got = np.frombuffer(recode(ours, "22x26", layout, plain), kind).astype(int)
    assert abs(got - np.frombuffer(output(*words, name=plain), kind)).max() <= 1
    assert layout != "p010le" or not (np.frombuffer(ours, kind) & 63).any()
    assert output("run", "-e", "a", "-i") == frames
    if plain != "rgba":
        assert output("convert", "--format", "y4m").endswith(twin[len(twin) // 2:])


def test_packed_pairs_at_an_odd_width(fragma):
    frame = bytes([10, 100, 20, 200, 30, 110, 99, 210])
    result = fragma("convert", "-", "--raw", "3x1:yuyv422", "--format", "y4m", "-o", "-",
                    input=frame)
    assert list(result.stdout[-7:]) == [10, 20, 30, 100, 110, 200, 210]
    line = fragma.json("reduce", "-", "--raw", "3x1:yuyv422", input=frame)[0]
    assert line["mean"] == [20, 105, 205]


def test_transparent_pixels_lend_no_colour_to_subsampled_frames(fragma):
    frame = np.concatenate([np.tile([200, 200, 20, 20], 2), [90, 240], [160, 10],
                            np.tile([255, 255, 0, 0], 2)]).astype("u1")
    result = fragma("resize", "-", "--raw", "4x2:yuva420p", "--size", "1x1", "--filter", "box",
                    "-o", "-", input=frame.tobytes())
    assert list(result.stdout) == [200, 90, 160, 128]


@pytest.mark.parametrize("layout, plain", [("p010le", "yuv420p10le"), ("argb", "rgba")])
def test_mpv_shaders_see_any_layout_as_its_plain_twin(fragma, layout, plain):
    Path("dim.glsl").write_text("//!HOOK MAIN\n//!BIND HOOKED\n"
                                "vec4 hook() { return HOOKED_texOff(0) * vec4(1, 0.5, 0.2, 1); }\n")
    rgba = np.random.default_rng(1).integers(0, 256, (4, 8, 4), "u1")
    twin = recode(rgba.tobytes(), "8x4", "rgba", plain)
    ours, wanted = (
        fragma("resize", "-", "--raw", f"8x4:{name}", "--scale", "1", "--shader", "dim.glsl",
               "-o", "-", input=frame).stdout
        for name, frame in ((layout, recode(twin, "8x4", plain, layout)), (plain, twin)))
    kind = "<u2" if "10" in plain else "u1"
    got = np.frombuffer(recode(ours, "8x4", layout, plain), kind).astype(int)
    assert wanted != twin and abs(got - np.frombuffer(wanted, kind)).max() <= 1


def test_options_that_apply_to_nothing_are_named(fragma):
    Image.new("RGB", (2, 2)).save("in.png")
    words = "convert", "in.png", "--matrix", "bt709", "--color-range", "full", "--fps", "5", "-o"
    assert fragma(*words, "out.png").stderr.count("has no effect") == 3
    assert "has no effect" not in fragma(*words, "out.y4m").stderr
    assert read_y4m("out.y4m")[0].endswith("F5:1 A0:0 C444 XCOLORRANGE=FULL XCOLORMATRIX=BT709")


@pytest.mark.parametrize("page, tags", [
    ("README.md", ("bt709", "bt709", "bt709", "tv")),
    ("docs/video.md", ("bt470bg", "smpte170m", "bt470bg", "pc"))])
def test_the_documented_pipeline_keeps_sound_and_colour_tags(fragma, assets, page, tags):
    script = re.search(r"```sh\n(tags=.*?)```", (assets.parent / page).read_text(), re.S)[1]
    options = zip(("-colorspace", "-color_trc", "-color_primaries", "-color_range"), tags)
    ffmpeg("-f", "lavfi", "-i", "color=s=32x18:d=0.04", "-f", "lavfi", "-i", "sine=d=0.04",
           *itertools.chain(*options), "in.mp4")
    path = os.path.dirname(fragma.path) + os.pathsep + os.environ["PATH"]
    subprocess.run(["sh", "-ec", script.replace("1920x1080", "64x36")], check=True,
                   stdin=subprocess.DEVNULL, env={**os.environ, "PATH": path})
    video, sound = json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", "out.mp4"]))["streams"]
    assert video["width"] == 64 and sound["codec_type"] == "audio"
    keys = "space", "transfer", "primaries", "range"
    assert tuple(video[f"color_{key}"] for key in keys) == tags
