"""What is fitted: rows of spins, or their moments alone. Checked once."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spinnet._aside import aside
from spinnet._checks import check_finite, check_non_negative, check_number, check_numbers
from spinnet._memory import require_memory
from spinnet._printing import abridged
from spinnet._spins import as_bits, check_states, words_for
from spinnet.maxent.features import Features
from spinnet.maxent.states import EqualStates, States

MOST_SAMPLES = 1e14  # stands for exact moments: their sampling error is still above rounding
_ROUNDING = 1e-9  # of a frequency
_NEVER = 1e-15  # a frequency that is a difference of equal numbers
_TAIL_ROWS = 5.5  # at each end of P(K), that share one level
_BYTES_PER_ROW = 80


class Oddities(NamedTuple):
    """Units, and pairs of them (pairs, 2), whose parameters only the prior keeps finite."""

    silent: np.ndarray
    always_on: np.ndarray
    identical: np.ndarray
    opposite: np.ndarray
    never_together: np.ndarray

    def __repr__(self) -> str:
        return abridged(self)


@dataclass(frozen=True, eq=False)
class Data:
    samples: float
    together: np.ndarray  # (n, n): ⟨x_i x_j⟩ of the 0/1 units, so the rates are on the diagonal
    states: States | None  # the distinct rows, unless only moments were given

    @property
    def n(self) -> int:
        return len(self.together)

    @property
    def rates(self) -> np.ndarray:
        return self.together.diagonal()

    def of_units(self, units: np.ndarray) -> Data:
        if len(units) == self.n:
            return self
        states = None if self.states is None else self.states.of_units(units)
        return Data(self.samples, self.together[np.ix_(units, units)], states)

    def rows(self, purpose: str) -> States:
        if self.states is None:
            raise ValueError(f"{purpose} needs the rows of the data, not their moments alone")
        return self.states

    def features(self, k_pairwise: bool) -> Features:
        if not k_pairwise:
            return Features(self.n)
        # A lone row far out in the tail would get a well of V(K) to itself, which traps chains.
        states, tail = self.rows("a K-pairwise fit"), min(_TAIL_ROWS / self.samples, 0.01)
        ends = np.quantile(
            states.activity, [tail, 1 - tail], weights=states.weights, method="inverted_cdf"
        )
        return Features(self.n, (int(ends[0]), int(ends[1])))

    def means(self, features: Features) -> np.ndarray:
        if features.levels:
            return features.means(self.rows("a K-pairwise fit"))
        return features.join(self.together, self.rates)

    def constant(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each unit is silent, and whether it is always on."""
        return self.rates < _ROUNDING, self.rates > 1 - _ROUNDING

    def oddities(self) -> Oddities:
        silent, always_on = self.constant()
        varying = ~(silent | always_on)
        pairs = np.triu(np.outer(varying, varying), 1)
        differing = np.add.outer(self.rates, self.rates) - 2 * self.together
        found = differing < _ROUNDING, differing > 1 - _ROUNDING, self.together < _ROUNDING
        lists = (np.argwhere(pairs & kind) for kind in found)
        return Oddities(np.flatnonzero(silent), np.flatnonzero(always_on), *lists)


