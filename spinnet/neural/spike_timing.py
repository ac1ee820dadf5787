"""Pair-based spike-timing-dependent plasticity."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import (
    as_floats,
    check_choice,
    check_finite,
    check_numbers,
    check_positive,
    check_real,
)
from spinnet._memory import require_memory
from spinnet.kernels.traces import Spikes, meet_traces
from spinnet.neural.training import run_steps

Trains = ArrayLike | Sequence[ArrayLike]


@dataclass(frozen=True)
class STDP:
    """Δw = A₊ exp(−Δt/τ₊) when the presynaptic spike leads by Δt, −A₋ exp(−Δt/τ₋) when it lags.

    The times τ are in the unit of the spike times, and τ₋ is τ₊ unless given. Simultaneous spikes
    change nothing. With `pairing="nearest"` a spike pairs only with the other cell's latest one.
    Song, Miller and Abbott, Nat. Neurosci. 3, 919 (2000).
    """

    tau_plus: float
    tau_minus: float | None = None
    _: KW_ONLY
    a_plus: float = 0.01
    a_minus: float = 0.01
    pairing: str = "all"

    def __post_init__(self) -> None:
        check_positive(self.tau_plus, "tau_plus")
        check_positive(self._tau_minus, "tau_minus")
        check_real(self.a_plus, "a_plus")
        check_real(self.a_minus, "a_minus")
        check_choice(self.pairing, "pairing", ("all", "nearest"))

    def window(self, lead: ArrayLike) -> np.ndarray:
        """Δw for one pair, against t_post − t_pre."""
        lead = as_floats(lead, "lead", copies=5)
        size = np.where(lead > 0, self.a_plus, self.a_minus) * np.sign(lead)
        return size * np.exp(-np.abs(lead) / np.where(lead > 0, self.tau_plus, self._tau_minus))

    def change(self, pre: Trains, post: Trains) -> Any:
        """The summed Δw. Each side is a train of spike times, or a list of trains for an axis.

        Two lists give (post, pre). The time grows with the spikes, not with their pairs.
        """
        (sources, across), (targets, down) = _trains(pre, "pre"), _trains(post, "post")
        shape = math.prod(down), math.prod(across)
        require_memory(32 * shape[0] * shape[1], f"changes of shape {shape}", "pass fewer trains")
        gains = self._traces(sources, targets, self.tau_plus, shape)
        losses = self._traces(targets, sources, self._tau_minus, shape[::-1]).T
        return (self.a_plus * gains - self.a_minus * losses).reshape(down + across)[()]

    @property
    def _tau_minus(self) -> float:
        return self.tau_plus if self.tau_minus is None else self.tau_minus

    def _traces(
        self, leaders: Spikes, others: Spikes, tau: float, shape: tuple[int, int]
    ) -> np.ndarray:
        """Σ exp(−Δt/τ) over the pairs in which the first side leads, (others, leaders)."""
        sums, traces, taken = np.zeros(shape), np.zeros(shape[1]), np.zeros(1, np.int64)
        keep = float(self.pairing == "all")

        def work(first: int, stop: int) -> None:
            meet_traces(leaders, others, float(tau), keep, (first, stop), taken, traces, sums)

        run_steps(work, len(others.times), shape[1], "STDP")
        return sums


def _trains(given: Any, name: str) -> tuple[Spikes, tuple[int, ...]]:
    """The spikes of all trains, and the axis that they give the result."""
    several = np.iterable(given) and np.iterable(next(iter(given), None))
    trains = [check_numbers(train, name) for train in (given if several else [given])]
    if any(train.ndim != 1 or train.dtype == bool for train in trains):
        raise ValueError(
            f"{name} must list spike times; for a raster, use np.flatnonzero(row) * dt"
        )
    times = np.concatenate([check_finite(train, name) for train in trains], dtype=np.float64)
    cells, order = np.arange(len(trains)).repeat(list(map(len, trains))), times.argsort()
    return Spikes(times[order], cells[order]), (len(trains),) if several else ()
