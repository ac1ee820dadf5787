"""The baseline: textbook loops in Numba, which keep every local field and update them at a flip."""

import math

import numpy as np
from numba import njit


@njit(fastmath=True)
def heat_bath(J: np.ndarray, s: np.ndarray, T: float, sweeps: int) -> None:
    """Glauber updates at random sites, in place, in float32."""
    h = np.dot(J, s)
    for _ in range(sweeps * s.size):
        site = np.random.randint(s.size)  # noqa: NPY002 (the fastest generator in Numba)
        up = np.random.random() < 1 / (1 + math.exp(-2 * h[site] / T))  # noqa: NPY002
        if up != (s[site] > 0):
            s[site] = -s[site]
            step, row = np.float32(2) * s[site], J[site]
            for other in range(s.size):
                h[other] += step * row[other]
