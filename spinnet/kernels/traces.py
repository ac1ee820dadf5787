"""The fading traces that spikes leave, as the spikes of other cells meet them."""

import math
from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import kernel

_FADED = 1e-300  # smaller numbers are slow


class Spikes(NamedTuple):
    """Of several cells, in the order of time."""

    times: np.ndarray
    cells: np.ndarray


@kernel
def meet_traces(
    leaders: Spikes, others: Spikes, tau: float, keep: float, steps: tuple[int, int],
    taken: np.ndarray, traces: np.ndarray, sums: np.ndarray,
) -> None:  # fmt: skip
    """Each of the other spikes adds the leaders' traces to its cell's row of `sums`.

    A leader's spike turns its trace x into keep × x + 1. `taken[0]` counts those.
    """
    k = taken[0]
    for step in range(*steps):
        now, row = others.times[step], sums[others.cells[step]]
        decay = math.exp((others.times[max(step - 1, 0)] - now) / tau)
        for i in range(len(traces)):
            traces[i] = traces[i] * decay if traces[i] > _FADED else 0.0
        while k < len(leaders.times) and leaders.times[k] < now:
            cell = leaders.cells[k]
            traces[cell] = keep * traces[cell] + math.exp((leaders.times[k] - now) / tau)
            k += 1
        for i in range(len(traces)):
            row[i] += traces[i]
    taken[0] = k
