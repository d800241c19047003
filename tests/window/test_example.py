"""examples/embed, which docs/embedding.md walks through."""
import os
import subprocess

import numpy as np
from scipy import ndimage


def test_the_example_shows_its_scene_and_the_diffused_one(window_of):
    scene = np.full((256, 256, 3), (0, 0, 51.0))
    scene[40:140, 40:140] = 255, 102, 0
    scene[110:170, 110:210] = 0, 204, 255
    diffused = scene
    stencil = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]])[..., None] / 5
    for _ in range(300):
        diffused = ndimage.correlate(diffused, stencil, mode="nearest")

    example = os.path.join(os.environ["FRAGMA_BUILD"], "examples/embed/embed")
    # glfwTerminate() unloads the driver, whose memory then looks leaked.
    window = window_of(subprocess.Popen(example, stderr=subprocess.PIPE,
                                        env={**os.environ, "LSAN_OPTIONS": "detect_leaks=0"}))
    window.wait_for_pixels(np.hstack([scene, diffused])[::-1])
    assert window.quit() == ""
