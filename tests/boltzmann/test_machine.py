import numpy as np
import pytest
from scipy.special import logsumexp

import spinnet as sn
from boltzmann_referees import XOR, assert_drawn_from, every_state, ising_joint, numbers
from spinnet.boltzmann import BoltzmannMachine, likelihood, machine
from spinnet.boltzmann.clamped import ClampedChains
from spinnet.maxent.features import Features

FEATURES = Features(7)
THETA = np.random.default_rng(0).normal(size=FEATURES.size)
ROWS = np.random.default_rng(1).integers(2, size=(50, 4), dtype=np.uint8)


def log_marginals(theta):
    table = (FEATURES.table(every_state(7)) @ theta).reshape(16, 8)
    return logsumexp(table, axis=1) - logsumexp(table)


@pytest.fixture
def planted():
    fitted = BoltzmannMachine(3, starts=1, l2=1, seed=0).fit(every_state(4))
    fitted.weights_, fitted.bias_ = FEATURES.split(THETA)
    return fitted


@pytest.mark.parametrize("seed", range(3))
def test_it_holds_xor(seed):
    fitted = BoltzmannMachine(seed=seed).fit(XOR)
    assert fitted.converged_
    assert ising_joint(fitted.to_ising(), 3)[numbers(XOR)].sum() > 0.9


def test_no_pairwise_model_holds_xor():
    assert ising_joint(sn.maxent.fit(XOR).model, 3)[numbers(XOR)].sum() == pytest.approx(0.5)


def test_the_gradient_is_that_of_the_enumerated_likelihood():
    def plain(theta):
        return log_marginals(theta)[numbers(ROWS)].mean()

    value, clamped, free = likelihood.Likelihood(FEATURES, ROWS)(THETA)
    slopes = [(plain(THETA + d) - plain(THETA - d)) / 2e-5 for d in 1e-5 * np.eye(len(THETA))]
    assert value == pytest.approx(plain(THETA))
    assert clamped - free == pytest.approx(slopes, abs=1e-8)
    chains = ClampedChains(np.pad(ROWS, ((0, 0), (0, 3))), 4, np.random.default_rng(2))
    assert chains.phase(FEATURES, THETA).means == pytest.approx(clamped, abs=0.01)


@pytest.mark.parametrize("sampled", [False, True])
def test_what_it_tells_agrees_with_enumeration(planted, sampled, monkeypatch):
    if sampled:
        for limit in ("QUICK_TO_ENUMERATE", "MOST_UNITS", "_MOST_SUMMED"):
            monkeypatch.setattr(machine, limit, 0)
    P, v = ising_joint(planted.to_ising(), 4), every_state(4)
    assert np.log(P.sum(axis=1)) == pytest.approx(log_marginals(THETA))
    means = P @ every_state(3) / P.sum(axis=1)[:, None]
    assert planted.transform(v) == pytest.approx(means, abs=0.01 if sampled else 1e-9)
    scores = log_marginals(THETA)[[13, 6]]
    assert planted.score_samples(v[[13, 6]]) == pytest.approx(scores, abs=0.1 if sampled else 1e-9)
    assert_drawn_from(planted.sample(5000, sweeps=30), P.sum(axis=1))


@pytest.mark.parametrize("hidden", [4, likelihood.MOST_CLAMPED + 1])
def test_sampled_learning_holds_xor(hidden, monkeypatch):
    monkeypatch.setattr(likelihood, "_RBM_ROWS", 50_000)
    rows = XOR.repeat(100, axis=0)
    fitted = BoltzmannMachine(hidden, method="boltzmann", seed=0).fit(rows)
    assert fitted.converged_
    assert ising_joint(fitted.to_ising(), 3)[numbers(XOR)].sum() > 0.9


def test_a_fit_that_falls_short_says_so():
    with pytest.warns(sn.maxent.NotConvergedWarning, match="lower l2"):
        fitted = BoltzmannMachine(l2=1e4, starts=1, seed=0).fit(np.eye(2).repeat(500, axis=0))
    assert not fitted.converged_
