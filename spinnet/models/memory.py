"""What models that store patterns have in common."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from spinnet._spins import check_states
from spinnet.graphs import Graph
from spinnet.models.model import Model
from spinnet.models.packed import PackedPatterns
from spinnet.models.validation import read_only
from spinnet.patterns import centre, is_biased


class Memory(Model):
    """A model with p stored patterns."""

    _packed: PackedPatterns
    _graph: Graph | None = None

    @property
    def n(self) -> int:
        return self._packed.n

    @property
    def p(self) -> int:
        """The number of stored patterns."""
        return self._packed.p

    @property
    def alpha(self) -> float:
        """The load, p / n."""
        return self.p / self.n

    @property
    def graph(self) -> Graph | None:
        """The wiring, or None if the network is fully connected."""
        return self._graph

    @property
    def packed(self) -> PackedPatterns:
        """The patterns as the kernels see them; for spinnet's own use."""
        return self._packed

    @cached_property
    def patterns(self) -> np.ndarray:
        """The stored patterns (p, n) as float32 ±1, read-only."""
        return read_only(self._packed.unpack(np.float32))

    @cached_property
    def biased(self) -> bool:
        """Whether a pattern's mean spin is beyond chance. Retrieval is then judged `centred`."""
        return is_biased(self._packed.means, self.n)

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


def check_memory(model: object) -> None:
    if not isinstance(model, Memory):
        raise TypeError(
            f"expected a network with stored patterns, not {type(model).__name__}; "
            "make one with spinnet.Hopfield(patterns)"
        )
