import numpy as np
import pytest
from scipy.special import expit, logsumexp

import spinnet as sn
from boltzmann_referees import (
    assert_drawn_from,
    every_state,
    ising_joint,
    joint,
    joint_log_weights,
    numbers,
    random_rbm,
)
from spinnet.boltzmann import RBM, DeepBeliefNetwork, equilibrium, valleys
from spinnet.boltzmann.contrast import Contrast
from spinnet.boltzmann.layers import Layers


@pytest.mark.parametrize(("n", "hidden"), [(5, 3), (3, 6), (1, 1)])
def test_a_small_machine_agrees_with_enumeration(n, hidden):
    rbm, v = random_rbm(n, hidden), every_state(n)
    P, table = joint(rbm), joint_log_weights(rbm)
    assert rbm.log_partition().log_z == pytest.approx(logsumexp(table), abs=1e-5)
    assert rbm.free_energy(v) == pytest.approx(-logsumexp(table, axis=1), abs=1e-5)
    assert np.exp(rbm.score_samples(v)) == pytest.approx(P.sum(axis=1), rel=1e-4)
    assert rbm.transform(v) == pytest.approx(P @ every_state(hidden) / P.sum(1)[:, None], abs=1e-5)
    assert ising_joint(rbm.to_ising(), n) == pytest.approx(P, rel=1e-4)
    assert_drawn_from(rbm.sample(20_000), P.sum(axis=1))
    assert_drawn_from(rbm.gibbs(np.zeros((5000, n)), 60), P.sum(axis=1))


@pytest.mark.parametrize(("n", "hidden"), [(33, 70), (64, 32), (1100, 5)])
def test_layers_of_any_width(n, hidden):
    rbm, v = random_rbm(n, hidden), np.random.default_rng(1).integers(2, size=(130, n))
    h = expit(v @ rbm.weights_.T + rbm.hidden_bias_)
    assert rbm.transform(2 * v - 1) == pytest.approx(h, abs=1e-4)
    assert rbm.reconstruct(v) == pytest.approx(
        expit(h @ rbm.weights_ + rbm.visible_bias_), abs=1e-4
    )


@pytest.mark.parametrize("method", ["persistent", "contrastive"])
def test_the_mean_step_is_the_gradient_by_enumeration(method):
    rbm, rng = random_rbm(4, 3), np.random.default_rng(1)
    v, h, P = every_state(4), every_state(3), joint(rbm)
    batch = rng.integers(2, size=(500, 4), dtype=np.uint8)
    mu, lam = np.float32([0.1, 0.5, 0.7, 0.3]), np.float32([0.2, 0.6, 0.9])
    gap = np.bincount(numbers(batch), minlength=16)[:, None] / 500 * P / P.sum(1)[:, None] - P
    dW = (h - lam).T @ gap.T @ (v - mu)
    expected = np.r_[dW.ravel(), gap.sum(1) @ v - lam @ dW, gap.sum(0) @ h - dW @ mu]

    def step():
        layers, chains = rbm._layers(), np.zeros((500, 3), np.uint8)
        Contrast(layers, mu, lam.copy(), chains, method, 30, 0.0, rng).step(batch, 1.0)
        assert np.array_equal(layers.visible.matrix, layers.hidden.matrix.T)
        return np.r_[layers.visible.matrix[:3, :4].ravel(), layers.visible.bias, layers.hidden.bias]

    before = np.r_[rbm.weights_.ravel(), rbm.visible_bias_, rbm.hidden_bias_]
    steps = np.array([step() for _ in range(25)]) - before
    errors = steps.std(axis=0, ddof=1) / 5
    assert (abs(steps.mean(axis=0) - expected) < 5 * errors).all()
    assert errors.max() < abs(expected).max() / 30


def test_weighted_states_stand_for_the_model_whatever_rows_they_come_from():
    rbm, rng = random_rbm(4, 3), np.random.default_rng(1)
    layers, rows = rbm._layers(), every_state(4).astype(np.uint8)
    totals = np.zeros((400, 8))
    for total in totals:
        states, log_weights = valleys.weighted_states(layers, layers.hidden.fields(rows), rng)
        np.add.at(total, numbers(states), np.exp(log_weights))
    gaps = totals.mean(axis=0) - np.exp(joint_log_weights(rbm)).sum(axis=0)
    assert (abs(gaps) < 4 * totals.std(axis=0) / 20).all()


