"""The descent that the target for `basins.volume` was set against. That of `chains` is quicker."""

import numpy as np
from numba import njit


@njit(cache=True)
def descend(J, cues):
    """Sweeps in random permutations at T = 0, on int32 couplings in CSR form."""
    (starts, neighbours, weights), states = J, cues.astype(np.int8)
    for s in states:
        h = np.zeros(s.size, np.int32)
        for site in range(s.size):
            for bond in range(starts[site], starts[site + 1]):
                h[site] += weights[bond] * s[neighbours[bond]]
        flips = 1
        while flips:
            flips = 0
            for site in np.random.permutation(s.size):  # noqa: NPY002
                if s[site] * h[site] < 0:
                    s[site], flips = -s[site], flips + 1
                    step = 2 * s[site]
                    for bond in range(starts[site], starts[site + 1]):
                        h[neighbours[bond]] += step * weights[bond]
    return states
