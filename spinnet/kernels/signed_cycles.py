"""Count triangles or squares in a sparse matrix of signs."""

import numpy as np

from spinnet._threads import Monitor
from spinnet.kernels.compiler import kernel
from spinnet.kernels.slices import Bonds
from spinnet.kernels.sweep import is_raised


@kernel
def count_cycles(
    bonds: Bonds, length: int, paths: np.ndarray, counts: np.ndarray, monitor: Monitor
) -> None:
    """counts[:, i] = all the cycles through spin i, and the frustrated ones. No weight may be 0.

    paths[k] counts the positive and the negative paths of two steps to k. It starts and ends at 0.
    """
    starts, neighbours, signs = bonds.starts, bonds.neighbours, bonds.weights
    for i in range(len(paths)):
        if is_raised(monitor.stop):
            return
        every = frustrated = 0
        for first in range(starts[i], starts[i + 1]):
            j = neighbours[first]
            for second in range(starts[j], starts[np.uint32(j + 1)]):
                k, negative = neighbours[second], np.uint32(signs[first] != signs[second])
                opposite = paths[k, np.uint32(negative ^ 1)]
                every += paths[k, negative] + opposite  # a square with each earlier path
                frustrated += opposite
                paths[k, negative] += k != i
        if length == 3:
            every = frustrated = 0
            for first in range(starts[i], starts[i + 1]):
                j = neighbours[first]
                every += paths[j, 0] + paths[j, 1]
                frustrated += paths[j, np.uint32(signs[first] > 0)]
            every, frustrated = every // 2, frustrated // 2  # each was walked both ways
        counts[0, i], counts[1, i] = every, frustrated
        for j in neighbours[starts[i] : starts[i + 1]]:
            for k in neighbours[starts[j] : starts[np.uint32(j + 1)]]:
                paths[k, 0] = paths[k, 1] = 0
        monitor.done[0] += 1
