"""The RBM against scikit-learn's on MNIST, in float32, and the checks too long for the tests.

Name the parts to run, or none for all: speed, likelihood, annealing, streaming, prototypes, deep.
"""

import sys
import time

import numpy as np
from sklearn.neural_network import BernoulliRBM

import spinnet as sn
from spinnet.boltzmann import RBM, DeepBeliefNetwork
from timing import best_times, data

DIGITS = sn.io.read_patterns(data("t10k-images-idx3-ubyte.gz")).patterns > 0
DIGITS = DIGITS[np.random.default_rng(0).permutation(len(DIGITS))].astype(np.float32)
TRAIN, TEST = DIGITS[:8000], DIGITS[8000:]


def peer(epochs: int, rate: float = 0.1) -> BernoulliRBM:
    return BernoulliRBM(256, learning_rate=rate, batch_size=64, n_iter=epochs, random_state=0)


def speed() -> None:
    theirs, ours, chains = peer(3), RBM(256, epochs=3, seed=0), DIGITS[:256]

    def steps(step: object) -> None:
        states = chains
        for _ in range(50):
            states = step(states)

    for name, count, *works in [
        ("an epoch of 10,000 rows", 3, lambda: theirs.fit(DIGITS), lambda: ours.fit(DIGITS)),
        ("a Gibbs step of 256", 50, lambda: steps(theirs.gibbs), lambda: ours.gibbs(chains, 50)),
        ("the same, a call each", 50, lambda: steps(theirs.gibbs), lambda: steps(ours.gibbs)),
    ]:
        slow, fast = np.array(best_times(*works, rounds=2, clock=time.process_time)) * 1e3 / count
        print(f"{name}: {fast:.3g} ms; scikit-learn {slow:.3g} ms; ratio {slow / fast:.1f}")


def report(name: str, model: RBM | DeepBeliefNetwork) -> None:
    z = model.log_partition(sweeps=4000)
    print(f"{name}: {model.log_likelihood(TEST, log_z=z.log_z):.1f} nats held out, with {z}")


def likelihood() -> None:
    rates = (TRAIN.sum(axis=0) + 0.5) / (len(TRAIN) + 1)
    print(f"independent: {(TEST @ np.log(rates) + (1 - TEST) @ np.log1p(-rates)).mean():.1f}")
    report("16 hidden", RBM(16, seed=0).fit(TRAIN))
    report("256 hidden, 10 epochs", RBM(256, epochs=10, seed=0).fit(TRAIN))
    for rate in (0.1, 0.03):
        other = peer(10, rate).fit(TRAIN)
        parameters = other.components_, other.intercept_visible_, other.intercept_hidden_
        report(f"scikit-learn at rate {rate}", RBM.from_weights(*parameters, seed=0))


def annealing() -> None:
    rbm = RBM(16, seed=0).fit(TRAIN)
    exact = rbm.log_partition().log_z
    runs = [rbm.log_partition("annealed", sweeps=3000, seed=seed) for seed in range(8)]
    print("annealed − exact:", *(f"{z.log_z - exact:.2f} ± {z.error:.2f}" for z in runs), sep="  ")
    print(
        f"RMS in errors: {np.mean([((z.log_z - exact) / z.error) ** 2 for z in runs]) ** 0.5:.2f}"
    )


def streaming() -> None:
    rows = np.random.default_rng(0).random((10_000, 20)) < 0.1
    for chunk in (1, 10, 100):
        rbm = RBM(8, seed=0)
        for first in range(0, len(rows), chunk):
            rbm.partial_fit(rows[first : first + chunk])
        print(f"chunks of {chunk}: rate {rbm.sample(100_000).mean():.4f}, data {rows.mean():.4f}")


def prototypes() -> None:
    for n, count in (200, 2), (100, 8), (1000, 3):
        rng = np.random.default_rng(0)
        rows = (rng.random((count, n)) < 0.5)[rng.integers(count, size=2000)]
        rows ^= rng.random(rows.shape) < 0.05
        best = n * (0.05 * np.log(0.05) + 0.95 * np.log(0.95)) - np.log(count)
        for method in ("persistent", "auto"):
            score = RBM(16, method=method, seed=0).fit(rows[:1500]).score(rows[1500:])
            print(f"{count} prototypes of {n} units, {method}: {score:.1f}; ideal {best:.1f}")


def deep() -> None:
    network = DeepBeliefNetwork(seed=0).fit(TRAIN)
    report("its first RBM", network.rbms_[0])
    report("deep belief network", network)


for part in speed, likelihood, annealing, streaming, prototypes, deep:
    if part.__name__ in sys.argv or len(sys.argv) == 1:
        part()
