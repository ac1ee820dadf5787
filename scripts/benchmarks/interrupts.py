"""The longest that Ctrl-C has to wait during each long call. Linux only.

A parent sends SIGINT every 20 ms. The child notes the longest gap between two that it handles, and
after `SECONDS` lets one through. Words on the command line pick cases by name.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import time
import warnings
from functools import partial as call

import numpy as np

import spinnet as sn
from growth import labelled, rows
from spinnet import basins, boltzmann, frustration, graphs, maxent, neural, studies

SECONDS = 4
dense = sn.sherrington_kirkpatrick


def glass(*shape):
    return sn.spin_glass(graphs.lattice(shape), bonds="pm", seed=1)


def fit(count, n, method, **options):
    return call(maxent.fit, rows(count, n), method, **options)


CASES = {
    "solve": lambda: call(sn.exact.solve, dense(30, h=0.1), 1),
    "solve, dense memory": lambda: call(sn.exact.solve, sn.DenseMemory(rows(200, 30)), 1),
    "census": lambda: call(basins.census, sn.Ising(np.zeros((22, 22))), "all"),
    "volume": lambda: call(basins.volume, sn.Hopfield(rows(500, 10_000)), 10**6),
    "radius": lambda: call(basins.radius, sn.Hopfield(rows(500, 10_000)), 10**4, T=0.2),
    "index, branching": lambda: call(frustration.index, dense(45, seed=1), time_limit=np.inf),
    "index, large": lambda: call(frustration.index, glass(1000, 1000)),
    "index, dense": lambda: call(frustration.index, dense(2000)),
    "triangles": lambda: call(frustration.triangles, dense(4000)),
    "balance": lambda: call(frustration.balance, glass(2000, 2000)),
    "count_minima": lambda: call(frustration.count_minima, dense(50)),
    "fit, exact": lambda: fit(10**4, 26, "exact"),
    "fit, K-pairwise": lambda: fit(10**4, 25, "exact", k_pairwise=True),
    "fit, boltzmann": lambda: fit(10**5, 300, "boltzmann"),
    "fit, pseudolikelihood": lambda: fit(10**4, 1500, "pseudolikelihood", l1=10),
    "fit, mean-field": lambda: fit(10**4, 2500, "mean-field"),
    "fit, rows": lambda: fit(10**7, 40, "independent"),
    "errors": lambda: call(getattr, fit(5000, 100, "pseudolikelihood")(), "errors"),
    "RBM": lambda: call(boltzmann.RBM(1000).fit, rows(60_000, 784)),
    "RBM, ln Z": lambda: boltzmann.RBM(500, epochs=0).fit(rows(100, 784)).log_partition,
    "deep belief": lambda: call(boltzmann.DeepBeliefNetwork().fit, rows(60_000, 784)),
    "machine, exact": lambda: call(boltzmann.BoltzmannMachine(8).fit, rows(5000, 12)),
    "machine, sampled": lambda: call(boltzmann.BoltzmannMachine(12).fit, rows(5000, 40)),
    "MLP": lambda: call(neural.MLP(1000).fit, *labelled(60_000, 784)),
    "Perceptron": lambda: call(neural.Perceptron().fit, *labelled(60_000, 784)),
    "NoveltyFilter": lambda: call(neural.NoveltyFilter().fit, rows(10**4, 1000)),
    **{
        rule: lambda rule=rule: call(sn.Hopfield, rows(3000, 6000), rule=rule)
        for rule in ("pseudo-inverse", "storkey", "perceptron")
    },
    "J": lambda: call(getattr, sn.Hopfield(rows(1000, 7000), rule="covariance"), "J"),
    "damage": lambda: call(sn.damage.cut, sn.Hopfield(rows(100, 6000)), 0.5),
    "dense model": lambda: lambda: sn.sample(sn.Ising(dense(7000).J), 1, 1),
    "sparse model": lambda: lambda: sn.sample(glass(3000, 3000), 1, 1, order="fixed"),
    "modular": lambda: call(graphs.modular, 5 * 10**6, 100, 20, 0.1),
    "random_regular": lambda: call(graphs.random_regular, 5 * 10**6, 10),
    "rewire": lambda: call(graphs.rewire, graphs.lattice((2000, 2000))),
    "estimate": lambda: call(sn.estimate, np.random.default_rng(1).random(3 * 10**7)),
    "theory": lambda: call(sn.theory.hopfield.phase, 0.05, np.linspace(0, 1, 10**6)),
    "Wolff": lambda: call(
        sn.sample, sn.ferromagnet(graphs.lattice((2000, 2000))), 2.27, 1000, update="wolff"
    ),
    "temper": lambda: call(sn.temper, dense(4000), [1, 2], 10**6),
    "ground_state": lambda: call(sn.ground_state, glass(1000, 1000)),
    "log_partition": lambda: call(sn.log_partition, glass(100, 100)),
    "first_passage": lambda: call(
        sn.first_passage, sn.Hopfield(rows(5, 5000)), 0.1, rows(1, 5000)[0], 0, 10**9
    ),
    "phase_diagram": lambda: call(studies.phase_diagram, 20_000),
    "edwards_anderson": lambda: call(studies.edwards_anderson, 24),
}


def child(name, pipe):
    warnings.simplefilter("ignore")
    work = CASES[name]()
    heard = [time.monotonic()]

    def hear(*_):
        heard.append(time.monotonic())
        if heard[-1] > heard[0] + SECONDS:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, hear)
    pipe.send("ready")
    with contextlib.suppress(KeyboardInterrupt):
        work()
    pipe.send(np.diff([*heard, time.monotonic()]).max())


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        here, there = multiprocessing.Pipe()
        process = multiprocessing.get_context("fork").Process(target=child, args=(name, there))
        process.start()
        there.close()
        here.recv()
        while not here.poll(0.02):
            os.kill(process.pid, signal.SIGINT)
        print(f"{name:22} {here.recv():5.2f} s", flush=True)
        process.kill()
