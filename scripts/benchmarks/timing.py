"""How the benchmarks measure: side by side, in turns, keeping the best of each."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from threadpoolctl import threadpool_limits


def best_times(
    *works: Callable[[], object], rounds: int = 5, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Seconds for each piece of work, with BLAS on one thread. A first round compiles them."""
    times: list[list[float]] = [[] for _ in works]
    with threadpool_limits(1):
        for _ in range(1 + rounds):
            for work, seconds in zip(works, times, strict=True):
                started = clock()
                work()
                seconds.append(clock() - started)
    return [min(seconds[1:]) for seconds in times]


def in_fresh_process(code: str) -> str:
    """The wall time and the peak memory of a program, start-up included."""
    report = f"import resource; print(resource.getrusage({resource.RUSAGE_SELF}).ru_maxrss)"
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", f"{code}\n{report}"], text=True)
    peak = int(output.split()[-1]) * (1 if sys.platform == "darwin" else 1024)
    return f"{time.perf_counter() - started:.1f} s, peak {peak / 1e9:.2f} GB"


def data(name: str) -> Path:
    """A public data set, from the folder that SPINNET_DATA names."""
    return Path(os.environ["SPINNET_DATA"], name)
