import numpy as np
import pytest

import spinnet as sn
from referees import STORAGES, dense_couplings

KAK = sn.Hopfield([[1, 1, 1, 1, 1], [1, -1, -1, 1, -1], [1, 1, -1, -1, -1]])


@pytest.mark.parametrize("k", range(3))
def test_kaks_fragments_give_their_patterns(k):
    assert np.array_equal(
        sn.complete(KAK, KAK.patterns[k, : k + 1], method="b-matrix"), KAK.patterns[k]
    )


@pytest.mark.parametrize("storage", STORAGES)
def test_the_b_matrix_is_one_pass_in_the_order_given(storage):
    model, order = STORAGES[storage](30), np.random.default_rng(1).permutation(30)
    known, cues = np.isin(np.arange(30), order[:7]), sn.random_patterns(5, 30, seed=1)
    expected, J = cues * known, dense_couplings(model)
    for i in order[7:]:
        expected[:, i] = np.where(expected @ J[i] + model.h[i] > -1e-9, 1, -1)
    assert np.array_equal(sn.complete(model, cues, known, method="b-matrix", order=order), expected)


@pytest.mark.parametrize("kind", [sn.Hopfield, sn.DenseMemory])
def test_a_tenth_of_a_pattern_brings_back_the_rest(kind):
    net, known = kind(sn.random_patterns(20, 1000, seed=1)), np.arange(1000) % 10 == 3
    for fragment in net.patterns[:, known], np.where(known, net.patterns, np.nan):
        assert np.array_equal(sn.complete(net, fragment, known, seed=1), net.patterns)


def test_a_wrong_fragment_stays_as_it_is():
    net = sn.Hopfield(np.ones(20))
    assert sn.complete(net, [1, 1, 0], seed=1).tolist() == [1, 1, -1] + [1] * 17


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([[1] * 5], {}, "say which are known"),
        ([[1], [0, 1]], {}, "boolean mask"),
        ([[1], np.arange(5) < 2], {}, "1 spins, but 2 of 5"),
        ([[1]], {"method": "b-matrix", "order": [1, 2, 2, 3]}, "each unknown spin once"),
        ([[1]], {"order": [1, 2, 3, 4]}, "only by"),
    ],
)
def test_bad_input_is_named(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        sn.complete(KAK, *arguments, **options)
