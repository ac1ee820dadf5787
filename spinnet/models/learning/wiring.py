"""The pairs that a rule may couple: all of them, or a graph's edges A_ij."""

from functools import cached_property

import numpy as np

from spinnet._aside import aside
from spinnet._memory import require_memory, row_blocks
from spinnet.graphs import Graph, as_undirected
from spinnet.graphs.adjacency import on_edges
from spinnet.graphs.graph import GraphLike
from spinnet.kernels.edges import dots_on_edges
from spinnet.kernels.symmetry import symmetrize
from spinnet.models.validation import Matrix

_ROWS_AT_ONCE = 128


def check_graph(graph: GraphLike, n: int) -> Graph | None:
    if graph is None:
        return None
    graph = as_undirected(graph, n)
    if graph.edges == 0:
        raise ValueError("the graph has no edges, so nothing can be stored on it")
    if graph.weighted and graph.adjacency.data.min() < 0:
        raise ValueError(
            "the graph has negative weights, but a weight is the strength of a connection and "
            "learning sets its sign; pass graph.unweighted(), or the weights' sizes"
        )
    return graph


class AllPairs:
    graph = None

    def __init__(self, n: int) -> None:
        self.n = n
        self.strengths = np.full(n, (n - 1) / n)  # the field that a lone pattern puts on each spin

    def check_size(self, copies: int) -> None:
        require_memory(
            8 * copies * self.n**2,
            f"J of a network of {self.n:,} spins",
            "use fewer spins or a graph; with the Hebb rule, all but .J work without it",
        )

    def outer(self, left: np.ndarray, right: np.ndarray, *, symmetric: bool = False) -> Matrix:
        """J_ij = (left_i·right_j + right_i·left_j) / 2n, for arrays (n, k).

        If the two terms are known to be `symmetric`, half of the products are spared.
        """
        self.check_size(copies=1)
        seconds = 1e-10 * self.n**2 * (200 + left.shape[1])
        return aside(lambda: self._outer(left, right, symmetric), seconds, "couplings")

    def _outer(self, left: np.ndarray, right: np.ndarray, symmetric: bool) -> np.ndarray:
        J = np.empty((self.n, self.n), left.dtype)
        for rows in row_blocks(self.n, 1, _ROWS_AT_ONCE if symmetric else self.n):
            np.matmul(left[rows], right[rows.start :].T, out=J[rows, rows.start :])
        symmetrize(J, (1 if symmetric else 0.5) / self.n, not symmetric)
        return J


class OnEdges:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.adjacency = graph, graph.adjacency
        if graph.weighted:  # only ratios matter, and a power of two changes none of their digits
            weights = self.adjacency.data
            self.adjacency = self.matrix(np.ldexp(weights, -np.frexp(weights.max())[1]))
        self.mean_degree = float(self.adjacency.data.sum(dtype=np.float64)) / graph.n

    @cached_property
    def strengths(self) -> np.ndarray:
        return self.adjacency @ np.ones(self.graph.n) / self.mean_degree

    def outer(self, left: np.ndarray, right: np.ndarray) -> Matrix:
        """J_ij = A_ij (left_i·right_j + right_i·left_j) / 2⟨k⟩, for arrays (n, k)."""
        A, sums = self.adjacency, np.empty(self.adjacency.nnz, left.dtype)
        dots_on_edges((A.indptr, A.indices, *map(np.ascontiguousarray, (left, right))), sums)
        sums *= A.data
        sums *= 0.5 / self.mean_degree
        return self.matrix(sums)

    def matrix(self, values: np.ndarray) -> Matrix:
        return on_edges(self.adjacency, values)


Wiring = AllPairs | OnEdges


def wiring_of(graph: Graph | None, n: int) -> Wiring:
    return AllPairs(n) if graph is None else OnEdges(graph)
