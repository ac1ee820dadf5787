"""A step of an RBM's learning: data against fantasies, with both layers centred.

The step is the likelihood's gradient for the units v − μ and h − λ, less their mean activities.
That has the same optimum as the plain gradient, but the weights need not learn the biases' part.
"""

from dataclasses import dataclass

import numpy as np

from spinnet.boltzmann.density import normalized
from spinnet.boltzmann.layers import Layers, dots, fire, sum_out, tiled
from spinnet.boltzmann.valleys import weighted_states
from spinnet.kernels.bipartite import add_outer_products, new_active, transpose_tiles

_DAMPING = 0.5
_MEMORY = 1000  # rows over which λ is averaged


@dataclass
class Contrast:
    """Changes its layers, and λ, in place."""

    layers: Layers
    rates: np.ndarray  # μ
    hidden_rates: np.ndarray  # λ
    chains: np.ndarray  # the hidden states that persist from step to step
    method: str
    sweeps: int
    weight_decay: float
    rng: np.random.Generator

    def step(self, batch: np.ndarray, rate: float) -> None:
        (visible, hidden), rng = self.layers, self.rng
        clamped = hidden.fields(batch)
        if self.method == "weighted":
            fields = np.concatenate([clamped, hidden.fields(visible.draw(self.chains, rng))])
            chains, log_weights = weighted_states(self.layers, fields, rng)
            weights = normalized(log_weights)[0]
        else:
            chains = self.chains if self.method == "persistent" else fire(clamped, rng)
            weights = np.full(len(chains), 1 / len(chains))
        for _ in range(self.sweeps):
            fantasies = visible.draw(chains, rng)
            free = hidden.fields(fantasies)
            chains = fire(free, rng)
        if self.method == "weighted":
            self.chains = chains[rng.choice(len(chains), len(self.chains), p=weights)]
        elif self.method == "persistent":
            self.chains = chains
        v, h = np.concatenate([batch, fantasies]), sum_out(np.concatenate([clamped, free]))[1]
        shares = np.concatenate([np.full(len(batch), 1 / len(batch)), -weights], dtype=np.float32)
        h -= self.hidden_rates
        if self.method == "weighted":
            shares = _damped(shares, v - self.rates, h)
        shares *= rate
        self._move(v, shares, h * shares[:, None], 1 - rate * self.weight_decay)
        self.hidden_rates += h[: len(batch)].sum(axis=0) / max(_MEMORY, len(batch))

    def _move(self, v: np.ndarray, shares: np.ndarray, h: np.ndarray, keep: float) -> None:
        """ΔW = (v − μ)ᵀ h, for h centred and weighted. The biases lose ΔW λ and μ ΔW."""
        (visible, hidden), values = self.layers, tiled(h)
        totals = values.sum(axis=1)
        add_outer_products(v, self.rates, values, totals, keep, hidden.tiles, new_active(v))
        transpose_tiles(hidden.tiles, visible.tiles)
        centred = v.astype(np.float32)
        centred -= self.rates
        visible.bias += dots(centred.T, shares - dots(h, self.hidden_rates))
        hidden.bias += dots(h.T, 1 - dots(centred, self.rates))


def _damped(shares: np.ndarray, v: np.ndarray, h: np.ndarray) -> np.ndarray:
    """Shares of the rows that turn the gradient g into (1 + damping × curvature)⁻¹ g.

    The depth of a valley answers to all of its weights at once, so a plain step would overshoot.
    The curvature is the covariance of the rows' features, which acts through their Gram matrix.
    """
    gram = (1 + v @ v.T) * (1 + h @ h.T)
    curvature = (gram - gram.mean(axis=0)) / len(gram)
    return np.linalg.solve(np.eye(len(gram)) + _DAMPING * curvature, shares).astype(np.float32)
