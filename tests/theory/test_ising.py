import itertools

import numpy as np
import pytest
from scipy import integrate, special

import spinnet as sn
from spinnet.theory import ising

T_C = ising.critical_temperature()
TEMPERATURES = np.array([0.3, 1.0, 2.0, T_C, 2.5, 7.0, 1e4])


def enumerated(shape, T, h=0.0):
    """m, E, C and F per spin of a periodic lattice, from every state."""
    n = np.prod(shape)
    spins = np.array(list(itertools.product([1, -1], repeat=n))).reshape(-1, *shape)
    axes = tuple(range(1, spins.ndim))
    M = spins.sum(axes)
    E = -sum((spins * np.roll(spins, 1, axis)).sum(axes) for axis in axes) - h * M
    log_z = special.logsumexp(-E / T[:, None], axis=1)
    p = np.exp(-E / T[:, None] - log_z[:, None])
    variance = (p * (E - (p @ E)[:, None]) ** 2).sum(axis=1)
    return np.array([p @ M, p @ E, variance / T**2, -T * log_z]) / n


def square(T, L=None):
    return np.array([f(T, L) for f in (ising.energy, ising.heat_capacity, ising.free_energy)])


def values(state):
    return np.array(list(vars(state).values()))


@pytest.mark.parametrize("shape", [(3, 3), (3, 4), (5, 3), (4, 4)])
def test_the_torus_agrees_with_enumeration(shape):
    expected = enumerated(shape, TEMPERATURES)[1:]
    assert square(TEMPERATURES, shape) == pytest.approx(expected, rel=1e-11, abs=1e-12)


def test_published_values():
    assert pytest.approx(2.269185, abs=1e-6) == T_C
    energies = [ising.energy(T_C, L) for L in (4, 8, 16, None)]
    expected = [-1.5656237876, -1.4915891074, -1.4530648528, -np.sqrt(2)]
    assert energies == pytest.approx(expected, abs=1e-10)
    catalan = 0.915965594177219
    assert ising.free_energy(T_C) == pytest.approx(-T_C * (np.log(2) / 2 + 2 * catalan / np.pi))
    assert ising.heat_capacity(T_C) == np.inf
    assert ising.chain(2, n=8).energy == pytest.approx(-0.4656, abs=5e-5)


def test_the_critical_heat_capacity_grows_as_ferdinand_and_fisher_found():
    slope = 2 / np.pi * np.arcsinh(1) ** 2
    assert ising.heat_capacity(T_C, 8192) == pytest.approx(slope * np.log(8192) + 0.1381, abs=1e-4)


@pytest.mark.parametrize("T", [0.8, 2.0, T_C - 1e-3, T_C + 1e-3, 3.0, 20.0])
def test_onsager_s_elliptic_integrals(T):
    K = 1 / T
    k1 = 2 * np.tanh(2 * K) ** 2 - 1
    first, second = special.ellipkm1(k1**2), special.ellipe(1 - k1**2)
    energy = -(1 + 2 / np.pi * k1 * first) / np.tanh(2 * K)
    bracket = 2 * first - 2 * second - (1 - k1) * (np.pi / 2 + k1 * first)
    assert square(T)[:2] == pytest.approx([energy, 2 / np.pi * (K / np.tanh(2 * K)) ** 2 * bracket])
    area = integrate.quad(
        lambda t: np.log1p(np.sqrt(1 - (1 - k1**2) * np.sin(t) ** 2)), 0, np.pi / 2
    )[0]
    assert square(T)[2] == pytest.approx(-T * (np.log(np.sqrt(2) * np.cosh(2 * K)) + area / np.pi))


def test_a_large_torus_is_the_infinite_lattice_but_for_its_two_ordered_states():
    T = np.array([1.5, 3.0])
    difference = square(T, (200, 300)) - square(T)
    difference[2, 0] += 1.5 * np.log(2) / 60_000
    assert abs(difference).max() < 1e-11


