"""What the packaging tests share. FRAGMA_BUILD is the build folder."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def run(*words, **options):
    """The standard output of a command that must succeed."""
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build_hosts(folder, *options, targets=("all",)):
    """Builds a copy of host/ outside the checkout, and gives its build folder."""
    shutil.copytree(HERE / "host", folder / "host")
    run("cmake", "-S", folder / "host", "-B", folder / "build", "-G", "Ninja", *options)
    run("cmake", "--build", folder / "build", "--parallel", os.cpu_count(), "--target", *targets)
    return folder / "build"


def check_host(host):
    folder = host.parent
    picture = Image.new("RGB", (2, 1))
    picture.putdata([(10, 100, 0), (30, 200, 250)])
    picture.save(folder / "in.png")
    picture.save(folder / "in.bmp")
    mean, total, message = run(host, "in.png", "in.bmp", cwd=folder).splitlines()
    assert (mean, total) == ("20 150 125 255", "40")
    assert "missing.png" in message


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["FRAGMA_BUILD"])
