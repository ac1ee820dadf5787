"""Choose how the kernels hold a coupling matrix: dense or sparse, and in which numbers."""

from functools import partial

import numpy as np

from spinnet._memory import aligned_zeros, memory_limit, row_blocks
from spinnet.kernels.matrix_stores import DenseStore, SparseStore
from spinnet.kernels.store import Store
from spinnet.kernels.vectors import row_length
from spinnet.models.engine import Engine
from spinnet.models.exact_sums import common_unit, in_units, round_to, spacing
from spinnet.models.validation import Matrix, is_sparse

_INTEGER_PAIRS = ((np.int8, np.int16), (np.int16, np.int32))  # couplings, and their sums
_BYTES_PER_BOND = 32  # adding this much of a dense row takes as long as following one sparse bond
_SECONDS_PER_BOND = 0.5e-9
_TIE_WIDTH = 64  # in last bits of a field


def matrix_engine(J: Matrix, h: np.ndarray, dense: bool | None = None) -> Engine:
    """An engine for checked J and h. Its layout is the faster one, unless `dense` says which."""
    n = len(h)
    values = J.data if is_sparse(J) else J
    strongest = abs(J).sum(axis=1, dtype=np.float64)  # the largest field that each spin can feel
    if not np.isfinite(strongest.sum() + np.abs(h, dtype=np.float64).sum()):
        raise ValueError("J and h are so large that the energy overflows; scale them and T down")

    unit = common_unit(values)
    coupling_type: np.dtype = np.dtype(np.float64)
    field_type = coupling_type
    if unit is None:
        unit, steps = 1.0, spacing(strongest)
        bias = h.astype(np.float64)
        slack = _TIE_WIDTH * steps.min(where=strongest > 0, initial=np.inf)
        slack = min(slack, np.abs(bias).min(where=(strongest == 0) & (h != 0), initial=np.inf) / 2)
    else:
        steps, bias, slack = np.ones(n), in_units(h, unit, J.dtype), 0.0
        largest = max(values.max(initial=0), -values.min(initial=0)) / unit
        for narrow, wide in reversed(_INTEGER_PAIRS):
            if largest <= np.iinfo(narrow).max and strongest.max() / unit < np.iinfo(wide).max:
                coupling_type, field_type = np.dtype(narrow), np.dtype(wide)

    whole = field_type.kind == "i" and np.array_equal(bias, np.rint(bias).clip(-(2**30), 2**30))
    bias = bias.astype(np.int32) if whole else bias

    degree = int(np.count_nonzero(values)) / n
    row_cost = row_length(n) * field_type.itemsize / _BYTES_PER_BOND
    if dense is None:
        dense = row_cost < 1 + degree and n * n * coupling_type.itemsize < memory_limit() / 4
    if dense:
        rows = aligned_zeros((n, row_length(n)), coupling_type)
        for block in row_blocks(n, n):
            part = J[block].toarray() if is_sparse(J) else J[block]
            rows[block, :n] = round_to(part / np.float64(unit), steps)
        couplings: tuple[np.ndarray, ...] = (rows,)
    else:
        from scipy import sparse

        J = sparse.csr_array(J)
        weights = round_to(J.data / np.float64(unit), steps[J.indices]).astype(coupling_type)
        couplings = J.indptr.astype(np.uint64), J.indices.astype(np.uint32), weights

    new_store = partial(
        _new_store, DenseStore if dense else SparseStore, field_type, bias, couplings
    )
    sweep_seconds = n * _SECONDS_PER_BOND * (10 + (row_cost if dense else degree))
    return Engine(new_store, unit, float(slack), sweep_seconds, whole)


def _new_store(
    layout: type, field_type: np.dtype, bias: np.ndarray, couplings: tuple[np.ndarray, ...]
) -> Store:
    n = len(bias)
    spins, fields = aligned_zeros((n,), np.int8), aligned_zeros((row_length(n),), field_type)
    return layout(spins, fields, bias, *couplings)
