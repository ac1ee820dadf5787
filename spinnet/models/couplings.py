"""A coupling matrix in the kernels' numbers. Each form of it is made when it is first needed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spinnet._aside import aside
from spinnet._memory import aligned_zeros, require_memory, row_blocks
from spinnet.kernels.matrix_stores import DenseStore, SparseStore
from spinnet.kernels.slices import Bonds
from spinnet.kernels.store import Store
from spinnet.kernels.vectors import row_length
from spinnet.models.exact_sums import round_to
from spinnet.models.products import Products, of_bonds, of_rows
from spinnet.models.validation import Matrix, is_sparse


class Numbers(NamedTuple):
    """J[i, j] is held as a multiple of steps[j] × unit."""

    unit: float
    steps: np.ndarray
    bias: np.ndarray
    slack: float
    strongest: float  # the largest Σ_j |J_ij|, in units
    coupling_type: type
    field_type: type


@dataclass(frozen=True)
class Couplings:
    J: Matrix
    numbers: Numbers
    degree: float
    dense: bool  # whether a store holds whole rows

    def new_store(self) -> Store:
        n, bias = self.J.shape[0], self.numbers.bias
        spins = aligned_zeros((n,), np.int8)
        fields = aligned_zeros((row_length(n),), self.numbers.field_type)
        if self.dense:
            return DenseStore(spins, fields, bias, self._rows)
        layout: type = SparseStore
        return layout(spins, fields, bias, *self.bonds[:3])

    def products(self) -> Products:
        if self.dense:
            return of_rows(self._rows)
        return of_bonds(self.bonds[:3], self.numbers.field_type)

    @cached_property
    def bonds(self) -> Bonds:
        from scipy import sparse

        count = self.degree * self.J.shape[0]
        size = count * (12 if is_sparse(self.J) else 32)
        require_memory(size, f"a list of {count / 2:,.0f} bonds", "use a smaller model")
        J = aside(
            lambda: sparse.csr_array(self.J), 0 if is_sparse(self.J) else 5e-8 * count, "bonds"
        )
        neighbours = J.indices.astype(np.int32, copy=False).view(np.uint32)
        neighbours.flags.writeable = False  # as a model's own are, or there would be two kernels
        return Bonds(
            J.indptr.astype(np.uint64), neighbours, _weights(J, self.numbers), self.numbers.bias
        )

    @cached_property
    def _rows(self) -> np.ndarray:
        return dense_rows(self.J, self.numbers, row_length(self.J.shape[0]))


def dense_rows(J: Matrix, numbers: Numbers, length: int) -> np.ndarray:
    n = J.shape[0]
    rows = aligned_zeros((n, length), numbers.coupling_type)
    if is_sparse(J):
        type(J)((_weights(J, numbers), J.indices, J.indptr), shape=rows.shape).toarray(out=rows)
    else:
        for block in row_blocks(n, n):
            rows[block, :n] = round_to(J[block] / np.float64(numbers.unit), numbers.steps)
    return rows


def _weights(J: Matrix, numbers: Numbers) -> np.ndarray:
    if J.dtype.kind == "i":
        return J.data.astype(numbers.coupling_type)
    weights: np.ndarray = np.empty(J.nnz, numbers.coupling_type)
    for block in row_blocks(J.nnz, 1):
        steps = numbers.steps[J.indices[block]]
        weights[block] = round_to(J.data[block] / np.float64(numbers.unit), steps)
    return weights
