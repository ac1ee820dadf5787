"""Flocks that work for every model and order."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.kernels.serial_flock import SerialFlock
from spinnet.models.engine import Engine


def serial_fleet(engine: Engine, job: Job) -> Fleet:
    @contextmanager
    def lend() -> Iterator[SerialFlock]:
        space = engine.borrow()
        parts = tuple(part.view(np.int8) for part in space.store.changing())
        parked = np.empty((job.together * (job.together > 1), sum(map(len, parts))), np.int8)
        yield SerialFlock(
            space.store, parts, parked, job.free, space.noise, aligned_zeros((2,), np.int64),
            job.order == "random", engine.slack, engine.whole,
        )  # fmt: skip
        engine.give_back(space)

    return Fleet(lend, job.together, engine.unit, engine.sweep_seconds)
