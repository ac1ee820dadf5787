"""The block model: pairs fall into a few bands, and each band has its own density.

Edges are found by geometric skips (Batagelj and Brandes 2005), so the work is linear in the nodes
and the edges, however many blocks there are.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spinnet._aside import aside
from spinnet.graphs.adjacency import Adjacency
from spinnet.graphs.edges import from_ends
from spinnet.kernels.wiring import place_edges

_ROUNDING = 1e-5  # a limit that is copied from an error message must be accepted


class Band(NamedTuple):
    """Pairs (i, j) with j < i, whose density is proportional to factor · r ** level.

    Row i has length[i] of them. They start at column first[i], in runs of width[i] a period apart.
    """

    level: int
    factor: float
    first: np.ndarray
    length: np.ndarray
    width: np.ndarray
    period: int


def draw_blocks(
    bands: Sequence[Band], degree: float, r: float, rng: np.random.Generator
) -> Adjacency:
    """Independent edges, with the densities scaled so that the expected mean degree is `degree`."""
    n = len(bands[0].first)
    pairs = np.array([band.length.sum(dtype=np.int64) for band in bands])
    densities = _fullest_densities(bands, pairs, r)
    most = 2 * (densities @ pairs) / n
    if degree > most * (1 + _ROUNDING):
        raise ValueError(
            f"degree = {degree:g} would need a density above 1: with r = {r:g}, degree must lie "
            f"between 0 and {most:.6g}{_feasible_ratios(bands, pairs, n * degree / 2)}"
        )
    densities *= min(degree / most, 1) if degree else 0
    means = densities * pairs
    # A binomial count passes this limit with a probability below 10^−20.
    limits = np.minimum(means + 10 * np.sqrt(means) + 40, pairs).astype(np.int64)
    ends = aside(
        lambda: _place(bands, densities, limits, rng), 3e-8 * limits.sum(), "drawing edges"
    )
    return from_ends(ends, n)


def _place(
    bands: Sequence[Band], densities: np.ndarray, limits: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    ends, found = np.empty(2 * limits.sum(), np.int32), 0
    for band, density, limit in zip(bands, densities, limits, strict=True):
        if density > 0:
            gaps = rng.standard_exponential(limit)
            gaps /= max(-math.log1p(-density), 1e-300) if density < 1 else math.inf
            rows = band.first, band.length, band.width, band.period
            found += place_edges(gaps, *rows, ends[2 * found :])
            del gaps
    return ends[: 2 * found]


def ratio_factors(ratio: float) -> tuple[float, float]:
    """1 and the ratio, scaled so that neither exceeds 1: no power overflows, and inf is allowed."""
    return 1 / max(ratio, 1), min(ratio, 1)


def _fullest_densities(bands: Sequence[Band], pairs: np.ndarray, r: float) -> np.ndarray:
    """The density of each band when the densest is complete."""
    inside, across = ratio_factors(r)
    top = max(band.level for band in bands)
    weights = [band.factor * across**band.level * inside ** (top - band.level) for band in bands]
    densities = np.where(pairs > 0, weights, 0.0)
    return densities / (densities.max() or 1)


def _feasible_ratios(bands: Sequence[Band], pairs: np.ndarray, edges: float) -> str:
    """The r that have room for the edges. There is most room at r = 1, and less on either side."""
    from scipy.optimize import brentq

    def spare(log_r: float) -> float:
        return _fullest_densities(bands, pairs, math.exp(log_r)) @ pairs - edges

    if spare(0) < 0:  # only layers can cause this
        return "; no r allows the degree asked for, so bring layer_ratio closer to 1"
    low, high = (
        math.exp(brentq(spare, far, 0) if spare(far) < 0 else far * math.inf) for far in (-30, 30)
    )
    return f"; at that degree, r must lie between {low:.6g} and {high:.6g}"
