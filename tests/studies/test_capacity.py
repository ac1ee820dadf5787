import numpy as np
import pytest
import xarray as xr

import spinnet as sn
from spinnet.studies.storage import extrapolate, last_that_holds


def test_capacity_follows_theory():
    alpha_c = sn.studies.capacity(4000, [0, 0.1, 0.3, 0.5, 0.7, 1.2], samples=6, seed=1)["alpha_c"]
    assert alpha_c[0] == pytest.approx(0.1379056, abs=0.02)
    assert alpha_c[1:5].values == pytest.approx([0.135049, 0.103330, 0.058816, 0.022322], abs=0.01)
    assert alpha_c[5] == 0


def test_half_of_the_patterns_are_retrieved_at_capacity():
    n = 500
    result = sn.studies.capacity(n, 0, samples=200, seed=1)
    shares = []
    for seed in range(100):
        net = sn.Hopfield(sn.random_patterns(round(float(result["alpha_c"][0]) * n), n, seed=seed))
        shares.append(
            (net.overlaps(sn.relax(net, net.patterns, seed=seed).states).diagonal() > 0.75).mean()
        )
    assert np.mean(shares) == pytest.approx(0.5, abs=0.05)
    assert result["alpha_c_error"][0] == pytest.approx(
        result["alpha_c_sample"].values.std(ddof=1) / 200**0.5
    )


def test_the_pseudo_inverse_holds_one_pattern_a_spin():
    result = sn.studies.capacity(100, 0, samples=3, rule="pseudo-inverse", seed=1)
    assert result["alpha_c"][0] == pytest.approx(1, abs=0.03)


def test_larger_networks_come_closer_to_theory():
    result = sn.studies.capacity([250, 1000, 4000], 0, samples=24, seed=1).squeeze()
    assert (np.diff(result["alpha_c"]) < 0).all()
    assert abs(result["alpha_c_infinite"] - 0.1379) < 0.002 + 3 * result["alpha_c_infinite_error"]


def test_extrapolation_finds_the_intercept_with_its_error():
    n = xr.DataArray([100, 400], {"n": [100, 400]})
    value, error = extrapolate(0.14 + 0.5 / n**0.5, xr.full_like(n, 0.01, float))
    assert (value, error) == (pytest.approx(0.14), pytest.approx(0.01 * 5**0.5))


@pytest.mark.parametrize("limit", [1, 2, 7, 1000])
@pytest.mark.parametrize("guess", [2, 50])
def test_bisection_finds_a_sharp_edge(limit, guess):
    assert last_that_holds(lambda p: p <= limit, guess) == pytest.approx(limit + 0.5, rel=0.01)
