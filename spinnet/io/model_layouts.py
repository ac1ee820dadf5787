"""Models and graphs as labelled arrays."""

from typing import Any

import numpy as np
import xarray as xr
from scipy import sparse

from spinnet.graphs import Graph
from spinnet.models import DenseMemory, Hopfield, Ising, Memory
from spinnet.models.learning import RULES, Given
from spinnet.models.validation import Matrix

Variables = dict[str, tuple[Any, np.ndarray]]


def write_graph(graph: Graph) -> xr.Dataset:
    dataset = xr.Dataset(_write_matrix("adjacency", graph.adjacency))
    if graph.modules is not None:
        dataset["modules"] = "spin", graph.modules
    return dataset.assign_attrs(names=graph.names, module_names=graph.module_names)


def read_graph(dataset: xr.Dataset) -> Graph:
    names, labels = (_as_tuples(dataset.attrs[key]) for key in ("names", "module_names"))
    modules = None if labels is None else [labels[k] for k in dataset["modules"].values]
    return Graph(_read_matrix("adjacency", dataset), modules, names)


def write_ising(model: Ising) -> xr.Dataset:
    names = None if isinstance(model.names, range) else model.names
    variables = {**_write_matrix("J", model.J), "h": ("spin", model.h)}
    return xr.Dataset(variables, attrs={"names": names, "offset": model.offset})


def read_ising(dataset: xr.Dataset) -> Ising:
    names, offset = _as_tuples(dataset.attrs["names"]), dataset.attrs["offset"]
    return Ising(_read_matrix("J", dataset), dataset["h"].values, names=names, offset=offset)


def write_hopfield(net: Hopfield) -> xr.Dataset:
    """The couplings are written only if the patterns and the rule's name do not settle them."""
    dataset = write_graph(net.graph) if net.graph else xr.Dataset()
    dataset.update(_write_patterns(net))
    if not net.learning.closed_form:
        dataset.update(write_ising(net))
    origin = net.learning.origin
    named = {"name": origin.name, **origin.options} if origin and origin.name in RULES else None
    return dataset.assign_attrs(rule=net.rule, learning=named, shortfall=net.shortfall)


def read_hopfield(dataset: xr.Dataset) -> Hopfield:
    attrs, options = dataset.attrs, dict(dataset.attrs["learning"] or {})
    rule: Any = RULES[options.pop("name")](**options) if options else None
    if "h" in dataset:
        J, h = _read_matrix("J", dataset), dataset["h"].values
        rule = Given(attrs["rule"], J, h, rule, attrs["shortfall"])
    graph = read_graph(dataset) if "names" in attrs else None
    return Hopfield(dataset["patterns"].values, rule=rule, graph=graph, warn=False)


def write_dense_memory(net: DenseMemory) -> xr.Dataset:
    return xr.Dataset(_write_patterns(net), attrs={"degree": net.degree})


def read_dense_memory(dataset: xr.Dataset) -> DenseMemory:
    return DenseMemory(dataset["patterns"].values, degree=dataset.attrs["degree"])


def _write_patterns(net: Memory) -> Variables:
    return {"patterns": (("pattern", "spin"), net.packed.unpack(np.int8))}


def _write_matrix(name: str, matrix: Matrix) -> Variables:
    if not sparse.issparse(matrix):
        return {name: (("spin", "other_spin"), matrix)}
    return {
        f"{name}_data": (f"{name}_entry", matrix.data),
        f"{name}_indices": (f"{name}_entry", matrix.indices),
        f"{name}_indptr": ("row_edge", matrix.indptr),
    }


def _read_matrix(name: str, dataset: xr.Dataset) -> Matrix:
    if name in dataset:
        return dataset[name].values
    parts = tuple(dataset[f"{name}_{part}"].values for part in ("data", "indices", "indptr"))
    return sparse.csr_array(parts, shape=(len(parts[2]) - 1,) * 2)


def _as_tuples(labels: Any) -> Any:
    """JSON makes a list of each tuple, such as the name of a lattice's node."""
    return tuple(map(_as_tuples, labels)) if isinstance(labels, list) else labels
