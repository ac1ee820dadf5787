"""The theory against the textbook method: adaptive quadrature and iteration."""

import itertools
import math

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import brentq

from spinnet.theory import hopfield


def average(function, m, r, alpha, T):
    sigma = math.sqrt(alpha * r)

    def integrand(z):
        return function((m + sigma * z) / T) * math.exp(-z * z / 2) / math.sqrt(2 * math.pi)

    step = np.clip((np.array([-8, 0, 8]) * T - m) / sigma, -9, 9)
    return quad(integrand, -10, 10, points=step, epsabs=1e-13, epsrel=1e-13, limit=200)[0]


def iterate(m, r, alpha, T):
    for _ in range(2000):
        q = average(lambda x: math.tanh(x) ** 2, m, r, alpha, T)
        # r = q/(1 − C)², rearranged so that the iteration also converges in the glass
        new_r = (math.sqrt(q) + (1 - q) / T * math.sqrt(r)) ** 2
        new_m = average(math.tanh, m, r, alpha, T) if m else 0.0
        if abs(new_m - m) + abs(new_r / r - 1) < 1e-13:
            return m, q, r
        m, r = new_m, new_r
    raise AssertionError("the plain solver did not converge")


def free_energy(m, q, r, alpha, T):
    C = (1 - q) / T
    others = alpha / 2 * (1 + T * math.log(1 - C) - q / (1 - C) + r * C)
    return m**2 / 2 + others - T * average(lambda x: np.logaddexp(x, -x), m, r, alpha, T)


RETRIEVAL = [(0.05, 0.3), (0.12, 0.1), (0.135, 0.01), (0.135, 0.02), (0.01, 0.7), (0.09, 0.33)]
GLASS = [(0.05, 0.3), (0.2, 0.02), (0.3, 1.2), (2.0, 1.0), (0.01, 0.8)]
CASES = [(hopfield.retrieval_state, 1.0, *point) for point in RETRIEVAL]
CASES += [(hopfield.glass_state, 0.0, *point) for point in GLASS]


@pytest.mark.parametrize(("solve", "start", "alpha", "T"), CASES)
def test_states(solve, start, alpha, T):
    state = solve(alpha, T)
    m, q, r = iterate(start, 1.0, alpha, T)
    expected = m, q, r, free_energy(m, q, r, alpha, T)
    np.testing.assert_allclose([state.m, state.q, state.r, state.free_energy], expected, 1e-10)
    quartic = average(lambda x: (1 - math.tanh(x) ** 2) ** 2, m, r, alpha, T)
    assert state.replica_symmetric == ((T - 1 + q) ** 2 > alpha * quartic)


@pytest.mark.parametrize("solve", [hopfield.retrieval_state, hopfield.glass_state])
def test_the_free_energy_is_stationary(solve):
    state = solve(0.08, 0.35)
    point = np.array([state.m, state.q, state.r])
    for step in 1e-6 * np.eye(3):
        change = free_energy(*point + step, 0.08, 0.35) - free_energy(*point - step, 0.08, 0.35)
        assert abs(change / 2e-6) < 1e-8


def test_zero_temperature_in_closed_form():
    y = np.array([1.52, 1.8, 2.5, 4.0])  # m / √(2αr)
    m = np.array([math.erf(x) for x in y])
    alpha = (m / y - 2 / np.sqrt(np.pi) * np.exp(-(y**2))) ** 2 / 2
    r = (m / y) ** 2 / (2 * alpha)
    state = hopfield.retrieval_state(alpha, 0)
    np.testing.assert_allclose([state.m, state.r], [m, r], 1e-12)
    np.testing.assert_allclose(state.free_energy, -(m**2 + alpha * (r - 1)) / 2, 1e-12)


@pytest.mark.parametrize("k", [3, 5, 9])
def test_mixtures_against_the_whole_hessian(k):
    xi = np.array(list(itertools.product([-1.0, 1.0], repeat=k)))
    z = xi.sum(axis=1)

    def lowest_eigenvalue(T):
        m = brentq(lambda m: np.mean(xi[:, 0] * np.tanh(m * z / T)) - m, 0.01, 1, xtol=1e-14)
        hessian = np.eye(k) - (xi.T / np.cosh(m * z / T) ** 2) @ xi / (T * len(xi))
        return np.linalg.eigvalsh(hessian)[0]

    expected = brentq(lowest_eigenvalue, 0.1, 0.9)
    assert hopfield.mixture_temperature(k) == pytest.approx(expected, rel=1e-10)
