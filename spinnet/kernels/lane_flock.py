"""Sparse couplings in a fixed order, a slice of spins at a time and without a branch."""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined
from spinnet.kernels.flock import Tallies, Turn
from spinnet.kernels.lane_noise import fill_with_bits, seed_state
from spinnet.kernels.lane_rules import (
    REACH,
    ROUGH_REACH,
    Dice,
    Heat,
    LaneRule,
    Stretch,
    bond_sum,
    flip,
    set_heat,
    sum_fields,
    warm,
)
from spinnet.kernels.lanes import WIDTH, convert, filled, read, write
from spinnet.kernels.noise import Noise, stream_of
from spinnet.kernels.slices import Geometry
from spinnet.kernels.sweep import is_raised

_ADMITTED = 256  # spins at a time, whose places stay in the cache from one chain to the next


class LaneFlock(NamedTuple):
    geometry: Geometry
    bounds: np.ndarray  # of each slice's earlier and later entries
    stretches: np.ndarray  # where runs of slices that are not coupled to each other begin
    most_bonds: np.ndarray  # of any spin, in each of them
    bonded: np.ndarray  # whether each has a bond to an earlier slice
    first_free: int  # the slices before it hold clamped spins
    places: np.ndarray  # (n,): of the spins in a row, for its first chain
    rule: LaneRule
    sharing: int  # chains in a row: 1 or WIDTH
    rows: np.ndarray  # (rows, WIDTH (slices + 1)) spins; 0 in empty lanes
    heat: np.ndarray  # (2, WIDTH) scratch
    totals: np.ndarray  # (2, WIDTH) scratch: −E and Σ s of each lane
    noise: Noise
    dice: Dice
    slack: float

    def admit(self, states: np.ndarray) -> None:
        for first in range(0, len(self.places), _ADMITTED):
            places = self.places[first:][:_ADMITTED]
            for chain in range(len(states)):
                row = self.rows[chain // self.sharing, chain % self.sharing :]
                spins = states[chain, first:]
                for i in range(len(places)):
                    row[places[i]] = spins[i]

    def advance(self, turn: Turn, tallies: Tallies, stop: np.ndarray) -> None:
        heat = Heat(self.heat[0], self.heat[1], np.float32(not turn.metropolis))
        for first in range(0, len(tallies.scales), self.sharing):
            scales, hottest = tallies.scales[first:][: self.sharing], 0.0
            for lane in range(WIDTH):
                scale = scales[min(lane, len(scales) - 1)]
                set_heat(heat, lane, scale, self.slack)
                hottest = max(hottest, scale)
            warm(self.rule, heat, hottest * (ROUGH_REACH if turn.rough else REACH))
            _sweep(self, self.rows[first // self.sharing], heat, turn, first, stop)
            if turn.measured:
                _hand_over(self.totals, self.sharing > 1, tallies, first, len(scales))

    def fetch(self, chain: int, out: np.ndarray) -> None:
        row = self.rows[chain // self.sharing, chain % self.sharing :]
        for i in range(len(self.places)):
            out[i] = row[self.places[i]]


@inlined
def _sweep(
    flock: LaneFlock, spins: np.ndarray, heat: Heat, turn: Turn, chain: int, stop: np.ndarray
) -> None:
    seed_state(stream_of(turn.key, turn.first + chain), turn.position, flock.noise)
    totals, stretches = flock.totals, flock.stretches
    for k in 0, WIDTH:
        write(totals, k, filled(0, totals))
    for j in range(len(stretches) - 1):
        if is_raised(stop):
            return
        first, count = stretches[j], stretches[j + 1] - stretches[j]
        own = spins[first * WIDTH :]
        stretch = Stretch(
            flock.geometry, spins, own, flock.bounds[2 * first :], count, flock.most_bonds[j]
        )
        summed = turn.measured and flock.bonded[j]
        for k in range(count):
            sum_fields(flock.rule, stretch, k, summed)
        if first >= flock.first_free:
            fill_with_bits(flock.noise.bits, flock.dice.words, 1 + (count + 1) // 2)
            flip(flock.rule, stretch, heat, flock.dice)
        if summed:
            write(totals, 0, read(totals, 0) + bond_sum(flock.rule, stretch))
        if turn.measured:
            ups = filled(0, spins)
            for k in range(count):
                ups += read(own, k * WIDTH)
            write(totals, WIDTH, read(totals, WIDTH) + convert(ups, totals))


@inlined
def _hand_over(
    totals: np.ndarray, own_lanes: bool, tallies: Tallies, first: int, chains: int
) -> None:
    for chain in range(chains):
        energy = magnetization = 0.0
        for lane in range(chain, chain + 1 if own_lanes else WIDTH):
            energy -= totals[0, lane]
            magnetization += totals[1, lane]
        tallies.energies[first + chain], tallies.magnetizations[first + chain] = (
            energy,
            magnetization,
        )
