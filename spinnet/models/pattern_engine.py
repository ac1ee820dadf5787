"""Engines for fully connected networks, which work from the patterns and not from J."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from spinnet._memory import CACHE_LINE, aligned_empty, aligned_zeros, require_memory
from spinnet.kernels.pattern_stores import FactorStore, HebbStore
from spinnet.kernels.row_cache import TALLIES, Costs, RowCache
from spinnet.kernels.store import Store
from spinnet.kernels.vectors import padded, row_length
from spinnet.models.engine import Engine
from spinnet.models.exact_sums import round_to, spacing
from spinnet.models.packed import PackedPatterns
from spinnet.models.products import of_hebb

ROW_CACHE_BYTES = 1 << 27  # for each thread; only the rows in use take real memory
_MOST_STORED_SPINS = 2**36  # n p, up to which `chosen_sum` cannot overflow
_SMALLEST_FIELD = 1e-11  # below this, the rounding errors of the dual patterns decide the sign


def hebb_engine(patterns: PackedPatterns) -> Engine:
    n, p = patterns.n, patterns.p
    if n * padded(p) > _MOST_STORED_SPINS:
        raise ValueError(f"n × p = {n * p:,} is past the limit of {_MOST_STORED_SPINS:,}")
    # An overlap reaches n, a coupling p and a field n p, however alike the patterns are.
    narrow, wide = (np.int16, np.int32) if max(n, p) < 2**15 else (np.int32, np.int64)
    bits = patterns.spin_rows
    new_store = partial(_hebb_store, bits, patterns.by_spin, p, patterns.votes.astype(narrow))
    costs = Costs(
        direct_field=1.5 + 0.3 * _lines(padded(p), narrow),
        add_row=0.5 * _lines(n, wide),
        new_row=0.1 * bits.size + 0.3 * n,
    )
    engine = _with_row_cache(new_store, n, narrow, wide, costs, unit=1 / n, slack=0.0)
    engine.products = partial(of_hebb, patterns)
    return engine


def factor_engine(patterns: PackedPatterns, duals: np.ndarray, h: np.ndarray) -> Engine:
    """For J = ξᵀ Dᵀ off the diagonal, with dual patterns D (n, p) that make it symmetric."""
    n, p = duals.shape
    require_memory(16 * n * p, f"running {p:,} patterns of {n:,} spins", "use the Hebb rule")
    step = spacing(np.abs(duals).sum() + np.abs(h).max())
    duals = np.ascontiguousarray(round_to(duals, step))
    diagonal = np.einsum("pi,ip->i", patterns.unpack(np.int8), duals)
    new_store = partial(_factor_store, patterns.spin_rows, duals, diagonal, round_to(h, step))
    direct = 2 + 0.3 * _lines(padded(p), np.float64)
    costs = Costs(direct, add_row=_lines(n, np.float64), new_row=n * direct)
    slack = max(_SMALLEST_FIELD, float(step) * n * p**0.5)
    return _with_row_cache(new_store, n, np.float64, np.float64, costs, unit=1.0, slack=slack)


def _hebb_store(bits: np.ndarray, columns: np.ndarray, p: int, votes: np.ndarray) -> HebbStore:
    spins, overlaps = aligned_zeros((len(bits),), np.int8), aligned_zeros((padded(p),), votes.dtype)
    return HebbStore(spins, overlaps, bits, columns, p, aligned_zeros((1,), np.int64), votes)


def _factor_store(
    bits: np.ndarray, duals: np.ndarray, diagonal: np.ndarray, bias: np.ndarray
) -> FactorStore:
    spins, length = aligned_zeros((len(bits),), np.int8), padded(duals.shape[1])
    overlaps = aligned_zeros((length,), np.int32)
    amplitudes, scratch = aligned_zeros((2, length), np.float64)
    trace = float(diagonal.sum())
    return FactorStore(spins, overlaps, amplitudes, scratch, bits, duals, diagonal, trace, bias)


def _with_row_cache(
    new_direct: Callable[[], Store],
    n: int,
    coupling_type: DTypeLike,
    field_type: DTypeLike,
    costs: Costs,
    *,
    unit: float,
    slack: float,
) -> Engine:
    length = row_length(n)
    capacity = min(n, ROW_CACHE_BYTES // (length * np.dtype(coupling_type).itemsize))

    def new_store() -> RowCache:
        direct = new_direct()
        fields = aligned_zeros((length,), field_type)
        rows = aligned_empty((capacity + 1, length), coupling_type)
        slots, tallies = aligned_zeros((n,), np.uint32), aligned_zeros((TALLIES,), np.int64)
        return RowCache(direct.spins, direct, fields, rows, slots, tallies, costs)

    sweep_seconds = n * (5 + 2 * costs.direct_field) * 1e-9
    return Engine(new_store, unit, slack, sweep_seconds, np.dtype(field_type).kind == "i")


def _lines(length: int, dtype: DTypeLike) -> float:
    return length * np.dtype(dtype).itemsize / CACHE_LINE
