"""A step of an RBM's learning: data against fantasies, with both layers centred.

The step is the likelihood's gradient for the units v − μ and h − λ, less their mean activities.
That has the same optimum as the plain gradient, but the weights need not learn the biases' part.
"""

from dataclasses import dataclass

import numpy as np

from spinnet.boltzmann.layers import Layers, dots, fire, sum_out, tiled
from spinnet.kernels.bipartite import add_outer_products, new_active, transpose_tiles

_MEMORY = 1000  # rows over which λ is averaged


@dataclass
class Contrast:
    """Changes its layers, and λ, in place."""

    layers: Layers
    rates: np.ndarray  # μ
    hidden_rates: np.ndarray  # λ
    chains: np.ndarray  # the hidden states that the fantasies go on from,
    persistent: bool  # unless they start anew from each batch
    sweeps: int
    weight_decay: float
    rng: np.random.Generator

    def step(self, batch: np.ndarray, rate: float) -> None:
        visible, hidden = self.layers
        clamped = hidden.fields(batch)
        chains = self.chains if self.persistent else fire(clamped, self.rng)
        for _ in range(self.sweeps):
            fantasies = visible.draw(chains, self.rng)
            free = hidden.fields(fantasies)
            chains = fire(free, self.rng)
        if self.persistent:
            self.chains = chains
        v, h = np.concatenate([batch, fantasies]), sum_out(np.concatenate([clamped, free]))[1]
        shares = np.full(len(v), -rate / len(fantasies), np.float32)
        shares[: len(batch)] = rate / len(batch)
        h -= self.hidden_rates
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
