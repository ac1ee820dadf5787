"""Pairs of neighbouring inputs to `sample`, which should not differ threefold for an update."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

import spinnet as sn
from harness import Neighbours, Work, case, row
from inputs import glass, hopfield, rng

UPDATES = 4_000_000
OF_THE_MODEL = "n", "p", "degree", "L", "bonds", "field", "hubs", "shortcuts"


def magnet(graph, bonds="pm", field=0.0, hubs=0, shortcuts=0):
    """Bonds called "uneven" are ±1 to within a thousandth, so only their number type differs."""
    extra = sparse.lil_array((graph.n, graph.n))
    extra[:hubs, ::3] = extra[tuple(rng().integers(graph.n, size=(2, shortcuts)))] = 1
    graph = sn.graphs.Graph((graph.adjacency + extra + extra.T).sign())
    J = sn.spin_glass(graph, bonds="pm" if bonds == "uneven" else bonds, seed=1).J
    if bonds == "uneven":
        upper = sparse.triu(J).astype(float)
        upper.data *= rng().uniform(0.999, 1.001, upper.nnz)
        J = upper + upper.T
    return sn.Ising(J, field * sn.random_patterns(1, graph.n, seed=1)[0])


MODELS = {
    "Hebb": hopfield,
    "SK": lambda n, field=0.0: sn.Ising(glass(n).J, np.full(n, field)),
    "cubic": lambda L, **rest: magnet(sn.graphs.lattice((L, L, L)), **rest),
    "random": lambda n, degree, **rest: magnet(sn.graphs.erdos_renyi(n, degree, seed=1), **rest),
}


def sweeps(model, clamped=0, replicas=1, **settings):
    model = MODELS[model](**{key: settings.pop(key) for key in OF_THE_MODEL if key in settings})
    start = getattr(model, "patterns", sn.random_patterns(1, model.n, seed=1))[0]
    clamp = np.arange(model.n) < clamped if clamped else None
    each = (model.n - clamped) * replicas
    count, options = max(UPDATES // each, 50), {"start": start, "clamp": clamp, "threads": 1}
    if settings.get("record") == "overlaps":
        options["reference"] = getattr(model, "patterns", start)
    return Work(
        lambda: sn.sample(model, sweeps=count, replicas=replicas, **options, **settings),
        count * each,
    )


class Step(NamedTuple):
    first: object
    second: object

    def __str__(self):
        return f"{self.first} → {self.second}"


def pairs(base, *changes):
    """Each change is a name with two values."""
    return [case(**base | {name: Step(a, b)}) for name, a, b in changes]


HEBB = {"model": "Hebb", "n": 1531, "p": 101, "T": 0.9}
SK = {"model": "SK", "n": 611, "T": 1.1, "order": "fixed"}
CUBIC = {"model": "cubic", "L": 12, "T": 1.3, "order": "fixed"}
RANDOM = {"model": "random", "n": 3001, "degree": 7, "T": 2.3, "order": "fixed"}
MANY = {"replicas": 32}
COMMON = (
    ("clamped", 0, 1),
    ("clamped", 0, 300),
    ("T", 0.1, 0.001),
    ("T", 0.001, 0),
    ("record", (), "history"),
)
REPLICAS = [("replicas", k, k + 1) for k in (1, 4, 8, 16, 32)]
SPARSE = ("field", 0, 0.01), ("field", 0, 1), ("bonds", "pm", "uneven"), *COMMON
PAIRS = [
    *pairs(HEBB, ("n", 1024, 1025), ("n", 32_767, 32_768), *COMMON, ("record", (), "overlaps")),
    *pairs(HEBB, *(("p", p, p + 1) for p in (16, 32, 64, 128)), ("T", 0.4, 0.5), ("T", 0.5, 0.6)),
    *pairs(HEBB | {"T": 0.2}, ("record", (), "overlaps"), ("n", 8191, 8193)),
    *pairs(SK, ("n", 127, 128), ("n", 512, 513), ("field", 0, 0.01), *COMMON, *REPLICAS),
    *pairs(
        CUBIC, ("L", 12, 13), ("L", 4, 5), ("update", "glauber", "metropolis"), *SPARSE, *REPLICAS
    ),
    *pairs(CUBIC | MANY, *SPARSE, ("record", (), "q"), ("record", (), "link_overlap")),
    *pairs(RANDOM, ("hubs", 0, 1), ("hubs", 0, 7), *SPARSE[:3], *REPLICAS),
    *pairs(RANDOM, *(("degree", k, k + k // 4) for k in (8, 12, 16, 24, 48, 96, 160))),
    *pairs(CUBIC | {"update": "swendsen-wang"}, *SPARSE[:4]),
    *pairs(
        CUBIC, ("hubs", 0, 1), ("shortcuts", 0, 1), ("shortcuts", 0, 30), ("record", (), "overlaps")
    ),
    *pairs(CUBIC | MANY, ("hubs", 0, 1), ("record", (), "overlaps")),
    *pairs(CUBIC | {"bonds": "gaussian"}, ("T", 0.1, 0.001), ("T", 0.001, 0), ("hubs", 0, 1)),
    *pairs(CUBIC | MANY | {"bonds": "gaussian"}, ("T", 0.1, 0.001), ("T", 0.001, 0)),
    *pairs(CUBIC | {"update": "metropolis"}, ("bonds", "pm", "uneven")),
    *pairs(CUBIC | MANY | {"update": "metropolis"}, ("bonds", "pm", "uneven")),
    *pairs(RANDOM | {"bonds": "gaussian"}, ("T", 0.1, 0.001), ("T", 0.001, 0), ("hubs", 0, 7)),
    *pairs(RANDOM | MANY, ("hubs", 0, 1), ("bonds", "pm", "uneven")),
    *pairs(RANDOM | {"order": "random"}, ("hubs", 0, 7), *SPARSE[:3]),
]


@row("sample", *PAIRS)
def neighbours(**settings):
    (name,) = (key for key, value in settings.items() if isinstance(value, Step))
    first, second = (sweeps(**settings | {name: value}) for value in settings[name])
    return Neighbours(first, {"the second": second}, unit="update")
