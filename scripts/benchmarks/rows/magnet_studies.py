"""Whole studies of magnets, beside loops that keep only the energy."""

from functools import partial

import numpy as np

import spinnet as sn
from agreement import Alike
from harness import Race, case, row
from inputs import rng
from peers import mcising
from plain import chains, graphs, memories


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
