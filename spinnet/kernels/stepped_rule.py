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
    fields: np.ndarray  # int16 scratch, (STRETCH WIDTH,)
    early: np.ndarray
    chances: np.ndarray  # float32 scratch, (levels WIDTH,)
    cutoffs: np.ndarray  # int16 scratch, likewise
    reached: np.ndarray  # the lowest cost that needs a level of its own, and the number of levels

    def warm(self, heat: Heat, reach: float) -> None:
        beyond = max(self.strongest - reach - 1, 0.0) // self.spacing
        highest = self.strongest - int(beyond) * self.spacing
        lowest = -highest if heat.bath else max(highest % self.spacing - self.spacing, -highest)
        self.reached[0], self.reached[1] = lowest, (highest - lowest) // self.spacing + 1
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
        spins, count = stretch.spins, stretch.slices
        dither, levels = uniform(read(dice.words, 0)) * 2.0**-31, self.reached[1]
        for k in range(0, levels * WIDTH, WIDTH):
            chance = least(read(self.chances, k) + dither, 2**15)
            write(self.cutoffs, k, convert(convert(chance, np.int32) - 1, np.int16))
        for k in range(0, count * WIDTH, WIDTH):
            spin, cutoff = read(spins, k), read(self.cutoffs, 0)
            cost = read(self.fields, k) * convert(spin, cutoff) - self.reached[0]
            for step in range(1, levels):
                cutoff = where(cost > 0, read(self.cutoffs, hidden(step) * WIDTH), cutoff)
                cost -= self.spacing
            write(
                spins,
                k,
                where(reinterpret(read(dice.draws, k) >> 1, cutoff) > cutoff, spin, spin * -1),
            )

    def bond_sum(self, stretch: Stretch) -> Lanes:
        total = filled(0, np.int16)
        for k in range(0, stretch.slices * WIDTH, WIDTH):
            total += convert(read(stretch.spins, k), total) * read(self.early, k)
        return convert(total, np.float64)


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
