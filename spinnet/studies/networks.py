"""The random networks that a study draws."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count
from spinnet._memory import require_memory
from spinnet._naming import describe
from spinnet.graphs import Graph, as_undirected
from spinnet.graphs.graph import GraphLike
from spinnet.models import Hopfield
from spinnet.models.learning import RuleLike, UsersRule, as_rule, hebb
from spinnet.patterns import random_patterns

PatternMaker = Callable[..., ArrayLike]


class Ensemble:
    """A study's `rule`, `patterns` and `graph` options."""

    def __init__(
        self, rule: RuleLike, patterns: PatternMaker | None = None, graph: GraphLike = None
    ) -> None:
        if patterns is not None and not callable(patterns):
            raise TypeError(
                "patterns must be a function (p, n, seed=) that makes fresh ones, such as "
                "functools.partial(spinnet.random_patterns, activity=0.1)"
            )
        self.rule, self.patterns = as_rule(rule), None if patterns is random_patterns else patterns
        self.graph = graph if graph is None or callable(graph) else as_undirected(graph)

    def size(self, n: int | None, default: int) -> int:
        """The number of spins: a fixed graph's, if none is asked for."""
        n = None if n is None else check_count(n, "n", 2)
        if isinstance(self.graph, Graph):
            return as_undirected(self.graph, n).n
        return default if n is None else n

    def check_size(self, p: int, n: int) -> None:
        """Refuse a study at once if its largest network cannot fit, and not when it gets there."""
        require_memory(1.5 * p * n, f"{p:,} patterns of {n:,} spins", "use a smaller n or load")

    def wire(self, n: int, rng: np.random.Generator) -> Graph | None:
        return as_undirected(self.graph(n, seed=rng), n) if callable(self.graph) else self.graph

    def draw(
        self, p: int, n: int, rng: np.random.Generator, graph: Graph | None = None
    ) -> Hopfield:
        make = self.patterns or partial(random_patterns, dtype=np.int8)
        patterns = make(p, n, seed=rng)
        if np.shape(patterns) != (p, n):
            raise ValueError(f"patterns({p}, {n}) must have that shape, not {np.shape(patterns)}")
        # A study overloads its networks on purpose, and its result shows what they lose.
        return Hopfield(patterns, rule=self.rule, graph=graph or self.wire(n, rng), warn=False)

    @property
    def settings(self) -> dict[str, Any]:
        """What a store must find unchanged."""
        return {
            "rule": self.rule.function if isinstance(self.rule, UsersRule) else repr(self.rule),
            "patterns": self.patterns or "random",
            "graph": self.graph.adjacency if isinstance(self.graph, Graph) else self.graph,
        }

    @property
    def attrs(self) -> dict[str, str]:
        """Its description in a result. "theory" names the theory that applies, if one does."""
        standard = self.patterns is None and self.graph is None and self.rule == hebb()
        return {
            "rule": repr(self.rule),
            "patterns": "random" if self.patterns is None else describe(self.patterns),
            "graph": "complete" if self.graph is None else describe(self.graph),
            "theory": "hopfield" if standard else "none",
        }


def glauber_dynamics(T: float, sweeps: int) -> dict[str, Any]:
    """Options for `spinnet.basins`. At T = 0, Glauber's rule tosses a coin at a tie."""
    return {"T": T, "sweeps": sweeps, **({"ties": "random"} if T == 0 else {})}


def pattern_count(alpha: float, n: int) -> int:
    """The whole number of patterns nearest to this load; there is always one to retrieve."""
    return max(1, round(alpha * n))
