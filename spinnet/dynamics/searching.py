"""One attempt at a ground state: an annealing, and on a dense model a tabu search after it."""

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet._threads import Monitor
from spinnet.dynamics.annealing import cool, natural_range
from spinnet.kernels import tabu
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.vectors import padded
from spinnet.models import Ising, Model
from spinnet.models.validation import is_sparse

_MOST_SPINS = 1 << 23  # in all the replicas of one annealing
_DENSE_REPLICAS = 2
_MOVES_PER_SWEEP = 1000  # of the annealing, which then takes about a fifth of the time
_LEAST_DENSITY = 0.15
_STAGES = 10
_HIGHEST_GRAFTED_DEGREE = 8  # above it, two states differ in one patch


class Attempts:
    def __init__(self, model: Model) -> None:
        self.model, self.ends, n = model, natural_range(model), model.n
        couplings = model.engine.couplings
        self.rows, self.replicas = None, WIDTH if WIDTH * n <= _MOST_SPINS else 1
        if couplings and couplings.degree > _LEAST_DENSITY * n and WIDTH <= n <= tabu.MOST_SPINS:
            assert isinstance(model, Ising)
            self.rows, self.replicas = (
                aligned_zeros((n, padded(n, WIDTH)), np.float32),
                _DENSE_REPLICAS,
            )
            self.rows[:, :n] = (model.J.toarray() if is_sparse(model.J) else model.J) / self.ends[0]
        # Grafting needs replicas that differ; where it has nothing to work on, selection helps.
        thin = couplings is not None and couplings.degree <= _HIGHEST_GRAFTED_DEGREE
        self.grafted = couplings.bonds if couplings and thin else None
        self.stages = _STAGES if self.replicas == WIDTH and not thin else 1
        self.first_sweeps = min(60 + n // 12, 1000)
        searching = 0 if self.rows is None else _MOVES_PER_SWEEP * n * 2e-10
        self.sweep_seconds = self.replicas * model.engine.sweep_seconds + searching

    def make(self, sweeps: int, key: int, monitor: Monitor) -> np.ndarray:
        """Low states (k, n) in int8, the lowest first."""
        states, energies = cool(self.model, self.ends, sweeps, self.replicas, key, 1, self.stages)
        states = states[energies.argsort(kind="stable")]
        if self.rows is not None:
            n, length = self.rows.shape
            spins, fields, best = aligned_zeros((3, length), np.float32)
            spins[:n], fields[:n] = states[0], self.model.local_fields(states[0]) / self.ends[0]
            locks, numbers = aligned_zeros((2, length), np.int32)
            locks[n:], numbers[:] = 2**31 - 1, np.arange(length)
            tabu.search(
                self.rows, spins, fields, locks, numbers, sweeps * _MOVES_PER_SWEEP, 8 + n // 20,
                key, best, monitor.stop,
            )  # fmt: skip
            states[0] = best[:n]
        return states
