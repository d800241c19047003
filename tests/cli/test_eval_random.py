"""Seeded random expressions against NumPy.

FRAGMA_EXPRESSIONS=10000 runs that many in all, and FRAGMA_SEED=N starts from another seed.
"""
import os

import numpy as np
import pytest
from random_expressions import Generator, find_fault

COUNT = int(os.environ.get("FRAGMA_EXPRESSIONS", 300))
FIRST_SEED = int(os.environ.get("FRAGMA_SEED", 0))
TOGETHER = 5  # Expressions that share their inputs, and are computed in one run.

# The share of the expressions, the options and the environment. Without doubles, f32 has to do.
MODES = {
    "whole": (0.45, [], {}),
    "paged": (0.2, ["--max-texture", 16, "--max-memory", "1M"], {}),
    "gles": (0.2, ["--api", "gles", "--precision", "f32"], {"MESA_GLES_VERSION_OVERRIDE": "3.0"}),
    "softpipe": (0.15, ["--precision", "f32"], {"GALLIUM_DRIVER": "softpipe"}),
}


def find_faults(fragma, values, options, env):
    text = "a; b; c\n" + "\n".join(f"r{i} = {value.text}" for i, value in enumerate(values))
    result = fragma.run("eval", text, "-q", *(f"--input={name}={name}.npy" for name in "abc"),
                        *(f"--output=r{i}=r{i}.npy" for i in range(len(values))), *options, env=env)
    if result.returncode and len(values) > 1:
        alone = [fault for value in values for fault in find_faults(fragma, [value], options, env)]
        return alone or [f"{text}: only together: {result.stderr}"]
    if result.returncode:
        return [f"{values[0].text}: exit status {result.returncode}: {result.stderr}"]
    return [f"{value.text}: {fault}" for i, value in enumerate(values)
            if (fault := find_fault(value, np.load(f"r{i}.npy")))]


@pytest.mark.parametrize("mode", MODES)
def test_expressions_agree_with_numpy(fragma, mode):
    share, options, env = MODES[mode]
    faults = []
    for seed in range(FIRST_SEED, FIRST_SEED + round(COUNT * share / TOGETHER)):
        generator = Generator([seed, list(MODES).index(mode)], "--precision" in options)
        for name, array in generator.inputs.items():
            np.save(name, array)
        inputs = ", ".join(f"{name}: {array.dtype} {array.shape}"
                           for name, array in generator.inputs.items())
        values = [generator.expression() for _ in range(TOGETHER)]
        for fault in find_faults(fragma, values, options, env):
            faults.append(f"seed {seed} ({inputs}): {fault}")
            print(mode, faults[-1], flush=True)
    assert not faults, f"{len(faults)} faults"
