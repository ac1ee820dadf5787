"""What a learning rule is, and what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from spinnet._aside import aside
from spinnet._naming import describe
from spinnet.graphs import Graph
from spinnet.graphs.graph import GraphLike
from spinnet.models.engine import Engine
from spinnet.models.learning.wiring import Wiring, wiring_of
from spinnet.models.matrix_engine import matrix_engine
from spinnet.models.packed import PackedPatterns
from spinnet.models.validation import Matrix, check_couplings, check_fields


@dataclass(frozen=True)
class Synapses:
    """Couplings that are worked out only in the form that is asked for."""

    engine: Callable[[], Engine]
    matrix: Callable[[], Matrix]
    h: ArrayLike | None = None
    shortfall: str | None = None  # what the rule set out to do, and could not

    @staticmethod
    def of(J: Matrix, h: ArrayLike | None = None, shortfall: str | None = None) -> Synapses:
        return Synapses.trusted(check_couplings(J), h, shortfall)

    @staticmethod
    def trusted(J: Matrix, h: ArrayLike | None = None, shortfall: str | None = None) -> Synapses:
        """For a matrix of this package's own making, which need not be copied and checked."""
        h = check_fields(h, J.shape[0])
        return Synapses(partial(matrix_engine, J, h), partial(_itself, J), h, shortfall)


@dataclass(frozen=True, repr=False)
class Rule(ABC):
    """A subclass's fields are its parameters."""

    name: ClassVar[str]
    closed_form: ClassVar[bool] = True  # a file then needs only the patterns to restore J
    needs_all_pairs: ClassVar[bool] = False

    @abstractmethod
    def store(self, patterns: PackedPatterns, wiring: Wiring) -> Synapses:
        """The couplings that hold these patterns."""

    def learn(self, patterns: PackedPatterns, graph: Graph | None) -> Synapses:
        """`store`, on a graph or on all pairs."""
        if graph is not None and self.needs_all_pairs:
            raise ValueError(
                f"the {self.name} rule couples every pair of spins, and is not defined on a "
                'graph; rule="perceptron" stores correlated patterns on one'
            )
        wiring = wiring_of(graph, patterns.n)
        pairs = patterns.n**2 if graph is None else 20 * graph.edges  # as dense pairs would cost
        seconds = 1e-10 * pairs * (300 + patterns.p)
        return aside(lambda: self.store(patterns, wiring), seconds, "learning")

    def __call__(self, patterns: ArrayLike, graph: GraphLike = None) -> Any:
        """J (n, n) for patterns (p, n), or (J, h) if the rule has thresholds."""
        from spinnet.models.hopfield import Hopfield

        net = Hopfield(patterns, rule=self, graph=graph)
        return (net.J.copy(), net.h.copy()) if net.h.any() else net.J.copy()

    @property
    def origin(self) -> Rule | None:
        """The rule that would learn these couplings again, if there is one."""
        return self

    @property
    def options(self) -> dict[str, Any]:
        """Its parameters, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __repr__(self) -> str:
        changed = [(k, v) for k, v in self.options.items() if v != getattr(type(self), k)]
        options = ", ".join(f"{name}={value:g}" for name, value in changed)
        return f"{self.name}({options})" if options else self.name


@dataclass(frozen=True, repr=False)
class UsersRule(Rule):
    function: Callable[..., Any]
    name = "function"
    closed_form = False

    def learn(self, patterns: PackedPatterns, graph: Graph | None) -> Synapses:
        """On the caller's thread, since only there can Ctrl-C end a user's code."""
        return self.store(patterns, wiring_of(graph, patterns.n))

    def store(self, patterns: PackedPatterns, wiring: Wiring) -> Synapses:
        # float64, in which ξᵀξ/n keeps its ties.
        result = self.function(patterns.unpack(np.float64), wiring.graph)
        J, h = result if isinstance(result, tuple) and len(result) == 2 else (result, None)
        if np.shape(J) != (patterns.n, patterns.n):
            raise ValueError(
                f"the rule {self} must return J or (J, h) with J of shape "
                f"{(patterns.n, patterns.n)}, but it gave {type(J).__name__} of shape {np.shape(J)}"
            )
        return Synapses.of(J, h)

    def __repr__(self) -> str:
        return f"function {describe(self.function)}"


@dataclass(frozen=True, repr=False, eq=False)
class Given(Rule):
    """Couplings that have been learned already: read from a file, or damaged."""

    label: str
    J: Matrix
    h: np.ndarray
    source: Rule | None = None
    shortfall: str | None = None
    closed_form = False

    def store(self, patterns: PackedPatterns, wiring: Wiring) -> Synapses:
        return Synapses.of(self.J, self.h, self.shortfall)

    @property
    def origin(self) -> Rule | None:
        return self.source

    def __repr__(self) -> str:
        return self.label


class Trusted(Given):
    """Given couplings that this package has just made and checked."""

    def store(self, patterns: PackedPatterns, wiring: Wiring) -> Synapses:
        return Synapses.trusted(self.J, self.h)


def _itself(J: Matrix) -> Matrix:
    return J
