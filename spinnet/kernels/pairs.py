"""Sums over 0/1 states of the products of two units, 32 pairs to a step.

States are rows (states, bytes) of bits. Four units, a nibble, meet each byte up to their own in a
table of 16 × 256 entries, and states in which all four are silent are skipped. Matrices are lower
triangles, padded to whole bytes. `own` is the column of `rows` that holds the nibble, and `tables`
(16, 256 bytes) and `chosen` (states,) are scratch.
"""

import numpy as np

from spinnet.kernels.compiler import inlined, kernel, reduction
from spinnet.kernels.vectors import unsigned


@kernel
def sum_products(
    out: np.ndarray,
    rows: np.ndarray,
    own: np.ndarray,
    weights: np.ndarray,
    nibble: int,
    tables: np.ndarray,
    chosen: np.ndarray,
) -> None:
    """out[i, j] = Σ_r weights[r] x_ri x_rj, for the units i of a nibble."""
    width = nibble // 2 + 1
    for value in range(1, 16):
        table = tables[value]
        for k in range(256 * width):
            table[k] = 0
    for r in chosen[: _list_active(own, nibble, chosen)]:
        row, table, weight = rows[r], tables[_value(own[r], nibble)], weights[r]
        for byte in range(width):
            table[unsigned(256 * byte + row[byte])] += weight
    for value in range(15, 2, -1):
        rest = value & (value - 1)
        if rest:
            _add(tables[rest], tables[value, : 256 * width])
            _add(tables[value - rest], tables[value, : 256 * width])
    for i in range(4):
        for byte in range(width):
            table = tables[1 << i, 256 * byte :]
            for j in range(7, -1, -1):
                out[4 * nibble + i, 8 * byte + j] = _add(table, table[1 << j : 2 << j])


@kernel
def add_quadratic_forms(
    matrix: np.ndarray,
    rows: np.ndarray,
    own: np.ndarray,
    out: np.ndarray,
    nibble: int,
    tables: np.ndarray,
    chosen: np.ndarray,
) -> None:
    """out[r] += Σ_ij matrix[i, j] x_ri x_rj, over the units i of a nibble."""
    width = nibble // 2 + 1
    for i in range(4):
        for byte in range(width):
            table = tables[1 << i, 256 * byte :]
            table[0] = 0
            for j in range(8):
                upper, entry = table[1 << j :], matrix[4 * nibble + i, 8 * byte + j]
                for k in range(1 << j):
                    upper[k] = table[k] + entry
    for value in range(3, 16):
        rest = value & (value - 1)
        if rest:
            table, left, right = tables[value], tables[rest], tables[value - rest]
            for k in range(256 * width):
                table[k] = left[k] + right[k]
    for r in chosen[: _list_active(own, nibble, chosen)]:
        row, table, total = rows[r], tables[_value(own[r], nibble)], out[r]
        for byte in range(width):
            total += table[unsigned(256 * byte + row[byte])]
        out[r] = total


@inlined
def _value(byte: np.uint8, nibble: int) -> np.uint64:
    return unsigned(byte >> 4 * (nibble & 1) & 15)


@inlined
def _list_active(own: np.ndarray, nibble: int, chosen: np.ndarray) -> int:
    count = 0
    for r in range(len(own)):
        chosen[unsigned(count)] = r
        count += _value(own[r], nibble) != 0
    return count


@reduction
def _add(target: np.ndarray, source: np.ndarray) -> float:
    """It returns the sum of what it added."""
    total = source.dtype.type(0)
    for k in range(len(source)):
        target[k] += source[k]
        total += source[k]
    return total
