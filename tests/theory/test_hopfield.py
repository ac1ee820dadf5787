"""Reference values, limits and the handling of arguments."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from spinnet.theory import hopfield

TEMPERATURES = [0, 0.1, 0.3, 0.5, 0.7, 0.9]
OF_ONE = [
    hopfield.capacity,
    hopfield.global_capacity,
    hopfield.glass_temperature,
    hopfield.almeida_thouless_temperature,
    hopfield.crosstalk_error,
]
OF_TWO = [hopfield.overlap, hopfield.phase, hopfield.retrieval_state, hopfield.glass_state]


def assert_digits(found, expected, decimals):
    assert_allclose(found, expected, rtol=0, atol=0.5 * 10.0**-decimals)


def test_capacities():
    assert_digits(hopfield.capacity(0), 0.1379056, 7)
    alpha_c = [0.137906, 0.135049, 0.103330, 0.058816, 0.022322, 0.002568]
    assert_digits(hopfield.capacity(TEMPERATURES), alpha_c, 6)
    alpha_M = [0.05185, 0.05309, 0.04503, 0.02808, 0.01148, 0.00141]
    assert_digits(hopfield.global_capacity(TEMPERATURES), alpha_M, 5)
    for line in hopfield.capacity, hopfield.global_capacity:
        assert_array_equal(line([1, 1.5, np.inf]), 0)


def test_overlaps():
    found = hopfield.overlap([hopfield.capacity(0), 0.05, 0.02], [0, 0.3, 0.5])
    assert_digits(found, [0.967417, 0.991165, 0.945004], 6)


def test_capacity_is_reentrant():
    T = np.linspace(0, 0.05, 201)
    alpha_c = hopfield.capacity(T)
    assert_digits(alpha_c.max(), 0.138189, 6)
    assert_digits(T[alpha_c.argmax()], 0.023, 3)
    expected = ["spin glass", "metastable retrieval", "spin glass"]
    assert_array_equal(hopfield.phase(0.138, [0, 0.023, 0.1]), expected)


def test_mixtures():
    assert_digits(hopfield.mixture_temperature([3, 5, 7]), [0.4598, 0.3847, 0.3439], 4)
    assert_array_equal(hopfield.mixture_temperature([[1, 2], [4, 100]]), [[1, 0], [0, 0]])
    large = hopfield.mixture_temperature([7, 101, 10**4 + 1, 10**8 + 1])
    assert (np.diff([*large, 0]) < 0).all()


def test_crosstalk_is_the_tail_of_a_normal():
    assert_digits(hopfield.crosstalk_error([0, 1 / 9, 1 / 4, 1]), [0, 0.00135, 0.02275, 0.15866], 5)


def test_phases():
    alpha = [0.02, 0.08, 0.2, 0.25, 0, 0, 0.25, 5]
    T = [0.3, 0.3, 0.3, 1.5, 0.999, 1, 1.499, np.inf]
    expected = np.array(hopfield.PHASES)[[0, 1, 2, 3, 0, 3, 2, 3]]
    assert_array_equal(hopfield.phase(alpha, T), expected)
    assert hopfield.PHASES == ("retrieval", "metastable retrieval", "spin glass", "paramagnet")
    assert hopfield.glass_temperature(0.25) == 1.5


def test_retrieval_ends_exactly_at_the_capacity():
    T = np.concatenate([[1e-9], np.linspace(0, 0.99, 60), 1 - np.logspace(-3, -16, 14)])
    alpha_c = hopfield.capacity(T)
    at = hopfield.overlap(alpha_c, T)
    assert (at > 0.9 * np.sqrt(1 - T)).all()
    assert_allclose(hopfield.overlap(alpha_c * (1 - 1e-9), T), at, rtol=1e-4)
    assert_array_equal(hopfield.overlap(np.nextafter(alpha_c, 1), T), 0)
    assert_array_equal([hopfield.capacity(x) for x in T[::7]], alpha_c[::7])


def test_retrieval_and_glass_cross_at_the_global_capacity():
    T = np.linspace(0, 0.99, 40)
    alpha = hopfield.global_capacity(T) * np.array([[0.999], [1], [1.001]])
    gap = hopfield.retrieval_state(alpha, T).free_energy
    gap -= hopfield.glass_state(alpha, T).free_energy
    assert (gap[0] < 0).all() and (gap[2] > 0).all()
    assert_allclose(gap[1], 0, atol=1e-14)


def test_the_approach_to_the_curie_point():
    T = 1 - np.logspace(-7, -16, 10)
    u = (9 - np.sqrt(33)) / 8  # σ²/(1 − T) at the spinodal of the cubic expansion
    assert_allclose(hopfield.capacity(T) / (1 - T) ** 2, 4 * u * (1 - u) ** 2 / (3 - 2 * u), 1e-6)
    assert_allclose(hopfield.overlap(0, T), np.sqrt(3 * (1 - T)), 1e-6)
    assert_digits((1 - T) / np.sqrt(hopfield.global_capacity(T)), 2.6, 1)


def test_no_load_is_the_mean_field_ferromagnet():
    m = np.linspace(0.05, 0.999, 20)
    T = m / np.arctanh(m)
    state = hopfield.retrieval_state(0, T)
    assert_allclose([state.m, state.q], [m, m**2], 1e-12)
    assert_allclose(state.free_energy, m**2 / 2 - T * np.log(2 * np.cosh(m / T)), 1e-14)
    assert state.replica_symmetric.all()
    assert hopfield.retrieval_state(0, 0) == hopfield.State(1.0, 1.0, 1.0, -0.5, True)
    assert_allclose(hopfield.glass_state(0, T).q, 1 - T, 1e-12)


@pytest.mark.parametrize("T", [0, 5e-324, 1e-300, 1e-12])
def test_the_cold_glass_in_closed_form(T):
    alpha = np.array([1e-30, 1e-3, 0.1, 4])
    state = hopfield.glass_state(alpha, T)
    assert_allclose(state.r, (1 + np.sqrt(2 / (np.pi * alpha))) ** 2, 1e-11)
    assert_allclose(state.free_energy, -1 / np.pi - np.sqrt(2 * alpha / np.pi), 1e-11)
    assert hopfield.capacity(T) == pytest.approx(hopfield.capacity(0), rel=1e-11)


def test_the_paramagnet():
    alpha, T = 0.25, np.array([1.5, 2, 100])
    state = hopfield.glass_state(alpha, T)
    assert_array_equal([state.m, state.q, state.r], 0)
    assert_allclose(state.free_energy, alpha / 2 * (1 + T * np.log1p(-1 / T)) - T * np.log(2))
    # At high T the first correction is −(β/2) Σ_{i<j} J_ij² / n, as for any Ising model.
    assert state.free_energy[-1] + 100 * np.log(2) == pytest.approx(-alpha / 400, rel=0.01)
    assert state.replica_symmetric.all()
    assert hopfield.glass_state(alpha, np.inf) == hopfield.State(0, 0, 0, -np.inf, True)
    frozen = hopfield.glass_state(alpha, 1.5 - 1e-9)
    assert frozen.q == pytest.approx(1e-9 / 1.5, rel=1e-5)
    assert frozen.free_energy == pytest.approx(state.free_energy[0], abs=1e-9)


def test_the_almeida_thouless_line():
    alpha = np.array([0.002, 0.01, 0.05, 0.1, 0.13, 0.138])
    T = hopfield.almeida_thouless_temperature(alpha)
    small = alpha[:2]
    assert_allclose(T[:2], np.sqrt(8 * small / (9 * np.pi)) * np.exp(-0.5 / small), 1e-10)
    assert hopfield.retrieval_state(alpha, T * (1 + 1e-6)).replica_symmetric.all()
    assert not hopfield.retrieval_state(alpha, T * (1 - 1e-6)).replica_symmetric.any()
    assert_array_equal(hopfield.almeida_thouless_temperature([0, 0.1382, 1]), [0, np.nan, np.nan])


def test_extreme_points_are_solved_without_warnings():
    alpha = np.array([0, 5e-324, 1e-60, 1e-20, 1e-3, 0.1, 1, 1e10])[:, None]
    T = np.array([0, 5e-324, 1e-9, 0.5, 1 - 1e-9, 1 - 1e-16, 1, 1 + 1e-15, 2, 1e300, np.inf])
    glass, retrieval = hopfield.glass_state(alpha, T), hopfield.retrieval_state(alpha, T)
    assert ((glass.q >= 0) & (glass.q <= 1) & (glass.r >= 0) & (glass.free_energy < 0)).all()
    exists = np.char.endswith(hopfield.phase(alpha, T), "retrieval")
    for values in retrieval.m, retrieval.q, retrieval.r, retrieval.free_energy:
        assert_array_equal(np.isfinite(values), exists)
    assert not retrieval.replica_symmetric[~exists].any()


@pytest.mark.parametrize("function", OF_ONE)
def test_shapes_with_one_argument(function):
    values = np.array([[0.1, 0.05, 0.1], [0.0, 2.0, 0.125]])
    assert_array_equal(function(values), [[function(x) for x in row] for row in values])
    assert type(function(np.float32(0.125))) is float
    assert function(np.empty((0, 3))).shape == (0, 3)


@pytest.mark.parametrize("function", OF_TWO)
def test_shapes_with_two_arguments(function):
    def fields(result):
        return list(vars(result).values()) if isinstance(result, hopfield.State) else [result]

    alpha, T = np.array([0.01, 0.1, 0.3]), np.array([0.2, 1.2])
    grids = fields(function(alpha[:, None], T))
    np.testing.assert_equal(fields(function(*np.meshgrid(alpha, T, indexing="ij"))), grids)
    for i, j in np.ndindex(3, 2):
        values = fields(function(alpha[i], T[j]))
        assert {type(value) for value in values} <= {float, bool, str}
        np.testing.assert_equal(values, [grid[i, j] for grid in grids])
    assert all(field.shape == (0,) for field in fields(function([], 0.5)))


def test_a_grid_of_several_blocks():
    alpha = np.linspace(0, 1, 20_000)
    assert_array_equal(
        hopfield.glass_state(alpha, 1.0).q[::999], hopfield.glass_state(alpha[::999], 1).q
    )


@pytest.mark.parametrize("bad", [-0.1, np.nan, [0.1, -1], "0.1", None, 1j])
def test_bad_numbers(bad):
    for function in OF_ONE:
        with pytest.raises(ValueError, match=r"(alpha|T) must be"):
            function(bad)
    for function in OF_TWO:
        with pytest.raises(ValueError, match="alpha must be"):
            function(bad, 0.1)
        with pytest.raises(ValueError, match="T must be"):
            function(0.1, bad)


def test_other_bad_input():
    with pytest.raises(ValueError, match="finite"):
        hopfield.overlap(np.inf, 0.1)
    with pytest.raises(ValueError, match=r"alpha\[:, None\]"):
        hopfield.phase([0.1, 0.2], [0.1, 0.2, 0.3])
    for k in 0, -3, 2.5, np.nan, np.inf, True, "3", 10**12 + 1:
        with pytest.raises(ValueError, match="k must be"):
            hopfield.mixture_temperature(k)
