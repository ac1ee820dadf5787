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


@njit
def descent(starts: np.ndarray, neighbours: np.ndarray, J: np.ndarray, states: np.ndarray) -> None:
    """Sweeps in random permutations at T = 0, in place, on whole-number couplings in CSR form."""
    for s in states:
        h = np.zeros(s.size, np.int32)
        for site in range(s.size):
            for bond in range(starts[site], starts[site + 1]):
                h[site] += J[bond] * s[neighbours[bond]]
        flips = 1
        while flips:
            flips = 0
            for site in np.random.permutation(s.size):  # noqa: NPY002
                if s[site] * h[site] < 0:
                    s[site], flips = -s[site], flips + 1
                    step = 2 * s[site]
                    for bond in range(starts[site], starts[site + 1]):
                        h[neighbours[bond]] += step * J[bond]
