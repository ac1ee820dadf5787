"""Sparse couplings in a fixed order, on a graph that lacks a lattice's regularity.

The spins are renumbered by colour, and every field is kept. Spins of one colour are not coupled, so
a stretch of them decides in lanes, and only then do those that flipped tell their neighbours.
"""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.bits import lowest_bit, popcount
from spinnet.kernels.compiler import inlined, kernel, reduction
from spinnet.kernels.flock import Tallies, Turn
from spinnet.kernels.lane_noise import fill_with_bits, seed_state
from spinnet.kernels.lane_rules import Heat, odds_against, set_heat
from spinnet.kernels.lanes import WIDTH, as_bits, convert, read, write
from spinnet.kernels.noise import Noise, stream_of, uniform
from spinnet.kernels.records import magnetization
from spinnet.kernels.slices import Bonds
from spinnet.kernels.sweep import is_raised
from spinnet.kernels.vectors import hidden, prefetch, unsigned, usually

BUNDLE = 8  # bonds, in a cache line. Weights of 0 make up each spin's last one
LISTED = 8  # flips at a time
_AHEAD = 2  # flips whose bonds are on their way into the cache


class Colouring(NamedTuple):
    starts: np.ndarray  # (places + 1,): of each spin's bonds
    bonds: np.ndarray  # int64: weight << 32 | neighbour, since loads are what bounds a flip
    bias: np.ndarray  # (places,) in int32
    stretches: np.ndarray  # the places where runs of free spins of one colour begin
    places: np.ndarray  # (n,)


class ColourFlock(NamedTuple):
    colouring: Colouring
    spins: np.ndarray  # (chains, places); 0 in empty lanes
    fields: np.ndarray  # (chains, places) in int32: Σ_j J_ij s_j + h_i
    moved: np.ndarray  # (STRETCH WIDTH + LISTED,) scratch
    odds: np.ndarray  # (STRETCH WIDTH,) scratch
    words: np.ndarray
    heat: np.ndarray  # (2, WIDTH) scratch
    noise: Noise
    slack: float

    def admit(self, states: np.ndarray) -> None:
        for chain in range(len(states)):
            spins = self.spins[chain]
            for i, place in enumerate(self.colouring.places):
                value = states[chain, i]
                if spins[place] != value:
                    _tell(self.colouring, self.fields[chain], place, value - spins[place], place)
                    spins[place] = value

    def advance(self, turn: Turn, tallies: Tallies, stop: np.ndarray) -> None:
        heat = Heat(self.heat[0], self.heat[1], np.float32(not turn.metropolis))
        stretches = self.colouring.stretches
        for chain in range(len(tallies.scales)):
            spins, fields = self.spins[chain], self.fields[chain]
            for lane in range(WIDTH):
                set_heat(heat, lane, tallies.scales[chain], self.slack)
            seed_state(stream_of(turn.key, turn.first + chain), turn.position, self.noise)
            for j in range(len(stretches) - 1):
                if is_raised(stop):
                    return
                first, end = stretches[j], stretches[j + 1]
                for k in range(unsigned(_decide(self, spins, fields, first, end, heat))):
                    i, soon = self.moved[k], self.moved[k + unsigned(_AHEAD)]
                    spins[i] = -spins[i]
                    _tell(self.colouring, fields, i, 2 * spins[i], soon)
            if turn.measured:
                tallies.energies[chain] = _energy(spins, fields, self.colouring.bias)
                tallies.magnetizations[chain] = magnetization(spins)

    def fetch(self, chain: int, out: np.ndarray) -> None:
        for i, place in enumerate(self.colouring.places):
            out[i] = self.spins[chain, place]


@inlined
def _decide(
    flock: ColourFlock, spins: np.ndarray, fields: np.ndarray, first: int, end: int, heat: Heat
) -> int:
    """List in `moved` those that flip, and count them. What follows them is valid in `starts`."""
    fill_with_bits(flock.noise.bits, flock.words, (end - first) // WIDTH)
    for at in range(first, end, WIDTH):
        cost = convert(read(fields, at), np.float32) * convert(read(spins, at), np.float32)
        write(flock.odds, at - first, odds_against(cost, heat))
    flips = 0
    for at in range(first, end, WIDTH):
        taken = uniform(read(flock.words, at - first)) * read(flock.odds, at - first) <= 2.0**31
        movers = as_bits(taken) & as_bits(read(spins, at) != 0)
        moved, flips = flock.moved[unsigned(flips) :], flips + popcount(movers)
        while True:  # a branch for each flip would often be mispredicted
            for k in range(LISTED):
                moved[k] = at + lowest_bit(movers | 1 << WIDTH)
                movers &= movers - 1
            if not movers:
                break
            moved = moved[LISTED:]
    return flips


@inlined
def _tell(colouring: Colouring, fields: np.ndarray, i: int, change: int, soon: int) -> None:
    """Add spin i's change to its neighbours' fields, and meanwhile fetch the bonds of `soon`."""
    first, end = colouring.starts[i], colouring.starts[np.uint32(i + 1)]
    lead = colouring.starts[soon] - first
    while usually(first < end):
        prefetch(colouring.bonds, first + lead)
        for k in range(BUNDLE):
            bond = colouring.bonds[first + unsigned(k)]
            fields[np.uint32(bond)] += change * (bond >> 32)
        first = hidden(first + unsigned(BUNDLE))


@reduction
def _energy(spins: np.ndarray, fields: np.ndarray, bias: np.ndarray) -> float:
    total = 0
    for i in range(len(spins)):
        total += np.int64(np.int32(spins[i] * fields[i])) + np.int32(spins[i] * bias[i])
    return -0.5 * total


@kernel
def renumber(
    bonds: Bonds, step: float, places: np.ndarray, starts: np.ndarray, out: np.ndarray
) -> None:
    """Copy each spin's bonds to the start of its place's, in the form that the flock holds."""
    for i in range(len(places)):
        first, target = bonds.starts[i], starts[places[i]]
        for k in range(bonds.starts[i + 1] - first):
            weight = np.int64(np.rint(bonds.weights[first + k] / step))
            out[target + k] = weight << 32 | places[bonds.neighbours[first + k]]
