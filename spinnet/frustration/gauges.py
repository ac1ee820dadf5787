"""Gauge transformations, and Heider's balance: whether one of them makes every bond positive."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import require_room
from spinnet._memory import row_blocks
from spinnet._spins import as_spins
from spinnet.frustration.bonds import BYTES_PER_SIGN, as_signs, orient, sparse_couplings
from spinnet.graphs.adjacency import on_edges
from spinnet.kernels.edges import gauge_on_edges
from spinnet.models.ising import Ising, check_pairwise, with_couplings
from spinnet.models.validation import is_sparse


@dataclass(frozen=True, eq=False)
class Balance:
    """The verdict with its proof: two camps, or a frustrated cycle. It is true if balanced."""

    state: np.ndarray | None  # (n,) of ±1, which satisfies every bond
    cycle: np.ndarray | None  # the spins round a frustrated cycle, in order

    @property
    def balanced(self) -> bool:
        """Whether one state satisfies every bond."""
        return self.state is not None

    @property
    def camps(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The spins on each side, with only positive bonds within and negative ones between."""
        return None if self.state is None else camps_of(self.state)

    def __bool__(self) -> bool:
        return self.balanced

    def __repr__(self) -> str:
        if self.cycle is not None:
            return f"Balance(balanced=False, cycle of {len(self.cycle)} spins)"
        return f"Balance(balanced=True, camps of {tuple(map(len, self.camps or ()))} spins)"


def balance(model: Ising) -> Balance:
    """Test whether no cycle is frustrated, in time linear in the bonds. Fields are ignored.

    The first spin of each connected component joins the first camp.
    Harary, Michigan Math. J. 2, 143 (1953).
    """
    state, parents, clash = orient(as_signs(sparse_couplings(model, "balance", BYTES_PER_SIGN)))
    if clash[0] < 0:
        return Balance(state.astype(np.float32), None)
    return Balance(None, _cycle_through(*clash, parents))


def gauge(model: Ising, signs: ArrayLike) -> Ising:
    """The model with J_ij → τ_i τ_j J_ij and h_i → τ_i h_i, for the signs τ (n,).

    Its state τs has the energy that s had, so the spectrum and all frustration are unchanged.
    """
    check_pairwise(model, "gauge")
    tau = as_spins(signs, "signs", model.n)
    if tau.ndim != 1:
        raise ValueError(f"signs must have shape ({model.n},), not {tau.shape}")
    J = model.J
    require_room(J, J.dtype.itemsize, "J")
    if is_sparse(J):
        values = np.empty_like(J.data)
        gauge_on_edges((J.indptr, J.indices, J.data, tau), values)
        return with_couplings(model, on_edges(J, values), tau * model.h)
    values = np.empty_like(J)
    for rows in row_blocks(*J.shape):
        values[rows] = J[rows] * np.outer(tau[rows], tau) + 0  # or zeros would print as −0
    return with_couplings(model, values, tau * model.h)


def camps_of(state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.flatnonzero(state > 0), np.flatnonzero(state < 0)


def _cycle_through(i: int, j: int, parents: np.ndarray) -> np.ndarray:
    """Climb a spanning tree from both ends of a bond, until the two paths meet."""
    steps = {i: 0}
    while (i := int(parents[i])) not in steps:
        steps[i] = len(steps)
    back = []
    while j not in steps:
        back.append(j)
        j = int(parents[j])
    return np.array(list(steps)[: steps[j] + 1] + back[::-1])
