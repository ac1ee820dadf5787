"""Updating slices with any weights, each held as a sum of three ever finer 16-bit parts.

The first part and 16 bits of noise settle nearly every flip, whatever the other parts and the rest
of the noise may be. A slice with a lane in doubt is worked out in full, and so is one with a hub.
"""

from typing import Any, NamedTuple

import numpy as np

from spinnet.kernels import rough_flips
from spinnet.kernels.bits import lowest_bit
from spinnet.kernels.compiler import inlined
from spinnet.kernels.lane_rules import STRETCH, Dice, Heat, Stretch, bounds_of, odds_against
from spinnet.kernels.lanes import (
    WIDTH,
    Lanes,
    as_bits,
    convert,
    filled,
    read,
    reinterpret,
    where,
    write,
)
from spinnet.kernels.noise import uniform
from spinnet.kernels.slices import far_spins, far_weights
from spinnet.kernels.vectors import hidden, unsigned

PARTS = 3
Sums = tuple[Lanes, Lanes, Lanes]


class SplitRule(NamedTuple):
    parts: np.ndarray  # (PARTS, entries) in int16
    base: float  # a whole number: the unit of a part, in that of the next
    span: int  # any so many of a spin's bonds add up in int16. A hub has more
    ties: bool  # whether a field may be 0
    costs: np.ndarray  # int16 scratch, (STRETCH WIDTH,)
    early: np.ndarray  # (PARTS STRETCH WIDTH,)
    factors: np.ndarray  # uint16 scratch, (STRETCH WIDTH,)
    dials: np.ndarray  # for `rough_flips`

    def warm(self, heat: Heat, reach: float) -> None:
        rough_flips.tune(self.dials, heat, self.span / 2, self.ties)

    def sum_fields(self, stretch: Stretch, k: int, measured: bool) -> None:
        if stretch.most_bonds <= self.span:
            total, (first, later, end) = filled(0, np.int16), bounds_of(stretch, k)
            if measured:
                sums = _sum_parts(self.parts, stretch, first, later)
                for part in range(PARTS):
                    write(self.early, (part * STRETCH + k) * WIDTH, sums[part])
                total, first = sums[0], later
            cost = (total + _sum_parts(self.parts, stretch, first, end)[0]) * _own(stretch, k)
            write(self.costs, k * WIDTH, cost)

    def flip(self, stretch: Stretch, heat: Heat, dice: Dice) -> None:
        # The slices may share these bits: they decide one flip in 2¹⁶, and so two in 2³².
        bits = read(dice.words, 0)
        doubtful = (1 << stretch.slices) - 1
        if stretch.most_bonds <= self.span:
            doubtful = _flip_roughly(self, stretch, heat, dice)
        while doubtful:
            k, doubtful = lowest_bit(doubtful), doubtful & (doubtful - 1)
            leading = reinterpret(convert(read(dice.draws, k * WIDTH), np.int32) << 16, bits)
            odds = odds_against(_full_cost(self, stretch, k, 1, np.float32), heat)
            taken = uniform(leading | bits >> 16) * odds <= 2.0**31
            spin = read(stretch.spins, k * WIDTH)
            write(stretch.spins, k * WIDTH, where(taken, spin * -1, spin))

    def bond_sum(self, stretch: Stretch) -> Lanes:
        total = filled(0, np.float64)
        if stretch.most_bonds > self.span:
            for k in range(stretch.slices):
                total += _full_cost(self, stretch, k, 0, np.float64)
            return total
        for part in range(PARTS - 1, -1, -1):
            # The sum wraps round, but that of the high bytes tells how often.
            wrapped = high = filled(0, np.int16)
            for k in range(stretch.slices):
                bonds = _own(stretch, k) * read(self.early, (part * STRETCH + k) * WIDTH)
                wrapped, high = wrapped + bonds, high + (bonds >> 8)
            whole = (convert(high, np.int32) << 8) + convert(wrapped - (high << 8), np.int32)
            total = total * (1 / self.base) + convert(whole, total)
        return total


@inlined
def _flip_roughly(rule: SplitRule, stretch: Stretch, heat: Heat, dice: Dice) -> int:
    """A bit for each slice that is left as it was."""
    for k in range(0, stretch.slices * WIDTH, WIDTH):
        write(rule.factors, k, rough_flips.exponent(read(rule.costs, k), rule.dials))
    for k in range(0, stretch.slices * WIDTH, WIDTH):
        write(rule.factors, k, rough_flips.factor(read(rule.factors, k), rule.dials))
    doubtful = 0
    for k in range(stretch.slices):
        spin, at = _own(stretch, k), k * WIDTH
        signs, doubts = rough_flips.decide(
            read(rule.costs, at), read(rule.factors, at), read(dice.draws, at), heat, rule.dials
        )
        if as_bits(doubts < 0) and as_bits(doubts & spin << 15 < 0):  # an empty lane's spin is 0
            doubtful |= 1 << k
        else:
            write(stretch.spins, at, convert(spin * signs, stretch.spins))
    return doubtful


@inlined
def _full_cost(rule: SplitRule, stretch: Stretch, k: int, later: int, like: Any) -> Lanes:
    """s_i h_i from the bonds to earlier slices, and to later ones too if `later`."""
    coarse = middle = fine = filled(0, np.int32)
    bounds, spin = bounds_of(stretch, k), _own(stretch, k)
    first, end = bounds[0], bounds[1 + later]
    while first < end:
        last = min(first + unsigned(rule.span), end)
        sums, first = _sum_parts(rule.parts, stretch, first, last), last
        coarse += convert(sums[0] * spin, coarse)
        middle += convert(sums[1] * spin, coarse)
        fine += convert(sums[2] * spin, coarse)
    # In whole numbers, so that parts that cancel in a tie do so exactly.
    coarser = convert(coarse, like) * rule.base + convert(middle, like)
    return (coarser * rule.base + convert(fine, like)) * (1 / rule.base**2)


@inlined
def _sum_parts(parts: np.ndarray, stretch: Stretch, entry: int, end: int) -> Sums:
    """Two entries a turn, or the loop would cost as much as they do. Unused sums cost nothing."""
    zero, one = filled(0, np.int16), unsigned(1)
    sums = zero, zero, zero
    if (end - entry) & one:
        sums, entry = _add_entry(sums, parts, stretch, entry), entry + one
    while entry < end:
        sums = _add_entry(_add_entry(sums, parts, stretch, entry), parts, stretch, entry + one)
        entry = hidden(entry + one + one)
    return sums


@inlined
def _add_entry(sums: Sums, parts: np.ndarray, stretch: Stretch, entry: int) -> Sums:
    far = convert(far_spins(stretch.geometry, stretch.row, entry), np.int16)
    return (
        sums[0] + far * far_weights(stretch.geometry, parts[0], entry),
        sums[1] + far * far_weights(stretch.geometry, parts[1], entry),
        sums[2] + far * far_weights(stretch.geometry, parts[2], entry),
    )


@inlined
def _own(stretch: Stretch, k: int) -> Lanes:
    return convert(read(stretch.spins, k * WIDTH), np.int16)
