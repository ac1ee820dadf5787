import numpy as np
import pytest
from scipy.special import erfc

import spinnet as sn
from referees import with_row_cache


def without_diagonal(J):
    return J - np.diag(np.diag(J))


@pytest.mark.parametrize(("p", "n"), [(1, 2), (63, 64), (64, 65), (130, 70)])
def test_hebb_follows_its_formulas(p, n):
    xi, states = (sn.random_patterns(k, n, seed=k).astype(float) for k in (p, 3))
    net, J = sn.Hopfield(xi > 0), without_diagonal(xi.T @ xi / n)
    assert np.array_equal(net.patterns, xi)
    assert np.array_equal(net.J, J)
    assert np.array_equal(net.overlaps(states), states @ xi.T / n)
    assert net.stabilities() == pytest.approx(xi * (xi @ J))


@pytest.mark.parametrize(("p", "n"), [(1, 9), (20, 50), (70, 40)])
def test_the_pseudo_inverse_is_the_projector_even_for_dependent_patterns(p, n):
    xi = sn.random_patterns(p, n, activity=0.3, seed=1).astype(float)
    xi = np.vstack([xi, -xi[:1]])
    net = sn.Hopfield(xi, rule="pseudo-inverse", warn=False)
    assert np.allclose(net.J, without_diagonal(np.linalg.pinv(xi) @ xi), atol=1e-10)
    assert np.allclose(net.stabilities(), xi * (xi @ net.J), atol=1e-9)


def test_the_share_of_unstable_bits_is_the_crosstalk_error():
    net = sn.Hopfield(sn.random_patterns(400, 2000, seed=1))
    assert (net.stabilities() < 0).mean() == pytest.approx(erfc(1 / np.sqrt(0.4)) / 2, rel=0.05)


def test_centred_overlaps_ignore_the_silent_state():
    net = sn.Hopfield(sn.random_patterns(3, 2000, activity=0.02, seed=1))
    xi, cue = net.patterns.astype(float), sn.corrupt(net.patterns[0], 0.1, seed=1)
    deviations = xi - xi.mean(axis=1, keepdims=True)
    assert net.overlaps(-np.ones(2000)).min() > 0.9
    assert net.overlaps(-np.ones(2000), centred=True) == pytest.approx(0, abs=1e-12)
    assert net.overlaps(cue, centred=True) == pytest.approx(
        deviations @ cue / (deviations * xi).sum(axis=1)
    )
    assert sn.Hopfield(np.ones(4)).overlaps([1, 1, 1, -1], centred=True) == 0.5


@pytest.mark.parametrize("caching", [False, True])
@pytest.mark.parametrize(
    ("p", "n", "copies"),
    [
        (3, 40_000, 1),
        (40_000, 50, 1),
        (1, 1000, 200),
        (1, 50, 40_000),
        (1, 32_767, 130),
        (1, 9, 32_767),
    ],
)
def test_nothing_overflows(p, n, copies, caching):
    xi = np.tile(sn.random_patterns(p, n, seed=1), (copies, 1)).astype(float)
    net = with_row_cache(sn.Hopfield(xi), caching)

    def fields(s):
        return (xi @ s @ xi - len(xi) * s) / n

    cue = sn.corrupt(xi[0], 0.01 if n > 1000 else 0.2, seed=1)
    end = sn.relax(net, cue, seed=1).states
    run = sn.sample(net, 0.1, 10, start=cue, record="overlaps", seed=1)
    assert (end * fields(end) >= 0).all()
    assert p > n or (np.array_equal(end, xi[0]) and run.overlaps[-1, 0, 0] > 0.99)
    assert np.allclose(net.local_fields(xi[0]), fields(xi[0]))
    assert run.energy[-1, 0] == pytest.approx(-run.states[0] @ fields(run.states[0]) / 2)


def test_a_network_too_large_for_its_matrix_still_runs():
    net = sn.Hopfield(sn.random_patterns(2, 1_000_000, seed=1, dtype=np.int8))
    cue = sn.corrupt(net.patterns[1], 0.3, seed=1)
    assert net.overlaps(sn.relax(net, cue, seed=1).states)[1] == 1
    with pytest.raises(MemoryError, match="work without it"):
        _ = net.J


@pytest.mark.parametrize(
    ("patterns", "options", "message"),
    [
        (np.ones((2, 4, 4)), {}, "flatten images"),
        (np.ones((0, 4)), {}, "p ≥ 1"),
        ([[1, 0, 255]], {}, r"patterns\[0, 2\] is 255.*threshold"),
        ([[1, 0], [1]], {}, "differ in length"),
        ([[1, 0]], {"rule": "hebbian"}, "unknown rule 'hebbian'; choose from 'hebb'"),
    ],
)
def test_bad_input_is_named(patterns, options, message):
    with pytest.raises(ValueError, match=message):
        sn.Hopfield(patterns, **options)
