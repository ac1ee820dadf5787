"""How many random patterns a perceptron can classify."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_non_negative
from spinnet.theory._broadcasting import check_shapes, plain


def cover(p: ArrayLike, n: ArrayLike) -> Any:
    """The probability that p randomly labelled points in n dimensions are separable.

    It is 2^(1−p) Σ_{k<n} C(p − 1, k), for points in general position and a plane through the
    origin; a bias adds one to n. Cover, IEEE Trans. Electron. Comput. 14, 326 (1965).
    """
    from scipy.special import betainc

    p, n = _check_counts(p, "p"), _check_counts(n, "n")
    check_shapes(p=p, n=n)
    return plain(np.where(p > n, betainc(np.maximum(p - n, 1), n, 0.5), 1.0))


def gardner(kappa: ArrayLike = 0.0) -> Any:
    """The largest load p/n, as n → ∞, at which every pattern has ζ w·ξ/|w| ≥ κ.

    1/α_c = ∫_{−κ}^∞ Dt (t + κ)². Gardner, J. Phys. A 21, 257 (1988).
    """
    from scipy.special import ndtr

    kappa = check_non_negative(kappa, "kappa", finite=True)
    density = np.exp(-(kappa**2) / 2) / np.sqrt(2 * np.pi)
    return plain(1 / ((1 + kappa**2) * ndtr(kappa) + kappa * density))


def _check_counts(values: ArrayLike, name: str) -> np.ndarray:
    counts = check_non_negative(values, name, finite=True)
    if (bad := (counts < 1) | (counts % 1 > 0)).any():
        raise ValueError(f"{name} must be a whole number from 1, not {counts[bad][0]:g}")
    return counts
