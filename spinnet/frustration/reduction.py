"""Shrink a network without changing its least cost, before anything expensive is tried.

If one bond of a spin is as strong as all its others together, some best state satisfies that bond:
in any other, flipping the spin does no harm. So the spin can be tied to its neighbour. That one
rule removes pendant trees and spins in series, and the parallel bonds that it leaves add up.
"""

import time

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from spinnet._threads import stop_if_asked
from spinnet.frustration.bonds import Bonds, from_matrix
from spinnet.models.validation import Matrix


def reduce(bonds: Bonds, deadline: float) -> tuple[Bonds, Matrix]:
    """The core, and the matrix (n, core.n) that turns its best states into best states of all."""
    expand = sparse.eye_array(bonds.n, dtype=np.int64, format="csr")
    while len(ties := _dominant(bonds)) and time.monotonic() < deadline:
        stop_if_asked()
        count, labels = csgraph.connected_components(ties.matrix(ties.J), False)
        step = sparse.csr_array((ties.orient(), (np.arange(bonds.n), labels)), (bonds.n, count))
        bonds, expand = from_matrix(step.T @ bonds.matrix(bonds.J) @ step), expand @ step
    return bonds, expand


def _dominant(bonds: Bonds) -> Bonds:
    """A forest of bonds that one best state satisfies all at once.

    Each spin picks at most one. Root each tree at the spin whose pick, if any, is not in it; then
    tie the spins from the root outwards, and each still has all its own bonds when its turn comes.
    """
    ends, sizes = np.r_[bonds.i, bonds.j], np.tile(abs(bonds.J), 2)
    picks = np.flatnonzero(2 * sizes >= bonds.strengths()[ends])
    picks = picks[np.unique(ends[picks], return_index=True)[1]]
    chosen = bonds.only(np.unique(picks % max(len(bonds), 1)))
    return chosen.spanning_forest(np.zeros(len(chosen)))
