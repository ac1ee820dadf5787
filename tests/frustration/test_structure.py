"""Short cycles, balance, gauges and local minima, against plain loops and enumeration."""

import itertools
import math

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from referees import all_states, dense_couplings, energies, random_couplings
from spinnet import frustration
from spinnet.frustration import cycles


def sign_round(J, cycle):
    return np.sign(J[cycle, np.roll(cycle, 1)]).prod()


@pytest.mark.parametrize(("n", "density"), [(1, 1), (4, 0), (9, 1), (14, 0.5), (70, 0.07)])
@pytest.mark.parametrize(("count", "length"), [("triangles", 3), ("plaquettes", 4)])
def test_short_cycles(n, density, count, length, monkeypatch):
    monkeypatch.setattr(cycles, "_PATHS_AT_ONCE", 100)
    J = random_couplings(n, 1, density=density)
    listed = [cycle for cycle in nx.simple_cycles(nx.Graph(J), length) if len(cycle) == length]
    frustrated = [cycle for cycle in listed if sign_round(J, cycle) < 0]
    found = getattr(frustration, count)(sn.Ising(J))
    assert (found.total, found.frustrated) == (len(listed), len(frustrated))
    assert found.through.tolist() == [sum(i in cycle for cycle in frustrated) for i in range(n)]
    assert found.fraction == (len(frustrated) / len(listed) if listed else 0)


def test_the_plaquettes_of_a_lattice_are_its_squares():
    def total(*shape):
        return frustration.plaquettes(sn.Ising(sn.graphs.lattice(shape).adjacency)).total

    assert (total(5, 6), total(5, 5, 5), total(4, 6)) == (30, 375, 24 + 6)


def test_balance_comes_with_its_proof():
    verdicts = []
    for seed in range(60):
        J = random_couplings(10, seed, density=0.25)
        result = frustration.balance(sn.Ising(J, h=1))
        verdicts.append(bool(result))
        if result.balanced:
            assert (J * np.outer(result.state, result.state) >= 0).all()
            first, second = result.camps
            assert first[0] == 0 and (J[np.ix_(first, second)] <= 0).all()
        else:
            assert sign_round(J, result.cycle) < 0 and len(set(result.cycle)) == len(result.cycle)
            assert result.camps is None
    assert 10 < sum(verdicts) < 50


@pytest.mark.parametrize("n", [3, 4, 501])
def test_the_frustrated_cycle_of_a_ring_is_all_of_it(n):
    i = np.arange(n)
    ring = sn.Ising.from_edges(i + 2, (i + 1) % n + 2, np.where(i == 1, -1, 1))
    cycle = frustration.balance(ring).cycle
    assert sorted(cycle) == list(i + 2) and sign_round(ring.J.toarray(), cycle) == -1


def test_a_synapse_that_learned_nothing_is_no_bond():
    net = sn.Hopfield(sn.random_patterns(4, 100, seed=1), graph=sn.graphs.triangular(10))
    assert not net.J.data.all()
    plain = sn.Ising(net.J.toarray())
    for count in frustration.triangles, frustration.plaquettes:
        assert repr(count(net)) == repr(count(plain))
    assert frustration.gauge(net, net.patterns[0]).J.nnz == np.count_nonzero(plain.J)


def test_one_stored_pattern_is_a_ferromagnet_in_disguise():
    pattern = sn.random_patterns(1, 20, seed=0)[0]
    net = sn.Hopfield(pattern, warn=False)
    assert (frustration.balance(net).state == pattern * pattern[0]).all()
    assert pytest.approx((1 - np.eye(20)) / 20) == frustration.gauge(net, pattern).J


@pytest.mark.parametrize("store", [np.array, np.float32, sparse.csr_array])
def test_a_gauge_relabels_the_states(store):
    model = sn.Ising(store(random_couplings(6, 0)), np.arange(6))
    tau, states = np.array([1, -1, -1, 1, -1, 1]), all_states(6)
    other = frustration.gauge(model, tau > 0)
    assert (type(other.J), other.J.dtype) == (type(model.J), model.J.dtype)
    found = energies(dense_couplings(other), other.h, tau * states)
    assert found == pytest.approx(energies(dense_couplings(model), model.h, states))


@pytest.mark.parametrize("values", [None, [-1, 1], [-3, 1, 2]])
@pytest.mark.parametrize(("n", "density"), [(1, 1), (2, 1), (3, 0), (12, 0.15), (15, 0.3), (15, 1)])
def test_minima_agree_with_enumeration(n, density, values):
    J, states = random_couplings(n, 2, values, density), all_states(n)
    for h in np.zeros(n), np.arange(n) % 3 - 1:
        margins = (states * (states @ J + h)).min(axis=1)
        # Tenths are inexact, and must still tie.
        for model in sn.Ising(J, h), sn.Ising(np.float32(J / 10), np.float32(h / 10)):
            assert frustration.count_minima(model) == (margins >= 0).sum()
            assert frustration.count_minima(model, strict=True) == (margins > 0).sum()


def test_minima_are_the_fixed_points_of_relax():
    model = sn.Ising(random_couplings(11, 0, [-1, 1]) / 11)
    assert frustration.count_minima(model) == (sn.relax(model, all_states(11)).sweeps == 0).sum()


@pytest.mark.parametrize("threads", [1, 3])
def test_minima_of_larger_models(threads):
    antiferromagnet = sn.Ising(np.eye(22) - 1)
    assert frustration.count_minima(antiferromagnet, threads=threads) == math.comb(22, 11)
    # On a ring, no two domain walls are neighbours, and their number is even.
    ring = sn.Ising(sn.graphs.lattice(30).adjacency)
    walls = sum(30 * math.comb(30 - k, k) // (30 - k) for k in range(0, 16, 2))
    assert frustration.count_minima(ring, threads=threads) == 2 * walls


def test_bad_input():
    dense_memory = sn.DenseMemory(sn.random_patterns(2, 5, seed=0))
    tools = "triangles", "plaquettes", "balance", "index", "count_minima"
    for tool, thing in itertools.product(tools, [dense_memory, np.eye(3)]):
        with pytest.raises(TypeError, match=r"pairwise couplings|expected a model"):
            getattr(frustration, tool)(thing)
    ring = sn.Ising(sn.graphs.lattice(65).adjacency)
    with pytest.raises(ValueError, match="65 connected spins"):
        frustration.count_minima(ring)
    with pytest.raises(ValueError, match=r"shape \(65,\)"):
        frustration.gauge(ring, np.ones((2, 65)))
    with pytest.raises(ValueError, match="time_limit must be at least 0"):
        frustration.index(ring, time_limit=-1)
