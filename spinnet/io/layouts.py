"""How each kind of object is laid out as labelled arrays, with its parameters in `attrs`."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from spinnet._estimator import Estimator
from spinnet.basins import Census, Profile, Radius, Volume
from spinnet.dynamics import Annealing, GroundState, Partition, Passage, Relaxation, Run, Tempering
from spinnet.exact import Solution
from spinnet.frustration import Balance, Cycles, Index
from spinnet.graphs import Graph
from spinnet.io import fit_layouts as fits
from spinnet.io import model_layouts as models
from spinnet.io.estimator_layout import read_circuit, read_estimator, write_circuit, write_estimator
from spinnet.maxent import Fit
from spinnet.models import DenseMemory, Hopfield, Ising, KPairwise
from spinnet.neural import STDP, ThresholdNetwork


class Layout(NamedTuple):
    type: type
    write: Callable[[Any], xr.Dataset]
    read: Callable[[xr.Dataset], Any]


def to_dataset(thing: object) -> tuple[str, xr.Dataset]:
    for kind, layout in _LAYOUTS.items():
        if isinstance(thing, layout.type):
            return kind, layout.write(thing)
    raise TypeError(
        f"cannot save a {type(thing).__name__}; pass a model, a graph, a result or a Dataset"
    )


def from_dataset(kind: str, dataset: xr.Dataset) -> Any:
    if kind not in _LAYOUTS:
        raise ValueError(f"the file holds a {kind!r}, which this spinnet lacks; upgrade spinnet")
    return _LAYOUTS[kind].read(dataset)


def _result(cls: type, **axes: str) -> Layout:
    """For a dataclass: the names of its arrays' last axes. Any before those are a batch's."""
    return Layout(cls, partial(_write_result, axes), partial(_read_result, cls))


def _write_result(axes: dict[str, str], result: Any) -> xr.Dataset:
    dataset = xr.Dataset()
    for field in dataclasses.fields(result):
        value = getattr(result, field.name)
        if field.name in axes and value is not None:
            last = axes[field.name].split()
            batch = [f"batch_{k}" for k in range(np.ndim(value) - len(last))]
            dataset[field.name] = (*batch, *last), value
        else:
            dataset.attrs[field.name] = value
    return dataset


def _read_result(cls: type, dataset: xr.Dataset) -> Any:
    arrays = {str(name): variable.values[()] for name, variable in dataset.variables.items()}
    return cls(**arrays, **dataset.attrs)


def _recording(ladder: str) -> dict[str, str]:
    series = {
        "energy": "replica",
        "magnetization": "replica",
        "overlaps": "replica reference",
        "history": "replica spin",
        "q": "pair",
        "link_overlap": "pair",
        "q_waves": "pair wave",
    }
    axes = {name: f"record {ladder} {last}" for name, last in series.items()}
    return {"states": f"{ladder} replica spin", **axes}


# The names are part of the file format. A subclass comes before its base.
_LAYOUTS = {
    "study": Layout(xr.Dataset, xr.Dataset.copy, xr.Dataset.copy),
    "graph": Layout(Graph, models.write_graph, models.read_graph),
    "hopfield": Layout(Hopfield, models.write_hopfield, models.read_hopfield),
    "ising": Layout(Ising, models.write_ising, models.read_ising),
    "dense_memory": Layout(DenseMemory, models.write_dense_memory, models.read_dense_memory),
    "k_pairwise": Layout(KPairwise, fits.write_k_pairwise, fits.read_k_pairwise),
    "fit": Layout(Fit, fits.write_fit, fits.read_fit),
    "partition": _result(Partition, log_weights="replica"),
    "estimator": Layout(Estimator, write_estimator, read_estimator),
    "threshold_network": Layout(ThresholdNetwork, write_circuit, read_circuit),
    "stdp": _result(STDP),
    "solution": _result(Solution, means="spin", correlations="spin other_spin"),
    "frustration_index": _result(Index, state="spin", unsatisfied="bond end"),
    "balance": _result(Balance, state="spin", cycle="step"),
    "cycles": _result(Cycles, through="spin"),
    "relaxation": _result(Relaxation, states="spin", sweeps="", period=""),
    "passage": _result(Passage, times="replica", censored="replica"),
    "volume": _result(
        Volume, stored="pattern", reversed="pattern", times="sweep", modules_settled="modules"
    ),
    "profile": _result(
        Profile, cue_overlap="cue", pattern="trial", retrieved="cue trial", overlaps="cue trial"
    ),
    "radius": _result(Radius, radii="trial", held="trial", pattern="trial"),
    "census": _result(
        Census,
        states="attractor spin",
        **dict.fromkeys(["energy", "counts", "period", "kind"], "attractor"),
        **dict.fromkeys(["overlaps", "components"], "attractor pattern"),
    ),
    "run": _result(Run, **_recording("")),
    "tempering": _result(
        Tempering,
        **_recording("temperature"),
        T="temperature",
        swap_rates="gap",
        round_trips="replica",
        walkers="temperature replica",
        headings="temperature replica",
    ),
    "annealing": _result(Annealing, states="replica spin", energy="replica", T="end"),
    "ground_state": _result(GroundState, state="spin", progress="improvement column"),
}
