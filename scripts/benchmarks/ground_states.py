"""The expected seconds to reach a target, on one thread, beside the peers at their best.

Each peer tries several run lengths, and the best one counts. Its time is that of one read, without
set-up, over the share of reads that succeed. spinnet's is the mean of whole calls on a fresh model.
"""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import spinnet as sn
from peers import dwave, jij, tabu
from timing import data

BUDGET = 3.0  # seconds for each peer at each length
SEEDS = 20


def timed(work: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    started = time.perf_counter()
    energies = work()
    return time.perf_counter() - started, energies


def time_to_target(read: Callable[..., np.ndarray], target: float) -> float:
    one, three = (timed(partial(read, num_reads=k))[0] for k in (1, 3))
    reads = int(np.clip(BUDGET / max((three - one) / 2, 1e-3), 4, 1000))
    seconds, energies = timed(partial(read, num_reads=reads))
    hits = np.mean(energies <= target + 1e-6)
    return (seconds - one) / (reads - 1) / hits if hits else math.inf


def compare(name: str, model: sn.Ising, target: float) -> None:
    lengths = 100, 300, 1000, 3000, 10_000
    peers = {
        "dwave": [partial(dwave(model), num_sweeps=k) for k in lengths],
        "openjij": [partial(jij(model), num_sweeps=k) for k in lengths],
        "tabu": [partial(tabu(model), timeout=k) for k in (20, 200)],
    }
    times = {
        peer: min(time_to_target(read, target) for read in reads) for peer, reads in peers.items()
    }
    sn.ground_state(model, time_limit=0)
    fresh = [sn.Ising(model.J) for _ in range(SEEDS)]
    started = time.perf_counter()
    for seed, each in enumerate(fresh):
        assert sn.ground_state(each, target=target, seed=seed, threads=1).energy <= target + 1e-6
    mean = (time.perf_counter() - started) / SEEDS
    listed = ", ".join(f"{peer} {seconds:.3f}" for peer, seconds in times.items())
    print(f"{name}: {listed}; spinnet {mean:.3f}; ratio {min(times.values()) / mean:.1f}")


for graph, cut in ("G1", 11624), ("G22", 0.999 * 13359):
    couplings = sn.io.read_couplings(data(f"{graph}.txt"), maxcut=True)
    compare(graph, couplings, -couplings.J.sum() / 2 - 2 * cut)
glass = sn.sherrington_kirkpatrick(512, seed=1)
compare("SK, n = 512", glass, sn.ground_state(glass, seed=0).energy)
