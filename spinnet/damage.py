"""Injuries to a network's synapses. Each gives a new network, with the same patterns and fields.

A `Hopfield` network has a synapse for each pair that it wires, even one that has learned a zero.
Any other model has one for each J_ij that is not zero.
"""

from collections.abc import Callable
from typing import cast

import numpy as np

from spinnet._aside import aside
from spinnet._checks import check_amount, check_finite, check_fraction
from spinnet._memory import require_memory
from spinnet._seeds import Seed, generator
from spinnet.kernels.subsets import mark_at_random
from spinnet.kernels.symmetry import symmetrize
from spinnet.kernels.triangles import copy_triangle, fill_triangle
from spinnet.models import Hopfield, Ising
from spinnet.models.ising import check_pairwise, with_couplings
from spinnet.models.learning.rule import Trusted
from spinnet.models.validation import check_couplings, is_sparse


def cut[Network: Ising](net: Network, fraction: float, *, seed: Seed = None) -> Network:
    """Set J_ij = J_ji = 0 for exactly this fraction of the synapses, at random.

    With the same seed, a larger fraction cuts those synapses and more.
    """
    fraction, rng = check_fraction(fraction, "fraction"), generator(seed, "cut")

    def injure(J: np.ndarray) -> np.ndarray:
        return np.multiply(J, ~_chosen(len(J), fraction, rng), out=J)

    return _injured(net, injure, f"cut by {fraction:g}")


def blur[Network: Ising](net: Network, strength: float, *, seed: Seed = None) -> Network:
    """Add Gaussian noise to each synapse, `strength` times the root mean square coupling.

    Sompolinsky, Phys. Rev. A 34, 2571 (1986).
    """
    strength, rng = check_amount(strength, "strength"), generator(seed, "blur")

    def injure(J: np.ndarray) -> np.ndarray:
        noise = rng.standard_normal(len(J))
        noise *= strength * np.sqrt(J @ J / len(J))
        return np.add(J, noise, out=J)

    return _injured(net, injure, f"blurred by {strength:g}")


def clip[Network: Ising](net: Network, fraction: float = 1.0, *, seed: Seed = None) -> Network:
    """Keep only the sign of this fraction of the synapses; by default, of all.

    Their common size is ΣJ² / Σ|J|, which keeps a Hebb network's scale of T.
    """
    fraction, rng = check_fraction(fraction, "fraction"), generator(seed, "clip")

    def injure(J: np.ndarray) -> np.ndarray:
        size = J @ J / (np.abs(J).sum() or 1)
        chosen = np.flatnonzero(_chosen(len(J), fraction, rng))
        J[chosen] = size * np.sign(J[chosen])
        return J

    return _injured(net, injure, "clipped" if fraction == 1 else f"clipped by {fraction:g}")


def _chosen(count: int, fraction: float, rng: np.random.Generator) -> np.ndarray:
    chosen = np.zeros((1, count), bool)
    mark_at_random(int(rng.integers(1 << 63)), 0, round(fraction * count), chosen)
    return chosen[0]


def _injured[Network: Ising](
    net: Network, injure: Callable[[np.ndarray], np.ndarray], how: str
) -> Network:
    check_pairwise(net, "damage")
    entries = net.J.size
    size = entries * (96 if is_sparse(net.J) else 28)
    require_memory(size, f"damage to {entries // 2:,} synapses", "use a smaller network")
    return aside(lambda: _rebuilt(net, injure, how), 1e-7 * entries, "damage")


def _rebuilt[Network: Ising](
    net: Network, injure: Callable[[np.ndarray], np.ndarray], how: str
) -> Network:
    """`injure` changes one value for each synapse, in place."""
    graph = net.graph if isinstance(net, Hopfield) else None
    if is_sparse(net.J):
        from scipy import sparse

        i, j = sparse.triu(abs(net.J) + graph.adjacency if graph else net.J, 1).nonzero()
        values = injure(net.J[i, j]) if len(i) else np.empty(0)
        upper = sparse.csr_array((values, (i, j)), shape=net.J.shape)
        J = check_couplings(upper + upper.T)
    else:
        values, J = _triangle(net.J), np.empty(net.J.shape, net.J.dtype)
        wired: slice | np.ndarray = slice(None)
        if graph:
            wired = (values != 0) | (_triangle(graph.adjacency.toarray()) != 0)
        elif not isinstance(net, Hopfield) and not values.all():
            wired = values != 0
        if len(synapses := values[wired]):
            values[wired] = check_finite(injure(synapses), "damaged synapses")
        fill_triangle(values, J)
        symmetrize(J, 1.0, False)
    if not isinstance(net, Hopfield):
        return cast(Network, with_couplings(net, J, net.h))
    rule = Trusted(f"{net.rule}, {how}", J, net.h)
    return cast(Network, Hopfield(net.packed.unpack(np.int8), rule=rule, graph=graph))


def _triangle(matrix: np.ndarray) -> np.ndarray:
    values = np.empty(len(matrix) * (len(matrix) - 1) // 2, matrix.dtype)
    copy_triangle(matrix, values)
    return values
