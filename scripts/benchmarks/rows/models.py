"""Making models and patterns, evaluating states, and summing over all of them."""

import numpy as np
from scipy import sparse

import spinnet as sn
from agreement import Alike, close
from harness import Race, case, row
from inputs import glass, hopfield, planted, rng
from plain import enumeration, graphs, memories
from public import named

PATTERNS = case(n=23, p=3), case(n=4099, p=613)
STATES = case(n=23, states=1), case(n=1201, states=307)
WIRED = case(n=23, degree=5), case(n=50_021, degree=7)


def first_moments(J):
    values = J.data if sparse.issparse(J) else J
    return values.mean(), values.std()


@row("random_patterns", *PATTERNS)
def unbiased(n, p):
    plain = {"NumPy": lambda: memories.random_patterns(p, n)}
    return Race(lambda: sn.random_patterns(p, n), plain, Alike(0.005, first_moments))


@row("corrupt", *PATTERNS)
def exact_share(n, p):
    xi = sn.random_patterns(p, n, seed=1)
    plain = {"NumPy": lambda: memories.corrupt(xi, 0.17)}
    return Race(lambda: sn.corrupt(xi, 0.17), plain, close(0, lambda cues: np.vecdot(cues, xi)))


@row("Ising.from_edges", *WIRED)
def sparse_couplings(n, degree):
    bonds = sparse.triu(glass(n, degree).J)
    edges = bonds.row, bonds.col, bonds.data
    plain = {"SciPy": lambda: graphs.from_edges(*edges, n)}
    return Race(lambda: sn.Ising.from_edges(*edges, n=n).J, plain, close())


@row("ferromagnet", *WIRED)
def uniform_bonds(n, degree):
    graph = sn.graphs.erdos_renyi(n, degree, seed=1)
    plain = {"SciPy": lambda: 0.7 * graph.adjacency}
    return Race(lambda: sn.ferromagnet(graph, J=0.7).J, plain, close())


@row("spin_glass", *WIRED)
def Gaussian_bonds(n, degree):
    graph, draw = sn.graphs.erdos_renyi(n, degree, seed=1), rng().normal
    plain = {"SciPy": lambda: graphs.weighted(graph.adjacency, draw)}
    return Race(lambda: sn.spin_glass(graph).J, plain, Alike(0.02, first_moments))


@row("sherrington_kirkpatrick", case(n=23), case(n=1777))
def all_pairs(n):
    draw = rng().normal
    plain = {"NumPy": lambda: memories.symmetric(draw(0, n**-0.5, (n, n)))}
    return Race(lambda: sn.sherrington_kirkpatrick(n).J, plain, Alike(2e-4, first_moments))


@row(
    ["Ising.energy", "Ising.local_fields"],
    *(case(**c.size, degree=k) for c in STATES for k in (7, None)),
)
def of_a_glass(name, n, states, degree):
    model, s, ours = glass(n, degree), sn.random_patterns(states, n, seed=1), named(name)
    J, h = model.J, model.h

    def plain():
        fields = (J @ s.T).T
        return -np.vecdot(fields / 2 + h, s) if name == "Ising.energy" else fields + h

    return Race(lambda: ours(model, s), {"NumPy": plain}, close())


@row(["Hopfield.overlaps", "Hopfield.energy", "Hopfield.local_fields"], *STATES)
def of_a_Hebb_network(name, n, states):
    net, s, ours = hopfield(n, p := n // 11), sn.random_patterns(states, n, seed=2), named(name)
    xi = net.patterns
    plain = {
        "Hopfield.overlaps": lambda: s @ xi.T / n,
        "Hopfield.energy": lambda: (p - ((s @ xi.T) ** 2).sum(axis=1) / n) / 2,
        "Hopfield.local_fields": lambda: (s @ xi.T @ xi - p * s) / n,
    }
    return Race(lambda: ours(net, s), {"NumPy": plain[name]}, close(1e-4))


@row("DenseMemory.energy", *STATES)
def cubic(n, states):
    xi, s = sn.random_patterns(2 * n + 1, n, seed=1), sn.random_patterns(states, n, seed=2)
    net = sn.DenseMemory(xi)

    def plain():
        m = s @ xi.T
        return -np.vecdot(m * m, m) / (3 * n**2)

    return Race(lambda: net.energy(s), {"NumPy": plain}, close(1e-4))


@row("KPairwise.energy", *STATES)
def with_a_potential(n, states):
    J, V, s = glass(n).J, rng().normal(size=n + 1), sn.random_patterns(states, n, seed=1)
    model = sn.KPairwise(J, None, V)
    plain = {"NumPy": lambda: -np.vecdot(s @ J, s) / 2 - V[(s > 0).sum(axis=1)]}
    return Race(lambda: model.energy(s), plain, close())


@row("exact.solve", case(n=11), case(n=19), case(n=23))
def dense_with_fields(n):
    model = planted(n, 1)[0]

    def ours():
        x = sn.exact.solve(model, 0.9, threads=1)
        return (
            x.log_z,
            x.energy,
            x.heat_capacity,
            x.means,
            x.correlations + np.outer(x.means, x.means),
        )

    return Race(ours, {"NumPy": lambda: enumeration.solve(model.J, model.h, 0.9)}, close())
