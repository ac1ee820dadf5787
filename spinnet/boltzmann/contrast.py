"""A step of an RBM's learning: data against fantasies, with both layers centred.

The step is the likelihood's gradient for the units v − μ and h − λ, less their mean activities.
That has the same optimum as the plain gradient, but the weights need not learn the biases' part.
"""

from dataclasses import dataclass

import numpy as np

from spinnet.boltzmann.density import normalized
from spinnet.boltzmann.layers import Layers, fire, new_padded, scratch, squash
from spinnet.boltzmann.valleys import weighted_states
from spinnet.kernels.bipartite import move_biases, move_weights, new_words, transpose

_DAMPING = 0.5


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
        weights: np.ndarray | float
        if self.method == "weighted":
            fields = np.concatenate([clamped, hidden.fields(visible.draw(self.chains, rng))])
            chains, log_weights = weighted_states(self.layers, fields, rng)
            weights = normalized(log_weights)[0]
        else:
            chains = self.chains if self.method == "persistent" else fire(clamped, rng)
            weights = 1 / len(chains)
        for _ in range(self.sweeps):
            fantasies = visible.draw(chains, rng)
            free = hidden.fields(fantasies)
            chains = fire(free, rng)
        if self.method == "weighted":
            self.chains = chains[rng.choice(len(chains), len(self.chains), p=weights)]
        elif self.method == "persistent":
            self.chains = chains
        v, h = np.concatenate([batch, fantasies]), squash(np.concatenate([clamped, free]))
        shares = np.empty(len(v), np.float32)
        shares[: len(batch)], shares[len(batch) :] = rate / len(batch), -rate * weights
        centres, keep = (self.rates, self.hidden_rates), 1 - rate * self.weight_decay
        if self.method == "weighted":
            shares = _damped(shares, v - self.rates, h - self.hidden_rates)
        values, words = new_padded(*h.shape), new_words(*v.T.shape)
        move_biases(v, h, shares, *centres, visible.bias, hidden.bias, len(batch), values)
        move_weights(v, self.rates, values, keep, hidden.matrix, words, scratch.work)
        transpose(hidden.matrix, visible.matrix)


def _damped(shares: np.ndarray, v: np.ndarray, h: np.ndarray) -> np.ndarray:
    """Shares of the rows that turn the gradient g into (1 + damping × curvature)⁻¹ g.

    The depth of a valley answers to all of its weights at once, so a plain step would overshoot.
    The curvature is the covariance of the rows' features, which acts through their Gram matrix.
    """
    gram = (1 + v @ v.T) * (1 + h @ h.T)
    curvature = (gram - gram.mean(axis=0)) / len(gram)
    return np.linalg.solve(np.eye(len(gram)) + _DAMPING * curvature, shares).astype(np.float32)
