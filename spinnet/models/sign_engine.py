"""The engine for descents on real dense couplings, which rounds them to 16 bits."""

from functools import cache

import numpy as np

from spinnet._memory import aligned_zeros, row_blocks
from spinnet.kernels.sign_store import SignStore
from spinnet.kernels.vectors import row_length
from spinnet.models.couplings import Couplings, Numbers
from spinnet.models.engine import Engine
from spinnet.models.validation import is_sparse

_LEAST_SPINS = 128  # below this a float64 row is added as quickly
_STRONGEST = 2**29  # Σ_j |J_ij| once rounded, which leaves room in int32 for an h twice as large


def sign_engine(couplings: Couplings, sweep_seconds: float) -> Engine | None:
    """None where it would gain nothing."""
    J, numbers, n = couplings.J, couplings.numbers, couplings.J.shape[0]
    real = numbers.field_type is np.float64 and numbers.unit == 1
    if not (real and couplings.dense and n >= _LEAST_SPINS) or is_sparse(J):
        return None
    rounded = cache(lambda: _rounded(J, numbers))
    # Each coupling and h are off by up to a half, and the slack is at most 1.
    doubt = n // 2 + 3

    def new_store() -> SignStore:
        rows, bias, coupled = rounded()
        spins, fields = aligned_zeros((n,), np.int8), aligned_zeros((row_length(n),), np.int32)
        fields[:n] = bias
        return SignStore(
            spins, fields, rows, doubt, J, coupled, numbers.steps, numbers.bias, numbers.slack
        )

    return Engine(new_store, np.nan, 0.0, sweep_seconds, whole=True)


def _rounded(J: np.ndarray, numbers: Numbers) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n, bias = len(J), numbers.bias
    peaks = np.maximum(J.max(axis=0), -J.min(axis=0), dtype=np.float64)
    units = np.maximum(peaks / min(2**15 - 1, _STRONGEST // n), np.abs(bias) / (2 * _STRONGEST))
    gains = 1 / np.maximum(units, max(numbers.slack, np.finfo(float).tiny))
    rows = aligned_zeros((n, row_length(n)), np.int16)
    for block in row_blocks(n, n):
        rows[block, :n] = np.rint(J[block] * gains)
    return rows, np.rint(bias * gains), peaks > 0
