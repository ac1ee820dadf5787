"""Couplings in a form whose sums carry no rounding error.

Cached fields then never drift, and a tie is a tie. Couplings that are multiples of one unit become
integers. Others are rounded at the last bit that a float64 sum of them would keep anyway.
"""

import numpy as np

from spinnet.kernels.sizes import are_multiples

_MOST_PARTS = 32  # into which the unit may divide the smallest coupling
_ROUNDING = 4  # in last bits


def common_unit(values: np.ndarray, smallest: float) -> float | None:
    """A number of which all `values` are modest multiples, to the precision of their dtype.

    `smallest` is the least size among them but 0, or inf if there is none.
    """
    if smallest == np.inf:
        return 1.0
    tolerance = _ROUNDING * float(np.finfo(values.dtype).eps)
    units = [smallest / parts for parts in range(1, _MOST_PARTS + 1)] + [1.0]
    return next((unit for unit in units if unit and are_multiples(values, unit, tolerance)), None)


def in_units(values: np.ndarray, unit: float, precision: np.dtype) -> np.ndarray:
    """values / unit, made whole wherever only rounding keeps it from being so."""
    ratios = values / np.float64(unit)
    whole = np.rint(ratios)
    tolerance = _ROUNDING * max(float(np.finfo(dtype).eps) for dtype in (precision, values.dtype))
    return np.where(np.abs(ratios - whole) <= tolerance * np.abs(whole), whole, ratios)


def spacing(bound: np.ndarray | float) -> np.ndarray:
    """A power of two, such that all of its multiples up to twice `bound` are float64 numbers."""
    return np.ldexp(1.0, np.maximum(np.frexp(bound)[1] - 52, -1074))


def round_to(values: np.ndarray, step: np.ndarray) -> np.ndarray:
    multiples = values / step
    np.rint(multiples, out=multiples)
    multiples *= step
    return multiples
