"""CPU seconds for the frustration index and the count of minima, beside the obvious methods."""

import time

import numpy as np
from scipy import optimize, sparse
from threadpoolctl import threadpool_limits

import spinnet as sn

LIMIT = 10.0


def glass(graph, negative):
    i, j = sparse.triu(graph.adjacency).coords
    signs = np.where(np.random.default_rng(1).random(len(i)) < negative, -1, 1)
    return sn.Ising.from_edges(i, j, signs, n=graph.n)


def plain_milp(model):
    """The textbook programme: a 0/1 variable for each spin and each bond, and nothing more."""
    bonds = sparse.triu(model.J)
    x, y = sparse.eye_array(bonds.nnz), sparse.eye_array(model.n, format="csr")
    mismatch, negative = (
        y[bonds.row] - sparse.diags_array(bonds.data) @ y[bonds.col],
        bonds.data < 0,
    )
    rows = [(sparse.hstack([x, k * mismatch]), k * negative, np.inf) for k in (1, -1)]
    costs, options = np.r_[np.ones(bonds.nnz), np.zeros(model.n)], {"time_limit": LIMIT}
    found = optimize.milp(costs, integrality=1, bounds=(0, 1), constraints=rows, options=options)
    return (np.ceil(found.mip_dual_bound - 1e-6), found.fun) if found.fun else (0, np.inf)


def ours(model):
    result = sn.frustration.index(model, time_limit=LIMIT, seed=1, threads=1)
    return result.lower_bound, result.value


def enumerated_minima(model):
    """NumPy on every state with the last spin up, in blocks."""
    J, count = model.J.toarray().astype(np.float32), 0
    for numbers in np.arange(2 ** (model.n - 1)).reshape(-1, 2**12, 1):
        states = 1 - 2 * (numbers >> np.arange(model.n) & 1).astype(np.float32)
        count += 2 * (states * (states @ J) >= 0).all(axis=1).sum()
    return count


def timed(function, *arguments, **options):
    started = time.process_time()
    with threadpool_limits(1):
        return function(*arguments, **options), time.process_time() - started


def complete(n):
    return sn.graphs.Graph(np.ones((n, n)))


NETWORKS = {
    "random, n = 500, degree 4, p = 0.1": glass(sn.graphs.erdos_renyi(500, 4, seed=1), 0.1),
    "random, n = 1000, degree 2, p = 0.5": glass(sn.graphs.erdos_renyi(1000, 2, seed=1), 0.5),
    "random, n = 500, degree 4, p = 0.5": glass(sn.graphs.erdos_renyi(500, 4, seed=1), 0.5),
    "random, n = 60, degree 6, p = 0.5": glass(sn.graphs.erdos_renyi(60, 6, seed=1), 0.5),
    "22 × 22 torus, p = 0.5": glass(sn.graphs.lattice((22, 22)), 0.5),
    "32 × 32 torus, p = 0.5": glass(sn.graphs.lattice((32, 32)), 0.5),
    "5 × 5 × 5 torus, p = 0.5": glass(sn.graphs.lattice((5, 5, 5)), 0.5),
    "complete, n = 24, p = 0.5": glass(complete(24), 0.5),
}

print(f"{'':36} {'bonds':>6} {'plain milp':>21} {'spinnet':>21}")
for model in glass(complete(8), 0.5), glass(sn.graphs.lattice((9, 9)), 0.5):  # compile
    ours(model)
for name, model in NETWORKS.items():
    runs = [timed(method, model) for method in (plain_milp, ours)]
    cells = [f"{low:5.0f} to {high:3.0f} {seconds:6.2f} s" for (low, high), seconds in runs]
    print(f"{name:36} {model.J.nnz // 2:6}", *cells)

print("\nlocal minima of a ±1 glass")
sn.frustration.count_minima(glass(complete(8), 0.5))
for graph in *map(complete, (24, 30, 34)), *map(sn.graphs.lattice, [(5, 6), (6, 6)]):
    count, seconds = timed(sn.frustration.count_minima, model := glass(graph, 0.5), threads=1)
    plain = (
        "; NumPy {} in {:.2f} s".format(*timed(enumerated_minima, model)) if graph.n < 25 else ""
    )
    print(f"{graph}: {count:,} in {seconds:.3f} s{plain}")
