"""Flocks for sparse couplings in a fixed order."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.dynamics.fleets.layouts import Layout, lay_out
from spinnet.dynamics.fleets.rounding import is_noticeable, largest
from spinnet.dynamics.fleets.splitting import LONGEST_SPAN, Split, find_split
from spinnet.kernels.lane_flock import LaneFlock
from spinnet.kernels.lane_noise import SEED_LENGTH
from spinnet.kernels.lane_rules import REACH, STRETCH, Dice, LaneRule
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.noise import new_noise
from spinnet.kernels.rough_flips import DIALS
from spinnet.kernels.slices import Bonds, Diagonals, Gathers, Replicas
from spinnet.kernels.split_rule import PARTS, SplitRule
from spinnet.kernels.stepped_rule import LARGEST_WHOLE_FIELD, SteppedRule
from spinnet.models.couplings import Couplings
from spinnet.models.engine import Engine

# Rough nanoseconds. They decide the layout, and so they are part of what a seed gives.
_SWEEP, _GATHER, _LEVEL = 150, 10, 0.7
_STEPPED, _SPLIT, _SPLIT_HUBS = (7, 1.0), (16, 2.0), (50, 3.0)  # for a slice, and for an entry
_MOST_LEVELS = 100


class Steps(NamedTuple):
    """As in `SteppedRule`."""

    at_once: int
    strongest: int
    spacing: int


def sliced_fleet(engine: Engine, couplings: Couplings, job: Job, rival: float) -> Fleet | None:
    """The quickest layout, if it beats `rival` nanoseconds for a sweep of one chain."""
    bias = couplings.numbers.bias
    shared = job.together * max(1, WIDTH // job.together)
    rows = math.ceil(job.chains / shared) * math.ceil(shared / WIDTH) / job.chains
    n, entries = len(bias), len(bias) * couplings.degree + np.count_nonzero(bias)
    split_costs = _SPLIT if couplings.degree < LONGEST_SPAN else _SPLIT_HUBS

    def cost(kind: type, slices: float, entries: float, levels: float) -> float:
        """With no `levels`, that of the split rule."""
        slice_, entry = _STEPPED if levels else split_costs
        total = _SWEEP + slices * (slice_ + _LEVEL * levels)
        total += entries * (entry + _GATHER * (kind is Gathers))
        return total * (rows if kind is Replicas else 1)

    fewest = max(n / WIDTH, 2), max(entries / WIDTH, 2 * couplings.degree)
    hopes = {Replicas: (n, entries), Diagonals: fewest, Gathers: fewest}
    if min(cost(kind, *size, int(engine.whole)) for kind, size in hopes.items()) > rival:
        return None
    steps, levels = _steps(engine, couplings, job)
    form = steps or engine.keep("split", lambda: find_split(couplings))
    if form is None:
        return None
    split = form if isinstance(form, Split) else None
    unit, slack = (engine.unit * split.step, split.slack) if split else (engine.unit, 0.0)
    if split and is_noticeable(slack * split.step, engine, couplings.bonds, job):
        return None

    best = None
    for kind, size in hopes.items():
        if cost(kind, *size, levels) < 0.8 * rival:
            make = partial(lay_out, kind, couplings.bonds, job.free, split)
            layout = engine.keep(f"{kind.__name__} {split}", make, job.clamping)
            found = (
                cost(kind, len(layout.bounds) / 2, layout.bounds[-1], levels) if layout else rival
            )
            best, rival = (layout, found) if found < rival else (best, rival)
    if best is None:
        return None
    sharing, chains = (WIDTH, shared) if isinstance(best.geometry, Replicas) else (1, job.together)
    ties = True
    if split and job.update == "metropolis":
        ties = engine.keep("ties", partial(split.may_tie, couplings.bonds))
    new_flock = partial(_new_flock, best, form, sharing, chains, slack, ties)
    return Fleet(new_flock, chains, unit, rival * 1e-9)


def _steps(engine: Engine, couplings: Couplings, job: Job) -> tuple[Steps | None, float]:
    """If the weights are small whole numbers, and few of a flip's possible costs matter."""
    small = engine.whole and couplings.numbers.coupling_type is np.int8
    steps = engine.keep("steps", lambda: _find_steps(couplings.bonds)) if small else None
    if steps is None:
        return None, 0
    reach = min(steps.strongest, REACH * job.temperatures.max() / (2 * engine.unit))
    levels = 1 + reach / steps.spacing * (1 if job.update == "metropolis" else 2)
    return (steps, levels) if levels <= _MOST_LEVELS else (None, 0)


def _find_steps(bonds: Bonds) -> Steps | None:
    sums = np.r_[0, np.abs(bonds.weights).cumsum(dtype=np.int32)][bonds.starts]
    strongest = np.diff(sums) + np.abs(bonds.bias)
    if strongest.max() > LARGEST_WHOLE_FIELD or np.abs(bonds.bias).max() > 127:
        return None
    at_once = (
        2**31
        if strongest.max() <= 127
        else 127 // int(max(largest(bonds.weights), largest(bonds.bias)))
    )
    return Steps(at_once, int(strongest.max()), 1 if np.ptp(strongest % 2) else 2)


def _new_flock(
    layout: Layout, form: Steps | Split, sharing: int, chains: int, slack: float, ties: bool
) -> LaneFlock:
    length = STRETCH * WIDTH
    fields, early = aligned_zeros((length,), np.int16), aligned_zeros((PARTS * length,), np.int16)
    words = aligned_zeros((WIDTH + length // 2,), np.uint32)
    dice = Dice(words, words[WIDTH:].view(np.uint16))
    rule: LaneRule
    if isinstance(form, Split):
        rule = SplitRule(
            layout.weights, form.base, form.span, ties, fields, early,
            factors=aligned_zeros((length,), np.uint16), dials=aligned_zeros((DIALS,), np.uint16),
        )  # fmt: skip
    else:
        levels = (2 * form.strongest + 3) * WIDTH
        stride = 2 if sharing > 1 and form.spacing == 1 else 1
        rule = SteppedRule(
            layout.weights, *form, stride, fields, early,
            chances=aligned_zeros((levels,), np.float32),
            cutoffs=aligned_zeros((levels,), np.int16),
            reached=aligned_zeros((2,), np.int64),
        )  # fmt: skip
    # Spins as wide as the weights need no widening; gathered ones must rather stay in the cache.
    dtype = np.int8 if isinstance(layout.geometry, Gathers) else layout.weights.dtype
    rows = aligned_zeros((-(-chains // sharing), WIDTH * (len(layout.bounds) // 2 + 1)), dtype)
    rows[:, :WIDTH] = 1
    heat, totals = aligned_zeros((2, WIDTH), np.float32), aligned_zeros((2, WIDTH), np.float64)
    noise = new_noise(SEED_LENGTH)
    return LaneFlock(*layout[:-1], rule, sharing, rows, heat, totals, noise, dice, slack)
