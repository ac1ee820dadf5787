"""CPU time and peak memory of the main calls, at a usual size and at ten times the work.

Each case makes a call from a scale k, 1 or 10. Words on the command line pick cases by name.
"""

import sys
import time
import tracemalloc
import warnings
from functools import partial as call

import numpy as np
from threadpoolctl import threadpool_limits

import spinnet as sn
from spinnet import basins, boltzmann, frustration, graphs, maxent, neural


def rows(count, n):
    return sn.random_patterns(count, n, seed=1, dtype=np.int8)


def labelled(count, n):
    return rows(count, n), rows(count, 1)[:, 0]


def glass(k):
    return sn.spin_glass(graphs.lattice((100, 300 * k)), bonds="pm", seed=1)


def islands(k):
    return sn.spin_glass(graphs.modular(1600 * k, 200 * k, 5, 0, seed=1), bonds="pm", seed=1)


def root(n, k):
    """The side of a matrix with k times the entries."""
    return round(n * k**0.5)


def hebb(k=1):
    return sn.Hopfield(rows(20, 1000 * k))


CASES = {
    "random_patterns": lambda k: call(sn.random_patterns, 1000 * k, 4000),
    "corrupt": lambda k: call(sn.corrupt, rows(1000 * k, 2000), 0.1),
    "Hopfield": lambda k: call(sn.Hopfield, rows(1000, 10_000 * k)),
    "Hopfield, on a graph": lambda k: call(
        sn.Hopfield, rows(20, 20_000 * k), graph=graphs.random_regular(20_000 * k, 20)
    ),
    **{
        rule: lambda k, rule=rule: call(sn.Hopfield, rows(100, 5000 * k), rule=rule)
        for rule in ("covariance", "pseudo-inverse")
    },
    **{
        rule: lambda k, rule=rule: call(sn.Hopfield, rows(50, root(700, k)), rule=rule)
        for rule in ("storkey", "perceptron")
    },
    "Ising, dense": lambda k: call(sn.Ising, sn.sherrington_kirkpatrick(root(1000, k)).J),
    "Ising, sparse": lambda k: call(sn.Ising, glass(k).J),
    "from_edges": lambda k: call(sn.Ising.from_edges, *np.arange(10**5 * k).reshape(2, -1), 1),
    "spin_glass": lambda k: call(sn.spin_glass, graphs.lattice((300, 300 * k))),
    "damage": lambda k: call(sn.damage.cut, sn.Hopfield(rows(20, root(700, k))), 0.5),
    "lattice": lambda k: call(graphs.lattice, (500, 500 * k)),
    "modular": lambda k: call(graphs.modular, 10**5 * k, 100 * k, 10, 0.01),
    "random_regular": lambda k: call(graphs.random_regular, 50_000 * k, 10),
    "rewire": lambda k: call(graphs.rewire, graphs.lattice((100, 100 * k))),
    "relax": lambda k: call(sn.relax, hebb(), rows(300 * k, 1000)),
    "sample, spins": lambda k: call(sn.sample, glass(k), 2, 50),
    "sample, sweeps": lambda k: call(sn.sample, hebb(), 2, 1000 * k),
    "Wolff": lambda k: call(
        sn.sample, sn.ferromagnet(graphs.lattice((100, 100 * k))), 2.27, 60, update="wolff"
    ),
    "temper": lambda k: call(sn.temper, glass(k), [1, 1.5, 2], 20),
    "anneal": lambda k: call(sn.anneal, glass(k), 20, 8),
    "estimate": lambda k: call(sn.estimate, np.random.default_rng(1).random(10**5 * 5 * k)),
    "volume": lambda k: call(basins.volume, hebb(), 300 * k),
    "profile": lambda k: call(basins.profile, hebb(), trials=30 * k),
    "census": lambda k: call(basins.census, sn.Hopfield(rows(30, 100)), 3000 * k),
    "balance": lambda k: call(frustration.balance, glass(k)),
    "plaquettes": lambda k: call(frustration.plaquettes, glass(k)),
    "index, parts": lambda k: call(frustration.index, islands(k), time_limit=np.inf),
    "count_minima, parts": lambda k: call(frustration.count_minima, islands(k)),
    "fit, rows": lambda k: call(maxent.fit, rows(10**5 * k, 12)),
    "pseudolikelihood": lambda k: call(maxent.fit, rows(20_000 * k, 100), "pseudolikelihood"),
    "RBM": lambda k: call(boltzmann.RBM(epochs=2, method="persistent").fit, rows(5000 * k, 200)),
    "BoltzmannMachine": lambda k: call(
        boltzmann.BoltzmannMachine(seed=1).fit(rows(500, 8)).score_samples, rows(10**5 * k, 8)
    ),
    "MLP": lambda k: call(neural.MLP(epochs=3).fit, *labelled(5000 * k, 100)),
    "Perceptron": lambda k: call(neural.Perceptron(max_epochs=20).fit, *labelled(5000 * k, 100)),
    "NoveltyFilter": lambda k: call(neural.NoveltyFilter().scores, rows(20_000 * k, 10)),
    "theory": lambda k: call(sn.theory.hopfield.overlap, np.linspace(0, 0.1, 1000 * k), 0.3),
}


def cost(work):
    """CPU seconds, and the peak of the bytes that the call allocates."""
    work()
    started = time.process_time()
    work()
    seconds = time.process_time() - started
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([seconds, peak])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    for name in sys.argv[1:] or CASES:
        usual, large = cost(CASES[name](1)), cost(CASES[name](10))
        slower, larger = large / usual
        print(
            f"{name:22} time ×{slower:4.1f} ({large[0]:.2f} s)  "
            f"memory ×{larger:4.1f} ({large[1] / 1e6:.0f} MB)",
            flush=True,
        )