def check_data(
    data: ArrayLike,
    weights: ArrayLike | None = None,
    samples: float | None = None,
    *,
    n: int | None = None,
) -> Data:
    """Rows to fit, or rows to judge a model of `n` spins by."""
    array = check_states(data, "data", n)
    if array.ndim != 2 or len(array) < (2 if n is None else 1):
        raise ValueError(
            f"data must have a row for each sample and a column for each unit, and a fit needs "
            f"more than a single row, but its shape is {array.shape}"
            + (array.ndim > 2)
            * "; move the units to the last axis, and reshape to (-1, units)"
        )
    rows, units = array.shape
    if n is None and weights is None and units > rows:
        warnings.warn(
            f"data has more columns ({units:,} units) than rows ({rows:,} samples); "
            "is it transposed? If so, pass data.T",
            stacklevel=3,
        )
    check_units(units)
    size = rows * (_BYTES_PER_ROW + 40 * words_for(units))
    require_memory(size, f"data of shape {array.shape}", "pass distinct rows, with weights=")
    counts = np.ones(rows) if weights is None else _check_weights(weights, rows)
    if samples is None and weights is not None and (counts != counts.round()).any():
        raise ValueError(
            "weights that are not whole counts do not say how much data there is; "
            "pass samples=, or samples=np.inf if they are exact probabilities"
        )
    bits, kept = as_bits(array, "data").T, slice(None) if weights is None else counts > 0
    merged = States(units, bits[kept], counts[kept]).merged()
    states = States(units, merged.rows, merged.weights / counts.sum())
    if weights is None:
        lower = np.tril(EqualStates(units, bits).co_firing())
    else:
        lower = np.tril(merged.products(merged.weights)) / counts.sum()
    total = counts.sum() if samples is None else samples
    return Data(_check_samples(total, n is None), lower + np.tril(lower, -1).T, states)


def check_moments(means: ArrayLike, correlations: ArrayLike, samples: float) -> Data:
    m = check_finite(check_numbers(means, "means"), "means").astype(np.float64)
    C = check_finite(check_numbers(correlations, "correlations"), "correlations")
    if m.ndim != 1 or m.size == 0 or C.shape != 2 * m.shape:
        raise ValueError(
            f"means and correlations must have shapes (n,) and (n, n), not {m.shape} and {C.shape}"
        )
    check_units(len(m))
    samples = _check_samples(samples, True)
    slack = 1e-6 + 1.01 / (samples - 1)  # np.cov divides by samples − 1
    wrong = np.flatnonzero(abs(C.diagonal() - (1 - m**2)) > slack)
    if len(wrong):
        i = wrong[0]
        raise ValueError(
            f"correlations[{i}, {i}] is {C[i, i]:g} and means[{i}] is {m[i]:g}, but they must be "
            "⟨s_i s_j⟩ − ⟨s_i⟩⟨s_j⟩ and ⟨s_i⟩ of ±1 spins, with 1 − means² on the diagonal; "
            "from 0/1 units pass 2 * rates − 1 and 4 * covariance"
        )
    C = C * ((1 - m**2).sum() / C.trace() if C.trace() > 0 else 1)
    rates = (1 + m) / 2
    together = C / 4 + np.outer(rates, rates)
    least = np.maximum(0, np.add.outer(rates, rates) - 1)
    possible = together.clip(least, np.minimum.outer(rates, rates))
    impossible = (abs(together - possible) > slack) | (abs(C - C.T) > slack)
    if impossible.any():
        i, j = np.argwhere(impossible)[0]
        raise ValueError(
            f"correlations[{i}, {j}] is {C[i, j]:g}, but no spins have that with means "
            f"{m[i]:g} and {m[j]:g} and with correlations[{j}, {i}] = {C[j, i]:g}"
        )
    if aside(lambda: np.linalg.eigvalsh(C), 2e-10 * len(C) ** 3, "checking")[0] < -slack:
        raise ValueError("correlations has a negative eigenvalue, so no distribution has them")
    possible[possible < _NEVER] = 0
    np.fill_diagonal(possible, rates)
    return Data(samples, (possible + possible.T) / 2, None)


def check_units(units: int, bytes_per_pair: int = 100) -> None:
    require_memory(bytes_per_pair * units**2, f"a fit of {units:,} units", "is it transposed?")


def _check_weights(weights: ArrayLike, rows: int) -> np.ndarray:
    counts = check_non_negative(weights, "weights", finite=True)
    if counts.shape != (rows,) or not counts.any():
        raise ValueError(
            f"weights must be one number for each of the {rows:,} rows, and not all 0; "
            f"their shape is {counts.shape}"
        )
    return counts


def _check_samples(samples: float, fitting: bool) -> float:
    number = check_number(samples, "samples")
    if not number >= 1 + fitting:
        raise ValueError(f"the data must stand for at least {1 + fitting} samples, not {number:g}")
    return min(number, MOST_SAMPLES)
