"""Machines with hidden units, beside scikit-learn's in float32."""

import numpy as np
from scipy.special import expit

import spinnet as sn
from agreement import Alike, both, close
from harness import Race, case, row
from inputs import planted, prototypes, rng
from peers import sklearn
from plain import enumeration

SIZES = case(n=23, hidden=7, rows=101), case(n=611, hidden=173, rows=3001)


def peer(hidden, epochs, rate=0.1):
    options = {"learning_rate": rate, "batch_size": 64, "n_iter": epochs, "random_state": 0}
    return sklearn.neural_network.BernoulliRBM(hidden, **options)


def parameters(rbm):
    if isinstance(rbm, sn.boltzmann.RBM):
        return rbm.weights_, rbm.visible_bias_, rbm.hidden_bias_
    return rbm.components_, rbm.intercept_visible_, rbm.intercept_hidden_


def has_learned(X):
    """Its reconstructions are nearer than the mean row is. The two differ in their steps."""

    def holds(rbm):
        W, a, b = parameters(rbm)
        return np.mean((expit(expit(X @ W.T + b) @ W + a) - X) ** 2) < 0.8 * X.var(axis=0).mean()

    return both(holds)


def twins(n, hidden):
    """One random machine, as ours and as scikit-learn's."""
    theirs, draw = peer(hidden, 0).fit(np.zeros((1, n), np.float32)), rng().normal
    for values in parameters(theirs):
        values[...] = draw(0, 2 / n**0.5, values.shape)
    return sn.boltzmann.RBM.from_weights(*parameters(theirs), seed=1), theirs


def chain(step, X, sweeps):
    for _ in range(sweeps):
        X = step(X)
    return X


@row(
    "boltzmann.RBM.fit", case(n=23, hidden=7, rows=307, epochs=53), case(**SIZES[1].size, epochs=3)
)
def noisy_prototypes(n, hidden, rows, epochs):
    X, ours = (
        prototypes(rows, n, 5),
        sn.boltzmann.RBM(hidden, epochs=epochs, method="persistent", seed=0),
    )
    return Race(
        lambda: ours.fit(X), {"scikit-learn": lambda: peer(hidden, epochs).fit(X)}, has_learned(X)
    )


@row("boltzmann.RBM.transform", *SIZES)
def hidden_means(n, hidden, rows):
    X, (ours, theirs) = prototypes(rows, n, 5), twins(n, hidden)
    return Race(
        lambda: ours.transform(X), {"scikit-learn": lambda: theirs.transform(X)}, close(1e-4)
    )


@row("boltzmann.RBM.free_energy", *SIZES)
def of_rows(n, hidden, rows):
    X, ours = prototypes(rows, n, 5), twins(n, hidden)[0]
    W, a, b = parameters(ours)
    plain = {"NumPy": lambda: -X @ a - np.log1p(np.exp(X @ W.T + b)).sum(axis=1)}
    return Race(lambda: ours.free_energy(X), plain, close(1e-4))


@row("boltzmann.RBM.gibbs", SIZES[0], case(n=611, hidden=173, rows=307))
def seven_sweeps(n, hidden, rows):
    X, (ours, theirs) = prototypes(rows, n, 5), twins(n, hidden)
    rival = {"scikit-learn": lambda: chain(theirs.gibbs, X, 7)}
    return Race(
        lambda: ours.gibbs(X, 7), rival, Alike(3 / rows**0.5 * (n > 100), lambda v: v.mean(0))
    )


@row("boltzmann.RBM.log_partition", case(n=23, hidden=7), case(n=311, hidden=15))
def exact(n, hidden):
    ours = twins(n, hidden)[0]
    plain = {"NumPy": lambda: enumeration.rbm_log_z(*parameters(ours))}
    return Race(lambda: ours.log_partition().log_z, plain, close(1e-4))


@row(
    "boltzmann.DeepBeliefNetwork.fit",
    case(n=23, layers=(11, 7), rows=307, epochs=53),
    case(n=611, layers=(173, 59), rows=3001, epochs=3),
)
def two_layers(n, layers, rows, epochs):
    X = prototypes(rows, n, 5)
    ours = sn.boltzmann.DeepBeliefNetwork(layers, epochs=epochs, method="persistent", seed=0)

    def theirs():
        return sklearn.pipeline.make_pipeline(*(peer(k, epochs) for k in layers)).fit(X)[0]

    return Race(lambda: ours.fit(X).rbms_[0], {"scikit-learn": theirs}, has_learned(X))


@row(
    "boltzmann.BoltzmannMachine.fit", case(n=5, hidden=2, rows=307), case(n=13, hidden=3, rows=5003)
)
def exact_from_one_start(n, hidden, rows):
    X, ours = planted(n, rows)[1], sn.boltzmann.BoltzmannMachine(hidden, l2=0.1, starts=1, seed=0)
    return Race(
        lambda: ours.fit(X),
        {"NumPy, L-BFGS": lambda: enumeration.fit_with_hidden(X, hidden, 0.1)},
        lambda machine, likelihood: abs(machine.score(X) - likelihood) < 0.02,
    )
