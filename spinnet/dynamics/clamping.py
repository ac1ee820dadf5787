"""Spins that are held fixed."""

import numpy as np
from numpy.typing import ArrayLike


def free_sites(clamp: ArrayLike | None, n: int) -> np.ndarray:
    """The indices of the spins that may move."""
    if clamp is None:
        return np.arange(n, dtype=np.uint32)
    return np.flatnonzero(~check_mask(clamp, "clamp", n)).astype(np.uint32)


def check_mask(values: ArrayLike, name: str, n: int) -> np.ndarray:
    mask = np.asarray(values)
    # Whole numbers are refused: [0, 1] could be a mask or a list of sites.
    if mask.dtype != bool or mask.shape != (n,):
        raise ValueError(
            f"{name} must be a boolean mask of shape ({n},), True where a spin is held, not "
            f"{mask.dtype} of shape {mask.shape}; for a list of sites use "
            f"np.isin(np.arange({n}), sites)"
        )
    return mask
