"""The Hopfield network: an Ising model whose couplings store patterns."""

import pickle
import warnings
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._spins import as_spins, check_rows
from spinnet.graphs.graph import GraphLike
from spinnet.models.engine import Engine
from spinnet.models.ising import Ising
from spinnet.models.learning import Given, Rule, RuleLike, as_rule
from spinnet.models.learning.wiring import check_graph
from spinnet.models.memory import Memory
from spinnet.models.packed import check_patterns
from spinnet.models.validation import Matrix, check_fields, read_only


class NotStoredWarning(UserWarning):
    """A learning rule could not do what it set out to."""


class Hopfield(Memory, Ising):
    """A network that stores patterns as minima of its energy.

    With the Hebb rule a fully connected network keeps the patterns at one bit a spin, and builds
    the n × n matrix only if you ask for `.J`.

    Parameters
    ----------
    patterns : array (p, n), or (n,) for a single pattern
        ±1, 0/1 or bool.
    rule : name, rule from `spinnet.rules`, or function (patterns, graph) -> J or (J, h)
        "hebb" is J_ij = (1/n) Σ_μ ξ_i^μ ξ_j^μ, with J_ii = 0. The other names are "covariance",
        "pseudo-inverse", "storkey", "perceptron" and "dreaming".
    graph : Graph, matrix or networkx graph, optional
        The pairs that are coupled; undirected. A weight A_ij multiplies what its edge learns, and
        the mean of Σ_j A_ij takes the place of n, so only the weights' ratios matter.
    warn : bool
        Whether to warn if the rule fails at these patterns. `.shortfall` says so in any case.
    """

    def __init__(
        self,
        patterns: ArrayLike,
        *,
        rule: RuleLike = "hebb",
        graph: GraphLike = None,
        warn: bool = True,
    ) -> None:
        self._rule, self._packed = as_rule(rule), check_patterns(patterns)
        self._graph = check_graph(graph, self.n)
        self._names = self._graph.names if self._graph else None
        self._synapses = self._rule.learn(self._packed, self._graph)
        self._h = check_fields(self._synapses.h, self.n)
        if warn and self.shortfall:
            message = f"the {self.rule} rule cannot store these patterns: {self.shortfall}"
            warnings.warn(message, NotStoredWarning, stacklevel=2)

    @property
    def rule(self) -> str:
        """The name of the learning rule, with any parameters that were set."""
        return repr(self._rule)

    @property
    def learning(self) -> Rule:
        """The rule itself; for spinnet's own use."""
        return self._rule

    @property
    def shortfall(self) -> str | None:
        """How the perceptron or the pseudo-inverse rule failed, if it did."""
        return self._synapses.shortfall

    @cached_property
    def _J(self) -> Matrix:
        return read_only(self._synapses.matrix())

    def extended(self, patterns: ArrayLike) -> Hopfield:
        """A new network, on the same graph and rule, with these patterns (k, n) after its own."""
        rule = self._rule.origin
        if rule is None:
            raise ValueError(f"couplings from {self.rule!r} cannot be learned again; start afresh")
        more = as_spins(check_rows(patterns, "patterns", self.n), "patterns")
        return Hopfield(
            np.vstack([self._packed.unpack(np.int8), more]), rule=rule, graph=self.graph
        )

    def _build_engine(self) -> Engine:
        return self._synapses.engine()

    def __getstate__(self) -> dict[str, Any]:
        rule = self._rule
        if isinstance(rule, Given):  # it holds a second copy of J
            rule = Given(self.rule, self._J, self._h, rule.origin, self.shortfall)
        else:
            try:
                pickle.dumps(rule)
            except pickle.PicklingError, AttributeError, TypeError:  # a lambda, say
                rule = Given(self.rule, self._J, self._h, None, self.shortfall)
        return super().__getstate__() | {"_rule": rule}

    def __repr__(self) -> str:
        graph = f", graph={self.graph}" if self.graph else ""
        return f"Hopfield(n={self.n}, p={self.p}, rule={self.rule!r}{graph})"
