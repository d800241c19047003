"""The Debian package, unpacked rather than installed."""
import numpy as np
from conftest import ROOT, run
from PIL import Image


def test_the_packaged_program_resizes_a_photo(build, tmp_path):
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path)
    package, = tmp_path.glob("fragma_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libegl1", "libgl1-mesa-dri", "libjpeg", "libglfw3"))
    run("dpkg-deb", "--extract", package, tmp_path)
    usr = tmp_path / "usr"
    assert ".TH" in (usr / "share/man/man1/fragma.1").read_text()
    assert "complete" in (usr / "share/bash-completion/completions/fragma").read_text()
    assert (usr / "include/fragma/fragma.h").exists()

    photo = min(ROOT.glob("assets/*.jpg"))
    original = Image.open(photo)
    size = original.width * 2 // 3, original.height * 2 // 3
    run(usr / "bin/fragma", "resize", photo, "--size", "%dx%d" % size, "-o", tmp_path / "out.png")
    wanted = np.dstack([np.asarray(band.convert("F").resize(size, Image.LANCZOS))
                        for band in original.split()]).clip(0, 255)
    assert np.abs(np.asarray(Image.open(tmp_path / "out.png")) - wanted).max() <= 1
