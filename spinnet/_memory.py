"""Refuse what cannot fit in memory before allocating it, and allocate for vector loads."""

import math
import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

CACHE_LINE = 64
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def memory_limit() -> float:
    """The bytes that this process may use."""
    if sys.platform == "win32":
        return math.inf  # Windows does not overcommit, so NumPy's own refusal is immediate
    import resource

    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    stated = (Path(name).read_text().strip() for name in _CONTAINER_LIMITS if Path(name).exists())
    limits.extend(int(text) for text in stated if text.isdigit())
    return min(limit for limit in limits if limit > 0)


def require_memory(size: float, what: str, mend: str) -> None:
    if size > memory_limit():
        raise MemoryError(
            f"{what} would take {size / 1e9:,.1f} GB, and this process may use "
            f"{memory_limit() / 1e9:,.1f} GB; {mend}"
        )


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Zeros that start on a cache line and share none: a vector that straddles two costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 2 * CACHE_LINE, np.uint8)
    offset = -raw.ctypes.data % CACHE_LINE
    return raw[offset : offset + size].view(dtype).reshape(shape)


def row_blocks(rows: int, width: int, entries: int = 1 << 17) -> list[slice]:
    """Slices of whole rows, about `entries` at a time, so that temporaries stay in the cache."""
    step = max(1, entries // max(width, 1))
    return [slice(first, min(first + step, rows)) for first in range(0, rows, step)]
