"""How much of state space the memories own."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._seeds import Seed, resolve_seed
from spinnet.basins.judging import Judge
from spinnet.basins.settling import Settling
from spinnet.basins.starts import check_starts
from spinnet.models import Memory
from spinnet.statistics import binomial_error, binomial_interval

Tallies = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Volume:
    """Counts of how the starts ended, and the shares that follow from them."""

    starts: int
    stored: np.ndarray  # (p,): the starts that ended on each pattern,
    reversed: np.ndarray  # (p,): and on its reverse
    times: np.ndarray  # times[k] starts reached a fixed point in k sweeps; empty above T = 0
    modules_settled: np.ndarray | None  # [k] starts ended with k modules on a piece of a pattern
    chimeras: int | None  # both are None unless the network's graph has modules
    threshold: float
    dynamics: dict[str, Any]
    seed: int

    @property
    def fraction(self) -> float:
        """The share of starts that ended on a pattern or its reverse: v_global."""
        return float(self.stored.sum() + self.reversed.sum()) / self.starts

    @property
    def error(self) -> float:
        """Its binomial standard error."""
        return binomial_error(self.fraction, self.starts)

    @property
    def interval(self) -> np.ndarray:
        """(low, high), at 95%."""
        return binomial_interval(self.fraction, self.starts)

    @property
    def per_pattern(self) -> np.ndarray:
        """(p,), adding up to `fraction`."""
        return (self.stored + self.reversed) / self.starts

    @property
    def per_pattern_error(self) -> np.ndarray:
        """Its binomial standard error."""
        return binomial_error(self.per_pattern, self.starts)

    @property
    def per_pattern_interval(self) -> np.ndarray:
        """(p, 2), at 95%."""
        return binomial_interval(self.per_pattern, self.starts)

    @property
    def converged(self) -> float:
        """The share of starts that reached a fixed point. Above T = 0 there are none."""
        return float(self.times.sum()) / self.starts

    @property
    def sweeps(self) -> float:
        """The mean time that those took."""
        return _mean_and_error(self.times)[0]

    @property
    def sweeps_error(self) -> float:
        """Its standard error over the starts."""
        return _mean_and_error(self.times)[1]

    @property
    def module_fraction(self) -> float:
        """The share of modules that ended on their piece of a pattern or its reverse: v_module."""
        return _mean_and_error(self._by_module)[0] / (len(self._by_module) - 1)

    @property
    def module_error(self) -> float:
        """Its standard error over the starts."""
        return _mean_and_error(self._by_module)[1] / (len(self._by_module) - 1)

    @property
    def chimera_fraction(self) -> float:
        """The share of starts whose modules settled on different patterns or signs."""
        return (self.chimeras or 0) / float(self._by_module.sum())

    @property
    def chimera_error(self) -> float:
        """Its binomial standard error."""
        return binomial_error(self.chimera_fraction, self.starts)

    @property
    def _by_module(self) -> np.ndarray:
        if self.modules_settled is None:
            raise ValueError("this network has no modules; label them with Graph(..., modules=)")
        return self.modules_settled

    def __repr__(self) -> str:
        spread = (
            f"± {self.error:.4f}" if self.error else "in [{:.4f}, {:.4f}]".format(*self.interval)
        )
        return f"Volume(fraction={self.fraction:.4f} {spread}, starts={self.starts})"


def volume(
    net: Memory,
    starts: int | ArrayLike = 1000,
    *,
    threshold: float = 0.95,
    seed: Seed = None,
    threads: int | None = None,
    **dynamics: Any,
) -> Volume:
    """The share of starts that end with max_μ |m_μ| above `threshold`, in all and for each pattern.

    `starts` is a number of uniformly random states, or an array (..., n) of your own. A start
    counts for its nearest pattern alone. `dynamics` is described in `spinnet.basins`.
    Pradhan, Dasgupta and Sinha, EPL 94, 38004 (2011).
    """
    judge, seed = Judge(net, threshold), resolve_seed(seed)
    settling, source = Settling(net, dynamics), check_starts(starts, net.n)
    totals: Tallies = {}

    def work(items: slice, rng: np.random.Generator) -> Tallies:
        ends = settling.run(source.batch(items, rng), rng)
        overlaps = judge.overlaps(ends.states)
        nearest = np.abs(overlaps).argmax(axis=1)
        best = overlaps[np.arange(len(nearest)), nearest]
        found = {
            "stored": np.bincount(nearest[best > judge.threshold], minlength=net.p),
            "reversed": np.bincount(nearest[best < -judge.threshold], minlength=net.p),
            "times": np.bincount(ends.sweeps[ends.sweeps >= 0]),
        }
        if judge.modules is not None:
            settled = judge.settled(ends.states, overlaps)
            counts = settled.any(axis=2).sum(axis=1)
            found["modules"] = np.bincount(counts, minlength=settled.shape[1] + 1)
            found["chimeras"] = judge.chimeras(settled, overlaps).sum(keepdims=True)
        return found

    def keep(_: slice, found: Tallies) -> None:
        for name, counts in found.items():
            shorter, totals[name] = sorted([totals.get(name, counts[:0]), counts], key=len)
            totals[name][: len(shorter)] += shorter

    settling.in_batches(source.total, work, keep, seed, threads, "basin volume", judge.width)
    chimeras = int(totals["chimeras"][0]) if "chimeras" in totals else None
    return Volume(
        source.total, totals["stored"], totals["reversed"], totals["times"], totals.get("modules"),
        chimeras, judge.threshold, settling.description, seed,
    )  # fmt: skip


def _mean_and_error(counts: np.ndarray) -> tuple[float, float]:
    """Of the values 0, 1, 2, ..., each seen so many times."""
    values, total = np.arange(len(counts)), float(counts.sum()) or np.nan
    mean = float(counts @ values) / total
    return mean, float(np.sqrt(counts @ (values - mean) ** 2 / total / (total - 1 or np.nan)))
