"""The wheel, built as pip builds it, in a fresh venv outside the checkout."""
import re
import sys

from conftest import ROOT, run

PROGRAM = """
import fragma as fg
fg.save("a.tif", fg.asarray([[1, 2]], "uint8") * 3)
print(fg.load("a.tif").tolist(), fg.__version__)
print(fg.__path__[0])
print(open("/proc/self/maps").read())
"""


def test_wheel(tmp_path, build):
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(python, "-m", "pip", "wheel", "--no-deps", "--config-settings=cmake.build-type=None", ROOT,
        cwd=tmp_path)
    [wheel] = tmp_path.glob("fragma-*-cp311-abi3-*.whl")
    run(python, "-m", "pip", "install", "--no-compile", wheel)
    result, package, maps = run(python, "-I", "-c", PROGRAM, cwd=tmp_path).split("\n", 2)
    assert result == "[[3, 6]] " + run(build / "fragma", "--version").split()[1]
    assert {"py.typed", "_native.pyi"} <= set(run("ls", package).split())
    needed = re.findall(r"(\S+)\.so\S* => (\S+)", run("ldd", f"{package}/_native.abi3.so"))
    assert {name for name, path in needed if not path.startswith(package)} <= {
        "libc", "libm", "libz", "libgcc_s", "libstdc++"}
    assert "/lib/libfragma-tiff.so" in maps and "/libtiff.so" not in maps
