"""Boltzmann machines on MNIST, and the checks of their quality that are too long for the tests."""

from functools import cache

import numpy as np

import spinnet as sn
from agreement import Alike
from harness import Race, Work, case, row
from inputs import data, prototypes
from rows.boltzmann import chain, has_learned, parameters, peer
from spinnet.boltzmann import RBM, DeepBeliefNetwork

TRAIN, TEST = slice(8000), slice(8000, None)


@cache
def digits():
    images = sn.io.read_patterns(data("t10k-images-idx3-ubyte.gz")).patterns > 0
    return images[np.random.default_rng(0).permutation(len(images))].astype(np.float32)


@row("boltzmann.RBM.fit", case(hidden=256, times=2))
def ten_thousand_images(hidden):
    X, ours = digits(), RBM(hidden, epochs=3, seed=0)
    rival = {"scikit-learn": Work(lambda: peer(hidden, 3).fit(X), 3)}
    return Race(Work(lambda: ours.fit(X), 3), rival, has_learned(X), "epoch")


@row("boltzmann.RBM.gibbs", *(case(chains=256, sweeps_a_call=k, times=2) for k in (50, 1)))
def from_images(chains, sweeps_a_call):
    X, theirs = digits()[:chains], peer(256, 1).fit(digits())
    ours = RBM.from_weights(*parameters(theirs), seed=0)
    return Race(
        Work(lambda: chain(lambda v: ours.gibbs(v, sweeps_a_call), X, 50 // sweeps_a_call), 50),
        {"scikit-learn": Work(lambda: chain(theirs.gibbs, X, 50), 50)},
        Alike(0.01, np.mean),
        "sweep",
    )


def held_out(model):
    if not isinstance(model, RBM | DeepBeliefNetwork):
        model = RBM.from_weights(*parameters(model), seed=0)
    z = model.log_partition(sweeps=4000)
    return f"{model.log_likelihood(digits()[TEST], log_z=z.log_z):.1f} nats held out, with {z}"


@row("boltzmann.RBM.fit", case(hidden=16, long=True))
def likelihood_and_annealing(hidden):
    train, test = digits()[TRAIN], digits()[TEST]
    rates = (train.sum(axis=0) + 0.5) / (len(train) + 1)
    independent = (test @ np.log(rates) + (1 - test) @ np.log1p(-rates)).mean()

    def note(rbm):
        runs = [rbm.log_partition("annealed", sweeps=3000, seed=seed) for seed in range(8)]
        misses = np.array([z.log_z for z in runs]) - rbm.log_partition().log_z
        rms = np.mean((misses / [z.error for z in runs]) ** 2) ** 0.5
        return (
            f"{held_out(rbm)}; independent pixels {independent:.1f}; annealed − exact ln Z from "
            f"{misses.min():.2f} to {misses.max():.2f}, or {rms:.2f} errors in RMS"
        )

    return Race(lambda: RBM(hidden, seed=0).fit(train), note=note)


@row("boltzmann.RBM.fit", *(case(hidden=256, their_rate=rate, long=True) for rate in (0.1, 0.03)))
def likelihood_after_ten_epochs(hidden, their_rate):
    X = digits()[TRAIN]
    return Race(
        lambda: RBM(hidden, epochs=10, seed=0).fit(X),
        {"scikit-learn": lambda: peer(hidden, 10, their_rate).fit(X)},
        has_learned(X),
        note=lambda ours, theirs: f"{held_out(ours)}; theirs {held_out(theirs)}",
    )


@row("boltzmann.DeepBeliefNetwork.fit", case(layers=(256, 256), long=True))
def likelihood(layers):
    X = digits()[TRAIN]
    return Race(
        lambda: DeepBeliefNetwork(layers, seed=0).fit(X),
        note=lambda deep: f"{held_out(deep)}; its first RBM {held_out(deep.rbms_[0])}",
    )


@row("boltzmann.RBM.partial_fit", *(case(chunk=k, long=True) for k in (1, 10, 100)))
def stream_of_sparse_rows(chunk):
    rows = np.random.default_rng(0).random((10_000, 20)) < 0.1

    def stream():
        rbm = RBM(8, seed=0)
        for first in range(0, len(rows), chunk):
            rbm.partial_fit(rows[first : first + chunk])
        return rbm

    return Race(
        stream, note=lambda rbm: f"rate {rbm.sample(100_000).mean():.4f}, data {rows.mean():.4f}"
    )


VALLEYS = (200, 2), (100, 8), (1000, 3)


@row(
    "boltzmann.RBM.fit",
    *(case(n=n, count=k, method=m, long=True) for n, k in VALLEYS for m in ("persistent", "auto")),
)
def likelihood_of_prototypes(n, count, method):
    rows = prototypes(2000, n, count)
    ideal = n * (0.05 * np.log(0.05) + 0.95 * np.log(0.95)) - np.log(count)
    return Race(
        lambda: RBM(16, method=method, seed=0).fit(rows[:1500]),
        note=lambda rbm: f"{rbm.score(rows[1500:]):.1f} nats held out; ideal {ideal:.1f}",
    )
