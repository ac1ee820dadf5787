"""The scan itself: its cost for each task, and its gain from more cores."""

from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import xarray as xr

import spinnet as sn
from agreement import close
from harness import Race, Work, case, row
from inputs import rng


@row("studies.mean_and_error", case(points=23, samples=3), case(points=10_007, samples=53))
def over_samples(points, samples):
    x = xr.DataArray(rng().normal(size=(points, samples)), dims=("point", "sample"))
    rival = {"xarray": lambda: (x.mean("sample"), x.std("sample", ddof=1) / samples**0.5)}
    return Race(lambda: sn.studies.mean_and_error(x), rival, close())


@row("scan", case(points=23), case(points=3001), case(points=100_000, seconds=2e-4, long=True))
def a_task_that_does_nothing(points):
    def task(rng, x):
        return {"y": 2 * x}

    def plain():
        y = [[task(np.random.default_rng([1, x]), x)["y"]] for x in range(points)]
        return xr.Dataset({"y": (("x", "sample"), y)}, {"x": range(points)})

    ours = Work(lambda: sn.scan(task, {"x": range(points)}, threads=1), points)
    return Race(ours, {"a loop": Work(plain, points)}, close(0, lambda found: found.y), "task")


@row("scan", case(points=1001), case(points=100_000, seconds=2e-3, long=True))
def filling_a_store_and_reading_it(points):
    def twice():
        with TemporaryDirectory() as store:
            for _ in range(2):
                sn.scan(lambda rng, x: {"y": 2 * x}, {"x": range(points)}, store=store, threads=1)

    return Race(Work(twice, points), unit="task", wall=True)


@row("studies.phase_diagram", case(samples=1, times=1.8, long=True))
def diagram_on_all_cores(samples):
    return on_all_cores(partial(sn.studies.phase_diagram, samples=samples, seed=1))


@row("studies.capacity", case(samples=4, times=1.8, long=True))
def capacity_on_all_cores(samples):
    return on_all_cores(partial(sn.studies.capacity, samples=samples, seed=1))


def on_all_cores(study):
    return Race(study, {"one core": partial(study, threads=1)}, xr.Dataset.equals, wall=True)
