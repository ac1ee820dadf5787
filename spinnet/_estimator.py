"""scikit-learn's conventions for whatever has `fit`, without importing scikit-learn."""

import inspect
from annotationlib import Format
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_finite, check_numbers


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`."""


class Estimator:
    """The constructor only stores its arguments, under their own names; `fit` checks them.

    `@dataclass(eq=False, repr=False)` writes such a constructor. What is learned has a name that
    ends in an underscore, and `n_features_in_` marks an estimator as fitted. `io.save` takes
    attributes that are arrays, numbers, text, Generators, other estimators, or lists of these.
    """

    _estimator_type: ClassVar[str | None] = None  # or "classifier", "density_estimator"
    _allows_nan: ClassVar[bool] = False
    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as scikit-learn asks for them."""
        return {name: getattr(self, name) for name in self._arguments()}

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments."""
        known = self.get_params()
        if unknown := [name for name in params if name not in known]:
            raise ValueError(
                f"{type(self).__name__} has no parameter {unknown[0]!r}; "
                f"choose from {', '.join(known)}"
            )
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = self._arguments()
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this

        classifies = self._estimator_type == "classifier"
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=classifies),
            classifier_tags=utils.ClassifierTags(multi_label=True) if classifies else None,
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
            input_tags=utils.InputTags(allow_nan=self._allows_nan),
        )

    @classmethod
    @cache
    def _arguments(cls) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(cls, annotation_format=Format.FORWARDREF).parameters

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")

    def _check_samples(self, X: ArrayLike, *, fitted: bool) -> np.ndarray:
        array = self._check_shape(X, fitted=fitted)
        return array if self._allows_nan else check_finite(array, "X")

    def _check_shape(self, X: ArrayLike, *, fitted: bool) -> np.ndarray:
        """(samples, features), not copied. If `fitted`, with the features that `fit` saw."""
        if fitted:
            self._check_fitted()
        array = check_numbers(X, "X")
        if array.ndim != 2 or array.size == 0:
            raise ValueError(
                f"X must have shape (samples, features), with at least one of each, not "
                f"{array.shape}; pass one sample as [x], and flatten images"
            )
        if fitted and array.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {array.shape[1]} features, but this {type(self).__name__} was fitted "
                f"to {self.n_features_in_}"
            )
        return array
