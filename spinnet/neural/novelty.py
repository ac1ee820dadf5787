"""How surprising each step of a stream is, given the steps before it."""

from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_count, check_number, check_numbers
from spinnet._memory import require_memory
from spinnet.kernels.decorrelation import Layer, decorrelate
from spinnet.neural.streams import StreamLearner
from spinnet.neural.training import run_steps


@dataclass(eq=False, repr=False, kw_only=True)
class NoveltyFilter(StreamLearner):
    """An anti-Hebbian layer, y = Wz with ΔW ∝ (1 − yyᵀ)W, that learns to cancel what is usual.

    z is a row, less each column's running mean and over its running deviation. The score |y| is
    the row's Mahalanobis distance from the recent past, so an ordinary row of d independent
    columns scores about √d. NaN and infinities are gaps: the row is scored on its other columns.

    Parameters
    ----------
    memory : the number of steps over which the past fades; inf never forgets.
    warm_up : how many values of a column are only learned from. Until then, rows score 0.

    After Kohonen and Oja, Biol. Cybern. 21, 85 (1976).
    """

    _allows_nan = True
    memory: float = 250
    warm_up: int = 20

    def scores(self, X: ArrayLike) -> np.ndarray:
        """(steps, features) or (steps,) → (steps,). As `run`, but the filter stays as it was."""
        X = check_numbers(X, "X")
        return copy(self).run(X[:, None] if X.ndim == 1 else X)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The scores of rows that follow the fitted ones, as a column."""
        return self.scores(self._check_samples(X, fitted=True))[:, None]

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """The scores of X (steps, features), as a column (steps, 1)."""
        return self._run(X, afresh=True)[:, None]

    def _start(self, features: int) -> None:
        require_memory(24 * features**2, f"a filter of {features:,} columns", "is X transposed?")
        tallies = np.zeros(features + 1), np.zeros(1, np.int64)
        self.state_ = [np.eye(features), *np.zeros((3, features)), *tallies]

    def _advance(self, X: np.ndarray) -> np.ndarray:
        memory = check_number(self.memory, "memory")
        if not memory >= 2:
            raise ValueError(f"memory must be at least 2 steps, not {self.memory}")
        warm_up, d = check_count(self.warm_up, "warm_up", 2), X.shape[1]
        layer, scratch, scores = Layer(*self.state_), np.empty((d + 2, d)), np.empty(len(X))

        def work(first: int, stop: int) -> None:
            decorrelate(layer, X[first:stop], memory, warm_up, scratch, scores[first:stop])

        run_steps(work, len(X), d**3 / 4 + 50 * d, "novelty")  # each gap costs d²
        return scores
