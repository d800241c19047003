"""The conjugate-gradient example against SciPy's direct solver."""
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import sparse
from scipy.sparse.linalg import spsolve


def test_solves_the_plate_without_reading_back(fragma):
    size = 45
    files = [Path(name).resolve() for name in ("heat.npy", "found.npy", "plate.png")]
    printed = subprocess.run(["examples/conjugate_gradient", str(size), "150", *files],
                             cwd=Path(fragma.path).parent, stdout=subprocess.PIPE, text=True,
                             check=True).stdout
    assert "bytes read back: 0\n" in printed

    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(size, size))
    heat = np.load("heat.npy").astype(float)
    assert heat.min() < 0 < heat.max()
    wanted = spsolve(sparse.kronsum(line, line).tocsc(), heat.ravel()).reshape(size, size)
    np.testing.assert_allclose(np.load("found.npy"), wanted, rtol=0, atol=1e-5 * wanted.max())

    red, _, blue = np.asarray(Image.open("plate.png"))[wanted == wanted.max()][0]
    assert red > 2 * int(blue)
