"""Measure many states. A store's sums are exact, so products give the same numbers as flips."""

from functools import partial

import numpy as np

from spinnet._memory import aligned_zeros, row_blocks
from spinnet._threads import Monitor
from spinnet.kernels.compiler import pinned
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.measurement import measure
from spinnet.models.engine import Engine

_FEWEST_STATES = 8
_LEAST_SECONDS = 2e-4  # of flips, for products to repay their preparation
_LEAST_CHANGE = 0.08  # the share of spins that differ from one state to the next
_MOST_SUMS = 1 << 24


def measure_all(
    engine: Engine,
    states: np.ndarray,
    energies: np.ndarray,
    fields: np.ndarray,
    monitor: Monitor,
) -> None:
    """Fill `energies` (states,) and `fields` (states, n or 0)."""
    space = engine.borrow()
    own = space.store.changing()[1]  # the sums, which follow the spins
    read_off = partial(
        engine.keep("measure", lambda: pinned(measure)), space.store, own, engine.unit, engine.slack
    )
    step = min(_MOST_SUMS // max(len(own), states.shape[1]), len(states))
    worthwhile = step >= min(WIDTH, len(states)) and _repays_products(engine, states)
    batch = engine.products() if engine.products and worthwhile else None
    if batch is None:
        read_off(states, own[None][:0], energies, fields, space.noise.sites, monitor)
    else:
        room = aligned_zeros((min(step, batch.most), len(own)), own.dtype)
        for block in row_blocks(len(states), 1, len(room)):
            sums, out = room[: block.stop - block.start], fields[block]
            batch.sums(states[block], sums)
            if out.size and batch.fields:
                batch.fields(states[block], sums, out)
                out = np.empty((len(out), 0))
            read_off(states[block], sums, energies[block], out, space.noise.sites, monitor)
            if monitor.stop[0]:
                break
    engine.give_back(space)


def _repays_products(engine: Engine, states: np.ndarray) -> bool:
    if len(states) < max(_FEWEST_STATES, _LEAST_SECONDS / engine.sweep_seconds):
        return False
    every = len(states) // _FEWEST_STATES
    changed = states[1::every] != states[:-1:every]
    return bool(np.count_nonzero(changed) > _LEAST_CHANGE * changed.size)
