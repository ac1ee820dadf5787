"""Let functions of flat arrays take numbers and grids."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spinnet._checks import check_non_negative
from spinnet._memory import row_blocks

_POINTS_AT_ONCE = 1 << 14  # SciPy's solvers keep dozens of arrays of this length


def check_load(alpha: ArrayLike) -> np.ndarray:
    return check_non_negative(alpha, "alpha", finite=True)


def check_point(alpha: ArrayLike, T: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """α and T, each in its own shape, so that what depends on T alone is found once."""
    alpha, T = check_load(alpha), check_non_negative(T, "T")
    try:
        np.broadcast_shapes(alpha.shape, T.shape)
    except ValueError:
        raise ValueError(
            f"alpha of shape {alpha.shape} and T of shape {T.shape} do not broadcast; "
            "for a grid, pass alpha[:, None]"
        ) from None
    return alpha, T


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
        outputs = function(*(grid.flat[points[block]] for grid in grids))
        for result, output in zip(results, outputs, strict=True):
            result.flat[points[block]] = output
    return results


def plain(array: ArrayLike) -> Any:
    """A Python scalar in place of an array with no axes."""
    array = np.asarray(array)
    return array if array.ndim else array.item()
