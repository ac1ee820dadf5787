"""How a run's chains are shared out among flocks."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet._spins import words_for
from spinnet.kernels.chains import run_chains
from spinnet.kernels.compiler import pinned
from spinnet.kernels.flock import Flock, Tallies
from spinnet.kernels.records import Scratch


class Job(NamedTuple):
    """What decides the kernel. A run's length must not, or it could not be continued exactly."""

    update: str
    order: str
    n: int
    free: np.ndarray
    temperatures: np.ndarray  # (K,), rising
    chains: int
    together: int  # consecutive chains that must share a flock

    @property
    def clamping(self) -> bytes | None:
        return self.free.tobytes() if len(self.free) < self.n else None

    @property
    def version(self) -> Hashable:
        return *self[:2], self.clamping, self.temperatures.tobytes(), self.chains, self.together


class Berth(NamedTuple):
    """What one thread needs to run its share."""

    flock: Flock
    tallies: Tallies
    scratch: Scratch


@dataclass
class Fleet:
    """A model keeps its last one, since making it takes longer than a short run."""

    new_flock: Callable[[], Flock]
    size: int  # a flock's chains: a multiple of `together`
    unit: float  # the energy that its 1 stands for
    sweep_seconds: float  # a guess, for one chain
    clusters: np.ndarray | None = None  # (K,): in a sweep of Wolff's update
    idle: list[Berth] = field(default_factory=list)
    run_chains: Callable[..., None] = field(default_factory=lambda: pinned(run_chains))

    def borrow(self, job: Job) -> Berth:
        """Put it back in `idle` afterwards."""
        try:
            return self.idle.pop()
        except IndexError:
            tallies, n = Tallies(*aligned_zeros((3, self.size), np.float64)), job.n
            spins, partners = np.empty(n, np.int8), np.empty((job.together // 2, n), np.int8)
            words, unlike = (
                np.empty(words_for(n), np.uint64),
                np.empty(n * (job.together > 1), np.uint64),
            )
            scratch = Scratch(spins, words, partners, unlike)
            return Berth(self.new_flock(), tallies, scratch)
