"""What the command-line tests share. FRAGMA is the program's path.

    def test_mean(fragma):                  # Each test runs in an empty folder of its own.
        np.save("a.npy", values)
        assert fragma.json("reduce", "a.npy")[0]["mean"] == [2.5]
        assert "a.npz" in fragma.fails(2, "reduce", "a.npz")
"""
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class Program:
    """Runs fragma. Words may be paths or numbers, and `env` adds to the environment, where a
    value of None removes a variable. Other keywords go to subprocess."""

    def __init__(self, path):
        self.path = path

    def start(self, *words, env=None, **options):
        """A running process, with pipes for the streams that are not given."""
        merged = {**os.environ, **(env or {})}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [self.path, *(word if isinstance(word, bytes) else str(word) for word in words)],
            env={name: value for name, value in merged.items() if value is not None},
            **{**streams, **options})

    def run(self, *words, input=b"", **options):
        """The finished process, whatever its status: stdout is bytes, and stderr text."""
        with self.start(*words, **options) as process:
            try:
                out, err = process.communicate(input, timeout=300)
            finally:
                process.kill()
        return subprocess.CompletedProcess(
            process.args, process.returncode, out, (err or b"").decode(errors="replace"))

    def __call__(self, *words, status=0, **options):
        """As run(), and checks the exit status."""
        result = self.run(*words, **options)
        assert result.returncode == status, result.stderr
        return result

    def json(self, *words, **options):
        """Adds --json, and gives the object of each line."""
        lines = self(*words, "--json", **options).stdout.splitlines()
        return [json.loads(line.decode(), parse_constant=refuse_constant) for line in lines]

    def fails(self, status, *words, **options):
        """Checks the exit status, and gives the message."""
        message = self(*words, status=status, **options).stderr
        assert message
        return message


@pytest.fixture(scope="session")
def program():
    return Program(os.path.abspath(os.environ["FRAGMA"]))


@pytest.fixture
def fragma(program, tmp_path, monkeypatch):
    """The program, with tmp_path as the current folder."""
    monkeypatch.chdir(tmp_path)
    return program


@pytest.fixture(scope="session")
def assets():
    return ROOT / "assets"


@pytest.fixture(scope="session")
def data():
    """The folder of public test files."""
    if not os.environ.get("FRAGMA_TEST_DATA"):
        pytest.skip("FRAGMA_TEST_DATA is not set")
    return Path(os.environ["FRAGMA_TEST_DATA"]).resolve()
