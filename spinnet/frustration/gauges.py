"""Gauge transformations, and Heider's balance: whether one of them makes every bond positive."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse import csgraph

from spinnet._spins import as_spins
from spinnet.frustration.bonds import Bonds, signed_bonds
from spinnet.models.ising import Ising, check_pairwise


@dataclass(frozen=True, eq=False)
class Balance:
    """The verdict with its proof: two camps, or a frustrated cycle. It is true if balanced."""

    state: np.ndarray | None  # (n,) of ±1, which satisfies every bond
    cycle: np.ndarray | None  # the spins round a frustrated cycle, in order

    @property
    def balanced(self) -> bool:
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
    """
    bonds = signed_bonds(model, "balance")
    state = bonds.orient()
    if state.all():
        return Balance(state.astype(np.float32), None)
    return Balance(None, _frustrated_cycle(bonds, int(abs(state).argmin())))


def gauge(model: Ising, signs: ArrayLike) -> Ising:
    """The model with J_ij → τ_i τ_j J_ij and h_i → τ_i h_i, for the signs τ (n,).

    Its state τs has the energy that s had, so the spectrum and all frustration are unchanged.
    """
    check_pairwise(model, "gauge")
    tau = as_spins(signs, "signs", model.n)
    if tau.ndim != 1:
        raise ValueError(f"signs must have shape ({model.n},), not {tau.shape}")
    flip = sparse.diags_array(tau, dtype=model.J.dtype)
    return Ising(flip @ model.J @ flip, tau * model.h, names=model.names, offset=model.offset)


def camps_of(state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.flatnonzero(state > 0), np.flatnonzero(state < 0)


def _frustrated_cycle(bonds: Bonds, spin: int) -> np.ndarray:
    """Follow the shortest path from a spin to its opposite, until some spin comes round again."""
    before = csgraph.breadth_first_order(bonds.double_cover(np.ones(len(bonds))), spin)[1]
    steps: dict[int, int] = {}
    node = spin + bonds.n
    while node % bonds.n not in steps:
        steps[node % bonds.n] = len(steps)
        node = int(before[node])
    return np.array(list(steps)[steps[node % bonds.n] :])
