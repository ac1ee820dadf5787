"""What every reader needs: checked options, errors that name the file, and safe .npy arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tokenize import TokenError

import numpy as np

from spinnet._checks import check_choice

FilePath = str | PathLike[str]


def check_hint(value: object, name: str) -> bool | None:
    """An option that settles a doubt. "no" and pandas's header=0 must not pass for something."""
    if value is not None and not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True, False or None, not {value!r}")
    return None if value is None else bool(value)


def check_decimal(decimal: str | None) -> None:
    if decimal is not None:
        check_choice(decimal, "decimal", (".", ","))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint about its content."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    except MemoryError as error:
        raise MemoryError(f"{path}: {error}") from None


def open_npy(path: Path) -> np.ndarray:
    """Mapped, not loaded: nothing is unpickled, and nothing allocated on the header's word."""
    try:
        with np.errstate(over="ignore"):
            return np.lib.format.open_memmap(path, mode="r")
    except ValueError, OverflowError, SyntaxError, TokenError, TypeError:
        raise ValueError(
            "it is cut short, holds Python objects or is no .npy file; "
            "save an array of numbers again with numpy.save"
        ) from None
