"""Learning rules for a fully connected network. Each gives its engine, and J when asked."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from spinnet._memory import require_memory
from spinnet.models.engine import Engine
from spinnet.models.packed import PackedPatterns, dot_products
from spinnet.models.pattern_engine import factor_engine, hebb_engine


class Synapses(Protocol):
    def engine(self) -> Engine: ...

    def matrix(self) -> np.ndarray:
        """J, with any diagonal."""


class Hebb:
    """J = ξᵀξ / n."""

    def __init__(self, patterns: PackedPatterns) -> None:
        self.patterns = patterns

    def engine(self) -> Engine:
        return hebb_engine(self.patterns)

    def matrix(self) -> np.ndarray:
        J = dot_products(self.patterns.by_spin, self.patterns.by_spin, self.patterns.p)
        J /= self.patterns.n
        return J


class PseudoInverse:
    """J = ξᵀ(ξξᵀ)⁺ξ, the projector onto the patterns' span.

    Personnaz, Guyon and Dreyfus (1985), without self-couplings as in Kanter and Sompolinsky (1987).
    """

    def __init__(self, patterns: PackedPatterns) -> None:
        n, p = patterns.n, patterns.p
        require_memory(
            32 * n * p + 32 * min(n, p) ** 2,
            f"the pseudo-inverse of {p:,} patterns of {n:,} spins",
            "store fewer, or use the Hebb rule",
        )
        self.patterns = patterns
        xi = patterns.unpack(np.float64)
        if p <= n:
            self.duals = xi.T @ _inverse_of_gram(patterns.dot(patterns))
        else:
            gram = dot_products(patterns.by_spin, patterns.by_spin, p)
            self.duals = _inverse_of_gram(gram) @ xi.T

    def engine(self) -> Engine:
        return factor_engine(self.patterns, self.duals)

    def matrix(self) -> np.ndarray:
        J = self.duals @ self.patterns.unpack(np.float64)
        J += J.T
        J /= 2
        return J


RULES: dict[str, Callable[[PackedPatterns], Synapses]] = {
    "hebb": Hebb,
    "pseudo-inverse": PseudoInverse,
}


def _inverse_of_gram(gram: np.ndarray) -> np.ndarray:
    """The pseudo-inverse, so that repeated and dependent patterns do no harm."""
    values, vectors = np.linalg.eigh(gram)
    kept = values > 8 * len(gram) * np.finfo(float).eps * values[-1]
    half = vectors[:, kept] / np.sqrt(values[kept])
    return half @ half.T
