"""Metropolis sweeps in a fixed order, and cluster moves, beside compiled samplers.

An annealer's time is the difference between a long and a short run, so its set-up is left out.
spinnet's is a whole call, which records the energy at every sweep. The annealers record only the
last, and so does spinnet in a row with `record = last`.
"""

import numpy as np

import spinnet as sn
from agreement import Alike
from harness import Race, Work, case, row
from inputs import glass
from peers import mcising, metropolis
from processes import peak_of

CRITICAL = 2 / np.log(1 + np.sqrt(2))


def annealer(peer, model, T, sweeps):
    run = metropolis(peer, model, T)
    return {peer: Work(lambda: run(100 + sweeps), sweeps * model.n, less=lambda: run(100))}


def sweeps_against(peer, model, T, replicas, record="each"):
    sweeps = max(4_000_000 // model.n, 1000)
    own = max(sweeps // replicas * 4, 200)
    options = {"replicas": replicas, "update": "metropolis", "order": "fixed", "threads": 1}
    every = {"each": 1, "last": own}[record]
    ours = Work(lambda: sn.sample(model, T, own, every=every, **options), own * replicas * model.n)

    def agree(*_):
        """A read gives only its last energy, so this takes many short ones."""
        reads = max(30, 30_000 // model.n)
        mine = sn.sample(model, T, 150, **options | {"replicas": max(reads, replicas)}).energy[-1]
        theirs = metropolis(peer, model, T)(150, num_reads=reads)
        return Alike(0.04)(mine / model.n, theirs / model.n)

    return Race(ours, annealer(peer, model, T, sweeps), agree, "update")


@row(
    "sample",
    case(L=5, update="metropolis", sweeps=11),
    case(L=101, update="metropolis", sweeps=500),
    case(L=256, update="metropolis", sweeps=500, times=10),
    *(case(L=L, update="swendsen-wang", sweeps=100, times=2) for L in (101, 256)),
    *(case(L=L, update="wolff", sweeps=200, times=2) for L in (101, 256)),
)
def critical_square_lattice(L, update, sweeps):
    model, n = sn.ferromagnet(sn.graphs.lattice((L, L))), L * L
    peer = mcising.IsingSimulation(L, 1.0, 0.0, 0.0, 0.0, 1, update.replace("-", "_"))
    peer.sweep(5000 if update == "wolff" else sweeps, temperature=CRITICAL)
    options = {"update": update, "order": "fixed", "threads": 1}
    runs, attempts = [sn.sample(model, CRITICAL, sweeps, seed=1, **options)], []

    def ours():
        runs.append(sn.sample(model, CRITICAL, sweeps, start=runs[-1], **options))

    def theirs():
        attempts.append(peer.sweep(sweeps, temperature=CRITICAL)[1])

    def agree(*_):
        looks, gap, energies = max(40, 100_000 // n), 1 + sweeps // 10, []
        for _ in range(looks):
            peer.sweep(gap, temperature=CRITICAL)
            energies.append(peer.energy())
        run = sn.sample(model, CRITICAL, looks * gap, start=runs[-1], **options)
        return abs(run.energy.mean() / n - np.mean(energies)) < 0.07

    def updates(_):
        if update != "wolff":
            return sweeps * n
        m2 = np.mean([run.magnetization**2 for run in runs[1:]])  # a cluster holds n⟨m²⟩ spins
        return sweeps * n * (runs[-1].clusters + 0.5) * m2

    rival = Work(theirs, lambda _: np.mean(attempts))
    return Race(Work(ours, updates), {"mcising": rival}, agree, "update")


@row(
    "sample",
    case(L=16, bonds="gaussian", T=1.0, replicas=64, times=20),
    case(L=16, bonds="gaussian", T=1.0, replicas=64, record="last", times=20),
    case(L=16, bonds="gaussian", T=1.0, replicas=1, times=3),
    case(L=11, bonds="pm", T=1.1, replicas=50),
)
def cubic_glass(L, bonds, T, replicas, record="each"):
    model = sn.spin_glass(sn.graphs.lattice((L,) * 3), bonds=bonds, seed=1)
    return sweeps_against("dwave", model, T, replicas, record)


@row("sample", case(n=10_000, degree=3, times=3))
def regular_glass(n, degree):
    model = sn.spin_glass(sn.graphs.random_regular(n, degree, seed=1), seed=1)
    return sweeps_against("dwave", model, 1.0, 1)


RANDOM = (700, 5), (30_000, 9), (2300, 17), (5000, 30), (3100, 77), (6100, 190)


@row(
    "sample",
    *(case(n=n, degree=k, times=3) for n, k in RANDOM),
    *(case(n=4300, degree=k, heat=heat, times=3) for k in (11, 43) for heat in (0.15, 2)),
)
def random_glass(n, degree, heat=0.6):
    return sweeps_against("dwave", glass(n, degree), heat * degree**0.5, 1)


@row(
    "sample",
    *(case(n=1024, T=T, replicas=k, times=x) for k, x in [(1, 2), (64, 4)] for T in (0.5, 1.5)),
    *(case(n=333, T=T, replicas=10) for T in (0.5, 1.5)),
)
def SK_glass(n, T, replicas):
    return sweeps_against("openjij", glass(n), T, replicas)


@row(
    "studies.edwards_anderson",
    case(L=8, samples=512, sweeps=1000, times=150),
    case(L=5, samples=512, sweeps=4000),
)
def tempering_and_measuring(L, samples, sweeps):
    T, n = np.linspace(1, 1.9, 10), L**3
    models = [sn.spin_glass(sn.graphs.lattice((L,) * 3), bonds="pm", seed=k) for k in range(60)]

    def agree(study, _):
        theirs = np.mean([metropolis("dwave", model, 1.4)(500) for model in models]) / n
        return abs(study.energy_per_spin.sel(temperature=1.4).mean() - theirs) < 0.05

    updates = 2 * samples * len(T) * sweeps * n
    ours = Work(lambda: sn.studies.edwards_anderson(L, T, samples, sweeps, threads=1), updates)
    return Race(ours, annealer("dwave", models[1], 1.4, 10 * sweeps), agree, "update")


@row(["ferromagnet", "spin_glass"], case(L=4096, gigabytes=4, long=True))
def ten_sweeps(name, L):
    code = f"sn.sample(sn.{name}(sn.graphs.lattice(({L}, {L}))), 2, 10, order='fixed')"
    return Race(peak_of(code), wall=True)
