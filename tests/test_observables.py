import numpy as np
import pytest

import spinnet as sn
from referees import all_states
from spinnet import observables

MODEL, LADDER = sn.spin_glass(sn.graphs.lattice((3, 3)), mean=0.3, seed=1), np.array([1.0, 2.0])
STATES, WAVES = all_states(9), observables.lattice_waves((3, 3))
E, M, Q = MODEL.energy(STATES), STATES.mean(axis=1), STATES @ STATES.T / 9


@pytest.fixture(scope="module")
def run():
    return sn.temper(
        MODEL, LADDER, 20_000, burn_in=100, replicas=4, record="link_overlap", waves=WAVES, seed=1
    )


def exactly(T):
    P = np.exp(-E / T) / np.exp(-E / T).sum()
    C, (i, j) = STATES.T * P @ STATES, MODEL.J.nonzero()
    x = np.arange(9) // 3
    along = [np.sum(C**2 * np.cos(2 * np.pi * (k[:, None] - k) / 3)) for k in (x, np.arange(9) % 3)]
    levels = np.linspace(-1, 1, 10)
    return {
        "heat": (P @ E**2 - (P @ E) ** 2) / T**2,
        "chi": 9 * (P @ M**2) / T,
        "absolute chi": 9 * (P @ M**2 - (P @ abs(M)) ** 2) / T,
        "binder": (3 - (P @ Q**4 @ P) / (P @ Q**2 @ P) ** 2) / 2,
        "chi_sg": np.sum(C**2) / 9,
        "link": np.mean(C[i, j] ** 2),
        "xi": np.sqrt(np.sum(C**2) / np.mean(along) - 1) / (6 * np.sin(np.pi / 3)),
        "P(q)": [P @ np.isclose(Q, level) @ P * 9 / 2 for level in levels],
    }


MEASURED = {
    "heat": observables.heat_capacity,
    "chi": observables.susceptibility,
    "absolute chi": lambda run: observables.susceptibility(run, absolute=True),
    "binder": lambda run: observables.binder(run.q),
    "chi_sg": observables.spin_glass_susceptibility,
    "link": observables.link_overlap,
    "xi": lambda run: observables.correlation_length(run, 3),
    "P(q)": lambda run: observables.overlap_distribution(run)[1],
}


@pytest.mark.parametrize("name", MEASURED)
def test_observables_agree_with_enumeration(name, run):
    value, error = MEASURED[name](run)
    expected = np.array([exactly(T)[name] for T in LADDER])
    assert (abs(value - expected) < 4 * error).all() and (error < 0.04 * expected.max()).all()


def test_jackknife_errors_match_the_scatter_of_correlated_runs():
    runs = [sn.sample(MODEL, 1.5, 4000, burn_in=100, seed=seed) for seed in range(100)]
    values, errors = np.transpose([tuple(observables.heat_capacity(run)) for run in runs])
    assert values.std() / np.sqrt(np.mean(errors**2)) == pytest.approx(1, abs=0.2)


def test_free_spins_forget_exponentially_whatever_they_waited():
    run = sn.sample(sn.Ising(np.zeros((100, 100))), 1, 6, replicas=400, record="history", seed=1)
    value, error = observables.autocorrelation(run, waiting=2)
    assert (abs(value - 0.99 ** (100 * np.arange(4))) <= 4 * error).all() and error.max() < 0.01


def test_a_short_run_warns_and_has_no_error():
    with pytest.warns(sn.ShortSeriesWarning):
        assert np.isnan(observables.heat_capacity(sn.sample(MODEL, 1, 10, seed=1)).error)


def test_what_was_not_recorded_is_named():
    with pytest.raises(ValueError, match="record='q'"):
        observables.spin_glass_susceptibility(sn.sample(MODEL, 1, 10))


def test_a_measurement_scales_with_its_error():
    found = observables.Measurement(3.0, 0.5)
    assert tuple(-2 * found) == tuple(found * -2) == tuple(np.float64(-2) * found) == (-6, 1)


def test_a_length_lost_in_noise_keeps_an_error():
    runs = [sn.sample(MODEL, np.inf, 500, replicas=2, waves=WAVES, seed=seed) for seed in range(8)]
    values, errors = np.transpose([tuple(observables.correlation_length(run, 3)) for run in runs])
    assert values.min() == 0 < errors.min()
