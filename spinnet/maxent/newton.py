"""The second-order step of Boltzmann learning, from samples alone.

The curvature of the likelihood is the covariance of the features, a matrix of n⁴/4 entries. It is
never formed: conjugate gradients need only its products, each a pass over the sampled states.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from spinnet.maxent.features import Features
from spinnet.maxent.states import States

_MOST_ITERATIONS = 60
_ACCURACY = 0.07  # a closer solution would only follow the noise of the gradient
_LENGTHS = 0.8 ** np.arange(40)


class Covariance(NamedTuple):
    """That of the features over some states, times `share`."""

    states: States
    means: np.ndarray
    share: float


def direction(
    features: Features, gradient: np.ndarray, parts: Sequence[Covariance], ridge: np.ndarray
) -> np.ndarray:
    """Solve (Σ parts + diag(ridge)) step = gradient, roughly."""
    weights = [(part.share * part.states.weights).astype(np.float32) for part in parts]

    def curvature(vector: np.ndarray) -> np.ndarray:
        product = ridge * vector
        for part, weight in zip(parts, weights, strict=True):
            scores = features.scores(part.states, vector)
            scores -= np.float32(_dot(part.means, vector))
            product += features.totals(part.states, scores * weight)
        return product

    shares = [part.share for part in parts]
    means = np.average([part.means for part in parts], axis=0, weights=shares)
    return _conjugate_gradients(curvature, gradient, _preconditioner(features, means, ridge))


def length(
    features: Features, step: np.ndarray, slope: float, bend: float, states: States, reach: float
) -> float:
    """The share of a step that gains the most likelihood, as reweighting the model's states tells.

    `slope` is the gain at first order, and `bend` the prior's curvature. Reweighting holds only
    while the new model is near the old: their Kullback-Leibler divergence stays below `reach`.
    """
    scores = features.scores(states, step).astype(np.float64)
    scores -= _dot(states.weights, scores)
    top, best, most = scores.max(), _LENGTHS[-1], -np.inf
    for share in _LENGTHS:
        divergence = share * top + np.log(_dot(states.weights, np.exp(share * (scores - top))))
        gain = share * slope - share**2 * bend / 2 - divergence
        if divergence <= reach:
            if gain < most:
                break
            best, most = share, gain
    return float(best)


def centred_variances(features: Features, means: np.ndarray) -> np.ndarray:
    """The variance of each feature, with (x_i − m_i)(x_j − m_j) in place of x_i x_j."""
    both, m = features.split(means)
    slope, connected = 1 - 2 * m, both - np.outer(m, m)
    spread = m * (1 - m)
    pairs = np.outer(spread, spread) + np.outer(slope, slope) * connected - connected**2
    levels = means[features.pairs :]
    return np.r_[features.join(pairs, spread)[: features.pairs], levels * (1 - levels)].clip(min=0)


def _preconditioner(
    features: Features, means: np.ndarray, ridge: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """The inverse curvature if the centred features were uncorrelated, as for independent units."""
    m, variances = means[features.singles], centred_variances(features, means) + ridge
    i, j, pairs = features.i, features.j, features.pairs

    def apply(vector: np.ndarray) -> np.ndarray:
        units, centred = vector[features.singles], vector.copy()
        centred[:pairs] -= (i != j) * (m[i] * units[j] + m[j] * units[i])
        centred /= variances
        centred[features.singles] -= np.vecdot(features.split(centred)[0], m)
        return centred

    return apply


def _conjugate_gradients(
    product: Callable[[np.ndarray], np.ndarray],
    target: np.ndarray,
    precondition: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """Unlike SciPy's, it measures the remainder in the preconditioner's norm: rare pairs count."""
    solution, remainder = np.zeros_like(target), target.copy()
    heading = precondition(remainder)
    size = first = _dot(remainder, heading)
    for _ in range(_MOST_ITERATIONS):
        if size <= _ACCURACY**2 * first:
            break
        bent = product(heading)
        distance = size / _dot(heading, bent)
        solution += distance * heading
        remainder -= distance * bent
        downhill = precondition(remainder)
        size, before = _dot(remainder, downhill), size
        heading = downhill + size / before * heading
    return solution


def _dot(left: np.ndarray, right: np.ndarray) -> float:
    """Not by BLAS, whose last digit depends on its threads."""
    return float(np.einsum("i,i", left, right))
