"""What a final state counts as: a memory, a chimera, a mixture or something else."""

from functools import cached_property

import numpy as np

from spinnet._checks import check_fraction
from spinnet._spins import signs
from spinnet.basins.pieces import Pieces
from spinnet.kernels.vectors import padded
from spinnet.models import Memory
from spinnet.models.memory import check_memory
from spinnet.patterns import centre

MOST_COMPONENTS = 9


class Judge:
    """Compares states (k, n) with a network's patterns, by centred overlaps if they are biased."""

    def __init__(self, net: Memory, threshold: float) -> None:
        check_memory(net)
        self.net, self.threshold = net, check_fraction(threshold, "threshold")
        if self.threshold == 1:
            raise ValueError(
                "an overlap must exceed the threshold, which 1 cannot; for exact recall "
                "pass threshold=1 - 1/n"
            )
        self.modules = net.graph.modules if net.graph else None
        self.width = padded(net.p + 1) * (1 if self.modules is None else self.modules.max() + 1)

    @cached_property
    def pieces(self) -> Pieces | None:
        return None if self.modules is None else Pieces(self.net.packed, self.modules)

    def overlaps(self, states: np.ndarray) -> np.ndarray:
        return self.net.overlaps(states, centred=self.net.biased)

    def paired_overlaps(self, states: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Of states (..., k, n), each with its own target (k, n)."""
        plain = _mean(states * targets)
        return centre(plain, _mean(states), _mean(targets)) if self.net.biased else plain

    def settled(self, states: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
        """(k, modules, p): +1 or −1 where a module holds its piece of a pattern, or the reverse."""
        assert self.pieces is not None
        (local, activity), means = self.pieces.overlaps(states), self.pieces.means
        if self.net.biased:
            # A silent module matches a silent piece, which counts only as part of the whole.
            local = np.where(np.abs(means) < 1, centre(local, activity, means), overlaps[:, None])
        return (local > self.threshold).view(np.int8) - (local < -self.threshold)

    def chimeras(self, settled: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
        """Modules have settled, and no one pattern with one sign accounts for them all."""
        agreeing = np.maximum((settled > 0).sum(axis=1), (settled < 0).sum(axis=1)).max(axis=1)
        whole = np.abs(overlaps).max(axis=1) > self.threshold
        return ~whole & (agreeing < settled.any(axis=2).sum(axis=1))

    def mixtures(self, states: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
        """(k, p): the fewest leading patterns whose sgn Σ m_μ ξ^μ matches each state, if any."""
        ranks, rows = np.argsort(-np.abs(overlaps), axis=1), np.arange(len(states))
        parts, blend = np.zeros(overlaps.shape, bool), np.zeros(states.shape, np.float32)
        for count in range(1, min(MOST_COMPONENTS, self.net.p) + 1):
            next_best = ranks[rows, count - 1]
            blend += np.float32(overlaps[rows, next_best, None]) * self.net.packed.rows(next_best)
            if count >= 3:
                mixture = signs(blend > 0)
                found = self.paired_overlaps(states, mixture) > self.threshold
                found[found] = np.ptp(mixture[found], axis=1) > 0
                parts[rows[found, None], ranks[rows[found], :count]] = True
                rows, states, blend = rows[~found], states[~found], blend[~found]
        return parts


def _mean(spins: np.ndarray) -> np.ndarray:
    return spins.sum(axis=-1, dtype=np.int32) / spins.shape[-1]
