"""The program on a host that is short of memory, or whose driver fails."""
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).resolve().parent
# The dynamic loader ends the process by itself where it finds no room for a thread's variables.
LOADER_FAILURE = 127, "cannot allocate memory"


def limited(kind, megabytes):
    def apply():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(kind, (megabytes << 20,) * 2)
    return apply


@pytest.fixture
def unsanitized(fragma):
    if b"__asan_init" in Path(fragma.path).read_bytes():
        pytest.skip("AddressSanitizer reserves terabytes of addresses")


def crash(fragma, number, **options):
    """The status and message of a process that gets a signal while it writes a file."""
    with fragma.start("convert", "-", "--raw", "1x1:gray", "-o", "out.raw", **options) as process:
        try:
            process.stdin.write(b"\1")
            process.stdin.flush()
            deadline = time.monotonic() + 120
            while not os.listdir():
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            process.send_signal(number)
            return process.wait(60), process.stderr.read().decode()
        finally:
            process.kill()


@pytest.mark.parametrize("kind, megabytes", [
    *((resource.RLIMIT_AS, size) for size in (30, 150, 200, 250, 275, 300, 325, 350, 400, 600)),
    *((resource.RLIMIT_DATA, size) for size in (30, 60, 100))])
def test_too_little_memory_is_named_and_leaves_no_file(fragma, unsanitized, kind, megabytes):
    np.save("in.npy", np.full((1000, 1000), 7, np.float32))
    result = fragma.run("resize", "in.npy", "--scale", 3, "--filter", "nearest", "-o", "out.npy",
                        preexec_fn=limited(kind, megabytes))
    if result.returncode == 0:
        assert megabytes > 30 and (np.load("out.npy") == 7).all()
        return
    assert os.listdir() == ["in.npy"] and "install" not in result.stderr
    if LOADER_FAILURE[1] in result.stderr and result.returncode == LOADER_FAILURE[0]:
        return
    assert result.returncode == 3 and "memory" in result.stderr.splitlines()[-1]


def test_a_software_device_has_only_the_memory_that_is_allowed(fragma, unsanitized):
    words = "devices", "--device", "software"
    whole = fragma.json(*words)[0]["memory_bytes"]
    device, = fragma.json(*words, preexec_fn=limited(resource.RLIMIT_AS, 3000))
    assert device["memory_bytes"] == min(whole, 3000 << 20)


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT])
def test_a_crash_with_memory_to_spare_stays_a_crash_and_leaves_no_file(fragma, unsanitized, number):
    assert crash(fragma, number, preexec_fn=limited(resource.RLIMIT_CORE, 0)) == (-number, "")
    assert not os.listdir()


def test_a_gpu_that_cannot_be_opened_is_named(fragma):
    root = HERE.parents[1]
    subprocess.run(["cc", "-shared", "-fPIC", "-I", root / "src", "-I", root / "include",
                    HERE / "mocks/egl_with_broken_gpu.c", "-o", "libEGL.so.1"], check=True)
    real = subprocess.check_output(["cc", "-print-file-name=libEGL.so.1"], text=True).strip()
    env = {"LD_LIBRARY_PATH": os.getcwd(), "REAL_EGL": real, "FRAGMA_DEVICE": None}
    reason = "EGL cannot open no/such/renderD128"
    np.save("a.npy", np.float32([1, 2]))
    for choice in ([], ["--device", "auto"]):
        result = fragma("dot", "a.npy", "a.npy", *choice, env=env)
        assert result.stdout.split() == [b"5"]
        notice, = result.stderr.splitlines()
        assert "a GPU cannot be used" in notice and reason in notice
    assert reason in fragma("devices", env=env).stderr
    assert reason in fragma.fails(3, "devices", "--device", 0, env=env)
    for choice in (["--device", "software"], ["--quiet"]):
        assert fragma("dot", "a.npy", "a.npy", *choice, env=env).stderr == ""
