"""fragma as part of another project, through FetchContent and so through add_subdirectory."""
import shutil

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
    hosts = build_hosts(tmp_path, f"-DFRAGMA_URL={origin.as_uri()}", "-DBUILD_SHARED_LIBS=ON",
                        targets=names)
    for name in names:
        check_host(hosts / name)
    cache = (hosts / "CMakeCache.txt").read_text()
    assert "\nCMAKE_BUILD_TYPE:STRING=\n" in cache
    assert "glfw" not in cache and "cmocka" not in cache
