"""The link between a model and the kernels."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.kernels.store import Store
from spinnet.kernels.sweep import BLOCK


class Workspace:
    """What one thread needs to run a model: a store, and scratch for sites and thresholds."""

    def __init__(self, store: Store) -> None:
        length = max(len(store.spins) + 1, BLOCK)
        self.store = store
        self.sites = aligned_zeros((length,), np.uint32)
        self.thresholds = aligned_zeros((length,), np.float32)


@dataclass
class Engine:
    """Makes a model's stores, and keeps them between calls with what they have cached."""

    new_store: Callable[[], Store]
    unit: float  # the energy that a store's 1 stands for
    slack: float  # a store's fields up to this size are rounding errors of zero
    sweep_seconds: float  # a guess at a sweep in which many spins flip
    _idle: list[Workspace] = field(default_factory=list)

    def borrow(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self.new_store())

    def give_back(self, workspace: Workspace) -> None:
        self._idle.append(workspace)
