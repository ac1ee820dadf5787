"""Pick the kernel for a run. The user never names one."""

import numpy as np

from spinnet.dynamics.fleets.dense import dense_fleet
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.dynamics.fleets.serial import serial_fleet
from spinnet.dynamics.fleets.sliced import sliced_fleet
from spinnet.models import Model

_LEAST_DENSE = 128  # spins, below which a whole row is added as quickly as a tile
_FLIP_RATE = 0.2


def single_spin_fleet(model: Model, job: Job, threads: int | None) -> Fleet:
    engine, n = model.engine, model.n
    couplings = engine.couplings
    if job.order == "random" or couplings is None:
        return serial_fleet(engine, job)
    row = (
        n * np.dtype(couplings.numbers.field_type).itemsize / 64
        if couplings.dense
        else couplings.degree
    )
    serial = 30 + len(job.free) * (2.5 + _FLIP_RATE * (6 + row))  # nanoseconds
    if fleet := sliced_fleet(engine, couplings, job, serial):
        return fleet
    if couplings.dense and n >= _LEAST_DENSE:
        return dense_fleet(engine, couplings, job, threads)
    return serial_fleet(engine, job)
