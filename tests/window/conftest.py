"""Driving windows on the display that tests/with-display provides."""
import contextlib
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

sys.path.append(str(Path(__file__).resolve().parents[1]))
from cli.conftest import assets, fragma, program  # noqa: E402, F401


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout


class Window:
    """The one visible window, which belongs to `process`. Positions count from its top left."""

    def __init__(self, process):
        self.process = process
        self.id = self.wait(lambda: xdotool("search", "--onlyvisible", "--name", ".").strip())

    def wait(self, condition):
        """Polls until the condition gives something true, and returns that."""
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read().decode()
            assert time.monotonic() < deadline, xdotool("getwindowname", getattr(self, "id", 0))
            time.sleep(0.02)
        return result

    def pixels(self):
        box = dict(re.findall(r"(\w+)=(\d+)", xdotool("getwindowgeometry", "--shell", self.id)))
        x, y, width, height = (int(box[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        return np.asarray(ImageGrab.grab((x, y, x + width, y + height), xdisplay=""), dtype=int)

    def wait_for_pixels(self, wanted, x=0, y=0, tolerance=1):
        height, width = wanted.shape[:2]
        self.wait(
            lambda: np.abs(self.pixels()[y:y + height, x:x + width] - wanted).max() <= tolerance)

    def wait_for_title(self, pattern):
        return self.wait(lambda: re.search(pattern, xdotool("getwindowname", self.id)))

    def point(self, x, y, *then):
        xdotool("mousemove", "--window", self.id, x, y, *then)

    def press(self, *keys):
        xdotool("windowfocus", "--sync", self.id, "key", *keys)

    def quit(self):
        """Presses Escape, checks the exit status, and gives what was on standard error."""
        self.press("Escape")
        message = self.process.communicate(timeout=60)[1].decode()
        assert self.process.returncode == 0, message
        return message


@pytest.fixture
def window_of():
    """Gives a process's Window, and ends the process after the test."""
    xdotool("mousemove", 1279, 959)
    with contextlib.ExitStack() as stack:
        def watch(process):
            stack.enter_context(process)
            stack.callback(process.kill)
            return Window(process)
        yield watch
