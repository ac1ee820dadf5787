"""Rules that undo the patterns' correlations C = ξξᵀ/n: J = ξᵀ g(C) ξ / n."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial

import numpy as np

from spinnet._checks import check_amount
from spinnet._memory import require_memory
from spinnet._threads import stop_if_asked
from spinnet.models.learning.rule import Rule, Synapses
from spinnet.models.learning.wiring import AllPairs, Wiring
from spinnet.models.packed import PackedPatterns, dot_products
from spinnet.models.pattern_engine import factor_engine


@dataclass(frozen=True, repr=False)
class _Spectral(Rule):
    needs_all_pairs = True

    @abstractmethod
    def gain(self, eigenvalues: np.ndarray) -> np.ndarray: ...

    def store(self, patterns: PackedPatterns, wiring: Wiring) -> Synapses:
        n, p = patterns.n, patterns.p
        size = 32 * n * p + 32 * min(n, p) ** 2
        require_memory(size, f"{self} for {p:,} patterns of {n:,} spins", "use the Hebb rule")
        # ξξᵀ and ξᵀξ have the same spectrum, and the smaller is quicker to take apart.
        columns, length = (patterns.by_pattern, n) if p <= n else (patterns.by_spin, p)
        values, vectors = np.linalg.eigh(dot_products(columns, columns, length) / n)
        stop_if_asked()
        spanned = values > 8 * len(values) * np.finfo(float).eps * values[-1]
        gains = self.gain(values[spanned])
        half = vectors[:, spanned] * np.sqrt(gains / n)
        xi = patterns.unpack(np.float64).T
        duals = xi @ (half @ half.T) if p <= n else (half @ half.T) @ xi
        shortfall = None
        if len(gains) == n and np.allclose(gains * values, 1):
            shortfall = f"the patterns span all {n} dimensions, which leaves no couplings"
        engine = partial(factor_engine, patterns, duals, np.zeros(n))
        return Synapses(engine, partial(_matrix, patterns, duals), shortfall=shortfall)


@dataclass(frozen=True, repr=False)
class pseudo_inverse(_Spectral):
    """J = ξᵀ(ξξᵀ)⁺ξ, the projector onto the patterns' span, less its diagonal.

    It holds nearly n patterns, correlated or dependent ones too, on a fully connected network.
    Kanter and Sompolinsky, Phys. Rev. A 35, 380 (1987).
    """

    name = "pseudo-inverse"

    def gain(self, eigenvalues: np.ndarray) -> np.ndarray:
        return 1 / eigenvalues


@dataclass(frozen=True, repr=False, kw_only=True)
class dreaming(_Spectral):
    """J = ξᵀ(1 + t)(1 + tC)⁻¹ξ/n: Hebb's rule at `time` t = 0, and the pseudo-inverse at inf.

    For a fully connected network. Fachechi, Agliari and Barra, Neural Networks 112, 24 (2019).
    """

    name = "dreaming"
    time: float = 10.0

    def __post_init__(self) -> None:
        check_amount(self.time, "time")

    def gain(self, eigenvalues: np.ndarray) -> np.ndarray:
        return 1 / (eigenvalues + (1 - eigenvalues) / (1 + self.time))


def _matrix(patterns: PackedPatterns, duals: np.ndarray) -> np.ndarray:
    xi = patterns.unpack(np.float64).T
    return AllPairs(patterns.n).outer(patterns.n * duals, xi, symmetric=True)
