"""Cached fields on top of a pattern store, for as long as they are the cheaper way.

A pattern store pays O(p) for every attempt; cached fields pay O(n) for every flip. When few spins
flip, it is the same few again and again, so a row of J is worked out when its spin first flips and
is then kept. Both ways give the same numbers, so the choice changes nothing but the time.
"""

from typing import NamedTuple

import numpy as np

from spinnet.kernels.compiler import inlined
from spinnet.kernels.pattern_stores import couplings_to
from spinnet.kernels.store import Store, coupling, energy, field, looks_ahead, move, refresh
from spinnet.kernels.vectors import add_row

TALLIES = 4
CACHING, ROWS_KEPT, MISSES, SWEEPS_DONE = range(TALLIES)
_HOT_SPINS = 10  # a spin that has flipped will flip about this much more often than the average
_MARGIN = 0.75  # filling the cache costs a sweep, so a marginal gain must not switch it on


class Costs(NamedTuple):
    """Rough nanoseconds; only their ratios matter to the cache."""

    direct_field: float
    add_row: float
    new_row: float


class RowCache(NamedTuple):
    spins: np.ndarray  # the same array as direct.spins
    direct: Store
    fields: np.ndarray  # (padded n,), valid while caching
    rows: np.ndarray  # (capacity + 1, padded n); row 0 is scratch for when the others are taken
    slots: np.ndarray  # (n,): where each spin's row is kept, or 0
    tallies: np.ndarray
    costs: Costs

    def field(self, i: int) -> float:
        return self.fields[i] if self.tallies[CACHING] else field(self.direct, i)

    def move(self, i: int, change: int) -> None:
        move(self.direct, i, change)
        self.tallies[MISSES] += self.slots[i] == 0
        if self.tallies[CACHING]:
            if self.slots[i] == 0:
                _work_out_row(self, i)
            add_row(self.fields, self.rows[self.slots[i]], change)

    def energy(self) -> float:
        return energy(self.direct)

    def refresh(self) -> None:
        refresh(self.direct)
        self.tallies[CACHING] = False

    def changing(self) -> tuple[np.ndarray, ...]:
        return *self.direct.changing(), self.fields, self.tallies[CACHING:][:1]

    def looks_ahead(self) -> bool:
        return looks_ahead(self.direct) and not self.tallies[CACHING]

    def coupling(self, i: int, j: int) -> int:
        return coupling(self.direct, i, j)

    def adapt(self, flips: int, sweeps_ahead: int) -> None:
        n, tallies = len(self.spins), self.tallies
        tallies[SWEEPS_DONE] += 1
        uses = 1.0
        if tallies[ROWS_KEPT] + 1 < len(self.rows):
            # A model that has been run for long is likely to be run for as long again.
            uses += _HOT_SPINS * (tallies[SWEEPS_DONE] + sweeps_ahead) * flips / n
        cached = flips * self.costs.add_row + tallies[MISSES] * self.costs.new_row / uses
        direct = n * self.costs.direct_field
        tallies[MISSES] = 0
        if cached > direct:
            tallies[CACHING] = False
        elif cached < _MARGIN * direct and sweeps_ahead and not tallies[CACHING]:
            for i in range(n):
                self.fields[i] = field(self.direct, i)
            tallies[CACHING] = True


@inlined
def _work_out_row(cache: RowCache, i: int) -> None:
    if cache.tallies[ROWS_KEPT] + 1 < len(cache.rows):
        cache.tallies[ROWS_KEPT] += 1
        cache.slots[i] = cache.tallies[ROWS_KEPT]
    row = cache.rows[cache.slots[i]]
    couplings_to(cache.direct, i, row)
    for j in range(
        len(cache.spins), len(row)
    ):  # clearing all rows beforehand would slow short runs
        row[j] = 0
