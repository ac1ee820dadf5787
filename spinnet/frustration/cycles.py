"""Count the short cycles whose product of signs is negative."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from spinnet._aside import aside_with_progress
from spinnet._memory import require_memory, row_blocks
from spinnet._threads import stop_if_asked
from spinnet.frustration.bonds import BYTES_PER_SIGN, as_signs, sparse_couplings
from spinnet.kernels.signed_cycles import count_cycles
from spinnet.models import Ising
from spinnet.models.validation import Matrix

_DENSE = 0.15  # the share of bonded pairs above which BLAS is the quicker
_PATHS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Cycles:
    """The cycles of one length."""

    total: int
    frustrated: int
    through: np.ndarray  # (n,), the frustrated ones that pass through each spin

    @property
    def fraction(self) -> float:
        """The share that is frustrated, or 0 if there are no such cycles."""
        return self.frustrated / max(self.total, 1)

    def __repr__(self) -> str:
        return f"Cycles(frustrated={self.frustrated}, total={self.total})"


def triangles(model: Ising) -> Cycles:
    """Count the triangles, and those with one or three negative bonds."""
    return _count(model, 3, "triangles")


def plaquettes(model: Ising) -> Cycles:
    """Count the cycles of four spins, and those with one or three negative bonds.

    On a square or cubic lattice these are the unit squares, unless a periodic side is 4 long:
    then the lines that wind round it count too.
    """
    return _count(model, 4, "plaquettes")


def _count(model: Ising, length: int, tool: str) -> Cycles:
    J = sparse_couplings(model, tool, BYTES_PER_SIGN)
    n = model.n
    if J.nnz > _DENSE * n * n:
        require_memory(16 * n * n, f"{tool} of {n:,} spins", "use a smaller model")
        A = J.sign().astype(np.float64).toarray()
        every = _sum_through(abs(A), length)
        through = (every - _sum_through(A, length)) // 2
    else:
        every, through = _walk(J, length, tool)
    return Cycles(int(every.sum()) // length, int(through.sum()) // length, through)


def _walk(J: Matrix, length: int, tool: str) -> np.ndarray:
    """All the cycles through each spin, and the frustrated ones: (2, n)."""
    n, degrees = J.shape[0], np.diff(J.indptr).astype(np.float64)
    paths, counts = np.zeros((n, 2), np.int32), np.empty((2, n), np.int64)
    walk = partial(count_cycles, as_signs(J), length, paths, counts)
    aside_with_progress(walk, 2e-8 * np.square(degrees).sum(), tool, n)
    return counts


def _sum_through(A: np.ndarray, length: int) -> np.ndarray:
    """The product of the signs round a cycle, summed over the cycles through each spin."""
    n, degrees = len(A), np.vecdot(A, A)
    walks = np.empty(n)
    for rows in row_blocks(n, n, _PATHS_AT_ONCE):
        stop_if_asked()
        square = A[rows] @ A
        walks[rows] = np.vecdot(square, A[rows] if length == 3 else square)
        if length == 4:  # less those that retrace their steps
            walks[rows] -= degrees[rows] * (degrees[rows] - 1) + abs(A[rows]) @ degrees
    return walks.astype(np.int64) // 2  # a cycle can be walked either way
