"""The shader examples, run as docs/examples.md says, against NumPy."""
from pathlib import Path

import numpy as np
from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_gray_scott(fragma):
    folder = EXAMPLES / "gray_scott"
    fragma("run", folder / "start.glsl", "--size", "56x40", "-o", "start.npy")
    fragma("run", folder / "step.glsl", "-i", "start.npy", "--feedback", "state", "--steps", 1000,
           "-o", "end.npy")
    fragma("run", folder / "paint.glsl", "-i", "end.npy", "-o", "end.png")

    state = np.load("start.npy").astype(float)
    for _ in range(1000):
        u, v = state[..., 0], state[..., 1]
        around = sum(np.roll(state, shift, axis) for shift in (-1, 1) for axis in (0, 1))
        state = state + [0.2, 0.1] * (around - 4 * state) + np.dstack(
            [0.037 * (1 - u) - u * v * v, u * v * v - (0.037 + 0.06) * v])
    np.testing.assert_allclose(np.load("end.npy"), state, rtol=0, atol=1e-4)
    v = state[..., 1]
    assert v.std() > 0.05, "no pattern grew"
    with Image.open("end.png") as image:
        assert np.corrcoef(np.asarray(image)[..., 1].ravel(), v.ravel())[0, 1] > 0.95


def test_particles(fragma):
    folder = EXAMPLES / "particles"
    names = "position", "direction", "radius"

    def each(option, pattern):
        return [word for name in names for word in (option, pattern.format(name))]

    fragma("run", folder / "start.glsl", "--size", "60x1", *each("-o", "{0}={0}.npy"))
    position, direction, radius = (np.load(f"{name}.npy").astype(float) for name in names)
    radius = radius[..., None]
    fragma("run", folder / "step.glsl", "--steps", 300, *each("-i", "{0}={0}.npy"),
           *each("--feedback", "next_{0}={0}"), *each("-o", "next_{0}={0}.npy"))
    fragma("run", folder / "paint.glsl", "--size", "200x200", *each("-i", "{0}={0}.npy"),
           "-o", "particles.png")

    bounces = 0
    for _ in range(300):
        moved = position + 0.004 * direction
        inside = np.clip(moved, radius, 1 - radius)
        hit = moved != inside
        position, direction = 2 * inside - moved, np.where(hit, -direction, direction)
        radius = np.where(hit.any(axis=2, keepdims=True), radius * 0.9, radius)
        bounces += hit.sum()
    assert bounces > 60
    for name, wanted in zip(names, (position, direction, radius)):
        np.testing.assert_allclose(np.load(f"{name}.npy"), wanted, rtol=0, atol=2e-5)
    with Image.open("particles.png") as image:
        x, y = (position[0] * 200).astype(int).T
        assert (np.asarray(image)[y, x].min(axis=1) > 90).all(), "a disc is not drawn"
