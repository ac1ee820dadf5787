"""Lanes decide most flips from rounded weights, and that must never show."""

import numba
import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from spinnet.dynamics.fleets import sliced
from spinnet.kernels import rough_flips
from spinnet.kernels.lane_rules import Heat
from spinnet.kernels.lanes import WIDTH, read, write

GLASS = sn.spin_glass(sn.graphs.lattice((6, 6, 6)), h=0.1, seed=1)


@numba.njit
def rough_verdicts(costs, draws, heat, rounding, ties, dials, signs, doubts):
    rough_flips.tune(dials, heat, rounding, ties)
    for k in range(0, len(costs), WIDTH):
        y = rough_flips.factor(rough_flips.exponent(read(costs, k), dials), dials)
        sign, doubt = rough_flips.decide(read(costs, k), y, read(draws, k), heat, dials)
        write(signs, k, sign)
        write(doubts, k, doubt)


@pytest.mark.parametrize(("bath", "ties"), [(0, True), (0, False), (1, True)])
@pytest.mark.parametrize("rounding", [0.5, 3.0, 16.0])
def test_a_rough_verdict_is_right_or_in_doubt(rounding, bath, ties):
    """For every cost, the draws on either side that the exact rule could still take either way."""
    costs = np.arange(-32736, 32736, dtype=np.int16)
    signs, doubts = np.empty((2, len(costs)), np.int16)
    dials = np.empty(rough_flips.DIALS, np.uint16)
    for gain in np.geomspace(1e-6, 100, 40, dtype=np.float32):
        heat = Heat(np.full(WIDTH, gain), np.zeros(WIDTH, np.float32), np.float32(bath))
        for side in -1, 1:
            odds = np.exp2(np.clip(gain * (costs + side * rounding), -99, 99)) + bath
            draws = np.minimum(2**16 / odds, 2**16 - 1).astype(np.uint16)
            rough_verdicts(costs, draws, heat, rounding, ties, dials, signs, doubts)
            assert ((doubts < 0) | (signs < 0) & (odds <= 1)).all()
            assert bath or not ties or (doubts < 0)[abs(costs) <= rounding].all()


@pytest.mark.parametrize("update", ["glauber", "metropolis"])
@pytest.mark.parametrize("bonds", ["gaussian", "near ties", "ties"])
def test_rough_flips_are_those_of_the_full_sums(bonds, update, monkeypatch):
    J, h = GLASS.J, GLASS.h
    if bonds == "near ties":
        J, h = J.sign() + 1e-4 * J, 0
    elif bonds == "ties":
        J, h = J.sign() * ((abs(J) > 2) * np.pi + abs(J.sign())), 0

    def runs():
        model = sn.Ising(J, h)
        options = {"replicas": 29, "update": update, "order": "fixed", "seed": 1}
        return [sn.sample(model, T, 150, **options) for T in (0, 1e-3, 0.05, 1, 30, np.inf)]

    def as_hubs(*arguments):
        layout = lay_out(*arguments)
        return layout._replace(most_bonds=layout.most_bonds + 100)

    rough, lay_out = runs(), sliced.lay_out
    monkeypatch.setattr(sliced, "lay_out", as_hubs)
    for ours, full in zip(rough, runs(), strict=True):
        assert np.array_equal(ours.states, full.states)
        assert np.allclose(ours.energy, full.energy, rtol=1e-14)


def test_a_replica_does_not_feel_the_others():
    fewer, more = (sn.sample(GLASS, 1, 300, replicas=k, order="fixed", seed=1) for k in (30, 32))
    assert np.array_equal(fewer.energy, more.energy[:, :30])


@pytest.mark.parametrize("weights", [np.random.default_rng(1).normal(size=700), np.full(700, 0.7)])
def test_a_hub_has_its_exact_energy(weights):
    """Equal weights give the largest sums. A lone spin's field keeps them from being whole."""
    h = np.r_[np.zeros(701), np.pi]
    star = sn.Ising.from_edges(np.zeros(700), np.arange(1, 701), weights, h=h)
    run = sn.sample(star, 1, 300, burn_in=20, replicas=32, order="fixed", seed=1)
    assert np.allclose(run.energy[-1], star.energy(run.states), rtol=1e-9)
    energy, sizes = sn.estimate(run.energy), np.r_[weights, np.pi]
    assert abs(energy.mean + sizes @ np.tanh(sizes)) < 4 * energy.error < 1


def test_weights_that_cancel_make_a_tie():
    weights = np.random.default_rng(1).integers(-300, 300, (100, 5))
    weights[:, 0] -= weights.sum(axis=1)
    centres, held = np.arange(100).repeat(5), np.arange(200) >= 100
    leaves = 100 + centres // 5 * 5 + np.arange(500) % 5
    stars = sn.Ising.from_edges(centres, leaves, weights.ravel())
    options = {"start": np.ones(200), "clamp": held, "order": "fixed", "record": "history"}
    history = sn.sample(stars, 0, 10, replicas=32, seed=1, **options).history
    assert abs(history[..., :100].mean(axis=(0, 1))).max() < 0.3  # 5 standard errors


def test_annealing_keeps_the_precision_that_its_cold_end_needs():
    J = sparse.block_diag([GLASS.J, [[0, 1e14], [1e14, 0]]])
    states = sn.anneal(sn.Ising(J), 3000, 32, T=(1e14, 0.1), seed=1).states[:, :-2]
    glass = sn.Ising(GLASS.J)
    quenched = sn.relax(glass, sn.random_patterns(32, glass.n, seed=1), seed=1).states
    assert glass.energy(states).mean() < 1.1 * glass.energy(quenched).mean()
