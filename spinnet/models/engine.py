"""The link between a model and the kernels."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.kernels.store import Store
from spinnet.kernels.sweep import BLOCK, Noise, Rule

_BEYOND_ANY_FIELD = 2.0**57  # of a whole store; times the largest threshold, it fits int64


class Workspace:
    """What one thread needs to run a model: a store, and scratch for its noise."""

    def __init__(self, store: Store, whole: bool) -> None:
        length = max(len(store.spins) + 1, BLOCK)
        self.store = store
        dtypes = np.uint32, np.float32, np.int64 if whole else np.float64
        self.noise = Noise(*(aligned_zeros((length,), dtype) for dtype in dtypes))


@dataclass
class Engine:
    """Makes a model's stores, and keeps them between calls with what they have cached."""

    new_store: Callable[[], Store]
    unit: float  # the energy that a store's 1 stands for
    slack: float  # a store's fields up to this size are rounding errors of zero
    sweep_seconds: float  # a guess at a sweep in which many spins flip
    whole: bool  # whether a store's fields are integers
    _idle: list[Workspace] = field(default_factory=list)

    def rule(self, T: float, *, tie_cost: float = 0.0, tie_tilt: float = 0.0) -> Rule:
        """The update at this temperature. When it is infinite, every field is a tie."""
        scale, largest = T / (2 * self.unit), _BEYOND_ANY_FIELD if self.whole else math.inf
        if scale >= largest:
            return Rule(0.0, largest, tie_cost, tie_tilt, self.whole)
        return Rule(scale, self.slack, tie_cost, tie_tilt, self.whole)

    def borrow(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self.new_store(), self.whole)

    def give_back(self, workspace: Workspace) -> None:
        self._idle.append(workspace)
