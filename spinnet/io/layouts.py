"""How each kind of object is laid out as labelled arrays, with its parameters in `attrs`."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from spinnet.dynamics import Relaxation, Run
from spinnet.models import Hopfield, Ising
from spinnet.models.validation import Matrix, is_sparse

Variables = dict[str, tuple[Any, np.ndarray]]


class Layout(NamedTuple):
    type: type
    write: Callable[[Any], xr.Dataset]
    read: Callable[[xr.Dataset], Any]


def to_dataset(thing: object) -> tuple[str, xr.Dataset]:
    for kind, layout in _LAYOUTS.items():
        if isinstance(thing, layout.type):
            return kind, layout.write(thing)
    raise TypeError(
        f"cannot save a {type(thing).__name__}; pass a model, a result or an xarray.Dataset"
    )


def from_dataset(kind: str, dataset: xr.Dataset) -> Any:
    if kind not in _LAYOUTS:
        raise ValueError(f"the file holds a {kind!r}, which this spinnet lacks; upgrade spinnet")
    return _LAYOUTS[kind].read(dataset)


def _write_matrix(name: str, matrix: Matrix) -> Variables:
    if not is_sparse(matrix):
        return {name: (("spin", "other_spin"), matrix)}
    return {
        f"{name}_data": (f"{name}_entry", matrix.data),
        f"{name}_indices": (f"{name}_entry", matrix.indices),
        f"{name}_indptr": ("row_edge", matrix.indptr),
    }


def _read_matrix(name: str, dataset: xr.Dataset) -> Matrix:
    from scipy import sparse

    if name in dataset:
        return dataset[name].values
    parts = tuple(dataset[f"{name}_{part}"].values for part in ("data", "indices", "indptr"))
    return sparse.csr_array(parts, shape=(len(parts[2]) - 1,) * 2)


def _write_ising(model: Ising) -> xr.Dataset:
    return xr.Dataset({**_write_matrix("J", model.J), "h": ("spin", model.h)})


def _read_ising(dataset: xr.Dataset) -> Ising:
    return Ising(_read_matrix("J", dataset), dataset["h"].values)


def _write_hopfield(net: Hopfield) -> xr.Dataset:
    patterns = ("pattern", "spin"), net.packed.unpack(np.int8)
    return xr.Dataset({"patterns": patterns}, attrs={"rule": net.rule})


def _read_hopfield(dataset: xr.Dataset) -> Hopfield:
    return Hopfield(dataset["patterns"].values, rule=dataset.attrs["rule"])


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


# The names are part of the file format. A subclass comes before its base.
_LAYOUTS = {
    "study": Layout(xr.Dataset, xr.Dataset.copy, xr.Dataset.copy),
    "hopfield": Layout(Hopfield, _write_hopfield, _read_hopfield),
    "ising": Layout(Ising, _write_ising, _read_ising),
    "relaxation": _result(Relaxation, states="spin", sweeps="", period=""),
    "run": _result(
        Run,
        states="replica spin",
        energy="record replica",
        magnetization="record replica",
        overlaps="record replica reference",
        history="record replica spin",
    ),
}
