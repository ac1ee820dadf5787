"""Annealing, and the expected time to reach a target.

Each peer tries several run lengths, and the best one counts. Its time is that of its reads, without
set-up, over the number that succeed. spinnet's is the mean of whole calls on a fresh model.
"""

import time
from functools import partial

import numpy as np

import spinnet as sn
from agreement import Alike
from harness import Race, Work, case, row
from inputs import data, glass
from peers import sampler

ROUNDING = 1e-6


@row(
    "anneal",
    case(n=23, degree=5, sweeps=53, replicas=3),
    case(n=907, degree=7, sweeps=307, replicas=23),
)
def between_given_temperatures(n, degree, sweeps, replicas):
    model, length = glass(n, degree), {"num_sweeps": sweeps, "num_reads": replicas}
    return Race(
        lambda: sn.anneal(model, sweeps, replicas, T=(3, 0.1), threads=1).energy,
        {
            "dwave": partial(sampler("dwave", model), beta_range=(1 / 3, 10), **length),
            "openjij": partial(sampler("openjij", model), beta_min=1 / 3, beta_max=10, **length),
        },
        Alike(0.02, lambda energy: energy.mean() / n),
    )


def reads(read, target, budget):
    def seconds(count):
        started = time.process_time()
        read(num_reads=count)
        return time.process_time() - started

    seconds(1)
    count = int(np.clip(2 * budget / max(seconds(3) - seconds(1), 2e-4), 4, 1000))
    return Work(
        partial(read, num_reads=count),
        lambda energies: (count - 1) * np.mean(energies <= target + ROUNDING),
        less=partial(read, num_reads=1),
    )


def to_target(model, target, lengths, timeouts, budget, calls=20):
    def ours():
        options = {"target": target, "threads": 1}
        return [sn.ground_state(sn.Ising(model.J), seed=k, **options).energy for k in range(calls)]

    tries = [(peer, "num_sweeps", k) for peer in ("dwave", "openjij") for k in lengths]
    tries += [("tabu", "timeout", k) for k in timeouts]
    samplers = {peer: sampler(peer, model) for peer, _, _ in tries}
    rivals = {
        f"{peer}, {key} = {k}": reads(partial(samplers[peer], **{key: k}), target, budget)
        for peer, key, k in tries
    }
    mine = Work(ours, calls, less=lambda: [sn.Ising(model.J).n for _ in range(calls)])
    return Race(mine, rivals, lambda energies, _: max(energies) <= target + ROUNDING, "success")


@row("ground_state", case(n=23, degree=5), case(n=157, degree=5), case(n=131, degree=None))
def lowest_known(n, degree):
    model = glass(n, degree)
    target = sn.ground_state(model, time_limit=0.5, seed=0).energy
    return to_target(model, target, (30, 300, 3000), (2,), budget=0.08)


@row("ground_state", *(case(instance=name, times=5, long=True) for name in ("G1", "G22", "SK512")))
def standard_instance(instance):
    if instance == "SK512":
        model = glass(512)
        target = sn.ground_state(model, seed=0).energy
    else:
        model = sn.io.read_couplings(data(f"{instance}.txt"), maxcut=True)
        target = -model.J.sum() / 2 - 2 * {"G1": 11624, "G22": 0.999 * 13359}[instance]
    return to_target(model, target, (100, 300, 1000, 3000, 10_000), (20, 200), budget=6, calls=200)
