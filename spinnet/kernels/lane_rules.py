"""The steps of updating a stretch of slices, which each kind of couplings takes in its own way.

They follow the rule of `sweep`, but in lanes a probability from the cost is cheaper than a limit
from the noise. Each step runs over the whole stretch: in one loop they would wait for each other.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined, operation
from spinnet.kernels.lanes import (
    Lanes,
    absolute,
    filled,
    least,
    most,
    multiply_add,
    read,
    reinterpret,
    where,
)
from spinnet.kernels.slices import Geometry
from spinnet.kernels.vectors import unsigned

LaneRule = Any
STRETCH = 32  # the most slices at a time
REACH = 22  # a flip of this ΔE/T is rarer than the noise can tell
ROUGH_REACH = 9  # enough for a run that samples nothing
_CERTAIN = 40  # REACH as a power of two, with room to spare
_STEEPEST = 1e30
_ROUNDING = 1.5 * 2**23  # adding it leaves the nearest integer in a float32's lowest bits
_POWERS_OF_TWO = (1.0, 0.69314686, 0.24022238, 0.055508931, 0.0096717072, 0.0013218677)  # to 1e-7


class Heat(NamedTuple):
    gains: np.ndarray  # (WIDTH,): log₂ of the Boltzmann factor that a unit of s_i h_i costs
    slacks: np.ndarray  # (WIDTH,): fields no larger than this are ties
    bath: np.float32  # 1 for Glauber's rule, and 0 for Metropolis's


class Dice(NamedTuple):
    """The noise for a stretch."""

    words: np.ndarray  # uint32: the first WIDTH serve the whole stretch
    draws: np.ndarray  # the halves of the rest, one for each spin


class Stretch(NamedTuple):
    """Slices that are not coupled to each other."""

    geometry: Geometry
    row: np.ndarray  # all of the spins,
    spins: np.ndarray  # and those from the stretch on
    bounds: np.ndarray  # of its slices' earlier and later entries
    slices: int
    most_bonds: int  # of any of its spins


@operation
def warm(rule: LaneRule, heat: Heat, reach: float) -> None:
    """Prepare for a sweep in which no flip of a cost above `reach` will be taken. Optional."""


@operation
def sum_fields(rule: LaneRule, stretch: Stretch, k: int, measured: bool) -> None:
    """Keep the field on slice k of the stretch, and if `measured` the earlier slices' part."""
    raise NotImplementedError


@operation
def flip(rule: LaneRule, stretch: Stretch, heat: Heat, dice: Dice) -> None:
    raise NotImplementedError


@operation
def bond_sum(rule: LaneRule, stretch: Stretch) -> Lanes:
    """Σ J s s over the bonds to earlier slices, whose spins are final. A sweep meets each once."""
    raise NotImplementedError


@inlined
def set_heat(heat: Heat, lane: int, scale: float, slack: float) -> None:
    heat.gains[lane] = min(1 / (math.log(2) * scale), _STEEPEST)
    heat.slacks[lane] = np.inf if np.isinf(scale) else slack


@inlined
def bounds_of(stretch: Stretch, k: int) -> tuple[int, int, int]:
    """Where slice k's entries to earlier slices begin, then those to later ones, and their end."""
    bounds = stretch.bounds
    return bounds[unsigned(2 * k)], bounds[unsigned(2 * k + 1)], bounds[unsigned(2 * k + 2)]


@inlined
def odds_against(cost: Lanes, heat: Heat) -> Lanes:
    """One over the probability of a flip: exp(ΔE/T), plus 1 for Glauber's rule; or 2 at a tie."""
    x = most(least(cost * read(heat.gains, 0), _CERTAIN), -_CERTAIN)
    rounded = x + _ROUNDING
    fraction, power = x - (rounded - _ROUNDING), filled(_POWERS_OF_TWO[-1], x)
    for coefficient in _POWERS_OF_TWO[-2::-1]:
        power = multiply_add(power, fraction, filled(coefficient, x))
    power = reinterpret(reinterpret(power, np.int32) + (reinterpret(rounded, np.int32) << 23), x)
    return where(absolute(cost) <= read(heat.slacks, 0), filled(2, x), power + heat.bath)
