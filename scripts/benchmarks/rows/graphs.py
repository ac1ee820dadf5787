"""Generators. A peer's graph is left in its own form."""

import numpy as np
from scipy import sparse

import spinnet as sn
from agreement import Alike, close
from harness import Race, case, row
from peers import igraph, networkx
from plain import graphs
from public import named


def matrix(graph):
    if hasattr(graph, "get_adjacency_sparse"):
        return sparse.csr_array(graph.get_adjacency_sparse())
    if hasattr(graph, "nodes"):
        return networkx.to_scipy_sparse_array(graph)
    return getattr(graph, "adjacency", graph)


def degree_moments(graph):
    degrees = np.diff(matrix(graph).indptr)
    return np.log([len(degrees), degrees.mean(), 1 + degrees.std()])


def degree_by_distance(size):
    """From a node to its own block, to the next one, and to all the others."""

    def degrees(graph):
        i, j = matrix(graph).tocoo().coords
        return np.bincount(abs(i // size - j // size).clip(max=2), minlength=3) / len(i)

    return Alike(0.015, degrees)


SPARSE = case(n=23, degree=6), case(n=20_011, degree=14)


@row("graphs.erdos_renyi", *SPARSE)
def random_pairs(n, degree):
    p = degree / (n - 1)
    rivals = {
        "igraph": lambda: igraph.Graph.Erdos_Renyi(n, p),
        "networkx": lambda: networkx.fast_gnp_random_graph(n, p),
        "NumPy": lambda: graphs.blocks(n, np.array([[p]])),
    }
    return Race(lambda: sn.graphs.erdos_renyi(n, degree), rivals, Alike(0.03, degree_moments))


@row("graphs.random_regular", *SPARSE)
def equal_degrees(n, degree):
    rivals = {
        "igraph": lambda: igraph.Graph.K_Regular(n, degree),
        "networkx": lambda: networkx.random_regular_graph(degree, n),
    }
    return Race(lambda: sn.graphs.random_regular(n, degree), rivals, close(0, degree_moments))


@row("graphs.rewire", case(n=23, degree=6), case(n=3001, degree=14))
def ten_swaps_an_edge(n, degree):
    graph = sn.graphs.erdos_renyi(n, degree, seed=1)
    edges, swaps = np.transpose(sparse.triu(graph.adjacency).coords), 5 * graph.adjacency.nnz
    theirs = igraph.Graph(n, edges.tolist())

    def rewired():
        (copy := theirs.copy()).rewire(swaps)
        return copy

    def agree(*results):
        same = all(np.array_equal(matrix(g).sum(axis=0), graph.degrees) for g in results)
        return same and all((matrix(g) * graph.adjacency).sum() < len(edges) for g in results)

    return Race(lambda: sn.graphs.rewire(graph, swaps=swaps), {"igraph": rewired}, agree)


BLOCK = np.arange(6)
SAME_HALF, SAME_BLOCK = BLOCK[:, None] // 3 == BLOCK // 3, np.eye(6, dtype=bool)
NEXT_LAYER = abs(BLOCK[:, None] % 3 - BLOCK % 3) == 1
SHAPES = {  # the arguments beside n and the degree, and the densities between six blocks
    "graphs.modular": ({"modules": 6}, 0.3**~SAME_BLOCK),
    "graphs.hierarchical": ({"modules": (2, 3)}, 0.3**~SAME_BLOCK * 0.3**~SAME_HALF),
    "graphs.layered": (
        {"modules": 2, "layers": 3, "layer_ratio": 0.4},
        0.3**~SAME_HALF * 0.4**~NEXT_LAYER,
    ),
}


@row(list(SHAPES), case(n=24, degree=4), case(n=9006, degree=37))
def six_blocks(name, n, degree):
    ours, (options, shape), sizes = named(name), SHAPES[name], [n // 6] * 6
    density = graphs.block_density(shape, n // 6, degree)
    rivals = {
        "igraph": lambda: igraph.Graph.SBM(density.tolist(), sizes),
        "NumPy": lambda: graphs.blocks(n // 6, density),
    }
    return Race(
        lambda: ours(n, degree=degree, r=0.3, **options), rivals, degree_by_distance(n // 6)
    )


@row("graphs.lattice", case(shape=(3, 7)), case(shape=(53, 47, 59)))
def periodic(shape):
    plain = {"NumPy": lambda: graphs.lattice(shape, np.eye(len(shape), dtype=int))}
    return Race(lambda: sn.graphs.lattice(shape), plain, close(0, matrix))


@row("graphs.triangular", case(shape=(3, 7)), case(shape=(401, 367)))
def periodic_with_diagonals(shape):
    plain = {"NumPy": lambda: graphs.lattice(shape, [(0, 1), (1, 0), (1, 1)])}
    return Race(lambda: sn.graphs.triangular(shape), plain, close(0, matrix))


@row(["graphs.Graph", "graphs.as_undirected"], *SPARSE)
def from_a_sparse_matrix(name, n, degree):
    A, ours = sn.graphs.erdos_renyi(n, degree, seed=1).adjacency.astype(float), named(name)

    def plain():
        assert (A != A.T).nnz == 0
        return A - sparse.diags_array(A.diagonal())

    return Race(lambda: ours(A), {"SciPy": plain}, close(0, matrix))


@row("graphs.critical_ratio", case(n=24), case(n=9006))
def formula(n):
    return Race(lambda: sn.graphs.critical_ratio(n, 6))
