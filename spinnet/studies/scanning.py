"""Call a function at every point of a grid, on threads, and label what it returns."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from spinnet._checks import check_choice, check_count, check_numbers
from spinnet._memory import require_memory
from spinnet._seeds import Seed, generator, resolve_seed
from spinnet._threads import Monitor, run_tasks
from spinnet.studies.axes import check_axis, label
from spinnet.studies.blas import one_blas_thread

_RESERVED = ("sample", "rng")
_BYTES_PER_RESULT = 400  # a dict and its arrays, until they are gathered

Outcome = dict[str, np.ndarray]


def scan(
    function: Callable[..., Mapping[str, Any]],
    grid: Mapping[str, Any],
    *,
    samples: int = 1,
    common: str | Iterable[str] = (),
    seed: Seed = None,
    threads: int | None = None,
) -> xr.Dataset:
    """Call `function(rng=generator, **point)` for each point of a grid and each sample.

    A task's random stream follows the seed, its parameter values and its sample number, never its
    place in the grid: a finer grid or more samples repeat the numbers that you already have.

    Parameters
    ----------
    function : callable
        Returns {name: number or array}, with the same names and shapes at every point. Pass `rng`
        as the `seed` of whatever it calls. It runs on several threads at once, and BLAS on one.
    grid : {name: values}
        Numbers or strings. Floats are rounded to 12 digits, so `.sel(T=0.3)` finds 0.1 * 3.
    samples : int
        Independent repeats: the realizations of the disorder.
    common : names
        Axes that do not enter the stream, so that the points along them share their disorder.

    Returns
    -------
    xarray.Dataset
        One variable for each name, on the grid's axes and "sample". An array named x adds the axes
        "x_0", "x_1", ... The seed is in `attrs`.
    """
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must be a dict of names and values, not {type(grid).__name__}")
    for name in grid:
        if name in _RESERVED or not isinstance(name, str):
            raise ValueError(f"an axis cannot be named {name!r}; choose another name")
    axes = {name: check_axis(values, name) for name, values in grid.items()}
    shared = [common] if isinstance(common, str) else common
    own = sorted(set(axes) - {check_choice(name, "common axis", axes) for name in shared})
    samples, seed = check_count(samples, "samples", 1), resolve_seed(seed)
    shape = (*map(len, axes.values()), samples)
    count = math.prod(shape)
    require_memory(count * _BYTES_PER_RESULT, f"a scan of {count:,} tasks", "use a coarser grid")
    values = {name: axis.tolist() for name, axis in axes.items()}
    outcomes: dict[int, Outcome] = {}
    first: dict[str, Outcome] = {}

    def task(items: slice, monitor: Monitor) -> None:
        for index in range(items.start, items.stop):
            *places, sample = np.unravel_index(index, shape)
            point = {name: values[name][k] for name, k in zip(axes, places, strict=True)}
            stream = f"scan {[(name, label(point[name])) for name in own]} {sample}"
            try:
                outcome = _check_outcome(function(rng=generator(seed, stream), **point), axes)
                if first.setdefault("outcome", outcome) is outcome:
                    size = count * sum(array.nbytes for array in outcome.values())
                    require_memory(2 * size, "the results of this scan", "return less")
                _check_alike(outcome, first["outcome"])
            except Exception as error:
                error.add_note(f"in the task {point}, sample {sample}, of a scan with seed {seed}")
                raise
            outcomes[index] = outcome
            monitor.done[0] += 1

    with one_blas_thread:
        run_tasks(task, count, threads, label="scan", batch=1)
    variables = {}
    for name, example in outcomes[0].items():
        stacked = np.array([outcomes[index][name] for index in range(count)])
        dims = (*axes, "sample", *(f"{name}_{k}" for k in range(example.ndim)))
        variables[name] = dims, stacked.reshape(shape + example.shape)
    return xr.Dataset(variables, {**axes, "sample": np.arange(samples)}, {"seed": seed})


def mean_and_error(values: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    """The mean over "sample" and its standard error, which is NaN for a single sample."""
    mean, samples = values.mean("sample", skipna=False), values.sizes["sample"]
    variance = ((values - mean) ** 2).mean("sample", skipna=False)
    return mean, (variance / (samples - 1 or np.nan)) ** 0.5


def _check_outcome(returned: object, axes: Mapping[str, Any]) -> Outcome:
    if not isinstance(returned, Mapping):
        raise TypeError(
            f'the function must return a dict, such as {{"m": 0.9}}, not {type(returned).__name__}'
        )
    for name in returned:
        if name in axes or name == "sample":
            raise ValueError(f"the result {name!r} has the name of an axis; choose another")
    # Copies, since a function may go on using the array that it returned.
    return {
        name: check_numbers(value, f"result {name!r}").copy() for name, value in returned.items()
    }


def _check_alike(outcome: Outcome, other: Outcome) -> None:
    here, there = ({name: a.shape for name, a in each.items()} for each in (outcome, other))
    if here != there:
        raise ValueError(
            f"every task must return the same names and shapes, but one gave {there} and "
            f"another {here}; pad arrays to one length"
        )
