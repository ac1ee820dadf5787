"""Adjacency matrices in their one form: CSR, floating point, sorted, with no zeros or loops.

SciPy is imported on first use, so that a model without a graph does not wait for it.
"""

import os
import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

from spinnet._checks import check_numbers, require_room, rounding_asymmetry
from spinnet._memory import require_memory
from spinnet.kernels import symmetry

Adjacency = Any  # a SciPy CSR array
MOST_NODES = 2**31 - 1
_BYTES_PER_NODE = 40  # row pointers, degrees, labels and scratch


def is_networkx(graph: object) -> bool:
    # Whoever holds one has imported networkx, and to the end, which another thread may not have.
    return isinstance(graph, getattr(sys.modules.get("networkx"), "Graph", ()))


def edge_weights(G: Any, weight: Hashable) -> Adjacency:
    """A networkx graph's matrix, loops included. Parallel edges add up."""
    if not is_networkx(G):
        raise TypeError(f"expected a networkx graph, not a {type(G).__name__}")
    if not len(G):
        raise ValueError("the graph has no nodes, and n ≥ 1 are needed")
    if weight not in ("weight", None):  # a misspelt name must not make every weight 1
        for u, v, attributes in G.edges(data=True):
            if weight not in attributes:
                raise ValueError(f"the edge {(u, v)!r} has no attribute {weight!r}")
    try:
        return sys.modules["networkx"].to_scipy_sparse_array(G, weight=weight, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the edges' weights must be real numbers: {error}") from None


def node_values(G: Any, name: Hashable, usual: str) -> dict[Hashable, Any]:
    """An attribute of a networkx graph's nodes. Only under its `usual` name may all lack it."""
    values = {node: attributes[name] for node, attributes in G.nodes.items() if name in attributes}
    if not values and name not in (usual, None):
        raise ValueError(f"no node has the attribute {name!r}")
    return values


def check_size(n: int, edges: float, bytes_per_edge: int = 0, scratch_per_node: int = 0) -> None:
    require_memory(
        (_BYTES_PER_NODE + scratch_per_node) * n + bytes_per_edge * edges,
        f"a graph of {n:,} nodes and {edges:,.0f} edges",
        "ask for fewer nodes or a lower degree",
    )
    if n > MOST_NODES:
        raise ValueError(f"a graph of {n:,} nodes is past the limit of {MOST_NODES:,}")


def from_rows(
    starts: np.ndarray,
    neighbors: np.ndarray,
    weights: np.ndarray | None = None,
    ascending: bool = True,
) -> Adjacency:
    """Node i is joined to neighbors[starts[i]:starts[i + 1]]."""
    from scipy import sparse

    n, index = len(starts) - 1, np.int32 if len(neighbors) <= MOST_NODES else np.int64
    weights = np.ones(len(neighbors), np.float32) if weights is None else weights
    parts = weights, neighbors.astype(index, copy=False), starts.astype(index, copy=False)
    matrix = sparse.csr_array(parts, shape=(n, n))
    if ascending:
        matrix.has_canonical_format = True
    return matrix


def on_edges(matrix: Adjacency, values: np.ndarray) -> Adjacency:
    """Other values on the same edges. The two share their indices."""
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def is_sound(matrix: Adjacency) -> bool:
    """Whether a canonical matrix is exactly symmetric and finite, with no zeros and no loops."""
    return symmetry.is_sound(matrix.indptr, matrix.indices, matrix.indptr.copy(), matrix.data)


def check_adjacency(given: Any) -> tuple[Adjacency, bool]:
    """A copy of a user's matrix or networkx graph, and whether it is directed."""
    matrix = _to_sparse(given)
    matrix.sum_duplicates()
    if is_sound(matrix):
        return from_rows(matrix.indptr, matrix.indices, matrix.data), False
    n = matrix.shape[0]
    rows = np.repeat(np.arange(n, dtype=np.int32), np.diff(matrix.indptr))
    if not np.isfinite(matrix.data).all():
        k = np.isfinite(matrix.data).argmin()
        raise ValueError(
            f"adjacency[{rows[k]}, {matrix.indices[k]}] is {matrix.data[k]}; it must be finite, "
            "with 0 for no edge"
        )
    matrix.data[rows == matrix.indices] = 0
    matrix.eliminate_zeros()
    directed = not _settle_symmetry(matrix)
    return from_rows(matrix.indptr, matrix.indices, matrix.data), directed


def stronger_direction(matrix: Adjacency) -> Adjacency:
    """Whichever of A_ij and A_ji is larger in size, or the negative one if they tie."""
    high, low = matrix.maximum(matrix.T), matrix.minimum(matrix.T)
    positive = high.multiply(high > -low)
    both = (positive + low - low.multiply(positive > 0)).tocsr()
    both.sum_duplicates()
    both.eliminate_zeros()
    return from_rows(both.indptr, both.indices, both.data)


def _to_sparse(given: Any) -> Adjacency:
    if isinstance(given, str | os.PathLike):
        raise ValueError(f"{given} is no graph; read a file with spinnet.io.read_graph(path)")
    from scipy import sparse

    if is_networkx(given):
        given = edge_weights(given, "weight")
    if sparse.issparse(given):
        check_numbers(np.empty(0, given.dtype), "adjacency")
    else:
        given = check_numbers(given, "adjacency")
    if given.ndim != 2 or given.shape[0] != given.shape[1] or given.shape[0] == 0:
        raise ValueError(
            f"adjacency must be a square matrix (n, n) with n ≥ 1, not of shape {given.shape}"
        )
    if not sparse.issparse(given):
        require_room(given, 1 / 8, "adjacency")  # so that a hopeless one is not even counted
    entries = given.nnz if sparse.issparse(given) else int(np.count_nonzero(given))
    check_size(given.shape[0], entries / 2, 96)
    dtype = np.float32 if given.dtype in (bool, np.float16, np.float32) else np.float64
    if not sparse.issparse(given):  # by hand, since SciPy refuses float16 and swapped bytes
        where = given.nonzero()
        return sparse.csr_array((given[where].astype(dtype), where), shape=given.shape)
    matrix = sparse.csr_array(given, dtype=dtype, copy=True)
    matrix.check_format()
    return matrix


def _settle_symmetry(matrix: Adjacency) -> bool:
    """Whether the matrix is symmetric. An asymmetry that rounding explains is removed in place."""
    mirror = matrix.T.tocsr()
    if not (
        np.array_equal(matrix.indptr, mirror.indptr)
        and np.array_equal(matrix.indices, mirror.indices)
    ):
        return False
    if np.array_equal(matrix.data, mirror.data):
        return True
    if np.allclose(matrix.data, mirror.data, rtol=rounding_asymmetry(matrix.dtype), atol=0):
        np.maximum(matrix.data, mirror.data, out=matrix.data)
        return True
    return False
