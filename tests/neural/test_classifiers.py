import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_digits, load_wine
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import spinnet as sn
from spinnet.neural import MLP, HebbianNetwork, NotFittedError, NoveltyFilter, Perceptron

SQUARE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
AND, OR, XOR = [0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]
ESSAY = [[0, 1, 0], [1, 0, 1], [1, 0, 0]], [1, 0, 1]
CLASSIFIERS = [Perceptron(seed=1), MLP(8, seed=1)]


@pytest.mark.parametrize(("rule", "margin"), [("classic", 0), ("margin", 0), ("margin", 0.5)])
def test_the_perceptron_follows_its_formula(rule, margin):
    xi, zeta = sn.random_patterns(15, 12, seed=1), sn.random_patterns(15, 3, seed=2)
    w = np.zeros((3, 12))
    for _, (x, z) in itertools.product(range(200), zip(xi, zeta, strict=True)):
        step = 1 - z * np.sign(w @ x) if rule == "classic" else 12 * margin - z * (w @ x) >= 0
        w += 0.25 * np.outer(step * z, x)
    plain = {"bias": False, "standardize": False, "shuffle": False}
    net = Perceptron(rule=rule, margin=margin, rate=0.25, **plain).fit(xi, zeta)
    assert net.converged_
    np.testing.assert_array_equal(net.weights_, w)
    np.testing.assert_array_equal(net.predict(xi), zeta)


def test_the_perceptron_converges_on_just_the_separable_functions():
    cube = np.array(list(itertools.product([0.1, 0.7], repeat=3))) * [1, 1e-6, 1e6] + 3
    nets = [
        (y, Perceptron(max_epochs=200, seed=1).fit(cube, y))
        for y in itertools.product([0, 1], repeat=8)
    ]
    assert sum(net.converged_ for _, net in nets) == 104  # the threshold functions of three inputs
    assert all(net.converged_ == (net.score(cube, y) == 1) for y, net in nets)
    assert not Perceptron(seed=1).fit(SQUARE, XOR).converged_


def test_the_perceptron_agrees_with_a_linear_program():
    rng = np.random.default_rng(1)
    for _ in range(30):
        X, y = rng.normal(size=(10, 5)), rng.choice([-1, 1], 10)
        separable = linprog(np.zeros(5), -y[:, None] * X, -np.ones(10), bounds=(None, None)).success
        assert Perceptron(bias=False, seed=1).fit(X, y).converged_ == separable


def test_a_perceptron_that_cannot_converge_is_still_near_the_best_plane():
    rng = np.random.default_rng(1)
    y = rng.choice([-1, 1], 2000)
    X = rng.normal(size=(2000, 3)) + y[:, None] * [1, 0, 0]
    best = np.mean(np.sign(X[:, 0]) == y)
    assert all(
        Perceptron(max_epochs=20, seed=k).fit(X, y).score(X, y) > best - 0.01 for k in range(5)
    )


@pytest.mark.parametrize("hidden", [(3,), (4, 2)])
def test_online_backpropagation_follows_its_formula(hidden):
    X, y = ESSAY[0], np.array([[1, 0], [0, 1], [1, 1]])
    net = MLP(hidden, method="online", rate=0.5, threshold_rate=0.2, epochs=0, seed=1)
    w, theta = net.fit(X, y).weights_, net.thresholds_
    for _, (x, wanted) in itertools.product(range(50), zip(X, y, strict=True)):
        N = [np.array(x)]
        for k in range(len(w)):
            N.append(expit(w[k] @ N[k] - theta[k]))
        error = wanted - N[-1]
        for k in reversed(range(len(w))):
            delta = error * N[k + 1] * (1 - N[k + 1])
            error = w[k].T @ delta
            w[k], theta[k] = w[k] + 0.5 * np.outer(delta, N[k]), theta[k] - 0.2 * delta
    net.set_params(epochs=50).fit(X, y)
    for ours, expected in zip(net.weights_ + net.thresholds_, w + theta, strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-12)


@pytest.mark.parametrize("method", ["adam", "online"])
def test_gradients_agree_with_finite_differences(method):
    X, y = np.random.default_rng(1).normal(size=(9, 3)), np.arange(9) % 3
    net = MLP((4, 2), method=method, epochs=3, seed=1).fit(X, y)

    def loss():
        wrong = np.abs(net.outputs(X) - np.eye(3)[y])
        return np.sum(wrong**2 / 2 if method == "online" else -np.log(1 - wrong)) / len(X)

    value, *slopes = net.gradient(X, y)
    assert value == pytest.approx(loss())
    for array, slope in zip(net.weights_ + net.thresholds_, slopes[0] + slopes[1], strict=True):
        for index in np.ndindex(array.shape):
            array[index] += 1e-5
            above = loss()
            array[index] -= 2e-5
            assert slope[index] == pytest.approx((above - loss()) / 2e-5, abs=1e-8)
            array[index] += 1e-5


