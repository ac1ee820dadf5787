"""What the networks that learn as they run share."""

from abc import ABC, abstractmethod
from copy import deepcopy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import as_floats
from spinnet._estimator import Estimator


class StreamLearner(Estimator, ABC):
    """Rows are steps in time. A stream gives the same result however it is cut into calls."""

    @abstractmethod
    def _start(self, features: int) -> None:
        """Take the state that comes before any row."""

    @abstractmethod
    def _advance(self, X: np.ndarray) -> np.ndarray:
        """Answer each row, and then learn from it."""

    def run(self, X: ArrayLike) -> np.ndarray:
        """Carry on through X (steps, features). Each row is answered before it is learned."""
        return self._run(X, afresh=not self.__sklearn_is_fitted__())

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Start afresh, and learn from X."""
        self._run(X, afresh=True)
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """As `run`, without the answers."""
        self.run(X)
        return self

    def _run(self, X: ArrayLike, *, afresh: bool) -> np.ndarray:
        rows = as_floats(self._check_samples(X, fitted=not afresh), "X")
        trial = type(self)(**self.get_params())  # so that Ctrl-C leaves this one as it was
        if afresh:
            trial._start(rows.shape[1])
        else:
            vars(trial).update(deepcopy({k: v for k, v in vars(self).items() if k.endswith("_")}))
        answers = trial._advance(rows)
        vars(self).update(vars(trial), n_features_in_=rows.shape[1])
        return answers
