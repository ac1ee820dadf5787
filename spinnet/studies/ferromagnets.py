"""The ferromagnet's transition, located by finite-size scaling."""

from collections.abc import Callable
from functools import cache

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from spinnet import models
from spinnet._checks import check_count
from spinnet._naming import describe
from spinnet._seeds import Seed
from spinnet.dynamics import sample
from spinnet.graphs import lattice
from spinnet.graphs.fixed_degrees import check_axes
from spinnet.graphs.graph import GraphLike
from spinnet.observables import binder_ratio
from spinnet.statistics import jackknife
from spinnet.studies.axes import count_axis, non_negative_axis
from spinnet.studies.scanning import Executor, Folder, Scanner, Shard

_WINDOW = 0.98, 0.3  # Binder ratios between which the curves cross, in two to four dimensions
_POINTS = 12
_COARSEST = 0.2  # a step in T that still resolves the crossing, as a share of the window
_PILOT_SWEEPS = 400


def ferromagnet(
    L: ArrayLike = (8, 16, 32),
    T: ArrayLike | None = None,
    samples: int = 8,
    sweeps: int = 4000,
    *,
    dim: int = 2,
    graph: Callable[[int], GraphLike] | None = None,
    update: str = "swendsen-wang",
    seed: Seed = None,
    executor: Executor | None = None,
    store: Folder = None,
    shard: Shard = None,
    threads: int | None = None,
) -> xr.Dataset | None:
    """Sample periodic lattices of side L, and find T_c where their Binder ratios cross.

    `graph` is a function of L, such as `graphs.triangular`, to use in place of the hypercubic
    lattice. Each sample is an independent run from the ordered state, whose first tenth is
    discarded. By default short runs pick temperatures around the transition. If your own are too
    coarse there, those are run as well, for the crossings alone.
    `executor`, `store` and `shard` are as in `scan`.

    Returns
    -------
    xarray.Dataset
        On (L, temperature, sample): "energy_per_spin", "heat_capacity_per_spin", "magnetization"
        (|m|), "susceptibility" (of |m|), "m2", "m4", and "drift", the change of E/n between the two
        halves. "binder" on (L, temperature); "crossing" of each size with the next "larger_L"; and
        "critical_temperature", that of the two largest: each with its "_error", and NaN if the
        curves do not cross. The error is statistical, and the crossings show the drift with size.
    """
    sides, dim = sorted(count_axis(L, "L", 2)), check_axes(dim)
    sweeps = check_count(sweeps, "sweeps", 10)
    if graph is not None and not callable(graph):
        raise TypeError("graph must be a function of the side L, such as graphs.triangular")
    magnets = {
        side: models.ferromagnet(graph(side) if graph else lattice((side,) * dim)) for side in sides
    }
    window = cache(lambda: _around_transition(magnets[sides[-1]]))

    def measure(rng: np.random.Generator, L: int, temperature: float) -> dict[str, float]:
        n, burn_in = magnets[L].n, sweeps // 10
        run = sample(
            magnets[L], temperature, sweeps - burn_in, burn_in=burn_in, start=np.ones(n, bool),
            update=update, order="fixed", seed=rng,
        )  # fmt: skip
        energy, m, beta = run.energy / n, np.abs(run.magnetization), 1 / (temperature or np.nan)
        early, late = np.array_split(energy, 2)
        return {
            "energy_per_spin": energy.mean(),
            "heat_capacity_per_spin": n * beta**2 * energy.var(),
            "magnetization": m.mean(),
            "susceptibility": n * beta * m.var(),
            "m2": np.mean(m**2),
            "m4": np.mean(m**4),
            "drift": late.mean() - early.mean(),
        }

    settings = {"study": "ferromagnet", "dim": None if graph else dim}
    settings |= {"sweeps": sweeps, "update": update}
    scan = Scanner(settings | {"graph": graph or "lattice"}, seed, executor, store, shard, threads)

    def run(temperatures: np.ndarray) -> xr.Dataset | None:
        found = scan(measure, {"L": sides, "temperature": np.sort(temperatures)}, samples)
        return None if found is None else _with_crossings(found)

    if (result := run(window() if T is None else non_negative_axis(T, "T", finite=True))) is None:
        return None
    coarse = result["crossing"].notnull().any() and not _resolves(result, window())
    if coarse and (finer := run(window())) is not None:
        result.update(
            finer[[name for name in finer.data_vars if "temperature" not in finer[name].dims]]
        )
    result = result.assign_coords(larger_L=np.array(sides[1:], int))
    return result.assign_attrs(settings, graph=describe(graph) if graph else "lattice")


def _with_crossings(result: xr.Dataset) -> xr.Dataset:
    moments = [result[name].transpose("sample", ...).values for name in ("m2", "m4")]
    T, blocks = result["temperature"].values, result["sample"].values
    binder = jackknife(binder_ratio, moments, blocks)
    crossings = jackknife(lambda m2, m4: find_crossings(T, binder_ratio(m2, m4)), moments, blocks)
    for suffix, ratio, crossing in zip(("", "_error"), binder, crossings, strict=True):
        result[f"binder{suffix}"] = ("L", "temperature"), ratio
        result[f"crossing{suffix}"] = "larger_L", crossing
        result[f"critical_temperature{suffix}"] = crossing[-1] if len(crossing) else np.nan
    return result


def _resolves(result: xr.Dataset, window: np.ndarray) -> bool:
    """Whether the grid is fine enough at the crossing, since no error bar covers a bad spline."""
    T, critical = result["temperature"].values, float(result["critical_temperature"])
    if np.array_equal(T, window):
        return True
    near = T[max(T.searchsorted(critical) - 2, 0) :][:4]
    return window[0] <= critical <= window[-1] and np.diff(near).max() <= _COARSEST * np.ptp(window)


def find_crossings(T: np.ndarray, curves: np.ndarray) -> np.ndarray:
    """Where each curve (..., sizes, K) falls below the one before it: (..., sizes − 1).

    Far from the crossing the curves meet again within their noise. So it is taken to be the change
    of sign that leaves the most area on its proper sides.
    """
    from scipy.interpolate import CubicSpline

    def cross(gap: np.ndarray) -> float:
        if len(T) < 2 or not np.isfinite(gap).all():
            return np.nan
        spline = CubicSpline(T, gap)
        places = np.r_[np.nan, spline.roots(extrapolate=False)]
        areas = spline.antiderivative()
        return places[np.nanargmax(np.r_[max(areas(T[[0, -1]])), areas(places[1:])])]

    gaps = np.diff(curves, axis=-2)
    return np.array([*map(cross, gaps.reshape(-1, len(T)))]).reshape(gaps.shape[:-1])


def _around_transition(model: models.Ising) -> np.ndarray:
    """Bisection for the ends of the window. It has its own seed, so a model has one grid."""
    ends = []
    for level in _WINDOW:
        cold, hot = 0.0, 2 * float(abs(model.J).sum(axis=1).max()) or 1.0
        while hot - cold > 0.002 * hot and hot > 1e-3:
            T = (cold + hot) / 2
            m = sample(
                model, T, _PILOT_SWEEPS, burn_in=_PILOT_SWEEPS // 10, start=np.ones(model.n, bool),
                update="swendsen-wang", seed=0,
            ).magnetization  # fmt: skip
            cold, hot = (
                (T, hot) if binder_ratio(np.mean(m**2), np.mean(m**4)) > level else (cold, T)
            )
        ends.append((cold + hot) / 2)
    return np.unique(np.linspace(ends[0], ends[1], _POINTS).round(4))