def test_four_hidden_units_solve_xor():
    assert sum(MLP(4, seed=k).fit(SQUARE, XOR).score(SQUARE, XOR) == 1 for k in range(20)) >= 19


def test_the_defaults_learn_digits():
    X, X_test, y, y_test = train_test_split(*load_digits(return_X_y=True), random_state=0)
    net = MLP(seed=1).fit(X, y)
    assert net.converged_ and net.score(X_test, y_test) >= 0.95
    probabilities = net.predict_proba(X_test)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(probabilities.argmax(axis=1), net.predict(X_test))
    assert Perceptron(seed=1).fit(X, y).score(X_test, y_test) >= 0.92


def test_the_essays_run_learns_its_examples_and_orders_its_probes():
    nets = [MLP(3, method="online", seed=seed).fit(*ESSAY) for seed in range(10)]
    for net in nets:
        assert net.converged_ and net.score(*ESSAY) == 1
        first, second = net.outputs([[0.75, 0.2, 0.67], [0.75, 0.2, 0.25]])
        assert first < second
    assert np.abs(nets[0].weights_[0] - nets[1].weights_[0]).max() > 0.5


@pytest.mark.parametrize("net", CLASSIFIERS, ids=repr)
def test_labels_come_back_as_they_were_spelt(net):
    spellings = [np.array(AND) > 0, 2 * np.array(AND) - 1, pd.Series(["no"] * 3 + ["yes"])]
    for y in [*spellings, np.column_stack([AND, OR]), [7] * 4]:
        np.testing.assert_array_equal(net.fit(SQUARE, y).predict(SQUARE), y)
    assert net.fit(SQUARE, AND).score(SQUARE, spellings[1]) == 1


@pytest.mark.parametrize("net", CLASSIFIERS, ids=repr)
def test_scikit_learn_can_use_a_classifier(net):
    X, y = load_wine(return_X_y=True)  # sorted by class, in very different units
    assert is_classifier(net)
    assert cross_val_score(net, X, y, cv=3).mean() > 0.9
    assert cross_val_score(make_pipeline(MinMaxScaler(), net), X, y, cv=3).mean() > 0.9


@pytest.mark.parametrize("step", [HebbianNetwork(30, rate=1e-4, seed=1), NoveltyFilter()], ids=repr)
def test_scikit_learn_can_use_a_stream_learner(step):
    X = np.random.default_rng(1).normal(size=(300, 2))
    y = np.hypot(*X.T) > 1.2 if isinstance(step, NoveltyFilter) else X[:, 0] > 0
    assert cross_val_score(make_pipeline(step, Perceptron(seed=1)), X, y, cv=3).mean() > 0.8


@pytest.mark.parametrize(
    "net",
    [
        Perceptron(seed=np.random.default_rng(1)),
        MLP((3, 2), epochs=5, seed=1),
        HebbianNetwork((3, 2), bounds=(0, np.inf)),
        NoveltyFilter(warm_up=2),
    ],
    ids=lambda net: type(net).__name__,
)
def test_estimators_survive_pickles_and_files(net, tmp_path):
    net.fit(SQUARE, ["a", "bé", "c", "c"])
    sn.io.save(tmp_path / "net.nc", net)
    copies = [sn.io.load(tmp_path / "net.nc"), pickle.loads(pickle.dumps(net))]
    method = "predict" if is_classifier(net) else "run"
    expected = getattr(net, method)(SQUARE)
    for copy in copies:
        np.testing.assert_array_equal(getattr(copy, method)(SQUARE), expected)
        assert vars(copy).keys() == vars(net).keys()
    assert not hasattr(clone(net), "n_features_in_")


def test_parameters():
    assert repr(MLP(4).set_params(seed=1)) == "MLP(hidden=4, seed=1)"
    with pytest.raises(ValueError, match="no parameter 'depth'"):
        MLP().set_params(depth=2)
    for net in (MLP(0), MLP(rate=-1), MLP(method="sgd"), Perceptron(rule="classic", margin=1)):
        with pytest.raises(ValueError, match=r"hidden|rate|method|margin"):
            net.fit(SQUARE, AND)


@pytest.mark.parametrize("net", CLASSIFIERS, ids=repr)
def test_bad_input_is_named(net):
    with pytest.raises(NotFittedError, match="call fit"):
        clone(net).predict(SQUARE)
    for X, y, cause in [
        ([[0, np.nan]], [1], r"X\[0, 1\] is nan"),
        ([0, 1], [0, 1], "samples, features"),
        (SQUARE, [0, 1], r"4 samples, but y has shape \(2,\)"),
        (SQUARE, [0, 1, np.nan, 1], r"y\[2\] is nan"),
        (SQUARE, ["a", None, "b", "b"], "missing labels"),
        (SQUARE, [0.5, 1, 0, 1], "fractions"),
        (SQUARE, 3 * SQUARE, "two values"),
    ]:
        with pytest.raises(ValueError, match=cause):
            net.fit(X, y)
    with pytest.raises(ValueError, match="3 features"):
        net.fit(SQUARE, AND).predict([[1, 1, 1]])
