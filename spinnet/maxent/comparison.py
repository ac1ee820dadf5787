"""A model beside the data: in what it was fitted to, and in what it predicts."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count
from spinnet._printing import abridged
from spinnet._seeds import Seed, generator
from spinnet.kernels.moments import sum_over_sets
from spinnet.maxent.chains import GROUPS, quickest_update
from spinnet.maxent.data import check_data
from spinnet.maxent.equilibrium import average
from spinnet.maxent.features import Features
from spinnet.maxent.result import Fit
from spinnet.maxent.states import States
from spinnet.maxent.thermodynamics import model_of, rows_of
from spinnet.models import Model

_TRIPLET_UNITS = 24
_SWEEPS_PER_SAMPLE, _LEAST_SWEEPS, _MOST_SWEEPS = 8, 100_000, 4_000_000


class Match(NamedTuple):
    data: np.ndarray  # NaN where only moments were given
    model: np.ndarray
    error: np.ndarray  # of `model`, from sampling it

    def __repr__(self) -> str:
        return abridged(self)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Statistics of 0/1 units x, with δx = x − ⟨x⟩."""

    rates: Match  # ⟨x_i⟩
    pairs: Match  # ⟨δx_i δx_j⟩, in the order of np.tril_indices(n, -1)
    triplets: Match  # ⟨δx_i δx_j δx_k⟩
    triplet_units: np.ndarray  # (triplets, 3): all those of up to 24 evenly spaced units
    activity: Match  # P(K), for K = 0 to n
    residual: float  # z of the rates and co-firing rates, with the noise of sampling the model
    samples: float

    def __repr__(self) -> str:
        n = len(self.rates.model)
        return f"Comparison(n={n}, samples={self.samples:.7g}, residual={self.residual:.3g})"


def compare(
    model: Model | Fit,
    data: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    samples: float | None = None,
    sweeps: int | None = None,
    seed: Seed = None,
    threads: int | None = None,
) -> Comparison:
    """The moments, triplet correlations and P(K) of a model at T = 1, and of the data.

    A `Fit` is compared with its own data, unless other rows are given. A model of over 20 spins is
    sampled for `sweeps` in all: by default eight for each row, between 10⁵ and 4 million.
    `weights` and `samples` go with `data`, as for `fit`. Chains that do not mix are tempered, and
    if that fails too, `NotMixedError` is raised.
    """
    n = model_of(model).n
    if data is not None:
        seen = check_data(data, weights, samples, n=n)
    elif isinstance(model, Fit) and weights is None and samples is None:
        seen = model.data
    else:
        raise ValueError("pass the data to compare this model with")
    if sweeps is None:
        sweeps = int(np.clip(_SWEEPS_PER_SAMPLE * seen.samples, _LEAST_SWEEPS, _MOST_SWEEPS))
    statistics, rng = _Statistics(n), generator(seed, "maxent compare")
    sample = average(
        model_of(model), rows_of(model) or seen.states, statistics.measure,
        check_count(sweeps, "sweeps", 1), rng, threads, quickest_update(seen.rates),
    )  # fmt: skip
    features, target = statistics.features, seen.means(statistics.features)
    observed = np.r_[target, np.full(len(sample.means) - len(target), np.nan)]
    if seen.states is not None:
        observed = statistics.measure(seen.states)
    scatter = zip(*map(statistics.connected, sample.groups), strict=True)
    errors = [np.std(groups, axis=0, ddof=1) / np.sqrt(GROUPS) for groups in scatter]
    rates, pairs, triplets, activity = map(
        Match,
        statistics.connected(observed),
        statistics.connected(sample.means),
        errors,
        strict=True,
    )
    z = features.z(sample.means[: features.size] - target, target, seen.samples)
    return Comparison(rates, pairs, triplets, statistics.triplets, activity, z, seen.samples)


class _Statistics:
    """Raw moments as one vector, which can be averaged, and the connected ones that follow."""

    def __init__(self, n: int) -> None:
        self.features = Features(n)
        self.units = np.unique(np.linspace(0, n - 1, _TRIPLET_UNITS).round().astype(np.intp))
        places = list(combinations(range(len(self.units)), 3))
        chosen = np.array(places, np.intp).reshape(-1, 3)
        self.triplets, self.sets = self.units[chosen], (1 << chosen).sum(axis=1)

    def measure(self, states: States) -> np.ndarray:
        activity = np.bincount(states.activity, states.weights, states.n + 1)
        return np.r_[self.features.means(states), self._cubes(states), activity]

    def _cubes(self, states: States) -> np.ndarray:
        """⟨x_i x_j x_k⟩. A triplet lies within three groups of four units, whose states are few."""
        few = states if len(self.units) == states.n else states.of_units(self.units)
        words = np.r_[few.rows[:, 0].view(np.int64), self.sets]
        shifts = range(0, max(len(self.units), 12), 4)
        groups = [(words >> shift & 15).astype(np.uint16) for shift in shifts]
        cubes = np.empty(len(self.sets))
        for a, b, c in combinations(groups, 3):
            seen, wanted = np.split(a + 16 * b + 256 * c, [len(few)])
            table = np.bincount(seen, few.weights, 16**3)
            sum_over_sets(table, True)
            inside = np.bitwise_count(wanted) == 3
            cubes[inside] = table[wanted[inside]]
        return cubes

    def connected(self, raw: np.ndarray) -> tuple[np.ndarray, ...]:
        means, cubes, activity = np.split(raw, np.cumsum([self.features.size, len(self.triplets)]))
        both, m = self.features.split(means)
        C = both - np.outer(m, m)
        i, j, k = self.triplets.T
        third = cubes - m[i] * C[j, k] - m[j] * C[i, k] - m[k] * C[i, j] - m[i] * m[j] * m[k]
        return m, C[np.tril_indices(len(m), -1)], third, activity
