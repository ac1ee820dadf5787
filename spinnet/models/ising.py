"""The pairwise model that every tool works on."""

import numpy as np
from numpy.typing import ArrayLike

from spinnet.models.engine import Engine
from spinnet.models.matrix_engine import matrix_engine
from spinnet.models.model import Model, check_model
from spinnet.models.validation import (
    Matrix,
    check_couplings,
    check_fields,
    couplings_from_edges,
    is_sparse,
    read_only,
)


class Ising(Model):
    """n spins with the energy E(s) = −½ Σ_ij J_ij s_i s_j − Σ_i h_i s_i.

    Parameters
    ----------
    J : array or SciPy sparse matrix, (n, n)
        Symmetric, with a zero diagonal. It is copied.
    h : number or array (n,), optional
        The external fields.
    """

    def __init__(self, J: Matrix, h: ArrayLike | None = None) -> None:
        self._J = check_couplings(J)
        self._h = check_fields(h, self._J.shape[0])

    @staticmethod
    def from_edges(
        i: ArrayLike,
        j: ArrayLike,
        weights: ArrayLike,
        h: ArrayLike | None = None,
        n: int | None = None,
    ) -> "Ising":
        """A sparse model with J[i[k], j[k]] = J[j[k], i[k]] = weights[k].

        Spins count from 0, and each bond is listed once. One weight serves for all bonds. By
        default n is the length of `h`, or else one more than the last spin named.
        """
        if n is None and h is not None and np.ndim(h) == 1:
            n = np.size(h)
        return Ising(couplings_from_edges(i, j, weights, n), h)

    @property
    def n(self) -> int:
        return len(self._h)

    @property
    def J(self) -> Matrix:
        """The couplings (n, n), read-only: an array, or a CSR array if they were given sparse."""
        return self._J

    @property
    def h(self) -> np.ndarray:
        """The external fields (n,), read-only."""
        return self._h

    def _build_engine(self) -> Engine:
        return matrix_engine(self.J, self.h)

    def __repr__(self) -> str:
        bonds = (self.J.nnz if is_sparse(self.J) else np.count_nonzero(self.J)) // 2
        return f"Ising(n={self.n}, bonds={bonds}{', with fields' if self.h.any() else ''})"


def trusted_ising(J: Matrix, h: ArrayLike | None) -> Ising:
    """For couplings that this package has made, and so need not be copied and checked."""
    if is_sparse(J) and not J.data.all():
        return Ising(J, h)
    model = Ising.__new__(Ising)
    model._J, model._h = read_only(J), check_fields(h, J.shape[0])
    return model


def check_pairwise(model: object, tool: str) -> None:
    check_model(model)
    if not isinstance(model, Ising):
        raise TypeError(f"{tool} needs pairwise couplings J, which a {type(model).__name__} lacks")
