"""The named arrays in .npz and MATLAB files, and which of them is the raster."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from spinnet._memory import require_memory

Named = Iterator[tuple[str, Any]]


def read_npz(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            if {"format", "shape", "data"} <= set(archive):
                from scipy import sparse

                return {"matrix": sparse.load_npz(path)}
            return dict(archive)
    except MemoryError, FileNotFoundError, PermissionError:
        raise
    except Exception:  # zipfile and NumPy raise a dozen types on damaged files
        raise ValueError(
            "it is cut short, holds Python objects or is no .npz file; "
            "save arrays of numbers again with numpy.savez"
        ) from None


def read_matlab(path: Path) -> dict[str, Any]:
    """Variables with their axes as MATLAB shows them. Fields are named "struct.field"."""
    import h5py
    from scipy.io import matlab

    with path.open("rb") as file:
        try:
            if not h5py.is_hdf5(path):
                return dict(_fields(matlab.loadmat(file, simplify_cells=True, spmatrix=False)))
            with h5py.File(file) as root:  # version 7.3
                return dict(_hdf5_fields(root))
        except MemoryError:
            raise
        except Exception:  # as many types as for .npz
            raise ValueError("it is cut short, or is no MATLAB file; save it again") from None


def choose(arrays: Mapping[str, Any], variable: str | None) -> np.ndarray:
    """The array of that name, or else the only one that could be a raster."""
    numeric = {
        name: array
        for name, array in arrays.items()
        if hasattr(array, "dtype") and array.dtype.kind in "biuf"
    }
    if variable is None:
        names = [name for name, array in numeric.items() if sum(k > 1 for k in array.shape) > 1]
        if len(names) > 1:
            names = [name for name in names if np.isin(_stored(numeric[name]), (-1, 0, 1)).all()]
        if len(names) == 1:
            return _dense(numeric[names[0]])
    elif variable in numeric:
        return _dense(numeric[variable])
    if not numeric:
        raise ValueError("it holds no array of numbers; save the raster as one")
    held = ", ".join(f"{name} {array.shape}" for name, array in numeric.items())
    raise ValueError(f"it holds {held}; name the raster with variable= (--variable)")


def _stored(array: Any) -> np.ndarray:
    return array.data if hasattr(array, "toarray") else array


def _dense(array: Any) -> np.ndarray:
    if not hasattr(array, "toarray"):
        return array
    _require_room(array)
    if hasattr(array, "check_format"):  # SciPy trusts the indices, and would write out of bounds
        try:
            array.check_format()
        except ValueError as error:
            raise ValueError(f"its sparse matrix is damaged ({error}); save it again") from None
    return array.toarray()


def _require_room(array: Any) -> None:
    size = math.prod(array.shape) * array.dtype.itemsize
    require_memory(size, f"an array of shape {array.shape}", "save a part of it")


def _fields(struct: Mapping[str, Any], prefix: str = "") -> Named:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value


def _hdf5_fields(group: Any, prefix: str = "") -> Named:
    from scipy import sparse

    for name, item in group.items():
        if "MATLAB_sparse" in item.attrs:
            parts: Any = tuple(item[key][()] if key in item else [] for key in ("data", "ir", "jc"))
            shape = int(item.attrs["MATLAB_sparse"]), len(parts[2]) - 1
            yield prefix + name, sparse.csc_array(parts, shape=shape)
        elif hasattr(item, "shape"):
            if item.attrs.get("MATLAB_class") != b"char":
                _require_room(item)
                yield prefix + name, np.transpose(item[()])  # MATLAB stores columns first
        elif not name.startswith("#"):
            yield from _hdf5_fields(item, f"{prefix}{name}.")
