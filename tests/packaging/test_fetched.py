"""fragma as part of another project, through FetchContent and so through add_subdirectory."""
import shutil
import subprocess

from conftest import ROOT, build_hosts, check_host, run


def test_fetch_content(tmp_path):
    # A repository made on the spot holds what is not committed yet, and works from a tarball.
    origin = tmp_path / "origin"
    for folder in ("include", "src", "shaders", "tools/cmake"):
        shutil.copytree(ROOT / folder, origin / folder)
    shutil.copy(ROOT / "CMakeLists.txt", origin)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init", "--initial-branch", "main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "Copy")

    names = ["host_c", "host_cpp", "host_c_static"]
    without = [f"-DFRAGMA_WITH_{name}=OFF" for name in
               "JPEG TIFF WEBP AVIF EXR CSV LCMS ASSIMP".split()]
    hosts = build_hosts(tmp_path, f"-DFRAGMA_URL={origin.as_uri()}", "-DBUILD_SHARED_LIBS=ON",
                        *without, targets=names)
    for name in names:
        check_host(hosts / name)
    (hosts / "in.tif").write_bytes(b"II*\0")
    refusal = subprocess.run([hosts / "host_c", "in.png", "in.tif"], cwd=hosts, capture_output=True)
    assert b"in.tif: TIFF needs libtiff" in refusal.stderr
    cache = (hosts / "CMakeCache.txt").read_text()
    assert "\nCMAKE_BUILD_TYPE:STRING=\n" in cache
    assert "glfw" not in cache and "cmocka" not in cache
