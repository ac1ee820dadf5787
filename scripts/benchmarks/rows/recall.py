"""Dynamics at T = 0."""

import numpy as np

import spinnet as sn
from agreement import Alike, close
from harness import Race, Work, case, row
from inputs import glass, hopfield
from peers import hopfieldkit
from plain import chains, memories
from processes import peak_of


def same_recall(ours, theirs):
    return np.mean(np.equal(ours, theirs)) > 0.99


@row("relax", case(n=300, p=20), case(n=2500, p=131), case(n=4096, p=409, times=200, long=True))
def store_and_recall(n, p):
    xi = sn.random_patterns(p, n, seed=1)
    cue = sn.corrupt(xi[0], 0.1, seed=1)
    return Race(
        lambda: sn.relax(sn.Hopfield(xi), cue, seed=1, threads=1).states,
        {"hopfieldkit": lambda: hopfieldkit.HopfieldNetwork(n).fit(xi).recall(cue, order="random")},
        same_recall,
    )


@row("relax", case(n=300, p=20), case(n=2500, p=131), case(n=4096, p=409, times=100, long=True))
def recall_alone(n, p):
    xi = sn.random_patterns(p, n, seed=1)
    peer, cues = hopfieldkit.HopfieldNetwork(n).fit(xi), sn.corrupt(xi[:20], 0.1, seed=1)

    def ours():
        net = sn.Hopfield(xi)  # anew, since a network keeps what it has worked out
        return [sn.relax(net, cue, seed=1, threads=1).states for cue in cues]

    theirs = Work(lambda: [peer.recall(cue, order="random", seed=1) for cue in cues], len(cues))
    ours_alone = Work(ours, len(cues), less=lambda: sn.Hopfield(xi))
    return Race(ours_alone, {"hopfieldkit": theirs}, same_recall, "cue")


@row("relax", case(n=23, p=2, cues=1), case(n=1777, p=131, cues=53))
def noisy_cues(n, p, cues):
    net = hopfield(n, p)
    J, starts = memories.whole_hebb(net.patterns), sn.corrupt(net.patterns[:cues], 0.13, seed=1)
    return Race(
        lambda: sn.relax(net, starts, threads=1).states,
        {"Numba": lambda: chains.descend(J, starts)},
        same_recall,
    )


@row("relax", case(n=611, degree=None, starts=53), case(n=20_011, degree=7, starts=11))
def quench_of_a_glass(n, degree, starts):
    model, states = glass(n, degree), sn.random_patterns(starts, n, seed=1)
    J = chains.couplings(model.J)
    return Race(
        lambda: sn.relax(model, states, threads=1).states,
        {"Numba": lambda: chains.descend(J, states)},
        Alike(0.01, lambda ends: model.energy(ends).mean() / n),
    )


@row("complete", case(n=23, p=2, known=13, cues=1), case(n=1777, p=61, known=601, cues=53))
def clamped_fragments(n, p, known, cues):
    net = hopfield(n, p)
    J, fragments = memories.whole_hebb(net.patterns), net.patterns[:cues, :known]

    def plain():
        rest = np.where(fragments @ J[:known, known:] < 0, np.float32(-1), np.float32(1))
        return chains.descend(J, np.hstack([fragments, rest]), known)

    return Race(lambda: sn.complete(net, fragments, threads=1), {"Numba": plain}, close(0))


@row("relax", case(n=100_000, p=10_000, gigabytes=3, long=True))
def recall_from_int8(n, p):
    code = f"""
patterns = sn.random_patterns({p}, {n}, seed=1, dtype=np.int8)
net = sn.Hopfield(patterns)
assert net.overlaps(sn.relax(net, sn.corrupt(patterns[0], 0.1, seed=1), seed=1).states)[0] > 0.99
"""
    return Race(peak_of(code), wall=True)
