"""The restricted Boltzmann machine: its parameters, and how they are learned."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_choice, check_count, check_fraction, check_positive
from spinnet._memory import require_memory
from spinnet._seeds import Seed, generator, resolve_seed
from spinnet.boltzmann import equilibrium
from spinnet.boltzmann.contrast import Contrast
from spinnet.boltzmann.density import Density, normalized
from spinnet.boltzmann.layers import BLOCK, Layers, in_blocks
from spinnet.boltzmann.valleys import are_trapped, log_z_near
from spinnet.maxent.features import log_odds
from spinnet.neural.training import run_steps

_METHODS = "auto", "persistent", "contrastive", "weighted"
_STEPS_TO_TRAP = 100  # before that, the weights are too small
_JUDGED_ROWS, _JUDGING_SWEEPS = 512, 500
_LEAST_EPOCHS, _LEAST_STEPS = 20, 5000
RATE, _SPREAD = 0.2, 0.03
_FEW_UNITS = 20  # need larger steps and first weights to get going, and can afford them
_RUNAWAY = 1e6
_STEP_COST = 1e5  # in operations, of the Python around the kernels
Steps = Iterator[tuple[np.ndarray, float]]  # batches, each with its rate


@dataclass(eq=False, repr=False)
class Trainable(Density):
    hidden: int = 64
    _: KW_ONLY
    epochs: int | None = None
    batch_size: int = 64
    rate: float | None = None
    method: str = "auto"
    sweeps: int = 1
    weight_decay: float = 1e-4
    spread: float | None = None
    seed: Seed = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn afresh from rows (samples, features) of ±1, 0/1 or bool."""
        return self._fit(self._rows(X, fitted=False), lambda rows: rows)

    @property
    def rates_(self) -> np.ndarray:
        """How often each unit was on, with half a count each way so that none is certain."""
        return (self.counts_ + 0.5) / (self.rows_seen_ + 1)

    def _fit(self, rows: np.ndarray, seen_as: Callable[[np.ndarray], np.ndarray]) -> Self:
        """`seen_as` gives the visible states for some rows, and may draw them anew each time."""
        batches = -(-len(rows) // check_count(self.batch_size, "batch_size", 1))
        epochs = max(_LEAST_EPOCHS, -(-_LEAST_STEPS // batches))
        count = batches * check_count(epochs if self.epochs is None else self.epochs, "epochs")
        visible = in_blocks(seen_as, rows)
        bold = min(_FEW_UNITS / (visible.shape[1] + check_count(self.hidden, "hidden", 1)), 1)
        rate = option(self.rate, "rate", max(bold, RATE))
        self._start(visible.shape[1], max(bold**2, _SPREAD))

        def steps() -> Steps:
            for first in range(0, count, batches):
                # Batches of equal size, so that no short one gets a full step.
                order = self.noise_.permutation(len(rows))
                for k in range(batches):
                    batch = rows.take(order[k::batches], axis=0)
                    yield seen_as(batch), rate * (1 - (first + k) / count)

        self._learn(visible, steps(), count)
        some = visible[self.noise_.integers(len(rows), size=_JUDGED_ROWS)]
        self.examples_: np.ndarray = some[:BLOCK]
        if self.method == "auto" and count >= _STEPS_TO_TRAP and self._is_trapped():
            size = min(self.batch_size, BLOCK)  # the weights cost its square
            other = replace(self, method="weighted", batch_size=size, seed=self.seed_)
            self._give_way_to(other._fit(rows, seen_as), some)
        return self

    def _is_trapped(self) -> bool:
        return are_trapped(self._layers(), self.examples_[: BLOCK // 2], self.rates_, self.noise_)

    def _give_way_to(self, other: Trainable, rows: np.ndarray, share: float = 1.0) -> None:
        """Take what the other has learned, if its loss on the rows is under this share of ours."""
        if other._rough_likelihood(rows) > share * self._rough_likelihood(rows):
            vars(self).update(vars(other) | self.get_params())

    def _rough_likelihood(self, rows: np.ndarray) -> float:
        layers, rng = self._layers(), self.noise_
        _, log_weights = equilibrium.anneal(layers, self.rates_, BLOCK, _JUDGING_SWEEPS, rng)
        log_z = max(normalized(log_weights)[1] - np.log(BLOCK), log_z_near(layers, rows, rng))
        return float(layers.log_weights(rows).mean() - log_z)

    def _start(self, features: int, spread: float = _SPREAD) -> None:
        hidden = check_count(self.hidden, "hidden", 1)
        spread = option(self.spread, "spread", spread)
        require_memory(40 * hidden * features, f"{hidden:,} × {features:,} weights", "use fewer")
        size = int(self.batch_size)
        batch = 32 * size * (hidden + features + 6 * size * (self.method == "weighted"))
        require_memory(batch, f"batch_size={size:,}", "use a smaller one")
        vars(self).pop("n_features_in_", None)  # a fit that is interrupted leaves none
        self.seed_, self.method_ = resolve_seed(self.seed), "persistent"
        self.noise_ = rng = generator(self.seed_, "rbm")
        self.weights_ = spread * rng.standard_normal((hidden, features), np.float32)
        self.visible_bias_: np.ndarray = -self.weights_.sum(axis=0) / 2
        self.hidden_bias_ = np.zeros(hidden, np.float32)
        self.hidden_rates_ = np.full(hidden, 0.5, np.float32)
        self.chains_ = rng.integers(2, size=(size, hidden), dtype=np.uint8)
        self.counts_, self.rows_seen_ = np.zeros(features, np.int64), 0
        self.examples_ = np.zeros((1, features), np.uint8)  # rows that show where valleys lie
        self.rivals_: list[Any] = []  # copies on trial in a stream

    def _learn(self, rows: np.ndarray, steps: Steps, count: int) -> None:
        if check_choice(self.method, "method", _METHODS) != "auto":
            self.method_ = self.method
        sweeps = check_count(self.sweeps, "sweeps", 1)
        decay = check_fraction(self.weight_decay, "weight_decay")
        counts, seen = self.counts_ + rows.sum(axis=0, dtype=np.int64), self.rows_seen_ + len(rows)
        layers, rates = self._layers(), (counts + 0.5) / (seen + 1)
        # Gradients would take thousands of rows to find the rates, which counting gives at once.
        layers.visible.bias += log_odds(rates) - log_odds(self.rates_)
        contrast = Contrast(
            layers, rates.astype(np.float32), self.hidden_rates_.copy(), self.chains_,
            self.method_, sweeps, decay, self.noise_,
        )  # fmt: skip

        def work(first: int, stop: int) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                for _ in range(first, stop):
                    contrast.step(*next(steps))
            if not abs(layers.hidden.matrix).max() < _RUNAWAY:
                raise ValueError("the weights ran away; lower the rate")

        run_steps(work, count, sweeps * (_STEP_COST + self.chains_.size * len(rates) / 10), "RBM")
        self.weights_ = layers.visible.matrix[: layers.hidden.units, : len(rates)].copy()
        self.visible_bias_, self.hidden_bias_ = (layer.bias.copy() for layer in layers)
        self.hidden_rates_, self.chains_ = contrast.hidden_rates, contrast.chains
        self.counts_, self.rows_seen_ = counts, seen
        if not self.__sklearn_is_fitted__():
            self._mark_fitted(len(rates), self.seed_)

    def _layers(self) -> Layers:
        return Layers.of(self.weights_, self.visible_bias_, self.hidden_bias_)


def option(value: float | None, name: str, default: float) -> float:
    return default if value is None else check_positive(value, name)
