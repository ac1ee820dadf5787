"""The steps of updating a stretch of slices, for couplings of two kinds.

They follow the rule of `sweep`, but in lanes a probability from the cost is cheaper than a limit
from the noise. Each step runs over the whole stretch: in one loop they would wait for each other.
"""

from typing import Any, NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined, operation
from spinnet.kernels.lane_noise import Generators, next_bits
from spinnet.kernels.lanes import (
    WIDTH,
    Lanes,
    absolute,
    convert,
    filled,
    multiply_add,
    read,
    reinterpret,
    where,
    write,
)
from spinnet.kernels.noise import uniform
from spinnet.kernels.slices import Geometry, far_spins, far_weights
from spinnet.kernels.vectors import hidden

LaneRule = Any
STRETCH = 32  # the most slices at a time
LARGEST_WHOLE_FIELD = 2**15 // STRETCH - 1  # so that a stretch's energy adds up exactly in int16,
LARGEST_SPLIT_FIELD = 2**23 // STRETCH  # or in float32
REACH = 22  # a flip of this ΔE/T is rarer than the noise can tell
ROUGH_REACH = 9  # enough for a run that samples nothing
_CERTAIN = 40  # REACH as a power of two, with room to spare
_ROUNDING = 1.5 * 2**23  # adding it leaves the nearest integer in a float32's lowest bits
_POWERS_OF_TWO = (1.0, 0.69314686, 0.24022238, 0.055508931, 0.0096717072, 0.0013218677)  # to 1e-7


class Heat(NamedTuple):
    gains: np.ndarray  # (WIDTH,): log₂ of the Boltzmann factor that a unit of s_i h_i costs
    slacks: np.ndarray  # (WIDTH,): fields no larger than this are ties
    bath: np.float32  # 1 for Glauber's rule, and 0 for Metropolis's


@operation
def warm(rule: LaneRule, heat: Heat, reach: float) -> None:
    """Prepare for a sweep in which no flip of a cost above `reach` will be taken. Optional."""


@operation
def sum_fields(
    rule: LaneRule,
    geometry: Geometry,
    spins: np.ndarray,
    bounds: np.ndarray,
    k: int,
    measured: bool,
) -> None:
    """Keep the field on slice k of the stretch, and if `measured` the earlier slices' part."""
    raise NotImplementedError


@operation
def flip(
    rule: LaneRule, heat: Heat, spins: np.ndarray, count: int, generators: Generators
) -> Generators:
    raise NotImplementedError


@operation
def bond_sum(rule: LaneRule, spins: np.ndarray, count: int) -> Lanes:
    """Σ J s s over the bonds to earlier slices, whose spins are final. A sweep meets each once."""
    raise NotImplementedError


class SplitRule(NamedTuple):
    """Any weights, as whole numbers and remainders. Two float32 sums are nearly a float64 one."""

    wholes: np.ndarray
    remainders: np.ndarray
    fields: np.ndarray  # this and the rest are scratch, (STRETCH WIDTH,)
    early_wholes: np.ndarray
    early_remainders: np.ndarray
    draws: np.ndarray

    def sum_fields(
        self, geometry: Geometry, spins: np.ndarray, bounds: np.ndarray, k: int, measured: bool
    ) -> None:
        whole = rest = filled(0, np.float32)
        for later in range(1 - measured, 2):
            for step in range(
                bounds[np.uint64(2 * k + later * measured)], bounds[np.uint64(2 * k + later + 1)]
            ):
                entry = hidden(step)
                far = convert(far_spins(geometry, spins, entry), whole)
                whole = multiply_add(far, far_weights(geometry, self.wholes, entry), whole)
                rest = multiply_add(far, far_weights(geometry, self.remainders, entry), rest)
            if not later:
                write(self.early_wholes, k * WIDTH, whole)
                write(self.early_remainders, k * WIDTH, rest)
        write(self.fields, k * WIDTH, whole + rest)

    def flip(self, heat: Heat, spins: np.ndarray, count: int, generators: Generators) -> Generators:
        for k in range(0, count * WIDTH, WIDTH):
            bits, generators = next_bits(generators)
            write(self.draws, k, uniform(bits))
        for k in range(0, count * WIDTH, WIDTH):
            spin = read(spins, k)
            odds = _odds(read(self.fields, k) * convert(spin, self.fields), heat)
            write(spins, k, where(read(self.draws, k) * odds <= 2.0**31, spin * -1, spin))
        return generators

    def bond_sum(self, spins: np.ndarray, count: int) -> Lanes:
        whole = rest = filled(0, np.float32)
        for k in range(0, count * WIDTH, WIDTH):
            spin = convert(read(spins, k), whole)
            whole = multiply_add(spin, read(self.early_wholes, k), whole)
            rest = multiply_add(spin, read(self.early_remainders, k), rest)
        return convert(whole, np.float64) + convert(rest, np.float64)


