"""Storkey's rule, which learns one pattern at a time and allows for what is there already."""

from dataclasses import dataclass

import numpy as np

from spinnet._checks import check_finite
from spinnet._memory import row_blocks
from spinnet._threads import stop_if_asked
from spinnet.models.learning.rule import Rule, Synapses
from spinnet.models.learning.wiring import AllPairs, OnEdges, Wiring
from spinnet.models.packed import PackedPatterns
from spinnet.models.validation import Matrix

_BLOCK = 64


@dataclass(frozen=True, repr=False)
class storkey(Rule):
    """ΔJ_ij = (ξ_i ξ_j − ξ_i h_ji − h_ij ξ_j)/n for each pattern, with h_ij = Σ_{k≠i,j} J_ik ξ_k.

    On a graph the three terms are multiplied by A_ij, and divided by ⟨k⟩, k_j and k_i. The order of
    the patterns matters. Storkey, Proc. ICANN, 451 (1997).
    """

    name = "storkey"
    closed_form = False

    def store(self, patterns: PackedPatterns, wiring: Wiring) -> Synapses:
        if isinstance(wiring, OnEdges):
            return Synapses.of(_on_edges(patterns, wiring))
        return Synapses.trusted(check_finite(_on_all_pairs(patterns, wiring), "J"))


def _on_all_pairs(patterns: PackedPatterns, wiring: AllPairs) -> np.ndarray:
    """A step is J ← cJ + (ξvᵀ + vξᵀ)/2n off the diagonal, with v = ξ − 2Jξ and c = 1 + 2/n.

    Steps are gathered in blocks, so that the n² couplings are touched by matrix products alone.
    """
    wiring.check_size(copies=3)
    n = patterns.n
    J, c, spins = np.zeros((n, n)), 1 + 2 / n, patterns.unpack(np.int8)
    for block in row_blocks(patterns.p, 1, _BLOCK):
        stop_if_asked()
        xi = spins[block].astype(float)
        old, v, diagonal = xi @ J, np.empty_like(xi), np.zeros(n)
        for k, pattern in enumerate(xi):
            # Each v is divided by c^(k+1), so that the common factor can wait for the block's end.
            new = (v[:k] @ pattern) @ xi[:k] + (xi[:k] @ pattern) @ v[:k] - 2 * diagonal * pattern
            v[k] = (pattern * c**-k - 2 * old[k] - new / n) / c
            diagonal += pattern * v[k]
        J += wiring.outer(xi.T, v.T)
        J *= c ** len(xi)
    return J


def _on_edges(patterns: PackedPatterns, wiring: OnEdges) -> Matrix:
    A = wiring.adjacency
    i, j = A.tocoo().coords
    # Dividing by a spin's own degree keeps a hub's correction from overshooting.
    rates = 1 / np.where(wiring.strengths > 0, wiring.strengths * wiring.mean_degree, 1)
    growth = A.data * (rates[i] + rates[j])
    J = wiring.matrix(np.zeros(A.nnz))
    for xi in patterns.unpack(np.int8):
        stop_if_asked()
        v = 0.5 * xi / wiring.mean_degree - rates * (J @ xi)
        J.data += A.data * (xi[i] * v[j] + v[i] * xi[j]) + growth * J.data
    return J
