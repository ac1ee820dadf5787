"""Injuries to a network's synapses. Each gives a new network, with the same patterns and fields."""

from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np

from spinnet._aside import aside
from spinnet._checks import check_amount, check_fraction
from spinnet._memory import require_memory
from spinnet._seeds import Seed, generator
from spinnet.models import Hopfield, Ising
from spinnet.models.ising import check_pairwise
from spinnet.models.learning import Given
from spinnet.models.validation import is_sparse

Network = TypeVar("Network", bound=Ising)


def cut(net: Network, fraction: float, *, seed: Seed = None) -> Network:
    """Remove this fraction of the synapses, at random, in both directions at once."""
    fraction, rng = check_fraction(fraction, "fraction"), generator(seed, "cut")

    def injure(J: np.ndarray) -> np.ndarray:
        return J * ~_chosen(len(J), fraction, rng)

    return _injured(net, injure, f"cut by {fraction:g}")


def blur(net: Network, strength: float, *, seed: Seed = None) -> Network:
    """Add Gaussian noise to each synapse, `strength` times the root mean square coupling."""
    strength, rng = check_amount(strength, "strength"), generator(seed, "blur")

    def injure(J: np.ndarray) -> np.ndarray:
        return J + strength * np.sqrt(np.mean(J * J)) * rng.standard_normal(len(J))

    return _injured(net, injure, f"blurred by {strength:g}")


def clip(net: Network, fraction: float = 1.0, *, seed: Seed = None) -> Network:
    """Keep only the sign of this fraction of the synapses; by default, of all.

    Their common size is ΣJ² / Σ|J|, which keeps a Hebb network's scale of T.
    """
    fraction, rng = check_fraction(fraction, "fraction"), generator(seed, "clip")

    def injure(J: np.ndarray) -> np.ndarray:
        size = J @ J / (np.abs(J).sum() or 1)
        return np.where(_chosen(len(J), fraction, rng), size * np.sign(J), J)

    return _injured(net, injure, "clipped" if fraction == 1 else f"clipped by {fraction:g}")


def _chosen(count: int, fraction: float, rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(count) < round(fraction * count)


def _injured(net: Network, injure: Callable[[np.ndarray], np.ndarray], how: str) -> Network:
    check_pairwise(net, "damage")
    entries = net.J.size
    size = entries * (96 if is_sparse(net.J) else 48)
    require_memory(size, f"damage to {entries // 2:,} synapses", "use a smaller network")
    return aside(lambda: _rebuilt(net, injure, how), 1e-7 * entries, "damage")


def _rebuilt(net: Network, injure: Callable[[np.ndarray], np.ndarray], how: str) -> Network:
    """`injure` changes one value for each pair that is wired, even if it has learned a zero."""
    from scipy import sparse

    graph = net.graph if isinstance(net, Hopfield) else None
    if is_sparse(net.J):
        i, j = sparse.triu(abs(net.J) + graph.adjacency if graph else net.J, 1).nonzero()
        values = injure(net.J[i, j]) if len(i) else np.empty(0)
        upper = sparse.csr_array((values, (i, j)), shape=net.J.shape)
    else:
        wired = np.triu((net.J != 0) | (graph.adjacency.toarray() != 0 if graph else True), 1)
        upper = np.zeros_like(net.J)
        upper[wired] = injure(net.J[wired]) if wired.any() else 0
    if not isinstance(net, Hopfield):
        return cast(Network, Ising(upper + upper.T, net.h, names=net.names, offset=net.offset))
    rule = Given(f"{net.rule}, {how}", upper + upper.T, net.h)
    return cast(Network, Hopfield(net.packed.unpack(np.int8), rule=rule, graph=graph))
