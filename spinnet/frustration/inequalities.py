"""Cycle inequalities: every state leaves a bond of each frustrated cycle unsatisfied.

With x_k = 1 for an unsatisfied bond, Σ x_k ≥ 1 round such a cycle. There are exponentially many,
so only those that a trial x violates are sought, as shortest paths with x for the lengths.
"""

import time

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from spinnet._memory import row_blocks
from spinnet._threads import stop_if_asked
from spinnet.frustration.bonds import Bonds
from spinnet.models.validation import Matrix

_VIOLATION = 1e-4  # the least that counts
_STEP = 1e-6  # the length added to a bond at most, so that cycles of few bonds win ties
_CYCLES_PER_BOND = 3


def violated_cycles(
    bonds: Bonds, x: np.ndarray, state: np.ndarray, rng: np.random.Generator, deadline: float
) -> Matrix:
    """Frustrated cycles with Σ x < 1, as rows (cycles, bonds) of 0/1. There is one if any exists.

    Each has a bond that `state` leaves unsatisfied, so only those are started from.
    """
    suspects = rng.permutation(np.flatnonzero(bonds.unsatisfied(state) & (x < 1 - _VIOLATION)))
    numbers = bonds.matrix(np.arange(len(bonds)))
    found = [sparse.csr_array((0, len(bonds)))]
    for block in row_blocks(len(suspects), len(bonds), 1 << 17):
        stop_if_asked()
        if time.monotonic() > deadline:
            break
        # Jitter spreads the cycles over the network, and disjoint cycles raise the bound most.
        cover = bonds.double_cover(x + _STEP * rng.uniform(0.5, 1, len(bonds)))
        found.append(_cycles_through(bonds, suspects[block], x, cover, numbers))
    return sparse.vstack(found, "csr")


def packing_bound(cycles: Matrix, costs: np.ndarray) -> float:
    """A bound with no solver: each cycle gets an equal share of its most crowded bond."""
    shares = costs / cycles.sum(axis=0).clip(min=1)
    return float(np.minimum.reduceat(shares[cycles.indices], cycles.indptr[:-1]).sum())


def _cycles_through(
    bonds: Bonds, closing: np.ndarray, x: np.ndarray, cover: Matrix, numbers: Matrix
) -> Matrix:
    """For each closing bond, the shortest paths between its ends that disagree with its sign."""
    starts, goals = bonds.i[closing], bonds.j[closing] + bonds.n * (bonds.J[closing] > 0)
    distances, before = csgraph.dijkstra(cover, indices=starts, return_predecessors=True, limit=1)
    # One search serves for several cycles, which differ in their last step.
    last = cover[goals].tocoo()
    lengths = distances[last.row, last.col] + last.data + x[closing[last.row]]
    order = np.lexsort([lengths, last.row])
    rank = np.arange(len(order)) - last.row.searchsorted(last.row)
    chosen = order[(rank < _CYCLES_PER_BOND) & (lengths[order] < 1 - _VIOLATION)]

    search, cycle = last.row[chosen], np.arange(len(chosen))
    node, earlier = goals[search], last.col[chosen]
    entries = [[cycle, closing[search]]]
    while len(cycle):
        entries.append([cycle, numbers[node % bonds.n, earlier % bonds.n]])
        going = earlier != starts[search]
        search, cycle, node = search[going], cycle[going], earlier[going]
        earlier = before[search, node]
    places = np.hstack(entries)
    return sparse.csr_array((np.ones(places.shape[1]), places), (len(chosen), len(bonds))).sign()
