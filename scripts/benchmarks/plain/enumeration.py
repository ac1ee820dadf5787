"""Sums over all states, and the fits that rest on them."""

import numpy as np
from numba import njit
from scipy import optimize, special


def all_states(n):
    """As rows of 0/1."""
    return (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(float)


def energies(J, h):
    """Of every state, as a table over the states of two halves, which come with it."""
    k = len(h) // 2
    a, b = 2 * all_states(k) - 1, 2 * all_states(len(h) - k) - 1
    first, second = np.vecdot(a @ J[:k, :k] / 2 + h[:k], a), np.vecdot(b @ J[k:, k:] / 2 + h[k:], b)
    return -(a @ J[:k, k:] @ b.T + first[:, None] + second), a, b


def boltzmann(E, T=1.0):
    """The probabilities, and ln Z."""
    lowest = E.min()
    weights = np.exp((lowest - E) / T)
    total = weights.sum()
    return weights / total, np.log(total) - lowest / T


def heat_capacity(E, P, T):
    return (np.vdot(P, E * E) - np.vdot(P, E) ** 2) / T**2


def solve(J, h, T=1.0):
    """ln Z, the energy, the heat capacity, ⟨s_i⟩ and ⟨s_i s_j⟩."""
    E, a, b = energies(J, h)
    P, log_z = boltzmann(E, T)
    return log_z, np.vdot(P, E), heat_capacity(E, P, T), *moments(P, a, b)


def moments(P, a, b):
    p, q, across = P.sum(axis=1), P.sum(axis=0), a.T @ P @ b
    return np.r_[p @ a, q @ b], np.block([[a.T * p @ a, across], [across.T, b.T * q @ b]])


def _minimise(loss, n, start):
    """L-BFGS on a function of (J, h) that also gives the excess of ⟨s_i⟩ and ⟨s_i s_j⟩."""
    upper = np.triu_indices(n, 1)

    def split(theta):
        J = np.zeros((n, n))
        J[upper] = theta[n:]
        return J + J.T, theta[:n]

    def objective(theta):
        value, means, pairs = loss(*split(theta))
        return value, np.r_[means, pairs[upper]]

    found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B")
    return *split(found.x), found.fun


def fit(means, pairs):
    """The couplings that give these ⟨s_i⟩ and ⟨s_i s_j⟩."""

    def loss(J, h):
        E, a, b = energies(J, h)
        P, log_z = boltzmann(E)
        m, C = moments(P, a, b)
        return log_z - h @ means - np.vdot(J, pairs) / 2, m - means, C - pairs

    n = len(means)
    return _minimise(loss, n, np.r_[np.arctanh(means), np.zeros(n * (n - 1) // 2)])[0]


def fit_with_hidden(x, hidden, l2):
    """The mean log-likelihood that a Boltzmann machine reaches on 0/1 rows, from one start."""
    v, counts = np.unique(2 * x.astype(float) - 1, axis=0, return_counts=True)
    u, share, k = 2 * all_states(hidden) - 1, counts / len(x), x.shape[1]

    def loss(J, h):
        E, a, b = energies(J, h)
        P, log_z = boltzmann(E)
        logs = v @ J[:k, k:] @ u.T + np.vecdot(u @ J[k:, k:] / 2 + h[k:], u)
        sums = special.logsumexp(logs, axis=1)
        m, C = moments(P, a, b)
        means, pairs = moments(np.exp(logs - sums[:, None]) * share[:, None], v, u)
        value = log_z - share @ (sums + np.vecdot(v @ J[:k, :k] / 2 + h[:k], v))
        return value + prior * np.vdot(J, J) / 4, m - means, C - pairs + prior * J

    n, prior = k + hidden, 16 * l2 / len(x)
    # As wide a start as spinnet's. From a narrow one the hidden units stay idle.
    start = np.random.default_rng(1).normal(0, n**-0.5, n * (n + 1) // 2)
    J, _, value = _minimise(loss, n, start)
    return prior * np.vdot(J, J) / 4 - value


def rbm_log_z(W, a, b):
    hidden = all_states(len(b)).astype(np.float32)
    parts = np.array_split(hidden, len(hidden) // 512 + 1)
    logs = [np.log1p(np.exp(h @ W + a)).sum(axis=1) + h @ b for h in parts]
    return special.logsumexp(np.concatenate(logs))


@njit(cache=True)
def count_minima(J):
    """Walk a Gray code over the states with the last spin up."""
    n = len(J)
    s, h, count = np.ones(n, np.int32), J.sum(axis=1).astype(np.int32), 0
    for step in range(1, 2 ** (n - 1) + 1):
        site, stable = 0, True
        while not step >> site & 1:
            site += 1
        for other in range(n):
            stable &= s[other] * h[other] >= 0
        count += 2 * stable
        s[site] = -s[site]
        for other in range(n):
            h[other] += 2 * s[site] * J[site, other]
    return count
