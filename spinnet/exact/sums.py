"""The two passes over a chunk of states: find the lowest, then add up Boltzmann weights.

Everything is measured from a ground state: energies as gaps above it, and spins as flips of it.
Then nothing overflows, and what is small at low T is a sum of small terms, not a difference.
"""

from typing import NamedTuple

import numpy as np

from spinnet.exact.enumeration import Enumeration
from spinnet.kernels.weighing import weigh


class Lowest(NamedTuple):
    energy: float
    state: np.ndarray


class Sums(NamedTuple):
    """Over some states, with the weights w = exp(−β gap)."""

    degeneracy: int  # the ground states among them
    excited: float  # Σ w over the others
    gap: float  # the mean gap
    spread: float  # Σ w (gap − mean)²


def find_lowest(states: Enumeration, chunk: int) -> Lowest:
    high = states.high(chunk)
    candidates = []
    for rows, energies in states.tiles(high):
        row, column = divmod(int(energies.argmin()), len(states.low))
        candidates.append((float(energies[row, column]), rows.start + row, column))
    energy, row, column = min(candidates)
    return Lowest(energy, np.concatenate([states.low[column], high[row]]))


def add_up(
    states: Enumeration, chunk: int, ground: Lowest, beta: float, tolerance: float
) -> tuple[Sums, np.ndarray]:
    """The sums of a chunk, and Σ w y_i y_j (n, n), where y_i is 1 if spin i is flipped.

    Gaps up to `tolerance` count as 0.
    """
    high, width = states.high(chunk), states.low.shape[1]
    low_flips = (states.low != ground.state[:width]).astype(np.float64)
    high_flips = (high != ground.state[width:]).astype(np.float64)
    by_row, by_column = np.empty((len(high), width)), np.zeros(len(low_flips))
    parts, scratch = np.empty((len(high), len(Sums._fields))), np.empty(len(low_flips))
    for rows, tile in states.tiles(high):
        weigh(tile, *ground, beta, tolerance, by_column, by_row[rows], parts[rows], scratch)

    flips, row_weights = np.empty(2 * ground.state.shape), parts[:, :1] + parts[:, 1:2]
    flips[:width, :width] = _sum_of_products(low_flips, low_flips * by_column[:, None])
    flips[width:] = _sum_of_products(high_flips, np.hstack([by_row, high_flips * row_weights]))
    flips[:width, width:] = flips[width:, :width].T
    return merge(parts), flips


def _sum_of_products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """leftᵀ right, by dot products, which are too short for BLAS to start threads."""
    return np.vecdot(left.T.copy()[:, None], right.T.copy())


def merge(parts: list[Sums] | np.ndarray) -> Sums:
    degeneracy, excited, gap, spread = np.array(parts).T
    weights = degeneracy + excited
    mean = weights @ gap / weights.sum() if weights.any() else 0.0
    spread = spread.sum() + weights @ (gap - mean) ** 2
    return Sums(int(degeneracy.sum()), float(excited.sum()), float(mean), float(spread))
