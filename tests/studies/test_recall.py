import numpy as np
import pytest

import spinnet as sn

CORRELATED = sn.random_patterns(8, 400, activity=0.15, seed=1)


def test_ten_mnist_digits_come_back_exactly(data_folder):
    digits = sn.io.read_patterns(data_folder / "t10k-images-idx3-ubyte.gz").patterns[:10]
    result = sn.studies.recall(digits, noise=0.15, seed=1)
    assert result.attrs["rule"] == "pseudo-inverse"
    assert np.array_equal(result["recalled"], digits)
    assert not sn.studies.recall(digits, rule="hebb", seed=1)["held"].any()


@pytest.mark.parametrize(
    ("patterns", "rule"),
    [(sn.random_patterns(4, 400, seed=1), "hebb"), (CORRELATED, "pseudo-inverse")],
)
def test_the_chosen_rule_recalls_as_the_energy_falls(patterns, rule):
    result = sn.studies.recall(patterns, seed=1)
    net, energy = sn.Hopfield(patterns, rule=rule), result["energy_per_spin"].values
    assert result.attrs["rule"] == rule
    assert np.array_equal(result["recalled"], patterns)
    assert result["start_overlap"].values == pytest.approx(0.7)
    assert (np.diff(energy, axis=0) <= 0).all()
    assert energy[-1] == pytest.approx(net.energy(patterns) / 400)


def test_own_cues_are_matched_with_what_they_recall():
    cues = sn.corrupt(CORRELATED[[5, 2]], 0.1, seed=1) * [[1], [-1]]
    result = sn.studies.recall(CORRELATED, cues, seed=1)
    assert np.array_equal(result["start"], cues)
    assert result["target"].values.tolist() == [5, 2]
    assert result["recalled_overlap"].values.tolist() == [1, -1]


def test_heat_blurs_the_recalled_state():
    result = sn.studies.recall(sn.random_patterns(1, 10_000, seed=1), T=0.8, sweeps=50, seed=1)
    assert result["recalled_overlap"][0] == pytest.approx(0.7104, abs=0.04)
    assert result.sizes["sweep"] == 51
