"""What the flocks that round their weights need to know of them."""

import numpy as np

from spinnet.dynamics.fleets.fleet import Job
from spinnet.kernels.slices import Bonds
from spinnet.models.couplings import Couplings
from spinnet.models.engine import Engine

_FINEST = 1e-4  # the most that a field's rounding error may be of an energy that matters


def is_noticeable(error: float, engine: Engine, bonds: Bonds, job: Job) -> bool:
    """An error of a field, in the engine's unit: beside the lowest T, or at T = 0 any weight."""
    if not error:
        return False
    if job.temperatures[0] > 0:
        return error * engine.unit > _FINEST * job.temperatures[0]
    sizes = np.abs(np.r_[bonds.weights, bonds.bias], dtype=np.float64)
    return error > _FINEST * sizes.min(where=sizes > 0, initial=np.inf)


def resolves(step: float, bonds: Bonds, share: float) -> bool:
    """Whether a step is at most this share of the mean coupling, if any, and does not underflow."""
    total = np.abs(bonds.weights).sum(dtype=float)
    return bool(np.finfo(float).tiny < step and step * len(bonds.weights) <= share * total)


def bond_counts(bonds: Bonds) -> np.ndarray:
    """Of each spin. A field counts as one."""
    return np.diff(bonds.starts).astype(np.uint32) + (bonds.bias != 0)


def strongest_field(couplings: Couplings) -> float:
    return couplings.numbers.strongest + largest(couplings.numbers.bias)


def largest(values: np.ndarray) -> float:
    return max(float(values.max(initial=0)), -float(values.min(initial=0)))
