"""A series times itself, shifted."""

import numpy as np

from spinnet.kernels.compiler import kernel, reduction

LAGS = 4


@kernel
def lagged_products(x: np.ndarray, lag: int) -> tuple[float, float, float, float]:
    """Σ_t x[t] x[t + k] for the `LAGS` values of k from `lag` on. x must end in `LAGS` zeros."""
    return _four_dots(x, x[lag:])


@reduction
def _four_dots(x: np.ndarray, later: np.ndarray) -> tuple[float, float, float, float]:
    a = b = c = d = 0.0
    for t in range(len(later) - LAGS):
        a += x[t] * later[t]
        b += x[t] * later[t + 1]
        c += x[t] * later[t + 2]
        d += x[t] * later[t + 3]
    return a, b, c, d
