"""Tempering of 512 samples of a ±1 spin glass at once, one in each bit of a set of 16-bit lanes.

A set bit is a spin of −1, or a negative bond. The samples in one lane share their noise, so they
must be different disorder samples, and an error bar must treat them as one block. Sample k is bit
k % 16 of lane k // 16.
"""

import math
from typing import NamedTuple

import numpy as np

from spinnet._threads import Monitor
from spinnet.kernels.compiler import inlined, kernel
from spinnet.kernels.lane_noise import next_bits, seed_lanes
from spinnet.kernels.lanes import WIDTH, Lanes, filled, read, reinterpret, where, write
from spinnet.kernels.noise import Noise, Stream, draw_uniform, stream_of
from spinnet.kernels.signed_sums import signed_add
from spinnet.kernels.sweep import is_raised
from spinnet.kernels.vectors import hidden

SHARING = 16
SAMPLES = SHARING * WIDTH
HIGHEST_DIMENSION = 4
ENERGY, Q2, Q4, QK2, LINK_OVERLAP = range(5)


class Glass(NamedTuple):
    spins: np.ndarray  # (2 replicas, K, n WIDTH)
    bonds: np.ndarray  # (n dim WIDTH,): from each site, forwards along each axis
    far_spins: np.ndarray  # (n, 2 dim): where each neighbour's lanes start; the forward ones first
    far_bonds: np.ndarray  # and those of the bond to it
    planes: np.ndarray  # (dim, L, n / L): where the lanes of the sites in each plane start
    betas: np.ndarray  # (K,)
    luck: np.ndarray  # (K, 5): for each count, the chance in 2³¹ that noise adds at least so much
    waves: np.ndarray  # (2, L): cosines and sines


class Scratch(NamedTuple):
    digits: np.ndarray  # (32 WIDTH,): a binary counter for each sample
    words: np.ndarray  # the same memory, as uint64
    sums: np.ndarray  # (SAMPLES,) int32
    energies: np.ndarray  # (2, K, SAMPLES)
    moments: np.ndarray  # (3, SAMPLES): Σ q_i, and its cosine and sine parts
    noise: Noise


