"""The random networks that a study draws."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_choice
from spinnet._memory import require_memory
from spinnet.models import Hopfield
from spinnet.models.learning import RULES
from spinnet.patterns import random_patterns

PatternMaker = Callable[..., ArrayLike]


@dataclass(frozen=True)
class Ensemble:
    """A study's `rule` and `patterns` options."""

    rule: str
    patterns: PatternMaker | None

    def __post_init__(self) -> None:
        check_choice(self.rule, "rule", RULES)
        if self.patterns is not None and not callable(self.patterns):
            raise TypeError(
                "patterns must be a function (p, n, seed=) that makes fresh ones, such as "
                "functools.partial(spinnet.random_patterns, activity=0.1)"
            )

    def check_size(self, p: int, n: int) -> None:
        """Refuse a study at once if its largest network cannot fit, and not when it gets there."""
        require_memory(1.5 * p * n, f"{p:,} patterns of {n:,} spins", "use a smaller n or load")

    def draw(self, p: int, n: int, rng: np.random.Generator) -> Hopfield:
        make = self.patterns or partial(random_patterns, dtype=np.int8)
        patterns = make(p, n, seed=rng)
        if np.shape(patterns) != (p, n):
            raise ValueError(f"patterns({p}, {n}) must have that shape, not {np.shape(patterns)}")
        return Hopfield(patterns, rule=self.rule)

    @property
    def attrs(self) -> dict[str, str]:
        """Its description in a result. "theory" names the theory that applies, if one does."""
        standard = self.patterns in (None, random_patterns)
        return {
            "rule": self.rule,
            "patterns": "random" if standard else describe(self.patterns),
            "theory": "hopfield" if standard and self.rule == "hebb" else "none",
        }


def describe(function: object) -> str:
    if isinstance(function, partial):
        options = ", ".join(f"{name}={value!r}" for name, value in function.keywords.items())
        return f"{describe(function.func)}({options})"
    return getattr(function, "__name__", None) or repr(function)


def pattern_count(alpha: float, n: int) -> int:
    """The whole number of patterns nearest to this load; there is always one to retrieve."""
    return max(1, round(alpha * n))
