"""What a final state counts as: a memory, a chimera, a mixture or something else."""

import numpy as np

from spinnet._caching import cached_property
from spinnet._checks import check_fraction
from spinnet._spins import signs
from spinnet.kernels.modules import add_module_overlaps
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

    def overlaps(self, states: np.ndarray) -> np.ndarray:
        return self.net.overlaps(states, centred=self.net.biased)

    def paired_overlaps(self, states: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Of states (..., k, n), each with its own target (k, n)."""
        bias = targets.mean(axis=-1) if self.net.biased else 0.0
        plain = (states * targets).mean(axis=-1, dtype=np.float64)
        return centre(plain, states.mean(axis=-1, dtype=np.float64) if self.net.biased else 0, bias)

    def settled(self, states: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
        """(k, modules, p): +1 or −1 where a module holds its piece of a pattern, or the reverse."""
        sums = self._module_sums(states)
        sizes, means = self._pieces
        local = sums[..., :-1] / sizes
        if self.net.biased:
            # A silent module matches a silent piece, which counts only as part of the whole.
            local = centre(local, -sums[..., -1:] / sizes, means)
            local = np.where(np.abs(means) < 1, local, overlaps[:, None])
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
        for count, next_best in enumerate(ranks.T[:MOST_COMPONENTS], 1):
            patterns = self.net.packed.rows(next_best)
            blend += overlaps[rows, next_best, None] * patterns
            if count >= 3:
                mixture = signs(blend > 0)
                found = self.paired_overlaps(states, mixture) > self.threshold
                found &= ~parts.any(axis=1) & (np.ptp(mixture, axis=1) > 0)
                parts[rows[found, None], ranks[found, :count]] = True
        return parts

    def _module_sums(self, states: np.ndarray) -> np.ndarray:
        """(k, modules, p + 1). The last pattern is padding, of all −1."""
        assert self.modules is not None
        lanes = padded(self.net.p + 1)
        sums = np.zeros((len(states), self.width // lanes, lanes), np.int32)
        add_module_overlaps(states, self.modules, self._bits, sums)
        return sums[..., : self.net.p + 1]

    @cached_property
    def _bits(self) -> np.ndarray:
        bits = self.net.packed.spin_rows
        return np.pad(bits, ((0, 0), (0, 1))) if padded(self.net.p) == self.net.p else bits

    @cached_property
    def _pieces(self) -> tuple[np.ndarray, np.ndarray]:
        """The modules' sizes (modules, 1), and the patterns' mean spins in them (modules, p)."""
        sums = self._module_sums(np.ones((1, self.net.n), np.int8))[0]
        return -sums[:, -1:], sums[:, :-1] / -sums[:, -1:]
