"""Updating slices whose weights are small whole numbers."""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined
from spinnet.kernels.lane_rules import STRETCH, Dice, Heat, Stretch, bounds_of, odds_against
from spinnet.kernels.lanes import (
    WIDTH,
    Lanes,
    convert,
    filled,
    least,
    read,
    reinterpret,
    times_spins,
    where,
    write,
)
from spinnet.kernels.noise import uniform
from spinnet.kernels.slices import far_spins, far_weights
from spinnet.kernels.vectors import hidden, unsigned

LARGEST_WHOLE_FIELD = 2**15 // STRETCH - 1  # so that a stretch's energy adds up exactly in int16


class SteppedRule(NamedTuple):
    """Small whole weights. A flip has few possible costs, and all is done in 16 bits.

    Each stretch rounds the probabilities to 15 bits at random, up or down, which leaves no bias.
    """

    weights: np.ndarray  # int8
    at_once: int  # so many of them add up in int8
    strongest: int  # s_i h_i runs from minus this to this,
    spacing: int  # in steps of this
    stride: int  # 2 if the costs of a slice are all even or all odd, and skip every other step
    fields: np.ndarray  # int16 scratch, (STRETCH WIDTH,)
    early: np.ndarray
    chances: np.ndarray  # float32 scratch, (levels WIDTH,)
    cutoffs: np.ndarray  # int16 scratch, likewise
    reached: np.ndarray  # the lowest cost that needs a level of its own, and the number of levels

    def warm(self, heat: Heat, reach: float) -> None:
        beyond = max(self.strongest - reach - 1, 0.0) // self.spacing
        highest = self.strongest - int(beyond) * self.spacing
        lowest = -highest if heat.bath else max(highest % self.spacing - self.spacing, -highest)
        levels = (highest - lowest) // self.spacing + 1
        self.reached[0], self.reached[1] = lowest, levels if self.stride == 1 else (levels + 1) | 1
        for level in range(self.reached[1]):
            odds = odds_against(filled(lowest + level * self.spacing, np.float32), heat)
            write(self.chances, level * WIDTH, filled(2**15, odds) / odds)

    def sum_fields(self, stretch: Stretch, k: int, measured: bool) -> None:
        total, (first, later, end) = filled(0, np.int16), bounds_of(stretch, k)
        if measured:
            total, first = _sum(self, stretch, first, later), later
            write(self.early, k * WIDTH, total)
        write(self.fields, k * WIDTH, total + _sum(self, stretch, first, end))

    def flip(self, stretch: Stretch, heat: Heat, dice: Dice) -> None:
        dither = uniform(read(dice.words, 0)) * 2.0**-31
        for k in range(0, self.reached[1] * WIDTH, WIDTH):
            chance = least(read(self.chances, k) + dither, 2**15)
            write(self.cutoffs, k, convert(convert(chance, np.int32) - 1, np.int16))
        if self.stride == 1:  # as a constant, it costs nothing
            _flip(self, stretch, dice, 1)
        else:
            _flip(self, stretch, dice, 2)

    def bond_sum(self, stretch: Stretch) -> Lanes:
        total = filled(0, np.int16)
        for k in range(0, stretch.slices * WIDTH, WIDTH):
            total += convert(read(stretch.spins, k), total) * read(self.early, k)
        return convert(total, np.float64)


@inlined
def _flip(rule: SteppedRule, stretch: Stretch, dice: Dice, stride: int) -> None:
    lowest, levels, step = rule.reached[0], rule.reached[1], rule.spacing * stride
    for k in range(0, stretch.slices * WIDTH, WIDTH):
        spin, cutoff = read(stretch.spins, k), read(rule.cutoffs, 0)
        odd = (rule.fields[unsigned(k)] - lowest) & (stride - 1)
        cost = read(rule.fields, k) * convert(spin, cutoff) - (lowest - odd)
        level = stride - odd
        while level < levels - odd:
            cutoff = where(cost > 0, read(rule.cutoffs, level * WIDTH), cutoff)
            cost, level = cost - step, hidden(level + stride)
        stays = reinterpret(read(dice.draws, k) >> 1, cutoff) > cutoff
        write(stretch.spins, k, where(stays, spin, spin * -1))


@inlined
def _sum(rule: SteppedRule, stretch: Stretch, entry: int, end: int) -> Lanes:
    total = filled(0, np.int16)
    while entry < end:
        some, last = filled(0, np.int8), min(entry + unsigned(rule.at_once), end)
        while entry < last:
            weights = far_weights(stretch.geometry, rule.weights, entry)
            some += times_spins(weights, far_spins(stretch.geometry, stretch.row, entry))
            entry = hidden(entry + unsigned(1))
        total += convert(some, total)
    return total
