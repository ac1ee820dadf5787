"""Classifiers beside scikit-learn's in float32, and networks that learn from a stream."""

import numpy as np

import spinnet as sn
from agreement import close
from harness import Race, Work, case, row
from inputs import prices, rng
from peers import sklearn
from plain import series
from spinnet._seeds import generator


def classifiers(ours, theirs, splits):
    """The mean time of a fit over splits into training and test data, at equal accuracy."""

    def fits(net):
        return Work(lambda: [sklearn.clone(net).fit(X, y) for X, _, y, _ in splits], len(splits))

    def accuracy(nets):
        return np.mean([net.score(X, y) for net, (_, X, _, y) in zip(nets, splits, strict=True)])

    return Race(
        fits(ours),
        {"scikit-learn": fits(theirs)},
        close(0.03, accuracy),
        "fit",
        lambda ours, theirs: f"accuracy {accuracy(ours):.3f}, theirs {accuracy(theirs):.3f}",
    )


def digits(count):
    X, y = sklearn.datasets.load_digits(return_X_y=True)
    split = sklearn.model_selection.train_test_split
    return [split(np.float32(X / 16), y, random_state=k) for k in range(count)]


@row(["neural.Perceptron", "neural.MLP"], case(n=23, rows=37, times=1))
def separable_rows(name, n, rows):
    X = rng().standard_normal((rows, n), np.float32)
    splits = [(X, X, X[:, 0] > 0, X[:, 0] > 0)]
    if name == "neural.MLP":
        theirs = sklearn.neural_network.MLPClassifier(
            (64,), learning_rate_init=0.01, random_state=1
        )
        return classifiers(sn.neural.MLP(seed=1), theirs, splits)
    return classifiers(sn.neural.Perceptron(seed=1), sklearn.linear_model.Perceptron(), splits)


@row("neural.Perceptron", *(case(max_epochs=k, times=1) for k in (None, 20)))
def small_digits(max_epochs):
    ours = sn.neural.Perceptron(max_epochs=max_epochs, seed=1)
    return classifiers(ours, sklearn.linear_model.Perceptron(), digits(10))


@row(
    "neural.MLP",
    *(case(their_rate=r, splits=k, times=1, long=k > 1) for k in (1, 10) for r in (0.001, 0.01)),
)
def small_digits_by_Adam(their_rate, splits):
    theirs = sklearn.neural_network.MLPClassifier(
        (64,), learning_rate_init=their_rate, random_state=1
    )
    return classifiers(sn.neural.MLP(seed=1), theirs, digits(splits))


@row("neural.MLP", case(epochs=30_000, times=100, long=True))
def online_with_three_units(epochs):
    plain = {"activation": "logistic", "solver": "sgd", "momentum": 0, "alpha": 0, "shuffle": False}
    steps = {"batch_size": 1, "max_iter": epochs, "n_iter_no_change": epochs}
    theirs = sklearn.neural_network.MLPClassifier(
        (3,), learning_rate_init=0.01, random_state=1, **plain, **steps
    )
    essay = [np.float32([[0, 1, 0], [1, 0, 1], [1, 0, 0]])] * 2 + [[1, 0, 1]] * 2
    return classifiers(sn.neural.MLP(3, method="online", epochs=epochs, seed=1), theirs, [essay])


@row("neural.ThresholdNetwork", case(n=23, rows=1), case(n=211, rows=5003))
def parity_circuit(n, rows):
    net, X = sn.neural.ThresholdNetwork.gate("xor", n), rng().random((rows, n)) < 0.5
    (V, s), (W, t) = net.layers
    return Race(lambda: net(X), {"NumPy": lambda: (s <= X @ V.T) @ W.T >= t}, close(0))


@row("neural.STDP", case(cells=1, spikes=23), case(cells=37, spikes=613))
def all_pairs_of_trains(cells, spikes):
    pre, post = rng().exponential(50, (2, cells, spikes)).cumsum(axis=2)
    plain = {"Numba": lambda: series.stdp(pre, post, 17.0)}
    return Race(lambda: sn.neural.STDP(17).change(pre, post), plain, close())


@row("neural.HebbianNetwork", case(n=23, units=3, steps=23), case(n=211, units=37, steps=5003))
def signed_rule(n, units, steps):
    X, net = rng().random((steps, n)), sn.neural.HebbianNetwork(units, rate=0, seed=1)
    start = net.fit(X).weights_[0]

    def plain():
        series.hebbian_layer(X, W := start.copy(), 0.001, 1)
        return W

    net = sn.neural.HebbianNetwork(units, rate=0.001, seed=1)
    return Race(lambda: net.fit(X).weights_[0], {"Numba": plain}, close())


STREAMS = case(steps=101, columns=3), case(steps=20_011, columns=13)


@row("neural.NoveltyFilter", *STREAMS)
def scores(steps, columns):
    X = rng().normal(size=(steps, columns))
    return Race(
        lambda: sn.neural.NoveltyFilter().scores(X),
        {"Numba": lambda: series.mahalanobis(X, 250)},
        lambda ours, theirs: np.corrcoef(ours[50:], theirs[50:])[0, 1] > 0.95,
    )


@row("neural.essay_novelty", *STREAMS)
def ten_networks(steps, columns):
    X = rng().normal(0, 0.01, (steps, columns))
    unlearned = sn.neural.HebbianNetwork((3, 1), rate=0, seed=generator(1, "essay"))
    networks = [unlearned.fit(X[:1]).weights_ for _ in range(10)]  # the same first weights
    plain = {"Numba": lambda: series.essay_novelty(X, networks)}
    return Race(lambda: sn.neural.essay_novelty(X, seed=1), plain, close())


@row("neural.relative_changes", *STREAMS)
def with_no_gaps(steps, columns):
    table = prices(steps, columns)
    rival, same = {"pandas": table.pct_change}, close(of=lambda x: np.asarray(x)[1:])
    return Race(lambda: sn.neural.relative_changes(table), rival, same)
