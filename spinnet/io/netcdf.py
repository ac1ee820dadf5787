"""Models and results in NetCDF files, which any language can read and which run no code."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from spinnet import __version__
from spinnet._atomic import replacing
from spinnet.io.layouts import from_dataset, to_dataset

FORMAT = 1


def save(path: str | PathLike[str], thing: object) -> None:
    """Write a model, a run or a study, with its parameters and its seed.

    A file that is already there is replaced only once the new one is whole.
    """
    if isinstance(thing, str | PathLike) and not isinstance(path, str | PathLike):
        raise TypeError("the path comes first: save(path, thing)")
    kind, dataset = to_dataset(thing)
    stored = dataset.drop_encoding()
    stored.attrs = {
        "spinnet_format": FORMAT,
        "spinnet_version": __version__,
        "kind": kind,
        "parameters": json.dumps(dataset.attrs, default=_plain),
    }
    with replacing(Path(path)) as scratch:
        stored.to_netcdf(scratch, engine="h5netcdf")


def load(path: str | PathLike[str]) -> Any:
    """Read back what `save` wrote."""
    with Path(path).open("rb") as file:
        try:
            dataset = xr.load_dataset(file, engine="h5netcdf")
        except (OSError, ValueError) as error:
            raise ValueError(f"{path} is not a NetCDF-4 file, or it is cut short") from error
    header = dataset.attrs
    if "spinnet_format" not in header:
        raise ValueError(f"{path} was not written by spinnet.io.save; try xarray.load_dataset")
    if header["spinnet_format"] > FORMAT:
        raise ValueError(
            f"{path} has format {header['spinnet_format']}, from spinnet "
            f"{header['spinnet_version']}, and this one reads up to {FORMAT}; upgrade spinnet"
        )
    dataset.attrs = json.loads(header["parameters"])
    return from_dataset(header["kind"], dataset.drop_encoding())


def _plain(value: object) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} in attrs cannot be saved; make it text or numbers")
