"""The Hopfield network: an Ising model whose couplings store patterns."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_choice
from spinnet._memory import require_memory
from spinnet._spins import check_states
from spinnet.models.engine import Engine
from spinnet.models.ising import Ising
from spinnet.models.learning import RULES
from spinnet.models.packed import PackedPatterns
from spinnet.models.validation import Matrix, check_fields, read_only
from spinnet.patterns import centre


class Hopfield(Ising):
    """A fully connected network that stores patterns as minima of its energy.

    The network keeps the patterns at one bit a spin, and builds the n × n matrix only if you ask
    for `.J`.

    Parameters
    ----------
    patterns : array (p, n), or (n,) for a single pattern
        ±1, 0/1 or bool.
    rule : {"hebb", "pseudo-inverse"}
        Hebb's rule, J_ij = (1/n) Σ_μ ξ_i^μ ξ_j^μ, holds about 0.14 n uncorrelated patterns. The
        pseudo-inverse rule, J = ξᵀ(ξξᵀ)⁺ξ, holds nearly n, correlated or not. In both J_ii = 0.

    References
    ----------
    Hopfield, PNAS 79, 2554 (1982). Kanter and Sompolinsky, Phys. Rev. A 35, 380 (1987).
    """

    def __init__(self, patterns: ArrayLike, *, rule: str = "hebb") -> None:
        self._rule = check_choice(rule, "rule", RULES)
        array = check_states(patterns, "patterns")
        if array.ndim > 2 or array.size == 0:
            raise ValueError(
                f"patterns must have shape (p, n) with p ≥ 1, not {array.shape}; "
                "flatten images with patterns.reshape(len(patterns), -1)"
            )
        self._packed = PackedPatterns(array, "patterns")
        self._h = check_fields(None, self._packed.n)
        self._synapses = RULES[rule](self._packed)

    @property
    def p(self) -> int:
        """The number of stored patterns."""
        return self._packed.p

    @property
    def alpha(self) -> float:
        """The load, p / n."""
        return self.p / self.n

    @property
    def rule(self) -> str:
        """The name of the learning rule."""
        return self._rule

    @property
    def packed(self) -> PackedPatterns:
        """The patterns as the kernels see them; for spinnet's own use."""
        return self._packed

    @cached_property
    def patterns(self) -> np.ndarray:
        """The stored patterns (p, n) as float32 ±1, read-only."""
        return read_only(self._packed.unpack(np.float32))

    @cached_property
    def _J(self) -> Matrix:
        require_memory(
            16 * self.n**2,
            f"J of a network of {self.n:,} spins",
            "energy, local_fields, relax and sample all work without it",
        )
        J = self._synapses.matrix()
        np.fill_diagonal(J, 0)
        return read_only(J)

    def overlaps(self, states: ArrayLike, *, centred: bool = False) -> np.ndarray:
        """m_μ = ξ^μ·s / n with every stored pattern: (..., n) -> (..., p).

        Judge biased patterns by the `centred` overlap, Σ(ξ_i − a) s_i / Σ(ξ_i − a) ξ_i with a the
        pattern's mean spin. It is 0 for a silent state, whose plain overlap can be nearly 1.
        """
        array = check_states(states, "states", self.n)
        packed = PackedPatterns(array, "states")
        overlaps = self._packed.dot(packed)
        overlaps /= self.n
        if centred:
            overlaps = centre(overlaps, packed.means[:, None], self._packed.means)
        return overlaps.reshape(*array.shape[:-1], self.p)

    def stabilities(self) -> np.ndarray:
        """ξ_i^μ times the field on spin i in pattern μ, with shape (p, n).

        A pattern is a strict minimum of the energy when its whole row is positive.
        """
        patterns = self._packed.unpack(np.int8)
        fields = self.local_fields(patterns)
        fields *= patterns
        return fields

    def _build_engine(self) -> Engine:
        return self._synapses.engine()

    def __repr__(self) -> str:
        return f"Hopfield(n={self.n}, p={self.p}, rule={self.rule!r})"
