"""Maximise Σ_i ln P(x_i | the others), for all units at once and with symmetric couplings.

The sum is halved, since each coupling enters it twice; a prior then weighs what it does in the
likelihood. It needs no sampling: an evaluation is two float32 matrix products.
"""

import warnings
from functools import partial

import numpy as np

from spinnet._aside import aside
from spinnet.kernels.logistic import logistic_loss
from spinnet.maxent.data import Data
from spinnet.maxent.features import Features
from spinnet.maxent.newton import centred_variances
from spinnet.maxent.states import States

_BLOCK_ROWS = 1024
_ACCURACY = 0.02  # of the gradient's largest entry, in standard errors
_MOST_ITERATIONS = 2000


def fit_pseudolikelihood(features: Features, data: Data, l2: float, l1: float) -> np.ndarray:
    from scipy.optimize import Bounds, minimize

    states, target = data.rows('method="pseudolikelihood"'), data.means(features)
    rates, singles, prior = data.rates, features.singles, l2 * features.prior / data.samples
    # The search is over W and the mean inputs b + W·rates, each in units of its own curvature.
    widths = 1 / np.sqrt(centred_variances(features, target) + prior + 1 / data.samples)
    connected = features.join(data.together - np.outer(rates, rates), np.zeros(data.n))
    # L-BFGS-B begins with a step of length 1, which this makes a diagonal Newton step.
    reach = max(float(np.linalg.norm(widths * connected)), data.samples**-0.5)
    start, scale = features.independent(target), reach * widths

    def parameters(point: np.ndarray) -> np.ndarray:
        theta = start + scale * point
        theta[singles] -= features.split(theta)[0] @ rates
        return theta

    def smooth(point: np.ndarray) -> tuple[float, np.ndarray]:
        theta = parameters(point)
        loss, by_pair, by_unit = _loss(states, rates, *features.split(start + scale * point))
        pull = prior * theta
        by_pair -= np.outer(pull[singles], rates)
        gradient = features.join(by_pair + by_pair.T, by_unit) + pull
        return (loss + pull @ theta / 2) / reach**2, scale * gradient / reach**2

    cost = np.where(features.i == features.j, 0, l1 / data.samples * scale / reach**2)

    def sparse(halves: np.ndarray) -> tuple[float, np.ndarray]:
        """With W = W₊ − W₋ and both at least 0, |W| is linear, and a zero is exact."""
        plus, minus = halves.reshape(2, -1)
        loss, gradient = smooth(plus - minus)
        return loss + cost @ (plus + minus), np.r_[cost + gradient, cost - gradient]

    size = features.size * (2 if l1 else 1)
    accuracy = max(_ACCURACY / np.sqrt(data.samples), 1e-6) / reach
    search = partial(
        minimize,
        sparse if l1 else smooth, np.zeros(size), jac=True, method="L-BFGS-B",
        bounds=Bounds(0, np.inf) if l1 else None,
        options={"gtol": accuracy, "ftol": 0, "maxiter": _MOST_ITERATIONS},
    )  # fmt: skip
    found = aside(search, 2e-6 * size, "fitting")
    if found.nit >= _MOST_ITERATIONS:
        warnings.warn(
            f"the pseudolikelihood was still rising after {found.nit} steps; raise l2", stacklevel=2
        )
    return parameters(np.subtract(*found.x.reshape(2, -1)) if l1 else found.x)


def _loss(
    states: States, rates: np.ndarray, W: np.ndarray, inputs: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """−½ Σ_i ⟨ln P(x_i | the others)⟩, and its derivatives by each W_ij alone and by the inputs."""
    n = len(rates)
    means, matrix, bias = (x.astype(np.float32) for x in (2 * rates - 1, W / 2, inputs))
    weights, ones = (states.weights * len(states)).astype(np.float32), np.ones(_BLOCK_ROWS, "f4")
    loss, by_pair, by_unit = 0.0, np.zeros((n, n)), np.zeros(n)
    for block, spins in states.blocks(np.int8, _BLOCK_ROWS * n):
        centred = spins.astype(np.float32)
        centred -= means  # 2(x − rates)
        slopes = centred @ matrix
        loss += logistic_loss(slopes, bias, spins, weights[block])
        by_pair += slopes.T @ centred
        by_unit += ones[: len(slopes)] @ slopes
    return loss / (2 * len(states)), by_pair / (4 * len(states)), by_unit / (2 * len(states))


def sandwich(features: Features, states: States, theta: np.ndarray) -> tuple[np.ndarray, ...]:
    """The curvature of that loss in θ, and the covariance of one row's gradient."""
    from scipy.special import expit

    W, b = features.split(theta)
    places = features.split(np.arange(features.size))[0] + np.diag(features.singles)
    curvature, scatter = np.zeros((2, features.size, features.size))
    blocks = np.zeros((features.n,) * 3)
    for block, spins in states.blocks(np.float32, _BLOCK_ROWS * features.n):
        x, weights = (spins + 1) / 2, states.weights[block, None]
        chance = expit(x @ W + b)
        misses = ((x - chance) * np.sqrt(weights) / 2).astype(np.float32)
        scores = misses[:, features.i] * x[:, features.j] + misses[:, features.j] * x[:, features.i]
        scores[:, features.singles] = misses
        scatter += scores.T @ scores
        for i, spread in enumerate((weights * chance * (1 - chance) / 2).T):
            inputs = np.where(np.arange(features.n) == i, 1.0, x)
            blocks[i] += inputs.T @ (inputs * spread[:, None])
    for own, part in zip(places.astype(np.intp), blocks, strict=True):
        curvature[np.ix_(own, own)] += part
    return curvature, scatter
