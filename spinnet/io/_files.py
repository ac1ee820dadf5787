"""What every reader needs: errors that name the file, and .npy arrays opened safely."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np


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
    except (ValueError, OverflowError, SyntaxError, TokenError, TypeError):
        raise ValueError(
            "it is cut short, holds Python objects or is no .npy file; "
            "save an array of numbers again with numpy.save"
        ) from None
