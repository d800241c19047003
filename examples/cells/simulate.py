#!/usr/bin/env python3
"""Writes stack.npy: eight noisy 16-bit exposures of 60 glowing cells under uneven light."""
import numpy

FRAMES, HEIGHT, WIDTH, CELLS = 8, 256, 384, 60

random = numpy.random.default_rng(1)
y, x = numpy.mgrid[:HEIGHT, :WIDTH]
light = 2000 + 3.0 * x
centres: list[complex] = []
while len(centres) < CELLS:
    centre = complex(random.uniform(10, WIDTH - 10), random.uniform(10, HEIGHT - 10))
    if all(abs(centre - other) > 22 for other in centres):
        centres.append(centre)
        spread = abs(x + 1j * y - centre) / random.uniform(4, 7)
        light += random.uniform(500, 900) * numpy.exp(-spread**2)
stack = random.normal(light, 500, (FRAMES, HEIGHT, WIDTH))
stack[random.random(stack.shape) < 0.005] = 65535  # Hot pixels.
numpy.save("stack.npy", stack.clip(0, 65535).astype(numpy.uint16))
