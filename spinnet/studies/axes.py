"""The axes of a scan, in a form where equal values are equal however they were computed."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from spinnet._checks import check_count, check_non_negative
from spinnet._memory import require_memory

DIGITS = 12


def check_axis(values: Any, name: str) -> np.ndarray:
    """Distinct numbers or strings, (length,). A single value is an axis of length one."""
    if isinstance(values, range) and values:  # its len() may overflow
        length = (values[-1] - values[0]) // values.step + 1
        require_memory(100 * length, f"{length:,} values of {name}", "use a coarser grid")
    if isinstance(values, Iterable) and not isinstance(values, str | np.ndarray):
        values = values if hasattr(values, "__array__") else list(values)
    items = np.atleast_1d(values if hasattr(values, "dtype") else np.array(values, object))
    if items.ndim != 1 or items.size == 0:
        raise ValueError(f"{name} must be a flat list of at least one value, not {values!r}")
    axis = np.array(items.tolist()) if items.dtype == object else items
    words = sum(isinstance(item, str) for item in items.tolist())
    if axis.ndim != 1 or axis.dtype.kind not in "biufU" or 0 < words < len(axis):
        raise ValueError(
            f"the values of {name} must be all numbers or all strings; to scan over other "
            "things, scan over their names and look them up in your function"
        )
    if axis.dtype.kind == "f":
        axis = _rounded(axis, name)
    distinct, counts = np.unique(axis, return_counts=True)
    if len(distinct) < len(axis):
        raise ValueError(f"{name} lists {distinct[counts.argmax()]} more than once")
    return axis


def non_negative_axis(values: Any, name: str, *, finite: bool = False) -> np.ndarray:
    return check_non_negative(check_axis(values, name), name, finite=finite)


def count_axis(values: Any, name: str, minimum: int) -> list[int]:
    return [check_count(value, name, minimum) for value in check_axis(values, name)]


def label(value: object) -> str:
    """The text that stands for a value in a random stream's name. 2 and 2.0 get the same one."""
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)


def _rounded(axis: np.ndarray, name: str) -> np.ndarray:
    if np.isnan(axis).any():
        raise ValueError(f"{name} holds NaN")
    digits = min(DIGITS, np.finfo(axis.dtype).precision)
    rounded = np.array([float(f"{value:.{digits}g}") for value in axis])
    sizes = np.abs(rounded)
    if rounded.min() < 0 < rounded.max():
        # A range that steps across zero lands on something like 5e-17.
        rounded[sizes < 10.0**-digits * np.median(sizes[np.isfinite(sizes)].tolist() or 0)] = 0
    return rounded + 0.0
