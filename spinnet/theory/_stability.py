"""Where states of the Hopfield network lose their stability."""

from functools import cache

import numpy as np

from spinnet.theory._averages import Moments
from spinnet.theory._branches import find_peak, find_root, retrieval_moments, retrieval_root_load


def breaking_temperature(sigma: np.ndarray, spin: Moments) -> np.ndarray:
    """Replica symmetry holds while T exceeds this: (1 − C)² > αβ²⟨sech⁴⟩, with α eliminated."""
    return sigma**2 * spin.quartic / spin.q


def almeida_thouless_line(alpha: np.ndarray) -> np.ndarray:
    """The T at which the retrieval state is marginal, for a flat array of loads."""

    def excess(sigma: np.ndarray, alpha: np.ndarray) -> np.ndarray:
        return _marginal_root_load(sigma) - np.sqrt(alpha)

    end = _end_of_line()
    on_line = np.sqrt(alpha) <= _marginal_root_load(end)
    T = np.full(len(alpha), np.nan)
    T[on_line] = _marginal_temperature(find_root(excess, 0.0, end, alpha[on_line]))
    return T


def _marginal_temperature(sigma: np.ndarray) -> np.ndarray:
    # The line stays so cold that the averages barely depend on T: a pass gains over a digit.
    T = np.zeros_like(sigma)
    moving = np.arange(len(T))
    while len(moving):
        previous, noise = T[moving], sigma[moving]
        T[moving] = breaking_temperature(noise, retrieval_moments(noise, previous))
        moving = moving[T[moving] - previous > 1e-14 * previous]
    return T


def _marginal_root_load(sigma: np.ndarray) -> np.ndarray:
    return retrieval_root_load(sigma, _marginal_temperature(sigma))


@cache
def _end_of_line() -> np.ndarray:
    """The σ, as an array (1,), at which the line reaches its largest load."""
    return find_peak(_marginal_root_load, np.array([[0.4], [0.45], [0.5]]))


def mixture_limit(k: int) -> float:
    """The T at which a symmetric mixture of k patterns turns unstable, at α → 0.

    With z = ξ¹ + ... + ξᵏ and x = βm, the saddle point is T = ⟨z tanh xz⟩/kx. The first mode to
    soften moves overlap from one pattern to another, at T = ⟨(1 − ξ¹ξ²) sech² xz⟩.
    """
    if k == 1:
        return 1.0
    if k % 2 == 0:
        return 0.0
    z = np.arange(1.0, min(k, 9 * np.sqrt(k)) + 1, 2)  # the averages are even in z
    binomial = np.cumprod((k - z + 2) / (k + z))
    binomial /= binomial.sum()
    disagreement = 1 - (z**2 - k) / (k * (k - 1))  # the mean of 1 − ξ¹ξ² at a given z

    def temperature(x: np.ndarray) -> np.ndarray:
        return np.tanh(x[..., None] * z) @ (binomial * z) / (k * x)

    def curvature(x: np.ndarray) -> np.ndarray:
        return temperature(x) - (1 - np.tanh(x[..., None] * z) ** 2) @ (binomial * disagreement)

    return float(temperature(find_root(curvature, 0.05, 5.0)))
