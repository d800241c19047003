"""Measuring a whole process."""

import subprocess
import time
from typing import IO, NamedTuple, Optional


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # The peak of resident memory.


def measure(*words: object, stdin: Optional[IO[bytes]] = None) -> Usage:
    """GNU time stands in between, since a direct child would inherit this process's peak."""
    start = time.perf_counter()
    result = subprocess.run(["time", "-f", "%U %S %M", *map(str, words)], check=True, text=True,
                            stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    user, system, kibibytes = map(float, result.stderr.splitlines()[-1].split())
    return Usage(seconds, user + system, kibibytes * 1024 / 1e6)
