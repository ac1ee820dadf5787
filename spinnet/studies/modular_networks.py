"""Basins of attraction on modular, hierarchical and layered networks."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from spinnet import graphs
from spinnet._seeds import Seed
from spinnet.basins import volume
from spinnet.graphs.arguments import check_counts
from spinnet.models.learning import RuleLike
from spinnet.studies.axes import count_axis, non_negative_axis
from spinnet.studies.networks import Ensemble, PatternMaker, glauber_dynamics
from spinnet.studies.scanning import Executor, Folder, Scanner, Shard

RATIOS = np.array([0.001, 0.01, 0.03, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3, 0.5, 1])


def modularity(
    n: int = 1024,
    modules: int | Sequence[int] = 8,
    degree: float = 120,
    r: ArrayLike = RATIOS,
    p: ArrayLike = (2, 4, 6, 8, 10),
    samples: int = 10,
    starts: int = 200,
    *,
    T: ArrayLike = 0.0,
    sweeps: int = 100,
    layers: int | None = None,
    layer_ratio: float | None = None,
    threshold: float = 0.95,
    rule: RuleLike = "hebb",
    patterns: PatternMaker | None = None,
    seed: Seed = None,
    executor: Executor | None = None,
    store: Folder = None,
    shard: Shard = None,
    threads: int | None = None,
) -> xr.Dataset | None:
    """Where random starts end, against the ratio r of the densities between and inside modules.

    Each sample is a fresh `graphs.modular` with p fresh patterns. Several numbers in `modules` make
    it `graphs.hierarchical`; `layers` and `layer_ratio` make it `graphs.layered`. At T = 0 a start
    relaxes in permutation sweeps, with a coin toss at ties. Above it, see `spinnet.basins`.
    The defaults are those of Pradhan, Dasgupta and Sinha, EPL 94, 38004 (2011).
    `executor`, `store` and `shard` are as in `scan`.

    Returns
    -------
    xarray.Dataset on (p, r, sample), and on temperature if T is a list
        "v_global": the share of starts that end on a pattern or its reverse. "v_module": the same
        inside each of the smallest modules. "chimera": the share whose modules disagree.
        "converged": the share that reach a fixed point, and "sweeps", their mean time (NaN above
        T = 0). `attrs["critical_ratio"]` is `graphs.critical_ratio`.
    """
    branchings = check_counts(modules, "modules")
    if (layers is None) != (layer_ratio is None) or (layers is not None and len(branchings) > 1):
        raise ValueError("layers and layer_ratio go together, with a single number of modules")

    def wire(r: float, rng: Seed) -> graphs.Graph:
        if layers is None or layer_ratio is None:
            return graphs.hierarchical(n, branchings, degree, r, seed=rng)
        return graphs.layered(n, branchings[0], layers, degree, r, layer_ratio, seed=rng)

    ensemble = Ensemble(rule, patterns)
    ratios, temperatures = non_negative_axis(r, "r"), non_negative_axis(T, "T")
    grid = {"p": count_axis(p, "p", 1), "r": ratios, "temperature": temperatures}
    # A degree that is out of reach is so at one end of the range: refuse it before the work.
    for ratio in {ratios.min(), ratios.max()}:
        n = wire(ratio, 0).n

    def measure(rng: np.random.Generator, p: int, r: float, temperature: float) -> dict[str, float]:
        net = ensemble.draw(p, n, rng, graph=wire(r, rng))
        dynamics = glauber_dynamics(temperature, sweeps)
        found = volume(net, starts, threshold=threshold, seed=rng, **dynamics)
        return {
            "v_global": found.fraction,
            "v_module": found.module_fraction,
            "chimera": found.chimera_fraction,
            "converged": found.converged,
            "sweeps": found.sweeps,
        }

    settings = {"study": "modularity", "n": n, "modules": branchings, "degree": degree}
    settings |= {"layers": layers, "layer_ratio": layer_ratio}
    settings |= {"starts": starts, "sweeps": sweeps, "threshold": threshold}
    scan = Scanner(settings | ensemble.settings, seed, executor, store, shard, threads)
    if (result := scan(measure, grid, samples)) is None:
        return None
    result = result.squeeze("temperature") if np.ndim(T) == 0 else result
    return result.assign_attrs(
        settings | ensemble.attrs,
        graph="layered" if layers else "hierarchical" if len(branchings) > 1 else "modular",
        theory="none",
        critical_ratio=graphs.critical_ratio(n, branchings) if max(branchings) > 1 else None,
    )
