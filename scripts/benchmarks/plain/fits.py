"""Fits to 0/1 rows, and what a fitted model tells, in NumPy and scikit-learn."""

import numpy as np

from peers import sklearn
from plain import chains, enumeration

EXACT, CHAINS = 26, 32


def regressions(x):
    """J from one logistic regression for each unit, with spinnet's prior."""
    n, regression = x.shape[1], sklearn.linear_model.LogisticRegression(alpha=0.1, max_iter=1000)
    W = np.zeros((n, n))
    for i in range(n):
        others = np.arange(n) != i
        W[i, others] = regression.fit(x[:, others], x[:, i]).coef_[0]
    return (W + W.T) / 8


def moments(x):
    """⟨s_i⟩ and ⟨s_i s_j⟩."""
    s = 2 * x - 1
    return s.mean(axis=0, dtype=float), (s.T @ s).astype(float) / len(s)


def mean_field(means, pairs):
    J = -np.linalg.inv(pairs - np.outer(means, means))
    return J - np.diag(J.diagonal())


def draw(model, T, sweeps):
    """States and energies, from one chain that is as long as all of spinnet's together."""
    return chains.history(chains.couplings(model.J), model.h.astype(np.float32), T, sweeps)


def log_z(model):
    if model.n <= EXACT:
        return enumeration.boltzmann(enumeration.energies(model.J, model.h)[0])[1]
    return chains.annealed_log_z(chains.couplings(model.J), model.h.astype(np.float32))


def entropy(model, sweeps):
    if model.n > EXACT:
        return log_z(model) + draw(model, 1.0, CHAINS * sweeps)[1].mean()
    E = enumeration.energies(model.J, model.h)[0]
    P, log_sum = enumeration.boltzmann(E)
    return log_sum + np.vdot(P, E)


def heat_capacity(model, temperatures, sweeps):
    if model.n > EXACT:
        return [draw(model, T, CHAINS * sweeps)[1].var() / T**2 for T in temperatures]
    E = enumeration.energies(model.J, model.h)[0]
    return [enumeration.heat_capacity(E, enumeration.boltzmann(E, T)[0], T) for T in temperatures]


def log_likelihood(model, x):
    s = 2 * x - 1
    return np.vecdot(s @ model.J / 2 + model.h, s).mean() - log_z(model)


def information_captured(model, x):
    rates, numbers = x.mean(axis=0, dtype=float), x @ 2.0 ** np.arange(model.n)
    shares = np.unique(numbers, return_counts=True)[1] / len(x)
    independent = -rates @ np.log(rates) - (1 - rates) @ np.log(1 - rates)
    return (independent - entropy(model, None)) / (independent + shares @ np.log(shares))


def statistics(x, weights):
    """Rates, P(K), and the connected pairs and triplets, the last of up to 24 units."""
    rates = weights @ x
    delta = x - rates
    weighted, units = (
        delta.T * weights,
        np.linspace(0, len(rates) - 1, min(24, len(rates)), dtype=int),
    )
    left, right = weighted[units], delta[:, units]
    triplets = [left[:k] * right[:, k] @ right[:, :k] for k in range(len(units))]
    activity = np.bincount(x.sum(axis=1).astype(int), weights, len(rates) + 1)
    return rates, activity, weighted @ delta, triplets


def compare(model, x, sweeps):
    if model.n > 20:
        rows, weights = (draw(model, 1.0, sweeps)[0] + 1) / 2, np.full(sweeps, 1 / sweeps, "f4")
    else:
        rows = enumeration.all_states(model.n)
        weights = enumeration.boltzmann(enumeration.energies(model.J, model.h)[0])[0].T.ravel()
    return statistics(x, np.full(len(x), 1 / len(x), "f4")), statistics(rows, weights)
