"""Refuse what cannot fit in memory before allocating it, and allocate for vector loads."""

import math
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

CACHE_LINE = 64
TRIFLE = 1 << 24  # bytes that are not worth asking the system about


def memory_limit() -> float:
    """The bytes that this process may use."""
    return min(_limits())


def require_memory(size: float, what: str, mend: str) -> None:
    """Refuse `size` more bytes, unless they fit beside what the process holds already."""
    if size < TRIFLE:
        return
    left, limit = min((limit - held, limit) for limit, held in zip(_limits(), _held(), strict=True))
    if size > left:
        raise MemoryError(
            f"{what} would take {size / 1e9:,.2f} GB, and this process has {left / 1e9:,.2f} GB "
            f"left of the {limit / 1e9:,.2f} GB that it may use; {mend}"
        )


def _limits() -> list[float]:
    """On real memory, on addresses (ulimit -v) and on data (ulimit -d)."""
    if sys.platform == "win32":
        return [math.inf] * 3  # Windows does not overcommit, so NumPy's own refusal is immediate
    import resource

    real = min(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), cgroup_limit())
    soft = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [real, *(limit if limit > 0 else math.inf for limit in soft)]


def _held() -> list[int]:
    """What counts against each of those limits now. Pages of files can be dropped, and do not."""
    if sys.platform != "linux":
        return [0] * 3
    mapped, resident, files, _, _, data, _ = map(int, Path("/proc/self/statm").read_text().split())
    return [pages * os.sysconf("SC_PAGE_SIZE") for pages in (resident - files, mapped, data)]


@cache
def cgroup_limit(root: Path = Path("/")) -> float:
    """The least limit on this process's group and on those above it, where SLURM sets a job's."""
    listing, limit = root / "proc/self/cgroup", math.inf
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controllers, name = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        group = Path(name.lstrip("/"))
        leaf = "memory.limit_in_bytes" if controllers else "memory.max"  # version 1, or 2
        for folder in group, *group.parents:
            file = root / "sys/fs/cgroup" / controllers / folder / leaf
            if os.access(file, os.R_OK) and (text := file.read_text().strip()).isdigit():
                limit = min(limit, int(text))
    return limit


def _aligned(
    allocate: Callable[..., np.ndarray], shape: tuple[int, ...], dtype: DTypeLike
) -> np.ndarray:
    """It starts on a cache line and shares none: a vector that straddles two costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size >= TRIFLE:  # spares small arrays the making of a message
        require_memory(size, f"a working array of shape {shape}", "use fewer spins or replicas")
    raw = allocate(size + 2 * CACHE_LINE, np.uint8)
    offset = -raw.ctypes.data % CACHE_LINE
    return raw[offset : offset + size].view(dtype).reshape(shape)


aligned_zeros, aligned_empty = partial(_aligned, np.zeros), partial(_aligned, np.empty)


def row_blocks(rows: int, width: int, entries: int = 1 << 17) -> list[slice]:
    """Slices of whole rows, about `entries` at a time, so that temporaries stay in the cache."""
    step = max(1, entries // max(width, 1))
    if 0 < rows <= step:
        return [slice(0, rows)]
    return [slice(first, min(first + step, rows)) for first in range(0, rows, step)]
