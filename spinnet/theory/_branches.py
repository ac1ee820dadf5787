"""The two branches of the Hopfield network's saddle-point equations. Arrays are flat.

The crosstalk σ = √(αr) serves as the parameter. Given σ, the equation for m stands alone, and the
load follows as √α = σ(1 − C)/√q. So every question is a bracketed search in one variable, and none
slows down where a solution is about to vanish, as iterating the equations does.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import xlogy

from spinnet.theory._averages import HOTTEST, Moments, log_cosh, moments

# Nearer to T = 1 than this, rounding would outweigh the corrections to α ∝ (1 − T)² and
# m, σ ∝ √(1 − T). There the equations are solved at this distance, and the solution is scaled.
_NEAREST = 2.0**-26


def critical_scaling(T: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For T < 1: the temperature to solve at, and the ratio of the two distances from 1."""
    solvable = T.clip(max=1 - _NEAREST)
    return solvable, (1 - T) / (1 - solvable)


def find_root(
    function: Callable[..., np.ndarray], low: Any, high: Any, *args: np.ndarray
) -> np.ndarray:
    """Where a rising function is 0; the nearer end, if rounding has put the root outside."""
    from scipy.optimize import elementwise

    result = elementwise.find_root(function, (low, high), args=args, tolerances={"xrtol": 1e-14})
    at_low, at_high = result.f_bracket
    return np.select([at_low > 0, at_high < 0], result.bracket, result.x)


def find_peak(function: Callable[..., np.ndarray], bracket: Any, *args: np.ndarray) -> np.ndarray:
    from scipy.optimize import elementwise

    return elementwise.find_minimum(lambda *x: -function(*x), bracket, args=args).x


def root_load(sigma: np.ndarray, spin: Moments) -> np.ndarray:
    """√α. It is close to linear in σ, which makes the searches short."""
    return sigma * spin.stiffness / np.sqrt(spin.q)


def retrieval_overlap(sigma: np.ndarray, T: np.ndarray) -> np.ndarray:
    """The positive root of m = ⟨tanh β(m + σz)⟩.

    The right side is concave, so Newton's steps fall steadily from any upper bound.
    """
    m = np.sqrt(3 * (1 - T)).clip(max=1)
    moving = np.arange(len(m))
    while len(moving):
        spin = moments(m[moving], sigma[moving], T[moving])
        step = (m[moving] - spin.mean) / spin.stiffness
        m[moving] -= step
        moving = moving[step > 1e-8 * m[moving]]  # the error left is the step squared
    return m


def retrieval_moments(sigma: np.ndarray, T: np.ndarray) -> Moments:
    return moments(retrieval_overlap(sigma, T), sigma, T)


def retrieval_root_load(sigma: np.ndarray, T: np.ndarray) -> np.ndarray:
    return root_load(sigma, retrieval_moments(sigma, T))


def spinodal_noise(T: np.ndarray) -> np.ndarray:
    """The σ at which the load peaks. Past it lies the saddle between retrieval and the glass."""
    # In units of √(1 − T) the peak lies between 0.45 and 0.64, and m lasts to at least √(2/π).
    return find_peak(retrieval_root_load, [x * np.sqrt(1 - T) for x in (0.2, 0.52, 0.78)], T)


def retrieval_noise(alpha: np.ndarray, T: np.ndarray, spinodal: np.ndarray) -> np.ndarray:
    def excess(sigma: np.ndarray, alpha: np.ndarray, T: np.ndarray) -> np.ndarray:
        return retrieval_root_load(sigma, T) - np.sqrt(alpha)

    return find_root(excess, 0.0, spinodal, alpha, T)


def glass_noise(alpha: np.ndarray, T: np.ndarray) -> np.ndarray:
    """σ on the branch m = 0, for T < 1 + √α."""

    def excess(sigma: np.ndarray, alpha: np.ndarray, T: np.ndarray) -> np.ndarray:
        return root_load(sigma, moments(np.zeros_like(sigma), sigma, T)) - np.sqrt(alpha)

    # √(T_g (T_g − T)) is exact at T_g, and within a quarter of σ everywhere below.
    guess = np.sqrt(1 + np.sqrt(alpha)) * np.sqrt(1 - T + np.sqrt(alpha))
    return find_root(excess, 0.7 * guess, 1.3 * guess, alpha, T)


def free_energy(m: np.ndarray, sigma: np.ndarray, alpha: np.ndarray, T: np.ndarray) -> np.ndarray:
    """f + T ln 2 at a solution. Near T = 1 that term would drown the gap between two states."""
    spin = moments(m, sigma, T)
    # 1 − C = √(αq)/σ at a solution, which stays accurate in the glass, where C → 1 as α → 0.
    noise = np.sqrt(alpha) * np.sqrt(spin.q)
    stiffness = np.divide(noise, sigma, out=spin.stiffness, where=(sigma > 0) & (spin.C > 0.5))
    other_patterns = alpha + T.clip(max=HOTTEST) * xlogy(alpha, stiffness) - sigma * noise
    return (m**2 + sigma * (sigma * spin.C) + other_patterns) / 2 - log_cosh(m, sigma, T)


def coexistence_noise(T: np.ndarray) -> np.ndarray:
    """The σ of the retrieval state whose free energy equals that of the glass."""

    def excess(sigma: np.ndarray, T: np.ndarray) -> np.ndarray:
        m = retrieval_overlap(sigma, T)
        alpha = root_load(sigma, moments(m, sigma, T)) ** 2
        glass = free_energy(np.zeros_like(m), glass_noise(alpha, T), alpha, T)
        return free_energy(m, sigma, alpha, T) - glass

    # In units of √(1 − T) the root climbs from 0.23 at T = 0 to 0.37 at T = 1.
    return find_root(excess, 0.2 * np.sqrt(1 - T), 0.4 * np.sqrt(1 - T), T)
