"""Data as it comes: in any spelling, with odd units, and with mistakes."""

import numpy as np
import pytest

import spinnet as sn
from maxent_referees import SAMPLING_METHODS, draw_rows, planted, residual_of
from spinnet.maxent import fit, fit_moments

METHODS = [*SAMPLING_METHODS, "mean-field"]
ROWS = draw_rows(planted(6, seed=1), 2000, seed=1)
UP = ROWS > 0
NEVER, ALWAYS = np.zeros(2000, bool), np.ones(2000, bool)
RARE = np.arange(2000) % 3 == 0
# Unit 6 is silent and 7 always on; 8 copies 0 and 9 mirrors 1; 10 never fires with 2.
ODD = np.column_stack([UP, NEVER, ALWAYS, UP[:, 0], ~UP[:, 1], RARE & ~UP[:, 2]])


@pytest.mark.parametrize("method", METHODS)
def test_every_spelling_gives_the_same_fit(method):
    first = fit(UP, method, seed=1).model
    distinct, counts = np.unique(ROWS, axis=0, return_counts=True)
    spellings = [ROWS, ROWS.astype("i1"), UP.astype("u1"), UP.astype("f2", order="F"), UP.tolist()]
    fits = [fit(rows, method, seed=1) for rows in spellings]
    for other in [*fits, fit(distinct, method, weights=counts, seed=1)]:
        assert (other.model.J == first.J).all() and (other.model.h == first.h).all()


@pytest.mark.parametrize("ddof", [0, 1])
def test_moments_give_the_fit_that_their_rows_do(ddof):
    found = fit_moments(ROWS.mean(axis=0), np.cov(ROWS.T, ddof=ddof), len(ROWS))
    assert pytest.approx(fit(ROWS).model.J, abs=1e-9) == found.model.J


@pytest.mark.parametrize("method", METHODS)
def test_odd_units_get_finite_parameters_of_the_right_sign(method):
    found = fit(ODD, method, seed=1)
    J, h = found.model.J, found.model.h
    assert h[6] < -3 and h[7] > 3 and not J[6:8].any()
    assert J[0, 8] > 1 and J[1, 9] < -1 and J[2, 10] < -0.3
    if method in ("exact", "boltzmann"):
        assert found.converged and residual_of(found.model, ODD) < 1
        assert np.isinf(found.errors.h[6:8]).all() and np.isfinite(found.errors.h[:6]).all()


def test_odd_units_are_named():
    found = fit(ODD)
    named = [[6], [7], [[0, 8]], [[1, 9]], [[1, 9], [2, 10]]]
    assert [part.tolist() for part in found.oddities] == named
    assert "silent units, counted from 0: 6" in str(found) and "0-8" in str(found)


def test_odd_units_with_no_prior_and_with_a_potential():
    assert residual_of(fit(ODD, l2=0).model, ODD) < 0.2
    assert residual_of(fit(ODD, k_pairwise=True).model, ODD) < 0.5


def with_entry(value):
    rows = UP.astype(float)
    rows[17, 3] = value
    return rows


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (with_entry(np.nan), {}, r"data\[17, 3\] is nan"),
        (with_entry(2), {}, r"data\[17, 3\] is 2"),
        (ROWS[:1], {}, "single row"),
        (ROWS[0], {}, "single row"),
        (ROWS.reshape(20, 100, 6), {}, "reshape"),
        (np.zeros((9, 3)), {}, "every row"),
        (ROWS, {"method": "newton"}, "unknown method"),
        (ROWS, {"l2": -1}, "l2 must"),
        (ROWS, {"l1": 1}, "l1 needs"),
        (ROWS, {"method": "mean-field", "k_pairwise": True}, "k_pairwise needs"),
        (ROWS, {"learning_rate": 0}, "learning_rate must"),
        (ROWS, {"weights": np.full(2000, 1 / 2000)}, "pass samples="),
        (ROWS, {"weights": [1, 2]}, "each of the 2,000 rows"),
        (ROWS, {"method": "boltzmann", "samples": np.inf}, "must be finite"),
        (ODD, {"method": "mean-field", "l2": 0}, "no inverse"),
        (sn.random_patterns(99, 27, seed=1), {"method": "exact"}, "limit is 26"),
    ],
)
def test_mistakes_are_named(data, options, message):
    with pytest.raises(ValueError, match=message):
        fit(data, **options)


@pytest.mark.parametrize(
    ("means", "correlations", "method", "message"),
    [
        (UP.mean(axis=0), np.cov(UP.T), "auto", "from 0/1 units"),
        ([0.0, 0.0], np.eye(3), "auto", "shapes"),
        ([0.8, -0.8], [[0.36, 0.3], [0.3, 0.36]], "auto", r"correlations\[0, 1\] is 0.3"),
        (np.zeros(3), 1.9 * np.eye(3) - 0.9, "auto", "negative eigenvalue"),
        (np.zeros(3), np.eye(3), "pseudolikelihood", "needs the rows"),
    ],
)
def test_impossible_moments_are_refused(means, correlations, method, message):
    with pytest.raises(ValueError, match=message):
        fit_moments(means, correlations, 1000, method)


def test_moments_that_only_a_triple_rules_out_do_not_converge():
    with pytest.warns(sn.maxent.NotConvergedWarning, match="no distribution"):
        assert not fit_moments(np.zeros(3), 1.45 * np.eye(3) - 0.45, 1e5, l2=0).converged


def test_wide_data_may_be_transposed():
    with pytest.warns(UserWarning, match="transposed"):
        fit(ROWS[:12].T)


def test_a_biased_method_has_no_standard_errors():
    with pytest.raises(ValueError, match="bias"):
        _ = fit(ROWS, "mean-field").errors
