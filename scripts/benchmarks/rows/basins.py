"""Basins of attraction, beside the textbook descent. It is given J."""

import numpy as np

import spinnet as sn
from agreement import Alike, close
from harness import Race, case, row
from inputs import hopfield
from plain import chains, memories, stated
from processes import peak_of

PUBLISHED = {"n": 1024, "modules": 8, "degree": 120, "r": 0.1, "p": 6, "starts": 1000}


@row(
    "basins.volume",
    case(n=24, modules=2, degree=9, r=0.3, p=2, starts=23),
    case(n=300, modules=5, degree=25, r=0.2, p=3, starts=3413),
    case(n=21_000, modules=7, degree=40, r=0.3, p=3, starts=48),
    case(**PUBLISHED | {"r": 1}),
    case(**PUBLISHED),
    *(case(**PUBLISHED, ties=ties, loop="stated", times=5) for ties in ("keep", "random")),
)
def modular_network(n, modules, degree, r, p, starts, ties="keep", loop="plain"):
    graph, xi = sn.graphs.modular(n, modules, degree, r, seed=1), sn.random_patterns(p, n, seed=1)
    net, J = sn.Hopfield(xi, graph=graph), memories.whole_hebb(xi, graph.adjacency)
    descend = chains.descend
    if loop == "stated":
        J, descend = (*J[:2], J[2].astype(np.int32)), stated.descend
    return Race(
        lambda: sn.basins.volume(net, starts, ties=ties, threads=1).fraction,
        {"Numba": lambda: memories.volume(J, xi, starts, descend)},
        Alike(2.8 / starts**0.5 if n > 100 else 0),  # four binomial errors of a difference
    )


CUED = case(n=23, p=2, trials=12), case(n=911, p=53, trials=106)


@row("basins.profile", *CUED)
def seven_cue_overlaps(n, p, trials):
    net, overlaps = hopfield(n, p), np.linspace(0.13, 0.91, 7)
    J = memories.whole_hebb(net.patterns)
    return Race(
        lambda: sn.basins.profile(net, overlaps, trials, threads=1).probability,
        {"Numba": lambda: memories.profile(J, net.patterns, overlaps, trials)},
        Alike(0.05, np.mean),
    )


@row("basins.radius", *CUED)
def bisection(n, p, trials):
    net = hopfield(n, p)
    J = memories.whole_hebb(net.patterns)
    return Race(
        lambda: sn.basins.radius(net, trials, threads=1).value,
        {"Numba": lambda: memories.radius(J, net.patterns, trials)},
        Alike(0.025),
    )


@row("basins.census", case(n=23, p=3, starts=101), case(n=311, p=11, starts=3001))
def given_starts(n, p, starts):
    net, states = hopfield(n, p), sn.random_patterns(starts, n, seed=2)
    J = memories.whole_hebb(net.patterns)
    return Race(
        lambda: sn.basins.census(net, states, order="sequential", threads=1).counts,
        {"Numba": lambda: memories.census(J, states)},
        close(0),
    )


@row("basins.volume", *(case(starts=10**k, long=True) for k in (4, 6)))
def memory_for_many_starts(starts):
    code = f"sn.basins.volume(sn.Hopfield(sn.random_patterns(6, 256, seed=1)), {starts})"
    return Race(peak_of(code), wall=True)


@row("Hopfield", case(n=10**6, degree=50, gigabytes=4, long=True))
def built_and_recalled(n, degree):
    code = f"""
graph = sn.graphs.erdos_renyi({n}, {degree}, seed=1)
net = sn.Hopfield(sn.random_patterns(5, {n}, seed=1), graph=graph)
assert net.overlaps(sn.relax(net, sn.corrupt(net.patterns[0], 0.2, seed=1)).states)[0] > 0.99
"""
    return Race(peak_of(code), wall=True)


@row("studies.modularity", case(samples=20, starts=500, seconds=60, long=True))
def the_published_figure_on_all_cores(samples, starts):
    code = (
        f"sn.studies.modularity(r=np.geomspace(0.001, 1, 20), samples={samples}, starts={starts})"
    )
    return Race(peak_of(code), wall=True)
