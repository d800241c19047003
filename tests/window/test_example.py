"""examples/bloom and examples/embed, which docs/embedding.md walks through."""
import os
import subprocess

import numpy as np
from PIL import Image
from scipy import ndimage


def start(name):
    # glfwTerminate() unloads the driver, whose memory then looks leaked.
    return subprocess.Popen(os.path.join(os.environ["FRAGMA_BUILD"], "examples", name, name),
                            stderr=subprocess.PIPE,
                            env={**os.environ, "LSAN_OPTIONS": "detect_leaks=0"})


def bloomed(width, height, key):
    scene = np.zeros((height, width, 3))
    for x, y, across, down, light in [
            (0, 0, 16, 16, (1 / 32, 3 / 64, 1 / 16)), (0, 0, 16, 4, (1 / 8, 1 / 16, 1 / 32)),
            (2, 7, 4, 6, (0.5, 1, 2)), (9, 10, 1, 1, (24, 12, 3)), (13, 5, 1, 2, (1, 8, 2))]:
        rest = scene[y * height // 16:, x * width // 16:]
        rest[:down * height // 16, :across * width // 16] = light
    light = scene * key / np.exp(np.log(scene @ [0.2126, 0.7152, 0.0722] + 0.001).mean())
    for channel in range(3):
        glare = Image.fromarray(np.maximum(light[..., channel] - 1, 0).astype(np.float32))
        bloom = np.asarray(glare.resize((round(width / 4), round(height / 4)), Image.BOX))
        for axis in 0, 1:
            bloom = ndimage.correlate1d(bloom, np.array([1, 8, 28, 56, 70, 56, 28, 8, 1]) / 256,
                                        axis, mode="nearest")
        light[..., channel] += np.asarray(
            Image.fromarray(bloom).resize((width, height), Image.BILINEAR))
    return 255 * np.sqrt(light / (1 + light))[::-1]


def test_the_bloom_example_follows_its_window_and_its_key(window_of):
    window = window_of(start("bloom"))
    window.wait_for_pixels(bloomed(480, 320, 0.18))
    subprocess.run(["xdotool", "windowsize", "--sync", window.id, "333", "401"], check=True)
    window.wait_for_pixels(bloomed(333, 401, 0.18))
    subprocess.run(["xdotool", "windowfocus", "--sync", window.id, "keydown", "Up"], check=True)
    window.wait_for_pixels(bloomed(333, 401, 0.72))
    assert window.quit() == ""


def test_the_example_shows_its_scene_and_the_diffused_one(window_of):
    scene = np.full((256, 256, 3), (0, 0, 51.0))
    scene[40:140, 40:140] = 255, 102, 0
    scene[110:170, 110:210] = 0, 204, 255
    diffused = scene
    stencil = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]])[..., None] / 5
    for _ in range(300):
        diffused = ndimage.correlate(diffused, stencil, mode="nearest")

    window = window_of(start("embed"))
    window.wait_for_pixels(np.hstack([scene, diffused])[::-1])
    assert window.quit() == ""
