"""Error bars: on the means of correlated series, on functions of means, and on counts."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._aside import aside
from spinnet._checks import check_finite, check_numbers, require_room
from spinnet.kernels.lags import LAGS, lagged_products

# In units of τ: the shortest series, and the least data in all, from which τ can be trusted.
_SHORTEST_SERIES = 20
_LEAST_DATA = 100
_MOST_LAGS, _LONGEST_MEMORY = 256, 32  # in records; beyond either, an FFT is quicker
_FADED = 0.05  # a correlation too near the noise to show its rate of decay
_Z_95 = 1.959964


class ShortSeriesWarning(UserWarning):
    """A series is too short to show how long it remembers."""


@dataclass(frozen=True)
class Estimate:
    """A mean and its standard error.

    `tau` = ½ + Σ ρ(t) is the integrated autocorrelation time, in records. When `too_short` is set,
    `tau` is NaN, and `error` comes from the scatter between replicas (NaN if there is only one).
    """

    mean: float
    error: float
    tau: float
    too_short: bool

    def __str__(self) -> str:
        note = "series too short" if self.too_short else f"τ = {self.tau:.3g}"
        return f"{with_error(self.mean, self.error)} ({note})"

    def __repr__(self) -> str:
        return f"Estimate(mean={self})"


def with_error(value: float, error: float) -> str:
    """To two digits of the error."""
    style = f".{max(1 - int(np.floor(np.log10(error))), 0)}f" if 0 < error < np.inf else "g"
    return f"{value:{style}} ± {error:{style}}"


def estimate(series: ArrayLike) -> Estimate:
    """The mean of a series (records,) or (records, replicas), allowing for autocorrelation.

    error² = 2τ · variance / (records · replicas). The sum for τ is cut off by Geyer's initial
    monotone sequence (Statistical Science 7, 473, 1992). Fluctuations are taken about the mean of
    all replicas, so replicas that are stuck in different valleys show up as a series that is too
    short. That is one shorter than 20τ, or with under 100τ records in all; it brings a warning.
    """
    values = check_numbers(series, "series")
    require_room(values, 80, "series")
    if values.ndim not in (1, 2) or values.size == 0:
        raise ValueError(
            f"series must have shape (records,) or (records, replicas), not {values.shape}; "
            "pick one quantity, as in run.overlaps[..., 0]"
        )
    values = check_finite(values, "series").reshape(len(values), -1)
    records, replicas = values.shape
    mean, covariance = aside(lambda: _autocovariance(values.T), 1e-7 * values.size, "estimate")
    constant = values[0, 0] == values[-1, -1] and values.min() == values.max()
    tau = 0.5 if constant else _integrated_time(covariance / covariance[0], values.size)
    memory = max(tau, 0.5)
    if records >= _SHORTEST_SERIES * memory and values.size >= _LEAST_DATA * memory:
        error = 0.0 if constant else float(np.sqrt(2 * tau * covariance[0] / values.size))
        return Estimate(mean, error, tau, too_short=False)

    needed = max(_SHORTEST_SERIES, _LEAST_DATA / replicas) * memory
    warnings.warn(
        f"a series of {records} records is too short to measure its autocorrelation time; it needs "
        f"at least {needed:.0f}, and perhaps far more. "
        + ("The error comes from the replicas' scatter." if replicas > 1 else "The error is NaN."),
        ShortSeriesWarning,
        stacklevel=2,
    )
    means = values.mean(axis=0, dtype=np.float64)
    scatter = means.std(ddof=1) / np.sqrt(replicas) if replicas > 1 else np.nan
    return Estimate(mean, float(scatter), np.nan, too_short=True)


def _autocovariance(rows: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean of (replicas, records), and the covariance at all the lags that τ depends on."""
    replicas, records = rows.shape
    lags = min(records, _MOST_LAGS)
    padded = np.empty((replicas, records + lags + LAGS))  # zeros keep the replicas apart
    padded[:, :records], padded[:, records:] = rows, 0
    mean = float(padded.sum() / rows.size)
    padded -= mean
    padded[:, records:] = 0
    sums: list[float] = []
    for lag in range(0, lags, LAGS):
        sums += lagged_products(padded.ravel(), lag)
        if min(sums[-4] + sums[-3], sums[-2] + sums[-1]) <= 0 or len(sums) >= records:
            return mean, np.array(sums[:records]) / rows.size
        if sums[-1] > sums[0] * max(math.exp(-len(sums) / _LONGEST_MEMORY), _FADED):
            break

    from scipy import fft

    length = fft.next_fast_len(2 * records, real=True)
    spectrum = fft.rfft(padded[:, :records], length)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    return mean, fft.irfft(power, length)[:records] / records


def _integrated_time(rho: np.ndarray, size: int) -> float:
    """In a reversible chain the sums ρ(2k) + ρ(2k + 1) are positive and fall; the rest is noise."""
    pairs = rho[: len(rho) // 2 * 2].reshape(-1, 2).sum(axis=1)
    tau = np.minimum.accumulate(pairs).clip(min=0).sum() - 0.5
    # Noise must not take the error of a nearly alternating series to zero.
    return max(float(tau), 0.5 / max(np.log10(size), 1))


def jackknife(
    function: Callable[..., Any], series: Sequence[np.ndarray], blocks: np.ndarray
) -> tuple[Any, Any]:
    """`function` of the means of several series (count, ...), and its standard error.

    `blocks` (count,) numbers the independent blocks from 0; each is left out in turn. `function`
    must broadcast over a first axis. With a single block the error is NaN.
    """
    sizes = np.bincount(blocks)
    sums = [np.zeros((len(sizes), *values.shape[1:])) for values in series]
    for total, values in zip(sums, series, strict=True):
        np.add.at(total, blocks, values)
    return jackknife_of_sums(function, sums, sizes)


def jackknife_of_sums(
    function: Callable[..., Any], sums: Sequence[np.ndarray], sizes: np.ndarray
) -> tuple[Any, Any]:
    """The same, from each series' sums (blocks, ...) over blocks of these sizes."""
    count, totals = sizes.sum(), [x.sum(axis=0, dtype=np.float64) for x in sums]
    value = function(*(total / count for total in totals))
    if len(sizes) < 2:
        return value, np.nan * value
    rests = (((total - x).T / (count - sizes)).T for total, x in zip(totals, sums, strict=True))
    return value, np.sqrt((len(sizes) - 1) * np.var(function(*rests), axis=0))


def binomial_error(fraction: ArrayLike, trials: int) -> Any:
    """√(f(1 − f)/N). It is 0 when all trials agree, which the interval allows for."""
    f = np.asarray(fraction)
    return np.sqrt(f * (1 - f) / trials)[()]


def binomial_interval(fraction: ArrayLike, trials: int) -> np.ndarray:
    """Wilson's 95% interval for a probability: (...) -> (..., 2)."""
    f, prior = np.asarray(fraction), _Z_95**2 / trials
    width = np.sqrt(prior * (f * (1 - f) + prior / 4))
    # Each end is written as a product of roots, so that f = 0 and f = 1 give exactly 0 and 1.
    low, high = (x * x / (x + prior / 2 + width) for x in (f, 1 - f))
    return np.stack([low, 1 - high], axis=-1)
