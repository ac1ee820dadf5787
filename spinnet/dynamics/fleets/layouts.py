"""Lay sparse couplings out in slices, as `kernels.slices` describes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.kernels.lane_rules import STRETCH
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.slices import Bonds, Diagonals, Gathers, Geometry, Replicas, arrange, colour

_LOOSEST = 8  # entries in all, against the fewest that could hold the bonds


class Layout(NamedTuple):
    geometry: Geometry
    bounds: np.ndarray
    stretches: np.ndarray
    first_free: int
    places: np.ndarray
    weights: np.ndarray  # (1, entries) in int8, or (2, entries): whole numbers and remainders


def lay_out(kind: type, bonds: Bonds, free: np.ndarray, step: float | None) -> Layout | None:
    """None if the bonds do not suit this kind. With a `step`, weights are split, in that unit."""
    width = 1 if kind is Replicas else WIDTH
    sites, places, edges = _slice_up(bonds, free, width, by_degree=kind is not Diagonals)
    needed = len(bonds.weights) + np.count_nonzero(bonds.bias)
    capacity = needed if width == 1 else _LOOSEST * (needed // width + WIDTH)
    targets = np.zeros((capacity, width if kind is Gathers else 1), np.uint32)
    weights = np.zeros((capacity, width), np.float64 if step else np.int8)
    bounds = np.zeros(2 * len(sites) + 1, np.uint64)
    if not arrange((bonds, weights), sites, places, bounds, targets):
        return None
    values: np.ndarray = weights[: bounds[-1]].ravel()
    held = aligned_zeros((2 if step else 1, len(values)), np.float32 if step else np.int8)
    if step:
        values /= step
        np.rint(values, out=held[0])
        values -= held[0]
    held[-1] = values
    starts = [np.arange(first, last, STRETCH) for first, last in pairwise(edges)]
    spacing = np.uint32(WIDTH // width)
    geometry = kind(targets[: bounds[-1]].ravel() * spacing)
    return Layout(
        geometry,
        bounds,
        np.concatenate([*starts, edges[-1:]]),
        int(edges[1]),
        places * spacing,
        held,
    )


def _slice_up(
    bonds: Bonds, free: np.ndarray, width: int, by_degree: bool
) -> tuple[np.ndarray, ...]:
    """The spins of each slice (slices, width), each spin's place, and where each colour begins.

    The first colour is that of the clamped spins.
    """
    n, degrees = len(bonds.bias), np.diff(bonds.starts).astype(np.uint32)
    colours, earlier = np.zeros((2, n), np.uint32)
    colour(bonds, free, colours, earlier, np.zeros(int(degrees.max()) + 3, np.int64))
    order = np.lexsort((earlier, degrees, colours) if by_degree else (colours,))
    counts = np.bincount(colours)
    edges = np.r_[1, 1 + np.cumsum(-(-counts // width))]
    places = np.empty(n, np.uint32)
    places[order] = np.arange(n) + np.repeat(width * edges[:-1] - counts.cumsum() + counts, counts)
    sites = np.full((edges[-1], width), -1, np.int32)
    sites.ravel()[places] = np.arange(n, dtype=np.int32)
    return sites, places, edges
