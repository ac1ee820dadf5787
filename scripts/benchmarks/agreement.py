"""When two answers are the same."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, special

Agreement = Callable[[Any, Any], bool]
_FALSE_ALARM = 1e-5


def close(tolerance: float = 1e-5, of: Callable[[Any], Any] = lambda x: x) -> Agreement:
    """Equal arrays, or tuples of them, to within a share of the largest entry of each."""

    def compare(a: Any, b: Any) -> bool:
        if isinstance(a, tuple):
            return all(compare(*pair) for pair in zip(a, b, strict=True))
        if not sparse.issparse(a):
            a, b = np.asarray(a, float), np.asarray(b, float)
        return a.shape == b.shape and bool(abs(a - b).max() <= tolerance * abs(b).max())

    return lambda ours, theirs: compare(of(ours), of(theirs))


def both(holds: Callable[[Any], bool]) -> Agreement:
    """For a task with many right answers."""
    return lambda ours, theirs: bool(holds(ours) and holds(theirs))


@dataclass(frozen=True)
class Alike:
    """Equal means over repeated calls, by Welch's test.

    Large work is repeated too seldom for that, but averages itself: it may differ by the `slack`.
    """

    slack: float
    of: Callable[[Any], Any] = np.asarray

    def __call__(self, ours: list[Any], theirs: list[Any]) -> bool:
        a, b = (np.array([self.of(x) for x in draws], float) for draws in (ours, theirs))
        allowed, fewest = self.slack, min(len(a), len(b))
        if fewest >= 10:
            error = np.sqrt(a.var(axis=0, ddof=1) / len(a) + b.var(axis=0, ddof=1) / len(b))
            allowed = np.maximum(allowed, special.stdtrit(fewest - 1, 1 - _FALSE_ALARM) * error)
        return a.shape[1:] == b.shape[1:] and bool((abs(a.mean(0) - b.mean(0)) <= allowed).all())


def same_energy(n: int, slack: float = 0.02) -> Alike:
    """For each spin, over the second half of a series of energies."""
    return Alike(slack, lambda energy: np.mean(energy[len(energy) // 2 :]) / n)