def test_annealed_log_z_is_the_exact_one_within_its_error():
    rbm = random_rbm(30, 10)
    runs = [rbm.log_partition("annealed", sweeps=200, replicas=128, seed=seed) for seed in range(8)]
    exact = rbm.log_partition().log_z
    assert max(run.error for run in runs) < 0.1
    assert 0.1 < np.mean([((run.log_z - exact) / run.error) ** 2 for run in runs]) < 4


def test_a_valley_that_annealing_misses_is_reported():
    # One hidden unit, that turns on only if nearly all 100 visible ones are on.
    rbm = RBM.from_weights(np.full((1, 100), 8.0), np.full(100, -4.0), [-380.0], seed=0)
    rbm.counts_[:], rbm.examples_ = 0, np.ones((1, 100), np.uint8)
    with pytest.warns(sn.UnevenWeightsWarning, match="missed a valley"):
        found = rbm.log_partition("annealed", sweeps=50)
    assert not found.converged
    assert found.log_z == pytest.approx(rbm.log_partition().log_z, abs=0.01)


def test_annealed_samples_follow_the_model(monkeypatch):
    monkeypatch.setattr(equilibrium, "QUICK_TO_ENUMERATE", 0)
    rbm = random_rbm(5, 4)
    assert_drawn_from(rbm.sample(5000, sweeps=40), joint(rbm).sum(axis=1))


def test_fill_gives_conditional_probabilities():
    rbm, v = random_rbm(5, 4), every_state(5)
    P = joint(rbm).sum(axis=1) * (v[:, 0] == 1) * (v[:, 3] == 0)
    filled = rbm.fill([[1, np.nan, np.nan, -1, np.nan], [1, -1, -1, 1, 1]], replicas=500)
    assert filled[0] == pytest.approx(P @ v / P.sum(), abs=0.01)
    assert filled[1].tolist() == [1, 0, 0, 1, 1]


@pytest.mark.parametrize("chunk", [1, 10, 100])
def test_partial_fit_learns_a_rate_in_chunks_of_any_size(chunk):
    rows, rbm = np.random.default_rng(0).random((1003, 10)) < 0.1, RBM(8, seed=0)
    for first in range(0, len(rows), chunk):
        rbm.partial_fit(rows[first : first + chunk])
    v = every_state(10)
    assert np.exp(rbm.score_samples(v)) @ v == pytest.approx(rows.mean(axis=0), abs=0.01)


@pytest.mark.parametrize("method", ["persistent", "contrastive", "streamed"])
def test_it_learns_a_planted_machine(method):
    teacher = random_rbm(8, 2, seed=3)
    teacher.weights_ *= 2
    rows = teacher.sample(64 * 40 + 1)  # so that the last batch has one row
    if method == "streamed":
        rbm = RBM(4, rate=0.5, spread=0.5, seed=0)
        for _ in range(30):
            rbm.partial_fit(rows)
    else:
        rbm = RBM(4, epochs=30, method=method, seed=0).fit(rows)
    rates, best = rows.mean(axis=0), teacher.log_likelihood(rows)
    independent = rates @ np.log(rates) + (1 - rates) @ np.log1p(-rates)
    assert best - rbm.log_likelihood(rows) < 0.2 * (best - independent)


def test_valleys_that_trap_chains_get_their_shares():
    rng = np.random.default_rng(0)
    prototypes = rng.random((2, 200)) < 0.5
    rows = prototypes[(rng.random(1000) < 0.2).astype(int)] ^ (rng.random((1000, 200)) < 0.05)
    rbm = RBM(8, batch_size=32, seed=0).fit(rows)
    assert (rbm.method, rbm.method_) == ("auto", "weighted")
    second = (rbm.sample(2000) == prototypes[1]).mean(axis=1) > 0.8
    assert second.mean() == pytest.approx(0.2, abs=0.05)


