"""The libraries as `cmake --install` leaves them."""
import os
import re
import subprocess

import pytest
from conftest import build_hosts, check_host, run


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    """An installation that was moved afterwards, so that no absolute path can help."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("libfragma.a")).parent


@pytest.fixture(scope="module")
def hosts(prefix, tmp_path_factory):
    return build_hosts(tmp_path_factory.mktemp("hosts"), f"-DCMAKE_PREFIX_PATH={prefix}")


def dynamic_entries(path, kind):
    return re.findall(rf"\({kind}\).*\[(.*)\]", run("readelf", "--dynamic", path))


def exported(path):
    table = ["--dynamic"] if path.suffix == ".so" else []
    lines = run("nm", "--extern-only", "--defined-only", *table, path)
    return set(re.findall(r"^\w+ [^A] ([^@\n]+)", lines, flags=re.M))


@pytest.mark.parametrize("suffix", [".so", ".a"])
def test_exactly_the_declared_functions_leave(prefix, libraries, suffix):
    text = "".join(header.read_text() for header in (prefix / "include/fragma").glob("*.h"))
    declared = re.findall(r"\b(fragma_\w+)\(", re.sub(r"/\*.*?\*/", "", text, flags=re.S))
    core, io = (exported(libraries / f"lib{name}{suffix}") for name in ("fragma", "fragma-io"))
    assert core | io == set(declared)
    assert not core & io
    assert "fragma_resize" in core and "fragma_load" in io


def test_sonames_and_dependencies(libraries):
    assert dynamic_entries(libraries / "libfragma.so", "SONAME") == ["libfragma.so.0"]
    assert dynamic_entries(libraries / "libfragma-io.so", "SONAME") == ["libfragma-io.so.0"]
    needed = {re.match("[a-z]+", name)[0]
              for name in dynamic_entries(libraries / "libfragma.so", "NEEDED")}
    assert needed <= {"libc", "libm", "ld"}


@pytest.mark.parametrize("host", ["host_c", "host_cpp", "host_c_static", "host_cpp_static"])
def test_find_package(hosts, host):
    check_host(hosts / host)
    is_shared = "libfragma.so.0" in dynamic_entries(hosts / host, "NEEDED")
    assert is_shared != host.endswith("static")


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config(libraries, hosts, tmp_path, static):
    flags = run("pkg-config", "--cflags", "--libs", *["--static"] * static, "fragma-io",
                env={**os.environ, "PKG_CONFIG_PATH": str(libraries / "pkgconfig")}).split()
    if static:
        flags = [re.sub("^-l(fragma.*)", r"-l:lib\1.a", flag) for flag in flags]
    else:
        flags += [f"-Wl,-rpath,{libraries}", "-lm"]
    run("cc", "-std=c99", hosts.parent / "host/host.c",
        *(hosts / "CMakeFiles/own.dir").rglob("*.o"), *flags, "-o", tmp_path / "host")
    check_host(tmp_path / "host")


def test_shader_tests_join_ctest(prefix, tmp_path):
    files = {
        "CMakeLists.txt": """cmake_minimum_required(VERSION 3.21)
            project(game C)
            find_package(fragma REQUIRED)
            enable_testing()
            fragma_add_tests("my [shaders]" PREFIX gpu/
                INCLUDE_DIRS lib DEFINES TWO=2 LABELS gpu)""",
        "lib/two.glsl": "int two() { return TWO; }",
        "my [shaders]/good.test.glsl":
            "#include <two.glsl>\nvoid test_a() { fg_expect(two(), 2); }",
        "my [shaders]/deep/bad.test.run": "run -e 1.0 --size 1x1 -o missing.png"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    build = tmp_path / "build"
    run("cmake", "-S", tmp_path, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    result = subprocess.run(["ctest", "-L", "gpu"], cwd=build, capture_output=True, text=True)
    assert re.findall(r"#\d: (gpu/.*?) \.*[ *]*(Passed|Failed)", result.stdout) == [
        ("gpu/my [shaders]/deep/bad.test.run", "Failed"),
        ("gpu/my [shaders]/good.test.glsl", "Passed")]
    assert len(list(build.glob("fragma-results/*/report.html"))) == 1
