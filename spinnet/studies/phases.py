"""The phase diagram in load and temperature."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from spinnet._checks import check_count
from spinnet._seeds import Seed
from spinnet.graphs.graph import GraphLike
from spinnet.models.learning import RuleLike
from spinnet.studies.axes import non_negative_axis
from spinnet.studies.networks import Ensemble, PatternMaker, pattern_count
from spinnet.studies.retrieval import LEAST_SWEEPS, start_on_pattern
from spinnet.studies.scanning import Executor, Folder, Scanner, Shard

LOADS = np.linspace(0.004, 0.196, 25)
TEMPERATURES = np.linspace(0.025, 1.475, 30)


def phase_diagram(
    n: int | None = None,
    alpha: ArrayLike = LOADS,
    T: ArrayLike = TEMPERATURES,
    samples: int = 4,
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
    """Start on a stored pattern at each load and temperature, and see what is left of it.

    Each sample is a fresh network of max(1, round(α n)) patterns. It runs Glauber dynamics for
    `sweeps` sweeps and is measured over the second half; at T = 0 it runs until it is stable.
    `rule` is as for `Hopfield`. `patterns` is a function (p, n, seed=); by default they are random
    and unbiased. `graph` is one graph for all samples, or a function (n, seed=) that makes fresh
    ones. By default n is that of the graph, or 2000.
    `executor`, `store` and `shard` are as in `scan`.

    Returns
    -------
    xarray.Dataset on (alpha, temperature, sample)
        "overlap": the mean overlap with the starting pattern, centred if the patterns are biased.
        "q": the Edwards-Anderson parameter, between the mean spins of two successive time windows.
        "drift": the change of the overlap between them; far from 0 if the run had not settled.
    """
    ensemble = Ensemble(rule, patterns, graph)
    n, sweeps = ensemble.size(n, 2000), check_count(sweeps, "sweeps", LEAST_SWEEPS)
    grid = {
        "alpha": non_negative_axis(alpha, "alpha", finite=True),
        "temperature": non_negative_axis(T, "T"),
    }
    ensemble.check_size(pattern_count(grid["alpha"].max(), n), n)

    def measure(rng: np.random.Generator, alpha: float, temperature: float) -> dict[str, float]:
        net = ensemble.draw(pattern_count(alpha, n), n, rng)
        return start_on_pattern(net, 0, temperature, sweeps, rng)._asdict()

    settings = {"study": "phase_diagram", "n": n, "sweeps": sweeps}
    scan = Scanner(settings | ensemble.settings, seed, executor, store, shard, threads)
    result = scan(measure, grid, samples)
    return None if result is None else result.assign_attrs(settings | ensemble.attrs)
