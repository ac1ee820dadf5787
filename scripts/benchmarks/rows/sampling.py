"""Chains at T > 0, beside the textbook loops."""

import numpy as np

import spinnet as sn
from agreement import Alike, same_energy
from harness import Race, Work, case, row
from inputs import glass, hopfield, planted
from plain import chains, memories

HEBB = [(1024, 102, 400), (777, 101, 400), (3001, 177, 200), (10_007, 513, 50)]
TIMES = {0.2: 4, 0.8: 12, 1.5: 15}  # the targets at n = 4096


@row(
    "sample",
    case(n=23, p=3, T=0.7, sweeps=11),
    *(case(n=4096, p=410, T=T, sweeps=200, times=times) for T, times in TIMES.items()),
    *(case(n=n, p=p, T=T, sweeps=k, times=2.5) for n, p, k in HEBB for T in TIMES),
)
def Glauber_from_a_pattern(n, p, T, sweeps):
    """The baseline is given J. spinnet gets a new network each time, so it has nothing cached."""
    xi = sn.random_patterns(p, n, seed=1)
    J = memories.hebb(xi)

    def ours():
        return sn.sample(sn.Hopfield(xi), T, sweeps, start=xi[0], threads=1).energy

    return Race(
        Work(ours, n * sweeps, less=lambda: sn.Hopfield(xi)),
        {"Numba": Work(lambda: chains.heat_bath(J, xi[0], T, sweeps)[0], n * sweeps)},
        same_energy(n, 0.04),
        "update",
    )


@row("sample", case(n=611, degree=None, T=1.3), case(n=7919, degree=7, T=2.9))
def Glauber_in_a_glass(n, degree, T):
    model, start, sweeps = glass(n, degree), sn.random_patterns(1, n, seed=1)[0], 10**6 // n
    J = chains.couplings(model.J)
    return Race(
        Work(lambda: sn.sample(model, T, sweeps, start=start, threads=1).energy, n * sweeps),
        {"Numba": Work(lambda: chains.heat_bath(J, start, T, sweeps)[0], n * sweeps)},
        same_energy(n),
        "update",
    )


LADDERS = case(n=23, degree=5, rungs=5, sweeps=53), case(n=907, degree=5, rungs=13, sweeps=211)


@row("temper", *LADDERS, case(n=211, degree=None, rungs=11, sweeps=503))
def two_ladders(n, degree, rungs, sweeps):
    model, T = glass(n, degree), np.geomspace(0.7, 1.7, rungs) * (degree or 1) ** 0.5
    J = chains.couplings(model.J)
    return Race(
        lambda: sn.temper(model, T, sweeps, threads=1).energy,
        {"Numba": lambda: np.dstack([chains.temper(J, n, T, sweeps)[0] for _ in range(2)])},
        Alike(0.03, lambda energy: energy[sweeps // 2 :].mean(axis=(0, 2)) / n),
    )


@row("tune_ladder", *LADDERS)
def five_rounds(n, degree, rungs, sweeps):
    model = glass(n, degree)
    J = chains.couplings(model.J)
    return Race(
        lambda: sn.tune_ladder(model, 1.9, 3.7, rungs, sweeps=sweeps, threads=1),
        {"Numba": lambda: chains.tune_ladder(J, n, 1.9, 3.7, rungs, sweeps)},
        Alike(0.05, np.log),
    )


@row("first_passage", case(n=23, p=3, T=0.7, replicas=11), case(n=911, p=47, T=0.67, replicas=101))
def escape_from_a_pattern(n, p, T, replicas):
    net = hopfield(n, p)
    start, J = net.patterns[0], memories.hebb(net.patterns)
    return Race(
        lambda: sn.first_passage(net, T, start, 0.7, 300, replicas=replicas, threads=1).times,
        {"Numba": lambda: chains.escape_times(J, start, T, 0.7, 300, replicas)},
        Alike(0.4, lambda times: np.log(times).mean()),
    )


@row("log_partition", case(n=23, T=1.1), case(n=131, T=0.9))
def to_an_error_of_2_percent(n, T):
    model = planted(n, 1)[0]
    J, h = chains.couplings(model.J), model.h.astype(np.float32)
    return Race(
        lambda: sn.log_partition(model, T, threads=1).log_z,
        {"Numba": lambda: chains.annealed_log_z(J, h, T)},
        Alike(0.12),
    )
