"""Flocks for cluster moves."""

import numpy as np

from spinnet._memory import aligned_zeros, require_memory, row_blocks
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.kernels.cluster_flock import BONDS_AT_ONCE, ClusterFlock, Links
from spinnet.kernels.lane_noise import SEED_LENGTH
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.noise import new_noise
from spinnet.kernels.slices import Bonds
from spinnet.kernels.vectors import FEW, padded
from spinnet.models import Ising
from spinnet.models.matrix_engine import matrix_engine

_SECONDS_PER_BOND = 4e-9


def cluster_fleet(model: Ising, job: Job, clusters: np.ndarray | None) -> Fleet:
    """`clusters` (K,) is Wolff's number in a sweep, or None for Swendsen-Wang."""
    engine, n = model.engine, model.n
    if engine.couplings is None:  # a network of patterns has to build J
        engine = engine.keep("matrix", lambda: matrix_engine(model.J, model.h))
    assert engine.couplings is not None
    bonds, ladder = engine.couplings.bonds, job.temperatures / (2 * engine.unit)
    grips, varied = engine.keep("grips", lambda: _grips(bonds.weights, ladder), ladder.tobytes())
    tables = engine.keep("cluster tables", lambda: _tables(bonds))
    pulls = np.full(n, np.nan)
    pulls[job.free] = bonds.bias[job.free]
    draws = (
        padded(int(np.diff(bonds.starts).max()) + min(len(bonds.weights) + n, BONDS_AT_ONCE), WIDTH)
        + WIDTH
    )
    counts = np.empty(0, np.int64) if clusters is None else clusters
    pulls = pulls if pulls.any() else pulls[:0]
    shared = *tables, pulls, job.free, ladder, grips, varied, counts

    def new_flock() -> ClusterFlock:
        return ClusterFlock(
            *shared,
            spins=aligned_zeros((job.together, n), np.int8),
            marks=aligned_zeros((n,), np.int8),
            sites=np.empty(n + 1, np.uint32),
            costs=np.empty(len(pulls)),
            draws=aligned_zeros((draws,), np.uint32),
            ends=aligned_zeros((draws,), np.uint32),
            signed_grips=aligned_zeros((draws,), np.int32),
            noise=new_noise(SEED_LENGTH),
        )

    seconds = (len(bonds.weights) + n) * _SECONDS_PER_BOND
    return Fleet(new_flock, job.together, engine.unit, seconds, clusters)


def _tables(bonds: Bonds) -> tuple[Bonds, Links]:
    n = len(bonds.bias)
    owners = np.repeat(np.arange(n, dtype=np.uint32), np.diff(bonds.starts).astype(np.int64))
    earlier = bonds.neighbours < owners
    ends = np.array([owners[earlier], bonds.neighbours[earlier]])
    middles = bonds.starts[:-1] + np.bincount(ends[0], minlength=n).astype(np.uint64)
    links = Links(ends, bonds.weights[earlier], middles)
    return bonds._replace(neighbours=np.pad(bonds.neighbours, (0, FEW))), links


def _grips(weights: np.ndarray, ladder: np.ndarray) -> tuple[np.ndarray, int]:
    alike = not len(weights) or weights.min() == weights.max()
    weights = np.resize(weights[:1], FEW) if alike else weights
    require_memory(4 * len(ladder) * len(weights), "cluster moves", "use fewer temperatures")
    grips = np.zeros((len(ladder), len(weights) + FEW), np.int32)
    for block in row_blocks(len(weights), len(ladder)):
        values = weights[block].astype(np.float64)
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):  # at T = 0
            chances = -np.expm1(-np.abs(values) / ladder[:, None])
        grips[:, block] = np.rint(np.sign(values) * np.nan_to_num(chances) * (2**31 - 1))
    return grips, 0 if alike else -1
