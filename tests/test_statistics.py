import numpy as np
import pytest
from scipy.signal import lfilter

import spinnet as sn
from spinnet.statistics import ShortSeriesWarning


def autoregressive(rho, records, replicas):
    """Its mean is 0 and its τ is (1 + ρ) / 2(1 − ρ)."""
    noise = np.random.default_rng(1).normal(size=(records + 2000, replicas))
    return lfilter([1], [1, -rho], noise, axis=0)[2000:]


@pytest.mark.parametrize("rho", [-0.5, 0, 0.9])
def test_tau_is_that_of_an_autoregressive_series(rho):
    result = sn.estimate(autoregressive(rho, 50_000, 8))
    assert result.tau == pytest.approx((1 + rho) / (2 - 2 * rho), rel=0.06)


def test_errors_cover_the_truth_at_their_stated_rate():
    results = [sn.estimate(series) for series in autoregressive(0.8, 4000, 600).T]
    covered = np.mean([abs(result.mean) < result.error for result in results])
    assert covered == pytest.approx(0.683, abs=0.06)


def test_a_short_series_says_so():
    with pytest.warns(ShortSeriesWarning, match="too short"):
        result = sn.estimate(autoregressive(0.99, 300, 1))
    assert result.too_short
    assert np.isnan(result.tau)
    assert "too short" in str(result)


def test_replicas_stuck_apart_get_the_error_of_their_scatter():
    with pytest.warns(ShortSeriesWarning):
        result = sn.estimate(0.01 * autoregressive(0, 1000, 4) + np.array([1, 1, -1, -1]))
    assert result.error == pytest.approx(1 / np.sqrt(3), rel=0.01)


def test_a_constant_has_no_error():
    result = sn.estimate(np.full(100, 0.1))
    assert (result.mean, result.error) == (pytest.approx(0.1), 0)


@pytest.mark.parametrize("series", [[], np.ones((9, 2, 2)), [1, np.nan]])
def test_bad_series_are_refused(series):
    with pytest.raises(ValueError, match="series"):
        sn.estimate(series)


@pytest.mark.parametrize(
    ("rho", "records", "replicas"),
    [(-0.6, 23, 50), (0.3, 101, 7), (0.9, 2003, 3), (0.99, 9001, 2)],  # the last needs the FFT
)
def test_tau_is_geyers_sum_over_the_plain_autocovariance(rho, records, replicas):
    x = 5 + autoregressive(rho, records, replicas)
    covariance = sum(np.correlate(d, d, "full")[records - 1 :] for d in (x - x.mean()).T)
    tau, least = -0.5, np.inf
    for pair in (covariance[:-1:2] + covariance[1::2]) / covariance[0]:
        least = max(min(least, pair), 0)
        tau += least
    assert sn.estimate(x).tau == pytest.approx(max(tau, 0.5 / np.log10(x.size)), rel=1e-9)
