"""Layers that learn by Hebb's rule, with no teacher."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import as_floats, check_choice, check_numbers, check_real
from spinnet._memory import require_memory
from spinnet._seeds import Seed, generator
from spinnet.kernels.layers import UNITS, associate
from spinnet.neural.streams import StreamLearner
from spinnet.neural.training import check_widths, join, random_network, run_steps, split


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
        return self._present(rows, 0.0, (-np.inf, np.inf))[0]

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """`fit`, and then `transform` of the same rows."""
        return self.fit(X).transform(X)

    def _start(self, features: int) -> None:
        sizes = [features, *check_widths(self.layers, "layers")]
        if len(sizes) == 1:
            raise ValueError("layers must hold at least one width")
        network = random_network(sizes, generator(self.seed, "hebbian")).clip(*self._bounds())
        self.weights_ = [weights for weights, _ in split(network, sizes)]

    def _advance(self, X: np.ndarray) -> np.ndarray:
        outputs, self.weights_ = self._present(X, check_real(self.rate, "rate"), self._bounds())
        return outputs

    def _present(
        self, X: np.ndarray, rate: float, bounds: tuple[float, float]
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        signed = check_choice(self.rule, "rule", ("plain", "signed")) == "signed"
        unit = UNITS.index(check_choice(self.unit, "unit", UNITS))
        theta = check_real(self.threshold, "threshold")
        sizes = [X.shape[1], *map(len, self.weights_)]
        network = join(self.weights_, [np.full(units, theta) for units in sizes[1:]])
        widths, activity = np.array(sizes), np.zeros(sum(sizes))
        shape = len(X), sizes[-1]
        require_memory(8 * shape[0] * shape[1], f"outputs of shape {shape}", "pass fewer rows")
        outputs = np.empty(shape)

        def work(first: int, stop: int) -> None:
            rows, answers = X[first:stop], outputs[first:stop]
            associate(network, widths, unit, rows, rate, signed, bounds, activity, answers)

        run_steps(work, len(X), 2 * len(network), "Hebbian network")
        return outputs, [weights for weights, _ in split(network, sizes)]

    def _bounds(self) -> tuple[float, float]:
        pair = check_numbers((-np.inf, np.inf) if self.bounds is None else self.bounds, "bounds")
        if pair.shape != (2,) or not pair[0] < pair[1]:
            raise ValueError(f"bounds must be (lowest, highest), not {self.bounds!r}")
        return float(pair[0]), float(pair[1])
