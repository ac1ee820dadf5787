"""A model as a list of signed bonds, and the graph on which frustration becomes a path."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from spinnet._aside import aside
from spinnet._memory import require_memory
from spinnet._spins import signs
from spinnet.kernels import patches, slices
from spinnet.models.ising import Ising, check_pairwise
from spinnet.models.validation import Matrix, is_sparse

_BYTES_PER_BOND = 320  # with the double cover and SciPy's copies of it
_BYTES_PER_SPIN = 48
BYTES_PER_SIGN = 72  # of a bond in `as_signs`, with the making of a sparse J


@dataclass(frozen=True)
class Bonds:
    """Bond k joins the spins i[k] < j[k]. Leaving it unsatisfied costs the whole number |J[k]|."""

    n: int
    i: np.ndarray
    j: np.ndarray
    J: np.ndarray

    def __len__(self) -> int:
        return len(self.J)

    def only(self, chosen: np.ndarray) -> Bonds:
        return Bonds(self.n, self.i[chosen], self.j[chosen], self.J[chosen])

    def unsatisfied(self, state: np.ndarray) -> np.ndarray:
        return self.J * state[self.i] * state[self.j] < 0

    def cost(self, state: np.ndarray) -> int:
        return int(abs(self.J)[self.unsatisfied(state)].sum())

    def strengths(self) -> np.ndarray:
        """Σ_j |J_ij| for each spin."""
        return np.bincount(np.r_[self.i, self.j], np.tile(abs(self.J), 2), self.n)

    def matrix(self, values: np.ndarray) -> Matrix:
        """A symmetric CSR array (n, n), with one value for each bond."""
        return _symmetric(self.n, self.i, self.j, values)

    def model(self) -> Ising:
        return Ising.from_edges(self.i, self.j, self.J, n=self.n)

    def double_cover(self, lengths: np.ndarray) -> Matrix:
        """Node k is spin k up and node n + k is spin k down. An edge is a way to satisfy a bond.

        So a path from k to n + k is a walk round a frustrated cycle.
        """
        crossed = self.n * (self.J < 0)
        i, j = np.r_[self.i, self.i + self.n], np.r_[self.j + crossed, self.j + self.n - crossed]
        return _symmetric(2 * self.n, i, j, np.tile(lengths, 2))

    def orient(self) -> np.ndarray:
        """A state (n,) that satisfies every bond, but with 0 throughout a frustrated component."""
        return orient(as_signs(self.matrix(self.J)))[0]

    def spanning_forest(self, lengths: np.ndarray) -> Bonds:
        """The shortest bonds that join all that these join, with no cycle to be frustrated."""
        forest = csgraph.minimum_spanning_tree(self.matrix(1 + lengths)).sign()
        return from_matrix(self.matrix(self.J).multiply(forest + forest.T))

    def components(self) -> Iterator[tuple[np.ndarray, Bonds]]:
        """The spins of each connected part that has bonds, and its bonds, numbered afresh."""
        labels = csgraph.connected_components(self.matrix(self.J), False)[1]
        members = groups(labels)
        for label, chosen in groups(labels[self.i]).items():
            spins, part = members[label], self.only(chosen)
            i, j = spins.searchsorted([part.i, part.j])
            yield spins, Bonds(len(spins), i, j, part.J)


def signed_bonds(model: Ising, tool: str) -> Bonds:
    """The signs of a model's couplings, without their sizes and without its fields."""
    J = sparse_couplings(model, tool, _BYTES_PER_BOND)
    return aside(lambda: from_matrix(J.sign()), 1e-7 * J.size, "listing bonds")


def sparse_couplings(model: Ising, tool: str, bytes_per_bond: int) -> Matrix:
    """J as a CSR array with no zeros, if there is room for the tool's work."""
    check_pairwise(model, tool)
    J = model.J
    count = int(np.count_nonzero((J.data if is_sparse(J) else J) != 0))
    size = bytes_per_bond * count // 2 + _BYTES_PER_SPIN * model.n
    require_memory(size, f"{tool} of {count // 2:,} bonds", "use a smaller model")
    if is_sparse(J) and count == J.nnz:
        return J
    J = aside(lambda: sparse.csr_array(J, copy=True), 1e-7 * J.size, "listing bonds")
    J.eliminate_zeros()
    return J


def as_signs(J: Matrix) -> slices.Bonds:
    """A CSR array with no zeros, as the kernels take it."""
    starts, neighbours = J.indptr.astype(np.uint64), J.indices.astype(np.uint32)
    return slices.Bonds(starts, neighbours, signs(J.data > 0), np.empty(0))


def orient(bonds: slices.Bonds) -> tuple[np.ndarray, np.ndarray, tuple[int, int]]:
    """As `Bonds.orient`, with each spin's parent in a spanning forest, and a frustrated bond."""
    n = len(bonds.starts) - 1
    state, (queue, parents) = np.zeros(n, np.int8), np.empty((2, n), np.uint32)
    seconds = 5e-8 * len(bonds.neighbours)
    clash = aside(lambda: patches.orient(bonds, state, queue, parents), seconds, "following bonds")
    return state * (abs(state) == 1), parents, clash


def from_matrix(J: Matrix) -> Bonds:
    upper = sparse.triu(J, 1, "coo")
    upper.eliminate_zeros()
    return Bonds(J.shape[0], *(x.astype(np.int64) for x in (upper.row, upper.col, upper.data)))


def groups(labels: np.ndarray) -> dict[int, np.ndarray]:
    """The places of each label, in rising order."""
    order = labels.argsort(kind="stable")
    distinct, starts = np.unique(labels[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts)[1:], strict=True))


def _symmetric(n: int, i: np.ndarray, j: np.ndarray, values: np.ndarray) -> Matrix:
    def build() -> Matrix:
        ends = np.array([np.r_[i, j], np.r_[j, i]], np.int32)  # csgraph takes no other index type
        return sparse.csr_array((np.tile(values, 2), ends), shape=(n, n))

    return aside(build, 1e-7 * len(i), "sorting bonds")
