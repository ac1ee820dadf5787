"""Attempts at a ground state, each in the way that suits the model, and the best of them so far."""

from collections import deque

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet._threads import Monitor
from spinnet.dynamics.annealing import cool, natural_range
from spinnet.dynamics.relaxation import ENDLESS, relax
from spinnet.kernels import tabu
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.patches import graft
from spinnet.kernels.vectors import padded
from spinnet.models import Ising, Model
from spinnet.models.validation import is_sparse

_MOST_SPINS = 1 << 23  # in all the replicas of one annealing
_STAGES = 10
_HIGHEST_GRAFTED_DEGREE = 8  # above it, two states differ in one patch
_CHAMPIONS = 64
_LEAST_TABU_DENSITY = 0.15
_TABU_REPLICAS = 2
_TABU_ROUNDING = 1e-4  # of its running energy, in the hot temperature
_MOVES_PER_SWEEP = 1000  # of the annealing, which then takes about a fifth of the time
_MOVE_SECONDS_PER_SPIN = 2e-10


class Search:
    def __init__(self, model: Model, seed: int, goal: float) -> None:
        self.model, self.seed, self.goal, self.ends = model, seed, goal, natural_range(model)
        self.best, self.energy = np.ones(model.n, np.int8), np.inf
        self.champions: deque[np.ndarray] = deque(maxlen=_CHAMPIONS)
        n, couplings = model.n, model.engine.couplings
        self.first_sweeps = min(60 + n // 12, 1000)
        self.replicas = WIDTH if WIDTH * n <= _MOST_SPINS else 1
        self.bonds = self.rows = None
        if couplings and couplings.degree <= _HIGHEST_GRAFTED_DEGREE:
            self.bonds = couplings.bonds
        elif (
            couplings
            and couplings.degree > _LEAST_TABU_DENSITY * n
            and WIDTH <= n <= tabu.MOST_SPINS
        ):
            assert isinstance(model, Ising)
            self.rows, self.replicas = (
                aligned_zeros((n, padded(n, WIDTH)), np.float32),
                _TABU_REPLICAS,
            )
            self.rows[:, :n] = (model.J.toarray() if is_sparse(model.J) else model.J) / self.ends[0]
        self.sweep_seconds = self.replicas * model.engine.sweep_seconds
        if self.rows is not None:
            self.sweep_seconds += _MOVES_PER_SWEEP * n * _MOVE_SECONDS_PER_SPIN

    def attempt(self, sweeps: int, key: int, monitor: Monitor) -> np.ndarray:
        """Low states (k, n) in int8, the lowest first. Several threads may call it."""
        # Grafting needs replicas that differ; where it has nothing to work on, selection helps.
        stages = _STAGES if self.replicas == WIDTH and self.bonds is None else 1
        states, energies = cool(
            self.model, self.ends, sweeps, self.replicas, key, 1, stages, self.goal
        )
        states = states[energies.argsort(kind="stable")]
        if self.rows is not None:
            enough = (self.goal - energies.min()) / (2 * self.ends[0]) + _TABU_ROUNDING
            states[0] = self._tabu(self.rows, states[0], sweeps, enough, key, monitor)
        return states

    def improves(self, states: np.ndarray) -> bool:
        """Take in an attempt, and say whether it leads to a new low."""
        champion = states[0].copy()
        if self.bonds is not None:
            scratch = np.empty_like(champion), np.empty(len(champion), np.uint32)
            graft(self.bonds, champion, states[1:], *scratch)
            earlier = np.array([*self.champions, self.best]) if self.champions else states[:0]
            # Each champion is kept as its own attempt made it, so that they stay unlike each other.
            self.champions.append(champion.copy())
            graft(self.bonds, champion, earlier, *scratch)
        champion = relax(
            self.model, champion, max_sweeps=ENDLESS, seed=self.seed, dtype=np.int8
        ).states
        energy = float(self.model.energy(champion))
        if energy >= self.energy:
            return False
        self.best, self.energy = champion, energy
        return True

    def _tabu(
        self,
        rows: np.ndarray,
        state: np.ndarray,
        sweeps: int,
        enough: float,
        key: int,
        monitor: Monitor,
    ) -> np.ndarray:
        n, length = rows.shape
        spins, fields, best = aligned_zeros((3, length), np.float32)
        spins[:n], fields[:n] = state, self.model.local_fields(state) / self.ends[0]
        locks, numbers = aligned_zeros((2, length), np.int32)
        locks[n:], numbers[:] = 2**31 - 1, np.arange(length)
        moves, tenure = sweeps * _MOVES_PER_SWEEP, 8 + n // 20
        tabu.search(
            rows, spins, fields, locks, numbers, moves, enough, tenure, key, best, monitor.stop
        )
        return best[:n]
