"""The graph that a model lives on."""

from collections.abc import Hashable, Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from spinnet.graphs.adjacency import (
    Adjacency,
    check_adjacency,
    check_size,
    edge_weights,
    from_rows,
    is_networkx,
    node_values,
    stronger_direction,
)
from spinnet.graphs.labels import Labels, check_modules, check_names

GraphLike = Any  # a Graph, a SciPy sparse matrix, an array or a networkx graph
_NETWORKX_BYTES = 400  # for a node or an edge


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Graph:
    """An immutable graph, whose nodes may have names and belong to modules.

    `adjacency` is an (n, n) array or SciPy sparse matrix, a networkx graph or another Graph. Entry
    [i, j] is the weight of the edge from i to j, and 0 means no edge. Self-loops are dropped, since
    a model has no self-couplings. A networkx graph is read as by `from_networkx`.

    `modules` is a hashable label for each node, in order, or in a dict or Series by name.
    `.modules` (n,) numbers them from 0, in sorted order, and `.module_names` holds the label of
    each number. `.directed` says whether the matrix differs from its transpose by more than
    rounding.
    """

    _matrix: Adjacency
    directed: bool
    modules: np.ndarray | None
    module_names: Labels | None
    names: Labels | None

    def __init__(
        self,
        adjacency: GraphLike,
        modules: Iterable[Hashable] | None = None,
        names: Iterable[Hashable] | None = None,
    ) -> None:
        if is_networkx(adjacency):
            adjacency = Graph.from_networkx(adjacency, module="module" if modules is None else None)
        if isinstance(adjacency, Graph):
            state = adjacency.__getstate__()
        else:
            matrix, directed = check_adjacency(adjacency)
            state = {"_matrix": matrix, "directed": directed, "names": None}
        n = state["_matrix"].shape[0]
        if names is not None:
            state["names"] = check_names(names, n)
        if modules is not None:
            state["modules"], state["module_names"] = check_modules(modules, n, state["names"])
        self.__setstate__(state)

    @staticmethod
    def from_networkx(G: Any, *, weight: Hashable = "weight", module: Hashable = "module") -> Graph:
        """The nodes become the names, in the order of list(G), and parallel edges add up.

        `weight` and `module` name the attributes to read, or are None to read none.
        """
        return Graph(edge_weights(G, weight), node_values(G, module, "module") or None, list(G))

    def to_networkx(self) -> Any:
        """A networkx Graph or DiGraph, with "weight" on its edges and any "module" on its nodes."""
        import networkx as nx

        check_size(self.n, self.edges, _NETWORKX_BYTES, _NETWORKX_BYTES)
        G, names = nx.DiGraph() if self.directed else nx.Graph(), self.names or range(self.n)
        G.add_nodes_from(names)
        if self.modules is not None and self.module_names is not None:
            for name, number in zip(names, self.modules, strict=True):
                G.nodes[name]["module"] = self.module_names[number]
        A = self._matrix.tocoo()
        edges = zip(A.row.tolist(), A.col.tolist(), A.data.tolist(), strict=True)
        G.add_weighted_edges_from(
            (names[i], names[j], w) for i, j, w in edges if self.directed or i < j
        )
        return G

    @property
    def adjacency(self) -> Adjacency:
        """A read-only (n, n) `csr_array` of floats, with sorted indices."""
        return copy(self._matrix)  # shallow: SciPy's in-place methods replace whole arrays

    @property
    def n(self) -> int:
        """The number of nodes."""
        return self._matrix.shape[0]

    @property
    def edges(self) -> int:
        """Their number. An undirected edge counts once."""
        return self._matrix.nnz // (1 if self.directed else 2)

    @property
    def degrees(self) -> np.ndarray:
        """The number of edges that leave each node, whatever their weights; shape (n,)."""
        return np.diff(self._matrix.indptr).astype(np.int64)

    @property
    def mean_degree(self) -> float:
        """The mean number of neighbours."""
        return self._matrix.nnz / self.n

    @cached_property
    def weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return bool((self._matrix.data != 1).any())

    def symmetrized(self) -> Graph:
        """The undirected graph with an edge wherever either direction has one.

        The edge takes the weight that is larger in size, and the negative one of w and −w. So a
        0/1 graph stays 0/1, and opposite signs never cancel.
        """
        return with_edges(self, stronger_direction(self._matrix)) if self.directed else self

    def unweighted(self) -> Graph:
        """The same edges, each of weight 1."""
        ones = from_rows(self._matrix.indptr, self._matrix.indices)
        return with_edges(self, ones, self.directed and check_adjacency(ones)[1])

    def __repr__(self) -> str:
        facts = [f"n={self.n}", f"edges={self.edges}"]
        facts += [f"modules={len(self.module_names)}"] if self.module_names else []
        facts += [kind for kind in ("directed", "weighted") if getattr(self, kind)]
        return f"Graph({', '.join(facts)})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(dict.fromkeys(self.__dataclass_fields__), **state)
        for array in self._matrix.data, self._matrix.indices, self._matrix.indptr, self.modules:
            if array is not None:
                array.flags.writeable = False


def as_undirected(graph: GraphLike, n: int | None = None) -> Graph:
    """A model's `graph` argument as a Graph. It must be undirected, with n nodes if n is given."""
    graph = graph if isinstance(graph, Graph) else Graph(graph)
    if n is not None and graph.n != n:
        raise ValueError(f"the graph has {graph.n:,} nodes, but there are {n:,} spins")
    if graph.directed:
        raise ValueError(
            "the graph is directed (its adjacency matrix is not symmetric), and an undirected one "
            "is needed; pass sn.graphs.Graph(graph).symmetrized()"
        )
    return graph


def trusted(matrix: Adjacency, **fields: Any) -> Graph:
    """A Graph made by this package, and so not checked. It is undirected by default."""
    graph = Graph.__new__(Graph)
    graph.__setstate__({"_matrix": matrix, "directed": False, **fields})
    return graph


def with_edges(graph: Graph, matrix: Adjacency, directed: bool = False) -> Graph:
    """Other edges, not checked, on the same nodes."""
    nodes = {name: getattr(graph, name) for name in ("modules", "module_names", "names")}
    return trusted(matrix, directed=directed, **nodes)
