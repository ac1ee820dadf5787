"""Flocks for dense couplings in a fixed order."""

from contextlib import AbstractContextManager, nullcontext

import numpy as np

from spinnet._memory import CACHE_LINE, aligned_zeros
from spinnet._threads import usable_threads
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.kernels.dense_flock import TILE, DenseFlock
from spinnet.kernels.noise import new_noise
from spinnet.kernels.vectors import padded
from spinnet.models.couplings import Couplings, Numbers, dense_rows
from spinnet.models.engine import Engine

_MOST_CHAINS = 32  # whose fields stay in the cache
_COARSEST = 1e-5  # the rounding error of a field, against the size of the weakest spin's


def dense_fleet(engine: Engine, couplings: Couplings, job: Job, threads: int | None) -> Fleet:
    """Each chain has its own noise, so how they are grouped changes nothing but the time."""
    numbers, rows = engine.keep("dense rows", lambda: _lay_out(couplings))
    n, share = len(rows), min(-(-job.chains // usable_threads(threads)), _MOST_CHAINS)
    size, whole = padded(share, job.together), numbers.bias.dtype.kind == "i"
    sites, bounds = job.free % TILE, np.searchsorted(job.free, np.arange(0, n + TILE, TILE))

    def lend() -> AbstractContextManager[DenseFlock]:
        flock = DenseFlock(
            spins=aligned_zeros((size, n), np.int8),
            fields=aligned_zeros((size, padded(n, TILE)), numbers.field_type),
            bias=numbers.bias,
            rows=rows,
            sites=sites,
            bounds=bounds,
            near_spins=aligned_zeros((TILE,), np.int8),
            near_fields=aligned_zeros((TILE,), numbers.field_type),
            moved=np.empty((size, TILE + 1), np.int64),
            changes=np.empty((size, TILE + 1), numbers.field_type),
            counts=aligned_zeros((size,), np.uint64),
            noise=new_noise(TILE, whole),
            slack=numbers.slack,
            whole=whole,
        )
        return nullcontext(flock)

    unit = engine.unit * (numbers.unit / couplings.numbers.unit)
    return Fleet(lend, size, unit, engine.sweep_seconds)


def _lay_out(couplings: Couplings) -> tuple[Numbers, np.ndarray]:
    """Real couplings go into 32 bits if that loses next to nothing, which halves the work."""
    J, numbers, n = couplings.J, couplings.numbers, couplings.J.shape[0]
    if numbers.coupling_type is np.float64 and numbers.strongest:
        unit = numbers.unit * numbers.strongest / (2**31 - 1 - n)
        sizes = np.sqrt(((J / np.float64(unit)) ** 2).sum(axis=1))
        if sizes[abs(J).sum(axis=1) > 0].min() * _COARSEST > np.sqrt(n):
            bias = numbers.bias * (numbers.unit / unit)
            numbers = Numbers(unit, np.ones(n), bias, 0.0, 2.0**31, np.int32, np.int32)
    # A line more, or the rows of a tile would all compete for the same sets of the cache.
    spare = CACHE_LINE // np.dtype(numbers.coupling_type).itemsize
    return numbers, dense_rows(J, numbers, padded(n, TILE) + spare)
