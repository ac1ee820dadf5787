import numpy as np
import pytest

import spinnet as sn
from maxent_referees import planted
from spinnet.maxent.data import check_data


@pytest.mark.parametrize("n", [1, 4, 5, 8, 17, 64, 70])
def test_sums_over_states_are_those_of_their_rows(n):
    rng = np.random.default_rng(n)
    x = (rng.random((200, n)) < 0.3)[rng.integers(200, size=300)].astype(float)
    states, lower = check_data(x).states, np.tril(rng.normal(size=(n, n)))
    assert len(states) == len(np.unique(x, axis=0))
    assert np.tril(states.co_firing()) == pytest.approx(np.tril(x.T @ x) / len(x))
    rows = np.concatenate([spins > 0 for _, spins in states.blocks(np.int8)])
    assert states.quadratic_forms(lower) == pytest.approx(np.vecdot(rows @ lower, rows), abs=1e-4)


@pytest.mark.parametrize("n", [2, 5, 13, 30])
def test_triplets_are_those_of_the_rows(n):
    x = np.random.default_rng(n).random((300, n)) < 0.3
    found = sn.maxent.compare(planted(n, seed=1), x, sweeps=1, seed=1)
    expected = (x - x.mean(axis=0))[:, found.triplet_units].prod(axis=2).mean(axis=0)
    assert found.triplets.data == pytest.approx(expected, abs=1e-12)
