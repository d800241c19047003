"""fragma view, judged by the pixels of its window and by its title."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT, BAR = 320, 160, 30
MAGENTA, CYAN = (255, 0, 255), (0, 255, 255)
COUNTER = """
    #include "rate.glsl"
    uniform sampler2D before;
    out vec2 count;
    void main() { count = vec2(fg_at(before, fg_pos()).r + RATE, fg_step()); }
"""


@pytest.fixture
def view(fragma, window_of):
    return lambda *words: window_of(
        fragma.start("view", "--window", f"{WIDTH}x{HEIGHT + BAR}", *words))


def enlarged(picture, factor):
    return np.repeat(np.repeat(picture, factor, axis=0), factor, axis=1)


def solid(colour, width=WIDTH, height=HEIGHT):
    return np.full((height, width, 3), colour)


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_an_image_zooms_pans_and_tells_its_values(view, api):
    picture = np.random.default_rng(1).integers(0, 256, (8, 16, 3), dtype=np.uint8)
    Image.fromarray(picture).save("in.png")
    window = view("in.png", "--api", api)
    window.wait_for_pixels(enlarged(picture, 20), tolerance=0)
    bar = window.pixels()[HEIGHT:]
    window.point(70, 110)
    window.wait_for_title(r"2000%% \| \[3, 5\] %d %d %d$" % tuple(picture[5, 3]))
    assert (window.pixels()[HEIGHT:] != bar).any()

    window.point(80, 40, "click", "--repeat", 2, "--delay", 1, 4)
    window.wait_for_pixels(enlarged(picture[1:5, 2:10], 40))
    window.point(200, 100, "mousedown", 1, "mousemove_relative", "--", -120, -40, "mouseup", 1)
    window.wait_for_pixels(enlarged(picture[2:6, 5:13], 40))
    window.press("0", "1")
    window.wait_for_pixels(np.pad(picture, ((76, 76), (152, 152), (0, 0)), constant_values=32))
    assert window.quit() == ""


@pytest.mark.parametrize("options, factor", [([], 3), ([], 10), (["--max-texture", 400], 2)])
def test_one_nan_shows_however_far_out(view, options, factor):
    values = np.full((HEIGHT * factor, WIDTH * factor), 1, np.float32)
    values[101, 203], values[50, 7] = np.nan, -np.inf
    np.save("in.npy", values)
    wanted = solid(64)
    wanted[101 // factor, 203 // factor], wanted[50 // factor, 7 // factor] = MAGENTA, CYAN
    view("in.npy", "--range", "0:4", *options).wait_for_pixels(wanted)


def test_numbers_fill_the_range_and_are_told_exactly(view):
    np.save("in.npy", np.int32([[-2000000001, 2000000001]]))
    window = view("in.npy")
    window.wait_for_pixels(np.hstack([solid(0, 160), solid(255, 160)]))
    window.point(5, 5)
    window.wait_for_title(r"\[0, 0\] -2000000001$")


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_the_range_spans_the_finite_values(view, api):
    np.save("in.npy", np.float32([[-np.inf, 30, 10, np.inf], [np.nan, 14, 10, 10]]))
    wanted = np.array([[CYAN, [255] * 3, [0] * 3, CYAN], [MAGENTA, [51] * 3, [0] * 3, [0] * 3]])
    view("in.npy", "--api", api).wait_for_pixels(enlarged(wanted, 80))


def test_transparency_shows_as_squares(view):
    Image.fromarray(np.uint8([[[255, 0, 0, 255], [0, 255, 0, 0]]])).save("in.png")
    squares = enlarged(np.indices((20, 20)).sum(axis=0) % 2 * 51 + 102, 8)
    view("in.png").wait_for_pixels(np.hstack([solid((255, 0, 0), 160), np.dstack([squares] * 3)]))


def test_video_shows_in_its_colours_and_tells_its_codes(view):
    red, blue = (81, 90, 240), (41, 240, 110)
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W2 H1 C444\nFRAME\n" + np.uint8([red, blue]).T.tobytes())
    window = view("in.y4m")
    window.wait_for_pixels(np.hstack([solid((255, 0, 0), 160), solid((0, 0, 255), 160)]))
    window.point(5, 5)
    window.wait_for_title(r"\[0, 0\] 81 90 240$")
    window.quit()
    window = view("-e", "a / float(fg_pos().x)", "-i", "in.y4m")
    window.wait_for_pixels(np.hstack([solid(CYAN, 160), solid((0, 0, 255), 160)]))


def test_a_narrow_bar_keeps_the_value_under_the_cursor(view):
    window = view("-e", "vec2(0.1234567, fg_step())", "--size", "2x1", "--paused")
    window.point(5, 5)
    window.wait_for_title(r"step 1 paused .* 0.1234567 0$")
    before = window.pixels()[HEIGHT:]
    window.press("period")
    window.wait_for_title(r"step 2 paused .* 0.1234567 1$")
    changed = np.flatnonzero((window.pixels()[HEIGHT:] != before).any(axis=(0, 2)))
    assert changed.min() > WIDTH / 2  # The last digit, and not the step.


def test_a_shader_pauses_steps_and_restarts(view):
    Path("count.glsl").write_text(COUNTER)
    Path("rate.glsl").write_text("#define RATE 2.0\n")
    window = view("count.glsl", "--feedback", "before", "--size", "2x1", "--steps", 10,
                  "--speed", 4, "--range", "0:51")
    window.point(5, 5)
    window.wait_for_title(r"step 10 paused .* \[0, 0\] 20 9$")
    window.wait_for_pixels(solid((100, 45, 0)))
    window.press("period", "period")
    window.wait_for_title(r"step 12 paused .* 24 11$")
    window.press("r")
    window.wait_for_title(r"step 4 paused .* 8 3$")
    window.press("space")
    window.wait_for_title(r"step 10 paused")
    window.press("space")
    window.wait_for_title(r"step (1[89]|[2-9]\d|\d{3,}) \|")
    assert window.quit() == ""


def test_an_isf_buffer_lasts_until_a_restart(view):
    Path("sum.fs").write_text("""/*{"PASSES": [{"TARGET": "sum", "PERSISTENT": 1, "FLOAT": 1}]}*/
        void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).x + 2.0, FRAMEINDEX, 0, 1); }""")
    window = view("sum.fs", "--size", "2x1", "--paused")
    window.point(5, 5)
    window.wait_for_title(r"step 1 paused .* 2 0 0 1$")
    window.press("period", "period")
    window.wait_for_title(r"step 3 paused .* 6 2 0 1$")
    window.press("r")
    window.wait_for_title(r"step 1 paused .* 2 0 0 1$")
    assert window.quit() == ""


def test_a_mesh_is_drawn_anew_when_its_vertex_shader_changes(view):
    vertex = "in vec4 pos; out vec3 c; void main() { gl_Position = pos; c = vec3(%s); }"
    Path("a.vert").write_text(vertex % "1, 0, 1")
    Path("a.frag").write_text("in vec3 c; out vec3 color; void main() { color = c; }")
    window = view("a.vert", "a.frag", "--size", "2x1")
    window.wait_for_pixels(solid(MAGENTA))
    Path("a.vert").write_text(vertex % "0.0, 1, 1")
    window.wait_for_pixels(solid(CYAN))


def test_the_right_button_is_the_mouse_of_shadertoy(view):
    Path("toy.glsl").write_text("void mainImage(out vec4 c, vec2 p) { c = iMouse; }")
    window = view("toy.glsl", "--size", "32x16", "--paused")
    window.wait_for_title("step 1 paused")
    window.point(50, 20, "mousedown", 3, "key", "period")
    window.wait_for_title("step 2 .* 5 14 5 14$")
    window.point(100, 40, "key", "period")
    window.wait_for_title("step 3 .* 10 12 5 -14$")
    window.point(100, 40, "mouseup", 3, "mousemove_relative", 10, 10, "key", "period")
    window.wait_for_title("step 4 .* 10 12 -5 -14$")


def test_saving_reloads_and_an_error_keeps_the_last_good_shader(view):
    Path("colour.glsl").write_text("#define COLOUR 1, 0, 0\n")
    main = '#include "%s"\nout vec3 colour;\nvoid main() { colour = vec3(COLOUR); }\n'
    Path("main.glsl").write_text(main % "colour.glsl")
    window = view("main.glsl", "--size", "2x1")
    window.wait_for_pixels(solid((255, 0, 0)))
    Path("colour.glsl").write_text("#define COLOUR 0, 1, 0\n")
    window.wait_for_pixels(solid((0, 255, 0)))

    Path("main.glsl").write_text(main % "colour.glsl" + "oops\n;")
    step = int(window.wait_for_title(r"step (\d+) .*error$")[1])
    window.wait(lambda: int(window.wait_for_title(r"step (\d+) .*error$")[1]) > step)
    window.wait_for_pixels(np.vstack([solid((0, 255, 0)), solid((153, 0, 0), height=2)]))

    # The cure is a file that the viewer has never seen.
    Path("main.glsl").write_text(main % "new.glsl")
    Path("new.glsl").write_text("#define COLOUR 0, 0, 1\n")
    window.wait_for_pixels(np.vstack([solid((0, 0, 255)), solid(0, height=2)]))
    assert "main.glsl:" in window.quit()


def test_bad_input_is_refused(fragma):
    Path("bad.glsl").write_text("out float a;\nvoid main() { a = oops; }\n")
    assert "bad.glsl:2:" in fragma.fails(2, "view", "bad.glsl")
    assert "missing.png" in fragma.fails(2, "view", "missing.png")
    Path("scan.tif").write_bytes(b"II*\0")
    assert "scan.tif" in fragma.fails(2, "view", "scan.tif")
    assert "--range" in fragma.fails(2, "view", "bad.glsl", "--range", "1:1")
    assert "DISPLAY" in fragma.fails(3, "view", "bad.glsl", env={"DISPLAY": None})
