import numpy as np
import pytest

import spinnet as sn


@pytest.mark.parametrize("activity", [0, 0.02, 0.5, 1])
def test_patterns_have_their_activity(activity):
    patterns = sn.random_patterns(100, 1001, activity=activity, seed=1)
    assert patterns.dtype == np.float32
    assert (np.abs(patterns) == 1).all()
    error = np.sqrt(activity * (1 - activity) / patterns.size)
    assert (patterns > 0).mean() == pytest.approx(activity, abs=4 * error)


@pytest.mark.parametrize("activity", [0.1, 0.5])
def test_more_patterns_keep_the_earlier_ones(activity):
    few, many = (sn.random_patterns(p, 70, activity=activity, seed=1) for p in (3, 5000))
    assert np.array_equal(few, many[:3])


@pytest.mark.parametrize("fraction", [0, 0.15, 1])
def test_corrupt_flips_an_exact_number_at_even_odds(fraction):
    states = sn.random_patterns(4000, 40, seed=0).reshape(2, 2000, 40)
    flipped = sn.corrupt(states, fraction, seed=0) != states
    assert (flipped.sum(axis=-1) == round(40 * fraction)).all()
    assert flipped.mean(axis=(0, 1)) == pytest.approx(fraction, abs=0.025)
    assert flipped[states > 0].mean() == pytest.approx(fraction, abs=0.005)


def test_more_noise_keeps_the_earlier_flips():
    less, more = (sn.corrupt(np.ones((3, 70_000)), share, seed=1) for share in (0.3, 0.9))
    assert (more <= less).all() and len(np.unique(less[:, :100], axis=0)) == 3


def test_bad_input_is_named():
    with pytest.raises(ValueError, match=r"write 15% as 0\.15"):
        sn.corrupt([1, -1], 15)
    with pytest.raises(ValueError, match="cannot hold -1"):
        sn.random_patterns(1, 2, dtype=np.uint8)
    with pytest.raises(MemoryError, match="GB"):
        sn.random_patterns(10**7, 10**7)
