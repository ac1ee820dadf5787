"""Energies and Boltzmann weights of a tile of states. A column's set bits are spins of −1."""

import numpy as np

from spinnet.kernels.compiler import kernel, reduction
from spinnet.kernels.exponentials import exp64


@kernel
def fill_energies(own: np.ndarray, fields: np.ndarray, low: np.ndarray, out: np.ndarray) -> None:
    """out[r, k] = own[r] + low[k] − Σ_j fields[r, j] s_j(k). Each spin doubles the row."""
    for r in range(len(out)):
        row = out[r]
        row[0] = own[r]
        for j in range(fields.shape[1]):
            down, field = row[1 << j :], fields[r, j]
            for k in range(1 << j):
                row[k], down[k] = row[k] - field, row[k] + field
        for k in range(len(low)):
            row[k] += low[k]


@kernel
def weigh(
    energies: np.ndarray,
    ground: float,
    ground_spins: np.ndarray,
    beta: float,
    tolerance: float,
    by_column: np.ndarray,
    flipped: np.ndarray,
    sums: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Add the weights to `by_column`. Gaps above `ground` of up to `tolerance` count as 0.

    Each row gets its `exact.sums.Sums` in `sums` (rows, 4), and in `flipped` (rows, spins) the
    weight with which each spin differs from `ground_spins`. `energies` and `weights` are scratch.
    """
    for r in range(len(energies)):
        gaps = energies[r]
        for k in range(len(gaps)):
            gap = gaps[k] - ground
            gaps[k] = gap if gap > tolerance else 0.0
        for k in range(len(gaps)):
            weights[k] = exp64(-beta * gaps[k])
        _add_up(weights, gaps, by_column, sums[r])
        for j in range(flipped.shape[1] - 1, -1, -1):
            up, down = _fold(weights, weights[1 << j : 2 << j])
            flipped[r, j] = down if ground_spins[j] > 0 else up


@reduction
def _fold(lower: np.ndarray, upper: np.ndarray) -> tuple[float, float]:
    """Add the upper half to the lower, and return the sum that each had."""
    up = down = 0.0
    for k in range(len(upper)):
        up, down = up + lower[k], down + upper[k]
        lower[k] += upper[k]
    return up, down


@reduction
def _add_up(weights: np.ndarray, gaps: np.ndarray, by_column: np.ndarray, sums: np.ndarray) -> None:
    degeneracy = excited = moment = spread = 0.0
    for k in range(len(gaps)):
        degeneracy += 1.0 if gaps[k] == 0 else 0.0
        excited += 0.0 if gaps[k] == 0 else weights[k]
        moment += weights[k] * gaps[k]
        by_column[k] += weights[k]
    mean = moment / (degeneracy + excited) if moment else 0.0
    for k in range(len(gaps)):
        spread += weights[k] * (gaps[k] - mean) ** 2
    sums[0], sums[1], sums[2], sums[3] = degeneracy, excited, mean, spread
