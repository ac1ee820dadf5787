import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from referees import all_states

BEST_CUTS = {
    "G1.txt": 11624,
    "G11.txt": 564,
    "G14.txt": 0.999 * 3064,
    "G22.txt": 0.999 * 13359,
    "t2g10_5555": 6049461,
    "t2g20_5555": 24838942,
    "t3g5_5555": 10933215,
    "t3g7_5555": 28302918,
}
MODELS = [
    sn.spin_glass(sn.graphs.lattice((8, 8)), bonds="pm", seed=1),
    sn.spin_glass(sn.graphs.random_regular(100, 3, seed=1), h=0.3, seed=1),
    sn.sherrington_kirkpatrick(600, seed=1),
]


@pytest.mark.parametrize("name", BEST_CUTS)
def test_the_best_known_cuts_are_reached(name, data_folder):
    model = sn.io.read_couplings(data_folder / name, maxcut=True)
    target = -model.J.sum() / 2 - 2 * BEST_CUTS[name]
    found = sn.ground_state(model, target=target, time_limit=60, seed=1)
    assert model.energy(found.state) == found.energy <= target and not found.proven


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_annealing_ends_in_minima_and_ignores_the_unit_of_energy(model):
    found, scaled = (sn.anneal(sn.Ising(k * model.J, k * model.h), 200, seed=1) for k in (1, 1000))
    assert np.array_equal(found.states, scaled.states)
    assert (found.states * model.local_fields(found.states)).min() >= 0
    assert np.array_equal(found.energy, model.energy(found.states))
    assert (
        found.energy.mean()
        < model.energy(
            sn.relax(model, sn.random_patterns(64, model.n, seed=1), seed=1).states
        ).min()
    )


@pytest.mark.parametrize(
    "model",
    [
        sn.sherrington_kirkpatrick(12, h=0.1, seed=1),
        sn.DenseMemory(sn.random_patterns(9, 12, seed=1)),
    ],
    ids=repr,
)
def test_a_small_model_is_enumerated(model):
    found = sn.ground_state(model)
    assert found.proven and found.energy == pytest.approx(model.energy(all_states(12)).min())


@pytest.mark.parametrize(
    "model",
    [
        sn.Ising([[0]], h=-2),
        sn.Ising(np.zeros((50, 50))),
        sn.ferromagnet(sn.graphs.lattice((40, 40)), h=-0.01),
        sn.ferromagnet(sn.graphs.lattice((40, 40)), J=-1),
        sn.spin_glass(sn.graphs.lattice(500, periodic=False), seed=1),
        sn.Ising(sn.Hopfield(sn.random_patterns(1, 60, seed=1)).J),
    ],
    ids=repr,
)
def test_a_state_that_satisfies_everything_is_proven(model):
    found = sn.ground_state(model)
    assert found.proven
    assert found.energy == pytest.approx(-abs(model.J).sum() / 2 - abs(model.h).sum())
    assert sn.anneal(model, 5, 2).states.shape == (2, model.n)


def test_disconnected_parts_each_reach_their_own_optimum_on_any_threads():
    parts = [sn.spin_glass(sn.graphs.lattice((4, 4)), h=0.2, seed=k) for k in range(60)]
    model = sn.Ising(sparse.block_diag([part.J for part in parts]), h=0.2)
    best = sum(sn.exact.solve(part, 0).ground_energy for part in parts)
    one, two = (
        sn.ground_state(model, target=best, time_limit=60, seed=1, threads=k) for k in (1, 2)
    )
    assert one.energy == pytest.approx(best) and not one.proven
    assert np.array_equal(one.state, two.state)


def test_the_search_finds_a_memory_and_ends_at_its_limit():
    net = sn.Hopfield(sn.random_patterns(3, 300, seed=1))
    found = sn.ground_state(net, time_limit=0.1, seed=1)
    assert found.energy == net.energy(net.patterns).min() and not found.proven


def test_a_target_spares_a_long_enumeration_and_one_out_of_reach_gets_the_proof():
    model = sn.sherrington_kirkpatrick(27, seed=1)
    proof = sn.ground_state(model, target=-1e9, seed=1)
    found = sn.ground_state(model, target=proof.energy, seed=1)
    assert proof.proven and not found.proven
    assert found.energy == pytest.approx(proof.energy)


def test_a_search_that_could_not_end_is_refused():
    with pytest.raises(ValueError, match="needs a limit or a target"):
        sn.ground_state(MODELS[0], time_limit=np.inf)


def test_a_pinned_spin_does_not_spoil_the_annealing():
    free = sn.spin_glass(sn.graphs.lattice((8, 8, 8)), seed=1)
    pinned = sn.Ising(free.J, np.r_[1e6, np.zeros(511)])
    plain, held = (free.energy(sn.anneal(model, 300, seed=1).states) for model in (free, pinned))
    assert held.mean() == pytest.approx(plain.mean(), rel=0.005)
