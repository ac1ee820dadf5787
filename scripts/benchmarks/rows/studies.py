"""Whole studies, beside loops over the textbook dynamics that keep only the main result."""

import numpy as np

import spinnet as sn
from agreement import Alike, close
from harness import Race, case, row
from inputs import hopfield, prices
from plain import graphs, memories, series

ALPHA = 0.043, 0.097


@row("studies.phase_diagram", case(n=23, sweeps=23), case(n=1511, sweeps=101))
def two_loads_at_three_temperatures(n, sweeps):
    T = 0.17, 0.29, 1.31
    return Race(
        lambda: sn.studies.phase_diagram(n, ALPHA, T, 1, sweeps=sweeps, threads=1).overlap.values,
        {"Numba": lambda: memories.phase_diagram(n, ALPHA, T, sweeps)},
        Alike(0.07, np.mean),
    )


@row("studies.capacity", case(n=29, sweeps=23), case(n=1009, sweeps=53))
def three_samples(n, sweeps):
    return Race(
        lambda: sn.studies.capacity(n, [0.23], 3, sweeps=sweeps, threads=1).alpha_c.item(),
        {"Numba": lambda: np.mean([memories.capacity(n, 0.23, sweeps) for _ in range(3)])},
        Alike(0.03),
    )


def over_loads(n, measure):
    networks = (memories.random_patterns(max(1, round(alpha * n)), n) for alpha in ALPHA)
    return [measure(memories.whole_hebb(xi), xi) for xi in networks]


@row("studies.basins", case(n=23), case(n=613))
def two_loads(n):
    def ours():
        study = sn.studies.basins(n, ALPHA, 1, rule="hebb", starts=101, trials=37, threads=1)
        return np.c_[study.radius.values.ravel(), study.volume.values.ravel()]

    def measure(J, xi):
        return memories.radius(J, xi, 37), memories.volume(J, xi, 101)

    return Race(ours, {"Numba": lambda: over_loads(n, measure)}, Alike(0.05, np.mean))


@row("studies.damage", case(n=23), case(n=613))
def two_loads_and_three_cuts(n):
    cuts = 0.11, 0.37, 0.83

    def measure(J, xi):
        return [memories.final_overlaps(memories.cut(J, x), xi, 37, 0.1).mean() for x in cuts]

    return Race(
        lambda: sn.studies.damage("cut", cuts, n, ALPHA, 1, trials=37, threads=1).overlap.values,
        {"Numba": lambda: over_loads(n, measure)},
        Alike(0.04, np.mean),
    )


@row("studies.modularity", case(n=24, degree=5, starts=23), case(n=903, degree=71, starts=211))
def three_modules_at_two_ratios(n, degree, starts):
    ratios = 0.13, 0.53

    def volume(r):
        density = graphs.block_density(r ** (1 - np.eye(3)), n // 3, degree)
        xi = memories.random_patterns(3, n)
        return memories.volume(memories.whole_hebb(xi, graphs.blocks(n // 3, density)), xi, starts)

    return Race(
        lambda: (
            sn.studies.modularity(n, 3, degree, ratios, [3], 1, starts, threads=1).v_global.values
        ),
        {"Numba": lambda: [volume(r) for r in ratios]},
        Alike(0.15, np.mean),
    )


@row("studies.recall", case(n=23, p=2), case(n=2003, p=59))
def noisy_copies(n, p):
    xi = hopfield(n, p).patterns
    return Race(
        lambda: sn.studies.recall(xi, rule="hebb", threads=1).recalled_overlap.values,
        {"Numba": lambda: memories.final_overlaps(memories.whole_hebb(xi), xi, p, 0.15)},
        Alike(0.01, np.mean),
    )


DAYS = case(days=101, columns=3), case(days=20_011, columns=7)


@row("studies.novelty", *DAYS)
def of_prices(days, columns):
    table = prices(days, columns)
    return Race(
        lambda: sn.studies.novelty(table).score.values,
        {
            "pandas, Numba": lambda: series.mahalanobis(
                table.pct_change().to_numpy()[1:].copy(), 250
            )
        },
        lambda ours, theirs: np.corrcoef(ours[-days // 2 :], theirs[-days // 2 :])[0, 1] > 0.95,
    )


@row("studies.most_novel", *DAYS)
def ten_dates(days, columns):
    study = sn.studies.novelty(prices(days, columns))
    rival = {"xarray": lambda: study.isel(date=np.argsort(-study.score.values)[:10])}
    return Race(lambda: sn.studies.most_novel(study), rival, close(0, lambda found: found.score))
