"""A store that adds a potential on the summed activity to a pairwise one."""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.store import Store, energy, field, move


class ActivityStore(NamedTuple):
    """E = E_pairs − V(K), where K = (n + Σ s)/2 spins are up."""

    spins: np.ndarray  # those of `pairs`
    pairs: Store
    total: np.ndarray  # (1,): Σ s. Unlike K, it is right for a new store too
    potential: np.ndarray  # (n + 1,): V(K)
    pulls: np.ndarray  # (n,): [V(K + 1) − V(K)]/2, the field on a spin when K others are up

    def field(self, i: int) -> float:
        others = (self.total[0] - self.spins[i] + len(self.spins) - 1) >> 1
        return field(self.pairs, i) + self.pulls[np.uint64(others)]

    def move(self, i: int, change: int) -> None:
        move(self.pairs, i, change)
        self.total[0] += change

    def refresh(self) -> None:
        total = 0
        for i in range(len(self.spins)):
            total += self.spins[i]
        self.total[0] = total

    def energy(self) -> float:
        return energy(self.pairs) - self.potential[(self.total[0] + len(self.spins)) >> 1]

    def changing(self) -> tuple[np.ndarray, ...]:
        return *self.pairs.changing(), self.total
