import numpy as np
import pytest

import spinnet as sn
from referees import all_states, boltzmann_p_value
from spinnet.kernels.lanes import WIDTH
from spinnet.studies.ferromagnets import find_crossings
from spinnet.studies.glass_samples import ManySamples


def sample_in(batch, lane, bit):
    """The model that one bit holds, and its states (2, K, n)."""
    glass = batch.glass
    n, dim = len(glass.far_spins), len(glass.planes)
    J = 1 - 2.0 * (glass.bonds.reshape(n, dim, WIDTH)[..., lane] >> bit & 1)
    model = sn.Ising.from_edges(
        np.arange(n).repeat(dim), glass.far_spins[:, :dim].ravel() // WIDTH, J.ravel()
    )
    return model, 1 - 2.0 * (glass.spins.reshape(2, -1, n, WIDTH)[..., lane] >> bit & 1)


@pytest.mark.parametrize(("L", "dim"), [(3, 2), (7, 1)])
def test_multispin_tempering_follows_boltzmann(L, dim):
    T, states = np.array([1.2, 2.0, 7.0]), []
    batch = ManySamples(L, dim, T, np.random.default_rng(1))
    bonds = batch.glass.bonds.reshape(-1, WIDTH)
    bonds[:] = bonds[:, :1]  # every lane gets the same samples, and its own noise
    for _ in range(400):
        batch.advance(40, 8)
        states.append(1 - 2.0 * (batch.glass.spins.reshape(2, 3, -1, WIDTH) >> 5 & 1))
    energy = sample_in(batch, 0, 5)[0].energy(all_states(L**dim))
    for temperature, found in zip(
        T, np.transpose(states, (2, 0, 1, 4, 3)).reshape(3, -1, L**dim), strict=True
    ):
        assert boltzmann_p_value(energy, temperature, found) > 1e-4
    assert boltzmann_p_value(energy, 0.7 * T[-1], found) < 1e-4


@pytest.mark.parametrize(("L", "dim"), [(5, 3), (3, 4)])
def test_multispin_measurements_are_those_of_the_states(L, dim):
    batch = ManySamples(L, dim, np.array([1.5]), np.random.default_rng(1))
    found, waves = batch.advance(8, 8)[:, 0], sn.observables.lattice_waves((L,) * dim)
    for number in 0, 37, 511:
        model, states = sample_in(batch, number % WIDTH, number // WIDTH)
        q, (i, j) = states[:, 0].prod(axis=0), model.J.nonzero()
        qk2 = np.sum((waves @ q / model.n) ** 2) / dim
        expected = (
            model.energy(states).mean() / model.n,
            q.mean() ** 2,
            q.mean() ** 4,
            qk2,
            np.mean(q[i] * q[j]),
        )
        assert found[:, number] == pytest.approx(expected)


def test_the_curves_of_the_3d_glass_cross_near_its_critical_temperature():
    result = sn.studies.edwards_anderson(
        [4, 6], [1.0, 1.1, 1.2, 1.35, 1.5, 1.7, 2.0], 1024, 6000, seed=1
    )
    gap = result["xi_over_L"].diff("L").squeeze()
    assert gap.sel(temperature=1.0) > -0.02 and gap.sel(temperature=1.7) < -0.03
    assert result["equilibrated"].sel(L=4).all()


def test_gaussian_samples_obey_the_link_identity_only_once_they_have_equilibrated():
    T = [0.6, 0.9, 1.3, 2]
    slow, quick = (
        sn.studies.edwards_anderson(L, T, 60, sweeps, dim=2, bonds="gaussian", seed=1)
        for L, sweeps in [(4, 3000), (16, 40)]
    )
    gap, error = sn.studies.mean_and_error(
        slow["energy_per_spin"] + 2 * (1 - slow["link_overlap"]) / slow["temperature"]
    )
    assert (abs(gap) < 3 * error).all() and slow["equilibrated"].all()
    assert not quick["equilibrated"].sel(temperature=0.6)


def test_frozen_samples_are_not_called_equilibrated():
    assert not sn.studies.edwards_anderson(4, 0.1, 64, 2000, seed=1)["equilibrated"]


def test_more_samples_and_sizes_repeat_the_numbers_so_far():
    few, more = (
        sn.studies.edwards_anderson(L, [1, 2], k, 16, seed=1) for L, k in [(3, 5), ([2, 3], 9)]
    )
    assert few["q2"].equals(more["q2"].sel(L=[3], sample=range(5)))


def test_the_square_lattice_has_onsagers_critical_temperature():
    result = sn.studies.ferromagnet([8, 16], np.linspace(2.15, 2.4, 6), sweeps=10_000, seed=1)
    assert result["critical_temperature"] == pytest.approx(2.269, abs=0.01)
    assert result["critical_temperature_error"] < 0.005
    mean, error = sn.studies.mean_and_error(result["heat_capacity_per_spin"].sel(L=8))
    assert (
        abs(mean - sn.theory.ising.heat_capacity(mean["temperature"].values, 8)) < 5 * error
    ).all()


def test_the_default_temperatures_find_the_triangular_transition():
    result = sn.studies.ferromagnet([6, 12], sweeps=2500, graph=sn.graphs.triangular, seed=1)
    assert result["critical_temperature"] == pytest.approx(4 / np.log(3), abs=0.05)


def test_noise_far_from_the_crossing_is_no_crossing():
    T = np.arange(7.0)
    curves = np.array([np.zeros(7), [-0.001, 0.002, 0.1, 0, -0.1, 0.002, -0.001]])
    assert find_crossings(T, curves) == pytest.approx([3], abs=0.01)
    assert np.isnan(find_crossings(T, np.array([T, T + 1])))


def test_sherrington_kirkpatrick_has_three_phases():
    mean = sn.studies.sherrington_kirkpatrick(
        200, [0, 2], [0.5, 0.7, 1, 1.4, 2], 24, 100, seed=1
    ).mean("sample")
    glass, ordered, hot = (mean.sel(J0=J0, temperature=T) for J0, T in [(0, 0.5), (2, 0.5), (0, 2)])
    assert glass["q"] > 0.4 > 0.15 > glass["magnetization"] and hot["q"] < 0.15
    assert ordered["magnetization"] == pytest.approx(sn.theory.sk.state(0.5, J0=2).m, abs=0.03)


def test_a_coarse_grid_still_gives_the_critical_temperature():
    result = sn.studies.ferromagnet([8, 16], np.linspace(1, 4, 7), sweeps=2000, seed=1)
    assert (
        abs(result["critical_temperature"] - 2.269)
        < 0.005 + 3 * result["critical_temperature_error"]
        < 0.04
    )
    assert result.sizes["temperature"] == 7


def test_a_run_too_short_to_show_a_drift_is_not_called_equilibrated():
    assert not sn.studies.edwards_anderson(4, [5, 6], 8, 9, seed=1)["equilibrated"].any()
