"""Equilibrium observables of a run of `sample` or `temper`, with jackknife errors.

From `temper` each has one entry for each temperature. A series is cut into blocks of many
autocorrelation times. If it is too short for that, a `ShortSeriesWarning` says so and the blocks
are whole replicas.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import as_floats, check_count, check_numbers
from spinnet._memory import require_memory
from spinnet._printing import abridged
from spinnet.graphs.arguments import check_counts
from spinnet.statistics import estimate, jackknife, with_error

Run = Any  # of `sample` or `temper`
_BLOCK_LENGTH = 20  # in units of τ
_ENOUGH_BLOCKS = 100


@dataclass(frozen=True)
class Measurement:
    """A value and its standard error: numbers, or arrays of one shape. It unpacks, and scales."""

    value: Any
    error: Any

    __array_ufunc__ = None  # or an array on the left would take it for a pair of numbers

    def __iter__(self) -> Iterator[Any]:
        return iter((self.value, self.error))

    def __mul__(self, factor: ArrayLike) -> "Measurement":
        return Measurement(
            self.value * check_numbers(factor, "a factor"), self.error * np.abs(factor)
        )

    __rmul__ = __mul__

    def __truediv__(self, divisor: ArrayLike) -> "Measurement":
        return self * (1 / check_numbers(divisor, "a divisor"))

    def __str__(self) -> str:
        return ", ".join(map(with_error, np.ravel(self.value), np.ravel(self.error)))

    def __repr__(self) -> str:
        return abridged(self)


def measure(function: Callable[..., Any], *series: ArrayLike) -> Measurement:
    """Any function of the means of some series, as in `measure(lambda a, b: a / b, x, y)`.

    Each is (records,), (records, replicas) or (records, K, replicas).
    """
    arrays = [check_numbers(values, "series") for values in series]
    if len({array.shape for array in arrays}) != 1 or arrays[0].size == 0 or arrays[0].ndim > 3:
        raise ValueError(
            f"the series must have records, and one shape, not {[a.shape for a in arrays]}"
        )
    return _measure(function, arrays, arrays)


def heat_capacity(run: Run) -> Measurement:
    """(⟨E²⟩ − ⟨E⟩²)/T², a total."""
    energy = (
        _recorded(run, "energy") - run.energy[-1:, ..., :1]
    )  # the square of a large total would lose digits
    return measure(_variance, energy, energy**2) / _temperature(run) ** 2


def susceptibility(run: Run, *, absolute: bool = False) -> Measurement:
    """n(⟨m²⟩ − ⟨m⟩²)/T. With `absolute`, |m| replaces m, as is usual for a finite ferromagnet."""
    m = _recorded(run, "magnetization")
    m = np.abs(m) if absolute else m
    return measure(_variance, m, m**2) / (_temperature(run) / run.states.shape[-1])


def binder(series: ArrayLike) -> Measurement:
    """(3 − ⟨x⁴⟩/⟨x²⟩²)/2 of `run.magnetization` or `run.q`: 1 if ordered, and 0 if Gaussian."""
    x = as_floats(series, "series", copies=3)
    return measure(binder_ratio, x**2, x**4)


def spin_glass_susceptibility(run: Run) -> Measurement:
    """n⟨q²⟩, for a model without fields."""
    return measure(np.positive, _recorded(run, "q") ** 2 * run.states.shape[-1])


def link_overlap(run: Run) -> Measurement:
    """The mean over the bonds of ⟨s_i s_j⟩²."""
    return measure(np.positive, _recorded(run, "link_overlap"))


def overlap_distribution(run: Run, bins: int = 41) -> tuple[np.ndarray, Measurement]:
    """Values of q from −1 to 1, and the density P(q) at each, with its axis last.

    There are about so many `bins`, each of whole levels of q, since others would show as a comb.
    """
    q, n = _recorded(run, "q"), run.states.shape[-1]
    count = min(check_count(bins, "bins", 1), n + 1)
    levels = np.arange(n + 1)
    bin_of = ((levels + 0.5) * count / (n + 1)).astype(int)
    sizes = np.bincount(bin_of)
    size = count * (q.size + 32 * (q.shape[-1] + _ENOUGH_BLOCKS))
    require_memory(size, f"{count:,} bins of {q.size:,} overlaps", "use fewer bins")
    found = bin_of[np.rint(n * (q + 1) / 2).astype(int), None] == np.arange(count)
    return np.bincount(bin_of, 2 * levels / n - 1) / sizes, _measure(
        np.positive, [found], [q, q**2]
    ) / (2 * sizes / n)


def lattice_waves(shape: Sequence[int]) -> np.ndarray:
    """The cosine and the sine of the longest wave along each axis (2 dim, n), for `waves=`."""
    sides = check_counts(shape, "shape")
    size = 40 * len(sides) * math.prod(sides)
    require_memory(size, f"the waves of a lattice of shape {tuple(sides)}", "use a smaller one")
    angles = 2 * np.pi * np.indices(sides).reshape(len(sides), -1) / np.array(sides)[:, None]
    return np.concatenate([np.cos(angles), np.sin(angles)])


def correlation_length(run: Run, L: int) -> Measurement:
    """ξ/L of the overlap on a periodic lattice of side L, from a run with `lattice_waves`."""
    L, waves = check_count(L, "L", 2), _recorded(run, "q_waves", "waves=lattice_waves(shape)")
    if L ** (waves.shape[-1] // 2) != run.states.shape[-1]:
        raise ValueError(f"{run.states.shape[-1]} spins and their waves are no lattice of side {L}")
    value, error = measure(partial(length_ratio, L=L), run.q**2, 2 * (waves**2).mean(axis=-1))
    return Measurement(np.maximum(value, 0), error)


def autocorrelation(run: Run, waiting: int = 0) -> Measurement:
    """C(t_w + t, t_w), the overlap of each record with record number `waiting`, for t = 0, 1, ...

    It needs no equilibrium, so it shows aging. The errors are over the replicas.
    """
    history, waiting = _recorded(run, "history"), check_count(waiting, "waiting")
    if waiting >= len(history):
        raise ValueError(f"waiting counts records from 0, and there are only {len(history)}")
    overlaps = np.moveaxis(np.vecdot(history[waiting:], history[waiting]), -1, 0)
    return (
        Measurement(*jackknife(np.positive, [overlaps], np.arange(len(overlaps))))
        / history.shape[-1]
    )


def binder_ratio(x2: Any, x4: Any) -> Any:
    """From the means of x² and x⁴."""
    return (3 - x4 / np.where(x2 > 0, x2, np.nan) ** 2) / 2


def length_ratio(q2: Any, qk2: Any, L: int) -> Any:
    """ξ/L = √(⟨q²⟩/⟨|q(k)|²⟩ − 1) / 2L sin(π/L), from those means, with k = 2π/L.

    Where noise makes the root imaginary it is negative, so that a jackknife still sees the scatter.
    """
    excess = q2 / np.where(qk2 > 0, qk2, np.nan) - 1
    return np.sign(excess) * np.sqrt(np.abs(excess)) / (2 * L * np.sin(np.pi / L))


def _measure(
    function: Callable[..., Any], series: list[np.ndarray], guides: list[np.ndarray]
) -> Measurement:
    """The slowest of the `guides` sets the length of the blocks."""
    if guides[0].ndim == 3:
        rungs = (
            _measure(function, [x[:, k] for x in series], [x[:, k] for x in guides])
            for k in range(guides[0].shape[1])
        )
        return Measurement(*map(np.array, zip(*rungs, strict=True)))
    records, replicas = len(guides[0]), guides[0][0].size
    tau = 0.5
    for guide in guides:
        tau = tau if np.isnan(tau) else np.maximum(tau, estimate(guide).tau)
    cuts = (
        1
        if np.isnan(tau)
        else min(int(records / (_BLOCK_LENGTH * tau)), -(-_ENOUGH_BLOCKS // replicas))
    )
    blocks = (np.arange(records) * cuts // records)[:, None] * replicas + np.arange(replicas)
    flat = [x.reshape(records * replicas, *x.shape[guides[0].ndim :]) for x in series]
    return Measurement(*jackknife(function, flat, blocks.ravel()))


def _variance(mean: Any, mean_square: Any) -> Any:
    return mean_square - mean**2


def _temperature(run: Run) -> Any:
    """Fluctuations say nothing about a response at T = 0."""
    return np.where(np.asarray(run.T) > 0, run.T, np.nan)


def _recorded(run: Run, name: str, option: str | None = None) -> np.ndarray:
    if not hasattr(run, "magnetization"):
        raise TypeError(f"expected a whole run of sample or temper, not {type(run).__name__}")
    if (series := getattr(run, name)) is None:
        raise ValueError(
            f"this run did not record {name}; run it with {option or f'record={name!r}'}"
        )
    return series
