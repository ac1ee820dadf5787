"""Products of what the two ends hold, for each edge of a graph in CSR form."""

import numpy as np

from spinnet.kernels.bits import distance
from spinnet.kernels.compiler import kernel, reduction

Arrays = tuple[np.ndarray, ...]


@kernel
def hebb_on_edges(arrays: Arrays, p: int, out: np.ndarray) -> None:
    """Σ_μ ξ_i^μ ξ_j^μ, from (starts, neighbours, bits (n, words))."""
    starts, neighbours, bits = arrays
    for i in range(len(bits)):
        for edge in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            out[edge] = p - 2 * distance(bits[i], bits[np.uint64(neighbours[edge])])


@kernel
def dots_on_edges(arrays: Arrays, out: np.ndarray) -> None:
    """left_i·right_j + right_i·left_j, from (starts, neighbours, left, right)."""
    starts, neighbours, left, right = arrays
    for i in range(len(left)):
        for edge in range(starts[i], starts[i + 1]):
            # One order for both directions, so that they round alike.
            a, b = min(i, neighbours[edge]), max(i, neighbours[edge])
            out[edge] = _crossed(left[a], right[b], right[a], left[b])


@kernel
def gauge_on_edges(arrays: Arrays, out: np.ndarray) -> None:
    """τ_i τ_j J_ij, from (starts, neighbours, J's values, τ)."""
    starts, neighbours, values, signs = arrays
    for i in range(len(signs)):
        for edge in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            out[edge] = values[edge] * (signs[i] * signs[np.uint64(neighbours[edge])])


@reduction
def _crossed(u: np.ndarray, v: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    total = u[0] - u[0]  # a zero of the arrays' own precision
    for k in range(len(u)):
        total += u[k] * v[k] + x[k] * y[k]
    return total