def test_a_stream_frees_its_trapped_chains(tmp_path):
    rng = np.random.default_rng(0)
    prototypes = rng.random((3, 400)) < 0.5
    rows = prototypes[rng.integers(3, size=3000)] ^ (rng.random((3000, 400)) < 0.05)
    rbm, plain, weighted = (
        RBM(8, batch_size=16, method=method, seed=0)
        for method in ("auto", "persistent", "weighted")
    )
    for chunk in np.array_split(rows, 7) * 3:
        if rbm.partial_fit(chunk).rivals_:  # a file keeps the copy that is on trial
            sn.io.save(tmp_path / "rbm.nc", rbm)
            rbm = sn.io.load(tmp_path / "rbm.nc")
        plain.partial_fit(chunk)
        weighted.partial_fit(chunk)
    assert (rbm.method_, rbm.rows_seen_) == ("weighted", 9000)
    assert (
        plain.log_likelihood(rows) < 1.1 * weighted.log_likelihood(rows) < rbm.log_likelihood(rows)
    )


def test_sixteen_hidden_units_beat_independent_pixels(data_folder):
    digits = sn.io.read_patterns(data_folder / "t10k-images-idx3-ubyte.gz").patterns > 0
    train, test = digits[::2], digits[1::2]
    rates = (train.sum(axis=0) + 0.5) / (len(train) + 1)
    independent = (test @ np.log(rates) + ~test @ np.log1p(-rates)).mean()
    assert RBM(16, epochs=10, seed=0).fit(train).log_likelihood(test) > independent + 30


def test_a_deep_belief_network_agrees_with_enumeration():
    v = every_state(4)
    network = DeepBeliefNetwork((3, 4, 2), epochs=1, seed=0).fit(v)
    assert [rbm.weights_.shape for rbm in network.rbms_] == [(3, 4), (4, 3), (2, 4)]
    network.rbms_ = [random_rbm(4, 3, 1), random_rbm(3, 4, 2), random_rbm(4, 2, 3)]
    first, second, top = map(joint, network.rbms_)
    P = (first / first.sum(axis=0)) @ (second / second.sum(axis=0)) @ top.sum(axis=1)
    assert_drawn_from(network.sample(20_000), P)
    assert network.score_samples(v, draws=50_000) == pytest.approx(np.log(P), abs=0.1)
    for rbm in network.rbms_:
        v = expit(v @ rbm.weights_.T + rbm.hidden_bias_)
    assert network.transform(every_state(4)) == pytest.approx(v, abs=1e-5)


@pytest.mark.parametrize(("n", "hidden", "rows"), [(1, 1, 1), (32, 33, 2), (301, 70, 259)])
def test_a_step_agrees_with_its_formula_past_the_edges_of_the_tables(n, hidden, rows):
    rng = np.random.default_rng(2)
    W, mu, lam = (rng.random(shape, np.float32) for shape in ((hidden, n), n, hidden))
    W, b = (W - 0.5) / n**0.5, lam - 0.5
    a = np.where(mu > 0.5, 1e3, -1e3)  # so that the fantasies are known
    batch = (rng.random((rows, n)) < rng.random((rows, 1)) ** 3).view(np.uint8)
    layers, chains = Layers.of(W, a, b), np.zeros((3, hidden), np.uint8)
    np.testing.assert_allclose(layers.hidden.fields(batch), batch @ W.T + b, atol=1e-5)

    contrast = Contrast(layers, mu, lam.copy(), chains, "persistent", 1, 0.1, rng)
    contrast.step(batch, 0.5)
    v, shares = np.vstack([batch, a > 0]), np.r_[np.full(rows, 0.5 / rows), -0.5]
    h = 1 / (1 + np.exp(-v.astype(float) @ W.T - b)) - lam
    dW = (shares * h.T) @ (v - mu)
    np.testing.assert_allclose(layers.visible.matrix[:hidden, :n], 0.95 * W + dW, atol=1e-5)
    np.testing.assert_allclose(layers.hidden.bias, b + shares @ h - dW @ mu, atol=1e-4)
    np.testing.assert_allclose(contrast.hidden_rates, lam + h[:-1].sum(axis=0) / 1000, atol=1e-5)
    assert np.count_nonzero(layers.hidden.matrix) == W.size  # the padding stays empty
