"""Measuring a whole process."""

import subprocess
import sys
from typing import IO, NamedTuple, Optional


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # The peak of resident memory.


# It stands in between, since a direct child would inherit the benchmark's own peak of memory.
LAUNCHER = """import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)"""


def measure(*words: object, stdin: Optional[IO[bytes]] = None) -> Usage:
    result = subprocess.run([sys.executable, "-Sc", LAUNCHER, *map(str, words)], check=True,
                            text=True, stdin=stdin, stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE)
    seconds, cpu_seconds, kibibytes = map(float, result.stderr.splitlines()[-1].split())
    return Usage(seconds, cpu_seconds, kibibytes * 1024 / 1e6)
