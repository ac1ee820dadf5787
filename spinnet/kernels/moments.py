"""Sums over 0/1 states of products of their units.

States are rows (states, words) of bits. The work on a row goes with its active units, of which a
recording has few. Matrices are lower triangles (n, row_length(n)); what lies above is scratch.
"""

import numpy as np

from spinnet.kernels.bits import pack, popcount
from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.store import copy
from spinnet.kernels.vectors import add_row

_ONE = np.uint64(1)
_CACHED_BITS = 12


@kernel
def pack_rows(spins: np.ndarray, rows: np.ndarray) -> None:
    for r in range(len(rows)):
        pack(spins[r], rows[r])


@kernel
def add_products(
    out: np.ndarray, rows: np.ndarray, weights: np.ndarray, units: np.ndarray, x: np.ndarray
) -> None:
    """out[i, j] += Σ_r weights[r] x_ri x_rj. `units` (n,) is scratch, and `x` a row of zeros."""
    for r in range(len(rows)):
        active = units[: _list_active(rows[r], units)]
        for i in active:
            x[i] = 1
        for i in active:
            add_row(out[i, : (i | 31) + 1], x, weights[r])
        for i in active:
            x[i] = 0


@kernel
def quadratic_forms(
    matrix: np.ndarray, rows: np.ndarray, out: np.ndarray, units: np.ndarray, sums: np.ndarray
) -> None:
    """out[r] = Σ_ij matrix[i, j] x_ri x_rj, with zeros above the diagonal. The rest is scratch."""
    for r in range(len(rows)):
        active = units[: _list_active(rows[r], units)]
        for j in range(len(sums)):
            sums[j] = 0
        for i in active:
            add_row(sums[: (i | 31) + 1], matrix[i], 1)
        total = 0.0
        for j in active:
            total += sums[j]
        out[r] = total


@inlined
def _list_active(words: np.ndarray, units: np.ndarray) -> int:
    count = 0
    for w in range(len(words)):
        word = words[w]
        while word:
            units[count] = 64 * w + popcount(~word & (word - _ONE))
            word &= word - _ONE
            count += 1
    return count


@kernel
def thin(
    rows: np.ndarray,
    weights: np.ndarray,
    activity: np.ndarray,
    count: float,
    kept_rows: np.ndarray,
    kept_weights: np.ndarray,
) -> int:
    """Keep rows at even intervals of weight × (1 + K)², and return how many were kept."""
    total = 0.0
    for r in range(len(rows)):
        total += weights[r] * (1 + activity[r]) ** 2
    kept, due, scale = 0, 0.5, max(count, 1) / total
    for r in range(len(rows)):
        chance = min(1.0, weights[r] * (1 + activity[r]) ** 2 * scale)
        due += chance
        if due >= 1:
            copy(rows[r], kept_rows[kept])
            kept_weights[kept] = weights[r] / chance
            kept, due = kept + 1, due - 1
    return kept


@kernel
def sum_over_sets(table: np.ndarray, supersets: bool) -> None:
    """Replace each of 2ⁿ entries by the sum over the subsets, or supersets, of its bits."""
    block = min(len(table), 1 << _CACHED_BITS)
    for first in range(0, len(table), block):
        _sum_from_bit(table[first : first + block], 1, supersets)
    _sum_from_bit(table, block, supersets)


@inlined
def _sum_from_bit(table: np.ndarray, bit: int, supersets: bool) -> None:
    while bit < len(table):
        to_target, to_source = (0, bit) if supersets else (bit, 0)
        for first in range(0, len(table), 2 * bit):
            target, source = table[first + to_target :], table[first + to_source :]
            for k in range(bit):
                target[k] += source[k]
        bit *= 2
