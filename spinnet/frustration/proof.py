"""Close the gap between the best state known and a lower bound, by linear programming."""

import math
import time

import numpy as np
from scipy import sparse

from spinnet.frustration.bonds import Bonds
from spinnet.frustration.inequalities import packing_bound, violated_cycles
from spinnet.frustration.solver import INFEASIBLE, OPTIMAL, minimize

_ROUNDING = 1e-3  # far more than the solver's tolerances can add to a bound
_SLACK = 0.1  # a cycle with more is dropped, since each round solves from scratch
_JITTER = 0.05  # the most that breaking ties takes from the bound
_PATIENCE = 10  # rounds in which the bound must gain...
_LEAST_GAIN = 0.02  # ...this share of the gap, or else branching is the better bet


class Proof:
    """The least cost of a connected network lies between `bound` and `value`, that of `state`."""

    def __init__(self, bonds: Bonds, state: np.ndarray) -> None:
        self.bonds, self.state, self.value, self.bound = bonds, state, bonds.cost(state), 0
        self.cycles = sparse.csr_array((0, len(bonds)))
        # If every spin's strength is even, as on a square lattice, each flip keeps the parity.
        self.step = 1 if (bonds.strengths() % 2).any() else 2

    @property
    def done(self) -> bool:
        return self.bound >= self.value

    def offer(self, state: np.ndarray) -> None:
        if (cost := self.bonds.cost(state)) < self.value:
            self.state, self.value = state, cost

    def raise_bound(self, bound: float) -> None:
        steps = math.floor((self.value - bound + _ROUNDING) / self.step)
        self.bound = max(self.bound, self.value - self.step * max(steps, 0))

    def cut(self, rng: np.random.Generator, deadline: float) -> None:
        """Minimise Σ |J| x over real x, adding the cycle inequalities that it violates."""
        x, bounds = np.zeros(len(self.bonds)), [-math.inf] * _PATIENCE
        # Equal costs leave x wandering among ties. Lowered a little, they still give a bound.
        costs = abs(self.bonds.J) * (1 - _JITTER / max(self.value, 1) * rng.random(len(x)))
        while not self.done:
            halfway = (time.monotonic() + deadline) / 2
            new = violated_cycles(self.bonds, x, self.state, rng, halfway)
            if not new.shape[0]:
                return
            cycles = sparse.vstack([self.cycles, new], "csr")
            result = minimize(costs, [(cycles, 1, np.inf)], deadline, whole=False)
            if result.status != OPTIMAL:
                self.raise_bound(packing_bound(cycles, costs))
                return
            x = result.x.clip(0, 1)
            self.cycles = cycles[cycles @ x < 1 + _SLACK]
            self.raise_bound(result.fun)
            self.offer(self.bonds.spanning_forest(x).orient())
            if result.fun - bounds[-_PATIENCE] < _LEAST_GAIN * (self.value - result.fun):
                return
            bounds.append(result.fun)

    def branch(self, deadline: float) -> None:
        """Ask for a better state, in 0/1 variables: x for each bond, then y = (1 − s)/2."""
        bonds, m = self.bonds, len(self.bonds)
        costs = np.r_[abs(bonds.J), np.zeros(bonds.n)]
        x, y = sparse.eye_array(m, format="csr"), sparse.eye_array(bonds.n, format="csr")
        # A positive bond is unsatisfied if y_i − y_j ≠ 0, and a negative one if y_i + y_j ≠ 1.
        mismatch = y[bonds.i] - sparse.diags_array(np.sign(bonds.J), dtype=float) @ y[bonds.j]
        negative = 1.0 * (bonds.J < 0)
        pinned = np.eye(1, len(costs), m + int(bonds.strengths().argmax()))
        constraints = [
            (sparse.hstack([x, mismatch]), negative, np.inf),
            (sparse.hstack([x, -mismatch]), -negative, np.inf),
            (sparse.hstack([self.cycles, sparse.csr_array((self.cycles.shape[0], bonds.n))]), 1),
            (pinned, 0, 0),  # s and −s cost alike
            (costs, -np.inf, self.value - self.step),
        ]
        result = minimize(costs, constraints, deadline, whole=True)
        if result.status == INFEASIBLE:
            self.raise_bound(self.value)
        elif result.x is not None:
            self.offer(np.where(result.x[m:] > 0.5, -1, 1))
            self.raise_bound(max(result.mip_dual_bound, 0))
