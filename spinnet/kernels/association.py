"""Layers that learn by Hebb's rule after each example."""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined, kernel, reduction
from spinnet.kernels.exponentials import exp64

UNITS = ("logistic", "step", "linear", "falling")
LOGISTIC, STEP, LINEAR, FALLING = range(len(UNITS))


class Association(NamedTuple):
    unit: int  # a place in UNITS
    threshold: float
    signed: bool
    rate: float
    bounds: tuple[float, float]


@kernel
def associate(
    weights: np.ndarray,
    rule: Association,
    X: np.ndarray,
    lessons: np.ndarray,
    gains: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """Answer each row, and then apply Δw = a N Iᵀ, or a N (2I − 1)ᵀ, in separate layers.

    `weights` is (layers, units, inputs), X (rows, layers, inputs) and `outputs` (rows, layers
    × units). `lessons` and `gains` are zeros, shaped as a row of X and of `outputs`. A lesson waits
    for the next row, so that one pass over the weights does for both.
    """
    layers, units, inputs = weights.shape
    for row in range(len(X) + 1):
        x = X[min(row, len(X) - 1)]
        for k in range(layers):
            own = gains[k * units :]
            for j in range(units):
                own[j] = _learn_and_weigh(weights[k, j], own[j], lessons[k], rule.bounds, x[k])
            for i in range(inputs):
                lessons[k, i] = 2 * x[k, i] - 1 if rule.signed else x[k, i]
        for j in range(len(gains) if row < len(X) else 0):
            outputs[row, j] = _respond(rule.unit, gains[j] - rule.threshold)
            gains[j] = rule.rate * outputs[row, j]


@reduction
def _learn_and_weigh(
    w: np.ndarray, gain: float, lesson: np.ndarray, bounds: tuple[float, float], x: np.ndarray
) -> float:
    total = 0.0
    for i in range(len(w)):
        moved = w[i] + gain * lesson[i]
        moved = bounds[0] if moved < bounds[0] else moved
        w[i] = moved = bounds[1] if moved > bounds[1] else moved
        total += moved * x[i]
    return total


@inlined
def _respond(unit: int, field: float) -> float:
    if unit == STEP:
        return 1.0 if field >= 0 else 0.0
    if unit == LINEAR:
        return min(max(0.5 + field / 4, 0.0), 1.0)  # the logistic's tangent at 0
    small = exp64(-abs(field))
    return (1.0 if (field > 0) == (unit == LOGISTIC) else small) / (1 + small)