class SteppedRule(NamedTuple):
    """Small whole weights. A flip has few possible costs, and all is done in 16 bits.

    Each stretch rounds the probabilities to 15 bits at random, up or down, which leaves no bias.
    """

    weights: np.ndarray  # int8
    sums: np.ndarray  # empty, in a dtype that holds a field
    strongest: int  # s_i h_i runs from minus this to this,
    spacing: int  # in steps of this
    fields: np.ndarray  # int16 scratch, (STRETCH WIDTH,)
    early: np.ndarray
    words: np.ndarray  # uint32 scratch
    draws: np.ndarray  # its halves
    chances: np.ndarray  # float32 scratch, (levels WIDTH,)
    cutoffs: np.ndarray  # int16 scratch, likewise
    span: np.ndarray  # the lowest cost that needs a level of its own, and the number of levels

    def warm(self, heat: Heat, reach: float) -> None:
        beyond = max(self.strongest - reach - 1, 0.0) // self.spacing
        highest = self.strongest - int(beyond) * self.spacing
        lowest = -highest if heat.bath else max(highest % self.spacing - self.spacing, -highest)
        self.span[0], self.span[1] = lowest, (highest - lowest) // self.spacing + 1
        for level in range(self.span[1]):
            odds = _odds(filled(lowest + level * self.spacing, np.float32), heat)
            write(self.chances, level * WIDTH, filled(2**15, odds) / odds)

    def sum_fields(
        self, geometry: Geometry, spins: np.ndarray, bounds: np.ndarray, k: int, measured: bool
    ) -> None:
        total = filled(0, self.sums)
        for later in range(1 - measured, 2):
            for step in range(
                bounds[np.uint64(2 * k + later * measured)], bounds[np.uint64(2 * k + later + 1)]
            ):
                entry = hidden(step)
                weights = convert(far_weights(geometry, self.weights, entry), total)
                down = convert(far_spins(geometry, spins, entry), total) >> 7  # −1 or 0
                total += (weights ^ down) - down  # bytes have no multiplication
            write(self.fields if later else self.early, k * WIDTH, convert(total, np.int16))

    def flip(self, heat: Heat, spins: np.ndarray, count: int, generators: Generators) -> Generators:
        bits, generators = next_bits(generators)
        dither, levels = uniform(bits) * 2.0**-31, self.span[1]
        for k in range(0, levels * WIDTH, WIDTH):
            chance = read(self.chances, k) + dither
            chance = where(chance < 2**15, chance, filled(2**15, chance))
            write(self.cutoffs, k, convert(convert(chance, np.int32) - 1, np.int16))
        for k in range(0, (count + 1) // 2 * WIDTH, WIDTH):
            bits, generators = next_bits(generators)
            write(self.words, k, bits)
        for k in range(0, count * WIDTH, WIDTH):
            spin, cutoff = read(spins, k), read(self.cutoffs, 0)
            cost = read(self.fields, k) * convert(spin, cutoff) - self.span[0]
            for step in range(1, levels):
                cutoff = where(cost > 0, read(self.cutoffs, hidden(step) * WIDTH), cutoff)
                cost -= self.spacing
            write(
                spins,
                k,
                where(reinterpret(read(self.draws, k) >> 1, cutoff) > cutoff, spin, spin * -1),
            )
        return generators

    def bond_sum(self, spins: np.ndarray, count: int) -> Lanes:
        total = filled(0, np.int16)
        for k in range(0, count * WIDTH, WIDTH):
            total += convert(read(spins, k), total) * read(self.early, k)
        return convert(total, np.float64)


@inlined
def _odds(cost: Lanes, heat: Heat) -> Lanes:
    """One over the probability of a flip: exp(ΔE/T), plus 1 for Glauber's rule; or 2 at a tie."""
    x = cost * read(heat.gains, 0)
    x = where(x < _CERTAIN, x, filled(_CERTAIN, x))
    x = where(x > -_CERTAIN, x, filled(-_CERTAIN, x))
    rounded = x + _ROUNDING
    fraction, power = x - (rounded - _ROUNDING), filled(_POWERS_OF_TWO[-1], x)
    for coefficient in _POWERS_OF_TWO[-2::-1]:
        power = multiply_add(power, fraction, filled(coefficient, x))
    power = reinterpret(reinterpret(power, np.int32) + (reinterpret(rounded, np.int32) << 23), x)
    return where(absolute(cost) <= read(heat.slacks, 0), filled(2, x), power + heat.bath)
