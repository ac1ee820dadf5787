"""Couplings in a form whose sums carry no rounding error.

Cached fields then never drift, and a tie is a tie. Couplings that are multiples of one unit become
integers. Others are rounded at the last bit that a float64 sum of them would keep anyway.
"""

import numpy as np

from spinnet._memory import row_blocks

_LARGEST_MULTIPLE = 2**15
_DIVISORS = np.arange(1, 33)
_SAMPLE = 512
_STRIDE = 1_000_003  # a prime: an even stride could run along the diagonal, and see only zeros


def common_unit(values: np.ndarray) -> float | None:
    """A number of which all `values` are modest multiples, to the precision of their dtype."""
    flat = values.ravel()
    blocks = [flat[block] for block in row_blocks(len(flat), 1)]
    smallest = min(
        (np.abs(part).min(where=part != 0, initial=np.inf) for part in blocks), default=1
    )
    if np.isinf(smallest):
        return 1.0
    sample = flat[np.arange(_SAMPLE) * _STRIDE % max(len(flat), 1)] if len(flat) else flat
    units = np.append(float(smallest) / _DIVISORS, 1.0)
    for unit in units[_are_multiples(sample, units[:, None]).all(axis=1)]:
        if all(_are_multiples(part, unit).all() for part in blocks):
            return float(unit)
    return None


def in_units(values: np.ndarray, unit: float, precision: np.dtype) -> np.ndarray:
    """values / unit, made whole wherever only rounding keeps it from being so."""
    ratios = values / np.float64(unit)
    whole = np.rint(ratios)
    return np.where(_is_rounding(ratios, whole, precision, values.dtype), whole, ratios)


def spacing(bound: np.ndarray | float) -> np.ndarray:
    """A power of two, such that all of its multiples up to twice `bound` are float64 numbers."""
    return np.ldexp(1.0, np.maximum(np.frexp(bound)[1] - 52, -1074))


def round_to(values: np.ndarray, step: np.ndarray) -> np.ndarray:
    multiples = values / step
    np.rint(multiples, out=multiples)
    multiples *= step
    return multiples


def _are_multiples(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    ratios = values / unit
    whole = np.rint(ratios)
    return _is_rounding(ratios, whole, values.dtype) & (np.abs(whole) < _LARGEST_MULTIPLE)


def _is_rounding(ratios: np.ndarray, whole: np.ndarray, *dtypes: np.dtype) -> np.ndarray:
    precision = max(float(np.finfo(dtype).eps) for dtype in dtypes)
    return np.abs(ratios - whole) <= 4 * precision * np.abs(whole)
