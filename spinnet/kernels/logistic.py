"""The loss of logistic units and its slope, in one vectorised pass."""

import math

import numpy as np

from spinnet.kernels.compiler import inlined, kernel, reduction
from spinnet.kernels.exponentials import exp32

_LARGEST_EXPONENT = np.float32(60)
_FACTORS = 1000  # each is at most 2, so their product stays a float64


@kernel
def logistic_loss(
    inputs: np.ndarray, bias: np.ndarray, spins: np.ndarray, weights: np.ndarray
) -> float:
    """−Σ_ri weights[r] ln P(spins[r, i]), where the log odds of +1 are inputs[r, i] + bias[i].

    `inputs` becomes the derivative of that. All real numbers are float32.
    """
    total = 0.0
    for r in range(len(inputs)):
        total += weights[r] * row_loss(inputs[r], bias, spins[r], weights[r])
    return total


@inlined
def row_loss(inputs: np.ndarray, bias: np.ndarray, spins: np.ndarray, weight: float) -> float:
    """The loss of one row. Its weight multiplies the derivative alone."""
    total = 0.0
    for i in range(0, len(bias), _FACTORS):
        total += _part_loss(inputs[i : i + _FACTORS], bias[i:], spins[i:], weight)
    return total


@reduction
def _part_loss(inputs: np.ndarray, bias: np.ndarray, spins: np.ndarray, weight: float) -> float:
    """ln(1 + eᵃ) = max(a, 0) + ln(1 + exp −|a|), and the logarithms add up to that of a product."""
    zero, one = np.float32(0), np.float32(1)
    total, product = zero, 1.0
    for i in range(len(inputs)):
        against = -np.float32(spins[i])
        a = against * (inputs[i] + bias[i])
        small = exp32(-min(abs(a), _LARGEST_EXPONENT))
        total += max(a, zero)
        product *= 1.0 + np.float64(small)
        inputs[i] = weight * against * (one if a > 0 else small) / (one + small)
    return float(total + math.log(product))
