"""The exact fit: Newton's method, with sums over all 2ⁿ states.

A feature x_i x_j is a set of units, and so is a state. Summing the parameters over each state's
subsets gives its log weight. Summing the weights over each set's supersets gives every moment,
those of fourth order in the Hessian included. Each takes n 2ⁿ⁻¹ additions.
"""

import numpy as np

from spinnet._aside import aside
from spinnet._memory import require_memory
from spinnet._threads import stop_if_asked
from spinnet.kernels.moments import sum_over_sets
from spinnet.maxent.features import Features
from spinnet.maxent.learning import Curve

MOST_UNITS = 26
_MOST_ROUNDS = 200
_LONGEST_STEP = 3.0
_RIDGE = 1e-12  # V(K) can mimic uniform fields and couplings, so its Hessian is singular
_FLAT = 1e-11  # a gain of likelihood that rounding could hide


class Enumeration:
    def __init__(self, features: Features) -> None:
        n = features.n
        if n > MOST_UNITS:
            raise ValueError(
                f'{n} units have too many states for method="exact", whose limit is {MOST_UNITS}; '
                'use method="boltzmann"'
            )
        size = 2**n * (26 if features.levels else 8)
        require_memory(size, f"the states of {n} units", 'use method="boltzmann"')
        self.features, self.table = features, np.empty(2**n)
        self._seconds = 3e-8 * 2**n
        self.sets = (1 << features.i) | (1 << features.j)
        if features.levels:
            self.activity = np.bitwise_count(np.arange(2**n, dtype=np.uint32))

    def weigh(self, theta: np.ndarray) -> float:
        """Fill the table with the states' probabilities, and return ln Z."""
        return aside(lambda: self._weigh(theta), self._seconds, "summing states")

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """The means and the covariance of the features. It uses up what `weigh` left."""
        return aside(self._moments, self._seconds, "summing states")

    def _weigh(self, theta: np.ndarray) -> float:
        features, table = self.features, self.table
        table.fill(0)
        table[self.sets] = theta[: features.pairs]
        sum_over_sets(table, False)
        if features.levels:
            table += features.potential(theta)[self.activity]
        stop_if_asked()
        top = table.max()
        table -= top
        total = np.exp(table, out=table).sum()
        table /= total
        return float(top + np.log(total))

    def _moments(self) -> tuple[np.ndarray, np.ndarray]:
        features, table, pairs = self.features, self.table, self.features.pairs
        products = np.zeros((features.size, features.size))
        for level in range(features.levels):
            stop_if_asked()
            part = table * (features.level_of == level)[self.activity]
            sum_over_sets(part, True)
            products[pairs + level, :pairs] = products[:pairs, pairs + level] = part[self.sets]
            products[pairs + level, pairs + level] = part[0]
        sum_over_sets(table, True)
        products[:pairs, :pairs] = table[self.sets[:, None] | self.sets]
        means = products.diagonal().copy()  # f² = f
        return means, products - np.outer(means, means)


def fit_exactly(
    features: Features, target: np.ndarray, samples: float, l2: float
) -> tuple[np.ndarray, Curve]:
    states, prior = Enumeration(features), l2 * features.prior / samples

    def likelihood(theta: np.ndarray) -> float:
        return float(theta @ (target - prior * theta / 2)) - states.weigh(theta)

    theta, residuals = features.start(target, samples), []
    value = likelihood(theta)
    for round_ in range(1, _MOST_ROUNDS + 1):
        means, covariance = states.moments()
        residuals.append(features.z(target - means, target, samples))
        gradient = target - means - prior * theta
        step = np.linalg.solve(covariance + np.diag(prior + _RIDGE), gradient)
        # This bounds the step, squared and in standard errors, by 1e-6.
        if samples * (gradient @ step) < 1e-6 or round_ == _MOST_ROUNDS:
            break
        step *= min(1, _LONGEST_STEP / abs(step).max())
        while (new := likelihood(theta + step)) < value + gradient @ step / 4 - _FLAT:
            step /= 2
        theta, value = theta + step, new
    return theta, Curve(np.array(residuals), *np.zeros((2, len(residuals))))
