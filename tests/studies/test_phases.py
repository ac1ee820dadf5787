from functools import partial

import pytest
import xarray as xr

import spinnet as sn


def test_the_retrieval_state_has_the_overlap_and_q_of_theory():
    result = sn.studies.phase_diagram(4000, 0.05, 0.3, samples=16, seed=1).mean()
    assert float(result["overlap"]) == pytest.approx(0.991165, abs=0.005)
    assert float(result["q"]) == pytest.approx(
        sn.theory.hopfield.retrieval_state(0.05, 0.3).q, abs=0.005
    )


def test_the_three_phases_are_told_apart():
    result = sn.studies.phase_diagram(2000, [0.02, 0.25], [0, 0.3, 2], seed=1).mean("sample")
    m, q = result["overlap"], result["q"]
    assert (m.sel(alpha=0.02, temperature=[0, 0.3]) > 0.99).all()
    assert (m.sel(alpha=0.25, temperature=[0, 0.3]) < 0.5).all()
    assert (q.sel(alpha=0.25, temperature=[0, 0.3]) > 0.7).all()
    # Squaring one average of ten records would give q = 0.1 here.
    assert (abs(q.sel(temperature=2)) < 0.01).all()
    assert (abs(m.sel(temperature=2)) < 0.03).all()


def test_a_run_that_has_not_settled_drifts():
    drift = sn.studies.phase_diagram(4000, 0.01, 1.5, sweeps=4, seed=1)["drift"]
    assert (drift < -0.03).all()


def test_a_silent_state_is_no_retrieval():
    sparse = partial(sn.random_patterns, activity=0.02)
    result = sn.studies.phase_diagram(1000, 0.05, 0.1, patterns=sparse, seed=1)
    assert (abs(result["overlap"]) < 0.01).all()
    assert result.attrs["theory"] == "none"
    assert result.attrs["patterns"] == "random_patterns(activity=0.02)"


@pytest.mark.parametrize(
    "study", [partial(sn.studies.phase_diagram, 300, 0.1), partial(sn.studies.capacity, 300)]
)
def test_threads_change_nothing(study):
    xr.testing.assert_identical(*(study([0, 0.5], 3, seed=1, threads=k) for k in (1, 2)))


@pytest.mark.parametrize("study", [sn.studies.phase_diagram, sn.studies.capacity])
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"T": [0.1, -0.1]}, ValueError, "T must be at least 0"),
        ({"n": 0}, ValueError, "n must be at least 2"),
        ({"sweeps": 1}, ValueError, "sweeps must be at least"),
        ({"rule": "heb"}, ValueError, "unknown rule"),
        ({"patterns": [[1, -1]]}, TypeError, "must be a function"),
        ({"n": 10**8}, MemoryError, "smaller n"),
    ],
)
def test_bad_input_is_named(study, options, error, message):
    with pytest.raises(error, match=message):
        study(**options)
