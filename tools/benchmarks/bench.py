"""What a topic is given: fragma, the peers, a clock, and a place for tables and targets."""

import ctypes
import importlib
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, NamedTuple, Optional, Sequence

from benchmarks.library import Fragma

Work = Callable[[], object]
DUEL_ROUNDS = 5  # For each round of a race.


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
    except ImportError:
        return None


def take_turns(works: Sequence[Work], rounds: int) -> list[list[float]]:
    """The seconds of each in each round. Noise reaches all alike, and a first round warms up."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(1 + rounds):
        for work, taken in zip(works, times):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [taken[1:] for taken in times]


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

    def native(self, name: str) -> Optional[ctypes.CDLL]:
        """The module built from native/NAME.c, or None where what it needs is not installed."""
        path = self.build / "bench" / f"{name}.so"
        return ctypes.CDLL(str(path)) if path.exists() else None

    def command(self, *words: object, **environment: str) -> Work:
        """Work that is a whole process, whose standard output is dropped."""
        return lambda: subprocess.run([str(word) for word in words], check=True,
                                      stdout=subprocess.DEVNULL, env={**os.environ, **environment})

    def race(self, contestants: Mapping[str, Optional[Work]],
             rounds: Optional[int] = None) -> dict[str, float]:
        """Each contestant's best time in seconds, leaving out those that are None."""
        present = {name: work for name, work in contestants.items() if work}
        times = take_turns(list(present.values()), min(rounds or self.rounds, self.rounds))
        return {name: min(taken) for name, taken in zip(present, times)}

    def duel(self, first: Work, second: Work) -> Duel:
        """For margins so narrow that one lucky round would decide a race."""
        times = take_turns([first, second], DUEL_ROUNDS * self.rounds)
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

    def print_targets(self) -> bool:
        """Returns whether none was missed."""
        print("## Targets\n")
        print_table(["What", "Target", "Measured", "Verdict"], self._targets)
        return all(row[-1] != "MISSED" for row in self._targets)
