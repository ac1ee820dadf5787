"""Equilibrium observables of a run of `sample` or `temper`, with jackknife errors.

From `temper` each has one entry for each temperature. A series is cut into blocks of many
autocorrelation times. If it is too short for that, a `ShortSeriesWarning` says so and the blocks
are whole replicas.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count, check_numbers, require_room
from spinnet._memory import require_memory
from spinnet._printing import abridged
from spinnet.graphs.arguments import check_counts
from spinnet.statistics import estimate, jackknife_of_sums, with_error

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

    def __mul__(self, factor: ArrayLike) -> Measurement:
        return Measurement(
            self.value * check_numbers(factor, "a factor"), self.error * np.abs(factor)
        )

    __rmul__ = __mul__

    def __truediv__(self, divisor: ArrayLike) -> Measurement:
        return self * (1 / check_numbers(divisor, "a divisor"))

    def __str__(self) -> str:
        return ", ".join(map(with_error, np.ravel(self.value), np.ravel(self.error), strict=True))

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
    return _measure(function, arrays, _sums)


def heat_capacity(run: Run) -> Measurement:
    """(⟨E²⟩ − ⟨E⟩²)/T², a total."""
    # The square of a large total would lose digits.
    energy = _recorded(run, "energy") - run.energy[-1:, ..., :1]
    return measure(_variance, energy, energy**2) / _temperature(run) ** 2


def susceptibility(run: Run, *, absolute: bool = False) -> Measurement:
    """n(⟨m²⟩ − ⟨m⟩²)/T. With `absolute`, |m| replaces m, as is usual for a finite ferromagnet."""
    m = _recorded(run, "magnetization")
    m = np.abs(m) if absolute else m
    return measure(_variance, m, m**2) / (_temperature(run) / run.states.shape[-1])


def binder(series: ArrayLike) -> Measurement:
    """(3 − ⟨x⁴⟩/⟨x²⟩²)/2 of `run.magnetization` or `run.q`: 1 if ordered, and 0 if Gaussian.

    Binder, Z. Phys. B 43, 119 (1981).
    """
    x = check_numbers(series, "series")
    require_room(x, 24, "series")
    squares = np.square(x, dtype=np.float64)
    return measure(binder_ratio, squares, squares**2)


def spin_glass_susceptibility(run: Run) -> Measurement:
    """n⟨q²⟩, for a model without fields."""
    return measure(np.positive, _recorded(run, "q") ** 2) * run.states.shape[-1]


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
    size = 32 * (q.size + count * (q.shape[-1] + _ENOUGH_BLOCKS))
    require_memory(size, f"{count:,} bins of {q.size:,} overlaps", "use fewer bins")

    def histograms(rows: list[np.ndarray], edges: np.ndarray) -> list[np.ndarray]:
        found = bin_of.take((rows[0] * (n / 2) + (n + 1) / 2).astype(np.intp))
        spans = list(pairwise(edges.tolist()))
        blocks = (row[first:stop] for row in found for first, stop in spans)
        return [np.array([np.bincount(block, minlength=count) for block in blocks])]

    density = _measure(np.positive, [q, q**2], histograms) / (2 * sizes / n)
    return np.bincount(bin_of, 2 * levels / n - 1) / sizes, density


def lattice_waves(shape: Sequence[int]) -> np.ndarray:
    """The cosine and the sine of the longest wave along each axis (2 dim, n), for `waves=`."""
    sides = check_counts(shape, "shape")
    size = 40 * len(sides) * math.prod(sides)
    require_memory(size, f"the waves of a lattice of shape {tuple(sides)}", "use a smaller one")
    angles = 2 * np.pi * np.indices(sides).reshape(len(sides), -1) / np.array(sides)[:, None]
    return np.concatenate([np.cos(angles), np.sin(angles)])


def correlation_length(run: Run, L: int) -> Measurement:
    """ξ/L of the overlap on a periodic lattice of side L, from a run with `lattice_waves`.

    The formula is `length_ratio`. Palassini and Caracciolo, Phys. Rev. Lett. 82, 5128 (1999).
    """
    L, waves = check_count(L, "L", 2), _recorded(run, "q_waves", "waves=lattice_waves(shape)")
    if L ** (waves.shape[-1] // 2) != run.states.shape[-1]:
        raise ValueError(f"{run.states.shape[-1]} spins and their waves are no lattice of side {L}")
    power = np.einsum("...k,...k", waves, waves) * (2 / waves.shape[-1])
    value, error = measure(partial(length_ratio, L=L), run.q**2, power)
    return Measurement(np.maximum(value, 0), error)


def autocorrelation(run: Run, waiting: int = 0) -> Measurement:
    """C(t_w + t, t_w), the overlap of each record with record number `waiting`, for t = 0, 1, ...

    It needs no equilibrium, so it shows aging. The errors are over the replicas.
    """
    history, waiting = _recorded(run, "history"), check_count(waiting, "waiting")
    if waiting >= len(history):
        raise ValueError(f"waiting counts records from 0, and there are only {len(history)}")
    overlaps = np.moveaxis(np.vecdot(history[waiting:], history[waiting]), -1, 0)
    found = jackknife_of_sums(np.positive, [overlaps], np.ones(len(overlaps)))
    return Measurement(*found) / history.shape[-1]


def binder_ratio(x2: Any, x4: Any) -> Any:
    """(3 − ⟨x⁴⟩/⟨x²⟩²)/2, from those means, which broadcast. It is NaN where ⟨x²⟩ = 0."""
    return (3 - x4 / np.where(x2 > 0, x2, np.nan) ** 2) / 2


def length_ratio(q2: Any, qk2: Any, L: int) -> Any:
    """ξ/L = √(⟨q²⟩/⟨|q(k)|²⟩ − 1) / 2L sin(π/L), from those means, with k = 2π/L.

    Where noise makes the root imaginary it is negative, so that a jackknife still sees the scatter.
    """
    excess = q2 / np.where(qk2 > 0, qk2, np.nan) - 1
    return np.sign(excess) * np.sqrt(np.abs(excess)) / (2 * L * np.sin(np.pi / L))


def _measure(
    function: Callable[..., Any],
    series: list[np.ndarray],
    add_up: Callable[[list[np.ndarray], np.ndarray], list[np.ndarray]],
) -> Measurement:
    """The slowest of the series sets the length of the blocks, over which `add_up` sums."""
    if series[0].ndim == 3:
        rungs = (
            _measure(function, [x[:, k] for x in series], add_up) for k in range(series[0].shape[1])
        )
        return Measurement(*map(np.array, zip(*rungs, strict=True)))
    tau = 0.5
    for x in series:
        tau = tau if np.isnan(tau) else np.maximum(tau, estimate(x).tau)
    rows = [x.reshape(len(x), -1).T for x in series]
    replicas, records = rows[0].shape
    most = -(-_ENOUGH_BLOCKS // replicas)
    cuts = 1 if np.isnan(tau) else min(int(records / (_BLOCK_LENGTH * tau)), most)
    edges = -(-np.arange(cuts + 1) * records // cuts)
    sizes = np.tile(np.diff(edges), replicas)
    return Measurement(*jackknife_of_sums(function, add_up(rows, edges), sizes))


def _sums(rows: list[np.ndarray], edges: np.ndarray) -> list[np.ndarray]:
    """Of each series (replicas, records) between the edges, one replica after another."""
    return [np.add.reduceat(x, edges[:-1], axis=1, dtype=np.float64).ravel() for x in rows]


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
