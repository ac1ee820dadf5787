import pickle
import warnings

import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from referees import STORAGES, dense_couplings, energies, random_couplings

J = random_couplings(5, 1)


def changed(matrix, index, value):
    matrix = matrix.copy()
    matrix[index] = value
    return matrix


@pytest.mark.parametrize("n", [2, 31, 65])
@pytest.mark.parametrize("storage", STORAGES)
def test_energy_and_fields_follow_their_formulas(storage, n):
    model, states = STORAGES[storage](n), sn.random_patterns(6, n, seed=1).reshape(2, 3, n)
    J = dense_couplings(model)
    assert model.energy(states) == pytest.approx(energies(J, model.h, states), abs=1e-9)
    assert model.local_fields(states) == pytest.approx(states @ J + model.h, abs=1e-9)
    assert model.energy(states[0, 0]) == model.energy(states)[0, 0]


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1, 127, 128, 32767, 32768, 1e12, 1e200])
@pytest.mark.parametrize("values", [None, [1], [1, 127], [1, 30_000]])
def test_no_scale_overflows_or_is_rounded_away(scale, values):
    J, states = scale * random_couplings(300, 1, values), np.ones(300)
    assert sn.Ising(J).local_fields(states) == pytest.approx(J @ states, rel=1e-9, abs=0)


def test_every_spelling_of_spins_means_the_same():
    model, up = sn.Ising(J, h=0.3), np.array([True, False, True, True, False])
    spellings = up, up.astype(np.uint8), 2.0 * up - 1, (2 * up - 1).tolist()
    assert len({model.energy(spelling) for spelling in spellings}) == 1


def test_edges_make_the_matrix():
    model = sn.Ising.from_edges([0, 2], [1, 1], [0.5, -2], h=[1, 0, 0, 0])
    assert model.J.toarray().tolist() == [[0, 0.5, 0, 0], [0.5, 0, -2, 0], [0, -2, 0, 0], [0] * 4]
    assert model.energy([1, 1, -1, 1]) == -3.5


def test_a_model_is_immutable_and_pickles():
    mine = J.copy()
    model = sn.Ising(mine)
    energy = model.energy(np.ones(5))
    mine *= 2
    assert np.array_equal(model.J, J)
    assert pickle.loads(pickle.dumps(model)).energy(np.ones(5)) == energy
    with pytest.raises(ValueError, match="read-only"):
        model.J[0, 1] = 1


@pytest.mark.parametrize("form", [np.array, sparse.coo_matrix, sparse.csr_array])
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (np.triu(J), r"triangular.*J \+ J.T"),
        (changed(J, (1, 3), 9), r"not symmetric: J\[1, 3\] is 9"),
        (changed(J, (2, 2), 1), r"J\[2, 2\] is 1.0, but the diagonal"),
        (changed(J, (1, 3), np.nan), r"J\[1, 3\] is nan"),
        (J[:4], "square"),
        (J * 1j, "real numbers"),
    ],
)
def test_bad_couplings_are_named(form, bad, message):
    with pytest.raises(ValueError, match=message):
        sn.Ising(form(bad))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sn.Ising(J, h=[1, 2]), "each of the 5 spins"),
        (lambda: sn.Ising(J, h=np.inf), "finite"),
        (lambda: sn.Ising(J).energy([1, 0, -1, 1, 1]), r"states\[1\] is 0 and states\[2\] is -1"),
        (lambda: sn.Ising(J).energy([1, 1, np.nan, 1, 1]), r"states\[2\] is nan"),
        (lambda: sn.Ising.from_edges([0, 1], [1, 0], 1), "more than once"),
        (lambda: sn.Ising.from_edges([0], [0], 1), "to itself"),
        (lambda: sn.Ising.from_edges([1], [3], 1, n=3), "numbered from 0"),
    ],
)
def test_other_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_huge_spin_number_is_refused_before_allocating():
    with pytest.raises(MemoryError, match="1,000,000,000,001 spins"):
        sn.Ising.from_edges([0], [10**12], 1)


@pytest.mark.parametrize("make", [sn.ferromagnet, lambda g: sn.Hopfield(np.ones(16), graph=g)])
def test_a_model_cannot_be_changed_through_its_arrays(make):
    model = make(sn.graphs.lattice((4, 4)))
    energy, J = model.energy(np.ones(16)), model.J
    assert np.shares_memory(J.data, model.J.data)
    with warnings.catch_warnings(action="ignore"):  # the libraries advise against both
        J.setdiag(1.0)
        model.h.shape = 4, 4
    assert model.n == 16 and sn.exact.solve(model, 0).energy == energy


def test_the_largest_couplings_do_not_overflow_unseen():
    model = sn.Ising([[0, 1.7e308], [np.nextafter(1.7e308, 0), 0]])
    assert model.J[0, 1] == pytest.approx(1.7e308)
    with pytest.raises(ValueError, match="terms overflow"):
        model.to_qubo()
