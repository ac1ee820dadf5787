"""Lay sparse couplings out in slices, as `kernels.slices` describes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spinnet._memory import aligned_zeros
from spinnet.dynamics.fleets.rounding import bond_counts
from spinnet.dynamics.fleets.splitting import Split
from spinnet.kernels.lane_rules import STRETCH
from spinnet.kernels.lanes import WIDTH
from spinnet.kernels.slices import Bonds, Diagonals, Gathers, Geometry, Replicas, arrange, colour

_LOOSEST = 8  # entries in all, against the fewest that could hold the bonds
_HUB = 8  # a degree, against the mean


class Layout(NamedTuple):
    geometry: Geometry
    bounds: np.ndarray
    stretches: np.ndarray
    most_bonds: np.ndarray
    bonded: np.ndarray
    first_free: int
    places: np.ndarray
    weights: np.ndarray  # (entries,) in int8, or split into parts


def lay_out(kind: type, bonds: Bonds, free: np.ndarray, split: Split | None) -> Layout | None:
    """None if the bonds do not suit this kind."""
    width = 1 if kind is Replicas else WIDTH
    sites, places, edges = slice_up(bonds, free, width, by_degree=kind is not Diagonals)
    needed = len(bonds.weights) + np.count_nonzero(bonds.bias)
    capacity = needed if width == 1 else _LOOSEST * (needed // width + WIDTH)
    targets = np.zeros((capacity, width if kind is Gathers else 1), np.uint32)
    weights = np.zeros((capacity, width), np.float64 if split else np.int8)
    bounds = np.zeros(2 * len(sites) + 1, np.uint64)
    if not arrange((bonds, weights), sites, places, bounds, targets):
        return None
    values: np.ndarray = weights[: bounds[-1]].ravel()
    if split:
        held = split.parts(values)
    else:
        held = aligned_zeros(values.shape, np.int8)
        held[:] = values
    stretches = stretches_of(edges)
    firsts = stretches[:-1]
    counts = np.zeros(sites.size, np.int64)
    counts[places] = bond_counts(bonds)
    spacing = np.uint32(WIDTH // width)
    return Layout(
        kind(targets[: bounds[-1]].ravel() * spacing),
        bounds,
        stretches,
        most_bonds=np.maximum.reduceat(counts, firsts * width),
        bonded=np.logical_or.reduceat(bounds[1::2] > bounds[:-1:2], firsts),
        first_free=int(edges[1]),
        places=places * spacing,
        weights=held,
    )


def stretches_of(edges: np.ndarray) -> np.ndarray:
    """The edges, with more between those that are over STRETCH apart."""
    return np.concatenate([*(np.arange(*ends, STRETCH) for ends in pairwise(edges)), edges[-1:]])


def slice_up(bonds: Bonds, free: np.ndarray, width: int, by_degree: bool) -> tuple[np.ndarray, ...]:
    """The spins of each slice (slices, width), each spin's place, and where each colour begins.

    The first colour is that of the clamped spins.
    """
    n, degrees = len(bonds.bias), np.diff(bonds.starts).astype(np.uint32)
    colours, earlier = np.zeros((2, n), np.uint32)
    hubs = degrees[free] > _HUB * degrees.mean()  # last, or they would spoil a lattice's colours
    colour(
        bonds,
        np.r_[free[~hubs], free[hubs]],
        colours,
        earlier,
        np.zeros(int(degrees.max()) + 3, np.int64),
    )
    order = np.lexsort((earlier, degrees, colours) if by_degree else (colours,))
    counts = np.bincount(colours)
    edges = np.r_[1, 1 + np.cumsum(-(-counts // width))]
    places = np.empty(n, np.uint32)
    places[order] = np.arange(n) + np.repeat(width * edges[:-1] - counts.cumsum() + counts, counts)
    sites = np.full((edges[-1], width), -1, np.int32)
    sites.ravel()[places] = np.arange(n, dtype=np.int32)
    return sites, places, edges
