"""Whole studies, beside loops over the textbook dynamics that keep only the main result."""

from functools import partial

import numpy as np
import xarray as xr

import spinnet as sn
from agreement import Alike, close
from harness import Race, Work, case, row
from inputs import hopfield, prices, rng
from peers import mcising
from plain import chains, graphs, memories, series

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


@row("studies.ferromagnet", case(L=5, sweeps=101), case(L=37, sweeps=503))
def three_temperatures(L, sweeps):
    temperatures = 2.03, 2.29, 2.61

    def energy(T):
        peer, energies = mcising.IsingSimulation(L, 1.0, 0.0, 0.0, 0.0, 1, "swendsen_wang"), []
        for _ in range(sweeps):
            peer.sweep(1, temperature=T)
            energies.append((peer.energy(), peer.magnetization()))
        return np.mean(energies[sweeps // 10 :], axis=0)[0]

    return Race(
        lambda: (
            sn.studies.ferromagnet(L, temperatures, 1, sweeps, threads=1).energy_per_spin.values
        ),
        {"mcising": lambda: [energy(T) for T in temperatures]},
        Alike(1 / L, np.ravel),
    )


def tempered_energy(J, n, T, sweeps):
    ladders = [chains.temper(chains.couplings(J), n, T, sweeps)[0] for _ in range(2)]
    return np.mean(ladders, axis=0)[sweeps // 2 :].mean() / n


@row("studies.edwards_anderson", case(L=3, samples=3, sweeps=53), case(L=7, samples=11, sweeps=211))
def Gaussian_bonds(L, samples, sweeps):
    T, draw = np.linspace(1.1, 1.9, 5), rng().normal
    options = {"bonds": "gaussian", "threads": 1}

    def energy():
        J = graphs.weighted(graphs.lattice((L,) * 3, np.eye(3, dtype=int)), draw)
        return tempered_energy(J, L**3, T, sweeps)

    return Race(
        lambda: (
            sn.studies.edwards_anderson(L, T, samples, sweeps, **options).energy_per_spin.values
        ),
        {"Numba": lambda: [energy() for _ in range(samples)]},
        Alike(0.08, np.mean),
    )


@row("studies.sherrington_kirkpatrick", case(n=23, sweeps=53), case(n=157, sweeps=503))
def three_samples_on_a_ladder(n, sweeps):
    T, draw = np.linspace(0.7, 1.7, 7), rng().normal

    def energy():
        return tempered_energy(memories.symmetric(draw(0.3 / n, n**-0.5, (n, n))), n, T, sweeps)

    study = partial(sn.studies.sherrington_kirkpatrick, n, [0.3], T, 3, sweeps, threads=1)
    plain = {"Numba": lambda: [energy() for _ in range(3)]}
    return Race(lambda: study().energy_per_spin.values, plain, Alike(0.03, np.mean))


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


@row("studies.mean_and_error", case(points=23, samples=3), case(points=10_007, samples=53))
def over_samples(points, samples):
    x = xr.DataArray(rng().normal(size=(points, samples)), dims=("point", "sample"))
    rival = {"xarray": lambda: (x.mean("sample"), x.std("sample", ddof=1) / samples**0.5)}
    return Race(lambda: sn.studies.mean_and_error(x), rival, close())


@row("scan", case(points=23), case(points=3001), case(points=100_000, seconds=2e-4, long=True))
def a_task_that_does_nothing(points):
    def task(rng, x):
        return {"y": 2 * x}

    def plain():
        y = [[task(np.random.default_rng([1, x]), x)["y"]] for x in range(points)]
        return xr.Dataset({"y": (("x", "sample"), y)}, {"x": range(points)})

    ours = Work(lambda: sn.scan(task, {"x": range(points)}, threads=1), points)
    return Race(ours, {"a loop": Work(plain, points)}, close(0, lambda found: found.y), "task")


@row("studies.phase_diagram", case(samples=1, times=1.8, long=True))
def diagram_on_all_cores(samples):
    return on_all_cores(partial(sn.studies.phase_diagram, samples=samples, seed=1))


@row("studies.capacity", case(samples=4, times=1.8, long=True))
def capacity_on_all_cores(samples):
    return on_all_cores(partial(sn.studies.capacity, samples=samples, seed=1))


def on_all_cores(study):
    return Race(study, {"one core": partial(study, threads=1)}, xr.Dataset.equals, wall=True)
