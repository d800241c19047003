"""Times fragma beside other libraries in one run, and prints the ratios as Markdown."""

import argparse
import importlib
import os
import pkgutil
import platform
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

from benchmarks import topics
from benchmarks.bench import DUEL_ROUNDS, Bench


def processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def run_topic(bench: Bench, name: str) -> None:
    """A topic that fails is reported, and does not cost the figures of the others."""
    start = time.perf_counter()
    try:
        topic = importlib.import_module(f"{topics.__name__}.{name}")
        print(f"## {(topic.__doc__ or name).splitlines()[0].rstrip('.')}\n", flush=True)
        topic.run(bench)
    except Exception:
        traceback.print_exc()
        bench.fail(f"The topic {name}")
    shutil.rmtree(bench.folder)
    bench.folder.mkdir()
    print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)


def main() -> int:
    known = sorted(module.name for module in pkgutil.iter_modules(topics.__path__))
    parser = argparse.ArgumentParser(
        prog="tools/bench", description=__doc__,
        epilog="FRAGMA_DEVICE chooses the device, FRAGMA_PASS_STYLE the pass style, and "
               "FRAGMA_BENCH_PHOTO the picture. The exit status is 1 if a target is missed "
               "or a topic fails.")
    parser.add_argument("topics", nargs="*", metavar="TOPIC",
                        help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--rounds", type=int, default=5, help="timed rounds of each race (5)")
    options = parser.parse_args()
    for name in options.topics:
        if name not in known:
            parser.error(f"no topic is called {name}: choose from {', '.join(known)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory(prefix="fragma-bench-") as folder:
        bench = Bench(Path(os.environ["FRAGMA_BUILD"]).resolve(), Path(folder), options.rounds)
        print(f"{processor()}, {len(os.sched_getaffinity(0))} cores; {bench.fragma.describe()}. "
              f"Times are the best of {options.rounds} interleaved rounds, or the median of "
              f"{DUEL_ROUNDS * options.rounds} where stated.\n")
        for name in options.topics or known:
            run_topic(bench, name)
        print(f"In this process, {bench.fragma.describe_passes()}.\n")
        bench.print_peers()
        return 0 if bench.print_targets() else 1


if __name__ == "__main__":
    sys.exit(main())
