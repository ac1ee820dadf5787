"""Wolff's and Swendsen and Wang's moves, for bonds of either sign and any fields.

A satisfied bond joins its spins with probability 1 − exp(−2|J|/T). A cluster then flips if the
Metropolis test on its energy in the fields allows.
"""

import math
from typing import NamedTuple

import numpy as np

from spinnet.kernels.bits import lowest_bit
from spinnet.kernels.compiler import inlined
from spinnet.kernels.flock import Tallies, Turn
from spinnet.kernels.lane_noise import next_bits, seed_lanes
from spinnet.kernels.lanes import WIDTH, as_bits, read, write
from spinnet.kernels.noise import Noise, Stream, branch, draw_below, draw_uniform, stream_of
from spinnet.kernels.records import magnetization
from spinnet.kernels.slices import Bonds
from spinnet.kernels.store import copy
from spinnet.kernels.sweep import is_raised
from spinnet.kernels.vectors import choose, hidden

# A Wolff run opens with Swendsen and Wang's sweeps. In a hot start the clusters are tiny, and the
# few that make up a sweep in equilibrium would take for ever to get there.
OPENING_SWEEPS = 30
_ONE = np.uint64(1)


class ClusterFlock(NamedTuple):
    bonds: Bonds
    pulls: np.ndarray  # (n,): h, or NaN for a clamped spin. Empty if they would all be 0
    free: np.ndarray
    ladder: np.ndarray  # (K,): the scales that chains may have
    grips: np.ndarray  # (K, bonds): the chance of joining, in parts of 2³¹, with the sign of J
    clusters: np.ndarray  # (K,): Wolff's clusters in a sweep; empty for Swendsen-Wang
    spins: np.ndarray  # (chains, n)
    middles: np.ndarray  # (n,): where each spin's bonds to later spins begin
    marks: np.ndarray  # (n,) int8 scratch
    sites: np.ndarray  # (n,) scratch. Swendsen-Wang leaves the root of each spin's cluster
    costs: np.ndarray  # scratch, as long as `pulls`
    draws: np.ndarray  # whole lanes of numbers below 2³¹; a lane more than the largest degree
    noise: Noise

    def admit(self, states: np.ndarray) -> None:
        for chain in range(len(states)):
            copy(states[chain], self.spins[chain])
        for i in range(len(self.middles)):
            self.middles[i] = self.bonds.starts[i]
            for bond in range(self.bonds.starts[i], self.bonds.starts[i + 1]):
                self.middles[i] += self.bonds.neighbours[hidden(bond)] < i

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
                tallies.energies[chain] = _energy(self.bonds, self.middles, self.spins[chain])
                tallies.magnetizations[chain] = magnetization(self.spins[chain])


@inlined
def _wolff(
    flock: ClusterFlock, spins: np.ndarray, rung: int, stream: Stream, stop: np.ndarray
) -> None:
    starts, neighbours, grips = flock.bonds.starts, flock.bonds.neighbours, flock.grips[rung]
    outside, members, draws = flock.marks, flock.sites, flock.draws
    refills, used = 0, np.uint64(len(draws))
    copy(spins, outside)  # and 0 inside the cluster
    # A fixed number of flips of lone spins would conserve a parity.
    for k in range(flock.clusters[rung] + draw_below(stream, -1, 2)):
        seed = flock.free[draw_below(stream, k, len(flock.free))]
        members[0], outside[seed], done, size = seed, 0, np.uint64(0), _ONE
        while done < size:
            # A whole shell is tried before any of it joins. Each draw is replaced by the spin that
            # it binds, or by all ones, so no branch and no address waits for a bond's outcome.
            begun = used
            while done < size:
                i = members[done]
                first, last, spin = starts[i], starts[i + _ONE], spins[i]
                if np.int64(used + last - first) > len(draws) - WIDTH:
                    break
                for step in range(first, last):
                    bond = hidden(step)
                    j = neighbours[bond]
                    draws[used] = j | (
                        np.int32(grips[bond] * (spin * outside[j]) > draws[used]) - 1
                    )
                    used += _ONE
                done += _ONE
            exhausted, size = (
                done < size,
                _join(flock, int(np.int64(begun)), int(np.int64(used)), size),
            )
            if exhausted:
                if is_raised(stop):
                    return
                refills, used = refills + 1, np.uint64(0)
                _refill(draws, stream, refills, flock.noise)
        cost = 0.0
        for i in members[: size * np.uint64(len(flock.pulls) > 0)]:
            cost += flock.pulls[i] * spins[i]
        sign = -1 if _fields_allow(cost, flock.ladder[rung], stream, k) else 1
        for i in members[:size]:
            spins[i] = outside[i] = sign * spins[i]


@inlined
def _join(flock: ClusterFlock, first: int, last: int, size: np.uint64) -> np.uint64:
    """Add the spins that these draws have bound to the cluster, and give its new size."""
    for start in range(first, last, WIDTH):
        bound = as_bits(read(flock.draws, start) < 2**31) & ((1 << min(last - start, WIDTH)) - 1)
        while bound:
            j = flock.draws[np.uint64(start + lowest_bit(bound))]
            bound &= bound - 1
            if flock.marks[j]:
                flock.sites[size], flock.marks[j] = j, 0
                size += _ONE
    return size


@inlined
def _swendsen_wang(flock: ClusterFlock, spins: np.ndarray, rung: int, stream: Stream) -> None:
    """Clusters are trees in which a parent precedes its children."""
    starts, neighbours, grips = flock.bonds.starts, flock.bonds.neighbours, flock.grips[rung]
    signs, parents, draws = flock.marks, flock.sites, flock.draws
    refills, used, n = 0, np.uint64(len(draws)), np.uint64(len(spins))
    for i in range(n):
        first, last = starts[i], flock.middles[i]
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
            other = choose(grips[bond] * (spins[i] * spins[j]) > draws[used], other, root)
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


@inlined
def _energy(bonds: Bonds, middles: np.ndarray, spins: np.ndarray) -> float:
    total = 0.0
    for i in range(np.uint64(len(spins))):
        field = bonds.bias[i] + bonds.weights.dtype.type(0)
        for step in range(bonds.starts[i], middles[i]):
            bond = hidden(step)
            field += bonds.weights[bond] * spins[bonds.neighbours[bond]]
        total -= spins[i] * field
    return total
