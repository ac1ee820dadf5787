"""Planted models, and plain NumPy versions of what a maximum-entropy fit is judged by."""

import numpy as np

import spinnet as sn
from referees import all_states, energies, random_couplings

SAMPLING_METHODS = ["exact", "boltzmann", "pseudolikelihood"]


def planted(n, seed, strength=0.8):
    J = random_couplings(n, seed) * strength / np.sqrt(n)
    return sn.Ising(J, np.random.default_rng([seed, 1]).normal(0, 0.3, n))


def all_energies(model):
    states = all_states(model.n)
    if isinstance(model, sn.Ising):
        return energies(model.J, model.h, states)
    return all_energies(model.pairwise) - model.potential[(states > 0).sum(axis=1)]


def probabilities(model):
    energy = all_energies(model)
    weights = np.exp(energy.min() - energy)
    return weights / weights.sum()


def draw_rows(model, count, seed):
    return np.random.default_rng(seed).choice(all_states(model.n), count, p=probabilities(model))


def rms_error(fit, model):
    return np.sqrt(np.mean((fit.model.J - model.J) ** 2))


def co_firing(spins):
    x = (spins > 0).reshape(-1, spins.shape[-1]).astype(np.float32)
    return (x.T @ x).astype(np.float64) / len(x)


def z_between(model_rates, rows):
    f, M = co_firing(rows), len(rows)
    squares = (model_rates - f) ** 2 * M / np.maximum(f * (1 - f), 1 / M)
    return np.sqrt(squares[np.triu_indices(len(f))].mean())


def residual_of(model, rows):
    solution = sn.exact.solve(model, 1.0)
    rates = (1 + solution.means) / 2
    return z_between(solution.correlations / 4 + np.outer(rates, rates), rows)
