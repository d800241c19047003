"""Each release's command lines, test files and golden files, which today's program must still
answer alike. record.py wrote the answers with the release's own program."""
import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from record import read_commands, run_line

RELEASES = sorted(path.parent for path in Path(__file__).resolve().parent.glob("*/answers.json"))
# These depend on the machine, the clock or the wording, so only their types are promised.
VARYING = {"seconds", "message", "name", "index", "gl_version", "max_texture", "memory_bytes"}


def recorded(name):
    return [pytest.param(release, key, value, id=f"{release.name} {key}") for release in RELEASES
            for key, value in json.loads((release / name).read_text()).items()]


@pytest.fixture
def program():
    return os.path.abspath(os.environ["FRAGMA"])


def kind_of(value):
    return float if type(value) is int else type(value)


def assert_same_json(now, then, varying):
    """An object may gain keys."""
    assert kind_of(now) == kind_of(then)
    if isinstance(then, dict):
        for key, value in then.items():
            assert kind_of(now[key]) == kind_of(value), key
            if key not in varying:
                assert_same_json(now[key], value, varying)
    elif isinstance(then, list):
        assert len(now) == len(then)
        for pair in zip(now, then):
            assert_same_json(*pair, varying)
    else:
        assert now == (pytest.approx(then, rel=1e-5) if isinstance(then, float) else then)


def read_values(path):
    """What describes a file, and its values."""
    data = path.read_bytes()
    if data.startswith(b"\x93NUMPY"):
        values = np.load(path)
        return (values.dtype, values.shape), values
    if path.suffix in (".csv", ".tsv"):
        values = np.loadtxt(path, delimiter="," if path.suffix == ".csv" else "\t")
        return values.shape, values
    if path.suffix == ".raw":
        return len(data), np.frombuffer(data, np.uint8)
    if path.suffix == ".y4m":
        header, frames = data.split(b"\n", 1)
        tags = {tag for tag in header.split() if not tag.startswith(b"X")}
        return (tags, len(frames)), np.frombuffer(frames, np.uint8)
    picture = Image.open(path)
    return (picture.format, picture.mode, picture.size), np.asarray(picture)


def assert_same_file(now, then):
    if then.suffix == ".json":
        trace = json.loads(then.read_text())
        assert_same_json(json.loads(now.read_text()), trace, varying=set(trace))
    elif then.suffix == ".xml":
        for new, old in zip(*(ElementTree.parse(path).iter() for path in (now, then)), strict=True):
            assert new.tag == old.tag and set(new.attrib) >= set(old.attrib)
    elif then.suffix == ".html":
        assert now.read_text().splitlines()[0] == then.read_text().splitlines()[0]
    elif "drawn" in then.name or then.name.endswith(".diff.png"):
        # A chart or a heat map, whose look may change.
        assert Image.open(now).format == Image.open(then).format
    else:
        (new_kind, new), (old_kind, old) = read_values(now), read_values(then)
        assert new_kind == old_kind
        is_rounded = old.dtype == np.uint8 and then.suffix != ".npy"
        np.testing.assert_allclose(np.float64(new), np.float64(old), rtol=1e-5,
                                   atol=1 if is_rounded else 1e-6)


@pytest.mark.parametrize("release, line, answer", recorded("answers.json"))
def test_a_command_line_gets_its_answer(program, tmp_path, release, line, answer):
    shutil.copytree(release / "files", tmp_path, dirs_exist_ok=True)
    result, objects = run_line(program, line, tmp_path)
    assert result.returncode == answer["status"], result.stderr
    # A test's name is no device's, and stays.
    assert_same_json(objects, answer["json"], VARYING - {"name"} if "test" in line else VARYING)
    for path in answer["written"]:
        assert_same_file(tmp_path / path, release / "written" / path)


@pytest.mark.parametrize("release, command, flags", recorded("flags.json"))
def test_every_flag_parses_with_every_value(program, release, command, flags):
    for flag, values in flags.items():
        words = [f"{flag}{'=' * flag.startswith('--')}{value}" for value in values] or [flag]
        result = subprocess.run([program, command, "--help", *words], capture_output=True)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_record_is_whole(release):
    """Each line has its answer, and each flag a line. `view` needs a window, so it only parses."""
    lines = read_commands(release)
    assert lines == list(json.loads((release / "answers.json").read_text()))
    flags = json.loads((release / "flags.json").read_text())
    shared = set(flags["devices"]) | set(flags["convert"]) & set(flags["scan"])
    for command in flags.keys() - {"view"}:
        for flag in (flag for flag in flags[command] if flag.startswith("--")):
            assert any(flag in line.split() for line in lines
                       if flag in shared or line.startswith(command)), (command, flag)
