"""Patterns at one bit a spin."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from spinnet._caching import without_caches
from spinnet._checks import require_room
from spinnet._memory import require_memory, row_blocks
from spinnet._spins import as_bits, check_states, from_bits, words_for
from spinnet._threads import stop_if_asked
from spinnet.kernels.bits import all_dot_products, transpose


class PackedPatterns:
    """p patterns of n spins, from an array (..., n) whose shape has been checked."""

    __getstate__ = without_caches

    def __init__(self, patterns: np.ndarray, name: str) -> None:
        self.n = patterns.shape[-1]
        self.p = patterns.size // self.n
        require_room(patterns, 1 / 2, name)
        self.by_pattern = as_bits(patterns, name)  # (words of spins, p)

    @cached_property
    def by_spin(self) -> np.ndarray:
        """(words of patterns, n)."""
        columns = np.empty((words_for(self.p), self.n), np.uint64)
        transpose(self.by_pattern, columns, np.empty(64, np.uint64))
        return columns

    @cached_property
    def spin_rows(self) -> np.ndarray:
        """(n, words of patterns)."""
        return self.by_spin.T.copy()

    @cached_property
    def means(self) -> np.ndarray:
        """Each pattern's mean spin (p,)."""
        return 2 * np.bitwise_count(self.by_pattern).sum(axis=0) / self.n - 1

    @cached_property
    def votes(self) -> np.ndarray:
        """Each spin's sum over the patterns (n,)."""
        return 2 * np.bitwise_count(self.by_spin).sum(axis=0, dtype=np.int64) - self.p

    def rows(self, numbers: np.ndarray | list[int]) -> np.ndarray:
        """Some of the patterns (k, n), as int8."""
        return from_bits(self.by_pattern.T[numbers], self.n, np.int8)

    def unpack(self, dtype: DTypeLike) -> np.ndarray:
        require_memory(
            self.p * self.n * np.dtype(dtype).itemsize,
            f"{self.p:,} patterns of {self.n:,} spins in {np.dtype(dtype)}",
            "keep your own int8 copy, and use that",
        )
        return from_bits(self.by_pattern.T, self.n, dtype)

    def dot(self, others: PackedPatterns) -> np.ndarray:
        """Dot products (others.p, self.p)."""
        return dot_products(self.by_pattern, others.by_pattern, self.n)


def check_patterns(patterns: ArrayLike) -> PackedPatterns:
    array = check_states(patterns, "patterns")
    if array.ndim > 2 or array.size == 0:
        raise ValueError(
            f"patterns must have shape (p, n) with p ≥ 1, not {array.shape}; "
            "flatten images with patterns.reshape(len(patterns), -1)"
        )
    return PackedPatterns(array, "patterns")


def dot_products(
    columns: np.ndarray, others: np.ndarray, length: int, out: np.ndarray | None = None
) -> np.ndarray:
    """Exact dot products (others, columns) between packed ±1 vectors of this length."""
    shape = others.shape[1], columns.shape[1]
    if out is None:
        require_memory(8 * shape[0] * shape[1], f"an array of shape {shape}", "use fewer states")
        out = np.empty(shape)
    for block in row_blocks(shape[0], columns.size, entries=1 << 27):
        stop_if_asked()
        all_dot_products(columns, np.ascontiguousarray(others[:, block]), length, out[block])
    return out
