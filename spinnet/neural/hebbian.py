"""Layers that learn by Hebb's rule, with no teacher."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import as_floats, check_choice, check_numbers, check_real
from spinnet._memory import aligned_zeros, require_memory, row_blocks
from spinnet._seeds import Seed, generator
from spinnet.kernels.association import UNITS, Association, associate
from spinnet.neural.streams import StreamLearner
from spinnet.neural.training import check_widths, random_network, run_steps, split

_UNBOUNDED = -np.inf, np.inf


@dataclass(eq=False, repr=False)
class HebbianNetwork(StreamLearner):
    """Units N = S(wI − θ) whose weights change with each input I. Inputs are rates from 0 to 1.

    Parameters
    ----------
    layers : the width of the one layer, or of each; the last is the output.
    rule : "plain" is Δw = a N Iᵀ, and "signed" is Δw = a N (2I − 1)ᵀ, so that weights can fall.
    rate : a. A negative one makes either rule anti-Hebbian.
    bounds : (lowest, highest) for the weights, which start uniform in (−1, 1), clipped to these.
    unit : "logistic"; "step", which fires at a field ≥ 0; "linear", ½ + x/4 cut off at 0 and 1;
        or "falling", the 1/(1 + e^{+x}) that the essay prints.
    threshold : θ, which is not learned.

    `weights_` lists the layers, each (units, inputs). Hebb, The Organization of Behavior (1949).
    """

    layers: int | Sequence[int] = 1
    _: KW_ONLY
    rule: str = "signed"
    rate: float = 0.01
    bounds: tuple[float, float] | None = None
    unit: str = "logistic"
    threshold: float = 0.0
    seed: Seed = None

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The outputs (samples, units), with learning switched off."""
        rows = as_floats(self._check_samples(X, fitted=True), "X")
        return _present(self.weights_, self._association(0.0, _UNBOUNDED), rows)[0]

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """`fit`, and then `transform` of the same rows."""
        return self.fit(X).transform(X)

    def _start(self, features: int) -> None:
        sizes = [features, *check_widths(self.layers, "layers")]
        if len(sizes) == 1:
            raise ValueError("layers must hold at least one width")
        network = random_network(sizes, generator(self.seed, "hebbian"))
        self.weights_ = [w.clip(*self._bounds()) for w, _ in split(network, sizes)]

    def _advance(self, X: np.ndarray) -> np.ndarray:
        outputs, self.weights_ = _present(
            self.weights_, self._association(self.rate, self._bounds()), X
        )
        return outputs

    def _association(self, rate: float, bounds: tuple[float, float]) -> Association:
        unit = UNITS.index(check_choice(self.unit, "unit", UNITS))
        signed = check_choice(self.rule, "rule", ("plain", "signed")) == "signed"
        theta = check_real(self.threshold, "threshold")
        return Association(unit, theta, signed, check_real(rate, "rate"), bounds)

    def _bounds(self) -> tuple[float, float]:
        pair = check_numbers(_UNBOUNDED if self.bounds is None else self.bounds, "bounds")
        if pair.shape != (2,) or not pair[0] < pair[1]:
            raise ValueError(f"bounds must be (lowest, highest), not {self.bounds!r}")
        return float(pair[0]), float(pair[1])


def run_side_by_side(unfitted: HebbianNetwork, count: int, X: np.ndarray) -> np.ndarray:
    """The outputs (steps, count × units) of so many fresh networks, for float64 rows X."""
    unfitted._check_samples(X, fitted=False)
    weights = []
    for _ in range(count):
        unfitted._start(X.shape[1])
        weights.append(unfitted.weights_)
    layers = [np.vstack(each) for each in zip(*weights, strict=True)]
    return _present(layers, unfitted._association(unfitted.rate, unfitted._bounds()), X)[0]


def _present(
    weights: list[np.ndarray], rule: Association, X: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The outputs, and new weights. A layer with fewer inputs than it is given shares them out."""
    shape = len(X), len(weights[-1])
    require_memory(8 * shape[0] * shape[1], f"outputs of shape {shape}", "pass fewer rows")
    outputs, layers = np.empty(shape), [aligned_zeros(w.shape, np.float64) for w in weights]
    for layer, w in zip(layers, weights, strict=True):
        layer[:] = w

    def work(first: int, stop: int) -> None:
        for block in row_blocks(stop - first, max(map(len, layers))):
            values = X[first:stop][block]
            for w in layers:  # nothing feeds back, so a layer can take many rows before the next
                rows = values.reshape(len(values), -1, w.shape[1])
                parts = w.reshape(rows.shape[1], -1, w.shape[1])
                values = np.empty((len(rows), len(w)))
                lessons, gains = np.zeros(rows.shape[1:]), np.zeros(len(w))
                associate(parts, rule, rows, lessons, gains, values)
            outputs[first:stop][block] = values

    run_steps(work, len(X), sum(w.size + 10 * len(w) for w in layers), "Hebbian network")
    return outputs, layers
