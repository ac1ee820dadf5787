"""Any estimator as labelled arrays: its arrays are variables, and the rest is a tree in `attrs`."""

from typing import Any

import numpy as np
import xarray as xr

from spinnet import boltzmann, neural
from spinnet._estimator import Estimator

# A file can name only these classes, so loading runs no code of the file's choosing.
_CLASSES = {
    name: member
    for package in (boltzmann, neural)
    for name, member in vars(package).items()
    if isinstance(member, type) and issubclass(member, Estimator)
}


def write_estimator(estimator: Estimator) -> xr.Dataset:
    dataset = xr.Dataset()
    return dataset.assign_attrs(_write(estimator, type(estimator).__name__, dataset))


def read_estimator(dataset: xr.Dataset) -> Estimator:
    return _read(dataset.attrs, dataset)


def write_circuit(circuit: neural.ThresholdNetwork) -> xr.Dataset:
    dataset = xr.Dataset()
    return dataset.assign_attrs(layers=_write(circuit.layers, "layers", dataset))


def read_circuit(dataset: xr.Dataset) -> neural.ThresholdNetwork:
    return neural.ThresholdNetwork(*_read(dataset.attrs["layers"], dataset))


def _write(value: Any, name: str, dataset: xr.Dataset) -> Any:
    if isinstance(value, Estimator):
        if _CLASSES.get(type(value).__name__) is not type(value):
            raise TypeError(
                f"cannot save a {type(value).__name__}, which is not spinnet's; pickle it"
            )
        state = {key: _write(item, f"{name}.{key}", dataset) for key, item in vars(value).items()}
        return {"class": type(value).__name__, "state": state}
    if isinstance(value, list | tuple):
        items = [_write(item, f"{name}.{k}", dataset) for k, item in enumerate(value)]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, np.ndarray):
        dataset[name] = [f"{name}.axis_{k}" for k in range(value.ndim)], value
        return {"array": name, "dtype": value.dtype.str}
    if isinstance(value, np.random.Generator):
        return {"generator": value.bit_generator.state}
    return value


def _read(node: Any, dataset: xr.Dataset) -> Any:
    match node:
        case {"class": name, "state": state}:
            if name not in _CLASSES:
                raise ValueError(f"the file holds a {name}, which this spinnet lacks; upgrade it")
            estimator = object.__new__(_CLASSES[name])
            vars(estimator).update({key: _read(item, dataset) for key, item in state.items()})
            return estimator
        case list():
            return [_read(item, dataset) for item in node]
        case {"tuple": items}:
            return tuple(_read(items, dataset))
        case {"array": name, "dtype": dtype}:
            return dataset[name].values.astype(dtype)
        case {"generator": state}:
            kinds = {kind.__name__: kind for kind in np.random.BitGenerator.__subclasses__()}
            bits = kinds[state["bit_generator"]]()
            bits.state = state
            return np.random.Generator(bits)
    return node
