"""What the tests of the Python package share. PYTHONPATH leads to the package of the build."""
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import fragma as fg

ROOT = Path(__file__).resolve().parents[2]

HEAT = """
uniform sampler2D state;
#pragma fragma reach(state, 1)
uniform float rate;
out float next;
float at(int dx, int dy) { return fg_at(state, fg_pos() + ivec2(dx, dy)).x; }
void main()
{
    next = at(0, 0) + rate * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0 * at(0, 0));
}
"""


def diffuse(state, rate, steps, mode="edge"):
    """HEAT in NumPy."""
    for _ in range(steps):
        around = np.pad(state, 1, mode)
        state = state + rate * (around[1:-1, :-2] + around[1:-1, 2:] + around[:-2, 1:-1]
                                + around[2:, 1:-1] - 4 * state)
    return state


def assert_same(ours, wanted, tolerance=0):
    assert isinstance(ours, fg.Array)
    assert (ours.shape, ours.dtype) == (np.shape(wanted), np.asarray(wanted).dtype)
    if tolerance:
        np.testing.assert_allclose(np.asarray(ours), wanted, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(np.asarray(ours), wanted)


def run_script(text, **options):
    """Runs a program of its own, which has to end well and to say nothing on standard error."""
    result = subprocess.run([sys.executable, "-c", textwrap.dedent(text)], capture_output=True,
                            text=True, timeout=300, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def passes(device=None):
    counters = (device or fg.default_device()).counters()
    return sum(count for name, count in counters.items() if name.startswith("passes_"))


@pytest.fixture
def random():
    return np.random.default_rng(17)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::fragma.Notice")
