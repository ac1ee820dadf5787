"""Nanoseconds per Metropolis update in a fixed order, on one thread, beside the fastest peer.

A peer's time is the difference between a long and a short run, so its set-up is left out. spinnet's
is a whole call, which records the energy at every sweep.
"""

from collections.abc import Callable

import mcising
import numpy as np

import spinnet as sn
from peers import dwave, jij
from timing import best_times, in_fresh_process

CRITICAL = sn.theory.ising.critical_temperature()
lattice = sn.graphs.lattice
HUGE = (
    "import spinnet as sn; sn.sample(sn.{}(sn.graphs.lattice((4096, 4096))), 2, 10, order='fixed')"
)


def report(work: str, peer: str, theirs: float, ours: float) -> None:
    print(
        f"{work:46} {peer:>8} {theirs * 1e9:7.1f} {ours * 1e9:8.3f} {theirs / ours:6.1f}",
        flush=True,
    )


def annealer(peer: str, model: sn.Ising, T: float) -> Callable[[int], np.ndarray]:
    if peer == "dwave":
        run = dwave(model, beta_schedule_type="custom")
        return lambda sweeps: run(beta_schedule=[1 / T] * sweeps)
    run = jij(model)
    return lambda sweeps: run(schedule=[[1 / T, sweeps]])


def compare(work: str, peer: str, model: sn.Ising, T: float, replicas: int = 1) -> None:
    sweeps, theirs = max(4_000_000 // model.n, 1000), annealer(peer, model, T)
    own = max(sweeps // replicas * 4, 200)

    def ours() -> sn.Run:
        options = {"update": "metropolis", "order": "fixed", "threads": 1}
        return sn.sample(model, T, own, replicas=replicas, **options)

    assert abs(theirs(own)[0] - ours().energy[-1].mean()) < 0.1 * model.n
    short, long, mine = best_times(
        lambda: theirs(100), lambda: theirs(100 + sweeps), ours, rounds=3
    )
    report(work, peer, (long - short) / sweeps / model.n, mine / own / replicas / model.n)


def square_lattice(L: int, update: str, sweeps: int) -> None:
    model = sn.ferromagnet(lattice((L, L)))
    peer = mcising.IsingSimulation(L, 1.0, 0.0, 0.0, 0.0, 1, update.replace("-", "_"))
    peer.sweep(20_000 if update == "wolff" else sweeps, temperature=CRITICAL)
    options = {"update": update, "order": "fixed", "threads": 1}
    runs, attempts = [sn.sample(model, CRITICAL, sweeps, seed=1, **options)], []
    theirs, ours = best_times(
        lambda: attempts.append(peer.sweep(sweeps, temperature=CRITICAL)[1]),
        lambda: runs.append(sn.sample(model, CRITICAL, sweeps, start=runs[-1], **options)),
    )
    assert abs(peer.energy() - runs[-1].energy[-1, 0] / model.n) < 0.1
    updates = sweeps * model.n
    if update == "wolff":  # per flipped spin: a cluster holds n⟨m²⟩ of them
        updates *= (runs[-1].clusters + 0.5) * np.mean([run.magnetization**2 for run in runs[1:]])
    report(
        f"2D ferromagnet, L = {L}, {update}", "mcising", theirs / np.mean(attempts), ours / updates
    )


def multispin(L: int, sweeps: int) -> None:
    T, peer = (
        np.linspace(1, 1.9, 10),
        annealer("dwave", sn.spin_glass(lattice((L,) * 3), bonds="pm", seed=1), 1.4),
    )
    short, long, ours = best_times(
        lambda: peer(100),
        lambda: peer(100 + 10 * sweeps),
        lambda: sn.studies.edwards_anderson(L, T, 512, sweeps, threads=1),
        rounds=3,
    )
    updates = L**3 * sweeps * 10
    report(
        f"3D ±1 study, L = {L}, 512 samples",
        "dwave",
        (long - short) / updates,
        ours / updates / 1024,
    )


print(f"{'ns per update':46} {'peer':>8} {'':7} {'spinnet':>8} {'ratio':>6}")
for side in 256, 101:
    for move, length in ("metropolis", 500), ("swendsen-wang", 100), ("wolff", 500):
        square_lattice(side, move, length)
cube = sn.spin_glass(lattice((16,) * 3), seed=1)
compare("3D Gaussian glass, L = 16, 64 replicas", "dwave", cube, 1.0, 64)
compare("3D Gaussian glass, L = 16", "dwave", cube, 1.0)
compare(
    "3D ±1 glass, L = 11, 50 replicas",
    "dwave",
    sn.spin_glass(lattice((11,) * 3), bonds="pm", seed=1),
    1.1,
    50,
)
multispin(8, 1000)
multispin(5, 4000)
regular = sn.spin_glass(sn.graphs.random_regular(10_000, 3, seed=1), seed=1)
compare("random 3-regular, n = 10,000", "dwave", regular, 1.0)
for nodes, degree in (700, 5), (30_000, 9), (5000, 30):
    glass = sn.spin_glass(sn.graphs.erdos_renyi(nodes, degree, seed=1), seed=1)
    compare(f"random, degree {degree}, n = {nodes:,}", "dwave", glass, 0.6 * degree**0.5)
for spins, count in (1024, 1), (1024, 64), (333, 10):
    for temperature in 0.5, 1.5:
        glass = sn.sherrington_kirkpatrick(spins, seed=1)
        compare(
            f"SK, n = {spins}, T = {temperature}, {count} replicas",
            "openjij",
            glass,
            temperature,
            count,
        )
for kind in "ferromagnet", "spin_glass":
    print(f"{kind} on 4096 × 4096:", in_fresh_process(HUGE.format(kind)))
