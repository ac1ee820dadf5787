"""The exact number of local minima of a small model."""

import math

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from spinnet._threads import Monitor, run_tasks
from spinnet.frustration.bonds import groups
from spinnet.kernels.minima import Tree, count_stable
from spinnet.models.ising import Ising, check_pairwise

MOST_SPINS = 50  # in one connected component
_SHARED_SPINS = 12  # each setting of the first spins is one task


def count_minima(model: Ising, *, strict: bool = False, threads: int | None = None) -> int:
    """The number of states whose energy no single flip lowers: the fixed points of `relax`.

    A tie is a spin in zero field, which flips at no cost; ±1 bonds make many. By default states
    with ties count, each on its own. With `strict=True` every flip must raise the energy.
    s and −s are two states. The time grows exponentially with the largest connected component.
    """
    check_pairwise(model, "count_minima")
    J = sparse.csr_array(model.J)
    parts = groups(csgraph.connected_components(J, False)[1]).values()
    if (largest := max(map(len, parts))) > MOST_SPINS:
        raise ValueError(
            f"counting minima takes exponential time, and {largest:,} connected spins are past "
            f"the limit of {MOST_SPINS}; sample them with relax instead"
        )
    return math.prod(
        _count(J[spins][:, spins].toarray(), model.h[spins], strict, threads) for spins in parts
    )


def _count(J: np.ndarray, h: np.ndarray, strict: bool, threads: int | None) -> int:
    n, order = len(h), _closing_order(abs(J))
    # A field within rounding of zero is a tie, so that couplings of 0.1, 0.2 and −0.3 cancel.
    rounding = sum(
        (2 * np.finfo(x.dtype).eps + n * np.finfo(np.float64).eps) * abs(x).sum(axis=1)
        for x in (J[order], h[order, None])
    )
    J, h = J[np.ix_(order, order)].astype(np.float64), h[order].astype(np.float64)
    undecided = np.vstack([abs(J)[:0:-1].cumsum(axis=0)[::-1], np.zeros(n)])
    floors = (np.nextafter(rounding, np.inf) if strict else -rounding) - undecided
    floors[np.triu_indices(n, 1)] = -np.inf
    shared, mirrored = min(max(n - _SHARED_SPINS, 1), _SHARED_SPINS), not h.any()
    tree, counts = Tree(J, h, floors, shared), np.zeros(2 ** (shared - mirrored), np.int64)

    def task(items: slice, monitor: Monitor) -> None:
        count_stable(counts[items], items.start, tree, np.empty((n + 1, n)), np.ones(n), monitor)

    run_tasks(task, len(counts), threads, label="minima", seconds=1e-8 * 2 ** (0.8 * n), batch=4)
    return int(counts.sum()) << mirrored


def _closing_order(sizes: np.ndarray) -> list[int]:
    """Next comes the spin most bound to the earlier ones, so that fields are settled early."""
    order, shares = [0], sizes / sizes.sum(axis=0).clip(min=np.finfo(sizes.dtype).tiny)
    while len(order) < len(sizes):
        bound = shares[order].sum(axis=0)
        bound[order] = -1
        order.append(int(bound.argmax()))
    return order
