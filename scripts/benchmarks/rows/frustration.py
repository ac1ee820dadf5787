"""Signed networks, in which a share of the ±1 bonds is negative."""

import numpy as np

import spinnet as sn
from agreement import close
from harness import Race, case, row
from inputs import signed
from plain import enumeration, graphs
from public import named

LIMIT = 10.0  # seconds
SPARSE = case(n=23, degree=5), case(n=20_011, degree=7)


def wiring(n=None, degree=None, torus=None):
    if torus:
        return sn.graphs.lattice(torus)
    return sn.graphs.erdos_renyi(n, degree, seed=1) if degree else sn.graphs.Graph(np.ones((n, n)))


@row("frustration.gauge", *SPARSE)
def random_signs(n, degree):
    model, signs = signed(wiring(n, degree)), sn.random_patterns(1, n, seed=1)[0]

    def plain():
        J = model.J.copy()
        J.data *= np.repeat(signs, np.diff(J.indptr)) * signs[J.indices]
        return J

    return Race(lambda: sn.frustration.gauge(model, signs).J, {"SciPy": plain}, close(0))


@row("frustration.balance", *(case(**c.size, negative=p) for c in SPARSE for p in (0, 0.1)))
def after_a_gauge(n, degree, negative):
    signs = sn.random_patterns(1, n, seed=1)[0]
    model = sn.frustration.gauge(signed(wiring(n, degree), negative), signs)
    plain = {"SciPy": lambda: graphs.is_balanced(model.J)}
    return Race(lambda: sn.frustration.balance(model).balanced, plain, close(0))


@row(["frustration.triangles", "frustration.plaquettes"], *SPARSE, case(n=307, degree=83))
def count(name, n, degree):
    model, cycles = signed(wiring(n, degree), 0.3), named(name)

    def ours():
        found = cycles(model)
        return found.total, found.frustrated

    length = 3 if name.endswith("triangles") else 4
    return Race(ours, {"SciPy": lambda: graphs.cycles(model.J.astype(float), length)}, close(0))


@row(
    "frustration.index",
    case(n=23, degree=5, negative=0.3),
    case(n=83, degree=3, negative=0.3),
    case(n=60, degree=6, negative=0.5),
    *(
        case(n=n, degree=k, negative=p, long=True)
        for n, k, p in [(500, 4, 0.1), (1000, 2, 0.5), (500, 4, 0.5)]
    ),
    *(case(torus=torus, negative=0.5, long=True) for torus in [(22, 22), (32, 32), (5, 5, 5)]),
    case(n=24, negative=0.5, long=True),
)
def proof_within_10_s(negative, **size):
    model = signed(wiring(**size), negative)

    def ours():
        found = sn.frustration.index(model, time_limit=LIMIT, seed=1, threads=1)
        return found.lower_bound, found.value

    return Race(
        ours,
        {"SciPy's milp": lambda: graphs.frustration_bounds(model.J, LIMIT)},
        lambda ours, theirs: max(ours[0], theirs[0]) <= min(ours[1], theirs[1]),
        note=lambda ours, theirs: "{:.0f} to {:.0f}, theirs {:.0f} to {:.0f}".format(
            *ours, *theirs
        ),
    )


@row(
    "frustration.count_minima",
    *(case(n=n) for n in (13, 24, 30)),
    case(n=23, degree=5),
    case(torus=(5, 6)),
    case(torus=(6, 6)),
    case(n=34, long=True),
)
def with_ties(**size):
    model = signed(wiring(**size))
    J = model.J.toarray().astype(np.int32)
    return Race(
        lambda: sn.frustration.count_minima(model, threads=1),
        {"Numba": lambda: enumeration.count_minima(J)} if model.n < 25 else {},
        close(0),
        note=lambda count, *_: f"{count:,} minima",
    )
