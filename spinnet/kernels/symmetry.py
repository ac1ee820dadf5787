"""Build and check symmetric matrices, dense or in CSR form.

A `cursor` starts as a copy of the rows' starts. Rows that are visited in order meet their mirror
images in order, so one cursor for each row finds them all.
"""

import numpy as np

from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.vectors import unsigned

_TILE = 8  # rows, few enough to stay in the cache even if n is a power of two


@kernel
def symmetrize(J: np.ndarray, scale: float, add_lower: bool) -> None:
    """Both triangles become `scale` times the upper one, or the sum of both. The diagonal is 0."""
    n = len(J)
    for top in range(0, n, _TILE):
        for j in range(unsigned(top), unsigned(n)):
            for i in range(unsigned(top), min(unsigned(top + _TILE), j)):
                J[i, j] = J[j, i] = (J[i, j] + (J[j, i] if add_lower else 0.0)) * scale
            J[j, j] = 0


@kernel
def list_both_ways(
    ends: np.ndarray, weights: np.ndarray, cursor: np.ndarray, matrix: tuple[np.ndarray, ...]
) -> bool:
    """Append edge k, between ends[0, k] and ends[1, k], to both rows. True if all rows ascend."""
    starts, neighbours, values = matrix
    ascending = True
    for k in range(len(weights)):
        for side in range(2):
            i, j = ends[side, k], ends[1 - side, k]
            place = _advance(cursor, i)
            neighbours[place], values[place] = j, weights[k]
            first = place == unsigned(starts[unsigned(i)])
            ascending &= first | (neighbours[place - unsigned(not first)] < j)
    return ascending


@kernel
def fill_both_ways(
    starts: np.ndarray,
    neighbours: np.ndarray,
    cursor: np.ndarray,
    upper: np.ndarray,
    out: np.ndarray,
) -> None:
    """Put `upper` on the entries above the diagonal, in order, and on their mirror images."""
    k = 0
    for i in range(len(starts) - 1):
        for place in range(unsigned(cursor[i]), unsigned(starts[i + 1])):
            out[place] = out[_advance(cursor, neighbours[place])] = upper[unsigned(k)]
            k += 1


@kernel
def is_sound(
    starts: np.ndarray, neighbours: np.ndarray, cursor: np.ndarray, values: np.ndarray
) -> bool:
    """Whether sorted rows are exactly symmetric and finite, with no zeros and no diagonal."""
    for i in range(len(starts) - 1):
        for place in range(unsigned(cursor[i]), unsigned(starts[i + 1])):
            j, value = neighbours[place], values[place]
            image = _advance(cursor, j)
            if j <= i or image >= unsigned(starts[unsigned(j + 1)]) or neighbours[image] != i:
                return False
            if values[image] != value or not 0 < abs(value) < np.inf:
                return False
    return True


@inlined
def _advance(cursor: np.ndarray, row: int) -> np.uint64:
    place = cursor[unsigned(row)]
    cursor[unsigned(row)] = place + 1
    return np.uint64(place)
