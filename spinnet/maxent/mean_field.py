"""Naive mean-field inversion: J = −C⁻¹ off the diagonal. Instant, and right for weak couplings."""

import numpy as np

from spinnet.maxent.data import Data
from spinnet.maxent.features import Features, log_odds

_SINGULAR = 1e-10


def fit_mean_field(features: Features, data: Data, l2: float) -> np.ndarray:
    """The prior is that of a Gaussian model, on the inverse of the correlation coefficients.

    Each eigenvalue c then inverts to the root of 1/j = c + γ j, which is finite even at c = 0.
    """
    rates = data.rates
    spread = np.sqrt(rates * (1 - rates))
    scales = np.outer(spread, spread)
    c, vectors = np.linalg.eigh((data.together - np.outer(rates, rates)) / scales)
    if l2 == 0 and c[0] < _SINGULAR:
        raise ValueError(
            "some columns of the data are combinations of others, so the correlations have no "
            "inverse; leave l2 at its default"
        )
    gamma = 16 * l2 / data.samples  # W = 4 j at a rate of ½
    W = -(vectors * (2 / (c + np.sqrt(c**2 + 4 * gamma)))) @ vectors.T / scales
    if l2:
        W = np.minimum(
            W, features.split(features.ceiling(data.means(features), data.samples, l2))[0]
        )
    np.fill_diagonal(W, 0)
    return features.join(W, log_odds(rates) - W @ rates)
