"""What the perceptron and the MLP share: labels as units that are on or off, and scaled inputs."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from spinnet._aside import aside
from spinnet._checks import as_floats, check_finite, require_room
from spinnet._estimator import Estimator
from spinnet._memory import require_memory
from spinnet._spins import as_spins


class Classifier(Estimator, ABC):
    """Two classes take one output unit, and more take one each.

    A y of shape (samples, outputs) holds ±1, 0/1 or bool, and each column gets a unit.
    """

    _estimator_type = "classifier"
    classes_: np.ndarray
    several_outputs_: bool

    @abstractmethod
    def _fields(self, X: np.ndarray) -> np.ndarray:
        """The output units' weighted inputs less their thresholds, (samples, units)."""

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The fields of the output units: (samples,) for two classes, else (samples, units)."""
        fields = self._fields(self._check_samples(X, fitted=True))
        return fields[:, 0] if len(self.classes_) == 2 and not self.several_outputs_ else fields

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Labels, spelt as they were in y."""
        fields = self.decision_function(X)
        return self.classes_[1 * (fields >= 0) if len(self.classes_) == 2 else fields.argmax(1)]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The fraction of the samples whose every output is right."""
        predicted = self.predict(X)
        right = self._like_fitted(y, len(predicted)) == predicted
        return float(right.reshape(len(right), -1).all(axis=1).mean())

    def _like_fitted(self, y: ArrayLike, samples: int) -> np.ndarray:
        """The labels, with binary ones respelt as in `fit`: ±1, 0/1 and bool mean the same."""
        labels = check_labels(y, samples)
        if (labels.ndim == 2) != self.several_outputs_:
            raise ValueError(f"y has shape {labels.shape}, but not the axes that it had in fit")
        binary = set(self.classes_.tolist()) in ({0, 1}, {-1, 1})
        if binary and set(labels.ravel().tolist()) <= {-1, 0, 1}:
            return self.classes_[1 * (labels == 1)]
        return labels


def check_labels(y: ArrayLike, samples: int) -> np.ndarray:
    labels = np.asarray(y)
    if labels.ndim not in (1, 2) or len(labels) != samples:
        raise ValueError(
            f"X has {samples} samples, but y has shape {labels.shape}; give one label for each"
        )
    require_room(labels, 32, "y")
    if labels.dtype.kind == "O":  # pandas' text, or its numbers with gaps
        if len({isinstance(label, str) for label in labels.flat}) > 1 or None in set(labels.flat):
            raise ValueError("y has missing labels (NaN or None), or mixes text and numbers")
        labels = np.array(labels.tolist())
    if labels.dtype.kind == "f" and (check_finite(labels, "y") % 1).any():
        raise ValueError("y holds fractions, but labels name classes; threshold or bin it first")
    return labels


def classes_of(labels: np.ndarray) -> np.ndarray:
    if labels.ndim == 1:
        return np.unique(labels)
    as_spins(labels, "y, which has a column for each output: y")
    return np.array([-1 if labels.min() < 0 else 0, 1], labels.dtype)


def targets_of(labels: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Which output units should be on, (samples, units)."""
    if len(classes) == 2:
        return (labels == classes[1]).reshape(len(labels), -1)
    what = f"{len(labels):,} samples of {len(classes):,} classes"
    require_memory(17 * len(labels) * len(classes), what, "is y a label, and not a measurement?")
    return labels[:, None] == classes


def standardized(X: np.ndarray, *, centre: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(X − mean)/scale, the mean and the scale."""
    return aside(lambda: _standardized(X, centre), 3e-8 * X.size, "scaling")


def _standardized(X: np.ndarray, centre: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X = as_floats(X, "X", copies=2)
    mean = X.mean(axis=0) if centre else np.zeros(X.shape[1])
    varies = np.ptp(X, axis=0) > 0 if centre else X.any(axis=0)
    X -= mean
    largest = np.where(varies, np.abs(X).max(axis=0), 1.0)
    X *= varies / largest
    # By its deviation alone, a pixel that is hardly ever on would swamp the others when it is.
    scale = np.where(varies, np.maximum(np.sqrt(np.mean(X * X, axis=0)), 1 / 3), 1.0)
    X /= scale
    return X, mean, np.where(varies, scale * largest, np.inf)
