"""Storage capacity: the load at which half of the patterns are retrieved."""

import math
from collections.abc import Callable

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from spinnet._checks import check_count
from spinnet._seeds import Seed
from spinnet.graphs.graph import GraphLike
from spinnet.models.learning import RuleLike
from spinnet.studies.axes import check_axis, non_negative_axis
from spinnet.studies.networks import Ensemble, PatternMaker, pattern_count
from spinnet.studies.retrieval import LEAST_SWEEPS, start_on_pattern
from spinnet.studies.scanning import Executor, Folder, Scanner, Shard, mean_and_error

TEMPERATURES = np.linspace(0, 0.9, 10)
RETRIEVED = 0.75  # of the overlap that a pattern keeps when it is stored alone
_MAJORITY = 3  # of five patterns
_FIRST_LOAD = 0.05
_HIGHEST_LOAD = 32
_RESOLUTION = 1.02


def capacity(
    n: int | ArrayLike | None = None,
    T: ArrayLike = TEMPERATURES,
    samples: int = 16,
    *,
    sweeps: int = 200,
    rule: RuleLike = "hebb",
    patterns: PatternMaker | None = None,
    graph: GraphLike = None,
    seed: Seed = None,
    executor: Executor | None = None,
    store: Folder = None,
    shard: Shard = None,
    threads: int | None = None,
) -> xr.Dataset | None:
    """The load α_c = p/n at which half of the stored patterns are retrieved, against T.

    A run starts on a pattern, as in `phase_diagram`. It retrieves if it keeps three quarters of the
    overlap that one pattern stored alone keeps at this T. That overlap is simulated, so no theory
    enters. Each sample bisects the load, by a vote of five patterns of a fresh network at each
    step. Above T = 0 retrieval is metastable, so α_c falls slowly as `sweeps` grows.
    `rule`, `patterns` and `graph` are as in `phase_diagram`. By default n is the graph's, or 4000.
    `executor`, `store` and `shard` are as in `scan`.

    Returns
    -------
    xarray.Dataset on temperature, and on n if that is a list
        "alpha_c", "alpha_c_error", and each sample's "alpha_c_sample". With several n, also
        "alpha_c_infinite" and "alpha_c_infinite_error", from a fit of α_c(∞) + b/√n.
    """
    ensemble = Ensemble(rule, patterns, graph)
    sizes = [ensemble.size(size, 4000) for size in ([n] if n is None else check_axis(n, "n"))]
    sweeps = check_count(sweeps, "sweeps", LEAST_SWEEPS)
    grid = {"n": sizes, "temperature": non_negative_axis(T, "T")}
    ensemble.check_size(
        1 if graph is not None else pattern_count(4 * _FIRST_LOAD, max(sizes)), max(sizes)
    )

    def measure(rng: np.random.Generator, n: int, temperature: float) -> dict[str, float]:
        return {"alpha_c_sample": _critical_count(ensemble, n, temperature, sweeps, rng) / n}

    settings = {"study": "capacity", "sweeps": sweeps}
    scan = Scanner(settings | ensemble.settings, seed, executor, store, shard, threads)
    if (result := scan(measure, grid, samples)) is None:
        return None
    result["alpha_c"], result["alpha_c_error"] = mean_and_error(result["alpha_c_sample"])
    if len(sizes) > 1:
        result["alpha_c_infinite"], result["alpha_c_infinite_error"] = extrapolate(
            result["alpha_c"], result["alpha_c_error"]
        )
    result = result.squeeze("n") if n is None or np.ndim(n) == 0 else result
    return result.assign_attrs(settings | ensemble.attrs)


def extrapolate(value: xr.DataArray, error: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    """The intercept of a + b/√n and its error, weighting each n as if its error fell as 1/√n."""
    root = np.sqrt(value["n"].values)
    weights = xr.DataArray(np.linalg.pinv(np.c_[root, np.ones_like(root)])[0] * root, dims="n")
    return xr.dot(weights, value), xr.dot(weights**2, error**2) ** 0.5


def _critical_count(
    ensemble: Ensemble, n: int, T: float, sweeps: int, rng: np.random.Generator
) -> float:
    lone = ensemble.draw(1, n, rng)
    alone = start_on_pattern(lone, 0, T, sweeps, rng).overlap
    if alone < min(2 * n**-0.25, 0.5):  # no more than the fluctuations at a critical point
        return 0.0

    def holds(p: int) -> bool:
        if p > _HIGHEST_LOAD * n:
            raise ValueError(
                f"half of the patterns are still retrieved at a load of {p // 2 / n:.0f}, so there "
                "is no capacity to find; are the patterns all alike?"
            )
        net = ensemble.draw(p, n, rng)
        votes = [0, 0]
        while max(votes) < _MAJORITY:
            overlap = start_on_pattern(net, sum(votes) % p, T, sweeps, rng).overlap
            votes[int(overlap > RETRIEVED * alone)] += 1
        return votes[True] == _MAJORITY

    # A random first guess, so that the places where bisection cuts leave no bias.
    inputs = lone.graph.mean_degree if lone.graph else n
    return last_that_holds(holds, max(2, round(_FIRST_LOAD * inputs * 2 ** rng.random())))


def last_that_holds(holds: Callable[[int], bool], guess: int) -> float:
    """Where `holds`, which is true at 1 and may be noisy, turns false: bracket it, then bisect."""
    low, high = 1, math.inf
    while high > max(low + 1, low * _RESOLUTION):
        low, high = (guess, high) if holds(guess) else (low, guess)
        guess = 2 * low if math.isinf(high) else max((low + int(high)) // 2, low + 1)
    return (low + high) / 2
