"""Checks of arguments. Each returns the value in the form that the library works with."""

from collections.abc import Collection
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from spinnet._memory import TRIFLE, require_memory

MOST = 2**63 - 1  # of anything, since kernels and NumPy count in int64


def check_count(value: object, name: str, minimum: int = 0) -> int:
    """A whole number. 1e6 is one, since that is how people write a million."""
    if type(value) is not int:
        number = check_number(value, name)
        if not number.is_integer():
            raise ValueError(f"{name} must be a whole number, not {value!r}")
        value = int(number)
    if value < minimum:
        raise ValueError(f"{name} must be at least {minimum}, not {value}")
    if value > MOST:
        raise ValueError(f"{name} must be at most {MOST:,}, not {value:,}")
    return value


def check_fraction(value: object, name: str) -> float:
    number = check_number(value, name)
    if not 0 <= number <= 1:
        raise ValueError(f"{name} must lie between 0 and 1, not {value} (write 15% as 0.15)")
    return number


def check_amount(value: object, name: str) -> float:
    """One number from 0 to inf."""
    return float(check_non_negative(check_number(value, name), name))


def check_positive(value: object, name: str) -> float:
    number = check_number(value, name)
    if not 0 < number < np.inf:
        raise ValueError(f"{name} must be positive and finite, not {value}")
    return number


def check_real(value: object, name: str) -> float:
    number = check_number(value, name)
    if not np.isfinite(number):
        raise ValueError(f"{name} must be finite, not {value}")
    return number


def check_finite_amount(value: object, name: str) -> float:
    return float(check_non_negative(check_number(value, name), name, finite=True))


def check_temperature(value: object) -> float:
    T = check_number(value, "T")
    if not T >= 0:
        raise ValueError(f"T must be a temperature from 0 to inf, not {value}")
    return T


def check_non_negative(values: ArrayLike, name: str, *, finite: bool = False) -> np.ndarray:
    array = as_floats(values, name)
    bad = ~(array >= 0) | (finite & np.isinf(array))
    if bad.any():
        wanted = "finite and at least 0" if finite else "at least 0"
        raise ValueError(f"{name} must be {wanted}, not {array[bad][0]:g}")
    return array


def check_choice(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(map(repr, choices))}")
    return value


def check_numbers(values: ArrayLike, name: str) -> np.ndarray:
    """An array of real numbers, in its own dtype and not copied."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; fill them or leave them out")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length; make them all equal") from None
    if array.dtype.kind not in "biuf":
        for item in array.flat if array.dtype == object else ():
            if type(item) is int and abs(item) > MOST:
                raise ValueError(f"{name} holds {item:,}, which is past the limit of {MOST:,}")
        found = array.dtype if array.ndim else type(values).__name__
        mend = "; pass its .states" if hasattr(values, "states") else ""
        raise ValueError(f"{name} must be an array of real numbers, not of type {found}{mend}")
    return array


def as_floats(values: ArrayLike, name: str, copies: float = 1.5) -> np.ndarray:
    """A C-ordered float64 copy, if there is room for the `copies` that the caller will hold."""
    array = check_numbers(values, name)
    require_room(array, 8 * copies, name)
    return array.astype(np.float64, order="C")


def require_room(array: np.ndarray, bytes_each: float, name: str) -> None:
    """For work that takes so many bytes for each entry of an array."""
    if (size := bytes_each * array.size) >= TRIFLE:
        require_memory(size, f"{name} of shape {array.shape}", "pass less at a time")


def check_finite(array: np.ndarray, name: str) -> np.ndarray:
    if array.dtype.kind != "f":
        return array
    require_room(array, 1, name)
    finite = np.isfinite(array)
    if not finite.all():
        raise ValueError(f"{describe_entry(array, finite.argmin(), name)}; it must be finite")
    return array


def rounding_asymmetry(dtype: np.dtype) -> float:
    """The relative difference between a matrix and its transpose that rounding can explain."""
    return float(np.finfo(dtype).eps) ** 0.75


def describe_entry(array: np.ndarray, flat_index: int | np.integer, name: str) -> str:
    """For example "J[2, 5] is nan"."""
    index = np.unravel_index(flat_index, array.shape)
    return f"{name}[{', '.join(map(str, index))}] is {array[index]}"


def check_number(value: object, name: str) -> float:
    if type(value) is float:
        return value
    if getattr(value, "ndim", None) == 0:  # NumPy's scalars, and xarray's coordinates
        value = np.asarray(value).item()
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f"{name} must be a single number, not {value!r}")
    return float(value)
