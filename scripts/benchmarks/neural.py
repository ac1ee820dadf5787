"""The perceptron and the MLP against scikit-learn in float32, on one thread, in CPU time."""

import time
import warnings
from functools import partial

import numpy as np
from sklearn import datasets, exceptions, linear_model, model_selection
from sklearn.neural_network import MLPClassifier

import spinnet as sn
from timing import best_times

warnings.simplefilter("ignore", exceptions.ConvergenceWarning)


def compare(name: str, theirs: object, ours: object, splits: list[tuple], rounds: int = 1) -> None:
    """The mean time of a fit and the mean accuracy, over splits into training and test data."""
    rows = []
    for X, X_test, y, y_test in splits:
        works = [partial(net.fit, X, y) for net in (theirs, ours)]
        times = best_times(*works, rounds=rounds, clock=time.process_time)
        rows.append([*times, theirs.score(X_test, y_test), ours.score(X_test, y_test)])
    slow, fast, *scores = np.mean(rows, axis=0)
    print(
        f"{name:24} {slow * 1e3:16.1f} {fast * 1e3:8.1f} {slow / fast:7.1f}  ", np.round(scores, 3)
    )


X, y = datasets.load_digits(return_X_y=True)
digits = [
    model_selection.train_test_split(np.float32(X / 16), y, random_state=k) for k in range(10)
]
essay = [np.float32([[0, 1, 0], [1, 0, 1], [1, 0, 0]])] * 2 + [[1, 0, 1]] * 2
online = MLPClassifier(
    (3,),
    activation="logistic",
    solver="sgd",
    batch_size=1,
    learning_rate_init=0.01,
    momentum=0,
    alpha=0,
    shuffle=False,
    max_iter=30_000,
    n_iter_no_change=30_000,
    random_state=1,
)

print("                         scikit-learn, ms  spinnet   ratio   their and our accuracy")
for name, epochs in {"perceptron, digits": None, "perceptron, 20 passes": 20}.items():
    net = sn.neural.Perceptron(max_epochs=epochs, seed=1)
    compare(name, linear_model.Perceptron(), net, digits, 3)
for name, rate in {"MLP, digits": 0.001, "MLP, both at rate 0.01": 0.01}.items():
    peer = MLPClassifier((64,), learning_rate_init=rate, random_state=1)
    compare(name, peer, sn.neural.MLP(seed=1), digits)
compare("online 3-3-1", online, sn.neural.MLP(3, method="online", seed=1), [essay])
