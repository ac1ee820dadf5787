"""Graphs of fixed degrees: lattices, random regular graphs, and shuffles of a given graph."""

import math
from collections.abc import Sequence

import numpy as np

from spinnet._aside import aside
from spinnet._checks import check_count
from spinnet._seeds import Seed, generator
from spinnet.graphs.adjacency import check_adjacency, check_size, from_rows
from spinnet.graphs.arguments import check_counts
from spinnet.graphs.edges import SWAPPER_BYTES_PER_EDGE, Swapper, from_ends, from_weighted
from spinnet.graphs.graph import Graph, GraphLike, trusted, with_edges

_MOST_AXES = 32
_ATTEMPTS_PER_EDGE = 10
_ATTEMPTS_PER_FAULT = 100


def lattice(shape: int | Sequence[int], *, periodic: bool | Sequence[bool] = True) -> Graph:
    """The hypercubic lattice with these sides, as in (L, L) or (L, L, L).

    Nodes are in C order, so `state.reshape(shape)` is a picture. `periodic` is one flag, or one for
    each axis. No edge is doubled, so a side of 2 gives each node one neighbor on that axis, and a
    side of 1 gives none.
    """
    sides = check_counts(shape, "shape")
    return _repeated(sides, periodic, np.eye(check_axes(len(sides)), dtype=int))


def check_axes(dim: int) -> int:
    if (dim := check_count(dim, "dim", 1)) > _MOST_AXES:
        raise ValueError(f"a lattice of {dim:,} axes is past the limit of {_MOST_AXES}")
    return dim


def triangular(shape: int | Sequence[int], *, periodic: bool | Sequence[bool] = True) -> Graph:
    """The triangular lattice on L × L or (rows, columns) nodes, as `lattice` with one diagonal.

    Node (x, y) is also joined to (x + 1, y + 1). A periodic side of 2 is open, as in `lattice`.
    """
    sides = check_counts(shape, "shape")
    if len(sides) > 2:
        raise ValueError(f"a triangular lattice has two sides, not {len(sides)}")
    return _repeated([sides[0], sides[-1]], periodic, np.array([[1, 0], [0, 1], [1, 1]]))


def _repeated(sides: list[int], periodic: bool | Sequence[bool], steps: np.ndarray) -> Graph:
    """Each node joined to those that lie these steps (k, axes), of 0 or 1, ahead."""
    wraps = np.asarray(periodic)
    if wraps.shape not in ((), (len(sides),)) or not np.all((wraps == 0) | (wraps == 1)):
        raise ValueError(
            f"periodic must be True or False, or one of them for each of the {len(sides)} axes, "
            f"not {periodic!r}"
        )
    n, closed = math.prod(sides), wraps.astype(bool) & (np.array(sides) > 2)
    check_size(n, n * int((steps < sides).all(axis=1).sum()), 32)
    nodes, parts = np.arange(n, dtype=np.int32).reshape(sides), []
    for step in steps:
        ahead = np.roll(nodes, -1, tuple(np.flatnonzero(step)))
        inside = tuple(slice(length) for length in sides - step * ~closed)
        parts.append(np.stack([nodes[inside], ahead[inside]], axis=-1).ravel())
    return trusted(from_ends(np.concatenate(parts), n))


def random_regular(n: int, degree: int, *, seed: Seed = None) -> Graph:
    """A random graph in which every node has exactly `degree` neighbors, close to uniformly drawn.

    The n · degree ends of edges are paired at random (the configuration model). Swaps remove the
    loops and repeats, and further swaps wash out the bias of that repair.
    """
    n, degree = check_count(n, "n", 1), check_count(degree, "degree")
    if degree >= n:
        raise ValueError(f"degree must lie between 0 and n − 1 = {n - 1}, not {degree}")
    if n * degree % 2:
        raise ValueError(f"an edge has two ends, so n or degree must be even, not {n} and {degree}")
    check_size(n, n * degree // 2, SWAPPER_BYTES_PER_EDGE)
    rng = generator(seed, "random_regular")
    if 2 * degree < n:
        return trusted(from_ends(_regular_ends(n, degree, rng), n))
    # Swaps rarely succeed in a dense graph, so draw the edges that it lacks.
    a, b = _regular_ends(n, n - 1 - degree, rng).reshape(-1, 2).T
    joined = ~np.eye(n, dtype=bool)
    joined[a, b] = joined[b, a] = False
    neighbors = np.broadcast_to(np.arange(n, dtype=np.int32), (n, n))[joined]
    return trusted(from_rows(np.arange(n + 1) * degree, neighbors))


def rewire(graph: GraphLike, *, swaps: int | None = None, seed: Seed = None) -> Graph:
    """A shuffle of the graph that keeps every node's degree, name and module.

    A swap turns two random edges a–b and c–d into a–d and c–b, and is refused if that would make a
    loop or a repeat. `swaps` counts attempts, so a graph that cannot change (a star, say) comes
    back as it was. The default is 10 for each edge, divided by 1 − density, and at most 100.

    Weights travel with their edges: the list of weights is kept, but not their sum at each node. A
    directed graph keeps its in-degrees and its out-degrees.
    """
    graph = Graph(graph)
    if swaps is None:
        density = graph.mean_degree / max(graph.n - 1, 1)
        swaps = round(_ATTEMPTS_PER_EDGE * graph.edges / max(1 - density, 0.1))
    swaps = check_count(swaps, "swaps")
    check_size(graph.n, graph.edges, 2 * SWAPPER_BYTES_PER_EDGE)
    rng = generator(seed, "rewire")
    return aside(lambda: _shuffled(graph, swaps, rng), 5e-7 * graph.edges, "rewiring")


def _shuffled(graph: Graph, swaps: int, rng: np.random.Generator) -> Graph:
    from scipy import sparse

    edges = graph.adjacency.tocoo() if graph.directed else sparse.triu(graph.adjacency)
    ends = np.stack([edges.row, edges.col], axis=1, dtype=np.int32).ravel()
    Swapper(ends, rng, graph.directed).shuffle(swaps)
    if not graph.directed:
        return with_edges(graph, from_weighted(ends[::2], ends[1::2], edges.data, graph.n))
    matrix = sparse.csr_array((edges.data, (ends[::2], ends[1::2])), shape=edges.shape)
    return with_edges(graph, *check_adjacency(matrix))


def _regular_ends(n: int, degree: int, rng: np.random.Generator) -> np.ndarray:
    return aside(lambda: _paired_ends(n, degree, rng), 1e-7 * n * degree, "pairing ends")


def _paired_ends(n: int, degree: int, rng: np.random.Generator) -> np.ndarray:
    ends = np.repeat(np.arange(n, dtype=np.int32), degree)
    while True:
        rng.shuffle(ends)
        swapper = Swapper(ends, rng)
        if swapper.mend():  # only a tiny graph can get stuck, with nothing but loops to swap
            edges, faults = len(ends) // 2, len(swapper.faulty)
            swapper.shuffle(min(_ATTEMPTS_PER_EDGE * edges, _ATTEMPTS_PER_FAULT * faults))
            return ends
