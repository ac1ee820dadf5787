"""Flocks for sparse couplings in a fixed order, which keep their fields in 32 bits."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.dynamics.fleets.layouts import slice_up, stretches_of
from spinnet.dynamics.fleets.rounding import bond_counts, is_noticeable, resolves, strongest_field
from spinnet.kernels.colour_flock import BUNDLE, LISTED, ColourFlock, Colouring, renumber
from spinnet.kernels.lane_noise import SEED_LENGTH
from spinnet.kernels.lane_rules import STRETCH
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.noise import new_noise
from spinnet.kernels.slices import Bonds
from spinnet.models.couplings import Couplings
from spinnet.models.engine import Engine

# Rough nanoseconds. They decide the flock, and so they are part of what a seed gives.
_SWEEP, _SWEEP_PER_DEGREE, _SPIN, _FLIP, _BOND = 200, 10, 1.3, 7, 0.45
_LARGEST_FIELD = 2**31 - 1
_COARSEST = 6e-7  # a step, against the mean size of a coupling


class Grain(NamedTuple):
    step: float  # the flock's 1, in the engine's unit
    slack: float  # the most that a field is wrong by, in steps


def coloured_fleet(
    engine: Engine, couplings: Couplings, job: Job, flip_rate: float, rival: float
) -> Fleet | None:
    """If it beats `rival` nanoseconds for a sweep. Until it runs, it takes no memory."""
    per_spin = _SPIN + flip_rate * (_FLIP + _BOND * couplings.degree)
    cost = _SWEEP + _SWEEP_PER_DEGREE * couplings.degree + per_spin * len(job.free)
    if couplings.dense or cost > rival:
        return None
    bonds, grain = couplings.bonds, engine.keep("grain", lambda: _find_grain(engine, couplings))
    if grain is None or is_noticeable(grain.slack * grain.step, engine, bonds, job):
        return None
    layout = partial(engine.keep, "colours", partial(_lay_out, bonds, grain, job), job.clamping)
    return Fleet(
        lambda: _new_flock(layout(), grain, job),
        job.together,
        engine.unit * grain.step,
        cost * 1e-9,
    )


def _find_grain(engine: Engine, couplings: Couplings) -> Grain | None:
    """None if a hub or a strong field leaves the typical coupling too few bits."""
    bonds, strongest = couplings.bonds, strongest_field(couplings)
    if engine.whole and strongest <= _LARGEST_FIELD:
        return Grain(1.0, 0.0)
    most = int(bond_counts(bonds).max())
    step = strongest / (_LARGEST_FIELD - most)  # rounding adds up to ½ a bond
    if bonds.weights.dtype.kind == "i":  # these stay exact, since equal errors would add up
        step = 2 ** math.frexp(step)[1]
    return Grain(step, most / 2) if resolves(step, bonds, _COARSEST) else None


def _lay_out(bonds: Bonds, grain: Grain, job: Job) -> Colouring:
    sites, places, edges = slice_up(bonds, job.free, WIDTH, by_degree=True)
    starts, bias = np.zeros(sites.size + 1, np.uint64), aligned_zeros((sites.size,), np.int32)
    starts[places + 1] = (np.diff(bonds.starts) + BUNDLE - 1) // BUNDLE * BUNDLE
    np.cumsum(starts, out=starts)
    bias[places] = np.rint(bonds.bias / grain.step)
    # The padding leads to slice 0, which is empty. Sums into one place would wait for each other.
    packed = aligned_zeros((int(starts[-1]),), np.int64)
    packed.reshape(-1, BUNDLE)[:] = np.arange(BUNDLE)
    renumber(bonds, grain.step, places, starts, packed)
    return Colouring(starts, packed, bias, stretches_of(edges[1:]) * WIDTH, places)


def _new_flock(colouring: Colouring, grain: Grain, job: Job) -> ColourFlock:
    bias, length = colouring.bias, STRETCH * WIDTH
    fields = aligned_zeros((job.together, len(bias)), np.int32)
    fields[:] = bias
    return ColourFlock(
        colouring,
        spins=aligned_zeros(fields.shape, np.int8),
        fields=fields,
        moved=aligned_zeros((length + LISTED,), np.uint32),
        odds=aligned_zeros((length,), np.float32),
        words=aligned_zeros((length,), np.uint32),
        heat=aligned_zeros((2, WIDTH), np.float32),
        noise=new_noise(SEED_LENGTH),
        slack=grain.slack,
    )
