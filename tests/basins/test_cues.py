import numpy as np
import pytest

import spinnet as sn


def test_one_pattern_corrects_fewer_than_half_of_its_spins():
    net = sn.Hopfield(sn.random_patterns(1, 101, seed=1))
    assert sn.basins.radius(net, 5, seed=1).value == 50 / 101
    found = sn.basins.profile(net, [-0.01, 0.01, 1], 20, seed=1)
    assert found.cue_overlap * 101 == pytest.approx([-1, 1, 101])
    assert found.probability.tolist() == [0, 1, 1] and found.final_overlap.tolist() == [-1, 1, 1]


def test_a_load_of_a_tenth_needs_an_overlap_of_0_37():
    net = sn.Hopfield(sn.random_patterns(200, 2000, seed=1))
    reach = sn.basins.radius(net, 100, seed=1)
    assert reach.overlap == pytest.approx(0.37, abs=0.02)
    half = sn.basins.profile(net, reach.overlap, 200, seed=1)
    assert half.probability[0] == pytest.approx(0.5, abs=0.15)


def test_the_radius_scatters_as_its_error_says():
    net = sn.Hopfield(sn.random_patterns(20, 300, seed=1))
    found = [sn.basins.radius(net, 40, pattern=0, seed=seed) for seed in range(40)]
    ratio = np.std([each.value for each in found]) / np.mean([each.error for each in found])
    assert 0.7 < ratio < 1.4


def test_a_warm_profile_ends_on_the_theorys_overlap():
    net = sn.Hopfield(sn.random_patterns(60, 3000, seed=1))
    found = sn.basins.profile(net, [0, 0.7], 12, T=0.5, seed=1)
    assert found.probability.tolist() == [0, 1]
    assert found.final_overlap[1] == pytest.approx(0.945004, abs=0.005)


def test_an_overloaded_network_has_no_radius():
    found = sn.basins.radius(sn.Hopfield(sn.random_patterns(150, 300, seed=1)), 20, seed=1)
    assert found.value == 0 and not found.held.any()


@pytest.mark.parametrize("options", [{"overlaps": [2]}, {"pattern": 1}, {"trials": 0}])
def test_bad_input_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        sn.basins.profile(sn.Hopfield(np.ones(4)), **options)
