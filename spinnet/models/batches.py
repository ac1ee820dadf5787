"""Measure many states. A store's sums are exact, so products give the same numbers as flips."""

from collections.abc import Callable
from functools import partial

import numpy as np

from spinnet._memory import aligned_zeros, row_blocks
from spinnet._spins import as_bits
from spinnet._threads import Monitor
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.matrix_stores import DenseStore, SparseStore
from spinnet.kernels.measurement import measure
from spinnet.kernels.pattern_stores import FactorStore, HebbStore
from spinnet.kernels.products import TABLES_LENGTH, add_signed_rows, sparse_products
from spinnet.kernels.row_cache import CACHING, RowCache
from spinnet.kernels.store import Store
from spinnet.kernels.vectors import row_length
from spinnet.models.engine import Engine
from spinnet.models.packed import PackedPatterns, dot_products

_FEWEST_STATES = 8
_LEAST_SECONDS = 2e-4  # of flips, for products to repay their preparation
_LEAST_CHANGE = 0.08  # the share of spins that differ from one state to the next
_MOST_SUMS = 1 << 24
_STATES_AT_ONCE = 512


def measure_all(
    engine: Engine,
    patterns: PackedPatterns | None,
    states: np.ndarray,
    energies: np.ndarray,
    fields: np.ndarray,
    monitor: Monitor,
) -> None:
    """Fill `energies` (states,) and `fields` (states, n or 0)."""
    space = engine.borrow()
    store = space.store
    inner: Store = getattr(store, "pairs", None) or getattr(store, "direct", store)
    own = inner.fields if isinstance(inner, DenseStore | SparseStore) else inner.overlaps
    read_off = partial(measure, store, own, engine.unit, engine.slack)
    step = min(_MOST_SUMS // max(len(own), states.shape[1]), _STATES_AT_ONCE)
    if isinstance(inner, FactorStore) or step < WIDTH or not _repays_products(engine, states):
        read_off(states, own[None][:0], energies, fields, space.noise.sites, monitor)
    else:
        if isinstance(store, RowCache):
            store.tallies[CACHING] = False
        step = min(WIDTH if isinstance(inner, SparseStore) else step, len(states))
        room = aligned_zeros((step, len(own)), own.dtype)
        multiply = _multiplier(inner, patterns, monitor)
        for block in row_blocks(len(states), 1, step):
            sums, out = room[: block.stop - block.start], fields[block]
            multiply(states[block], sums)
            if out.size and isinstance(inner, HebbStore):
                _hebb_fields(inner, engine.unit, states[block], sums, out, monitor)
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


def _multiplier(
    store: Store, patterns: PackedPatterns | None, monitor: Monitor
) -> Callable[[np.ndarray, np.ndarray], None]:
    """A function (states, out) that fills each row with the store's fields, or its overlaps."""
    n = len(store.spins)
    if isinstance(store, SparseStore):
        lanes = aligned_zeros((n + 1, WIDTH), store.fields.dtype)

        def along_bonds(states: np.ndarray, out: np.ndarray) -> None:
            lanes.fill(0)
            sparse_products((store.starts, store.neighbours, store.weights), states, lanes, out)

        return along_bonds

    def multiply(states: np.ndarray, out: np.ndarray) -> None:
        bits = as_bits(states, "states")
        if isinstance(store, DenseStore):
            out.fill(0)
            _add_rows(bits.T.copy(), store.rows, out, monitor)
        elif patterns is not None:
            dot_products(patterns.by_pattern, bits, n, out)
            ups = np.bitwise_count(bits).sum(axis=0, dtype=np.int64)
            out[:, patterns.p :] = n - 2 * ups[:, None]  # the padding acts as patterns of all −1

    return multiply


def _hebb_fields(
    store: HebbStore,
    unit: float,
    states: np.ndarray,
    overlaps: np.ndarray,
    out: np.ndarray,
    monitor: Monitor,
) -> None:
    """Σ_μ ξ_i^μ (ξ^μ·s) − p s_i, with the patterns as the signs and the overlaps as the rows."""
    count, n = states.shape
    dtype = np.int32 if n * store.p < 2**31 else np.float64
    rows, sums = (aligned_zeros((size, row_length(count)), dtype) for size in (store.p, n))
    rows[:, :count] = overlaps[:, : store.p].T
    np.multiply(states.T, dtype(-store.p), out=sums[:, :count])
    _add_rows(store.bits, rows, sums, monitor)
    np.multiply(sums[:, :count].T, unit, out=out)


def _add_rows(signs: np.ndarray, rows: np.ndarray, out: np.ndarray, monitor: Monitor) -> None:
    tables = aligned_zeros((TABLES_LENGTH,), out.dtype)
    add_signed_rows(signs.view(np.uint32), rows, tables, out, monitor.stop)
