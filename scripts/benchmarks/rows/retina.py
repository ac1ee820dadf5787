"""Fits to a salamander's retina, with default settings."""

from functools import cache

import numpy as np

import spinnet as sn
from harness import Race, Work, case, row
from inputs import data
from plain.fits import regressions


@cache
def retina():
    return sn.io.read_spins(data("bint_fishmovie32_100.mat"), dtype="i1")


def cells(count, which):
    """`which` is "most active", "least active", "from K" or "at random K"."""
    by_rate, (kind, _, k) = np.argsort(retina().mean(axis=0)), which.rpartition(" ")
    if kind == "from":
        return retina()[:, int(k) : int(k) + count]
    if kind == "at random":
        return retina()[:, np.random.default_rng(int(k)).permutation(160)[:count]]
    return retina()[:, by_rate[-count:] if kind == "most" else by_rate[:count]]


def co_firing(spins):
    x = (spins > 0).reshape(-1, spins.shape[-1]).astype(np.float32)
    return (x.T @ x)[np.triu_indices(x.shape[1])].astype(np.float64) / len(x)


def independent_z(model, spins, order):
    """From a run of 4 million sweeps."""
    run, total = sn.sample(model, 1, 0, replicas=40, burn_in=1000, order=order, seed=99), 0.0
    for _ in range(100):
        run = sn.sample(model, 1, 1000, start=run, order=order, record="history", threads=1)
        total += co_firing(run.history)
    f, M = co_firing(spins), len(spins)
    return np.sqrt(np.mean((total / 100 - f) ** 2 * M / np.maximum(f * (1 - f), 1 / M)))


@row("maxent.fit", case(n=12), case(n=20, seconds=2), case(n=25, long=True))
def exact(n):
    spins = cells(n, "from 0")
    return Race(lambda: sn.maxent.fit(spins, "exact", threads=1))


@row(
    "maxent.fit",
    *(case(which=w, times=6, long=True) for w in ("from 0", "from 120", "most active")),
)
def Boltzmann_learning_of_40_cells(which):
    """The regressions solve an easier problem, so their couplings only resemble ours."""
    x = np.ascontiguousarray(cells(40, which) > 0, np.float32)

    def agree(found, J):
        return all(f.converged and np.corrcoef(f.model.J.flat, J.flat)[0, 1] > 0.8 for f in found)

    return Race(
        Work(lambda: [sn.maxent.fit(x, seed=seed, threads=1) for seed in range(5)], 5),
        {"scikit-learn": lambda: regressions(x)},
        agree,
        "fit",
        lambda found, _: f"z ≤ {max(fit.residual for fit in found):.2f}",
    )


FORTY = ["most active", "least active", *(f"from {k}" for k in range(0, 160, 40))]
SETS = [
    *((40, which, False) for which in FORTY + [f"at random {k}" for k in range(10)]),
    *((100, which, False) for which in ("from 0", "most active", "at random 0")),
    (100, "from 0", True),
    (160, "from 0", False),
    (160, "from 0", True),
]


@row("maxent.fit", *(case(n=n, which=which, k_pairwise=k, long=True) for n, which, k in SETS))
def judged_by_independent_runs(n, which, k_pairwise):
    spins = cells(n, which)

    def verdict(fit):
        fixed, random = (independent_z(fit.model, spins, order) for order in ("fixed", "random"))
        return f"z = {fit.residual:.2f}; in fixed order {fixed:.2f}, in random order {random:.2f}"

    return Race(
        lambda: sn.maxent.fit(spins, k_pairwise=k_pairwise, seed=1, threads=1), note=verdict
    )
