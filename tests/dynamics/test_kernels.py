"""Each kernel behind `sample` gives the Boltzmann distribution, and repeats itself exactly."""

import numpy as np
import pytest
from scipy import sparse

import spinnet as sn
from referees import (
    all_states,
    boltzmann_p_value,
    dense_couplings,
    energies,
    laid_out,
    random_couplings,
)
from spinnet.dynamics import fleets, moves

T, COPIES, SIGNIFICANCE = 2.0, 30_000, 1e-4
FRUSTRATED = sn.graphs.triangular((2, 3))  # an odd ring runs along its periodic side
SMALL = {
    "whole": sn.spin_glass(FRUSTRATED, bonds="pm", h=[1, 0, 0, -1, 0, 2], seed=1),
    "even": sn.ferromagnet(sn.graphs.lattice(7), J=-1),  # every field is even, and ties abound
    "real": sn.spin_glass(FRUSTRATED, h=np.linspace(-0.6, 0.9, 6), seed=1),
}
LAYOUTS = ["Replicas", "Diagonals", "Gathers"]


@pytest.fixture
def used(monkeypatch):
    """The names of the flock, and of its geometry and rule, that the last run used."""
    names, choose = set(), moves.single_spin_fleet

    def watch(*arguments):
        fleet = choose(*arguments)
        flock = fleet.new_flock()
        names.clear()
        names.update(type(part).__name__ for part in (flock, *flock))
        return fleet

    monkeypatch.setattr(moves, "single_spin_fleet", watch)
    return names


def side_by_side(small, layout, copies=COPIES):
    """A model and a number of replicas that hold these copies, and where their spins are."""
    if layout == "Replicas":
        return small, copies, np.arange(small.n)
    order = np.arange(copies * small.n).reshape(copies, -1).T.ravel()
    order = np.random.default_rng(1).permutation(order) if layout == "Gathers" else order
    J = sparse.csr_array(sparse.kron(sparse.eye_array(copies), small.J))[order][:, order]
    return sn.Ising(J, np.tile(small.h, copies)[order]), 1, order.argsort()


def p_value(small, states, T=T):
    energy = energies(dense_couplings(small), small.h, all_states(small.n))
    return boltzmann_p_value(energy, T, states.reshape(-1, small.n))


@pytest.mark.parametrize("update", ["glauber", "metropolis"])
@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_lanes_follow_boltzmann(layout, kind, update, used, monkeypatch):
    monkeypatch.setattr(fleets, "coloured_fleet", lambda *_: None)
    model, replicas, places = side_by_side(SMALL[kind], layout)
    options = {"start": np.ones(model.n), "update": update, "order": "fixed", "record": "history"}
    run = sn.sample(model, T, 200, burn_in=40, every=40, replicas=replicas, seed=1, **options)
    assert {layout, "SplitRule" if kind == "real" else "SteppedRule"} <= used
    assert p_value(SMALL[kind], run.history[..., places]) > SIGNIFICANCE
    assert p_value(SMALL[kind], run.history[..., places], 1.05 * T) < SIGNIFICANCE
    assert np.allclose(run.energy[-1], model.energy(run.states), rtol=1e-11, atol=1e-10)
    assert np.array_equal(run.magnetization[-1], run.states.mean(axis=1, dtype=float))


@pytest.mark.parametrize("update", ["glauber", "metropolis"])
@pytest.mark.parametrize("kind", SMALL)
def test_colours_follow_boltzmann(kind, update, used, monkeypatch):
    monkeypatch.setattr(fleets, "sliced_fleet", lambda *_: None)
    model, _, places = side_by_side(SMALL[kind], "Gathers")
    options = {"start": np.ones(model.n), "update": update, "order": "fixed", "record": "history"}
    run = sn.sample(model, T, 200, burn_in=40, every=40, seed=1, **options)
    assert "ColourFlock" in used
    assert p_value(SMALL[kind], run.history[..., places]) > SIGNIFICANCE
    assert p_value(SMALL[kind], run.history[..., places], 1.05 * T) < SIGNIFICANCE
    assert np.allclose(run.energy[-1], model.energy(run.states), 1e-8 * (kind == "real"), 0)
    assert np.array_equal(run.magnetization[-1], run.states.mean(axis=1, dtype=float))


