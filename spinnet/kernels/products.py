"""Products of many vectors of ±1 with a matrix, in the numbers of `out`, and so exactly."""

import numpy as np

from spinnet.kernels.compiler import kernel
from spinnet.kernels.lanes import WIDTH, convert, filled, read, write
from spinnet.kernels.sweep import is_raised

_GROUP = 4  # signs that one table serves
_TABLES = 32 // _GROUP
TABLES_LENGTH = (_TABLES << _GROUP) * WIDTH


@kernel
def add_signed_rows(
    words: np.ndarray, rows: np.ndarray, tables: np.ndarray, out: np.ndarray, stop: np.ndarray
) -> None:
    """out[k] += Σ_i ±rows[i], with + where bit i of the uint32 words[k] is set.

    All 16 signed sums of four rows are tabulated, so one addition does the work of four.
    """
    length = rows.shape[1]
    for column in range(0, length, WIDTH):
        if is_raised(stop):
            return
        for word in range(-(-len(rows) // 32)):
            for table in range(_TABLES):
                base = (table << _GROUP) * WIDTH
                write(tables, base, filled(0, out))
                for bit in range(_GROUP):
                    i = 32 * word + _GROUP * table + bit
                    row = filled(0, out)
                    if i < len(rows):
                        row = convert(read(rows, i * length + column), out)
                    for entry in range(base, base + (WIDTH << bit), WIDTH):
                        write(tables, entry + (WIDTH << bit), read(tables, entry) + row)
                        write(tables, entry, read(tables, entry) - row)
            for k in range(len(words)):
                total, signs = read(out, k * length + column), np.int64(words[k, word])
                for table in range(_TABLES):
                    entry = table << _GROUP | signs >> _GROUP * table & 2**_GROUP - 1
                    total += read(tables, entry * WIDTH)
                write(out, k * length + column, total)


@kernel
def sparse_products(
    matrix: tuple[np.ndarray, ...], states: np.ndarray, lanes: np.ndarray, out: np.ndarray
) -> None:
    """out[k] = states[k] J, for up to WIDTH states. `lanes` (n + 1, WIDTH) starts at 0.

    Rows are added as in a flip, since each weight is rounded to suit the sum of its column.
    """
    starts, neighbours, weights = matrix
    n = states.shape[1]
    for i in range(n):
        for k in range(len(states)):
            lanes[n, k] = states[k, i]
        spins = read(lanes, n * WIDTH)
        for bond in range(starts[i], starts[i + 1]):
            place = np.int64(neighbours[bond]) * WIDTH
            write(lanes, place, read(lanes, place) + spins * weights[bond])
    for first in range(0, n, WIDTH):
        tile = lanes[first : min(first + WIDTH, n)]
        for k in range(len(states)):
            row = out[k, first:]
            for i in range(len(tile)):
                row[i] = tile[i, k]
