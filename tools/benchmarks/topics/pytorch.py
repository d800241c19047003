"""PyTorch on CUDA: a resize, a sum and a stencil on the same GPU.

FRAGMA_BENCH_TORCH_DEVICE names another of PyTorch's devices, such as cuda:1 or cpu.
"""

import os
from contextlib import ExitStack
from typing import Any, Callable, NamedTuple

import numpy

from benchmarks import pictures
from benchmarks.bench import Bench, milliseconds, optional_module, print_table, skip, times_text
from benchmarks.library import Fragma, Pixels

STEPS = 100
STENCIL = """uniform sampler2D state;
#pragma fragma reach(state, 1)
out float next;
float at(int x, int y) { return fg_at(state, fg_pos() + ivec2(x, y)).x; }
void main() { next = 0.2 * (at(0, 0) + at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1)); }"""


class Case(NamedTuple):
    """`ours` and `theirs` each take their library's array, and return a new one."""

    name: str
    values: Pixels
    wanted: Pixels
    tolerance: float
    ours: Callable[[Any], Any]
    theirs: Callable[[Any], Any]


def resizing(bench: Bench, torch: Any) -> Case:
    """PyTorch has no Lanczos, and filters only floats on CUDA."""
    fragma, values = bench.fragma, pictures.tiled(pictures.load_photo(bench)[1], (3840, 2160))
    desc = fragma.desc("resize", width=1920, height=1080, filter=fragma.lib.FRAGMA_FILTER_BICUBIC)

    def theirs(tensor: Any) -> Any:
        small = torch.nn.functional.interpolate(tensor.permute(2, 0, 1)[None].float(), (1080, 1920),
                                                mode="bicubic", antialias=True)
        return small.round_().clamp_(0, 255).byte()[0].permute(1, 2, 0).contiguous()

    wanted = pictures.resized(values, (1920, 1080), pictures.bicubic).clip(0, 255)
    return Case("RGBA8 bicubic, 4K to 1080p", values, wanted, 0.6,
                lambda array: fragma.create("resize", array, desc), theirs)


def summing(fragma: Fragma) -> Case:
    values = numpy.random.default_rng(1).random((8192, 8192), "f4")
    desc = fragma.desc("reduce")
    wanted = values.sum(dtype=float, keepdims=True)
    return Case("Sum of 64M f32", values, wanted, 1e-5 * wanted.item(),
                lambda array: fragma.create("reduce_to_array", array, desc),
                lambda tensor: tensor.sum().reshape(1, 1))


def diffuse(values: Any, pad: Callable[[Any], Any]) -> Any:
    for _ in range(STEPS):
        wide = pad(values)
        values = 0.2 * (values + wide[1:-1, 2:] + wide[1:-1, :-2] + wide[2:, 1:-1]
                        + wide[:-2, 1:-1])
    return values


def stencil(fragma: Fragma, torch: Any, kernel: Any) -> Case:
    values = numpy.random.default_rng(1).random((2048, 2048), "f4")
    wanted = diffuse(values, lambda part: numpy.pad(part, 1, "edge"))

    def pad(tensor: Any) -> Any:
        return torch.nn.functional.pad(tensor[None], (1, 1, 1, 1), "replicate")[0]

    return Case(f"Five-point stencil, {STEPS} steps at 2048x2048", values, wanted, 1e-5,
                lambda array: fragma.iterate(kernel, array, STEPS),
                lambda tensor: diffuse(tensor, pad))


def race(bench: Bench, torch: Any, device: Any, case: Case) -> dict[str, float]:
    fragma = bench.fragma
    results = {name: numpy.zeros(case.wanted.shape, case.values.dtype)
               for name in ("fragma", "PyTorch")}
    given, received = torch.from_numpy(case.values), torch.from_numpy(results["PyTorch"])
    resident = given.to(device)

    def ours() -> None:
        array = fragma.borrow(case.values)
        result = case.ours(array)
        fragma.call("array_read", result, None, fragma.ffi.from_buffer(results["fragma"]))
        fragma.destroy(array, result)

    def theirs_resident() -> None:
        case.theirs(resident)
        if device.type == "cuda":
            torch.cuda.synchronize(device)

    with ExitStack() as stack:
        kept = fragma.copy(case.values)
        stack.callback(fragma.destroy, kept)
        times = bench.race({"fragma": ours,
                            "PyTorch": lambda: received.copy_(case.theirs(given.to(device))),
                            "fragma, resident": lambda: fragma.destroy(case.ours(kept)),
                            "PyTorch, resident": theirs_resident})
    for name, result in results.items():
        if not abs(result - case.wanted).max() <= case.tolerance:
            raise RuntimeError(f"{case.name}: {name} gave another result than the reference")
    return times


def run(bench: Bench) -> None:
    torch = optional_module("torch")
    chosen = os.environ.get("FRAGMA_BENCH_TORCH_DEVICE")
    if not torch or not (chosen or torch.cuda.is_available()):
        skip("torch")
        print("Skipped: there is no PyTorch with a GPU.\n")
        return
    device, fragma = torch.device(chosen or "cuda"), bench.fragma
    kernel, rows = fragma.kernel(STENCIL), []
    for case in resizing(bench, torch), summing(fragma), stencil(fragma, torch, kernel):
        times = race(bench, torch, device, case)
        for where, suffix in ("Host memory", ""), ("The device", ", resident"):
            ours, theirs = times[f"fragma{suffix}"], times[f"PyTorch{suffix}"]
            rows.append([case.name, where, milliseconds(ours), milliseconds(theirs),
                         times_text(theirs / ours)])
    fragma.lib.fragma_kernel_destroy(kernel)
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device
    print(f"PyTorch {torch.__version__} on {name}, in eager mode, "
          "from memory that is not pinned.\n")
    print_table(["Work", "Data in", "fragma", "PyTorch", "fragma's speed"], rows)
