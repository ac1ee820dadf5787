"""Plain NumPy versions of the physics, and small models held in each way that the kernels know."""

import itertools

import numpy as np
from scipy import sparse, stats

import spinnet as sn
from spinnet.models.matrix_engine import matrix_engine


def all_states(n):
    """Row k has spin i up where bit n − 1 − i of k is set."""
    return np.array(list(itertools.product([-1.0, 1.0], repeat=n)))


def state_numbers(states):
    return (states > 0) @ 2 ** np.arange(states.shape[-1])[::-1]


def energies(J, h, states):
    return -0.5 * ((states @ J) * states).sum(axis=-1) - states @ h


def dense_couplings(model):
    return model.J.toarray() if sparse.issparse(model.J) else model.J


def boltzmann_p_value(energy_of_each_state, T, states):
    """Pearson's χ² of independent states against exp(−E/T), with the rare states pooled."""
    weights = np.exp(-(energy_of_each_state - energy_of_each_state.min()) / T)
    expected = len(states) * weights / weights.sum()
    seen = np.bincount(state_numbers(states), minlength=len(weights))
    order = np.argsort(expected)
    rare = max(np.count_nonzero(expected < 10), np.searchsorted(expected[order].cumsum(), 10) + 1)
    pooled = [
        np.r_[counts[order[:rare]].sum(), counts[order[rare:]]] for counts in (seen, expected)
    ]
    return stats.chisquare(*pooled).pvalue


def random_couplings(n, seed, values=None, density=1.0):
    rng = np.random.default_rng(seed)
    J = rng.normal(size=(n, n)) if values is None else rng.choice(values, (n, n))
    J = np.triu(J * (rng.random((n, n)) < density), 1)
    return J + J.T


def laid_out(J, h, dense):
    """An Ising model whose kernels use this layout, whichever they would have chosen."""
    model = sn.Ising(J, h)
    model.engine = matrix_engine(model.J, model.h, dense=dense)
    return model


def with_row_cache(net, caching):
    """A fully connected network that always, or never, caches its fields."""
    new_store = net.engine.new_store

    def biased_store():
        store = new_store()
        price = 0.0 if caching else 1e30
        costs = store.costs._replace(direct_field=1e30 - price, add_row=0.0, new_row=0.0)
        return store._replace(costs=costs)

    net.engine.new_store = biased_store
    return net


def _matrix(values, scale, dense):
    def build(n):
        J = scale * random_couplings(n, 1, values, density=0.8)
        return laid_out(J, np.random.default_rng(2).normal(0, 0.4, n), dense)

    return build


def _network(rule, caching):
    def build(n):
        net = sn.Hopfield(sn.random_patterns(3, n, seed=5), rule=rule, warn=False)
        return with_row_cache(net, caching)

    return build


def _on_graph(rule):
    def build(n):
        graph = sn.graphs.erdos_renyi(n, 0.7 * (n - 1) if n > 3 else n - 1, seed=1)
        return sn.Hopfield(sn.random_patterns(2, n, activity=0.4, seed=5), rule=rule, graph=graph)

    return build


STORAGES = {
    "dense int8": _matrix([-2, -1, 1], 0.25, dense=True),
    "dense int16": _matrix([-301, -2, 1, 200], 0.002, dense=True),
    "dense float": _matrix(None, 0.4, dense=True),
    "sparse int8": _matrix([-2, -1, 1], 0.25, dense=False),
    "sparse int16": _matrix([-301, -2, 1, 200], 0.002, dense=False),
    "sparse float": _matrix(None, 0.4, dense=False),
    "hebb patterns": _network("hebb", caching=False),
    "hebb cached": _network("hebb", caching=True),
    "projector patterns": _network("pseudo-inverse", caching=False),
    "projector cached": _network("pseudo-inverse", caching=True),
    "covariance patterns": _network(sn.rules.covariance(activity=0.4), caching=False),
    "covariance cached": _network(sn.rules.covariance(activity=0.4), caching=True),
    "hebb on a graph": _on_graph("hebb"),
}
