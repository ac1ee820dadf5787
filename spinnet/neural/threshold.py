"""Circuits of McCulloch-Pitts units."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_choice, check_count, check_finite, check_numbers, require_room
from spinnet._memory import aligned_zeros, require_memory
from spinnet._spins import as_spins
from spinnet.kernels.vectors import row_length
from spinnet.models.products import add_products, bit_rows

_ROUNDING = 1e-12  # so that weights of 0.7 and 0.1 reach a threshold of 0.8
_MANY, _WIDE = 10**5, 32  # inputs in all; units and rows


class ThresholdNetwork:
    """Layers of units that fire when their weighted 0/1 input, less their threshold, is ≥ 0.

    Each layer is a pair: weights (units, inputs) and thresholds (units,), or a row and a number.
    McCulloch and Pitts, Bull. Math. Biophys. 5, 115 (1943).
    """

    def __init__(self, *layers: tuple[ArrayLike, ArrayLike]) -> None:
        if not layers or any(not isinstance(pair, Sequence) or len(pair) != 2 for pair in layers):
            raise ValueError("give each layer as a pair: ThresholdNetwork(([1, 1], 2)) is AND")
        self.layers: list[tuple[np.ndarray, np.ndarray]] = []
        for k, pair in enumerate(layers):
            weights, thresholds = (
                check_finite(np.array(check_numbers(values, name), float, ndmin=axes), name)
                for values, name, axes in zip(pair, ("weights", "thresholds"), (2, 1), strict=True)
            )
            inputs = len(self.layers[-1][1]) if k else weights.shape[1]
            if thresholds.ndim > 1 or weights.shape != (len(thresholds), inputs):
                raise ValueError(
                    f"layer {k} has {inputs} inputs and thresholds of shape {thresholds.shape}, "
                    f"but weights of shape {weights.shape}; they must be (units, inputs)"
                )
            self.layers.append((weights, thresholds))

    @classmethod
    def gate(cls, name: str, inputs: int | None = None) -> Self:
        """One of "and", "or", "not", "nand", "nor", "majority" and "xor" (odd parity)."""
        n = check_count((1 if name == "not" else 2) if inputs is None else inputs, "inputs", 1)
        weights = n * n if name in ("xor", "not") else n
        require_memory(25 * weights, f"a gate of {n:,} inputs", "use fewer")
        # A gate of one unit: the weight of every input, and the threshold.
        units = {"and": (1, n), "or": (1, 1), "majority": (1, n // 2 + 1)}
        units |= {"nand": (-1, 1 - n), "nor": (-1, 0)}
        if check_choice(name, "gate", [*units, "not", "xor"]) == "xor":
            # Hidden unit k fires when more than k inputs do, and their alternating sum is 0 or 1.
            return cls((np.ones((n, n)), np.arange(1, n + 1)), ((-1) ** np.arange(n), 1))
        if name == "not":
            return cls((-np.eye(n), np.zeros(n)))
        return cls((np.full(n, units[name][0]), units[name][1]))

    @property
    def inputs(self) -> int:
        """Their number."""
        return self.layers[0][0].shape[1]

    def __call__(self, inputs: ArrayLike) -> np.ndarray:
        """(..., inputs) of 0/1, ±1 or bool → (..., outputs) of 0/1."""
        firing = as_spins(inputs, "inputs", self.inputs) > 0
        for weights, thresholds in self.layers:
            require_room(firing, 8 + 17 * len(weights) / weights.shape[1], "inputs")
            firing = _fire(firing, weights, thresholds)
        return firing.astype(int)

    def then(self, other: ThresholdNetwork) -> Self:
        """The circuit in which this one's outputs are the inputs of `other`."""
        return type(self)(*self.layers, *other.layers)

    def beside(self, other: ThresholdNetwork) -> Self:
        """The circuit in which both read the same inputs; this one's outputs come first."""
        from scipy.linalg import block_diag

        if other.inputs != self.inputs:
            raise ValueError(f"one circuit has {self.inputs} inputs, and the other {other.inputs}")
        depth = max(len(self.layers), len(other.layers))
        pairs = enumerate(zip(self._delayed(depth), other._delayed(depth), strict=True))
        return type(self)(
            *(
                (block_diag(v, w) if k else np.vstack([v, w]), np.append(s, t))
                for k, ((v, s), (w, t)) in pairs
            )
        )

    def truth_table(self) -> tuple[np.ndarray, np.ndarray]:
        """Every input, counting up in binary, and its output."""
        n, widest = self.inputs, max(max(weights.shape) for weights, _ in self.layers)
        require_memory(
            24 * widest * 2.0 ** min(n, 200), f"a table of 2^{n} rows", "use fewer inputs"
        )
        rows = np.arange(2**n)[:, None] >> np.arange(n)[::-1] & 1
        return rows, self(rows)

    def __repr__(self) -> str:
        widths = [self.inputs, *(len(thresholds) for _, thresholds in self.layers)]
        return f"<ThresholdNetwork {'-'.join(map(str, widths))}>"

    def _delayed(self, depth: int) -> list[tuple[np.ndarray, np.ndarray]]:
        outputs = len(self.layers[-1][1])
        return self.layers + [(np.eye(outputs), np.ones(outputs))] * (depth - len(self.layers))


def _fire(inputs: np.ndarray, weights: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    sizes, units = np.abs(weights).sum(axis=1), len(weights)
    least, flat = thresholds - _ROUNDING * sizes, inputs.reshape(-1, weights.shape[1])
    whole = flat.size > _MANY and (weights == weights.round()).all()
    if not whole or sizes.max() >= 2**15 - 1 or min(units, len(flat)) < _WIDE:
        exact = np.float32 if whole and sizes.max() < 2**24 else np.float64
        return inputs @ weights.T.astype(exact, copy=False) >= least
    # Small whole weights add up far sooner in int16, as Σ ±w = 2 Σ w·input − Σ w.
    rows, sums = (aligned_zeros((k, row_length(units)), np.int16) for k in flat.shape[::-1])
    rows[:, :units] = weights.T
    add_products(bit_rows(flat), rows, sums)
    least = np.ceil(2 * least - weights.sum(axis=1)).clip(-(2**15), 2**15 - 1).astype(np.int16)
    return (sums[:, :units] >= least).reshape(*inputs.shape[:-1], units)
