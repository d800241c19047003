"""What a topic is given: fragma, the peers, a clock, and a place for tables and targets."""

import ctypes
import importlib
import os
import resource
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, NamedTuple, Optional, Sequence

from benchmarks.library import Fragma

Work = Callable[[], object]
DUEL_ROUNDS = 5  # For each round of a race.
CPU_PEERS = ["libvips", "vipsthumbnail", "zimg", "libplacebo", "Pillow", "NumPy", "numexpr",
             "SciPy", "OpenCV", "scikit-image"]
MODULES = {"vips": "libvips", "placebo": "libplacebo", "bare": "bare GL", "frame": "bare GL",
           "PIL": "Pillow", "scipy": "SciPy", "cv2": "OpenCV", "skimage": "scikit-image",
           "torch": "PyTorch on CUDA"}
missing_peers: set[str] = set()


def skip(peer: str) -> None:
    """Notes that a peer, or its module, is not there."""
    missing_peers.add(MODULES.get(peer, peer))


def milliseconds(seconds: Optional[float]) -> str:
    """A table's cell for a time, or for a peer that is missing."""
    if seconds is None:
        return "-"
    return f"{seconds * 1e3:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def speedup(times: Mapping[str, float], peer: str, ours: str = "fragma") -> Optional[float]:
    """How many times as fast as a peer fragma is, or None where the peer is missing."""
    return times[peer] / times[ours] if peer in times else None


def times_text(ratio: Optional[float]) -> str:
    return "-" if ratio is None else f"{ratio:.2f}x"


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(str(cell) for cell in row) + " |")
    print(flush=True)


def optional_module(name: str) -> Any:
    """A Python peer, or None where it is not installed."""
    try:
        return importlib.import_module(name)
    except (ImportError, OSError):
        skip(name.partition(".")[0])
        return None


def cpu_seconds() -> float:
    """Of all threads, and of the processes that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Turn(NamedTuple):
    seconds: float
    cores: float  # That were busy, on average.


def take_turns(works: Sequence[Work], rounds: int) -> list[list[Turn]]:
    """Each in each round. Noise reaches all alike, and a first round warms up."""
    turns: list[list[Turn]] = [[] for _ in works]
    for _ in range(1 + rounds):
        for work, taken in zip(works, turns):
            spent, start = cpu_seconds(), time.perf_counter()
            work()
            seconds = time.perf_counter() - start
            taken.append(Turn(seconds, (cpu_seconds() - spent) / seconds))
    return [taken[1:] for taken in turns]


class Duel(NamedTuple):
    """Medians over the rounds: of either's seconds, and of the first's over the second's."""

    first: float
    second: float
    ratio: float


class Bench:
    def __init__(self, build: Path, folder: Path, rounds: int) -> None:
        self.build = build
        self.folder = folder  # For files, which go at the end of the topic.
        self.rounds = rounds
        self.program = build / "fragma"
        self.fragma = Fragma(build)
        self._targets: list[tuple[str, str, str, str]] = []
        self._cores: dict[str, list[float]] = {}

    def native(self, name: str) -> Optional[ctypes.CDLL]:
        """The module built from native/NAME.c, or None where what it needs is not installed."""
        path = self.build / "bench" / f"{name}.so"
        if not path.exists():
            skip(name)
            return None
        return ctypes.CDLL(str(path))

    def command(self, *words: object, **environment: str) -> Work:
        """Work that is a whole process, whose standard output is dropped."""
        return lambda: subprocess.run([str(word) for word in words], check=True,
                                      stdout=subprocess.DEVNULL, env={**os.environ, **environment})

    def race(self, contestants: Mapping[str, Optional[Work]],
             rounds: Optional[int] = None) -> dict[str, float]:
        """Each contestant's best time in seconds, leaving out those that are None."""
        present = {name: work for name, work in contestants.items() if work}
        turns = take_turns(list(present.values()), min(rounds or self.rounds, self.rounds))
        best = {name: min(taken) for name, taken in zip(present, turns)}
        for name in best.keys() & CPU_PEERS:
            self._cores.setdefault(name, []).append(best[name].cores)
        return {name: turn.seconds for name, turn in best.items()}

    def duel(self, first: Work, second: Work) -> Duel:
        """For margins so narrow that one lucky round would decide a race."""
        times = [[turn.seconds for turn in taken]
                 for taken in take_turns([first, second], DUEL_ROUNDS * self.rounds)]
        return Duel(statistics.median(times[0]), statistics.median(times[1]),
                    statistics.median(a / b for a, b in zip(*times)))

    def target(self, what: str, figure: Optional[float], *, at_least: Optional[float] = None,
               at_most: Optional[float] = None, unit: str = "x") -> None:
        """Adds a row to the closing table. A figure of None could not be measured."""
        goal = f"at least {at_least:g}" if at_least is not None else f"at most {at_most:g}"
        if figure is None:
            self._targets.append((what, goal + unit, "-", "not measured"))
            return
        met = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
        self._targets.append((what, goal + unit, f"{figure:.2f}{unit}", "met" if met else "MISSED"))

    def fail(self, what: str) -> None:
        self._targets.append((what, "runs to its end", "-", "MISSED"))

    def print_peers(self) -> None:
        print("## Peers\n")
        if missing_peers:
            print(f"Skipped, since they are not there: {', '.join(sorted(missing_peers))}.\n")
        rows = []
        for name in (name for name in CPU_PEERS if name in self._cores):
            cores = self._cores[name]
            alone = sum(count < 1.15 for count in cores)
            rows.append([name, f"{statistics.median(cores):.1f}", f"{alone} of {len(cores)}"])
        if rows:
            print_table(["Peer", "Cores busy, median", "Races on one core"], rows)

    def print_targets(self) -> bool:
        """Returns whether none was missed."""
        print("## Targets\n")
        print_table(["What", "Target", "Measured", "Verdict"], self._targets)
        return all(row[-1] != "MISSED" for row in self._targets)
