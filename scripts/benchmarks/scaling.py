"""Wall time of the main calls on one thread, and their gain from 2, 4, 8 ... up to every core.

Each case makes a call that takes `threads`. Words on the command line pick cases by name.
"""

import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial as call
from multiprocessing import get_context

import numpy as np
import xarray as xr

import spinnet as sn
from inputs import glass, hopfield
from spinnet import basins, graphs, studies
from spinnet._threads import usable_cores


def cubic(L):
    return sn.spin_glass(graphs.lattice((L, L, L)), seed=1)


def field(name, function, *arguments, **options):
    return lambda threads: getattr(function(*arguments, threads=threads, **options), name)


def seeded(name, function, *arguments, **options):
    return field(name, function, *arguments, seed=1, **options)


def in_processes(study):
    """The time includes starting the workers."""

    def work(threads):
        with ProcessPoolExecutor(threads, get_context("spawn")) as pool:
            return study(executor=pool)

    return work


STUDIES = {
    "phase_diagram": call(studies.phase_diagram, samples=1, seed=1),
    "capacity": call(studies.capacity, samples=2, seed=1),
    "basins": call(studies.basins, seed=1),
    "damage": call(studies.damage, seed=1),
    "modularity": call(studies.modularity, samples=2, seed=1),
    "ferromagnet": call(studies.ferromagnet, seed=1),
    "edwards_anderson": call(studies.edwards_anderson, samples=2048, sweeps=4000, seed=1),
    "sherrington_kirkpatrick": call(studies.sherrington_kirkpatrick, seed=1),
}
CASES = {
    "sample, Hebb": lambda: seeded("states", sn.sample, hopfield(3001, 177), 0.8, 600, replicas=64),
    "sample, SK": lambda: seeded("states", sn.sample, glass(1024), 1.5, 1000, replicas=64),
    "sample, cubic": lambda: seeded(
        "states", sn.sample, cubic(16), 1, 15_000, replicas=64, order="fixed"
    ),
    "temper": lambda: seeded(
        "states", sn.temper, cubic(8), np.linspace(0.9, 2, 16), 10_000, replicas=32
    ),
    "anneal": lambda: seeded("states", sn.anneal, cubic(16), 10_000),
    "relax": lambda: seeded(
        "states", sn.relax, hopfield(1777, 131), sn.random_patterns(4000, 1777, seed=2)
    ),
    "basins.volume": lambda: seeded("stored", basins.volume, hopfield(1000, 30), 30_000),
    "basins.census": lambda: seeded("counts", basins.census, hopfield(300, 10), 200_000),
    "log_partition": lambda: seeded("log_z", sn.log_partition, glass(300), sweeps=1000),
    "exact.solve": lambda: field("correlations", sn.exact.solve, glass(28), 1),
    **{f"studies.{name}": lambda study=study: study for name, study in STUDIES.items()},
    **{f"processes, {name}": call(in_processes, study) for name, study in STUDIES.items()},
}


def wall_time(work, threads, expected):
    started = time.perf_counter()
    found = work(threads=threads)
    elapsed = time.perf_counter() - started
    same = xr.Dataset.equals if isinstance(found, xr.Dataset) else np.array_equal
    if not same(found, expected):
        sys.exit(f"the result on {threads} threads differs from that on {usable_cores()}")
    return elapsed


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    cores = usable_cores()
    counts = sorted({2**k for k in range(1, cores.bit_length())} | {cores})
    print("| call | one thread |", *(f"{count} |" for count in counts))
    print("|---" * (2 + len(counts)) + "|")
    for name, prepare in CASES.items():
        if any(text in name for text in sys.argv[1:] or [""]):
            work = prepare()
            expected = work(threads=cores)
            alone, *shared = (wall_time(work, count, expected) for count in [1, *counts])
            print(
                f"| {name} | {alone:.2f} s |", *(f"{alone / t:.1f} |" for t in shared), flush=True
            )
