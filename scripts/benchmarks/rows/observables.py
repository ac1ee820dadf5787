"""Means with errors, beside a blocked jackknife that finds τ by FFT."""

from functools import cache

import numpy as np

import spinnet as sn
from agreement import close
from harness import Race, case, row
from plain.series import estimate, jackknife
from public import named
from spinnet import observables

T = 3.7
SIZES = case(L=5, records=503, replicas=4), case(L=11, records=20_011, replicas=14)


@cache
def glass_run(L, records, replicas, record=("q", "link_overlap")):
    model, waves = (
        sn.spin_glass(sn.graphs.lattice((L, L)), seed=1),
        observables.lattice_waves((L, L)),
    )
    options = {"replicas": replicas, "burn_in": 100, "order": "fixed", "seed": 1}
    return sn.sample(model, T, records, record=record, waves=waves, **options)


def same_measurement(ours, theirs):
    """Errors come from other blocks, and so agree only roughly."""
    (value, error), (their_value, their_error) = ours, theirs
    return close(1e-4)(value, their_value) and close(0.5)(error, their_error)


def variance(x, scale):
    return jackknife(lambda a, b: scale * (b - a * a), x, x * x)


def binder(x):
    return jackknife(lambda a, b: (3 - b / a**2) / 2, x * x, (x * x) ** 2)


def length(run, L):
    def ratio(q2, qk2):
        return np.sqrt(abs(q2 / qk2 - 1)) / (2 * L * np.sin(np.pi / L))

    return jackknife(ratio, run.q**2, 2 * (run.q_waves**2).mean(axis=-1))


PLAIN = {  # our arguments and the baseline, for a run on a lattice of side L
    "heat_capacity": lambda run, L: ([run], lambda: variance(run.energy, T**-2)),
    "susceptibility": lambda run, L: ([run], lambda: variance(run.magnetization, L * L / T)),
    "binder": lambda run, L: ([run.q], lambda: binder(run.q)),
    "spin_glass_susceptibility": lambda run, L: ([run], lambda: estimate(L * L * run.q**2)[:2]),
    "link_overlap": lambda run, L: ([run], lambda: estimate(run.link_overlap)[:2]),
    "correlation_length": lambda run, L: ([run, L], lambda: length(run, L)),
    "measure": lambda run, L: (
        [np.divide, run.magnetization, run.energy],
        lambda: jackknife(np.divide, run.magnetization, run.energy),
    ),
}


@row([f"observables.{name}" for name in PLAIN], *SIZES)
def of_a_glass(name, L, records, replicas):
    arguments, plain = PLAIN[name.split(".")[1]](glass_run(L, records, replicas), L)
    ours = named(name)
    return Race(lambda: ours(*arguments), {"NumPy": plain}, same_measurement)


@row("estimate", *SIZES)
def of_the_energy(L, records, replicas):
    energy = glass_run(L, records, replicas).energy

    def ours():
        found = sn.estimate(energy)
        return found.mean, found.error

    return Race(ours, {"NumPy": lambda: estimate(energy)[:2]}, same_measurement)


@row("observables.overlap_distribution", *SIZES)
def a_bin_for_each_level(L, records, replicas):
    run, n = glass_run(L, records, replicas), L * L

    def plain():
        estimate(run.q)
        blocks = np.array_split(np.rint(n * (run.q.T.ravel() + 1) / 2).astype(int), 40)
        densities = [np.bincount(b, minlength=n + 1) * (n / 2 / len(b)) for b in blocks]
        return np.average(densities, 0, [*map(len, blocks)]), np.std(densities, axis=0) / 39**0.5

    def ours():
        return observables.overlap_distribution(run, n + 1)[1]

    return Race(ours, {"NumPy": plain}, close(of=lambda found: next(iter(found))))


@row("observables.autocorrelation", SIZES[0], case(L=23, records=1009, replicas=14))
def from_the_first_record(L, records, replicas):
    run = glass_run(L, records, replicas, "history")

    def plain():
        overlaps = np.vecdot(run.history, run.history[0]) / L**2
        return overlaps.mean(axis=1), overlaps.std(axis=1) / (replicas - 1) ** 0.5

    return Race(lambda: observables.autocorrelation(run), {"NumPy": plain}, same_measurement)


@row("observables.lattice_waves", case(L=3), case(L=53))
def cubic_formula(L):
    return Race(lambda: observables.lattice_waves((L, L, L)))


@row(
    ["observables.binder_ratio", "observables.length_ratio"], case(values=23), case(values=100_003)
)
def formula(name, values):
    x, ours, side = np.linspace(1, 2, values), named(name), [11] * ("length" in name)
    return Race(lambda: ours(x, x, *side))
