"""Maximum-entropy fits of planted models, and what a model tells."""

import numpy as np

import spinnet as sn
from agreement import Alike, close
from harness import Race, case, row
from inputs import planted
from plain import enumeration, fits
from processes import peak_of

SMALL, LARGE = case(n=19, rows=1009), case(n=47, rows=20_011)


@row("maxent.fit", SMALL, case(n=73, rows=41_000), case(n=100, rows=100_000, times=10, long=True))
def pseudolikelihood(n, rows):
    model, x = planted(n, rows)

    def error(J):
        return np.sqrt(np.mean((J - model.J) ** 2))

    return Race(
        lambda: sn.maxent.fit(x, "pseudolikelihood", threads=1).model.J,
        {"scikit-learn": lambda: fits.regressions(x)},
        close(0.03, error),
        note=lambda ours, theirs: f"error {error(ours):.5f}, theirs {error(theirs):.5f}",
    )


@row("maxent.fit", case(n=11, rows=1009), case(n=19, rows=20_011))
def exact(n, rows):
    x = planted(n, rows)[1]
    return Race(
        lambda: sn.maxent.fit(x, "exact", threads=1).model.J,
        {"NumPy, L-BFGS": lambda: enumeration.fit(*fits.moments(x))},
        close(0.02),
    )


@row("maxent.fit", case(n=23, rows=5003), LARGE)
def Boltzmann_learning(n, rows):
    """The regressions solve an easier problem, whose answer is near."""
    model, x = planted(n, rows)
    return Race(
        lambda: sn.maxent.fit(x, threads=1).model.J,
        {"scikit-learn": lambda: fits.regressions(x)},
        close(0.5, lambda J: np.linalg.norm(J - model.J)),
    )


@row("maxent.fit", SMALL, case(n=211, rows=20_011))
def mean_field(n, rows):
    x = planted(n, rows)[1]
    return Race(
        lambda: sn.maxent.fit(x, "mean-field", l2=0, threads=1).model.J,
        {"NumPy": lambda: fits.mean_field(*fits.moments(x))},
        close(1e-4),
    )


@row("maxent.fit_moments", case(n=11, rows=1009), case(n=19, rows=20_011))
def exact_from_moments(n, rows):
    means, pairs = fits.moments(planted(n, rows)[1])
    connected = pairs - np.outer(means, means)
    return Race(
        lambda: sn.maxent.fit_moments(means, connected, rows, threads=1).model.J,
        {"NumPy, L-BFGS": lambda: enumeration.fit(means, pairs)},
        close(0.02),
    )


@row("maxent.compare", case(n=17, rows=1009), LARGE)
def model_and_data(n, rows):
    model, x = planted(n, rows)

    def ours():
        found = sn.maxent.compare(model, x, sweeps=200_000, threads=1)
        return np.r_[found.rates.model, found.activity.model]

    plain = {"NumPy, Numba": lambda: np.r_[fits.compare(model, x, 200_000)[1][:2]]}
    return Race(ours, plain, Alike(0.012))


@row("maxent.log_z", case(n=19), case(n=47))
def partition_function(n):
    model = planted(n, 1)[0]
    plain = {"NumPy, Numba": lambda: fits.log_z(model)}
    return Race(lambda: sn.maxent.log_z(model, threads=1), plain, agreement(n))


def agreement(n, slack=0.12):
    return close() if n <= fits.EXACT else Alike(slack)


@row("maxent.entropy", case(n=19), case(n=47))
def of_a_model(n):
    model = planted(n, 1)[0]
    plain = {"NumPy, Numba": lambda: fits.entropy(model, 5003)}
    return Race(lambda: sn.maxent.entropy(model, sweeps=5003, threads=1), plain, agreement(n))


@row("maxent.heat_capacity", case(n=19), case(n=47))
def seven_temperatures(n):
    model, T = planted(n, 1)[0], np.linspace(0.83, 1.9, 7)
    return Race(
        lambda: sn.maxent.heat_capacity(model, T, sweeps=1009, threads=1).value,
        {"NumPy, Numba": lambda: fits.heat_capacity(model, T, 1009)},
        agreement(n, 0.4),
    )


@row("maxent.log_likelihood", SMALL, LARGE)
def of_rows(n, rows):
    model, x = planted(n, rows)
    plain = {"NumPy, Numba": lambda: fits.log_likelihood(model, x)}
    return Race(lambda: sn.maxent.log_likelihood(model, x, threads=1), plain, agreement(n))


@row("maxent.information_captured", case(n=7, rows=5003), case(n=11, rows=200_003))
def by_the_pairs(n, rows):
    x = planted(n, rows)[1]
    model = sn.maxent.fit(x).model
    plain = {"NumPy": lambda: fits.information_captured(model, x)}
    return Race(lambda: sn.maxent.information_captured(model, x, threads=1), plain, close(1e-3))


@row("maxent.fit", case(n=1000, rows=100_000, gigabytes=2, long=True))
def pseudolikelihood_with_making_the_data(n, rows):
    code = f"""
import threadpoolctl
threadpoolctl.threadpool_limits(1)
ring = sn.Ising.from_edges(np.arange({n}), (np.arange({n}) + 1) % {n}, 0.3)
options = dict(burn_in=10, replicas={rows // 100}, threads=1)
runs = (sn.sample(ring, 1, 0, seed=k, **options) for k in range(100))
sn.maxent.fit(np.concatenate([run.states > 0 for run in runs]), "pseudolikelihood")
"""
    return Race(peak_of(code), wall=True)
