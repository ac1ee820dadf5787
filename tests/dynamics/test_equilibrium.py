"""Every way of sampling must give the Boltzmann distribution."""

import numpy as np
import pytest

import spinnet as sn
from referees import STORAGES, all_states, boltzmann_p_value, dense_couplings, energies

N, T, REPLICAS = 6, 0.9, 40_000
SIGNIFICANCE = 1e-4  # some fifty tests share it


def p_value(model, states):
    return boltzmann_p_value(energies(dense_couplings(model), model.h, all_states(N)), T, states)


@pytest.mark.parametrize("order", ["random", "fixed"])
@pytest.mark.parametrize("update", ["glauber", "metropolis"])
@pytest.mark.parametrize("storage", STORAGES)
def test_samples_follow_boltzmann(storage, update, order):
    model = STORAGES[storage](N)
    run = sn.sample(model, T, 0, burn_in=150, replicas=REPLICAS, update=update, order=order, seed=1)
    assert p_value(model, run.states) > SIGNIFICANCE


@pytest.mark.parametrize("storage", STORAGES)
def test_a_sampler_a_tenth_too_hot_fails(storage):
    model = STORAGES[storage](N)
    run = sn.sample(model, 1.1 * T, 0, burn_in=150, replicas=REPLICAS, seed=1)
    assert p_value(model, run.states) < SIGNIFICANCE


def test_a_sampler_that_updates_all_spins_at_once_fails():
    model, rng = STORAGES["dense float"](N), np.random.default_rng(1)
    states = np.ones((REPLICAS, N))
    for _ in range(30):
        up = 1 / (1 + np.exp(-2 * (states @ model.J + model.h) / T))
        states = np.where(rng.random(states.shape) < up, 1.0, -1.0)
    assert p_value(model, states) < SIGNIFICANCE


@pytest.mark.parametrize("order", ["random", "fixed"])
def test_clamped_spins_give_the_conditional_distribution(order):
    model, held = STORAGES["dense float"](N), np.array([1, 0, 0, 1, 0, 0], bool)
    start = np.array([1, 1, 1, -1, 1, 1])
    run = sn.sample(
        model, T, 0, burn_in=60, replicas=REPLICAS, start=start, clamp=held, order=order, seed=1
    )
    allowed = np.tile(start, (16, 1))
    allowed[:, ~held] = all_states(4)
    assert (run.states[:, held] == start[held]).all()
    energy = energies(model.J, model.h, allowed)
    assert boltzmann_p_value(energy, T, run.states[:, ~held]) > SIGNIFICANCE


def test_metropolis_in_a_fixed_order_is_ergodic_on_a_ring():
    ring = sn.Ising.from_edges(np.arange(8), (np.arange(8) + 1) % 8, 1.0)
    run = sn.sample(ring, 2.0, 200_000, burn_in=100, update="metropolis", order="fixed", seed=1)
    energy, t = sn.estimate(run.energy / 8), np.tanh(0.5)
    assert abs(energy.mean + (t + t**7) / (1 + t**8)) < 4 * energy.error < 0.01


@pytest.mark.parametrize("T", [0.5, 0.8])
def test_one_pattern_is_the_mean_field_ferromagnet(T):
    net, m = sn.Hopfield(sn.random_patterns(1, 10_000, seed=1)), 1.0
    for _ in range(500):
        m = np.tanh(m / T)
    run = sn.sample(net, T, 1000, start=net.patterns, burn_in=50, record="overlaps", seed=1)
    assert run.overlaps.mean() == pytest.approx(m, abs=0.003)


def test_random_order_has_glaubers_time_scale():
    free = sn.Ising.from_edges([], [], [], n=200_000)
    run = sn.sample(free, 1.0, 3, start=np.ones(free.n), seed=1)
    assert run.magnetization[:, 0] == pytest.approx(np.exp(-np.arange(1, 4)), abs=4 / free.n**0.5)


def test_infinite_temperature_is_uniform():
    run = sn.sample(
        STORAGES["dense float"](N),
        np.inf,
        0,
        burn_in=30,
        start=np.ones(N),
        replicas=REPLICAS,
        seed=1,
    )
    assert boltzmann_p_value(np.zeros(2**N), 1.0, run.states) > SIGNIFICANCE


def test_zero_temperature_never_climbs():
    run = sn.sample(STORAGES["dense float"](40), 0, 20, replicas=8, seed=1)
    assert (np.diff(run.energy, axis=0) <= 1e-12).all()
    assert (run.energy[-1] < run.energy[0]).all()
