"""The pairwise model that every tool works on."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_number
from spinnet.graphs.adjacency import is_networkx
from spinnet.graphs.labels import Labels, check_names
from spinnet.models import neighbours
from spinnet.models.engine import Engine
from spinnet.models.matrix_engine import matrix_engine
from spinnet.models.model import Model, check_model, not_pairwise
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
    names : n hashable labels, optional
        What the spins are called.
    offset : number
        The constant by which the energy of the problem that this model stands for exceeds E. It
        goes along to dimod and QUBO, and is in none of spinnet's own energies.
    """

    _names: Labels | None = None
    _offset = 0.0

    def __init__(
        self,
        J: Matrix,
        h: ArrayLike | None = None,
        *,
        names: Iterable[Hashable] | None = None,
        offset: float = 0.0,
    ) -> None:
        if is_networkx(J) or isinstance(J, Mapping) or hasattr(J, "quadratic"):
            raise TypeError(
                f"J must be a matrix, not a {type(J).__name__}; "
                "see Ising.from_networkx, from_dimod, from_qubo and from_edges"
            )
        self._J = check_couplings(J)
        self._h = check_fields(h, self._J.shape[0])
        if names is not None and not (isinstance(names, range) and names == range(self.n)):
            self._names = check_names(names, self.n)
        self._offset = check_number(offset, "offset")
        if not math.isfinite(self._offset):
            raise ValueError(f"offset must be finite, not {offset}")

    @staticmethod
    def from_edges(
        i: ArrayLike,
        j: ArrayLike,
        weights: ArrayLike,
        h: ArrayLike | None = None,
        n: int | None = None,
    ) -> Ising:
        """A sparse model with J[i[k], j[k]] = J[j[k], i[k]] = weights[k].

        Spins count from 0, and each bond is listed once. One weight serves for all bonds. By
        default n is the length of `h`, or else one more than the last spin named.
        """
        if n is None and h is not None and np.ndim(h) == 1:
            n = np.size(h)
        return trusted_ising(couplings_from_edges(i, j, weights, n), h)

    @staticmethod
    def from_networkx(G: Any, *, weight: Hashable = "weight", field: Hashable = "h") -> Ising:
        """E + offset = −Σ_edges w s_u s_v − Σ_nodes h s_u, with spins in the order of list(G).

        `weight` and `field` name the attributes that hold w and h. By default an edge without
        one has w = 1, and a node h = 0. In a directed graph an edge and its reverse are one bond.
        """
        return _from_terms(neighbours.from_networkx(G, weight, field))

    @staticmethod
    def from_dimod(bqm: Any) -> Ising:
        """A SPIN or BINARY BinaryQuadraticModel, whose energy is this model's plus `.offset`.

        `.names` holds each spin's variable. A spin of +1 is a bit of 1.
        """
        return _from_terms(neighbours.from_dimod(bqm))

    @staticmethod
    def from_qubo(Q: Any, offset: float = 0.0) -> Ising:
        """The model with E(s) + `.offset` = xᵀQx + offset, for the bits x = (1 + s)/2.

        Q is a square matrix, dense or sparse, or a dict {(u, v): Q_uv}. Q_uv and Q_vu both count.
        """
        return _from_terms(neighbours.from_qubo(Q, offset))

    @property
    def n(self) -> int:
        return len(self._h)

    @property
    def J(self) -> Matrix:
        """The couplings (n, n), read-only: an array, or a CSR array if they were given sparse."""
        # A new wrapper of the same arrays, since SciPy's in-place methods replace whole arrays.
        return copy(self._J) if is_sparse(self._J) else self._J.view()

    @property
    def h(self) -> np.ndarray:
        """The external fields (n,), read-only."""
        return self._h.view()

    @property
    def names(self) -> Sequence[Hashable]:
        """What each spin is called; by default, its number."""
        return self._names or range(self.n)

    @property
    def offset(self) -> float:
        """Add it to an energy to get that of the dimod model or QUBO that this one stands for."""
        return self._offset

    def _terms(self, tool: str) -> neighbours.Terms:
        return neighbours.Terms(self.J, self.h, self.names, self.offset)

    def _build_engine(self) -> Engine:
        return matrix_engine(self._J, self._h)

    def __repr__(self) -> str:
        bonds = (self.J.nnz if is_sparse(self.J) else np.count_nonzero(self.J)) // 2
        fields = ", with fields" if self.h.any() else ""
        offset = f", offset={self.offset:g}" if self.offset else ""
        return f"Ising(n={self.n}, bonds={bonds}{fields}{offset})"


def _from_terms(terms: neighbours.Terms) -> Ising:
    return Ising(terms.J, terms.h, names=terms.names, offset=terms.offset)


def trusted_ising(
    J: Matrix, h: ArrayLike | None, names: Labels | None = None, offset: float = 0.0
) -> Ising:
    """For couplings that this package has made, and so need not be copied and checked."""
    if is_sparse(J) and (J.data == 0).any():
        return Ising(J, h, names=names, offset=offset)
    model = Ising.__new__(Ising)
    model._names, model._offset = names, offset
    model._J, model._h = read_only(J), check_fields(h, J.shape[0])
    return model


def with_couplings(model: Ising, J: Matrix, h: np.ndarray) -> Ising:
    """Trusted couplings, with the model's names and offset."""
    return trusted_ising(J, h, model._names, model.offset)


def check_pairwise(model: object, tool: str) -> None:
    check_model(model)
    if not isinstance(model, Ising):
        raise not_pairwise(model, tool)
