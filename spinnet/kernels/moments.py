"""Pack and thin 0/1 states, which are rows (states, words) of bits, and sum over sets of units."""

import numpy as np

from spinnet.kernels.bits import pack
from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.store import copy

_CACHED_BITS = 12


@kernel
def pack_rows(spins: np.ndarray, rows: np.ndarray) -> None:
    for r in range(len(rows)):
        pack(spins[r], rows[r])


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