@pytest.mark.parametrize("bonds", ["pm", "gaussian"])
def test_colours_agree_with_random_order_on_many_bonds_some_clamped(bonds, used):
    model = sn.spin_glass(sn.graphs.erdos_renyi(1500, 21, seed=1), bonds=bonds, h=1, seed=1)
    held = np.arange(1500) % 3 == 0
    options = {"start": np.ones(1500), "clamp": held, "burn_in": 100, "seed": 1}
    general = sn.sample(model, 4, 1000, **options)
    colours = sn.sample(model, 4, 1000, order="fixed", **options)
    assert "ColourFlock" in used
    assert (colours.states[:, held] == 1).all()
    assert colours.energy[-1] == pytest.approx(model.energy(colours.states), rel=1e-8)
    ours, theirs = sn.estimate(colours.energy), sn.estimate(general.energy)
    assert abs(ours.mean - theirs.mean) < 4 * np.hypot(ours.error, theirs.error) < 40


@pytest.mark.parametrize("scale", [1e-290, 1000, 1e290])
def test_colours_move_alike_in_any_unit(scale, used):
    model = KERNELS["ColourFlock"][0]
    plain, scaled = (
        sn.sample(sn.Ising(model.J * x, model.h * x), T * x, 30, order="fixed", seed=1)
        for x in (1, scale)
    )
    assert "ColourFlock" in used
    assert np.array_equal(plain.states, scaled.states)
    assert np.allclose(plain.energy, scaled.energy / scale, rtol=1e-8)


@pytest.mark.parametrize("pin", [0, 300, 3e4])
def test_a_pinning_field_leaves_equal_bonds_their_energy(pin):
    h = np.r_[pin, -pin, 0.1 * np.random.default_rng(1).normal(size=1498)]
    model = sn.ferromagnet(sn.graphs.erdos_renyi(1500, 12, seed=1), h=h)
    run = sn.sample(
        model, 3, 9, start=np.ones(1500), clamp=np.arange(1500) < 2, order="fixed", seed=1
    )
    assert run.energy[-1] == pytest.approx(model.energy(run.states), rel=1e-8)


@pytest.mark.parametrize("kernel", ["Replicas", "ColourFlock"])
def test_a_temperature_near_overflow_is_infinite(kernel):
    model, replicas, _ = KERNELS[kernel]
    hot, infinite = (
        sn.sample(model, T, 3, replicas=replicas, order="fixed", seed=1) for T in (1e307, np.inf)
    )
    assert np.array_equal(hot.states, infinite.states)


def test_colours_hold_the_largest_fields_that_fit(used):
    """Each spin of an ordered ferromagnet feels the strongest possible field."""
    model = sn.ferromagnet(sn.graphs.random_regular(2000, 13, seed=1), h=np.pi)
    run = sn.sample(model, 0.5, 5, start=np.ones(2000), order="fixed", seed=1)
    assert "ColourFlock" in used
    assert np.allclose(run.energy, -2000 * (6.5 + np.pi), rtol=1e-8)


