"""The clamped phase of a Boltzmann machine: its hidden units, while the visible ones hold data."""

from collections.abc import Iterator

import numpy as np

from spinnet._memory import row_blocks
from spinnet._threads import stop_if_asked
from spinnet.boltzmann.density import normalized, numbered_states
from spinnet.dynamics import sample
from spinnet.maxent.features import Features
from spinnet.maxent.states import EqualStates
from spinnet.maxent.steps import Phase
from spinnet.models import Ising

_BURN_IN, _RECORDS, _LEAST_CHAINS = 20, 16, 4096


class Posterior:
    """P(h | v), by a sum over every state of the hidden units, which are the last."""

    def __init__(self, features: Features, hidden: int) -> None:
        self.features, self.n = features, features.n - hidden
        self.states = numbered_states(np.arange(2**hidden), hidden).astype(np.float64)

    def blocks(self, theta: np.ndarray, rows: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """For some rows at a time: their numbers, P(h | v), and ln Σ_h exp θ·f(v, h)."""
        lower, n, h = self.features.lower(theta), self.n, self.states
        own = np.vecdot(h @ lower[n:, n:], h)
        for block in row_blocks(len(rows), len(h) + n):
            stop_if_asked()
            v = rows[block].astype(np.float64)
            probabilities, log_sums = normalized(v @ lower[n:, :n].T @ h.T + own)
            log_sums += np.vecdot(v @ lower[:n, :n], v)
            yield np.arange(block.start, block.stop), probabilities, log_sums

    def moments(
        self, theta: np.ndarray, rows: np.ndarray, weights: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """The weighted mean of ln Σ_h exp θ·f(v, h), and its gradient: the means of f."""
        n, h, value = self.n, self.states, 0.0
        products, mass = np.zeros((self.features.n,) * 2), np.zeros(len(h))
        for numbers, probabilities, log_sums in self.blocks(theta, rows):
            v, w = rows[numbers], weights[numbers]
            products[:, :n] += np.hstack([v, probabilities @ h]).T @ (w[:, None] * v)
            mass += w @ probabilities
            value += w @ log_sums
        products[n:, n:] = h.T * mass @ h
        return float(value), products[self.features.i, self.features.j]


class ClampedChains:
    """P(h | v) by sampling, from chains that persist from one call to the next."""

    def __init__(self, states: np.ndarray, visible: int, rng: np.random.Generator) -> None:
        """`states` has the rows of the data, each with a first guess at its hidden units."""
        self.copies, self.rng = -(-_LEAST_CHAINS // len(states)), rng
        self.states = states.repeat(self.copies, axis=0).astype(np.int8)
        self.clamp = np.arange(states.shape[1]) < visible

    def histories(self, model: Ising, burn_in: int, records: int) -> Iterator[np.ndarray]:
        """Spins (records, chains, n), for some of the chains at a time."""
        for block in row_blocks(*self.states.shape):
            run = sample(
                model, 1.0, records, start=self.states[block], burn_in=burn_in, order="fixed",
                clamp=self.clamp, record="history", seed=self.rng,
            )  # fmt: skip
            self.states[block] = run.states > 0
            assert run.history is not None
            yield run.history

    def phase(self, features: Features, theta: np.ndarray) -> Phase:
        model, total = features.model(theta), np.zeros(features.size)
        assert isinstance(model, Ising)
        for history in self.histories(model, _BURN_IN, _RECORDS):
            states = EqualStates.from_spins(history.reshape(-1, model.n))
            total += features.means(states) * history.shape[1]
        return Phase(total / len(self.states), None)
