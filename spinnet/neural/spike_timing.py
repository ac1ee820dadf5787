"""Pair-based spike-timing-dependent plasticity."""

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
from spinnet._threads import stop_if_asked

Trains = ArrayLike | Sequence[ArrayLike]


@dataclass(frozen=True)
class STDP:
    """Δw = A₊ exp(−Δt/τ₊) when the presynaptic spike leads by Δt, −A₋ exp(−Δt/τ₋) when it lags.

    The times τ are in the unit of the spike times, and τ₋ is τ₊ unless given. Simultaneous spikes
    change nothing. With `pairing="nearest"` a spike pairs only with the other cell's latest one.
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
        shape = len(targets), len(sources)
        require_memory(32 * shape[0] * shape[1], f"changes of shape {shape}", "pass fewer trains")
        gains = self._traces(sources, targets, self.tau_plus).T
        losses = self._traces(targets, sources, self._tau_minus)
        return (self.a_plus * gains - self.a_minus * losses).reshape(down + across)[()]

    @property
    def _tau_minus(self) -> float:
        return self.tau_plus if self.tau_minus is None else self.tau_minus

    def _traces(
        self, leaders: list[np.ndarray], others: list[np.ndarray], tau: float
    ) -> np.ndarray:
        """Σ exp(−Δt/τ) over the pairs in which the first train leads, (leaders, others)."""
        sums = np.zeros((len(leaders), len(others)))
        for i, train in enumerate(leaders):
            if not len(train):
                continue
            logs = (train - train[0]) / tau  # the trace at t is exp(logs − t/τ), summed so far
            logs = np.logaddexp.accumulate(logs) if self.pairing == "all" else logs
            for j, other in enumerate(others):
                stop_if_asked()
                later = other[other > train[0]]
                latest = logs[np.searchsorted(train, later) - 1]
                sums[i, j] = np.exp(latest - (later - train[0]) / tau).sum()
        return sums


def _trains(given: Any, name: str) -> tuple[list[np.ndarray], tuple[int, ...]]:
    """Sorted trains, and the axis that they give the result."""
    several = np.iterable(given) and np.iterable(next(iter(given), None))
    trains = [check_numbers(train, name) for train in (given if several else [given])]
    if any(train.ndim != 1 or train.dtype == bool for train in trains):
        raise ValueError(
            f"{name} must list spike times; for a raster, use np.flatnonzero(row) * dt"
        )
    ordered = [np.sort(check_finite(train, name).astype(np.float64)) for train in trains]
    return ordered, (len(trains),) if several else ()
