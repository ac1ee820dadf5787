"""Basin volumes against the plain loop on one thread, the learning rules, and the largest cases."""

import numpy as np

import spinnet as sn
from plain import descent
from timing import best_times, in_fresh_process

STARTS = 1000
CASES = [
    (1024, 8, 120, 0.1, 6),
    (1024, 8, 120, 1, 6),
    (300, 5, 25, 0.2, 3),
    (21_000, 7, 40, 0.3, 3),
]
PAPER = "sn.studies.modularity(r=np.geomspace(0.001, 1, 20), samples=20, starts=500, seed=1)"
MILLION = """
graph = sn.graphs.erdos_renyi(10**6, 50, seed=1)
net = sn.Hopfield(sn.random_patterns(5, 10**6, seed=1), graph=graph)
assert net.overlaps(sn.relax(net, sn.corrupt(net.patterns[0], 0.2, seed=1)).states)[0] > 0.99
"""
MANY_STARTS = "sn.basins.volume(sn.Hopfield(sn.random_patterns(6, 256, seed=1)), {})"


def compare(n: int, modules: int, degree: float, r: float, p: int) -> None:
    graph, count = sn.graphs.modular(n, modules, degree, r, seed=1), STARTS * 1024 // n
    net = sn.Hopfield(sn.random_patterns(p, n, seed=1), graph=graph)
    J = net.J.indptr, net.J.indices, np.rint(net.J.data * graph.mean_degree).astype(np.int32)
    starts = sn.random_patterns(count, n, seed=2, dtype=np.int8)
    plain, keep, coin = best_times(
        lambda: descent(*J, starts.copy()),
        lambda: sn.basins.volume(net, count, threads=1),
        lambda: sn.basins.volume(net, count, ties="random", threads=1),
    )
    times = " ".join(f"{seconds / count * 1e6:9.0f}" for seconds in (plain, keep))
    print(f"{n:6} {degree:6} {r:4} {times} {plain / keep:6.1f} {plain / coin:14.1f}")


print("     n degree    r  plain µs   spinnet  ratio  with coin ties")
for case in CASES:
    compare(*case)

patterns = sn.random_patterns(400, 2000, seed=1)
for rule in "hebb", "covariance", "pseudo-inverse", "storkey", "perceptron", "dreaming":
    (seconds,) = best_times(lambda rule=rule: sn.Hopfield(patterns, rule=rule).J, rounds=1)
    print(f"{rule}, n = 2000, α = 0.2, with J: {seconds:.2f} s")

for name, code in {
    "the paper's figure, on all cores": PAPER,
    "a million neurons of degree 50": MILLION,
    "ten thousand starts": MANY_STARTS.format(10**4),
    "a million starts": MANY_STARTS.format(10**6),
}.items():
    print(f"{name}:", in_fresh_process(f"import numpy as np, spinnet as sn\n{code}"))
