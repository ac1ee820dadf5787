"""Random graphs of equal modules, at a fixed mean degree.

Every pair is joined independently, so `degree` is the expected mean degree. Nodes are numbered
module by module.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from spinnet._checks import check_amount, check_count
from spinnet._seeds import Seed, generator
from spinnet.graphs.adjacency import Adjacency, check_size
from spinnet.graphs.arguments import check_counts, equal_share
from spinnet.graphs.blocks import Band, draw_blocks, ratio_factors
from spinnet.graphs.graph import Graph, trusted


def erdos_renyi(n: int, degree: float, *, seed: Seed = None) -> Graph:
    """G(n, p): each pair is joined with probability p = degree / (n − 1)."""
    n, degree = _check_scale(n, degree, bands=1)
    return trusted(draw_blocks(_nested_bands(n, [n]), degree, 1, generator(seed, "erdos_renyi")))


def modular(n: int, modules: int, degree: float, r: float, *, seed: Seed = None) -> Graph:
    """Equal modules of m nodes, with density ρ inside a module and rρ between two.

    ρ = degree / (m − 1 + r(n − m)). At r = 0 the modules are isolated, at r = 1 the graph is
    homogeneous, and at r = inf no edge lies inside a module.
    Pradhan, Dasgupta and Sinha, EPL 94, 38004 (2011).
    """
    return _nested(n, [check_count(modules, "modules", 1)], degree, r, generator(seed, "modular"))


def hierarchical(
    n: int, modules: Sequence[int], degree: float, r: float, *, seed: Seed = None
) -> Graph:
    """Modules within modules, the density falling by a factor r at each level.

    `modules` lists the branchings from the top: (2, 4) is two halves, each of four modules. The
    density is then ρ inside a module, rρ elsewhere in its half, and r²ρ between the halves. The
    graph's `.modules` are the smallest ones.
    """
    return _nested(n, check_counts(modules, "modules"), degree, r, generator(seed, "hierarchical"))


def layered(
    n: int,
    modules: int,
    layers: int,
    degree: float,
    r: float,
    layer_ratio: float,
    *,
    seed: Seed = None,
) -> Graph:
    """Modules of m nodes, each split into equal layers. Node i is in layer i % m // (m // layers).

    A pair's density is multiplied by r if its modules differ, and by `layer_ratio` unless its layer
    numbers differ by exactly 1. So a pair within one layer takes that factor too, and
    `layer_ratio=0` leaves only the edges between consecutive layers. The last layer does not
    neighbor the first.
    """
    n, degree = _check_scale(n, degree, bands=10)
    modules, layers = check_count(modules, "modules", 1), check_count(layers, "layers", 1)
    r, (near, far) = check_amount(r, "r"), ratio_factors(check_amount(layer_ratio, "layer_ratio"))
    m = equal_share(n, modules, "modules")
    thickness = equal_share(m, layers, "layers")
    module, place = np.divmod(np.arange(n, dtype=np.int32), m)
    # A node sees five slices of every module: far layers, the one before, its own, the next, far.
    steps = -layers, -1, 0, 1, 2, layers
    cuts = [np.clip(place // thickness + step, 0, layers) * thickness for step in steps]
    bands = []
    for factor, (low, high) in zip([far, near, far, near, far], pairwise(cuts), strict=True):
        width = high - low
        bands.append(Band(0, factor, module * m + low, np.clip(place - low, 0, width), width, m))
        bands.append(Band(1, factor, low, module * width, width, m))
    return _with_modules(draw_blocks(bands, degree, r, generator(seed, "layered")), modules)


def critical_ratio(n: int, modules: int | Sequence[int]) -> float:
    """r_c = (m − 1)/(n − m), at which a node has as many edges inside its module as out of it.

    With the branchings of `hierarchical`, it is the r that does this for the smallest modules.
    """
    branchings = check_counts(modules, "modules")
    check_count(math.prod(branchings), "modules", 2)
    sizes = _group_sizes(check_count(n, "n", 1), branchings)
    # The polynomial has one change of sign, and so one positive root.
    roots = np.roots([*np.diff(sizes)[::-1], 1 - sizes[0]])
    return float(roots[roots.imag == 0].real.max())


def _nested(
    n: int, branchings: list[int], degree: float, r: float, rng: np.random.Generator
) -> Graph:
    n, degree = _check_scale(n, degree, bands=len(branchings) + 1)
    bands = _nested_bands(n, _group_sizes(n, branchings))
    matrix = draw_blocks(bands, degree, check_amount(r, "r"), rng)
    return _with_modules(matrix, math.prod(branchings))


def _group_sizes(n: int, branchings: list[int]) -> list[int]:
    """From the smallest modules up to the whole."""
    sizes = [equal_share(n, math.prod(branchings), "modules")]
    for branching in reversed(branchings):
        sizes.append(sizes[-1] * branching)
    return sizes


def _nested_bands(n: int, sizes: list[int]) -> list[Band]:
    """For each size of group, the pairs that share such a group but no smaller one."""
    nodes = np.arange(n, dtype=np.int32)
    starts = [nodes // size * size for size in [1, *sizes]]
    lengths = [inner - outer for inner, outer in pairwise(starts)]
    return [Band(k, 1.0, starts[k + 1], length, length, n) for k, length in enumerate(lengths)]


def _check_scale(n: int, degree: float, bands: int) -> tuple[int, float]:
    n, degree = check_count(n, "n", 1), check_amount(degree, "degree")
    if degree > n - 1:
        raise ValueError(f"degree must lie between 0 and n − 1 = {n - 1}, not {degree:g}")
    check_size(n, n * degree / 2, 24, scratch_per_node=12 * bands)
    return n, degree


def _with_modules(matrix: Adjacency, modules: int) -> Graph:
    labels = np.repeat(np.arange(modules), matrix.shape[0] // modules)
    return trusted(matrix, modules=labels, module_names=tuple(range(modules)))
