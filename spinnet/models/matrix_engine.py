"""Choose how the kernels hold a coupling matrix: dense or sparse, and in which numbers."""

import numpy as np

from spinnet._aside import aside
from spinnet._memory import memory_limit, require_memory
from spinnet.kernels.sizes import survey
from spinnet.kernels.vectors import row_length
from spinnet.models.couplings import Couplings, Numbers
from spinnet.models.engine import Engine
from spinnet.models.exact_sums import common_unit, in_units, spacing
from spinnet.models.sign_engine import sign_engine
from spinnet.models.validation import Matrix, is_sparse, read_only

_INTEGER_PAIRS = ((np.int8, np.int16), (np.int16, np.int32))  # couplings, and their sums
_BYTES_PER_SPIN = 48  # of a store and its noise
_BYTES_PER_BOND = 32  # adding this much of a dense row takes as long as following one sparse bond
_SECONDS_PER_BOND = 0.5e-9
_TIE_WIDTH = 64  # in last bits of a field
_LARGEST_WHOLE_BIAS = 2**30


def matrix_engine(
    J: Matrix, h: np.ndarray, *, dense: bool | None = None, unit: float | None = None
) -> Engine:
    """An engine for checked J and h, or for integer J and h that count a given `unit`.

    Its layout is the faster one, unless `dense` says which.
    """
    n = len(h)
    size = _BYTES_PER_SPIN * n + (16 if is_sparse(J) else 8) * J.size
    require_memory(size, f"running a model of {n:,} spins", "use a smaller one")
    numbers, count = aside(lambda: _choose_numbers(J, h), 4e-9 * J.size, "preparing J")
    degree = count / n
    row_cost = row_length(n) * np.dtype(numbers.field_type).itemsize / _BYTES_PER_BOND
    if dense is None:
        size = n * n * np.dtype(numbers.coupling_type).itemsize
        dense = row_cost < 1 + degree and size < memory_limit() / 4
    couplings = Couplings(J, numbers, degree, dense)
    sweep_seconds = n * _SECONDS_PER_BOND * (10 + (row_cost if dense else degree))
    return Engine(
        couplings.new_store,
        numbers.unit * (unit or 1),
        numbers.slack,
        sweep_seconds,
        whole=numbers.bias.dtype.kind == "i",
        couplings=couplings,
        products=couplings.products,
        at_zero=sign_engine(couplings, sweep_seconds),
    )


def _choose_numbers(J: Matrix, h: np.ndarray) -> tuple[Numbers, int]:
    """With the count of entries that a sparse store would hold."""
    n, counted = len(h), J.dtype.kind == "i"
    values = J.data if is_sparse(J) else J.ravel()
    values = read_only(values.astype(np.float64) if counted else values.view())
    starts = J.indptr.astype(np.int64) if is_sparse(J) else np.arange(n + 1) * n
    strongest = np.empty(n)  # the largest field that each spin can feel
    smallest, largest, count = survey(values, starts, strongest)
    unit = 1.0 if counted else common_unit(values, smallest)
    return _numbers(J.dtype, h, unit, largest, strongest), J.nnz if is_sparse(J) else count


def _numbers(
    dtype: np.dtype, h: np.ndarray, unit: float | None, largest: float, strongest: np.ndarray
) -> Numbers:
    if not np.isfinite(strongest.sum() + np.abs(h, dtype=np.float64).sum()):
        raise ValueError("J and h are so large that the energy overflows; scale them and T down")
    if unit is None:
        steps, bias = spacing(strongest), h.astype(np.float64)
        slack = _TIE_WIDTH * steps.min(where=strongest > 0, initial=np.inf)
        slack = min(slack, np.abs(bias).min(where=(strongest == 0) & (h != 0), initial=np.inf) / 2)
        return Numbers(1.0, steps, bias, float(slack), strongest.max(), np.float64, np.float64)

    steps = np.broadcast_to(1.0, len(h))
    bias = h if dtype.kind == "i" else in_units(h, unit, dtype)
    for narrow, wide in _INTEGER_PAIRS:
        if largest / unit <= np.iinfo(narrow).max and strongest.max() / unit < np.iinfo(wide).max:
            if (bias == np.rint(bias)).all() and np.abs(bias).max() < _LARGEST_WHOLE_BIAS:
                bias = bias.astype(np.int32)
            return Numbers(unit, steps, bias, 0.0, strongest.max() / unit, narrow, wide)
    return Numbers(unit, steps, bias, 0.0, strongest.max() / unit, np.float64, np.float64)
