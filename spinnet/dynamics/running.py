"""Take chains through their sweeps on threads. Sampling, tempering and annealing all do."""

from typing import Any, NamedTuple

import numpy as np

from spinnet._memory import TRIFLE, require_memory
from spinnet._threads import Monitor, run_tasks
from spinnet.dynamics.fleets.fleet import Fleet, Job
from spinnet.kernels.chains import Chains, Plan
from spinnet.kernels.records import Records

_STEADY = np.empty(0)


class Course(NamedTuple):
    """A run's noise and its timetable."""

    key: int
    position: int
    random_start: bool
    burn_in: int
    sweeps: int
    every: int = 1
    swap_every: int = 1
    cooling: np.ndarray = _STEADY  # a factor on the temperatures for each sweep


class Probes(NamedTuple):
    """What to record besides the energy and the magnetization; see `Records`."""

    reference: np.ndarray = np.empty((0, 0), np.uint64)
    history: bool = False
    pairs: bool = False
    links: np.ndarray = np.empty((2, 0), np.uint32)
    waves: np.ndarray = np.empty((0, 0), np.float32)


NO_PROBES = Probes()
_UNWANTED = np.empty((0, 0, 0)), np.empty((0, 0, 0), np.float32), np.empty((0, 0, 0))


def new_chains(states: np.ndarray) -> Chains:
    return Chains(states, np.arange(len(states)), np.zeros((4, len(states)), np.int64))


def stride(job: Job) -> int:
    return max(len(job.free), 1)


def end_of(job: Job, course: Course) -> dict[str, Any]:
    """What a result keeps of these, so that the run can go on."""
    position = course.position + (course.burn_in + course.sweeps) * stride(job)
    timetable = {"sweeps": course.sweeps, "burn_in": course.burn_in, "every": course.every}
    return {
        **timetable,
        "update": job.update,
        "order": job.order,
        "stream": course.key,
        "position": position,
    }


def run(
    fleet: Fleet,
    job: Job,
    course: Course,
    chains: Chains,
    probes: Probes,
    threads: int | None,
    label: str,
) -> Records:
    """The chains move in place."""
    total = course.burn_in + course.sweeps
    records = _empty_records(job, course.sweeps // course.every, probes)
    # One that overflows is as good as inf, and Python's floats do not warn of it.
    scales = np.array([T / (2 * float(fleet.unit)) for T in job.temperatures.tolist()])
    plan = Plan(
        course.key, course.position, stride(job), course.burn_in, course.sweeps, course.every,
        course.swap_every, course.random_start, job.update == "metropolis",
        scales, course.cooling,
    )  # fmt: skip

    def task(groups: slice, monitor: Monitor) -> None:
        begin, end = groups.start * fleet.size, min(groups.stop * fleet.size, job.chains)
        flock, tallies, scratch = berth = fleet.borrow(job)
        fleet.run_chains(flock, plan, chains, begin, end, tallies, records, scratch, monitor)
        fleet.idle.append(berth)

    seconds = job.chains * (total + 1) * fleet.sweep_seconds
    groups = -(-job.chains // fleet.size)
    run_tasks(task, groups, threads, label=label, seconds=seconds, units=total * fleet.size)
    np.multiply(records.energy, fleet.unit, out=records.energy)
    return records


def _empty_records(job: Job, count: int, probes: Probes) -> Records:
    rungs, overlaps, spins = (
        len(job.temperatures),
        probes.reference.shape[1],
        job.n * probes.history,
    )
    pairs, sums = job.chains // rungs // 2 * rungs, (2 + len(probes.waves)) * probes.pairs
    if (size := job.chains * count * (24 + 16 * overlaps + 4 * spins + 8 * sums)) >= TRIFLE:
        mend = "record less often with every=, or record less"
        require_memory(size, f"{count:,} records of {job.chains:,} chains", mend)
    shape, extras = (job.chains, count), _UNWANTED
    if probes is not NO_PROBES:
        history = np.empty((*shape, spins), np.float32)
        extras = np.empty((*shape, overlaps)), history, np.empty((pairs, count, sums))
    return Records(
        np.empty(shape), np.empty(shape), *extras, probes.reference, probes.links, probes.waves
    )
