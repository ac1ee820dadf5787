"""What decides the numbers in which couplings are held."""

import numpy as np

from spinnet.kernels.compiler import kernel

_LARGEST_MULTIPLE = 2**15
_RUN = 256  # values between two chances to leave a loop, which could not be vectorised otherwise


@kernel
def survey(values: np.ndarray, starts: np.ndarray, sums: np.ndarray) -> tuple[float, float, int]:
    """Sum the sizes in each row. Returns the least and greatest that are not 0, and their count."""
    one = np.uint64(1)
    # Sizes rank as their bits do, which need no branch; and 0, less one, wraps round to the top.
    smallest, largest, count = np.float64(np.inf).view(np.uint64) - one, np.uint64(0), 0
    for i in range(len(sums)):
        total = 0.0
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            size = np.float64(abs(values[k]))
            bits = size.view(np.uint64)
            smallest, largest = min(smallest, bits - one), max(largest, bits)
            total, count = total + size, count + (size != 0)
        sums[i] = total
    return np.uint64(smallest + one).view(np.float64), np.uint64(largest).view(np.float64), count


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
