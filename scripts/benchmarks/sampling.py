"""Nanoseconds per Glauber update of a Hebb network that starts on a pattern, on one thread."""

import numpy as np

import spinnet as sn
from plain import heat_bath
from timing import best_times

SIZES = [(4096, 410, 200), (1024, 102, 400), (3001, 177, 200), (777, 101, 400), (10_007, 513, 50)]


def compare(n: int, p: int, sweeps: int, T: float) -> None:
    patterns = sn.random_patterns(p, n, seed=1)
    J = sn.Hopfield(patterns).J.astype(np.float32)
    # spinnet gets a new network every round, so it has nothing cached; the baseline is given J.
    fresh = [sn.Hopfield(patterns) for _ in range(4)]
    plain, ours = best_times(
        lambda: heat_bath(J, patterns[0].copy(), T, sweeps),
        lambda: sn.sample(fresh.pop(), T, sweeps, start=patterns[0], threads=1),
        rounds=3,
    )
    scale = 1e9 / (n * sweeps)
    print(f"{n:6} {p:4} {T:4} {plain * scale:9.1f} {ours * scale:8.1f} {plain / ours:6.1f}")


print("     n    p    T  baseline  spinnet  ratio")
for size in SIZES:
    for T in (0.2, 0.8, 1.5):
        compare(*size, T)
