"""Replica-symmetric theory of the Hopfield network with Hebb's rule, at load α = p/n as n → ∞.

With β = 1/T, h = m + √(αr) z, and ⟨·⟩ an average over a standard normal z,

    m = ⟨tanh βh⟩,   q = ⟨tanh² βh⟩,   r = q / (1 − C)²,   C = β(1 − q).

Every function takes any finite α ≥ 0 and any T from 0 to inf. Arrays broadcast against each other,
and numbers give a number.

References
----------
Amit, Gutfreund and Sompolinsky, Phys. Rev. A 32, 1007 (1985); Ann. Phys. 173, 30 (1987).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfc

from spinnet._checks import check_count, check_non_negative, check_numbers
from spinnet._printing import abridged
from spinnet.theory import _branches, _stability
from spinnet.theory._averages import moments
from spinnet.theory._broadcasting import check_load, check_point, evaluate, plain

__all__ = [
    "PHASES",
    "State",
    "almeida_thouless_temperature",
    "capacity",
    "crosstalk_error",
    "glass_state",
    "glass_temperature",
    "global_capacity",
    "mixture_temperature",
    "overlap",
    "phase",
    "retrieval_state",
]

PHASES = ("retrieval", "metastable retrieval", "spin glass", "paramagnet")
_LARGEST_MIXTURE = 10**9  # stability is decided by terms of order 1/k


@dataclass(frozen=True)
class State:
    """A solution of the equations. Where there is none, the numbers are NaN and the flag is False.

    Attributes
    ----------
    m, q, r : float or array
        The overlap with the retrieved pattern, the Edwards-Anderson order parameter, and the mean
        square overlap with each other pattern times n.
    free_energy : float or array
        Per spin, with J_ii = 0:
        f = ½m² + ½α[1 + T ln(1 − C) − q/(1 − C) + rC] − T⟨ln 2cosh βh⟩.
    replica_symmetric : bool or array
        Whether (1 − C)² > αβ²⟨sech⁴ βh⟩. If not, the solution is only an approximation.
    """

    m: Any
    q: Any
    r: Any
    free_energy: Any
    replica_symmetric: Any

    def __repr__(self) -> str:
        return abridged(self)


def capacity(T: ArrayLike) -> Any:
    """α_c, the largest load at which retrieval states exist. It is 0 for T ≥ 1."""
    return plain(_boundary(_branches.spinodal_noise, check_non_negative(T, "T"))[0])


def global_capacity(T: ArrayLike) -> Any:
    """α_M, the largest load at which retrieval states lie below the glass in free energy."""
    return plain(_boundary(_branches.coexistence_noise, check_non_negative(T, "T"))[0])


def glass_temperature(alpha: ArrayLike) -> Any:
    """T_g = 1 + √α, below which the paramagnet freezes into a spin glass."""
    return plain(1 + np.sqrt(check_load(alpha)))


def overlap(alpha: ArrayLike, T: ArrayLike) -> Any:
    """The overlap m of the retrieval state with its pattern, or 0 where there is no such state."""
    return plain(np.nan_to_num(_retrieval(*check_point(alpha, T))[0]))


def phase(alpha: ArrayLike, T: ArrayLike) -> Any:
    """The name of the phase, one of `PHASES`.

    For T < 1 it is "retrieval" up to α_M, and then "metastable retrieval" up to α_c. The rest is
    "spin glass" below T_g, and "paramagnet" from T_g up.
    """
    alpha, T = check_point(alpha, T)
    retrieves = [(T < 1) & (alpha <= limit(T)) for limit in (global_capacity, capacity)]
    frozen = glass_temperature(alpha) > T
    return plain(np.select([*retrieves, frozen], PHASES[:-1], PHASES[-1]))


def retrieval_state(alpha: ArrayLike, T: ArrayLike) -> State:
    """The stable solution with m > 0, which exists for T < 1 and α ≤ α_c(T)."""
    alpha, T = check_point(alpha, T)
    m, sigma = _retrieval(alpha, T)
    return _describe(m, sigma, alpha, T)


def glass_state(alpha: ArrayLike, T: ArrayLike) -> State:
    """The solution with m = 0: a spin glass below T_g, and the paramagnet above.

    At α = 0 it is the limit of small loads, which for T < 1 has q = 1 − T and r = inf.
    """
    alpha, T = check_point(alpha, T)
    frozen = np.sqrt(alpha) > T - 1
    (sigma,) = evaluate(
        lambda *point: [_branches.glass_noise(*point)], alpha, T, where=frozen, otherwise=[0.0]
    )
    return _describe(np.zeros_like(sigma), sigma, alpha, T)


def almeida_thouless_temperature(alpha: ArrayLike) -> Any:
    """The temperature below which the retrieval state breaks replica symmetry.

    It is √(8α/9π) exp(−1/2α) at small loads. The line ends where it meets α_c, near α = 0.1382,
    and past that the result is NaN.
    """
    (T,) = evaluate(
        lambda alpha: [_stability.almeida_thouless_line(alpha)],
        check_load(alpha),
        otherwise=[np.nan],
    )
    return plain(T)


def mixture_temperature(k: ArrayLike) -> Any:
    """The temperature below which an equal mixture of k patterns is stable, as α → 0.

    It is 1 for a pure pattern (k = 1), and 0 for even k, since those mixtures are never stable.
    """
    sizes = check_numbers(k, "k")
    counts = [check_count(size, "k", 1) for size in sizes.flat]
    if max(counts, default=0) > _LARGEST_MIXTURE:
        raise ValueError(f"k must be at most {_LARGEST_MIXTURE:,}, not {max(counts):,}")
    return plain(np.reshape([_stability.mixture_limit(count) for count in counts], sizes.shape))


def crosstalk_error(alpha: ArrayLike) -> Any:
    """½ erfc(1/√(2α)), the chance that a bit of a stored pattern opposes its field."""
    with np.errstate(divide="ignore"):
        return plain(erfc(np.sqrt(0.5) / np.sqrt(abs(check_load(alpha)))) / 2)  # abs for −0.0


def _boundary(
    find_noise: Callable[[np.ndarray], np.ndarray], T: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """α on a line of the retrieval branch, and σ as `find_noise` gave it."""

    def solve(T: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        solvable, scale = _branches.critical_scaling(T)
        sigma = find_noise(solvable)
        return (scale * _branches.retrieval_root_load(sigma, solvable)) ** 2, sigma

    distinct, index = np.unique(T, return_inverse=True)  # a meshgrid repeats each temperature
    alpha, sigma = evaluate(solve, distinct, where=distinct < 1, otherwise=[0.0, 0.0])
    return alpha[index].reshape(T.shape), sigma[index].reshape(T.shape)


def _retrieval(alpha: np.ndarray, T: np.ndarray) -> list[np.ndarray]:
    """m and σ of the retrieval state."""

    def solve(alpha: np.ndarray, T: np.ndarray, spinodal: np.ndarray) -> list[np.ndarray]:
        solvable, scale = _branches.critical_scaling(T)
        sigma = _branches.retrieval_noise(alpha / scale**2, solvable, spinodal)
        return [np.sqrt(scale) * x for x in (_branches.retrieval_overlap(sigma, solvable), sigma)]

    alpha_c, spinodal = _boundary(_branches.spinodal_noise, T)
    exists = (T < 1) & (alpha <= alpha_c)
    return evaluate(solve, alpha, T, spinodal, where=exists, otherwise=[np.nan, np.nan])


def _describe(m: np.ndarray, sigma: np.ndarray, alpha: np.ndarray, T: np.ndarray) -> State:
    def measure(m: np.ndarray, sigma: np.ndarray, alpha: np.ndarray, T: np.ndarray) -> list[Any]:
        spin = moments(m, sigma, T)
        # Each formula is used only where it is accurate; elsewhere it may divide by zero.
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            retrieves, frozen = m > 0, sigma > 0
            r = np.select(
                [retrieves, frozen], [spin.q / spin.stiffness**2, (sigma / np.sqrt(alpha)) ** 2]
            )
            stable = ~frozen | (retrieves & (_stability.breaking_temperature(sigma, spin) < T))
        return [spin.q, r, _branches.free_energy(m, sigma, alpha, T) - T * np.log(2), stable]

    fields = evaluate(
        measure, m, sigma, alpha, T, where=~np.isnan(m), otherwise=[np.nan, np.nan, np.nan, False]
    )
    return State(*map(plain, [m, *fields]))
