"""How large a sample Boltzmann learning draws, and when it stops."""

from dataclasses import dataclass

import numpy as np

from spinnet.maxent.chains import trusted_noise
from spinnet.maxent.steps import Position

_LEAST_SWEEPS = 1 << 15
_MOST_SWEEPS_PER_ROW, _MOST_RECORDS_PER_ROW = 400, 8  # in one round
_AMPLE_SWEEPS_PER_ROW, _CHEAP_SWEEPS = 16, 1 << 19
_SIGNAL_TO_NOISE = 4  # what the sample grows to keep
_GROWTH_WHEN_STUCK, _MOST_GROWTH = 1.3, 4
_LAST_NOISE, _LEAST_NOISE = 0.75, 0.6  # as shares of what passes
_PATIENCE = 6  # rounds


@dataclass(frozen=True)
class Limits:
    tolerance: float = 1.0  # the z to reach
    max_rounds: int = 500
    time_limit: float = 600.0


class Schedule:
    def __init__(self, samples: float, limits: Limits) -> None:
        self.tolerance = limits.tolerance
        rows = samples / self.tolerance**2
        self._passing_noise = self.tolerance * trusted_noise(rows)
        self.sweeps = float(_LEAST_SWEEPS)
        self.most_records = max(_MOST_RECORDS_PER_ROW * rows, _LEAST_SWEEPS)
        self._most_sweeps = _MOST_SWEEPS_PER_ROW * max(rows, _LEAST_SWEEPS)
        # z ≤ 1 still lets the noise of the last step add to the parameters' errors. Where it is
        # cheap to, that step is taken on a sample much larger than the data.
        self._ample = min(_AMPLE_SWEEPS_PER_ROW * rows, _CHEAP_SWEEPS)
        self._lowest, self._last_sweeps = np.inf, 0.0
        self._passes = self._stalls = 0

    def goes_on(self, here: Position, settled: bool) -> bool:
        """Take note of a new position, and set `sweeps` for the next."""
        tolerance, pull, noise = self.tolerance, here.pull, here.noise
        close = pull <= tolerance and noise <= self._passing_noise
        # With few rows, z ≤ 1 comes long before the optimum does. A strong prior does the opposite,
        # and puts the optimum at z > 1; then patience ends the work.
        if close and settled and here.residual <= tolerance and self._last_sweeps >= self._ample:
            return False
        noisy = noise > max(pull / _SIGNAL_TO_NOISE**2, _LEAST_NOISE * self._passing_noise)
        stuck = pull >= self._lowest and noisy
        self._passes += close and settled
        self._stalls += pull >= self._lowest and self.sweeps == self._most_sweeps
        self._lowest, self._last_sweeps = min(self._lowest, pull), self.sweeps

        wanted = _LAST_NOISE * self._passing_noise
        if pull > tolerance:
            wanted = max(pull / _SIGNAL_TO_NOISE, wanted)
        least = _GROWTH_WHEN_STUCK if stuck else 1
        self.sweeps *= np.clip((noise / wanted) ** 2, least, _MOST_GROWTH)
        if pull <= 2 * tolerance:
            self.sweeps = max(self.sweeps, self._ample)
        self.sweeps = min(self.sweeps, self._most_sweeps)
        return max(self._passes, self._stalls) < _PATIENCE
