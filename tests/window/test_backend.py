"""--backend glfw, and falling back to it."""
import numpy as np
import pytest

NO_EGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"}


def resized(fragma, *options, **keywords):
    np.save("in.npy", np.float32([0, 100]))
    result = fragma("resize", "in.npy", "--size", "4x1", "--filter", "bilinear", "-o", "out.npy",
                    *options, **keywords)
    assert result.stderr == ""
    return np.load("out.npy").tolist()


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_glfw_computes_without_egl(fragma, api):
    options = "--backend", "glfw", "--api", api
    assert resized(fragma, *options, env=NO_EGL) == [0, 25, 75, 100]
    device, = fragma.json("devices", *options, env=NO_EGL)
    assert ("OpenGL ES" in device["gl_version"]) == (api == "gles")


def test_a_hidden_window_stands_in_for_missing_egl(fragma):
    assert resized(fragma, env=NO_EGL) == [0, 25, 75, 100]
    assert "EGL" in fragma.fails(3, "devices", "--backend", "egl", env=NO_EGL)


def test_with_neither_the_message_says_what_to_install(fragma):
    assert "libegl-mesa0" in fragma.fails(3, "devices", env={**NO_EGL, "DISPLAY": None})
    assert "DISPLAY" in fragma.fails(3, "devices", "--backend", "glfw", env={"DISPLAY": None})


def test_a_named_device_is_not_swapped_for_the_window(fragma):
    name = fragma.json("devices", "--backend", "glfw")[0]["name"]
    assert fragma.json("devices", "--backend", "glfw", "--device", name[:6].upper())
    for backend in ([], ["--backend", "glfw"]):
        assert "voodoo" in fragma.fails(3, "devices", "--device", "voodoo", *backend)
