"""Fits to the retina with default settings, each judged by a run of 4 million sweeps of its own."""

import os
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import spinnet as sn

RETINA = sn.io.read_spins(Path(os.environ["SPINNET_DATA"], "bint_fishmovie32_100.mat"), dtype="i1")


def co_firing(spins: np.ndarray) -> np.ndarray:
    x = (spins > 0).reshape(-1, spins.shape[-1]).astype(np.float32)
    return (x.T @ x)[np.triu_indices(x.shape[1])].astype(np.float64) / len(x)


def independent_z(model: sn.Ising | sn.KPairwise, data: np.ndarray, order: str) -> float:
    run, total = sn.sample(model, 1, 0, replicas=40, burn_in=1000, order=order, seed=99), 0.0
    for _ in range(100):
        run = sn.sample(model, 1, 1000, start=run, order=order, record="history", threads=1)
        total += co_firing(run.history)
    f, M = co_firing(data), len(data)
    return np.sqrt(np.mean((total / 100 - f) ** 2 * M / np.maximum(f * (1 - f), 1 / M)))


def report(name: str, cells: np.ndarray, k_pairwise: bool = False) -> None:
    data, started = RETINA[:, cells], time.process_time()
    fit = sn.maxent.fit(data, k_pairwise=k_pairwise, seed=1, threads=1)
    seconds = time.process_time() - started
    fixed, random = (independent_z(fit.model, data, order) for order in ("fixed", "random"))
    name += ", K-pairwise" * k_pairwise
    print(f"{name:30} {seconds:7.1f} {fit.residual:6.2f} {fixed:6.2f} {random:6.2f}", flush=True)


if __name__ == "__main__":
    threadpool_limits(1)
    by_rate, rng = np.argsort(RETINA.mean(axis=0)), np.random.default_rng(2024)
    sn.maxent.fit(RETINA[:2000, :30])  # compiles
    print(f"{'cells':30} seconds  own z  fixed random")
    report("the 40 most active", by_rate[-40:])
    report("the 40 least active", by_rate[:40])
    for first in range(0, 160, 40):
        report(f"{first} to {first + 39}", np.arange(first, first + 40))
    for _ in range(10):
        report("40 at random", rng.permutation(160)[:40])
    report("0 to 99", np.arange(100))
    report("the 100 most active", by_rate[-100:])
    report("100 at random", rng.permutation(160)[:100])
    report("0 to 99", np.arange(100), k_pairwise=True)
    report("all 160", np.arange(160))
    report("all 160", np.arange(160), k_pairwise=True)
