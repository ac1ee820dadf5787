import numpy as np
import pytest
from scipy.special import erf

from spinnet.theory import ising, sk

Z = np.linspace(-10, 10, 2001)
WEIGHTS = np.exp(-(Z**2) / 2) / np.exp(-(Z**2) / 2).sum()


def iterated(T, J0, h):
    """m, q, f and β²⟨sech⁴⟩, by damped iteration on a plain grid."""
    m, q = np.copysign(0.5, h), 0.5
    for _ in range(1500):
        x = (J0 * m + h + np.sqrt(q) * Z) / T
        m, q = (m + WEIGHTS @ np.tanh(x)) / 2, WEIGHTS @ np.tanh(x) ** 2
    f = J0 * m**2 / 2 - (1 - q) ** 2 / (4 * T) - T * WEIGHTS @ np.logaddexp(x, -x)
    return m, q, f, WEIGHTS @ np.cosh(x) ** -4 / T**2


def test_the_state_agrees_with_plain_iteration():
    points = [(0.5, 0, 0), (0.2, 1.6, 0), (1.2, 2, 0), (1.5, 0.5, 0), (0.7, 0, -0.4), (1, -1, 1)]
    T, J0, h = np.transpose(points)
    m, q, f, replicon = np.transpose([iterated(*point) for point in points])
    state = sk.state(T, J0=J0, h=h)
    assert np.array([state.m, state.q, state.free_energy]) == pytest.approx(
        np.array([m, q, f]), abs=1e-10
    )
    assert (state.replica_symmetric == (replicon < 1)).all()


def test_the_energy_and_m_are_slopes_of_the_free_energy():
    T, J0, h, step = np.array([0.3, 0.8, 1.4]), np.array([1.5, 0.2, 2.0]), 0.2, 1e-5
    steps = step * np.array([[-1], [1]])
    in_beta = np.diff(
        sk.state(1 / (1 / T + steps), J0=J0, h=h).free_energy * (1 / T + steps), axis=0
    )
    in_h = np.diff(sk.state(T, J0=J0, h=h + steps).free_energy, axis=0)
    state = sk.state(T, J0=J0, h=h)
    assert state.energy == pytest.approx(in_beta[0] / (2 * step), abs=1e-8)
    assert state.m == pytest.approx(-in_h[0] / (2 * step), abs=1e-8)


def test_known_limits():
    state = sk.state([0, 1, 2, np.inf])
    assert state.q.tolist() == [1, 0, 0, 0]
    assert state.energy == pytest.approx([-np.sqrt(2 / np.pi), -0.5, -0.25, 0])
    assert state.free_energy[[0, 3]] == pytest.approx([-np.sqrt(2 / np.pi), -np.inf])
    assert state.replica_symmetric.tolist() == [False, True, True, True]
    assert sk.state(1 - 1e-4).q == pytest.approx(1e-4 + 1e-8 / 3, rel=1e-6)
    m = sk.state(0, J0=1.5).m
    assert m > 0.5 and m == pytest.approx(erf(1.5 * m / np.sqrt(2)))
    assert sk.state(7e3, J0=1e4).m == pytest.approx(ising.curie_weiss(0.7).magnetization)


def test_m_sets_in_at_the_critical_coupling():
    T = np.array([0, 0.5, 1, 2])
    J0 = sk.critical_coupling(T)
    assert J0[[0, 2, 3]] == pytest.approx([np.sqrt(np.pi / 2), 1, 2])
    assert J0[1] == pytest.approx(0.5 / (1 - iterated(0.5, 0, 0)[1]))
    assert (sk.state(T, J0=J0 - 1e-4).m == 0).all()
    above = sk.state(T, J0=J0 + 1e-4).m
    assert ((above > 1e-5) & (above < 0.05)).all()
    assert sk.critical_temperature([-1, 0.5, 3]).tolist() == [1, 1, 3]


def test_the_almeida_thouless_line():
    J0, h = [0, 1.5, 0.5, 0, 0, 0.9], [0.5, 0, -0.3, 1e-4, 6, 0]
    T = sk.almeida_thouless_temperature(J0=J0, h=h)
    assert [iterated(T[k], J0[k], h[k])[3] for k in range(3)] == pytest.approx([1, 1, 1])
    assert 1 - T[3] == pytest.approx((0.75e-8) ** (1 / 3), rel=0.01)
    assert T[4] == pytest.approx(4 / 3 * np.exp(-18) / np.sqrt(2 * np.pi), rel=1e-6)
    assert T[5] == 1


def test_phases():
    assert sk.phase([[0], [0.8], [1.5], [np.inf]], J0=[0.5, 1.1, 2]).tolist() == [
        ["spin glass", "mixed", "mixed"],
        ["spin glass", "ferromagnet", "ferromagnet"],
        ["paramagnet", "paramagnet", "ferromagnet"],
        ["paramagnet"] * 3,
    ]
    assert (sk.phase(0.3, h=0.5), sk.phase(0.8, h=0.5)) == ("spin glass", "paramagnet")


def test_bad_input():
    with pytest.raises(ValueError, match="J0 must be finite"):
        sk.state(1, J0=np.inf)
    with pytest.raises(ValueError, match="T must be at least 0"):
        sk.phase(np.nan)
