"""Maximum-entropy fits against scikit-learn, on one thread."""

import numpy as np
from sklearn.linear_model import LogisticRegression

import spinnet as sn
from maxent_retina import RETINA
from timing import best_times, in_fresh_process


def regressions(x: np.ndarray) -> np.ndarray:
    """J from one logistic regression for each unit of a 0/1 raster, with spinnet's prior."""
    n = x.shape[1]
    W = np.zeros((n, n))
    for i in range(n):
        others = np.arange(n) != i
        W[i, others] = LogisticRegression(C=10, max_iter=1000).fit(x[:, others], x[:, i]).coef_[0]
    return (W + W.T) / 8


def planted(n: int, samples: int) -> tuple[sn.Ising, np.ndarray]:
    rng = np.random.default_rng(n)
    J = np.triu(rng.normal(0, 0.5 / np.sqrt(n), (n, n)), 1)
    model = sn.Ising(J + J.T, rng.normal(0, 0.2, n))
    run = sn.sample(model, 1, 0, burn_in=30, replicas=samples, order="fixed", seed=1)
    return model, (run.states > 0).astype(np.float32)


def boltzmann(name: str, cells: np.ndarray) -> None:
    x, fits = np.ascontiguousarray(RETINA[:, cells] > 0, np.float32), []

    def five_seeds() -> None:
        fits[:] = [sn.maxent.fit(x, seed=seed, threads=1) for seed in range(5)]

    peer, five = best_times(lambda: regressions(x), five_seeds, rounds=1)
    print(
        f"Boltzmann learning, {name}: {five / 5:.2f} s to z ≤ {max(f.residual for f in fits):.2f}; "
        f"scikit-learn {peer:.1f} s; ratio {5 * peer / five:.1f}"
    )


def pseudolikelihood(n: int, samples: int) -> None:
    (model, x), found = planted(n, samples), {}
    peer, ours = best_times(
        lambda: found.update(peer=regressions(x)),
        lambda: found.update(ours=sn.maxent.fit(x, "pseudolikelihood").model.J),
        rounds=2,
    )
    error = {name: np.sqrt(np.mean((J - model.J) ** 2)) for name, J in found.items()}
    print(
        f"pseudolikelihood, {samples:,} × {n}: {ours:.2f} s, error {error['ours']:.5f}; "
        f"scikit-learn {peer:.1f} s, error {error['peer']:.5f}; ratio {peer / ours:.1f}"
    )


boltzmann("cells 0 to 39", np.arange(40))
boltzmann("cells 120 to 159", np.arange(120, 160))
boltzmann("the 40 most active", np.argsort(RETINA.mean(axis=0))[-40:])
pseudolikelihood(100, 100_000)
pseudolikelihood(73, 41_000)
for n in (12, 20, 25):
    (seconds,) = best_times(lambda n=n: sn.maxent.fit(RETINA[:, :n], "exact"), rounds=1)
    print(f"exact fit, {n} cells: {seconds:.2f} s")

LARGE = """
import numpy as np, spinnet as sn, threadpoolctl
threadpoolctl.threadpool_limits(1)
ring = sn.Ising.from_edges(np.arange(1000), (np.arange(1000) + 1) % 1000, 0.3)
runs = (sn.sample(ring, 1, 0, burn_in=10, replicas=1000, seed=k, threads=1) for k in range(100))
sn.maxent.fit(np.concatenate([run.states > 0 for run in runs]), "pseudolikelihood")
"""
print("pseudolikelihood, 100,000 × 1000, with making the data:", in_fresh_process(LARGE))
