"""A weighted set of 0/1 states, at one bit a unit, and the sums that fitting takes over it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from spinnet._aside import aside
from spinnet._caching import without_caches
from spinnet._memory import row_blocks
from spinnet._spins import from_bits, words_for
from spinnet._threads import stop_if_asked
from spinnet.kernels.bits import all_dot_products, transpose
from spinnet.kernels.moments import pack_rows, thin
from spinnet.kernels.pairs import add_quadratic_forms, sum_products

_CACHED_BITS = 1 << 22


@dataclass(frozen=True, eq=False)
class States:
    n: int
    rows: np.ndarray  # (states, words) of uint64
    weights: np.ndarray  # (states,), which sum to 1

    __getstate__ = without_caches

    @staticmethod
    def pooled(parts: list[States]) -> States:
        weights = np.concatenate([part.weights for part in parts])
        rows = np.concatenate([part.rows for part in parts])
        return States(parts[0].n, rows, weights / weights.sum())

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def activity(self) -> np.ndarray:
        """K, the number of active units in each state."""
        return sum(map(np.bitwise_count, self.rows.T), np.zeros(len(self), np.intp))

    def merged(self) -> States:
        """Each state once, in order of activity, so that thinning takes its share of each level."""
        parts = np.ascontiguousarray(self.rows).view(np.uint16)  # NumPy sorts these by radix
        keys = [*parts.T[: -(-self.n // 16)], self.activity.astype(np.uint16)]
        order = aside(lambda: np.lexsort(keys), 2e-7 * self.rows.size, "sorting states")
        rows = self.rows.take(order, axis=0)
        firsts = np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)])
        return States(self.n, rows[firsts], np.add.reduceat(self.weights[order], firsts))

    def thinned(self, count: float) -> States:
        """At most about this many of the states, weighted to stand for all of them.

        Rare states of high activity hold most of the pairs, so those are kept more often.
        """
        if count >= len(self):
            return self
        rows, weights = np.empty_like(self.rows), np.empty(len(self))
        kept = thin(self.rows, self.weights, self.activity, float(count), rows, weights)
        return States(self.n, rows[:kept].copy(), weights[:kept] / weights[:kept].sum())

    def blocks(
        self, dtype: DTypeLike, entries: int = 1 << 17
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """The states as ±1 spins, some rows at a time."""
        for block in row_blocks(len(self), self.n, entries):
            stop_if_asked()
            yield block, from_bits(self.rows[block], self.n, dtype)

    def of_units(self, units: np.ndarray) -> States:
        parts = [EqualStates.from_spins(s.take(units, 1)).rows for _, s in self.blocks(np.int8)]
        return States(len(units), np.concatenate(parts), self.weights)

    def co_firing(self) -> np.ndarray:
        """⟨x_i x_j⟩ for j ≤ i."""
        return self.products(self.weights)

    def products(self, weights: np.ndarray) -> np.ndarray:
        """Σ_r weights[r] x_ri x_rj for j ≤ i, in the dtype of the weights."""
        out = self._matrix(weights.dtype)
        self._by_nibbles(sum_products, out, weights)
        return out[: self.n, : self.n]

    def quadratic_forms(self, lower: np.ndarray) -> np.ndarray:
        """Σ_ij lower[i, j] x_i x_j for each state, in float32."""
        matrix, out = self._matrix(np.float32), np.zeros(len(self), np.float32)
        matrix[: self.n, : self.n] = lower
        self._by_nibbles(add_quadratic_forms, matrix, out)
        return out

    def _matrix(self, dtype: DTypeLike) -> np.ndarray:
        return np.zeros(2 * [8 * len(self._bytes[1])], dtype)

    @cached_property
    def _bytes(self) -> tuple[np.ndarray, np.ndarray]:
        """By rows, and by columns."""
        rows = np.ascontiguousarray(self.rows).view(np.uint8)
        return rows, rows.T[: -(-self.n // 8)].copy()

    def _by_nibbles(
        self, kernel: Callable[..., None], matrix: np.ndarray, each: np.ndarray
    ) -> None:
        rows, columns = self._bytes
        # A little longer, so that the sixteen do not compete for the same sets of the cache.
        tables = np.empty((16, 256 * len(columns) + 16), matrix.dtype)
        chosen = np.empty(len(self), np.uint32)
        for nibble in range(-(-self.n // 4)):
            stop_if_asked()
            kernel(matrix, rows, columns[nibble // 2], each, nibble, tables, chosen)


class EqualStates(States):
    """States of equal weight, whose pairs can be counted 64 rows to an instruction."""

    def __init__(self, n: int, rows: np.ndarray) -> None:
        super().__init__(n, rows, np.full(len(rows), 1 / len(rows)))

    @staticmethod
    def from_spins(spins: np.ndarray) -> EqualStates:
        """From rows (states, n) that are known to be spins."""
        rows = np.empty((len(spins), words_for(spins.shape[1])), np.uint64)
        pack_rows(spins, rows)
        return EqualStates(spins.shape[1], rows)

    def co_firing(self) -> np.ndarray:
        counts = np.zeros((self.n, self.n), np.int64)
        for block in row_blocks(len(self), self.n, _CACHED_BITS):
            stop_if_asked()
            rows = self.rows[block]
            units, dots = np.empty((words_for(len(rows)), self.n), np.uint64), np.empty_like(counts)
            transpose(np.ascontiguousarray(rows.T), units, np.empty(64, np.uint64))
            all_dot_products(units, units, 0, dots)  # −2 × the rows in which two units differ
            active = np.bitwise_count(units).sum(axis=0, dtype=np.int64)
            counts += (np.add.outer(active, active) + dots // 2) // 2
        return counts / len(self)
