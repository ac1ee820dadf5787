"""The radius and the volume of the basins against load, rule by rule."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from spinnet._seeds import Seed
from spinnet.basins import radius, volume
from spinnet.graphs.graph import GraphLike
from spinnet.models.learning import RULES, RuleLike
from spinnet.studies.axes import check_axis, non_negative_axis
from spinnet.studies.networks import Ensemble, PatternMaker, glauber_dynamics, pattern_count
from spinnet.studies.scanning import Executor, Folder, Scanner, Shard

LOADS = np.array([0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7])


def basins(
    n: int | None = None,
    alpha: ArrayLike | None = None,
    samples: int = 4,
    *,
    rule: RuleLike | Sequence[RuleLike] | None = None,
    starts: int = 200,
    trials: int = 32,
    T: float = 0.0,
    sweeps: int = 100,
    threshold: float = 0.95,
    patterns: PatternMaker | None = None,
    graph: GraphLike = None,
    seed: Seed = None,
    executor: Executor | None = None,
    store: Folder = None,
    shard: Shard = None,
    threads: int | None = None,
) -> xr.Dataset | None:
    """`basins.radius` with so many `trials`, and `basins.volume` with so many `starts`.

    `rule` is one rule or a list; by default, each one that applies. They all store the same
    patterns. `patterns` and `graph` are as in `phase_diagram`. By default n is the graph's, or 400,
    and the loads p/n run up to 0.7 patterns for each input that a spin has.
    `executor`, `store` and `shard` are as in `scan`.

    Returns
    -------
    xarray.Dataset on (rule, alpha, sample)
        "radius": the share of a cue's spins that may be wrong. "volume": the share of random starts
        that end on a pattern or its reverse. "held": the share of patterns that are kept when the
        cue is the pattern itself.
    """
    if rule is None:
        rule = [name for name, each in RULES.items() if graph is None or not each.needs_all_pairs]
        rule = [name for name in rule if name != "covariance" or patterns is not None]
    listed = [rule] if isinstance(rule, str) or callable(rule) else list(rule)
    ensembles = [Ensemble(each, patterns, graph) for each in listed]
    names = check_axis([repr(ensemble.rule) for ensemble in ensembles], "rule").tolist()
    size = ensembles[0].size(n, 400)
    loads = _default_loads(ensembles[0], size) if alpha is None else alpha
    grid = {"rule": names, "alpha": non_negative_axis(loads, "alpha", finite=True)}
    ensembles[0].check_size(pattern_count(max(grid["alpha"]), size), size)
    options = {**glauber_dynamics(T, sweeps), "threshold": threshold}

    def measure(rng: np.random.Generator, rule: str, alpha: float) -> dict[str, float]:
        net = ensembles[names.index(rule)].draw(pattern_count(alpha, size), size, rng)
        reach = radius(net, trials, seed=rng, **options)
        share = volume(net, starts, seed=rng, **options).fraction
        return {"radius": reach.value, "volume": share, "held": reach.held.mean()}

    settings = {"study": "basins", "n": size, "starts": starts, "trials": trials, **options}
    rules = {
        f"rule {name}": each.settings["rule"] for name, each in zip(names, ensembles, strict=True)
    }
    networks = ensembles[0].settings | rules | {"rule": "an axis"}
    scan = Scanner(settings | networks, seed, executor, store, shard, threads)
    result = scan(measure, grid, samples, common="rule")
    attrs = {name: ensembles[0].attrs[name] for name in ("patterns", "graph")}
    return None if result is None else result.assign_attrs(settings | attrs)


def _default_loads(ensemble: Ensemble, n: int) -> np.ndarray:
    """Each is a different whole number of patterns."""
    graph = ensemble.wire(n, np.random.default_rng(0))
    return np.unique(np.rint(LOADS * (graph.mean_degree if graph else n)).clip(1)) / n
