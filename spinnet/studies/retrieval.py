"""The experiment behind the phase diagram and the capacity: start on a pattern, and watch."""

from typing import NamedTuple

import numpy as np

from spinnet.dynamics import relax, sample
from spinnet.dynamics.relaxation import ENDLESS
from spinnet.models import Hopfield
from spinnet.patterns import centre

LEAST_SWEEPS = 4  # half to settle, and one for each window
_RECORDS_PER_WINDOW = 10
_SWEEPS_AFTER_RELAXING = 8


class Retrieval(NamedTuple):
    overlap: float  # with the pattern, averaged over the second half of the run
    q: float  # between the averages over the third and the last quarter
    drift: float  # how much the overlap changed from the one to the other


def start_on_pattern(
    net: Hopfield, index: int, T: float, sweeps: int, rng: np.random.Generator
) -> Retrieval:
    pattern = start = net.packed.rows([index])[0]
    if T == 0:
        # The sweeps that follow toss a coin at ties: a network without couplings holds nothing.
        start = relax(net, pattern, max_sweeps=ENDLESS, seed=rng).states
        sweeps = _SWEEPS_AFTER_RELAXING
    records = min(_RECORDS_PER_WINDOW, sweeps // 4)
    every = sweeps // 4 // records
    recorded = 2 * records * every
    run = sample(
        net, T, recorded, burn_in=sweeps - recorded, every=every, start=start, record="history",
        seed=rng,
    )  # fmt: skip
    assert run.history is not None
    # Two windows, since the square of a single time average is biased upwards.
    windows = run.history.reshape(2, records, net.n).sum(axis=1).astype(float) / records
    bias = pattern.mean() if net.biased else 0.0
    early, late = centre((windows * pattern).mean(axis=1), windows.mean(axis=1), bias)
    return Retrieval((early + late) / 2, (windows[0] * windows[1]).mean(), late - early)
