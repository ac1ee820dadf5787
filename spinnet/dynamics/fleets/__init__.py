"""Pick the kernel for a run. The user never names one."""

from functools import partial

import numpy as np

from spinnet._threads import usable_threads
from spinnet.dynamics.fleets.coloured import coloured_fleet
from spinnet.dynamics.fleets.dense import dense_fleet
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.dynamics.fleets.serial import serial_fleet
from spinnet.dynamics.fleets.sliced import sliced_fleet
from spinnet.models import Model
from spinnet.models.couplings import Couplings
from spinnet.models.engine import Engine

_LEAST_DENSE = 128  # spins, below which a whole row is added as quickly as a tile
_DENSE_FLIP_RATE, _HOT_FLIP_RATE = 0.2, 0.6


def single_spin_fleet(model: Model, job: Job, threads: int | None) -> Fleet:
    engine, couplings = model.engine, model.engine.couplings
    if job.order == "random" or couplings is None:
        return serial_fleet(engine, job)
    workers = usable_threads(threads) if job.chains > 1 else 1
    choose = partial(_quickest, engine, couplings, job, workers)
    return engine.keep("fleet", choose, (job.version, workers))


def _quickest(engine: Engine, couplings: Couplings, job: Job, workers: int) -> Fleet:
    if couplings.dense:
        lines = job.n * np.dtype(couplings.numbers.field_type).itemsize / 64
        rate, flip = _DENSE_FLIP_RATE, 6 + lines
    else:
        rate, flip = _flip_rate(engine, couplings, job), 20 + 0.65 * couplings.degree
    serial = 30 + len(job.free) * (2.5 + rate * flip)  # nanoseconds
    coloured = coloured_fleet(engine, couplings, job, rate, serial)
    rival = coloured.sweep_seconds * 1e9 if coloured else serial
    if fleet := sliced_fleet(engine, couplings, job, rival) or coloured:
        return fleet
    if couplings.dense and job.n >= _LEAST_DENSE:
        return dense_fleet(engine, couplings, job, workers)
    return serial_fleet(engine, job)


def _flip_rate(engine: Engine, couplings: Couplings, job: Job) -> float:
    """A guess, from T against the size of a field in a random state."""
    most = engine.keep("most bonds", lambda: np.diff(couplings.bonds.starts).max(initial=1))
    typical = engine.unit * couplings.numbers.strongest / most * couplings.degree**0.5
    hotness = np.sin(np.arctan2(job.temperatures, typical)) ** 2  # T²/(T² + h²), also at 0 and inf
    return _HOT_FLIP_RATE * float(hotness.mean())
