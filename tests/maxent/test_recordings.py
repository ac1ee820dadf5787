"""Votes of the Supreme Court, and spikes of a salamander's retina."""

import numpy as np
import pytest

import spinnet as sn
from maxent_referees import co_firing, z_between
from spinnet.maxent import fit, information_captured


@pytest.fixture(scope="module")
def retina(data_folder):
    return sn.io.read_spins(data_folder / "bint_fishmovie32_100.mat", dtype=np.int8)


def check_information(rows, expected):
    bare = information_captured(fit(rows, l2=0).model, rows)
    assert bare == pytest.approx(expected, abs=1e-4)
    assert information_captured(fit(rows).model, rows) == pytest.approx(bare, abs=0.005)


def test_the_court(data_folder):
    votes = sn.io.read_spins(data_folder / "US_SupremeCourt_n9_N895.dat")
    check_information(votes, 0.9207)
    check_information(np.vstack([votes, -votes]), 0.9483)


def test_ten_cells(retina):
    assert retina.shape == (283_041, 160)
    check_information(retina[:, :10], 0.8793)


def test_the_forty_most_active_cells_pass_an_independent_run(retina):
    rows = retina[:, np.argsort(retina.sum(axis=0))[-40:]]
    found, rates = fit(rows, seed=1), []
    run = sn.sample(found.model, 1, 0, replicas=40, burn_in=1000, seed=2)
    for _ in range(50):
        run = sn.sample(found.model, 1, 2000, start=run, every=2, record="history")
        rates.append(co_firing(run.history))
    assert found.converged and z_between(np.mean(rates, axis=0), rows) <= 1.3


@pytest.mark.parametrize("method", ["boltzmann", "pseudolikelihood", "mean-field"])
def test_cells_that_never_fire_together_repel(retina, method):
    found = fit(retina[:, np.argsort(retina.sum(axis=0))[:30]], method, seed=1)
    i, j = found.oddities.never_together.T
    assert len(i) > 5 and (found.model.J[i, j] < 0).all()