@pytest.mark.parametrize("update", ["wolff", "swendsen-wang"])
@pytest.mark.parametrize("kind", [*SMALL, "free"])
def test_cluster_moves_follow_boltzmann(kind, update):
    small = SMALL.get(kind) or sn.Ising(np.zeros((4, 4)))
    run = sn.sample(small, T, 1, burn_in=90, replicas=COPIES // 2, update=update, seed=1)
    assert p_value(small, run.states) > SIGNIFICANCE
    assert kind == "free" or p_value(small, run.states, 1.15 * T) < SIGNIFICANCE
    assert np.allclose(run.energy[-1], small.energy(run.states))


@pytest.mark.parametrize("update", ["metropolis", "wolff", "swendsen-wang"])
def test_clamped_spins_give_the_conditional_distribution(update):
    small, held, start = SMALL["real"], np.arange(6) < 2, np.array([1, -1, 1, 1, 1, 1])
    options = {"start": start, "clamp": held, "update": update, "order": "fixed", "seed": 1}
    run = sn.sample(small, T, 1, burn_in=90, replicas=10_000, **options)
    J = dense_couplings(small)
    rest = sn.Ising(J[2:, 2:], small.h[2:] + J[2:, :2] @ start[:2])
    assert (run.states[:, held] == start[held]).all()
    assert p_value(rest, run.states[:, ~held]) > SIGNIFICANCE
    assert np.allclose(run.energy[-1], small.energy(run.states))


def test_dense_real_couplings_follow_boltzmann(used, monkeypatch):
    monkeypatch.setattr(fleets, "sliced_fleet", lambda *_: None)
    small = SMALL["real"]
    model = laid_out(
        np.kron(dense_couplings(small), np.eye(25)), np.repeat(small.h, 25), dense=True
    )
    run = sn.sample(
        model, T, 1, burn_in=80, replicas=1000, update="metropolis", order="fixed", seed=1
    )
    states = run.states.reshape(-1, 6, 25).swapaxes(1, 2)
    assert "DenseFlock" in used
    assert p_value(small, states) > SIGNIFICANCE > p_value(small, states, 1.1 * T)
    assert np.allclose(run.energy[-1], model.energy(run.states), rtol=1e-7)


@pytest.mark.parametrize("update", ["glauber", "metropolis"])
@pytest.mark.parametrize("T", [0, 2, 9, np.inf])
@pytest.mark.parametrize("kind", ["whole", "real fields", "wide"])
def test_dense_couplings_move_as_the_general_kernel_does(kind, T, update, used, monkeypatch):
    J, held = random_couplings(201, 1, [-1, 1]), np.arange(201) % 7 == 0
    sizes = np.geomspace(1e-9, 1, 201)
    J, h = {
        "whole": (J, 2),
        "real fields": (J, np.linspace(-3, 3, 201)),
        "wide": (J * np.outer(sizes, sizes), np.r_[1e12, np.zeros(200)]),
    }[kind]
    options = {"start": np.ones((3, 201)), "clamp": held, "order": "fixed", "update": update}
    monkeypatch.setattr(fleets, "sliced_fleet", lambda *_: None)
    blocked = sn.sample(sn.Ising(J, h), T, 20, record="history", seed=1, **options)
    assert "DenseFlock" in used
    monkeypatch.setattr(fleets, "_LEAST_DENSE", 1000)
    general = sn.sample(sn.Ising(J, h), T, 20, record="history", seed=1, **options)
    assert "SerialFlock" in used
    assert np.array_equal(blocked.history, general.history)
    assert np.allclose(blocked.energy, general.energy, rtol=1e-14)


@pytest.mark.parametrize("update", ["glauber", "metropolis"])
@pytest.mark.parametrize("T", [0, 1, 4, np.inf])
@pytest.mark.parametrize("bonds", ["pm", "gaussian"])
def test_screening_a_sparse_sweep_changes_no_flip(bonds, T, update, monkeypatch):
    glass = sn.spin_glass(sn.graphs.erdos_renyi(333, 14, seed=1), bonds=bonds, h=1, seed=1)
    options = {"start": np.ones(333), "clamp": np.arange(333) == 70, "update": update, "seed": 1}
    monkeypatch.setattr(fleets, "_quickest", lambda e, _, job, __: fleets.serial_fleet(e, job))
    screened, plain = (
        sn.sample(
            laid_out(glass.J, glass.h, dense), T, 30, order="fixed", record="history", **options
        )
        for dense in (False, True)
    )
    assert np.array_equal(screened.history, plain.history)


def test_wolff_takes_a_hub_with_more_bonds_than_it_lines_up():
    weights = np.random.default_rng(1).normal(size=3001)
    star = sn.Ising.from_edges(np.zeros(3001), np.arange(1, 3002), weights)
    run = sn.sample(star, 1, 600, burn_in=100, replicas=4, update="wolff", seed=1)
    energy = sn.estimate(run.energy)
    assert abs(energy.mean + weights @ np.tanh(weights)) < 4 * energy.error < 10


KERNELS = {
    "Replicas": (sn.spin_glass(sn.graphs.random_regular(50, 3, seed=1), seed=1), 70, "glauber"),
    "Diagonals": (sn.ferromagnet(sn.graphs.triangular(33)), 3, "metropolis"),
    "Gathers": (sn.spin_glass(sn.graphs.random_regular(3000, 3, seed=1), seed=1), 3, "glauber"),
    "ColourFlock": (
        sn.spin_glass(sn.graphs.erdos_renyi(700, 9, seed=1), h=0.3, seed=1),
        3,
        "glauber",
    ),
    "DenseFlock": (sn.sherrington_kirkpatrick(500, seed=1), 5, "glauber"),
    "wolff": (sn.ferromagnet(sn.graphs.lattice((9, 9))), 3, "wolff"),
    "swendsen-wang": (sn.ferromagnet(sn.graphs.lattice((9, 9)), h=0.1), 3, "swendsen-wang"),
}


@pytest.mark.parametrize("kernel", KERNELS)
def test_threads_and_interruptions_change_nothing(kernel, used):
    model, replicas, update = KERNELS[kernel]
    options = {"update": update, "order": "fixed"}
    whole = sn.sample(model, T, 200, replicas=replicas, seed=1, threads=2, **options)
    first = sn.sample(model, T, 21, replicas=replicas, seed=1, threads=1, record="q", **options)
    second = sn.sample(model, T, 179, start=first, threads=1, **options)
    assert kernel in used or kernel == update
    assert np.array_equal(whole.energy, np.vstack([first.energy, second.energy]))
    assert np.array_equal(whole.states, second.states)


@pytest.mark.parametrize("kernel", [*KERNELS, "serial"])
@pytest.mark.parametrize(("run", "T"), [(sn.sample, 2.0), (sn.temper, [2.0, 2.02, 2.04])])
def test_a_run_goes_on_from_files_bit_for_bit(run, T, kernel, tmp_path):
    model, replicas, update = KERNELS.get(kernel, KERNELS["Gathers"])
    options = {"update": update, "order": "random" if kernel == "serial" else "fixed"}
    whole = run(model, T, 60, replicas=replicas, seed=1, **options)
    sn.io.save(tmp_path / "model.nc", model)
    sn.io.save(tmp_path / "run.nc", run(model, T, 21, replicas=replicas, seed=1, **options))
    model, first = (sn.io.load(tmp_path / name) for name in ("model.nc", "run.nc"))
    second = run(model, T, 39, start=first, **options)
    assert np.array_equal(whole.energy[21:], second.energy)
    assert np.array_equal(whole.states, second.states)


@pytest.mark.parametrize("kernel", KERNELS)
def test_zero_temperature_never_climbs_and_infinite_forgets(kernel):
    model, replicas, update = KERNELS[kernel]
    options = {"replicas": replicas, "update": update, "order": "fixed", "seed": 1}
    assert np.diff(sn.sample(model, 0, 40, **options).energy, axis=0).max() < 1e-5
    m = sn.sample(model, np.inf, 400, burn_in=40, start=np.ones(model.n), **options).magnetization
    assert model.n * np.mean(m**2) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("replicas", [2, 64])
@pytest.mark.parametrize("bonds", ["pm", "gaussian"])
def test_replicas_are_independent(bonds, replicas):
    model = sn.spin_glass(sn.graphs.lattice((24, 24)), bonds=bonds, seed=1)
    q = sn.estimate(
        sn.sample(model, 3, 3000, replicas=replicas, order="fixed", record="q", seed=1).q
    )
    assert abs(q.mean) < 4 * q.error < 0.01


def test_flips_rarer_than_the_16_bit_noise_keep_their_rate(used):
    n, chance = 64_000, 1 / (1 + np.exp(2 / 0.16))  # a quarter of a step of 2⁻¹⁶
    free = sn.Ising.from_edges([], [], [], h=np.ones(n))
    flipped = n * (1 - sn.sample(free, 0.16, 8000, order="fixed", seed=1).magnetization) / 2
    assert "SteppedRule" in used
    assert flipped.mean() == pytest.approx(n * chance, rel=0.1)


@pytest.mark.parametrize("update", ["metropolis", "wolff", "swendsen-wang"])
def test_error_bars_cover_the_exact_torus_two_times_in_three(update):
    model, critical = (
        sn.ferromagnet(sn.graphs.lattice((16, 16))),
        sn.theory.ising.critical_temperature(),
    )
    sweeps = 12_000 if update == "metropolis" else 2000
    run = sn.sample(
        model, critical, sweeps, burn_in=300, replicas=128, update=update, order="fixed", seed=1
    )
    misses = [((e := sn.estimate(x)).mean + 1.4530648528) / e.error for x in run.energy.T / 256]
    assert np.mean(np.abs(misses) < 1) == pytest.approx(0.68, abs=0.12)
    whole = sn.estimate(run.energy / 256)
    assert abs(whole.mean + 1.4530648528) < 3 * whole.error < 0.003


def test_wolff_gets_from_a_hot_start_to_equilibrium():
    model = sn.ferromagnet(sn.graphs.lattice((128, 128)))
    run = sn.sample(model, 2.0, 20, burn_in=100, update="wolff", seed=1)
    assert run.energy.mean() / model.n == pytest.approx(sn.theory.ising.energy(2.0), abs=0.02)
    assert run.clusters == 1


def test_cluster_moves_take_a_hopfield_network_and_refuse_a_dense_memory():
    xi = sn.random_patterns(2, 6, seed=1)
    run = sn.sample(
        sn.Hopfield(xi), 0.8, 0, burn_in=20, replicas=9000, update="swendsen-wang", seed=1
    )
    assert p_value(sn.Hopfield(xi), run.states, 0.8) > SIGNIFICANCE
    with pytest.raises(TypeError, match="wolff update needs pairwise couplings"):
        sn.sample(sn.DenseMemory(xi), 1, 1, update="wolff")


def test_a_huge_field_does_not_turn_the_others_into_ties():
    glass = sn.spin_glass(sn.graphs.lattice((16, 16)), seed=1)
    minimum = sn.relax(glass, np.ones(256), seed=1).states
    pinned = sn.Ising(glass.J, np.r_[1e12 * minimum[0], np.zeros(255)])
    assert (
        sn.sample(pinned, 0, 5, start=minimum, replicas=32, order="fixed").states == minimum
    ).all()


@pytest.mark.parametrize("size", [1, 50, np.pi])
def test_a_hub_on_a_lattice_stays_in_lanes(size, used):
    lattice = sn.spin_glass(sn.graphs.lattice((40, 40)), bonds="pm", seed=1).J.tolil()
    lattice[0, 2:1000:3] = lattice[2:1000:3, 0] = 1
    lattice[700, 701] = lattice[701, 700] = size
    model = sn.Ising(lattice)
    general = sn.sample(model, T, 1500, burn_in=100, seed=1)
    lanes = sn.sample(model, T, 1500, burn_in=100, order="fixed", seed=1)
    assert "Diagonals" in used
    assert lanes.energy[-1] == pytest.approx(model.energy(lanes.states), rel=1e-10)
    ours, theirs = sn.estimate(lanes.energy), sn.estimate(general.energy)
    assert abs(ours.mean - theirs.mean) < 4 * np.hypot(ours.error, theirs.error) < 15


@pytest.mark.parametrize(("run", "T"), [(sn.sample, 2.0), (sn.temper, [1.0, 2.0, 3.0])])
@pytest.mark.parametrize("replicas", [2, 7, 43])
def test_link_overlaps_of_many_pairs_are_those_of_their_states(replicas, run, T):
    model, wanted = sn.spin_glass(sn.graphs.lattice((17, 17)), seed=1), ["history", "link_overlap"]
    result = run(model, T, 3, replicas=replicas, order="fixed", record=wanted, seed=1)
    q = result.history[..., :-1:2, :] * result.history[..., 1::2, :]
    i, j = model.J.nonzero()
    assert np.array_equal(result.link_overlap, (q[..., i] * q[..., j]).mean(axis=-1, dtype=float))


@pytest.mark.parametrize("update", ["glauber", "metropolis"])
def test_skipping_the_costs_of_the_other_parity_changes_nothing(update, monkeypatch):
    def runs():
        model = sn.spin_glass(sn.graphs.erdos_renyi(200, 9, seed=1), bonds="pm", seed=1)
        options = {"replicas": 29, "update": update, "order": "fixed", "seed": 1}
        return [sn.sample(model, T, 30, **options).states for T in (0, 0.3, 1, 3, np.inf)]

    def every_step(*arguments):
        flock = new_flock(*arguments)
        strides.append(flock.rule.stride)
        return flock._replace(rule=flock.rule._replace(stride=1))

    skipping, new_flock, strides = runs(), fleets.sliced._new_flock, []
    monkeypatch.setattr(fleets.sliced, "_new_flock", every_step)
    assert np.array_equal(skipping, runs())
    assert strides == [2] * 5