def test_the_magnetization_follows_the_low_temperature_series():
    u = np.exp(-4 / 0.9)
    series = 1 - 2 * u**2 - 8 * u**3 - 34 * u**4 - 152 * u**5
    assert ising.magnetization(0.9) == pytest.approx(series, abs=1e-8)
    assert ising.magnetization([0, T_C, 3, np.inf]).tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("h", [0.0, 1e-6, 0.3, -2.5])
@pytest.mark.parametrize("n", [3, 8])
def test_the_ring_agrees_with_enumeration(n, h):
    found = values(ising.chain(TEMPERATURES, h=h, n=n))
    assert found == pytest.approx(enumerated((n,), TEMPERATURES, h), rel=1e-10, abs=1e-12)


def test_the_infinite_chain():
    T = TEMPERATURES[1:]
    assert ising.chain(T).energy == pytest.approx(-np.tanh(1 / T))
    assert ising.chain(T).heat_capacity == pytest.approx((T * np.cosh(1 / T)) ** -2)
    assert values(ising.chain(T, h=0.2)) == pytest.approx(values(ising.chain(T, h=0.2, n=10**4)))


@pytest.mark.parametrize(("T", "h"), [(0.5, 0.01), (0.9, -0.1), (1.0, 0.2), (3.0, 1.0)])
def test_curie_weiss_is_the_limit_of_a_sum_over_the_magnetization(T, h):
    n = 400_000
    up = np.arange(n + 1)
    m = 2 * up / n - 1
    E = -n * (m**2 / 2 + h * m)
    logs = special.gammaln(n + 1) - special.gammaln(up + 1) - special.gammaln(n - up + 1) - E / T
    p = special.softmax(logs)
    expected = [p @ m, p @ E / n, p @ (E - p @ E) ** 2 / n / T**2, -T * special.logsumexp(logs) / n]
    assert values(ising.curie_weiss(T, h=h)) == pytest.approx(expected, abs=1e-4)


def test_curie_weiss_near_its_critical_point():
    state = ising.curie_weiss([1 - 1e-6, 1, 1 + 1e-6])
    assert state.magnetization == pytest.approx([np.sqrt(3e-6), 0, 0], rel=1e-5)
    assert state.heat_capacity == pytest.approx([1.5, 0, 0], rel=1e-5)


@pytest.mark.parametrize("L", [None, 3, (4, 1000)])
def test_the_square_lattice_at_the_extremes(L):
    expected = np.array([[-2, -2, 0], [0, 0, 0], [-2, -2, -np.inf]])
    assert square([0, 1e-300, np.inf], L) == pytest.approx(expected, abs=1e-14)


def test_fields_at_the_extremes():
    T, h = np.array([[0], [np.inf]]), [-0.5, 0, 2]
    for state, bond, spontaneous in [
        (ising.chain(T, h=h), 1, 0),
        (ising.chain(T, h=h, n=5), 1, 0),
        (ising.curie_weiss(T, h=h), 0.5, 1),
    ]:
        ground, zero = -bond - np.abs(h), np.zeros(3)
        cold, hot = values(state).swapaxes(0, 1)
        assert cold == pytest.approx(np.array([[-1, spontaneous, 1], ground, zero, ground]))
        assert hot == pytest.approx(np.array([zero, zero, zero, zero - np.inf]))


def test_the_sides_mean_what_they_mean_to_a_lattice():
    exact = sn.exact.solve(sn.Ising(sn.graphs.lattice((3, 6)).adjacency), 2.4)
    assert type(ising.energy(2.4, (3, 6))) is float
    assert 18 * ising.energy(2.4, (3, 6)) == pytest.approx(exact.energy)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ising.energy(-1), "T must be at least 0"),
        (lambda: ising.energy(1, 2), "L must be at least 3"),
        (lambda: ising.energy(1, (4, 4, 4)), "one side or a pair"),
        (lambda: ising.chain(1, n=3.5), "whole number"),
        (lambda: ising.chain(1, h=np.nan), "h must be finite"),
        (lambda: ising.curie_weiss([1, 2], h=[1, 2, 3]), r"pass T\[:, None\]"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
