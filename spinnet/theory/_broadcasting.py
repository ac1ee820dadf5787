"""Let functions of flat arrays take numbers and grids."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import as_floats, check_non_negative
from spinnet._memory import require_memory, row_blocks
from spinnet._threads import stop_if_asked

_POINTS_AT_ONCE = 1 << 14  # SciPy's solvers keep dozens of arrays of this length
_BYTES_PER_POINT = 250


def check_load(alpha: ArrayLike) -> np.ndarray:
    return check_non_negative(alpha, "alpha", finite=True)


def check_point(alpha: ArrayLike, T: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """α and T, each in its own shape, so that what depends on T alone is found once."""
    alpha, T = check_load(alpha), check_non_negative(T, "T")
    check_shapes(alpha=alpha, T=T)
    return alpha, T


def check_conditions(T: ArrayLike, **others: ArrayLike) -> list[np.ndarray]:
    """T, then finite parameters of either sign, each in its own shape."""
    arrays = {"T": check_non_negative(T, "T")}
    for name, values in others.items():
        array = arrays[name] = as_floats(values, name)
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must be finite, not {array[~np.isfinite(array)][0]}")
    check_shapes(**arrays)
    return list(arrays.values())


def check_shapes(**arrays: np.ndarray) -> None:
    shapes = {name: array.shape for name, array in arrays.items() if array.ndim}
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        found = " and ".join(f"{name} of shape {shape}" for name, shape in shapes.items())
        raise ValueError(
            f"{found} do not broadcast; for a grid, pass {next(iter(shapes))}[:, None]"
        ) from None
    require_memory(_BYTES_PER_POINT * math.prod(shape), f"a grid of shape {shape}", "coarsen it")


def evaluate(
    function: Callable[..., Sequence[np.ndarray]],
    *arguments: np.ndarray,
    where: ArrayLike = True,
    otherwise: Sequence[float],
) -> list[np.ndarray]:
    """Each output of `function` on the broadcast arguments, called on flat blocks of `where`."""
    mask, *grids = np.broadcast_arrays(where, *arguments)
    results = [np.full(mask.shape, value) for value in otherwise]
    points = np.flatnonzero(mask)
    for block in row_blocks(len(points), 1, _POINTS_AT_ONCE):
        stop_if_asked()
        outputs = function(*(grid.flat[points[block]] for grid in grids))
        for result, output in zip(results, outputs, strict=True):
            result.flat[points[block]] = output
    return results


def plain(array: ArrayLike) -> Any:
    """A Python scalar in place of an array with no axes."""
    array = np.asarray(array)
    return array if array.ndim else array.item()
