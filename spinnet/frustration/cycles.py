"""Count the short cycles whose product of signs is negative, from powers of the signed matrix."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from spinnet._memory import row_blocks
from spinnet._threads import stop_if_asked
from spinnet.frustration.bonds import signed_bonds
from spinnet.models import Ising
from spinnet.models.validation import Matrix

_DENSE = 0.1  # the share of bonded pairs above which BLAS is the quicker
_PATHS_AT_ONCE = 1 << 22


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
    bonds = signed_bonds(model, tool)
    signs = bonds.matrix(bonds.J.astype(np.float64))
    every, signed = (_sum_through(matrix, length) for matrix in (abs(signs), signs))
    through = (every - signed) // 2
    return Cycles(int(every.sum()) // length, int(through.sum()) // length, through)


def _sum_through(A: Matrix, length: int) -> np.ndarray:
    """The product of the signs round a cycle, summed over the cycles through each spin."""
    n, degrees = A.shape[0], np.diff(A.indptr)
    paths = abs(A) @ degrees  # of two steps, from each spin
    if A.nnz > _DENSE * n * n:
        A, blocks = A.toarray(), row_blocks(n, n, _PATHS_AT_ONCE // 4)
    else:
        cuts = np.flatnonzero(np.diff(paths.cumsum() // _PATHS_AT_ONCE)) + 1
        blocks = [slice(*ends) for ends in pairwise([0, *cuts, n])]
    walks = np.empty(n)
    for rows in blocks:
        stop_if_asked()
        square = A[rows] @ A
        walks[rows] = (square * (A[rows] if length == 3 else square)).sum(axis=1)
    if length == 4:
        walks -= degrees * (degrees - 1.0) + paths  # those that retrace their steps
    return walks.astype(np.int64) // 2  # a cycle can be walked either way
