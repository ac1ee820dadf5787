"""Thermal averages of one spin in a Gaussian field h = m + σz, at any temperature.

The trapezoid rule converges exponentially while its integrand is smooth on the scale of a step.
For T ≥ σ, tanh βh is smooth in z. For T < σ it is nearly a step, so the roles are swapped:
tanh βh is the mean of sgn(h − θ) over a logistic threshold θ = Tu, the average over z is done in
closed form, and what is left is smooth in u.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from spinnet._memory import row_blocks

# No average changes beyond these, and between them nothing overflows.
_COLDEST, HOTTEST = 1e-150, 1e300

# The poles of tanh at ±iπ/2 leave an error of about exp(−π²/step).
_STEP = 0.25
_Z = _STEP * np.arange(-34, 35)
_U = _STEP * np.arange(-72, 73)
_GAUSSIAN = np.exp(-(_Z**2) / 2)
_LOGISTIC = np.cosh(_U) ** -2

_Rule = Callable[[np.ndarray, np.ndarray, np.ndarray], list[np.ndarray]]


class Moments(NamedTuple):
    mean: np.ndarray  # ⟨tanh βh⟩
    q: np.ndarray  # ⟨tanh² βh⟩
    C: np.ndarray  # β⟨sech² βh⟩ = β(1 − q), the slope of `mean` in m
    stiffness: np.ndarray  # 1 − C, with its digits kept near T = 1
    quartic: np.ndarray  # β⟨sech⁴ βh⟩


def moments(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> Moments:
    """The averages in the saddle-point equations, for flat arrays of one length."""
    T = T.clip(_COLDEST, HOTTEST)
    mean, q, C, quartic = _integrate(_moments_over_z, _moments_over_u, 4, m, sigma, T)
    return Moments(mean, q, C, np.where(q < 0.5, (T - 1 + q) / T, 1 - C), quartic)


def log_cosh(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> np.ndarray:
    """T⟨ln cosh βh⟩, for flat arrays of one length."""
    return _integrate(_log_cosh_over_z, _log_cosh_over_u, 1, m, sigma, T.clip(_COLDEST, HOTTEST))[0]


def _integrate(
    over_z: _Rule, over_u: _Rule, outputs: int, m: np.ndarray, sigma: np.ndarray, T: np.ndarray
) -> np.ndarray:
    results = np.empty((outputs, len(T)))
    cold = sigma > T
    for rule, points in (over_z, np.flatnonzero(~cold)), (over_u, np.flatnonzero(cold)):
        for block in row_blocks(len(points), len(_U), 1 << 14):
            rows = points[block]
            results[:, rows] = rule(m[rows], sigma[rows], T[rows])
    return results


def _average(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    # Row by row, so that a point gets the same digits alone as in an array. Summing the weights in
    # the same way makes a saturated spin exactly 1.
    return np.vecdot(values, weights) / np.vecdot(np.ones_like(weights), weights)


def _reduced_fields(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> np.ndarray:
    return (m / T)[:, None] + (sigma / T)[:, None] * _Z


def _moments_over_z(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> list[np.ndarray]:
    tanh = np.tanh(_reduced_fields(m, sigma, T))
    tanh2 = tanh**2
    sech2 = 1 - tanh2
    return [_average(x, _GAUSSIAN) for x in (tanh, tanh2)] + [
        _average(x, _GAUSSIAN) / T for x in (sech2, sech2**2)
    ]


def _log_cosh_over_z(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> list[np.ndarray]:
    x = abs(_reduced_fields(m, sigma, T))
    linear = x.clip(min=20) - 20  # past 20 the slope is 1, and sinh could overflow
    return [T * _average(np.log1p(2 * np.sinh(x.clip(max=20) / 2) ** 2) + linear, _GAUSSIAN)]


def _margins(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> np.ndarray:
    """(m − θ) / σ√2 at each threshold."""
    width = np.sqrt(2) * sigma
    return (m / width)[:, None] - (T / width)[:, None] * _U


def _moments_over_u(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> list[np.ndarray]:
    y = _margins(m, sigma, T)
    bell, height = np.exp(-(y**2)), np.sqrt(2 / np.pi) / sigma
    C = height * _average(bell, _LOGISTIC)
    quartic = height * _average(bell * _LOGISTIC, _LOGISTIC)
    return [_average(erf(y), _LOGISTIC), 1 - T * C, C, quartic]


def _log_cosh_over_u(m: np.ndarray, sigma: np.ndarray, T: np.ndarray) -> list[np.ndarray]:
    """T ln 2cosh βh is the mean of |h − θ|."""
    y = _margins(m, sigma, T)
    distance = _average(y * erf(y) + np.exp(-(y**2)) / np.sqrt(np.pi), _LOGISTIC)
    return [np.sqrt(2) * sigma * distance - T * np.log(2)]