@kernel
def temper_glasses(
    glass: Glass,
    key: int,
    first: int,
    sweeps: int,
    period: int,
    totals: np.ndarray,
    scratch: Scratch,
    monitor: Monitor,
) -> None:
    """Sweep; after each `period`, add means to `totals` (5, K, SAMPLES), and swap."""
    rungs = len(glass.betas)
    for sweep in range(first, first + sweeps):
        for k in range(rungs):
            if is_raised(monitor.stop):
                return
            for replica in range(2):
                stream = stream_of(key, 2 * k + replica)
                _sweep(glass, glass.spins[replica, k], glass.luck[k], stream, sweep, scratch.noise)
            if (sweep - first + 1) % period == 0:
                _measure(glass, k, totals, scratch)
        if (sweep - first + 1) % period == 0:
            for replica in range(2):
                for k in range((sweep // period) % 2, rungs - 1, 2):
                    _swap(glass, replica, k, stream_of(key, -1 - 2 * k - replica), sweep, scratch)
        monitor.done[0] += 1


@inlined
def _sweep(
    glass: Glass, spins: np.ndarray, luck: np.ndarray, stream: Stream, sweep: int, noise: Noise
) -> None:
    """Metropolis's rule: a spin flips if its unsatisfied bonds and its luck add up to five."""
    generators, ones, zeros = (
        seed_lanes(stream, sweep, noise),
        filled(0xFFFF, spins),
        filled(0, spins),
    )
    for i in range(np.uint64(len(glass.far_spins))):
        bits, generators = next_bits(generators)
        u = reinterpret(bits >> 1, luck)
        # Each of these says whether the count has reached its number.
        one, two = where(u > luck[0], zeros, ones), where(u > luck[1], zeros, ones)
        three, four = where(u > luck[2], zeros, ones), where(u > luck[3], zeros, ones)
        five, spin = where(u > luck[4], zeros, ones), read(spins, np.int64(i) * WIDTH)
        for step in range(np.uint64(glass.far_spins.shape[1])):
            d = hidden(step)
            broken = (
                spin ^ read(spins, glass.far_spins[i, d]) ^ read(glass.bonds, glass.far_bonds[i, d])
            )
            five |= four & broken
            four |= three & broken
            three |= two & broken
            two |= one & broken
            one |= broken
        write(spins, np.int64(i) * WIDTH, spin ^ five)


@inlined
def _measure(glass: Glass, k: int, totals: np.ndarray, scratch: Scratch) -> None:
    a, b, sums, moments = glass.spins[0, k], glass.spins[1, k], scratch.sums, scratch.moments
    n, dim = len(glass.far_spins), len(glass.planes)
    for which in range(3):  # the bonds of each replica, and then those of their product
        depth = _clear(scratch, n * dim)
        for i in range(n):
            for d in range(dim):
                j, bond = glass.far_spins[i, d], read(glass.bonds, glass.far_bonds[i, d])
                in_a, in_b = read(a, i * WIDTH) ^ read(a, j), read(b, i * WIDTH) ^ read(b, j)
                _count(scratch, depth, (bond if which == 1 else in_a) ^ (in_b if which else bond))
        _sum_of_signs(scratch, depth, n * dim)
        for s in range(SAMPLES):
            if which < 2:
                scratch.energies[which, k, s] = -sums[s]
                totals[ENERGY, k, s] -= sums[s] * (0.5 / n)
            else:
                totals[LINK_OVERLAP, k, s] += sums[s] / (n * dim)
    for planes in glass.planes:
        for s in range(SAMPLES):
            moments[0, s] = moments[1, s] = moments[2, s] = 0
        for x in range(len(planes)):
            depth = _clear(scratch, len(planes[x]))
            for i in planes[x]:
                _count(scratch, depth, read(a, i) ^ read(b, i))
            _sum_of_signs(scratch, depth, len(planes[x]))
            cosine, sine = glass.waves[0, x] / n, glass.waves[1, x] / n
            for s in range(SAMPLES):
                moments[0, s] += sums[s]
                moments[1, s] += sums[s] * cosine
                moments[2, s] += sums[s] * sine
        for s in range(SAMPLES):
            totals[QK2, k, s] += (moments[1, s] ** 2 + moments[2, s] ** 2) * (1 / dim)
    for s in range(SAMPLES):
        totals[Q2, k, s] += (moments[0, s] / n) ** 2
        totals[Q4, k, s] += (moments[0, s] / n) ** 4


@inlined
def _swap(glass: Glass, replica: int, k: int, stream: Stream, sweep: int, scratch: Scratch) -> None:
    energies, step = scratch.energies[replica], glass.betas[k] - glass.betas[k + 1]
    for lane in range(WIDTH):
        # One draw serves a lane, and gives the largest rise in energy that its swaps may cost.
        allowed, taken = -math.log(draw_uniform(stream, sweep * WIDTH + lane)) / step, 0
        for bit in range(SHARING):
            s = lane * SHARING + bit
            taken |= (energies[k + 1, s] - energies[k, s] < allowed) << bit
        scratch.digits[lane] = taken
    cold, hot, mask = glass.spins[replica, k], glass.spins[replica, k + 1], read(scratch.digits, 0)
    for i in range(0, len(cold), WIDTH):
        moving = (read(cold, i) ^ read(hot, i)) & mask
        write(cold, i, read(cold, i) ^ moving)
        write(hot, i, read(hot, i) ^ moving)


@inlined
def _clear(scratch: Scratch, most: int) -> int:
    """Zero the counters, and say how many binary digits they need."""
    depth = 0
    while most >> depth:
        write(scratch.digits, depth * WIDTH, filled(0, scratch.digits))
        depth += 1
    return depth


@inlined
def _count(scratch: Scratch, depth: int, carry: Lanes) -> None:
    for place in range(0, depth * WIDTH, WIDTH):
        digit = read(scratch.digits, hidden(place))
        write(scratch.digits, place, digit ^ carry)
        carry &= digit


@inlined
def _sum_of_signs(scratch: Scratch, depth: int, terms: int) -> None:
    """sums = terms − 2 × counter."""
    words = SAMPLES // 64
    for s in range(SAMPLES):
        scratch.sums[s] = terms + 1 - (1 << depth)
    for place in range(depth):
        signed_add(scratch.words[place * words :][:words], scratch.sums, -(1 << place))
