"""What decides the numbers in which couplings are held."""

import numpy as np

from spinnet.kernels.compiler import kernel

_LARGEST_MULTIPLE = 2**15
_RUN = 256  # values between two chances to leave a loop, which could not be vectorised otherwise


@kernel
def survey(values: np.ndarray, starts: np.ndarray, sums: np.ndarray) -> tuple[float, float, int]:
    """Sum the sizes in each row. Returns the least and greatest that are not 0, and their count."""
    smallest, largest, count = np.inf, 0.0, 0
    for i in range(len(sums)):
        total = 0.0
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            size = abs(np.float64(values[k]))
            total, largest, count = total + size, max(largest, size), count + (size != 0)
            if (size < smallest) & (size != 0):
                smallest = size
        sums[i] = total
    return smallest, largest, count


@kernel
def are_multiples(values: np.ndarray, unit: float, tolerance: float) -> bool:
    """Whether all are modest multiples of `unit`, to within this relative error."""
    for first in range(0, len(values), _RUN):
        run, misfits = values[first : first + _RUN], 0
        for k in range(len(run)):
            ratio = abs(run[k] / unit)
            whole = np.rint(ratio)
            misfits += (abs(ratio - whole) > tolerance * whole) | (whole >= _LARGEST_MULTIPLE)
        if misfits:
            return False
    return True
