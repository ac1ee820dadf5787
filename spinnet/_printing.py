"""How a result that is nothing but arrays prints."""

from typing import Any

import numpy as np


def abridged(result: Any) -> str:
    """A `__repr__` for a dataclass or a NamedTuple, which shows only the ends of long arrays."""
    with np.printoptions(precision=6, threshold=12, edgeitems=2):
        fields = [f"{name}={getattr(result, name)!r}" for name in result.__match_args__]
    return f"{type(result).__name__}({' '.join(', '.join(fields).split())})"
