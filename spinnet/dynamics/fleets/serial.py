"""Flocks that work for every model and order."""

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.kernels.serial_flock import SerialFlock
from spinnet.models.engine import Engine


def serial_fleet(engine: Engine, job: Job) -> Fleet:
    """One serves any temperature, so its stores keep what they have cached."""

    def new_flock() -> SerialFlock:
        store, noise = engine.borrow()
        parts = tuple(part.view(np.int8) for part in store.changing())
        parked = np.empty((job.together * (job.together > 1), sum(map(len, parts))), np.int8)
        return SerialFlock(
            store, parts, parked, job.free, noise, aligned_zeros((2,), np.int64),
            job.order == "random", engine.slack, engine.whole,
        )  # fmt: skip

    return engine.keep(
        "serial fleet",
        lambda: Fleet(new_flock, job.together, engine.unit, engine.sweep_seconds),
        (job.order, job.clamping, job.together),
    )
