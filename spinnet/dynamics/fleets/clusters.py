"""Flocks for cluster moves."""

from contextlib import AbstractContextManager, nullcontext

import numpy as np

from spinnet._memory import aligned_zeros, require_memory, row_blocks
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.kernels.cluster_flock import ClusterFlock
from spinnet.kernels.lane_noise import SEED_LENGTH
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.noise import new_noise
from spinnet.kernels.vectors import padded
from spinnet.models import Ising
from spinnet.models.matrix_engine import matrix_engine

_SECONDS_PER_BOND = 4e-9
_DRAWS = 2048  # at a time


def cluster_fleet(model: Ising, job: Job, clusters: np.ndarray | None) -> Fleet:
    """`clusters` (K,) is Wolff's number in a sweep, or None for Swendsen-Wang."""
    engine, n = model.engine, model.n
    if engine.couplings is None:  # a network of patterns has to build J
        engine = engine.keep("matrix", lambda: matrix_engine(model.J, model.h))
    assert engine.couplings is not None
    bonds, ladder = engine.couplings.bonds, job.temperatures / (2 * engine.unit)
    grips = engine.keep("grips", lambda: _grips(bonds.weights, ladder), ladder.tobytes())
    pulls = np.full(n, np.nan)
    pulls[job.free] = bonds.bias[job.free]
    draws = (
        padded(int(np.diff(bonds.starts).max()) + min(len(bonds.weights) + n, _DRAWS), WIDTH)
        + WIDTH
    )
    counts = np.empty(0, np.int64) if clusters is None else clusters
    pulls = pulls if pulls.any() else pulls[:0]
    shared = bonds, pulls, job.free, ladder, grips, counts

    def lend() -> AbstractContextManager[ClusterFlock]:
        flock = ClusterFlock(
            *shared,
            spins=aligned_zeros((job.together, n), np.int8),
            middles=np.empty(n, np.uint64),
            marks=aligned_zeros((n,), np.int8),
            sites=np.empty(n, np.uint32),
            costs=np.empty(len(pulls)),
            draws=aligned_zeros((draws,), np.uint32),
            noise=new_noise(SEED_LENGTH),
        )
        return nullcontext(flock)

    seconds = (len(bonds.weights) + n) * _SECONDS_PER_BOND
    return Fleet(lend, job.together, engine.unit, seconds, clusters)


def _grips(weights: np.ndarray, ladder: np.ndarray) -> np.ndarray:
    require_memory(4 * len(ladder) * len(weights), "cluster moves", "use fewer temperatures")
    grips = np.empty((len(ladder), len(weights)), np.int32)
    for block in row_blocks(len(weights), len(ladder)):
        values = weights[block].astype(np.float64)
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):  # at T = 0
            chances = -np.expm1(-np.abs(values) / ladder[:, None])
        grips[:, block] = np.rint(np.sign(values) * np.nan_to_num(chances) * (2**31 - 1))
    return grips
