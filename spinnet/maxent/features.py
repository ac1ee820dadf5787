"""What a model is made to match, and its parameters: two flat vectors of one layout.

ln P(x) = Σ_a θ_a f_a(x) − ln Z. The features f are x_i x_j for j ≤ i, in 0/1 units, so those with
j = i are the units themselves. A K-pairwise model adds one for each level of the activity K.
"""

from functools import cached_property

import numpy as np

from spinnet.maxent.states import States
from spinnet.models import Ising, KPairwise

_BIAS_PRIOR = 0.01  # as a share of the couplings' prior
_WEAKEST_PRIOR = 1e-3


class Features:
    """Those of n units. `seen` is the range of K that the data covers, for a K-pairwise model."""

    def __init__(self, n: int, seen: tuple[int, int] | None = None) -> None:
        self.n = n
        self.i, self.j = np.tril_indices(n)
        self.pairs = len(self.i)
        self.singles = np.flatnonzero(self.i == self.j)
        self.levels = 0
        if seen is not None:
            # Nothing says how V(K) goes on past the data. A wall there keeps the couplings from
            # opening a state of high activity that no chain would find.
            K = np.arange(n + 1)
            inside = K.clip(max(seen[0] - 1, 0), seen[1] + 1)
            self.level_of, self.wall = inside - inside[0], -((K - inside) ** 2.0)
            self.levels = int(self.level_of[-1]) + 1
        self.size = self.pairs + self.levels

    def totals(self, states: States, weights: np.ndarray) -> np.ndarray:
        """Σ_r weights[r] f(x_r)."""
        return self._with_levels(states.products(weights), states, weights)

    def means(self, states: States) -> np.ndarray:
        return self._with_levels(states.co_firing(), states, states.weights)

    def _with_levels(self, products: np.ndarray, states: States, weights: np.ndarray) -> np.ndarray:
        pairs = products[self.i, self.j].astype(np.float64)
        if not self.levels:
            return pairs
        return np.r_[pairs, np.bincount(self.level_of[states.activity], weights, self.levels)]

    def scores(self, states: States, theta: np.ndarray) -> np.ndarray:
        """θ·f(x) for each state, in float32."""
        scores = states.quadratic_forms(self.lower(theta))
        if self.levels:
            scores += theta[self.pairs :].astype(np.float32)[self.level_of][states.activity]
        return scores

    def table(self, x: np.ndarray) -> np.ndarray:
        """f(x) (states, size), for rows of 0/1."""
        pairs = x[:, self.i] * x[:, self.j]
        if not self.levels:
            return pairs
        levels = self.level_of[np.count_nonzero(x, axis=1)]
        return np.hstack([pairs, levels[:, None] == np.arange(self.levels)])

    def lower(self, vector: np.ndarray) -> np.ndarray:
        matrix = np.zeros((self.n, self.n))
        matrix[self.i, self.j] = vector[: self.pairs]
        return matrix

    def split(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs' entries, as a symmetric matrix with a zero diagonal, and the units'."""
        matrix = np.zeros((self.n, self.n))
        matrix[self.i, self.j] = matrix[self.j, self.i] = vector[: self.pairs]
        np.fill_diagonal(matrix, 0)
        return matrix, vector[self.singles]

    def join(self, pairs: np.ndarray, units: np.ndarray) -> np.ndarray:
        """The reverse of `split`, with zeros for the levels."""
        vector = np.r_[pairs[self.i, self.j], np.zeros(self.levels)]
        vector[self.singles] = units
        return vector

    def potential(self, theta: np.ndarray) -> np.ndarray:
        return theta[self.pairs :][self.level_of] + self.wall

    def model(self, theta: np.ndarray) -> Ising | KPairwise:
        J, h = in_spins(*self.split(theta))
        return KPairwise(J, h, self.potential(theta)) if self.levels else Ising(J, h)

    def independent(self, means: np.ndarray) -> np.ndarray:
        """The parameters of independent units that have the rates in `means`."""
        return self.join(np.zeros((self.n, self.n)), log_odds(means[self.singles]))

    def start(self, means: np.ndarray, samples: float) -> np.ndarray:
        """Independent units, with a potential that gives them the activity in `means`."""
        theta = self.independent(means)
        if self.levels:
            expected = np.zeros(1)  # ln P(K), one unit at a time
            for rate in means[self.singles]:
                off, on = expected + np.log1p(-rate), expected + np.log(rate)
                expected = np.logaddexp(np.r_[off, -np.inf], np.r_[-np.inf, on])
            firsts = np.flatnonzero(np.diff(self.level_of, prepend=-1))
            seen = np.log(np.maximum(means[self.pairs :], 0.5 / samples))
            theta[self.pairs :] = seen - np.logaddexp.reduceat(expected + self.wall, firsts)
        return theta

    def ceiling(self, means: np.ndarray, samples: float, l2: float) -> np.ndarray:
        """An upper limit on θ, for a method too rough to give the rarest pairs their sign.

        At the optimum a pair that never fires has W = −(its expected count)/l2 < 0. Among
        independent units that is Lambert's function, and half of it is the limit.
        """
        from scipy.special import lambertw

        rates, limits = means[self.singles], np.full(self.size, np.inf)
        never = np.flatnonzero(means[: self.pairs] == 0)
        expected = samples * rates[self.i[never]] * rates[self.j[never]]
        limits[never] = -lambertw(expected / max(l2, _WEAKEST_PRIOR)).real / 2
        return limits

    @cached_property
    def prior(self) -> np.ndarray:
        """The precision of each parameter's Gaussian prior at l2 = 1."""
        precision = np.ones(self.size)
        precision[self.singles] = precision[self.pairs :] = _BIAS_PRIOR
        return precision

    def z(self, differences: np.ndarray, target: np.ndarray, samples: float) -> float:
        """The RMS of differences (..., size) from `target`, in units of its sampling errors.

        The few levels would be lost among the many pairs, so the worse of the two parts counts.
        """
        squares = (differences / sampling_error(target, samples)) ** 2
        parts = squares[..., : self.pairs], squares[..., self.pairs :]
        return float(np.sqrt(max(part.mean() for part in parts if part.size)))


def in_spins(W: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """J and h of ±1 spins, from the symmetric weights and the biases of 0/1 units."""
    return W / 4, b / 2 + W.sum(axis=1) / 4


def log_odds(rates: np.ndarray) -> np.ndarray:
    return np.log(rates) - np.log1p(-rates)


def sampling_error(frequencies: np.ndarray, samples: float) -> np.ndarray:
    return np.sqrt(np.maximum(frequencies * (1 - frequencies), 1 / samples) / samples)
