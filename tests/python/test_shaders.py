"""Kernels, effects, files and pictures."""
import io
import json
import os
import pickle
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

import fragma as fg
from conftest import HEAT, ROOT, assert_same, diffuse, passes


def test_a_kernel_steps_with_feedback(random):
    start = random.random((9, 14), "f4")
    heat = fg.Kernel(HEAT, border="wrap")
    assert heat.inputs["state"][-2:] == (1, "wrap") and list(heat.uniforms) == ["rate"]
    assert_same(heat(state=start, rate=fg.asarray(0.1), steps=20, feedback="state"),
                diffuse(start, 0.1, 20, "wrap"), 1e-5)
    with pytest.raises(fg.ArgumentError, match="did you mean rate"):
        heat(start, rat=0.1)


def test_costly_work_is_done_once_for_all_who_read_it(random):
    state = fg.Kernel(HEAT)(random.random((8, 8), "f4"), rate=0.1, steps=200, feedback="state")
    doubled, copied = state + state, state.copy()
    np.asarray(doubled)
    before = passes()
    assert np.array_equal(np.asarray(copied), state) and passes() - before < 10


def test_a_kernel_takes_levels_matrices_and_steps():
    kernel = fg.Kernel("""uniform sampler2D a; uniform mat2 turn; out vec3 result;
        void main() { result = vec3(turn * fg_at(a, fg_pos()).xy, fg_step()); }""")
    result = kernel(np.uint8([[[255, 51]]]), turn=[[1, 10], [0, 5]], first_step=7, steps=2)
    assert_same(result, np.float32([[[3, 1, 8]]]), 1e-6)


def test_a_pickled_kernel_carries_its_includes():
    Path("shaders/more").mkdir(parents=True)
    Path("shaders/more/gain.glsl").write_text("const int gain = 3 * SCALE;")
    Path("shaders/main.glsl").write_bytes(b'\xef\xbb\xbf#include "gain.glsl"\r\nout int value;\r\n'
                                          b"void main() { value = gain * fg_pos().x; }\r\n")
    kernel = fg.Kernel("shaders/main.glsl", defines={"SCALE": 2}, include_dirs=["shaders/more"])
    data = pickle.dumps(kernel)
    shutil.rmtree("shaders")
    assert_same(pickle.loads(data)(shape=(1, 3)), np.int32([[0, 6, 12]]))


def test_a_shaders_fault_has_its_file_and_line():
    Path("part.glsl").write_text("\n\nfloat broken() { return missing; }\n")
    with pytest.raises(fg.ShaderError, match="missing") as caught:
        fg.Kernel('#include "part.glsl"\nout float value;\nvoid main() { value = broken(); }')
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.file, error.line) == ("part.glsl", 3)
    with pytest.raises(OSError, match="absent.glsl"):
        fg.Kernel("absent.glsl")
    Path("wide.glsl").write_text(HEAT, encoding="utf-16")
    with pytest.raises(fg.ShaderError, match="UTF-16"):
        fg.Kernel("wide.glsl")


def test_an_effect_remembers_until_it_is_reset():
    header = {"INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
                         {"NAME": "gain", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 4}],
              "PASSES": [{"TARGET": "total", "PERSISTENT": True, "FLOAT": True}]}
    Path("sum.fs").write_text(f"""/*{json.dumps(header)}*/ void main() {{ gl_FragColor =
        vec4(IMG_THIS_PIXEL(total).rgb + gain * IMG_THIS_PIXEL(inputImage).rgb, 1.0); }}""")
    effect, grey = fg.Effect("sum.fs"), np.uint8([[0, 51], [102, 255]])
    assert effect.parameters["gain"].maximum == [4]
    once = np.dstack([grey / np.float32(255)] * 3)
    effect(grey, gain=2)
    result = effect(inputImage=grey, steps=2)
    assert_same(result[..., :3], 6 * once, 1e-6)
    assert result.alpha == "straight"
    effect.reset()
    assert_same(effect(grey)[..., :3], 2 * once, 1e-6)
    with pytest.raises(fg.ArgumentError, match="gain"):
        effect(grey, gain=5)


def test_an_effect_feeds_back_one_output_and_gives_others():
    effect = fg.Effect("""uniform sampler2D before; out float count; out int step;
        void main() { count = fg_at(before, fg_pos()).x + 2.0; step = fg_step(); }""",
                       feedback={"before": "count"})
    step, count = effect(shape=(1, 2), steps=3, outputs=["step", "count"])
    assert (step.tolist(), count.tolist()) == ([[2, 2]], [[6, 6]])


def test_a_picture_keeps_its_profile_and_alpha_and_shows_in_a_notebook(random):
    pixels = random.integers(0, 256, (32, 48, 4), "u1")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(pixels).save("ïn.png", icc_profile=profile)
    picture = fg.load(Path("ïn.png"))
    assert picture.alpha == "straight"
    small = fg.resize(picture, width=24, filter="nearest")
    fg.save("out.png", small)
    for file in ("out.png", io.BytesIO(small._repr_png_())):
        with Image.open(file) as shown:
            assert shown.info["icc_profile"] == profile
            assert np.array_equal(shown, pixels[1::2, 1::2])
    for scaled in (small.astype("f4"), small.astype("f4") / 255):
        assert np.array_equal(Image.open(io.BytesIO(scaled._repr_png_())), pixels[1::2, 1::2])
    assert fg.ones((32, 32))._repr_png_() is None
    with pytest.warns(fg.Notice, match="clipped") as caught:
        fg.save("clipped.png", small.astype("f4"))
    assert caught[0].filename == __file__


def test_a_failed_save_leaves_the_old_file_and_no_other():
    given = np.arange(24, dtype="f4").reshape(2, 1, 3, 4)
    fg.save("a.npy", fg.asarray(given) + given)
    assert_same(fg.load("a.npy"), 2 * given)
    pending = fg.asarray(given) + given
    given[0] = 0
    with pytest.raises(fg.ChangedError) as caught:
        fg.save("a.npy", pending)
    assert caught.traceback and os.listdir() == ["a.npy"] and np.load("a.npy").flat[1] == 2
    with pytest.raises(OSError, match="absent.png"):
        fg.load("absent.png")
    Path("cut.npy").write_bytes(Path("a.npy").read_bytes()[:-4])
    with pytest.raises(fg.FormatError, match="cut.npy"):
        fg.load("cut.npy")


def test_mpv_shaders_give_what_the_program_gives(random):
    Path("dim.glsl").write_text(
        "//!PARAM gain\n//!TYPE float\n1.0\n\n//!HOOK MAIN\n//!BIND HOOKED\n"
        "vec4 hook() { return gain * HOOKED_tex(HOOKED_pos); }\n")
    pixels = random.integers(0, 256, (6, 8, 3), "u1")
    Image.fromarray(pixels).save("in.png")
    ours = fg.resize(pixels, scale=2, filter="nearest", shaders="dim.glsl", params={"gain": 0.2})
    assert_same(ours, np.rint(0.2 * pixels).astype("u1").repeat(2, 0).repeat(2, 1))
    crisp = ROOT / "assets/crisp.glsl"
    subprocess.run([os.environ["FRAGMA"], "resize", "in.png", "--scale", "2", "--shader", crisp,
                    "-o", "out.png"], check=True)
    assert_same(fg.resize(fg.load("in.png"), 16, shaders=[crisp]), np.array(Image.open("out.png")))
