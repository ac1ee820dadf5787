import numpy as np
import pytest

import spinnet as sn
from referees import all_states, boltzmann_p_value


def plain_energy(xi, degree, states):
    n = xi.shape[1]
    return -n * ((states @ xi.T.astype(float) / n) ** degree).sum(axis=-1) / degree


@pytest.mark.parametrize(("p", "n", "degree"), [(3, 9, 2), (70, 30, 3), (5, 65, 8), (2, 900, 400)])
def test_energy_and_fields_follow_the_formula(p, n, degree):
    xi = sn.random_patterns(p, n, seed=1)
    net, state = sn.DenseMemory(xi, degree=degree), sn.corrupt(xi[0], 0.1, seed=1).astype(float)
    energy = plain_energy(xi, degree, state)
    costs = plain_energy(xi, degree, state * (1 - 2 * np.eye(n))) - energy
    assert net.energy(state) == pytest.approx(energy, rel=1e-9, abs=0)
    assert np.allclose(2 * state * net.local_fields(state) / energy, costs / energy, atol=1e-9)


@pytest.mark.parametrize("update", ["glauber", "metropolis"])
@pytest.mark.parametrize("degree", [3, 4])
def test_samples_follow_boltzmann(degree, update):
    xi = sn.random_patterns(3, 6, seed=1)
    net, energy = sn.DenseMemory(xi, degree=degree), plain_energy(xi, degree, all_states(6))
    run = sn.sample(net, 0.6, 0, burn_in=150, replicas=20_000, update=update, seed=1)
    assert (
        boltzmann_p_value(energy, 0.6, run.states)
        > 1e-4
        > boltzmann_p_value(energy, 0.66, run.states)
    )


def test_degree_two_moves_as_the_hebb_network():
    xi, cues = sn.random_patterns(10, 41, seed=1), sn.random_patterns(30, 41, seed=2)
    dense, hebb = (
        sn.relax(net, cues, seed=1) for net in (sn.DenseMemory(xi, degree=2), sn.Hopfield(xi))
    )
    assert np.array_equal(dense.states, hebb.states)


def test_degree_three_holds_two_patterns_a_spin():
    net = sn.DenseMemory(sn.random_patterns(400, 200, seed=1))
    ends = sn.relax(net, sn.corrupt(net.patterns, 0.05, seed=1), seed=1).states
    assert (ends == net.patterns).mean(axis=1).min() > 0.99


@pytest.mark.parametrize("degree", [1, 2.5, 501])
def test_an_impossible_degree_is_refused(degree):
    with pytest.raises(ValueError, match="degree must be"):
        sn.DenseMemory([1, -1], degree=degree)


def test_tables_that_would_not_fit_are_refused(monkeypatch):
    net = sn.DenseMemory(np.ones(10**6, np.int8))
    monkeypatch.setattr("spinnet._memory._limits", lambda: [5e7] * 3)
    with pytest.raises(MemoryError, match="dense memory of 1,000,000 spins"):
        net.energy(np.ones(net.n, np.int8))
