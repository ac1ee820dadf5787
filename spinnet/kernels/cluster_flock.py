"""Wolff's and Swendsen and Wang's moves, for bonds of either sign and any fields.

A satisfied bond joins its spins with probability 1 − exp(−2|J|/T). A cluster then flips if the
Metropolis test on its energy in the fields allows.
"""

import math
from typing import NamedTuple

import numpy as np

from spinnet.kernels.bits import lowest_bit
from spinnet.kernels.compiler import inlined, reduction
from spinnet.kernels.flock import Tallies, Turn
from spinnet.kernels.lane_noise import next_bits, seed_lanes
from spinnet.kernels.lanes import WIDTH, as_bits, convert, gather, read, reinterpret, write
from spinnet.kernels.noise import Noise, Stream, branch, draw_below, draw_uniform, stream_of
from spinnet.kernels.records import magnetization
from spinnet.kernels.slices import Bonds
from spinnet.kernels.store import copy
from spinnet.kernels.sweep import is_raised
from spinnet.kernels.vectors import FEW, choose, copy_few, hidden, prefetch

# A Wolff run opens with Swendsen and Wang's sweeps. In a hot start the clusters are tiny, and the
# few that make up a sweep in equilibrium would take for ever to get there.
OPENING_SWEEPS = 30
BONDS_AT_ONCE = 2048
_ONE = np.uint64(1)


class Links(NamedTuple):
    """Each bond once."""

    ends: np.ndarray  # (2, bonds)
    weights: np.ndarray
    middles: np.ndarray  # (n,): where each spin's bonds to later spins begin, in `Bonds`


class ClusterFlock(NamedTuple):
    bonds: Bonds  # its neighbours, and the grips, are FEW entries longer than they need be
    links: Links
    pulls: np.ndarray  # (n,): h, or NaN for a clamped spin. Empty if they would all be 0
    free: np.ndarray
    ladder: np.ndarray  # (K,): the scales that chains may have
    grips: np.ndarray  # (K, bonds): the chance of joining, in parts of 2³¹, with the sign of J
    varied: int  # a mask on a bond's number: 0 if all bonds are alike, and share a few grips
    clusters: np.ndarray  # (K,): Wolff's clusters in a sweep; empty for Swendsen-Wang
    spins: np.ndarray  # (chains, n)
    marks: np.ndarray  # (n,) int8 scratch
    sites: np.ndarray  # (n + 1,) scratch. Swendsen-Wang leaves the root of each spin's cluster
    costs: np.ndarray  # scratch, as long as `pulls`
    draws: np.ndarray  # whole lanes of numbers below 2³¹; a lane more than the largest degree
    ends: np.ndarray  # Wolff's scratch, as long as `draws`
    signed_grips: np.ndarray
    noise: Noise

    def admit(self, states: np.ndarray) -> None:
        for chain in range(len(states)):
            copy(states[chain], self.spins[chain])

    def advance(self, turn: Turn, tallies: Tallies, stop: np.ndarray) -> None:
        for chain in range(len(tallies.scales)):
            stream, rung = branch(stream_of(turn.key, turn.first + chain), turn.position), 0
            while self.ladder[rung] != tallies.scales[chain]:
                rung += 1
            if len(self.clusters) and turn.position >= OPENING_SWEEPS * len(self.free) > 0:
                _wolff(self, self.spins[chain], rung, stream, stop)
            else:
                _swendsen_wang(self, self.spins[chain], rung, stream)
            if turn.measured:
                tallies.energies[chain] = _energy(self.links, self.bonds.bias, self.spins[chain])
                tallies.magnetizations[chain] = magnetization(self.spins[chain])


@inlined
def _wolff(
    flock: ClusterFlock, spins: np.ndarray, rung: int, stream: Stream, stop: np.ndarray
) -> None:
    outside, members = flock.marks, flock.sites
    generators = seed_lanes(stream, -1, flock.noise)
    copy(spins, outside)  # and 0 inside the cluster
    # A fixed number of flips of lone spins would conserve a parity.
    for k in range(flock.clusters[rung] + draw_below(stream, -1, 2)):
        seed = flock.free[draw_below(stream, k, len(flock.free))]
        members[0], outside[seed], done, size = seed, 0, np.uint64(0), _ONE
        while done < size:
            if is_raised(stop):
                return
            done, bonds = _line_up(flock, spins, flock.grips[rung], done, size)
            for start in range(0, bonds, WIDTH):
                bits, generators = next_bits(generators)
                grips = read(flock.signed_grips, start)
                grips *= convert(gather(outside, flock.ends[start:]), grips)
                bound = as_bits(grips > reinterpret(bits >> 1, grips))
                size = _join(
                    flock,
                    flock.grips[rung],
                    start,
                    bound & ((1 << min(bonds - start, WIDTH)) - 1),
                    size,
                )
        cost = 0.0
        for i in members[: size * np.uint64(len(flock.pulls) > 0)]:
            cost += flock.pulls[i] * spins[i]
        sign = -1 if _fields_allow(cost, flock.ladder[rung], stream, k) else 1
        if size > len(spins) // 16:  # looking at all of them in vectors is then quicker
            for j in range(len(spins)):
                spins[j] = outside[j] = spins[j] if outside[j] else sign * spins[j]
        else:
            for i in members[:size]:
                spins[i] = outside[i] = sign * spins[i]


