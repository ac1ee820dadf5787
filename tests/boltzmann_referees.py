"""Distributions with hidden units, by plain sums over every state."""

from itertools import product

import numpy as np
from scipy.special import logsumexp

from spinnet.boltzmann import RBM

XOR = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])


def every_state(n):
    return np.array(list(product([0, 1], repeat=n)))


def random_rbm(n, hidden, seed=0):
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=(hidden, n))
    return RBM.from_weights(weights, rng.normal(size=n), rng.normal(size=hidden), seed=seed)


def joint_log_weights(rbm):
    """(visible states, hidden states)."""
    h, v = map(every_state, rbm.weights_.shape)
    return v @ rbm.weights_.T @ h.T + (v @ rbm.visible_bias_)[:, None] + h @ rbm.hidden_bias_


def joint(rbm):
    table = joint_log_weights(rbm)
    return np.exp(table - logsumexp(table))


def ising_joint(model, visible):
    table = -model.energy(every_state(model.n))
    return np.exp(table - logsumexp(table)).reshape(2**visible, -1)


def numbers(rows):
    return rows.astype(int) @ (1 << np.arange(rows.shape[1])[::-1])


def assert_drawn_from(rows, probabilities, variance=1):
    expected = len(rows) * probabilities
    counts = np.bincount(numbers(rows), minlength=len(expected))
    chi2, freedom = ((counts - expected) ** 2 / (expected + 1)).sum(), len(expected) - 1
    assert chi2 < variance * (freedom + 5 * np.sqrt(2 * freedom))
