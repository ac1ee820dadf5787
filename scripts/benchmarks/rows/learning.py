"""Learning rules, up to the matrix J, and injuries to it."""

import numpy as np

import spinnet as sn
from agreement import Alike, both, close
from harness import Race, case, row
from inputs import hopfield
from plain import memories
from public import named

CLOSED = [
    f"rules.{rule}" for rule in ("hebb", "covariance", "pseudo_inverse", "storkey", "dreaming")
]
SIZES = case(n=23, p=3), case(n=911, p=131)


@row(CLOSED, *SIZES)
def couplings(name, n, p):
    xi, rule = sn.random_patterns(p, n, seed=1), named(name)()
    plain = getattr(memories, name.removeprefix("rules."))
    return Race(lambda: sn.Hopfield(xi, rule=rule).J, {"NumPy": lambda: plain(xi)}, close(1e-4))


@row("rules.perceptron", *SIZES)
def margin_of_one(n, p):
    xi, rule = sn.random_patterns(p, n, seed=1), sn.rules.perceptron(margin=1)
    return Race(
        lambda: sn.Hopfield(xi, rule=rule).J,
        {"NumPy": lambda: memories.perceptron(xi, 1)},
        both(lambda J: memories.margins(J, xi).min() > 0.999),
    )


@row([*CLOSED, "rules.perceptron"], case(n=2000, p=400, seconds=10))
def with_defaults(name, n, p):
    xi = sn.random_patterns(p, n, seed=1)
    return Race(lambda: sn.Hopfield(xi, rule=named(name)()).J)


@row(["damage.cut", "damage.blur", "damage.clip"], *SIZES)
def three_tenths(name, n, p):
    net, ours, plain = hopfield(n, p), named(name), getattr(memories, name.removeprefix("damage."))
    J = memories.hebb(net.patterns)
    change = Alike(0.02, lambda injured: np.linalg.norm(injured - J) / np.linalg.norm(J))
    return Race(lambda: ours(net, 0.3).J, {"NumPy": lambda: plain(J, 0.3)}, change)