@inlined
def _line_up(
    flock: ClusterFlock, spins: np.ndarray, grips: np.ndarray, done: np.uint64, size: np.uint64
) -> tuple[np.uint64, int]:
    """List the bonds of the members from `done` on, so that they can be tried in lanes."""
    starts, count = flock.bonds.starts, np.int64(0)
    while done < size and count < BONDS_AT_ONCE:
        i = flock.sites[done]
        bond, last = np.int64(starts[i]), np.int64(starts[i + _ONE])
        while True:
            copy_few(flock.bonds.neighbours, bond, flock.ends, count, 1)
            copy_few(grips, bond & flock.varied, flock.signed_grips, count, spins[i])
            if last - bond <= FEW:
                break
            bond, count = hidden(bond + FEW), count + FEW
        done, count = done + _ONE, count + last - bond
    return done, int(count)


@inlined
def _join(
    flock: ClusterFlock, grips: np.ndarray, start: int, bound: int, size: np.uint64
) -> np.uint64:
    """Add the far ends of the bonds that these bits mark, and give the cluster's new size."""
    while bound:
        j = flock.ends[np.uint64(start + lowest_bit(bound))]
        bound &= bound - 1
        flock.sites[size] = j
        size += np.uint64(flock.marks[j] & 1)
        flock.marks[j] = 0
        prefetch(flock.bonds.neighbours, flock.bonds.starts[j])
        prefetch(grips, np.int64(flock.bonds.starts[j]) & flock.varied)
    return size


@inlined
def _swendsen_wang(flock: ClusterFlock, spins: np.ndarray, rung: int, stream: Stream) -> None:
    """Clusters are trees in which a parent precedes its children."""
    starts, neighbours, grips = flock.bonds.starts, flock.bonds.neighbours, flock.grips[rung]
    signs, parents, draws, varied = flock.marks, flock.sites, flock.draws, np.uint64(flock.varied)
    refills, used, n = 0, np.uint64(len(draws)), np.uint64(len(spins))
    for i in range(n):
        first, last = starts[i], flock.links.middles[i]
        if np.int64(used + last - first) >= len(draws):
            refills, used = refills + 1, np.uint64(0)
            _refill(draws, stream, refills, flock.noise)
        root = np.uint32(i)
        for bond in range(first, last):
            j = neighbours[hidden(bond)]
            other = parents[parents[j]]
            while parents[other] != other:
                parents[other] = other = parents[parents[other]]
            parents[j] = other
            other = choose(grips[bond & varied] * (spins[i] * spins[j]) > draws[used], other, root)
            root, larger = min(root, other), max(root, other)
            if choose(larger == i, root, larger) != root:  # two older trees meet, which is rare
                parents[larger] = root
            used += _ONE
        parents[i] = root
        signs[i] = 2 * (draws[used] >> 30) - 1
        used += _ONE
    for i in range(n):
        parents[i] = parents[parents[i]]
    for i in range(len(flock.pulls)):
        flock.costs[i] = 0
        flock.costs[parents[i]] += flock.pulls[i] * spins[i]
    for i in range(len(flock.pulls)):
        if parents[i] == i and not _fields_allow(flock.costs[i], flock.ladder[rung], stream, i):
            signs[i] = 1
    for i in range(n):
        spins[i] *= signs[parents[i]]


@inlined
def _fields_allow(cost: float, scale: float, stream: Stream, position: int) -> bool:
    return cost <= 0 or cost < -math.log(draw_uniform(stream, position)) * scale


@inlined
def _refill(draws: np.ndarray, stream: Stream, count: int, noise: Noise) -> None:
    generators = seed_lanes(stream, -count, noise)
    for k in range(0, len(draws), WIDTH):
        bits, generators = next_bits(generators)
        write(draws, k, bits >> 1)


@reduction
def _energy(links: Links, bias: np.ndarray, spins: np.ndarray) -> float:
    total = (bias[0] + links.weights.dtype.type(0)) * 0  # whole if they are
    for k in range(len(links.weights)):
        total -= links.weights[k] * (spins[links.ends[0, k]] * spins[links.ends[1, k]])
    for i in range(len(spins)):
        total -= bias[i] * spins[i]
    return float(total)
