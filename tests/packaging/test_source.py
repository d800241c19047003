"""The release archive needs neither glad nor Python."""
import os
import shutil
import tarfile

from conftest import ROOT, run


def test_the_archive_carries_the_loader(build, tmp_path):
    with tarfile.open(run(ROOT / "tools/package-source", tmp_path).strip()) as archive:
        archive.extractall(tmp_path / "unpacked")
    source, = (tmp_path / "unpacked").iterdir()
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in "cmake ninja cc as ld ar ranlib objcopy".split():
        # The system's own come first, as others may be scripts.
        (tools / name).symlink_to(shutil.which(name, path=os.defpath) or shutil.which(name))
    bare = {"env": {"PATH": str(tools)}, "cwd": source}
    run("cmake", "-B", "build", "-G", "Ninja", "-DFRAGMA_BUILD_IO=OFF", "-DCMAKE_BUILD_TYPE=None",
        "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF", **bare)
    # The other sources are those that every build compiles.
    run("ninja", "-C", "build", *(f"CMakeFiles/fragma_core.dir/{name}.c.o"
                                  for name in ("generated/src/gl", "src/gl/device")), **bare)
    header = "generated/include/glad/gl.h"
    assert (source / "build" / header).read_bytes() == (build / header).read_bytes()
